"""Which cells are numbers, and which numbers they are.

Most cells speak for themselves: 39,1 has a decimal comma and 1,234.5 a decimal point. Only the
likes of 3,750 and 3.750 can be read two ways, and they follow the cells that cannot.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices, Mask
from latent_core.io.grid import PADDING, Grid
from latent_core.io.table import AmbiguousTableError, Choice, excerpt

# What a cell holds. The last four are numbers: 12.5, 007, 12.5 kg, and 12,5 among decimal points.
BLANK, MISSING, TEXT, PLAIN, ZERO_LED, WITH_UNIT, OTHER_MARK = range(7)
Kinds: TypeAlias = NDArray[np.int8]

MISSING_SPELLINGS = [
    "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n",
    "n.d.", "nd", "n/d", "k.a.", ".", "..", "...", "-", "--", "–", "—", "?",
    "#n/a", "#na", "#nv", "#n/d", "#div/0!", "#value!", "#wert!", "#ref!", "#num!", "#name?",
]  # fmt: skip
UNIT = (
    r"%|‰|[$€£¥₹]|°[CF]?|[kcmμn]?m[23]?|[kmμn]?g|[mμd]?[lL]|[mμn]?s|min|h|[kM]?Hz|[mk]?[VWJN]"
    r"|[hkM]?Pa|ppm|ppb|dB|lbs?|oz|ft|in|mph|km/h|m/s|[mμ]?g/[dm]?[lL]|kcal|USD|EUR|GBP|CHF"
    r"|\*+|†"
)
OTHER = {".": ",", ",": "."}
TWO_WAYS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
BLOCK_CELLS = 2**15
SAMPLE_CELLS = 2**14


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


@dataclass(frozen=True)
class Evidence:
    """The decimal mark that most cells prove, if any, and a cell that reads two ways, if any."""

    mark: str | None
    doubtful: str | None

    def settle(self, separator: str | None) -> str:
        """The decimal mark, or a question when it matters and nothing shows it."""
        if self.mark or not self.doubtful:
            return self.mark or "."
        mark = "." if "." in self.doubtful else ","
        if mark == "." and separator in (",", " "):
            return "."  # those who write 3.750 for 3750 keep the comma for decimals
        whole, fraction = self.doubtful.split(mark)
        as_decimal, as_thousands = f"{whole}.{fraction}".rstrip("0").rstrip("."), whole + fraction
        raise AmbiguousTableError(
            f"{excerpt(self.doubtful)} could mean {as_decimal} or {as_thousands}, "
            "and the other cells do not show which: choose one.",
            Choice(f"{self.doubtful} means {as_decimal}", {"decimal": mark}),
            Choice(f"{self.doubtful} means {as_thousands}", {"decimal": OTHER[mark]}),
        )


def read_cells(grid: Grid, decimal: str) -> Cells:
    """Read every cell, taking `decimal` as the mark of those that read two ways."""
    height, width = grid.shape
    values = np.empty(height * width)
    kinds = np.empty(height * width, dtype=np.int8)

    def read(columns: range) -> None:
        span = slice(columns.start * height, columns.stop * height)
        values[span], kinds[span] = _read_block(_block(grid, columns), decimal)

    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:  # Arrow releases the GIL
        list(pool.map(read, _batches(grid)))
    cells = Cells(values.reshape(width, height).T, kinds.reshape(width, height).T)
    if grid.stored is not None:
        stored = np.isfinite(grid.stored)
        np.copyto(cells.values, grid.stored, where=stored)
        cells.kinds[stored] = PLAIN
    return cells


def decimal_evidence(grid: Grid) -> Evidence:
    """Look at the first rows, and at all of them if those prove nothing."""
    doubtful = None
    for part in (grid.between(0, max(SAMPLE_CELLS // grid.shape[1], 2)), grid):
        votes = dict.fromkeys(OTHER, 0)
        for columns in _batches(part):
            block = _block(part, columns)
            raw = _bytes(block)
            if b"." not in raw and b"," not in raw:
                continue
            text, _ = _without_units(_tidy(block))
            point, comma = _matches(text, _number(".")), _matches(text, _number(","))
            votes["."] += int(np.sum(point & ~comma))
            votes[","] += int(np.sum(comma & ~point))
            two_ways = text.filter(_matches(text, TWO_WAYS))
            doubtful = doubtful or (two_ways[0].as_py() if len(two_ways) else None)
        if any(votes.values()):
            return Evidence(max(votes, key=votes.__getitem__), doubtful)
    return Evidence(None, doubtful)


def count_down(flags: Mask) -> Indices:
    """How many cells are flagged in each column."""
    if len(flags) < 1000:
        return np.asarray(flags.sum(axis=0))
    return np.array([np.count_nonzero(column) for column in flags.T])  # far quicker when tall


def units_in(grid: Grid, column: int, rows: Indices) -> list[str]:
    """The different units that are written beside a column's numbers."""
    _, units = _without_units(_tidy(grid.column(column, rows).combine_chunks()))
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
    return _only(block, _mask(block.is_valid()) & ~stored.ravel(order="F"))


def _read_block(text: pa.StringArray, decimal: str) -> tuple[Array, Kinds]:
    """Bare numbers first, then padded ones, and only what is left by the slow way."""
    values, kinds = _read_bare(text, decimal)
    rest = np.flatnonzero(kinds == TEXT)
    if len(rest):
        text = _tidy(text if len(rest) == len(text) else text.take(rest))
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
    missing = _mask(pc.is_in(pc.ascii_lower(forms), pa.array(MISSING_SPELLINGS)))
    kinds = np.where(missing, MISSING, TEXT).astype(np.int8)
    if re.search(rb"\d", _bytes(forms)):
        forms, units = _without_units(forms)
        for mark, kind in ((OTHER[decimal], OTHER_MARK), (decimal, PLAIN)):
            matching = _matches(forms, _number(mark))
            bare = pc.replace_substring_regex(forms.filter(matching), f"[{OTHER[mark]}'’ ]", "")
            values[matching], kinds[matching] = _convert(bare, mark), kind
        plain = kinds == PLAIN
        kinds[plain & _mask(pc.starts_with(forms, "0")) & (values >= 1)] = ZERO_LED
        kinds[plain & _mask(pc.not_equal(units, ""))] = WITH_UNIT
    index = encoded.indices.to_numpy()
    return values[index], kinds[index]


def _convert(text: pa.StringArray, decimal: str) -> Array | None:
    """The values, if every cell is null or a bare number."""
    if decimal == ",":
        swapped = pa.py_buffer(_bytes(text).translate(bytes.maketrans(b",.", b".,")))
        text = pa.Array.from_buffers(text.type, len(text), [*text.buffers()[:2], swapped])
    try:
        text[:64].cast(pa.float64())  # failing is slow, so fail early
        values: Array = text.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None
    return values


def _number(mark: str) -> str:
    """The pattern of a number with this decimal mark. Indian grouping is 12,34,567."""
    group = f"[{OTHER[mark]}'’ ]"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"^[+-]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$"


def _tidy(text: pa.StringArray) -> pa.StringArray:
    """Without padding, and with plain digits, spaces and minus signs for typographic ones."""
    if _bytes(text).isascii():
        return pc.ascii_trim(text, " \t\r\n\0")
    text = pc.utf8_normalize(text, "NFKC")
    return pc.utf8_trim(pc.replace_substring_regex(text, r"^\s*[−–](.)", r"-\1"), PADDING)


def _without_units(text: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """“$5”, “12 %” and “3.1 kg” as their numbers and their units. Other cells have the unit ""."""
    has_unit = pc.match_substring_regex(text, rf"^-?[$€£¥₹] ?-?\d|\d ?({UNIT})$").fill_null(False)
    pattern = rf"^(?P<sign>-?)(?P<before>[$€£¥₹]?) ?(?P<number>.*?\d) ?(?P<after>{UNIT}|)$"
    parts = pc.extract_regex(pc.if_else(has_unit, text, None), pattern)
    sign, before, number, after = parts.flatten()
    numbers = pc.coalesce(pc.binary_join_element_wise(sign, number, ""), text)
    return numbers, pc.binary_join_element_wise(before, after, "").fill_null("")


def _ends(text: pa.StringArray) -> tuple[Mask, NDArray[np.uint8], NDArray[np.uint8]]:
    """Which cells hold anything, and their first and last bytes."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int32, len(text) + 1).astype(np.intp)
    raw = np.frombuffer(data or b"\0", np.uint8)
    filled = starts[1:] > starts[:-1]
    if text.null_count:
        filled &= _mask(text.is_valid())
    return filled, raw.take(starts[:-1], mode="clip"), raw.take(starts[1:] - 1, mode="clip")


def _only(text: pa.StringArray, keep: Mask) -> pa.StringArray:
    """The same cells, null where not kept. No text is copied."""
    validity = pa.py_buffer(np.packbits(keep, bitorder="little"))
    return pa.Array.from_buffers(text.type, len(text), [validity, *text.buffers()[1:]])


def _bytes(text: pa.StringArray) -> bytes:
    buffer = text.buffers()[2]
    return bytes(buffer) if buffer else b""


def _matches(text: pa.StringArray, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(text, pattern))


def _mask(flags: pa.BooleanArray) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False))
