"""Bytes to a table or to audio."""

from latent_core.io.audio import read_audio
from latent_core.io.table import AmbiguousTableError, Choice, SkippedColumn, SkippedRow, Table
from latent_core.io.table_reader import read_table
from latent_core.sound import Audio

__all__ = [
    "AmbiguousTableError",
    "Audio",
    "Choice",
    "SkippedColumn",
    "SkippedRow",
    "Table",
    "read_audio",
    "read_table",
]
