"""`read_table`: bytes to a grid of text, then its header, numbers, rows and columns in turn."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError
from latent_core.io.cells import OTHER, WITH_UNIT, Cells, decimal_evidence, read_cells
from latent_core.io.columns import (
    EMPTY_COLUMN,
    blank_missing_codes,
    find_identifiers,
    find_labels,
    follow_column_marks,
)
from latent_core.io.delimited import EMPTY, NOT_A_TABLE, SEPARATORS, read_delimited
from latent_core.io.grid import Grid, check_bytes
from latent_core.io.header import NO_NUMBERS, find_header, unique_names
from latent_core.io.matrix import as_matrix
from latent_core.io.rows import find_data_rows
from latent_core.io.table import (
    AmbiguousTableError,
    Choice,
    SkippedColumn,
    SkippedRow,
    Table,
    TableKind,
    excerpt,
)
from latent_core.io.workbook import is_workbook, read_sheet

OTHER_FORMATS = {".json", ".jsonl", ".html", ".htm", ".xml", ".pdf", ".rtf", ".svg", ".ipynb"}
MARK_NAMES = {".": "point", ",": "comma"}
MAX_QUOTED_ROWS = 200
Scalar = TypeVar("Scalar", bound=np.generic)


@dataclass(frozen=True)
class _Options:
    decimal: str | None
    header: bool | None
    measurements: Collection[str]
    missing_codes: bool | None
    matrix: bool


def read_table(
    data: bytes,
    name: str,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    measurements: Collection[str] = (),
    missing_codes: bool | None = None,
    matrix: bool = True,
) -> Table:
    """Read the measurements in a CSV file, other text or a workbook, as people save them.

    An option left at None is worked out from the file.

    sheet: the name of a workbook's sheet.
    separator: "," ";" "|", a tab, a space, or "" for a single column.
    decimal: "." or ",", for the cells that can be read two ways, such as 3,750.
    header: whether the table's first row names the columns.
    measurements: convertible label columns to read as numbers; their words become missing.
    missing_codes: whether an outlying ±99, ±999 or ±9999 marks a missing value.
    matrix: whether to recognise a correlation or covariance matrix.

    Raises `InputError`, or its subclass `AmbiguousTableError` with the options to try again with.

    >>> table = read_table("Art;Länge;Masse\\nAdelie;39,1;3.750\\n".encode(), "birds.csv")
    >>> table.columns, table.values.tolist()
    (('Länge', 'Masse'), [[39.1, 3750.0]])
    """
    if decimal not in (None, *OTHER) or separator not in (None, "", *SEPARATORS):
        raise InputError("Choose . or , as the decimal mark, and , ; | tab or space as separator.")
    if not data:
        raise InputError(EMPTY)
    check_bytes(len(data))
    options = _Options(decimal, header, measurements, missing_codes, matrix)
    if is_workbook(data):
        return _read_workbook(data, sheet, options)
    if PurePath(name).suffix.lower() in OTHER_FORMATS:
        raise InputError(NOT_A_TABLE)
    return _interpret(read_delimited(bytes(data), separator), options)


def _read_workbook(data: bytes, wanted: str | None, options: _Options) -> Table:
    sheet = read_sheet(data, wanted)
    choices = [Choice(f"Read the sheet {excerpt(name)}", {"sheet": name}) for name in sheet.names]
    if wanted not in (None, sheet.name):
        raise AmbiguousTableError(f"No sheet is called {excerpt(wanted)}: choose one.", *choices)
    try:
        table = _interpret(sheet.grid, options)
    except InputError as error:
        if len(choices) == 1 or isinstance(error, AmbiguousTableError):
            raise
        del choices[sheet.names.index(sheet.name)]
        message = f"The sheet {excerpt(sheet.name)} has no column of numbers: choose another."
        raise AmbiguousTableError(message, *choices) from error
    note = f"Of {len(choices)} sheets, {excerpt(sheet.name)} was read."
    notes = (note, *table.notes) if len(choices) > 1 else table.notes
    return replace(table, sheet=sheet.name, sheets=sheet.names, notes=notes)


# Cells may hold any float, and a sum or a difference that overflows simply fails its comparison.
@np.errstate(over="ignore", invalid="ignore")
def _interpret(grid: Grid, options: _Options) -> Table:
    if not grid.shape[0]:
        raise InputError(EMPTY)
    header = find_header(grid, options.header)
    body = grid.between(header.start)
    decimal = options.decimal or decimal_evidence(body).settle(grid.separator)
    cells = read_cells(body, decimal)
    switched = follow_column_marks(body, cells, decimal, chosen=options.decimal is not None)

    rows, skipped_below = find_data_rows(body, cells, header)
    if not len(rows):
        raise InputError(NO_NUMBERS)
    cells = Cells(_select(cells.values.T, rows).T, _select(cells.kinds.T, rows).T)
    row_numbers = header.start + rows + 1

    # A column with neither a name nor a value is only a gap.
    present = np.flatnonzero(cells.filled.any(axis=0) | np.array(header.names, dtype=bool))
    given = [header.names[column] for column in present]
    names = unique_names(given)
    body = replace(body, cells=body.cells.select(present.tolist()), stored=None)
    cells = Cells(_select(cells.values, present), _select(cells.kinds, present))

    aside = find_labels(body, cells, rows, row_numbers, names)
    found = _find_matrix(cells.values, names, aside) if options.matrix else None
    notes = []
    if found:
        kind, values, aside = found
        measured = [column for column in range(len(names)) if column not in aside]
        if header.row is None and aside:
            row_names = unique_names(body.column(min(aside), rows).to_pylist())
            by_column = dict(zip(measured, row_names, strict=True))
            names = unique_names([by_column.get(j, name) for j, name in enumerate(names)])
        notes.append(f"This is a {kind} matrix of {len(values)} variables, not rows of data.")
    else:
        kind = "rows"
        aside = dict(sorted((find_identifiers(cells, given, names) | aside).items()))
        measured = _measured(names, aside, options.measurements)
        values = _select(cells.values, np.array(measured))
        notes += blank_missing_codes(values, [names[j] for j in measured], options.missing_codes)
        short = row_numbers[body.lengths[rows] < min(header.length, present[measured[-1]] + 1)]
        if len(short):
            notes.append(
                f"Too few cells in {_rows(short.tolist())}: the last ones count as missing."
            )

    reasons = header.skipped | {header.start + row: why for row, why in skipped_below.items()}
    skipped_rows = _quote_rows(grid, reasons)
    labelled = [column for column in aside if aside[column].reason != EMPTY_COLUMN]
    notes += _describe(skipped_rows, list(aside.values()))
    if header.row is None:
        notes.append("The file has no row of column names.")
    if decimal == ",":
        notes.append("The comma was read as the decimal mark.")
    if own_mark := [names[j] for j in measured if present[j] in switched]:
        notes.append(f"A decimal {MARK_NAMES[OTHER[decimal]]} was read in {_listed(own_mark)}.")
    with_units = (cells.kinds == WITH_UNIT).any(axis=0)
    if stripped := [names[j] for j in measured if with_units[j]]:
        notes.append(f"The unit beside the numbers was dropped in {_listed(stripped)}.")

    values.flags.writeable = row_numbers.flags.writeable = False
    labels = {
        names[j]: pc.utf8_normalize(body.column(j, rows), "NFC").to_pandas() for j in labelled
    }
    return Table(
        values=values,
        columns=tuple(names[j] for j in measured),
        labels=pd.DataFrame(labels, index=pd.RangeIndex(len(rows))),
        row_numbers=row_numbers,
        file_columns=tuple(names[j] for j in sorted(measured + labelled)),
        kind=kind,
        has_header=header.row is not None,
        decimal=decimal,
        sheet=None,
        sheets=(),
        skipped_rows=skipped_rows,
        skipped_columns=tuple(aside.values()),
        notes=tuple(notes),
    )


def _select(array: NDArray[Scalar], columns: Indices) -> NDArray[Scalar]:
    """Some columns, without a copy when they lie side by side."""
    if columns[-1] - columns[0] + 1 == len(columns):
        return array[:, columns[0] : columns[-1] + 1]
    return array.take(columns, axis=1) if array.flags.c_contiguous else array[:, columns]


def _find_matrix(
    values: Array, names: list[str], labels: dict[int, SkippedColumn]
) -> tuple[TableKind, Array, dict[int, SkippedColumn]] | None:
    """A matrix in the last columns, after any row names."""
    first = len(names) - len(values)
    worded = [column for column, label in labels.items() if label.reason != EMPTY_COLUMN]
    if first not in (0, 1, 2) or any(column >= first for column in worded):
        return None
    found = as_matrix(values[:, first:], names[first:])
    row_names = {j: SkippedColumn(names[j], "holds the names of the rows") for j in range(first)}
    return (*found, row_names) if found else None


def _measured(
    names: list[str], aside: dict[int, SkippedColumn], wanted: Collection[str]
) -> list[int]:
    """The columns to measure. Those that the user asks for are taken out of `aside`."""
    for column, label in list(aside.items()):
        if label.convertible and label.name in wanted:
            del aside[column]
    measured = [column for column in range(len(names)) if column not in aside]
    if measured:
        return measured
    convertible = [label for label in aside.values() if label.convertible]
    if not convertible:
        raise InputError(NO_NUMBERS)
    raise AmbiguousTableError(
        f"No column is plainly a measurement ({excerpt(convertible[0].name)} "
        f"{convertible[0].reason}): correct the file, or use the numbers as they are.",
        Choice("Use the numbers", {"measurements": tuple(label.name for label in convertible)}),
    )


def _quote_rows(grid: Grid, reasons: dict[int, str]) -> tuple[SkippedRow, ...]:
    """The skipped rows in order, with the text of as many as a preview can show."""
    skipped = []
    for count, (row, reason) in enumerate(sorted(reasons.items())):
        cells = grid.row(row, limit=12) if count < MAX_QUOTED_ROWS else []
        skipped.append(SkippedRow(row + 1, reason, " | ".join(filter(None, cells))[:200]))
    return tuple(skipped)


def _describe(rows: tuple[SkippedRow, ...], columns: list[SkippedColumn]) -> list[str]:
    """One sentence for each reason that rows or columns were set aside."""
    notes = []
    for reason, group in groupby(sorted(rows, key=lambda row: row.reason), lambda row: row.reason):
        numbers = [row.row for row in group]
        subject = "it" if len(numbers) == 1 else "each"
        notes.append(f"{_rows(numbers).capitalize()} left out: {subject} {reason}.")
    by_reason: dict[str, list[str]] = {}
    for column in columns:
        if column.reason != "holds text":
            by_reason.setdefault(column.reason, []).append(column.name)
    for reason, names in by_reason.items():
        subject = "it" if len(names) == 1 else "each"
        notes.append(f"Not measured: {_listed(names)}, because {subject} {reason}.")
    return notes


def _rows(numbers: list[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {_first_few([str(number) for number in numbers])}"


def _listed(names: list[str]) -> str:
    return _first_few([excerpt(name) for name in names])


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:5]) + (f" and {len(items) - 5:,} more" if len(items) > 5 else "")
