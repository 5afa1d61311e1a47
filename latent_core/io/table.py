"""What `read_table` hands back: a table, or a question about the file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError

TableKind = Literal["rows", "correlation", "covariance"]

NOT_A_TABLE = "This file is not a table: save your data as CSV or as an Excel workbook."
EMPTY = "This file is empty: choose one that holds a table of numbers."


@dataclass(frozen=True)
class SkippedRow:
    """A row that is not data: its number in the file, why, and how it begins."""

    row: int
    reason: str
    text: str


@dataclass(frozen=True)
class SkippedColumn:
    """A column that is not a measurement. If `convertible`, `measurements=` makes it one."""

    name: str
    reason: str
    convertible: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    """The measurements in a file, and everything that was set aside to find them."""

    values: Array  #: n×d, NaN where missing, read-only; d×d and symmetric for a matrix
    columns: tuple[str, ...]  #: the d names, all different, in the file's order
    labels: pd.DataFrame  #: n rows of the other columns, as text
    row_numbers: Indices  #: each row's number in the file, as a spreadsheet shows it
    file_columns: tuple[str, ...]  #: measurements and labels together, in the file's order
    kind: TableKind
    has_header: bool
    decimal: str
    sheet: str | None
    sheets: tuple[str, ...]
    skipped_rows: tuple[SkippedRow, ...]
    skipped_columns: tuple[SkippedColumn, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Choice:
    """One answer to a question: a button's text, and the options to add to `read_table`."""

    label: str
    options: Mapping[str, Any]


class AmbiguousTableError(InputError):
    """The file can be read in more than one way, and only its owner knows which is right."""

    def __init__(self, message: str, *choices: Choice) -> None:
        super().__init__(message)
        self.choices = choices


def excerpt(text: str, limit: int = 40) -> str:
    """A cell's text in quotation marks, short enough for one line of a message."""
    text = " ".join(text[: 4 * limit].split())
    return f"“{text[: limit - 1]}…”" if len(text) > limit else f"“{text}”"
