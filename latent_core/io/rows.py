"""Which rows below the header are not data: footnotes, repeated headers, broken rows."""

import numpy as np

from latent_core.arrays import Indices, Mask
from latent_core.io.cells import BLANK, BRACKETED, MISSING, Cells, count_down
from latent_core.io.dialect import separator_choices
from latent_core.io.grid import Grid
from latent_core.io.header import Header
from latent_core.io.table import AmbiguousTableError


def find_data_rows(grid: Grid, cells: Cells, header: Header) -> tuple[Indices, dict[int, str]]:
    """The rows of data, and a reason for each other row that is not blank."""
    numbers, words = cells.numbers, cells.words
    filled = np.asarray(cells.filled.sum(axis=1, dtype=np.int32))
    numeric = numeric_columns(numbers, words)
    measured = np.asarray((numbers & numeric).any(axis=1))
    word_count = (words & numeric).sum(axis=1, dtype=np.int32)
    keep = filled > 0
    skipped: dict[int, str] = {}

    def skip(rows: Mask | Indices, reason: str) -> None:
        chosen = np.arange(len(keep))[rows]
        skipped.update(dict.fromkeys(chosen[keep[chosen]].tolist(), reason))
        keep[chosen] = False

    if not measured.any():
        return np.flatnonzero(keep), skipped
    position = np.arange(len(keep))
    skip(_too_long(grid, cells, header, measured), "has more cells than the table has columns")
    skip(position >= _second_table(grid, header, filled, word_count, numeric), "is below the table")
    # A case with nothing measured is still a case, if it has labels or says that it is missing.
    is_case: Mask = (filled > 1) & (position < np.flatnonzero(measured)[-1])
    is_case |= np.equal(cells.kinds, MISSING).any(axis=1)
    if header.row is not None and not measured[0] and set(grid.row(0)) <= {"", "-", "–", "—"}:
        skip(position == 0, "holds units or remarks")
    skip(~measured & ((word_count > 0) | ~is_case), "has no numbers")
    if (bracketed := cells.kinds == BRACKETED).any():
        labelled = words.any(axis=1)
        only_brackets = (bracketed == numbers).all(axis=1) & (filled > 1)
        skip(only_brackets & ~labelled & np.roll(labelled, 1), "holds remarks in brackets")
    skip(_footer(grid, cells, filled, keep, numeric), "is below the table")
    return np.flatnonzero(keep), skipped


def numeric_columns(numbers: Mask, words: Mask) -> Mask:
    """The columns with more numbers than words, in the rows that have any number."""
    return np.asarray(count_down(numbers) > count_down(words & numbers.any(axis=1, keepdims=True)))


def _too_long(grid: Grid, cells: Cells, header: Header, measured: Mask) -> Mask:
    """Rows in which an unquoted separator has pushed the cells out of their columns."""
    too_long: Mask = np.not_equal(cells.kinds[:, header.length :], BLANK).any(axis=1) & measured
    if too_long.sum() > max(measured.sum() / 4, 1):
        row = int(np.argmax(too_long))
        raise AmbiguousTableError(
            f"Row {header.start + row + 1} has {grid.lengths[row]} cells where {header.length} "
            "are expected, and so do others: put cells that contain the separator in quotation "
            "marks, or choose what separates the columns.",
            *separator_choices(grid.separator),
        )
    return too_long


def _second_table(
    grid: Grid, header: Header, filled: Indices, word_count: Indices, numeric: Mask
) -> int:
    """The row at which a gap and a different set of names begin another table."""
    for row in np.flatnonzero(word_count > max(numeric.sum() / 2, 1))[:20]:
        text = grid.row(row)
        names = [
            name for name, is_numeric in zip(text, numeric, strict=True) if is_numeric and name
        ]
        after_gap = not filled[max(row - 2, 0) : row].all() and (filled[:row] > 1).any()
        if after_gap and text != header.names and len(set(names)) == len(names):
            return int(row)
    return len(filled)


def _footer(grid: Grid, cells: Cells, filled: Indices, keep: Mask, numeric: Mask) -> Mask:
    """Last lines with a number in them, such as "Samples, 24" or "Source: Smith, 2020"."""
    footer = np.zeros_like(keep)
    rows = np.flatnonzero(keep)
    if not len(rows):
        return footer
    usual, tail = np.median(filled[rows]), rows[len(rows) // 2 + 1 :][-50:]
    last = Cells(cells.values[tail], cells.kinds[tail])
    words, numbers = (flags[:, numeric].sum(axis=1) for flags in (last.words, last.numbers))
    thin = ((filled[tail] < usual) | (usual == 2) & (words > 0)) & last.words.any(axis=1)
    thin = np.logical_and.accumulate(thin[::-1])[::-1]
    after_gap = ~keep[tail - 1] & (np.median(np.diff(rows, prepend=-1)) == 1)
    short = grid.lengths[tail] < np.percentile(grid.lengths[rows], 25, method="higher")
    remark = (
        after_gap | (short & (2 * numbers <= numeric.sum())) | (words >= np.maximum(numbers, 1))
    )
    footer[tail] = np.logical_or.accumulate(thin & remark)
    return footer
