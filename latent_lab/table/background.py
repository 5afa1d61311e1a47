"""Columns of numbers that come with the measurements but do not belong in their fit."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.io import Table
from latent_core.io.notes import list_names
from latent_lab.table.measurements import at_most

MOST_GROUPS = 10
FEWEST_CHANNELS = 61
FEWEST_ITEMS = 5
RATINGS = np.arange(-5, 11)
INSPECTED_CELLS = 200_000

GROUPS = (
    "sex|gender|group|class|label|target|species|cluster|condition|treatment|school|grade|"
    "education|site|batch|cohort|country|region|year|wave|status|consent|finished"
)
GROUP_CODE = re.compile(rf"(?:{GROUPS})(?: ?[(\[].*)?", re.IGNORECASE)  # "Sex (1 = female)"
GROUP_WORD = re.compile(rf"\b(?:{GROUPS})\b", re.IGNORECASE)
AGE = re.compile(r"age[ _]?(yrs?|years?|mo|months?)?", re.IGNORECASE)
ITEM = re.compile(r"[^\W\d]+[ _.]?\d+[a-z]?")
CHANNEL = re.compile(r"[Xx]?(-?\d+(?:[.,]\d+)?) ?(?:nm|cm-1|Hz)?")


class _Questionnaire(NamedTuple):
    items: Mask
    low: float  # the ends of the commonest scale
    high: float


def background_columns(table: Table) -> list[str]:
    """Coded groups, and whatever stands beside a spectrum or a questionnaire's ratings."""
    if table.kind != "rows":
        return []
    names = table.columns
    beside = [name for name in names if not CHANNEL.fullmatch(name)]
    if len(names) - len(beside) >= max(FEWEST_CHANNELS, 0.8 * len(names)):
        return beside
    scale = _questionnaire(table)
    found = {
        name
        for j, name in enumerate(names)
        if (scale and not scale.items[j])
        or (GROUP_CODE.fullmatch(name) and are_codes(table.values[:, j]))
    }
    ages = set(filter(AGE.fullmatch, names))
    others = set(names) - found - ages
    if len(others) >= 3 and all(map(ITEM.fullmatch, others)):
        found |= ages
    return [name for name in names if name in found] if len(names) - len(found) >= 2 else []


def _questionnaire(table: Table) -> _Questionnaire | None:
    """Most of its columns are ratings, and many of those share one scale."""
    d = len(table.columns)
    x = table.values[at_most(np.arange(len(table.values)), max(INSPECTED_CELLS // d, 20))]
    on_scale = np.isin(x, RATINGS)
    low = x.min(axis=0, where=on_scale, initial=np.inf)
    high = x.max(axis=0, where=on_scale, initial=-np.inf)
    # A few mistyped or filled-in answers leave an item an item.
    rated = (on_scale.sum(axis=0) >= 0.9 * np.isfinite(x).sum(axis=0)) & (high > low)
    is_full_scale = rated & (high - low >= 3)
    scales = Counter(zip(low[is_full_scale], high[is_full_scale], strict=True))
    sharing = max(scales.values(), default=0)  # counts are small whole numbers too, but share none
    if rated.mean() < 0.6 or sharing < max(FEWEST_ITEMS, rated.sum() / 3):
        return None
    names_a_group = np.array([bool(GROUP_WORD.search(name)) for name in table.columns])
    return _Questionnaire(
        rated & (is_full_scale | ~names_a_group), *max(scales, key=scales.__getitem__)
    )


def stray_answers(table: Table, chosen: tuple[str, ...]) -> list[str]:
    """A warning if an item holds a few values far off the scale, such as 9 for "no answer"."""
    if (scale := _questionnaire(table)) is None:
        return []
    is_far = (table.values < scale.low - 1) | (table.values > scale.high + 2)
    is_rare = is_far.mean(axis=0) <= 0.1
    suspects = scale.items & is_rare & is_far.any(axis=0) & np.isin(table.columns, chosen)
    if not suspects.any():
        return []
    row = is_far[:, (first := suspects.argmax())].argmax()
    return [
        f"Most answers run from {scale.low:g} to {scale.high:g}, but some in "
        f"{list_names([table.columns[j] for j in np.flatnonzero(suspects)])} do not, such as "
        f"{table.values[row, first]:g} in row {table.row_numbers[row]}. They are fitted as they "
        "are: if they mean “no answer”, blank them in the file."
    ]


def worded_answers(table: Table) -> list[str]:
    """A warning if a questionnaire was saved in words, which leaves only its background to fit."""
    answers = {str(name): set(cells.dropna()) - {""} for name, cells in table.labels[:200].items()}
    answers = {name: words for name, words in answers.items() if 2 <= len(words) <= 11}
    uses = Counter(word for words in answers.values() for word in sorted(words))
    for word, count in uses.most_common(1):
        if count >= max(FEWEST_ITEMS, len(table.columns) / 2):
            return [
                f"{count} columns hold answers in words, such as {list_names([word])}, and are not "
                "fitted. To analyse them, export the answers as numbers."
            ]
    return []


def are_codes(values: Array) -> bool:
    distinct = np.unique(values[~np.isnan(values)])
    return len(distinct) <= MOST_GROUPS and not np.any(distinct % 1)


def channel_positions(columns: tuple[str, ...]) -> Array | None:
    """The wavelengths of a spectrum: many columns, each headed by a number."""
    numbers = [float(head[1].replace(",", ".")) for head in map(CHANNEL.fullmatch, columns) if head]
    return np.array(numbers) if len(numbers) == len(columns) >= FEWEST_CHANNELS else None


def default_colour(table: Table) -> str | None:
    """The first label that sorts the rows into a few groups, or else the first coded group."""
    for name in table.labels:
        if 2 <= table.labels[name].nunique() <= min(MOST_GROUPS, len(table.labels) // 2):
            return str(name)
    return next(filter(GROUP_CODE.fullmatch, background_columns(table)), None)
