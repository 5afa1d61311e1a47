"""Which rows are totals or means of the others."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from latent_core.arrays import Array, Indices, Mask
from latent_core.io.cells import Cells
from latent_core.io.grid import Grid
from latent_core.io.rows import numeric_columns

TOTAL = (
    r"(sub|grand )?tota(l|ls|le|al)|sum|summe|somme|suma|soma|(ins)?gesamt|итого|всего"
    r"|[合总總][计計]|합계"
)
MEAN = r"means?|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平均值?"
# These are also names of people and places, so they count only beside a total or a mean.
STATISTIC = (
    r"min(imum)?|max(imum)?|median|sd|s\.d|se|sem|std|st\.? ?dev|standard \w+|variance|n|count"
)


def find_summaries(grid: Grid, cells: Cells, rows: Indices) -> Indices:
    """Totals and means. A word alone is not proof: "average" may be a rating and "Max" a name."""
    numeric = numeric_columns(cells.numbers, cells.words)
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
