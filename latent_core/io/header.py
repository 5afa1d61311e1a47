"""Where the data begin, and what the columns are called."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.errors import InputError
from latent_core.io.cells import Cells, decimal_evidence, read_cells
from latent_core.io.grid import Grid
from latent_core.io.table import AmbiguousTableError, Choice

NO_NUMBERS = "This table has no column of numbers: it needs measurements, with one row per case."
TOP_CELLS = 2**14


@dataclass(frozen=True)
class Header:
    """The rows above the data."""

    start: int  #: the first row of data
    row: int | None  #: the row of names
    names: list[str]  #: "" for a column that has none
    length: int  #: how many cells a row should have
    skipped: dict[int, str]  #: the other rows above the data, and what they are


def find_header(grid: Grid, header: bool | None) -> Header:
    """Find the first row that looks like those below it, then the names above that row."""
    top = _read_top(grid)
    numbers, words, filled = top.numbers, top.words, top.filled.sum(axis=1)
    # A title, or a detail such as "Samples, 24", is narrower than the table.
    wide = filled > max(filled.max() / 2, min(2, filled.max() - 1))
    counted = numbers.any(axis=1)
    typical = counted & wide if (counted & wide).any() else counted
    numeric = numbers[typical].sum(axis=0) > words[typical].sum(axis=0) / 2
    number_count, word_count = numbers[:, numeric].sum(axis=1), words[:, numeric].sum(axis=1)
    is_data = number_count > word_count
    if not is_data.any():
        raise InputError(NO_NUMBERS)
    first = int(np.argmax(is_data & wide if (is_data & wide).any() else is_data))

    worded = _last_run(((2 * word_count >= numeric.sum()) & ~is_data)[:first])
    worded = worded[:1] + [row for row in worded[1:] if not number_count[row]] + [
        row for row in worded[1:] if number_count[row] and filled[row] > filled[worded[0]]
    ]  # fmt: skip
    texts = {row: np.array(grid.row(row), dtype=object) for row in sorted(worded)}
    # Names outnumber and outvary the group headings above them and the units below.
    variety = {
        row: (np.count_nonzero(text[numeric]), len(set(text[numeric]) - {""}))
        for row, text in texts.items()
    }
    row = max(variety, key=variety.__getitem__, default=None)
    start = max(worded, default=-1) + 1

    if row is None:
        start = first
        while start and is_data[start - 1] and filled[start - 1] < filled[start] + 1:
            start -= 1
        if start == first and header is None:
            header = _is_header(top, first, numeric, is_data)
        if header:
            row, start = start, start + 1
    elif header is False:
        row, start = None, row
    elif 2 * variety[row][1] <= numeric.sum() and _is_axis(top.values[:, numeric], first, is_data):
        row, start = first, first + 1  # "Absorbance" over every wavelength

    skipped = {
        int(above): "holds units or descriptions" if row is not None and above > row
        else "is above the table"
        for above in np.flatnonzero(filled[:start])
        if above != row
    }  # fmt: skip
    if row is None:
        return Header(start, None, [""] * grid.shape[1], _usual_length(grid, start), skipped)
    names = grid.row(row)
    for text in texts.values():  # a name merged over two rows is stored in only one of them
        names = [name or other for name, other in zip(names, text * ~numeric, strict=True)]
    length = int(grid.lengths[row])
    if _omits_row_names(grid, top, row, start, numeric):
        names, length = ["", *names[:-1]], length + 1
    return Header(start, row, names, length, skipped)


def unique_names(names: list[str]) -> list[str]:
    """The names on one line each, with "Column 3" for none and "x (2)" for a second "x"."""
    unique: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, name in enumerate(names, start=1):
        base = unicodedata.normalize("NFC", " ".join(name.splitlines())) or f"Column {position}"
        name = base
        while name in unique:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        unique[name] = None
    return list(unique)


def _read_top(grid: Grid) -> Cells:
    """Enough of the first rows to reach past any preamble and well into the data."""
    height, width = grid.shape
    rows = max(TOP_CELLS // width, 12)
    while True:
        top = grid.between(0, rows)
        cells = read_cells(top, decimal_evidence(top).mark or ".")
        if rows >= height or np.sum(cells.numbers.sum(axis=1) >= min(width, 2)) >= 6:
            return cells
        rows *= 8


def _last_run(flags: Mask) -> list[int]:
    """The last unbroken run of flagged rows."""
    rows = np.flatnonzero(flags)
    return [int(row) for row in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)[-1]]


def _usual_length(grid: Grid, start: int) -> int:
    """The commonest length of a row; in a triangle, where no length is common, the greatest."""
    counts = np.bincount(grid.lengths[start:])
    return int(counts.argmax()) if 2 * counts.max() > counts.sum() else len(counts) - 1


def _omits_row_names(grid: Grid, top: Cells, row: int, start: int, numeric: Mask) -> bool:
    """R writes no header cell above its row names, so its header is one cell short."""
    length = grid.lengths[row]
    if length + 1 != _usual_length(grid, row) and length + 1 != grid.lengths[start:].max(initial=0):
        return False
    below = top.filled[start:]
    first_column = top.values[start:, 0][below[:, 0]]
    counts_up = bool(np.all(np.diff(first_column) > 0) and np.all(first_column % 1 == 0))
    reaches = np.mean(grid.lengths[start:] == length) < 0.5 and below[:, length].any()
    return bool(reaches and (counts_up or not numeric[0]))


def _is_header(top: Cells, first: int, numeric: Mask, is_data: Mask) -> bool:
    """Whether a first row of numbers names the columns, as wavelengths or years do."""
    values = top.values[:, numeric]
    row = values[first][np.isfinite(values[first])]
    has_word = top.words[first, numeric].any()
    corner_empty = not top.filled[first, np.argmax(top.filled[is_data].any(axis=0))]
    ordered = len(row) >= 2 and bool(_monotonic(row))
    even = ordered and len(row) >= 3 and _evenly_spaced(row)
    if _is_axis(values, first, is_data) or (ordered and has_word) or (even and corner_empty):
        return True
    if (
        has_word
        or (even and (len(row) > 3 or row[0] in (0, 1)))
        or _outlying(values, first, is_data)
    ):
        raise AmbiguousTableError(
            f"Row {first + 1} could be the column names or the first row of data: choose one.",
            Choice(f"Row {first + 1} holds names", {"header": True}),
            Choice(f"Row {first + 1} holds data", {"header": False}),
        )
    return False


def _is_axis(values: Array, first: int, is_data: Mask) -> bool:
    """Whether a row runs steadily up or down, in a way that the rows below it do not."""
    present = np.isfinite(values[first])
    row, below = values[first, present], values[first + 1 :][is_data[first + 1 :]][:, present]
    if len(row) < 3 or not len(below) or not _monotonic(row):
        return False
    if len(row) >= 10 and _monotonic(below).mean() < 0.1 and _evenly_spaced(row):
        return True
    return (len(row) >= 6 or _evenly_spaced(row)) and _outlying(values, first, is_data)


def _monotonic(rows: Array) -> Mask:
    steps = np.diff(rows)
    return np.asarray(np.all(steps > 0, axis=-1) | np.all(steps < 0, axis=-1))


def _evenly_spaced(row: Array) -> bool:
    steps = np.abs(np.diff(row))
    return bool(np.ptp(steps) <= 0.25 * steps.mean())


def _outlying(values: Array, first: int, is_data: Mask) -> bool:
    """Whether most of a row lies far outside the range of the rows below it."""
    below = values[first + 1 :][is_data[first + 1 :]]
    if len(below) < 3:
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    distance = np.maximum(low - values[first], values[first] - high)
    return bool(np.mean(distance > 3 * (high - low)) > 0.6)
