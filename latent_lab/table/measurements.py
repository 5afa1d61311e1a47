"""The columns that the visitor has chosen, and the rows of them that a fit can use."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from latent_core import InputError
from latent_core.arrays import Array, Indices
from latent_core.columns import describe_columns
from latent_core.io import Table
from latent_core.validation import as_matrix, column_labels
from latent_lab.table.results import Results

ENOUGH_COMPLETE = 0.8  # with this share of rows complete, the others can be spared
QUICK_CELLS = 200_000  # below this, a fit to complete rows is over before a progress bar shows


@dataclass(frozen=True, eq=False)
class Measurements:
    table: Table
    columns: tuple[str, ...]
    values: Array  # n×d, or d×d for a matrix
    results: Results = field(default_factory=Results)

    @property
    def is_matrix(self) -> bool:
        return self.table.kind != "rows"

    @cached_property
    def _gaps(self) -> Indices:
        return np.asarray(np.isnan(self.values).sum(axis=1))

    @cached_property
    def observed_rows(self) -> Indices:
        """The rows that hold at least one value."""
        return np.flatnonzero(self._gaps < len(self.columns))

    @cached_property
    def complete_rows(self) -> Indices:
        return np.flatnonzero(self._gaps == 0)

    @cached_property
    def missing_cells(self) -> int:
        """The gaps in rows that hold something."""
        return int(self._gaps[self.observed_rows].sum())

    @property
    def is_mostly_complete(self) -> bool:
        return len(self.complete_rows) >= ENOUGH_COMPLETE * len(self.observed_rows)

    @property
    def is_large(self) -> bool:
        return self.values.size * (50 if self.missing_cells else 1) > QUICK_CELLS

    def rows(self, complete_only: bool) -> Indices:
        return self.complete_rows if complete_only else self.observed_rows

    def at(self, rows: Indices) -> Array:
        """Some rows, in rising order. All of them need no copy."""
        return self.values if len(rows) == len(self.values) else self.values[rows]

    def named(self, x: Array) -> pd.DataFrame:
        """`x` under these columns' names, so that the core's messages use them."""
        return pd.DataFrame(x, columns=list(self.columns), copy=False)

    def spreads(self, rows: Indices) -> Array:
        """Each column's standard deviation over `rows` (divisor: count − 1), or 1 if constant."""
        x = self.named(self.at(rows))
        cells = as_matrix(x, allow_missing=True)
        columns = describe_columns(cells, column_labels(x, len(self.columns)))
        counts = np.maximum(len(rows) - np.isnan(cells).sum(axis=0), 2)
        return np.where(columns.constant, 1.0, columns.spread * np.sqrt(counts / (counts - 1)))


def choose(table: Table, columns: tuple[str, ...]) -> Measurements:
    if len(columns) < 2:
        raise InputError("These models need two columns of numbers or more: choose more columns.")
    if columns == table.columns:
        return Measurements(table, columns, table.values)
    places = pd.Index(table.columns).get_indexer(pd.Index(columns))
    values = table.values[:, places]
    return Measurements(table, columns, values if table.kind == "rows" else values[places])


def at_most(rows: Indices, most: int) -> Indices:
    """`rows`, or a random `most` of them in rising order; the same ones every time."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False, shuffle=False))
