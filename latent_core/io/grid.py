"""The cells of a text file or a sheet, before anything is known of their meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_CELLS = 25_000_000
MAX_COLUMNS = 100_000
LIMITS = f"a table may have {MAX_BYTES >> 20} MB and {MAX_CELLS // 10**6} million cells"
PADDING = " \t\r\n\0\u00a0\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Grid:
    """A rectangle of text. Row i is row i + 1 of the file."""

    cells: pa.Table  #: columns of strings; null is an empty cell
    lengths: Indices  #: how many cells each row had before it was padded to the rectangle
    stored: Array | None = None  #: a workbook's own numbers, NaN in its other cells
    separator: str | None = None
    encoding: str = "utf-8"

    @property
    def shape(self) -> tuple[int, int]:
        return self.cells.num_rows, self.cells.num_columns

    def between(self, start: int, stop: int | None = None) -> "Grid":
        stored = None if self.stored is None else self.stored[start:stop]
        return replace(
            self, cells=self.cells[start:stop], lengths=self.lengths[start:stop], stored=stored
        )

    def select(self, columns: list[int]) -> "Grid":
        stored = None if self.stored is None else self.stored[:, columns]
        return replace(self, cells=self.cells.select(columns), stored=stored)

    def row(self, index: int, limit: int | None = None) -> list[str]:
        """The text of a row, or of its first `limit` cells."""
        cells = [self.cells.column(j)[index].as_py() for j in range(self.shape[1])[:limit]]
        return [(cell or "").strip(PADDING) for cell in cells]

    def column(self, index: int, rows: Indices) -> pa.ChunkedArray:
        """The text of a column in the given rows."""
        cells = self.cells.column(int(index)).take(rows).fill_null("")
        return pc.utf8_trim(cells, PADDING)


def text_columns(rows: Sequence[Sequence[str]], width: int) -> pa.Table:
    """Rows of any length as `width` columns."""
    lists = pa.array(rows, pa.list_(pa.string()))
    cells = pc.list_slice(lists, 0, width, return_fixed_size_list=True).flatten()
    cells = pc.if_else(pc.equal(cells, ""), None, cells)
    by_column = cells.take(np.arange(len(cells)).reshape(-1, width).T.ravel())
    height = len(rows)
    return pa.table({str(j): by_column.slice(j * height, height) for j in range(width)})


def check_bytes(size: int, verb: str = "is") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"This file {verb} {-(-size // 2**20):,} MB and {LIMITS}: save fewer rows or columns."
        )


def check_shape(height: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"This table has {width:,} columns and the limit is {MAX_COLUMNS:,}: save fewer."
        )
    if (height - 1) * width > MAX_CELLS:
        raise InputError(
            f"This table spans at least {height:,} rows by {width:,} columns and {LIMITS}: "
            "save fewer rows or columns."
        )
