"""Which rows are totals or means of the others."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow.compute as pc

from latent_core.arrays import Array, Indices
from latent_core.io.cells import Cells
from latent_core.io.grid import Grid

TOTAL = (
    r"(sub|grand )?tota(l|ls|le|al)|sum|summe|somme|suma|soma|(ins)?gesamt|итого|всего"
    r"|[合总總][计計]|합계"
)
MEAN = r"means?|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平均值?"
SPREAD = r"sd|s\.d|std|std?\.? ?dev(iation)?|standard deviation"
# These are also names of people and places, so they count only beside one of those above.
STATISTIC = (
    rf"{SPREAD}|min(imum)?|max(imum)?|median|mode|range|sem?|(std\.?|standard) error|variance"
    r"|skew(ness)?|kurtosis|n|count"
)
ANY = f"{TOTAL}|{MEAN}|{STATISTIC}"
FORMULAS: dict[str, tuple[Callable[[Array], float | np.floating], ...]] = {
    TOTAL: (np.sum, np.mean),
    MEAN: (np.mean,),
    SPREAD: (partial(np.std, ddof=1), np.std),
}
FOOT = 12  # the last rows, where a summary may be of the whole table
MOST_MISSES = 100


def find_summaries(grid: Grid, cells: Cells, rows: Indices) -> Indices:
    """Totals and means. A word alone is not proof: "average" may be a rating and "Max" a name."""

    def is_called(pattern: str, i: int) -> bool:
        texts = grid.row(rows[i], limit=12) if 0 <= i < len(rows) else []
        whole = rf"(?i)(overall |column )?({pattern})( \(.*\))?\W*"
        return any(re.fullmatch(whole, text) for text in texts)

    captions = _captions(grid, cells, rows)
    found: dict[int, range] = {}
    plain, group_start, misses = np.ones(len(rows), dtype=bool), 0, 0
    for i, (_, kind) in captions.items():
        at_foot = i >= len(rows) - FOOT
        if not plain[i] or (misses > MOST_MISSES and not at_foot):
            continue
        # Statistics just above belong to the summary if its numbers agree best without them.
        top = i - (kind == SPREAD and is_called("m", i - 1))
        while top > group_start and i - top < FOOT and is_called(STATISTIC, top - 1):
            top -= 1
        trials = [(end, rows[group_start:end]) for end in range(i, top - 1, -1)]
        if at_foot:
            trials += [(end, rows[:end][plain[:end]]) for end in range(i, top - 1, -1)]
        if not i:
            trials.append((i, np.setdiff1d(rows[1:], rows[list(captions)], assume_unique=True)))
        error, first = min(
            (_error(cells.values, rows[i], others, kind, at_foot), -end) for end, others in trials
        )
        stop = i + 1
        while (at_foot or kind != TOTAL) and is_called(STATISTIC, stop):
            stop += 1
        # The last word on a table needs no proof, and nor does a caption with no other meaning.
        last = at_foot and i > 1 and all(is_called(ANY, j) for j in range(stop, len(rows)))
        if error > 1 and is_called(f"{TOTAL}|means?" if last else "(sub|grand )total", i):
            error, first = 0, -i
        if error <= 1:
            found[i], group_start = range(-first, stop), stop
            plain[found[i]] = False
        misses += error > 1

    # A caption that is usually on ordinary rows was right only by chance.
    uses, hits = Counter(captions.values()), Counter(captions[i] for i in found)
    summary = [j for i in found if 2 * hits[captions[i]] > uses[captions[i]] for j in found[i]]
    data = np.delete(rows, summary)
    if not len(data):  # there is nothing else for them to sum up
        return rows[:0]
    for count in (2, 1):
        if all(_sums_up(cells.values, row, data[:-count]) for row in data[-count:]):
            return np.union1d(rows[summary], data[-count:])
    return rows[summary]


def _captions(grid: Grid, cells: Cells, rows: Indices) -> dict[int, tuple[str, str]]:
    """The text and kind of each caption that a summary might have, by position in `rows`."""
    words = cells.words
    captions: dict[int, tuple[str, str]] = {}
    for column in np.flatnonzero(words.any(axis=0))[:12]:
        here = np.flatnonzero(words[rows, column])
        text = pc.utf8_lower(grid.column(column, rows[here]))
        for kind in FORMULAS:
            likely = pc.match_substring_regex(text, rf"(^|\PL)({kind})(\PL|$)")
            places = here[likely.to_numpy(zero_copy_only=False)].tolist()
            for i, caption in zip(places, text.filter(likely).to_pylist(), strict=True):
                captions.setdefault(i, (caption, kind))
    return dict(sorted(captions.items()))


def _error(values: Array, row: int, others: Indices, kind: str, rounded: bool) -> float:
    """How far most of a row is from that statistic of other rows; up to 1 is only rounding.

    Whole numbers agree too easily, so they are taken to be exact unless they may be `rounded`.
    """
    errors = []
    for column in np.flatnonzero(np.isfinite(values[row]))[:20]:
        value, rest = float(values[row, column]), values[others, column]
        rest = rest[np.isfinite(rest)]
        if len(rest) > (kind != TOTAL):
            places = next((places for places in range(6) if round(value, places) == value), 6)
            slack = 1e-3 * abs(value) + (0.5 * 10**-places if places or rounded else 1e-9)
            errors.append(min(abs(formula(rest) - value) for formula in FORMULAS[kind]) / slack)
    return float(np.sort(errors)[len(errors) // 2]) if errors else np.inf


def _sums_up(values: Array, row: int, others: Indices) -> bool:
    """With no caption, every column must hold its sum or its mean, and two of them tellingly."""
    telling = 0
    for column in np.flatnonzero(np.isfinite(values[row])):
        value, rest = values[row, column], values[others, column]
        if len(rest := rest[np.isfinite(rest)]) < 4:
            return False
        if np.isclose(rest.sum(), value, rtol=1e-3, atol=0):
            telling += bool(np.count_nonzero(rest) > 1)
        elif abs(rest.mean() - value) <= 1e-3 * np.ptp(rest):
            telling += bool(value not in rest and value % 0.5)
        else:
            return False
    return telling >= 2
