"""Which rows below the header are not data: footnotes, totals, repeated headers, broken rows."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from latent_core.arrays import Array, Indices, Mask
from latent_core.io.cells import MISSING, Cells, count_down
from latent_core.io.grid import Grid
from latent_core.io.header import Header
from latent_core.io.table import AmbiguousTableError, Choice

TOTAL = (
    r"(sub|grand )?tota(l|ls|le|al)|sum|summe|somme|suma|soma|(ins)?gesamt|итого|всего"
    r"|[合总總][计計]|합계"
)
MEAN = r"means?|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平均值?"
# These are also names of people and places, so they count only beside a total or a mean.
STATISTIC = (
    r"min(imum)?|max(imum)?|median|sd|s\.d|se|sem|std|st\.? ?dev|standard \w+|variance|n|count"
)


def find_data_rows(grid: Grid, cells: Cells, header: Header) -> tuple[Indices, dict[int, str]]:
    """The rows of data, and a reason for each other row that is not blank."""
    numbers, words = cells.numbers, cells.words
    filled = cells.filled.sum(axis=1, dtype=np.int32)
    numeric = _numeric_columns(numbers, words)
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
    is_case |= (cells.kinds == MISSING).any(axis=1)
    skip(~measured & ((word_count > 0) | ~is_case), "has no numbers")
    skip(_footer(grid, cells, filled, keep, numeric), "is below the table")
    return np.flatnonzero(keep), skipped


def _numeric_columns(numbers: Mask, words: Mask) -> Mask:
    """The columns with more numbers than words, in the rows that have any number."""
    return np.asarray(count_down(numbers) > count_down(words & numbers.any(axis=1)[:, None]))


def _too_long(grid: Grid, cells: Cells, header: Header, measured: Mask) -> Mask:
    """Rows in which an unquoted separator has pushed the cells out of their columns."""
    too_long: Mask = cells.filled[:, header.length :].any(axis=1) & measured
    if too_long.sum() > max(measured.sum() / 4, 1):
        row = int(np.argmax(too_long))
        others = {"Commas": ",", "Semicolons": ";", "Tabs": "\t", "Spaces": " ", "Nothing": ""}
        raise AmbiguousTableError(
            f"Row {header.start + row + 1} has {grid.lengths[row]} cells where {header.length} "
            "are expected, and so do others: put cells that contain the separator in quotation "
            "marks, or choose what separates the columns.",
            *(Choice(name, {"separator": s}) for name, s in others.items() if s != grid.separator),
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
    words, numbers = (flags[tail][:, numeric].sum(axis=1) for flags in (cells.words, cells.numbers))
    thin = ((filled[tail] < usual) | (usual == 2) & (words > 0)) & cells.words[tail].any(axis=1)
    thin = np.logical_and.accumulate(thin[::-1])[::-1]
    after_gap = ~keep[tail - 1] & (np.median(np.diff(rows, prepend=-1)) == 1)
    short = grid.lengths[tail] < np.percentile(grid.lengths[rows], 25, method="higher")
    remark = (
        after_gap | (short & (2 * numbers <= numeric.sum())) | (words >= np.maximum(numbers, 1))
    )
    footer[tail] = np.logical_or.accumulate(thin & remark)
    return footer


def find_summaries(grid: Grid, cells: Cells, rows: Indices) -> Indices:
    """Totals and means. A word alone is not proof: "average" may be a rating and "Max" a name."""
    numeric = _numeric_columns(cells.numbers, cells.words)
    captions = _captions(grid, cells, rows)
    summary = np.zeros(len(rows), dtype=bool)

    # At the foot of the table, captions that are used nowhere else.
    end, uses = len(rows), Counter(captions.values())
    while end > 2 and uses[caption := captions.get(end - 1, "")] == 1:
        if not _is(f"{TOTAL}|{MEAN}|{STATISTIC}", caption):
            break
        end -= 1
    summary[end:] = any(
        _is(TOTAL, captions[i])
        or (_is(MEAN, captions[i]) and _is_central(cells.values, rows[i], rows[:end]))
        for i in range(end, len(rows))
    )

    # Anywhere, a row that adds up: the last, or one that calls itself a total.
    totals = {i for i, caption in captions.items() if re.search(rf"\b({TOTAL})\b", caption)}
    last, previous = len(rows) - 1 - int(summary.sum()), 0
    for i in sorted({*totals, last} - {-1}):
        group = np.arange(previous, i)
        others = np.setdiff1d(np.flatnonzero(~summary), i, True) if i in (0, last) else group[:0]
        if any(
            len(part) >= (2 if i in totals else 4)
            and _adds_up(cells.values, rows[i], rows[part], numeric, i in totals)
            for part in (group, others)
        ):
            summary[i] = True
        previous = i + 1
    return rows[summary]


def _captions(grid: Grid, cells: Cells, rows: Indices) -> dict[int, str]:
    """The first words of those rows that begin like a summary, by position in `rows`."""
    words = cells.words
    worded = np.flatnonzero(np.asarray(words.any(axis=1))[rows])
    first_word = words[rows[worded]].argmax(axis=1)
    captions: dict[int, str] = {}
    for column in np.unique(first_word):
        here = worded[first_word == column]
        text = pc.utf8_lower(grid.column(column, rows[here]))
        likely = pc.match_substring_regex(text, rf"{TOTAL}|{MEAN}|^({STATISTIC})\W*$")
        found = here[likely.to_numpy(zero_copy_only=False)].tolist()
        captions.update(zip(found, text.filter(likely).to_pylist(), strict=True))
    return dict(sorted(captions.items()))


def _is(pattern: str, caption: str) -> bool:
    return bool(re.fullmatch(rf"(overall |column )?({pattern})( \(.*\))?\W*", caption))


def _is_central(values: Array, row: int, others: Indices) -> bool:
    """Whether most of a row lies at the means of other rows, give or take some rounding."""
    central = []
    for column in np.flatnonzero(np.isfinite(values[row]))[:20]:
        value, rest = values[row, column], values[others, column]
        if len(rest := rest[np.isfinite(rest)]):
            rounding = 0.5 if value % 1 == 0 else 0.05
            central.append(abs(value - rest.mean()) <= rounding + 0.1 * np.ptp(rest))
    return 2 * sum(central) > len(central)


def _adds_up(values: Array, row: int, others: Indices, numeric: Mask, captioned: bool) -> bool:
    """Whether a row holds the sums of other rows. With no caption, two columns must agree."""
    columns = np.flatnonzero(numeric & np.isfinite(values[row]))
    agree: int = 0
    for column in columns:
        total = values[row, column]
        if not np.isclose(np.nansum(values[others, column]), total, rtol=1e-3, atol=0):
            return False
        agree += bool(np.count_nonzero(np.nan_to_num(values[others, column])) > 1)
    return agree >= (1 if captioned else 2)
