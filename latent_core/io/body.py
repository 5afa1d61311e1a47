"""From the cells below a header to measurements: a matrix, or rows of data."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError
from latent_core.io.cells import BRACKETED, WITH_UNIT, Cells
from latent_core.io.columns import blank_missing_codes, find_identifiers, find_labels
from latent_core.io.grid import Grid
from latent_core.io.header import NO_NUMBERS, Header, unique_names
from latent_core.io.matrix import MARGIN, MatrixOption, find_matrix
from latent_core.io.notes import TEXT_COLUMN, list_names, list_rows
from latent_core.io.table import AmbiguousTableError, Choice, SkippedColumn, TableKind, excerpt

Scalar = TypeVar("Scalar", bound=np.generic)


@dataclass(frozen=True)
class Body:
    """What lies below the header, without blank columns."""

    grid: Grid
    cells: Cells
    rows: Indices  #: the rows of data
    given: list[str]  #: the names as the file has them
    names: list[str]
    start: int

    def data_cells(self) -> Cells:
        values, kinds = self.cells.values, self.cells.kinds
        return Cells(_select(values.T, self.rows).T, _select(kinds.T, self.rows).T)

    @property
    def row_numbers(self) -> Indices:
        return self.start + self.rows + 1


@dataclass(frozen=True)
class Reading:
    """The numbers in a body, and the columns that are not among them."""

    kind: TableKind
    rows: Indices
    values: Array
    names: list[str]
    aside: dict[int, SkippedColumn]
    notes: list[str]


def without_gaps(grid: Grid, cells: Cells, rows: Indices, header: Header) -> Body:
    """A column with neither a name nor a value is only a gap."""
    if not len(rows):
        raise InputError(NO_NUMBERS)
    in_use = _select(cells.filled.T, rows).any(axis=1)
    present = np.flatnonzero(in_use | np.array(header.names, dtype=bool))
    given = [header.names[column] for column in present]
    lengths = np.searchsorted(present, grid.lengths)
    return Body(
        replace(grid, stored=None, lengths=lengths).select(present.tolist()),
        Cells(_select(cells.values, present), _select(cells.kinds, present)),
        rows,
        given,
        unique_names(given),
        header.start,
    )


def read_matrix(body: Body, wanted: MatrixOption) -> Reading | None:
    """The body as a correlation or covariance matrix, if it holds one."""
    if not wanted or len(body.rows) > len(body.names) + MARGIN:
        return None
    rows, names = _in_column_order(body), list(body.names)
    cells = Cells(body.cells.values[rows], body.cells.kinds[rows])
    matrix = find_matrix(cells, names, wanted)
    if matrix is None:
        return None
    size, first, stop = len(matrix.values), matrix.columns.start, matrix.columns.stop
    worded = np.flatnonzero(cells.words[:size, :first].all(axis=0))
    if len(worded) and all(re.fullmatch(r"[\d.()]*", name) for name in body.given[first:stop]):
        names[first:stop] = body.grid.column(worded[-1], rows[:size]).to_pylist()
        names = unique_names(names)
    aside = {
        j: SkippedColumn(name, TEXT_COLUMN if j in worded else "is beside the matrix")
        for j, name in enumerate(names)
        if j not in matrix.columns
    }
    note = f"This is a {matrix.kind} matrix of {size} variables, not rows of data."
    return Reading(matrix.kind, rows[:size], matrix.values, names, aside, [note, *matrix.notes])


def read_rows(body: Body, measurements: Collection[str], missing_codes: bool | None) -> Reading:
    """The body as one case a row."""
    cells, names = body.data_cells(), body.names
    labels = find_labels(body.grid, cells, body.rows, body.row_numbers, names)
    aside = dict(sorted((find_identifiers(cells, body.given, names) | labels).items()))
    measured = _measured(names, aside, measurements)
    values = _select(cells.values, np.array(measured))

    notes = blank_missing_codes(values, [names[j] for j in measured], missing_codes)
    for j in sorted(labels.keys() - aside.keys()):
        notes.append(f"{excerpt(names[j])} {labels[j].reason}; words count as missing.")
    if short := body.row_numbers[body.grid.lengths[body.rows] <= measured[-1]].tolist():
        notes.append(f"Too few cells in {list_rows(short)}: the last columns count as missing.")
    for kind, change in (
        (WITH_UNIT, "The unit or sign beside the numbers was dropped"),
        (BRACKETED, "Numbers in brackets were read as negative"),
    ):
        found = (cells.kinds == kind).any(axis=0)
        if changed := [names[j] for j in measured if found[j]]:
            notes.append(f"{change} in {list_names(changed)}.")
    return Reading("rows", body.rows, values, names, aside, notes)


def _in_column_order(body: Body) -> Indices:
    """The rows. Those that are named after columns come first, in the order of the columns."""
    places = {name.casefold(): j for j, name in enumerate(body.names)}
    for column in np.flatnonzero(body.cells.words[body.rows[0], :MARGIN]).tolist():
        labels = body.grid.column(column, body.rows).to_pylist()
        order = np.array([places.get(label.casefold(), len(body.names)) for label in labels])
        if np.sum(order < len(body.names)) >= max(len(order) - MARGIN, 2):
            return body.rows[np.argsort(order, kind="stable")]
    return body.rows


def _select(array: NDArray[Scalar], columns: Indices) -> NDArray[Scalar]:
    """Some columns, without a copy when they lie side by side."""
    if columns[-1] - columns[0] + 1 == len(columns):
        return array[:, columns[0] : columns[-1] + 1]
    return array.take(columns, axis=1) if array.flags.c_contiguous else array[:, columns]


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
