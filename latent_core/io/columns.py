"""Which columns are measurements, and why the others are not."""

import re

import numpy as np

from latent_core.arrays import Array, Indices
from latent_core.io.cells import BRACKETED, WITH_UNIT, ZERO_LED, Cells, count_down, units_in
from latent_core.io.grid import Grid
from latent_core.io.notes import TEXT_COLUMN
from latent_core.io.table import AmbiguousTableError, Choice, SkippedColumn, excerpt

EMPTY_COLUMN = "is empty"
IDENTIFIER = re.compile(
    r"(.* )?(id|identifier|[pu]id|zip|zipcode|postcode|phone|编号|序号|学号)|id .*|unnamed 0"
    r"|(subject|subj|participant|respondent|patient|student|user|sample|case|record|row|zip|postal)"
    r"( ?(id|no|nr|num|number|code))?"
)
# These may also name a measurement (NO is a gas), so they count only if no value repeats.
COUNTER = re.compile(r"|no|nr|num|number|index|code|obs|rownames")
DATE = re.compile(r"(.* )?(date|datum|fecha|timestamp|日期)|date .*")
YEAR = re.compile(r"(.* )?(year|yr|jahr|année|año|ano|anno|год|年|年份)|year .*")
QUALTRICS = re.compile(r"status|progress|duration in seconds|finished|location l\w+itude|q rec.*")
MISSING_CODES = (-9999, -999, -99, 99, 999, 9999)


def find_labels(
    grid: Grid, cells: Cells, rows: Indices, row_numbers: Indices, names: list[str]
) -> dict[int, SkippedColumn]:
    """The columns that are empty or hold words. `cells` has the given `rows` of the grid."""
    words = cells.words
    number_count, word_count = count_down(cells.numbers), count_down(words)
    with_units = (cells.kinds == WITH_UNIT).any(axis=0)
    labels = {}
    for column in np.flatnonzero((number_count == 0) | (word_count > 0) | with_units).tolist():
        name, strays = names[column], np.flatnonzero(words[:, column])
        if len(strays) > 4 * number_count[column]:
            labels[column] = SkippedColumn(name, TEXT_COLUMN)
        elif len(strays):
            texts = grid.column(column, rows[strays[:3]]).to_pylist()
            places = zip(texts, row_numbers[strays], strict=False)
            listed = ", ".join(f"{excerpt(text)} in row {row}" for text, row in places)
            more = f" and {len(strays) - 3} more" if len(strays) > 3 else ""
            labels[column] = SkippedColumn(name, f"has {listed}{more} among its numbers", True)
        elif not number_count[column]:
            labels[column] = SkippedColumn(name, EMPTY_COLUMN)
        elif len(units := units_in(grid, column, rows)) > 1:
            labels[column] = SkippedColumn(name, f"mixes the units {units[0]} and {units[1]}")
    # Standard errors and item numbers stand in brackets too.
    for column in np.flatnonzero(count_down(cells.kinds == BRACKETED) == number_count).tolist():
        labels.setdefault(
            column, SkippedColumn(names[column], "has every number in brackets", True)
        )
    return labels


def find_identifiers(cells: Cells, given: list[str], names: list[str]) -> dict[int, SkippedColumn]:
    """The columns whose numbers count, name or date the rows. `given` are the file's own names."""
    top = cells.values[:50]
    whole = ~np.any(top != np.floor(top), axis=0, where=np.isfinite(top))
    steps_by_one = np.all(np.diff(top, axis=0) == 1, axis=0) & (len(top) > 3)
    zero_led = (cells.kinds == ZERO_LED).any(axis=0)
    has_header, from_qualtrics = any(given), {"StartDate", "Finished"} <= set(given)
    found = {}
    for column, name in enumerate(given):
        if not whole[column] and not re.search(r"[^\W\d]", name):
            continue
        values, reason = cells.values[:, column], None
        words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().lower()
        if DATE.fullmatch(words):
            reason = "holds dates"
        elif from_qualtrics and QUALTRICS.fullmatch(words):
            reason = "is the survey tool's own record"
        elif not whole[column]:
            continue
        elif YEAR.fullmatch(words) and _all_between(values, 1000, 2200):
            reason = "holds years"
        elif steps_by_one[column] and np.all(np.diff(values) == 1):
            reason = "numbers the rows"
        elif zero_led[column] or IDENTIFIER.fullmatch(words):
            reason = "holds identifiers"
        elif COUNTER.fullmatch(words) and has_header and (words or name or column == 0):
            reason = "numbers the rows" if len(np.unique(values)) == len(values) else None
        elif top[0, column] > 19e6 and _are_compact_dates(values):
            reason = "holds dates"
        if reason:
            found[column] = SkippedColumn(names[column], reason, True)
    return found


def blank_missing_codes(values: Array, columns: list[str], blank: bool | None) -> list[str]:
    """Turn codes such as -999 into NaN, in place, if far from a column's other values."""
    if blank is False:
        return []
    notes = []
    for extremes in (np.fmin.reduce(values), np.fmax.reduce(values)):
        for column in np.flatnonzero(np.isin(extremes, MISSING_CODES)):
            code, name = int(extremes[column]), excerpt(columns[column])
            coded = values[:, column] == code
            rest = values[~coded & np.isfinite(values[:, column]), column]
            if not len(rest) or np.abs(rest - code).min() < 2 * np.ptp(rest):
                continue
            if blank is None:
                raise AmbiguousTableError(
                    f"Column {name} has {code}, far from its other values: "
                    "choose whether that marks a missing value.",
                    Choice(f"{code} means missing", {"missing_codes": True}),
                    Choice(f"{code} is a real value", {"missing_codes": False}),
                )
            values[coded, column] = np.nan
            notes.append(f"In column {name}, {code} was read as missing.")
    return notes


def _all_between(values: Array, low: float, high: float) -> bool:
    return not np.any((values < low) | (values > high))


def _are_compact_dates(values: Array) -> bool:
    """Dates written as 20240301."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return (
        _all_between(year, 1900, 2100) and _all_between(month, 1, 12) and _all_between(day, 1, 31)
    )
