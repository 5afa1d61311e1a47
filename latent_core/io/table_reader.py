"""`read_table`: bytes to a grid of text, then its header, numbers, rows and columns in turn."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from latent_core.errors import InputError
from latent_core.io.body import read_matrix, read_rows, without_gaps
from latent_core.io.cells import read_cells
from latent_core.io.columns import EMPTY_COLUMN
from latent_core.io.decimals import decimal_evidence, follow_column_marks
from latent_core.io.delimited import read_delimited
from latent_core.io.dialect import SEPARATORS
from latent_core.io.grid import Grid, check_bytes
from latent_core.io.header import find_header
from latent_core.io.matrix import MatrixOption
from latent_core.io.notation import OTHER
from latent_core.io.notes import describe_columns, describe_rows, quote_rows
from latent_core.io.rows import find_data_rows
from latent_core.io.summaries import find_summaries
from latent_core.io.table import EMPTY, NOT_A_TABLE, AmbiguousTableError, Choice, Table, excerpt
from latent_core.io.workbook import is_workbook, read_sheet

OTHER_FORMATS = {".json", ".jsonl", ".html", ".htm", ".xml", ".pdf", ".rtf", ".svg", ".ipynb"}


@dataclass(frozen=True)
class _Options:
    decimal: str | None
    header: bool | None
    measurements: Collection[str]
    missing_codes: bool | None
    matrix: MatrixOption
    sparse_start: bool | None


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
    matrix: MatrixOption = True,
    sparse_start: bool | None = None,
) -> Table:
    """Read the measurements in a CSV file, other text or a workbook, as people save them.

    An option left at None is worked out from the file.

    sheet: the name of a workbook's sheet.
    separator: "," ";" "|", a tab, a space, or "" for a single column.
    decimal: "." or ",", for the cells that can be read two ways, such as 3,750.
    header: whether the table's first row names the columns.
    measurements: convertible label columns to read as numbers; their words become missing.
    missing_codes: whether an outlying ±99, ±999 or ±9999 marks a missing value.
    matrix: whether to recognise a correlation or covariance matrix, or which of them it is.
    sparse_start: whether nearly empty rows above a blank line are data, in a file without names.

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
    options = _Options(decimal, header, measurements, missing_codes, matrix, sparse_start)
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
    header = find_header(grid, options.header, options.sparse_start)
    below = grid.between(header.start)
    decimal = options.decimal or decimal_evidence(below).settle(grid.separator)
    cells = read_cells(below, decimal)
    mixed_marks = follow_column_marks(below, cells, decimal, chosen=options.decimal is not None)
    rows, skipped = find_data_rows(below, cells, header)
    body = without_gaps(below, cells, rows, header)

    # A matrix is looked for first, because one of its variables may be called Total.
    reading = read_matrix(body, options.matrix)
    if reading is None:
        summaries = find_summaries(body.grid, body.cells, rows)
        skipped |= dict.fromkeys(summaries.tolist(), "is a total or a summary")
        body = replace(body, rows=np.setdiff1d(rows, summaries, assume_unique=True))
        reading = read_rows(body, options.measurements, options.missing_codes)
    else:
        skipped |= dict.fromkeys(np.setdiff1d(rows, reading.rows).tolist(), "is below the matrix")
        body = replace(body, rows=reading.rows)

    skipped = header.skipped | {header.start + row: reason for row, reason in skipped.items()}
    skipped_rows = quote_rows(grid, skipped)
    remarks = {
        "The file has no row of column names.": header.row is None,
        "The comma was read as the decimal mark.": decimal == "," and not mixed_marks,
        "Some cells have a decimal point and others a decimal comma; both were read.": mixed_marks,
        f"The text was read as {grid.encoding}: if letters look wrong, save the file as UTF-8.": (
            not grid.encoding.startswith(("ascii", "utf"))
        ),
    }
    notes = (
        *describe_rows(skipped_rows),
        *describe_columns(reading.aside.values()),
        *reading.notes,
        *(remark for remark, applies in remarks.items() if applies),
    )
    names, aside = reading.names, reading.aside
    empty = {j for j, column in aside.items() if column.reason == EMPTY_COLUMN}
    labels = {
        names[j]: pc.utf8_normalize(body.grid.column(j, body.rows), "NFC").to_pandas()
        for j in aside
        if j not in empty
    }
    reading.values.flags.writeable = False
    return Table(
        values=reading.values,
        columns=tuple(name for j, name in enumerate(names) if j not in aside),
        labels=pd.DataFrame(labels, index=pd.RangeIndex(len(body.rows))),
        row_numbers=body.row_numbers,
        file_columns=tuple(name for j, name in enumerate(names) if j not in empty),
        kind=reading.kind,
        has_header=header.row is not None,
        decimal=decimal,
        sheet=None,
        sheets=(),
        skipped_rows=skipped_rows,
        skipped_columns=tuple(aside.values()),
        notes=notes,
    )
