"""Bytes to a table or to audio."""

from latent_core.io.table import AmbiguousTableError, Choice, SkippedColumn, SkippedRow, Table
from latent_core.io.table_reader import read_table

__all__ = [
    "AmbiguousTableError",
    "Choice",
    "SkippedColumn",
    "SkippedRow",
    "Table",
    "read_table",
]
