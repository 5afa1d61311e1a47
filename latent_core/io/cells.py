"""Which cells are numbers, and which numbers they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices, Mask
from latent_core.io.grid import Grid
from latent_core.io.notation import (
    NO_VALUE,
    OTHER,
    as_mask,
    matches,
    number_pattern,
    raw_bytes,
    tidy,
    without_units,
)

# What a cell holds. The last five are numbers: 12.5, 007, 12.5 kg, (12.5), and 12,5 among points.
BLANK, MISSING, TEXT, PLAIN, ZERO_LED, WITH_UNIT, BRACKETED, OTHER_MARK = range(8)
Kinds: TypeAlias = NDArray[np.int8]

BLOCK_CELLS = 2**15


@dataclass(frozen=True)
class Cells:
    """A grid, read: each cell's kind, and its value or NaN."""

    values: Array
    kinds: Kinds

    @property
    def numbers(self) -> Mask:
        return self.kinds >= PLAIN

    @property
    def words(self) -> Mask:
        return np.equal(self.kinds, TEXT)

    @property
    def filled(self) -> Mask:
        return np.not_equal(self.kinds, BLANK)


def read_cells(grid: Grid, decimal: str) -> Cells:
    """Read every cell, taking `decimal` as the mark of those that read two ways."""
    height, width = grid.shape
    values = np.empty(height * width)
    kinds = np.empty(height * width, dtype=np.int8)
    for columns in _batches(grid):
        span = slice(columns.start * height, columns.stop * height)
        values[span], kinds[span] = _read_block(_block(grid, columns), decimal)
    cells = Cells(values.reshape(width, height).T, kinds.reshape(width, height).T)
    if grid.stored is not None:
        stored = np.isfinite(grid.stored)
        np.copyto(cells.values, grid.stored, where=stored)
        cells.kinds[stored] = PLAIN
    return cells


def text_blocks(grid: Grid) -> Iterator[pa.StringArray]:
    """All the text cells, a manageable number at a time."""
    return (_block(grid, columns) for columns in _batches(grid))


def count_down(flags: Mask) -> Indices:
    """How many cells are flagged in each column."""
    if len(flags) < 1000:
        return np.asarray(flags.sum(axis=0))
    return np.array([np.count_nonzero(column) for column in flags.T])  # far quicker when tall


def units_in(grid: Grid, column: int, rows: Indices) -> list[str]:
    """The different units that are written beside a column's numbers."""
    _, units = without_units(tidy(grid.column(column, rows).combine_chunks()))
    return [unit for unit in units.unique().to_pylist() if unit]


def _batches(grid: Grid) -> list[range]:
    """Runs of columns that are read at one go, which makes a wide table as quick as a tall one."""
    height, width = grid.shape
    step = max(BLOCK_CELLS // max(height, 1), 1)
    return [range(j, min(j + step, width)) for j in range(0, width if height else 0, step)]


def _block(grid: Grid, columns: range) -> pa.StringArray:
    """The text cells of some columns, end to end."""
    parts = map(grid.cells.column, columns)
    block = pa.concat_arrays([part.chunk(i) for part in parts for i in range(part.num_chunks)])
    if grid.stored is None:
        return block
    stored = np.isfinite(grid.stored[:, columns.start : columns.stop])
    return _only(block, as_mask(block.is_valid()) & ~stored.ravel(order="F"))


def _read_block(text: pa.StringArray, decimal: str) -> tuple[Array, Kinds]:
    """Bare numbers first, then padded ones, and only what is left by the slow way."""
    values, kinds = _read_bare(text, decimal)
    rest = np.flatnonzero(kinds == TEXT)
    if len(rest):
        text = tidy(text if len(rest) == len(text) else text.take(rest))
        values[rest], kinds[rest] = _read_bare(text, decimal)
        left = kinds[rest] == TEXT
        if left.any():
            values[rest[left]], kinds[rest[left]] = _read_forms(text.filter(left), decimal)
    overflowed = np.isinf(values)
    values[overflowed], kinds[overflowed] = np.nan, TEXT
    return values, kinds


def _read_bare(text: pa.StringArray, decimal: str) -> tuple[Array, Kinds]:
    """Convert the cells that look like bare numbers: all of them, or none. The rest are TEXT."""
    filled, first, last = _ends(text)
    bare = filled & (first != ord(" ")) & (last >= ord("0")) & (last <= ord("9"))
    values = _convert(_only(text, bare), decimal)
    if values is None:
        return np.full(len(text), np.nan), filled * np.int8(TEXT)
    kinds = filled * np.int8(TEXT)
    np.putmask(kinds, bare, PLAIN)
    kinds[(first == ord("0")) & (values >= 1)] = ZERO_LED
    return values, kinds


def _read_forms(text: pa.StringArray, decimal: str) -> tuple[Array, Kinds]:
    """Cells of every sort together: words, thousands marks, units, either decimal mark."""
    encoded = text.dictionary_encode()  # labels repeat, so each is read once
    forms = encoded.dictionary
    values = np.full(len(forms), np.nan)
    kinds = np.where(matches(forms, NO_VALUE), MISSING, TEXT).astype(np.int8)
    if re.search(rb"\d", raw_bytes(forms)):
        forms, units = without_units(forms)
        for mark, kind in ((OTHER[decimal], OTHER_MARK), (decimal, PLAIN)):
            matching = matches(forms, number_pattern(mark))
            bare = pc.replace_substring_regex(forms.filter(matching), f"[{OTHER[mark]}'’ ]", "")
            values[matching], kinds[matching] = _convert(bare, mark), kind
        plain = kinds == PLAIN
        kinds[plain & as_mask(pc.starts_with(forms, "0")) & (values >= 1)] = ZERO_LED
        kinds[plain & as_mask(pc.not_equal(units, ""))] = WITH_UNIT
        kinds[plain & as_mask(pc.match_substring(encoded.dictionary, "("))] = BRACKETED
    index = encoded.indices.to_numpy()
    return values[index], kinds[index]


def _convert(text: pa.StringArray, decimal: str) -> Array | None:
    """The values, if every cell is null or a bare number."""
    if decimal == ",":
        swapped = pa.py_buffer(raw_bytes(text).translate(bytes.maketrans(b",.", b".,")))
        text = pa.Array.from_buffers(text.type, len(text), [*text.buffers()[:2], swapped])
    try:
        text[:64].cast(pa.float64())  # failing is slow, so fail early
        values: Array = text.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None
    return values


def _ends(text: pa.StringArray) -> tuple[Mask, NDArray[np.uint8], NDArray[np.uint8]]:
    """Which cells hold anything, and their first and last bytes."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int32, len(text) + 1).astype(np.intp)
    raw = np.frombuffer(data or b"\0", np.uint8)
    filled = starts[1:] > starts[:-1]
    if text.null_count:
        filled &= as_mask(text.is_valid())
    return filled, raw.take(starts[:-1], mode="clip"), raw.take(starts[1:] - 1, mode="clip")


def _only(text: pa.StringArray, keep: Mask) -> pa.StringArray:
    """The same cells, null where not kept. No text is copied."""
    validity = pa.py_buffer(np.packbits(keep, bitorder="little"))
    return pa.Array.from_buffers(text.type, len(text), [validity, *text.buffers()[1:]])
