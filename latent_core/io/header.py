"""Where the data begin, and what the columns are called."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from latent_core.arrays import Array, Mask
from latent_core.errors import InputError
from latent_core.io.axis import evenly_spaced, is_axis, monotonic, outlying
from latent_core.io.cells import BRACKETED, TEXT, Cells, read_cells
from latent_core.io.decimals import decimal_evidence
from latent_core.io.grid import Grid
from latent_core.io.table import AmbiguousTableError, Choice

NO_NUMBERS = (
    "This table has no column of numbers: it needs one row per case, "
    "with answers such as “Agree” written as numbers."
)
TOP_CELLS = 2**14


@dataclass(frozen=True)
class Header:
    """The rows above the data."""

    start: int  #: the first row of data
    row: int | None  #: the row of names
    names: list[str]  #: "" for a column that has none
    length: int  #: how many cells a row should have
    skipped: dict[int, str]  #: the other rows above the data, and what they are


@dataclass(frozen=True)
class _Top:
    """The first rows of a grid, and what they suggest."""

    cells: Cells
    numeric: Mask  #: the columns that hold numbers
    is_data: Mask  #: the rows that hold numbers in those columns
    first: int  #: the first of those that is as wide as the table

    @property
    def first_row(self) -> Array:
        return self.cells.values[self.first, self.numeric]

    @property
    def later_rows(self) -> Array:
        below = slice(self.first + 1, None)
        return self.cells.values[below][self.is_data[below]][:, self.numeric]


def find_header(grid: Grid, header: bool | None, sparse_start: bool | None) -> Header:
    """Find the first row that looks like those below it, then the names above that row."""
    top = _survey(_read_top(grid))
    filled = top.cells.filled.sum(axis=1)
    texts = {i: np.array(grid.row(i), dtype=object) for i in _worded_rows(top)}

    # Names outnumber and outvary the group headings above them and the units below.
    def fitness(row: int) -> tuple[int, int, int]:
        names = [name for name in texts[row][top.numeric] if name.strip("-–—")]
        return -abs(grid.lengths[row] - grid.lengths[top.first]), len(names), len(set(names))

    row = max(texts, key=fitness, default=None)
    start = max(texts, default=-1) + 1
    if row is None:
        start = top.first
        while start and top.is_data[start - 1]:  # rows with gaps, or the tip of a triangle
            start -= 1
        if header or (header is None and start == top.first and _names_are_numbers(top)):
            row, start = start, start + 1
        else:
            start = _above_gaps(grid, top, start, sparse_start)
    elif header is False:
        start = row
    elif 2 * fitness(row)[2] <= top.numeric.sum() and is_axis(top.first_row, top.later_rows):
        row, start, texts = top.first, top.first + 1, {}  # "Absorbance" over every wavelength

    skipped = {
        other: "is above the table" if row is None or other < row else "holds units or remarks"
        for other in np.flatnonzero(filled[:start]).tolist()
        if other != row
    }
    if row is None or header is False:
        return Header(start, None, [""] * grid.shape[1], _usual_length(grid, start), skipped)
    names, length = _names(grid.row(row), row, texts, top.numeric), int(grid.lengths[row])
    if _omits_row_names(grid, top, row, start):
        names, length = ["", *names[:-1]], length + 1
    elif names[0] == "#" and grid.separator == " " and _usual_length(grid, start) == length - 1:
        names, length = [*names[1:], ""], length - 1  # numpy writes its header as a comment
    elif not names[0].startswith("# of "):
        names[0] = names[0].removeprefix("# ")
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
            # (1), (2), (3) number the columns.
            counts = (cells.kinds == BRACKETED) & (
                np.cumsum(cells.numbers, axis=1) == -cells.values
            )
            numbered = (counts == cells.numbers).all(axis=1) & (counts.sum(axis=1) > 1)
            cells.kinds[counts & numbered[:, None]] = TEXT
            return cells
        rows *= 8


def _survey(cells: Cells) -> _Top:
    numbers, words, filled = cells.numbers, cells.words, cells.filled.sum(axis=1)
    # A title, or a detail such as "Samples, 24", is narrower than the table.
    wide = filled > max(filled.max() / 2, min(2, filled.max() - 1))
    counted = numbers.any(axis=1)
    typical = counted & wide if (counted & wide).any() else counted
    numeric = numbers[typical].sum(axis=0) > words[typical].sum(axis=0) / 2
    is_data = numbers[:, numeric].sum(axis=1) > words[:, numeric].sum(axis=1)
    if not is_data.any():
        raise InputError(NO_NUMBERS)
    # "Survey, March, 2024" can pass for data, but not above a fuller row of nothing but names.
    for row in np.flatnonzero(words[:, numeric].all(axis=1))[:5]:
        above = is_data[:row]
        if np.all(filled[:row][above] < filled[row]) and above.sum() < is_data[row:].sum():
            is_data[:row] = False
    first = np.argmax(is_data & wide if (is_data & wide).any() else is_data)
    return _Top(cells, numeric, is_data, int(first))


def _worded_rows(top: _Top) -> list[int]:
    """The last run of rows, above the data, that have words over the numeric columns."""
    words, filled = top.cells.words[: top.first], top.cells.filled[: top.first].sum(axis=1)
    is_title = (filled == 1) & words[:, 0] & (top.numeric.sum() > 1)
    worded = 2 * words[:, top.numeric].sum(axis=1) >= top.numeric.sum()
    rows = np.flatnonzero(worded & ~top.is_data[: top.first] & ~is_title)
    run: list[int] = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)[-1].tolist()[-10:]
    # Below the names, a row with some numbers is data with stray words.
    numbers = top.cells.numbers[:, top.numeric].sum(axis=1)
    while len(run) > 1 and numbers[run[-1]] and filled[run[-1]] <= filled[run[:-1]].max():
        run.pop()
    return run


def _above_gaps(grid: Grid, top: _Top, start: int, sparse_start: bool | None) -> int:
    """Where a table without names begins, if blank lines part its first rows from the rest."""
    filled, words = top.cells.filled[:start], top.cells.words[:start]
    is_setting = words.any(axis=1) & (grid.lengths[:start] < grid.lengths[start])  # "Samples, 24"
    is_case = top.is_data[:start] & ~words[:, top.numeric].any(axis=1) & ~is_setting
    rows = np.flatnonzero(filled.any(axis=1))
    rows = rows[np.logical_and.accumulate(is_case[rows][::-1])[::-1]]
    if not len(rows) or sparse_start is False:
        return start
    if sparse_start is None and not filled[rows, 2:].any():
        raise AmbiguousTableError(
            f"Row {rows[0] + 1} is nearly empty, and could be a title or data: choose one.",
            Choice(f"The data begin in row {rows[0] + 1}", {"sparse_start": True}),
            Choice(f"The data begin in row {start + 1}", {"sparse_start": False}),
        )
    return int(rows[0])


def _names(
    names: list[str], row: int, texts: dict[int, NDArray[np.object_]], numeric: Mask
) -> list[str]:
    """The names in `row`, completed from the other rows of the header."""
    repeated = {name for name, count in Counter(filter(None, names)).items() if count > 1}
    for other, text in texts.items():
        heading = ""
        for j, name in enumerate(names):
            heading = text[j] or heading  # a merged heading is stored in its first column only
            if name in repeated and other == row - 1:
                names[j] = f"{heading} {name}".strip()
            elif not name and not numeric[j]:
                names[j] = text[j]
    if row + 1 in texts:  # a question that spans several items, which are named below it
        items = texts[row + 1]
        for j in [j for j in range(1, len(names)) if not names[j] and items[j] and items[j - 1]]:
            names[j - 1 : j + 1] = items[j - 1 : j + 1]
    return names


def _usual_length(grid: Grid, start: int) -> int:
    """The commonest length of a row; in a triangle, where no length is common, the greatest."""
    counts = np.bincount(grid.lengths[start:])
    return int(counts.argmax()) if 2 * counts.max() > counts.sum() else len(counts) - 1


def _omits_row_names(grid: Grid, top: _Top, row: int, start: int) -> bool:
    """R writes no header cell above its row names, so its header is one cell short."""
    length = grid.lengths[row]
    if length + 1 != _usual_length(grid, row) and length + 1 != grid.lengths[start:].max(initial=0):
        return False
    below = top.cells.filled[start:]
    first_column = top.cells.values[start:, 0][top.cells.numbers[start:, 0]]
    counts_up = bool(np.all(np.diff(first_column) > 0) and np.all(first_column % 1 == 0))
    reaches = np.mean(grid.lengths[start:] == length) < 0.5 and below[:, length].any()
    return bool(reaches and (counts_up or not top.numeric[0]))


def _names_are_numbers(top: _Top) -> bool:
    """Whether a first row of numbers names the columns, as wavelengths or years do."""
    below, filled = top.later_rows, top.cells.filled
    row = top.first_row[np.isfinite(top.first_row)]
    has_word = top.cells.words[top.first, top.numeric].any()
    ordered = len(row) >= 2 and bool(monotonic(row))
    even = ordered and len(row) >= 3 and evenly_spaced(row)
    corner_empty = not filled[top.first, np.argmax(filled[top.is_data].any(axis=0))]
    over_correlations = not np.any(np.abs(below) > 1) and np.any(below % 1 > 0)
    if is_axis(top.first_row, below) or (
        has_word and ordered and (len(below) < 3 or outlying(top.first_row, below))
    ):
        return True
    if even and (corner_empty or (row[0] == 1 and over_correlations)):
        return True
    if (
        has_word
        or (even and (len(row) > 3 or (row[0] <= 1 and row[1] == row[0] + 1)))
        or outlying(top.first_row, below)
    ):
        number = top.first + 1
        raise AmbiguousTableError(
            f"Row {number} could be the column names or the first row of data: choose one.",
            Choice(f"Row {number} holds names", {"header": True}),
            Choice(f"Row {number} holds data", {"header": False}),
        )
    return False
