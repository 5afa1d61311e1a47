"""Which cells are numbers, and which numbers they are.

Most cells speak for themselves: 39,1 has a decimal comma and 1,234.5 a decimal point. Only the
likes of 3,750 and 3.750 can be read two ways, and they follow the cells that cannot.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices, Mask
from latent_core.io.grid import PADDING, Grid
from latent_core.io.table import AmbiguousTableError, Choice, excerpt

# What a cell holds. The last four are numbers: 12.5, 007, 12.5 kg, and 12,5 among decimal points.
BLANK, MISSING, TEXT, PLAIN, ZERO_LED, WITH_UNIT, OTHER_MARK = range(7)

MISSING_SPELLINGS = [
    "na", "n/a", "n.a.", "n.a", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n",
    "n.d.", "nd", "n/d", "k.a.", ".", "..", "...", "-", "--", "---", "–", "—", "?",
    "#n/a", "#na", "#nv", "#n/d", "#div/0!", "#value!", "#wert!", "#ref!", "#num!", "#name?",
]  # fmt: skip
UNIT = (
    r"%|‰|[$€£¥₹]|°[CF]?|[kcmμn]?m[23]?|[kmμn]?g|[mμd]?[lL]|[mμn]?s|min|h|[kM]?Hz|[mk]?[VWJN]"
    r"|[hkM]?Pa|ppm|ppb|dB|lbs?|oz|ft|in|mph|km/h|m/s|[mμ]?g/[dm]?[lL]|kcal|USD|EUR|GBP|CHF"
)
OTHER = {".": ",", ",": "."}
TWO_WAYS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
BLOCK_CELLS = 2**15
SAMPLE_CELLS = 2**14


@dataclass(frozen=True)
class Cells:
    """A grid, read: each cell's kind, and its value or NaN."""

    values: Array
    kinds: NDArray[np.int8]

    @property
    def numbers(self) -> Mask:
        return self.kinds >= PLAIN

    @property
    def words(self) -> Mask:
        return self.kinds == TEXT

    @property
    def filled(self) -> Mask:
        return self.kinds != BLANK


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
    start = 0
    for block in _blocks(grid):
        span = slice(start, start + len(block))
        values[span], kinds[span] = _read_block(block, decimal)
        start = span.stop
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
        for block in _blocks(part):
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


def units_in(grid: Grid, column: int, rows: Indices) -> list[str]:
    """The different units that are written beside a column's numbers."""
    _, units = _without_units(_tidy(grid.column(column, rows).combine_chunks()))
    return [unit for unit in units.unique().to_pylist() if unit]


def _blocks(grid: Grid) -> Iterator[pa.StringArray]:
    """The text cells, column after column, in batches that make a wide table as quick as a tall."""
    height, width = grid.shape
    step = max(BLOCK_CELLS // max(height, 1), 1)
    for start in range(0, width if height else 0, step):
        columns = map(grid.cells.column, range(start, min(start + step, width)))
        block = pa.concat_arrays([chunk for column in columns for chunk in column.chunks])
        if grid.stored is not None:
            stored = np.isfinite(grid.stored[:, start : start + step]).ravel(order="F")
            block = pc.if_else(stored, None, block)
        yield block


def _read_block(text: pa.StringArray, decimal: str) -> tuple[Array, NDArray[np.int8]]:
    """Convert the cells as they are, or else tidied, or else by the slow way."""
    kinds = np.full(len(text), BLANK, dtype=np.int8)
    values = _convert(text, decimal)
    if values is None:
        text = _tidy(text)
        missing = _mask(pc.is_in(pc.ascii_lower(text), pa.array(MISSING_SPELLINGS)))
        kinds[missing] = MISSING
        text = pc.if_else(missing | _mask(pc.equal(text, "")), None, text)
        values = _convert(text, decimal)
    if values is None:
        return _read_forms(text, decimal, kinds)

    finite = np.isfinite(values)
    if finite.all():
        kinds[:] = PLAIN
    else:
        kinds[_mask(text.is_valid())] = MISSING  # Arrow reads "nan" and "inf" as numbers
        kinds[finite] = PLAIN
        kinds[np.isinf(values)] = TEXT
        values = np.where(finite, values, np.nan)
    kinds[_mask(pc.starts_with(text, "0")) & (values >= 1)] = ZERO_LED
    return values, kinds


def _read_forms(
    text: pa.StringArray, decimal: str, kinds: NDArray[np.int8]
) -> tuple[Array, NDArray[np.int8]]:
    """Cells of every sort together: words, thousands marks, units, either decimal mark."""
    encoded = text.dictionary_encode(null_encoding="encode")  # labels repeat: read each once
    forms, units = _without_units(encoded.dictionary)
    values = np.full(len(forms), np.nan)
    form_kinds = np.full(len(forms), TEXT, dtype=np.int8)
    for mark, kind in ((OTHER[decimal], OTHER_MARK), (decimal, PLAIN)):
        matching = _matches(forms, _number(mark))
        bare = pc.replace_substring_regex(forms.filter(matching), f"[{OTHER[mark]}'’ ]", "")
        values[matching], form_kinds[matching] = _convert(bare, mark), kind
    plain = form_kinds == PLAIN
    form_kinds[plain & _mask(pc.starts_with(forms, "0")) & (values >= 1)] = ZERO_LED
    form_kinds[plain & _mask(pc.not_equal(units, ""))] = WITH_UNIT
    form_kinds[np.isinf(values)], values[np.isinf(values)] = TEXT, np.nan
    index = encoded.indices.to_numpy()
    return values[index], np.where(_mask(text.is_valid()), form_kinds[index], kinds)


def _convert(text: pa.StringArray, decimal: str) -> Array | None:
    """The values, if every cell is empty or a bare number."""
    if decimal == ",":
        swapped = pa.py_buffer(_bytes(text).translate(bytes.maketrans(b",.", b".,")))
        buffers = [*text.buffers()[:2], swapped]
        text = pa.Array.from_buffers(text.type, len(text), buffers, offset=text.offset)
    try:
        text[:64].cast(pa.float64())  # failing is slow, so fail early
        return np.asarray(text.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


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


def _bytes(text: pa.StringArray) -> bytes:
    buffer = text.buffers()[2]
    return bytes(buffer) if buffer else b""


def _matches(text: pa.StringArray, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(text, pattern))


def _mask(flags: pa.BooleanArray) -> Mask:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False))
