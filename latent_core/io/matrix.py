"""Recognising a correlation or covariance matrix, given whole or as one triangle."""

from dataclasses import dataclass
from itertools import product
from typing import Literal, TypeAlias

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.io.cells import BRACKETED, Cells
from latent_core.io.table import AmbiguousTableError, Choice, TableKind, excerpt

MatrixOption: TypeAlias = bool | Literal["correlation", "covariance"]

ROUNDING = 1.1e-3
LEAST_RELIABILITY = 0.4
MARGIN = 5  # rows or columns beside it: a number, a name, n, the mean and the standard deviation


@dataclass(frozen=True)
class Matrix:
    """A symmetric block that begins in the first row of data."""

    kind: TableKind
    values: Array
    columns: range
    notes: tuple[str, ...] = ()


def find_matrix(cells: Cells, names: list[str], wanted: MatrixOption) -> Matrix | None:
    """The largest matrix in these cells that leaves only a margin around it."""
    height, width = cells.values.shape
    numbers, all_words = cells.numbers, cells.words
    sizes = range(min(height, width), max(height - MARGIN - 1, width - 2 * MARGIN - 1, 1), -1)
    for size, first in product(sizes, range(MARGIN + 1)):
        if first + size > width:
            continue
        columns = range(first, first + size)
        block = np.s_[:size, first : first + size]
        values, words = cells.values[block], all_words[block]
        diagonal = np.diag(values)
        # Journals print dashes in place of the ones, or reliabilities, often in brackets.
        ones = np.isnan(diagonal) | (np.abs(diagonal - 1) < 1e-6)
        bracketed = (np.diag(cells.kinds[block]) == BRACKETED) & (diagonal >= -1)
        plain = (diagonal >= LEAST_RELIABILITY) & (diagonal < 1) & ~ones
        if size > 2 and np.all(ones | bracketed | plain) and _has_correlations(values, plain.any()):
            if wanted != "correlation" and plain.any() and np.all(diagonal > 0):
                if wanted == "covariance":
                    return Matrix(wanted, (_mirrored(values) + _mirrored(values.T)) / 2, columns)
                raise AmbiguousTableError(
                    "This matrix's diagonal could hold reliabilities or variances: choose one.",
                    Choice("Reliabilities, among correlations", {"matrix": "correlation"}),
                    Choice("Variances, among covariances", {"matrix": "covariance"}),
                )
            notes = () if ones.all() else ("The reliabilities on its diagonal were replaced by 1.",)
            return Matrix(
                "correlation", _correlations(values, words, names[first:]), columns, notes
            )
        # Any other small symmetric block among more numbers may be chance, or dummy variables.
        alone = size == height and numbers.sum() == numbers[block].sum()
        telling = size > 2 and size == height and np.any(values % 1 > 0)
        if (alone or telling) and not words.any() and _is_covariance(full := _mirrored(values)):
            kind: TableKind = "correlation" if np.allclose(np.diag(full), 1) else "covariance"
            return Matrix(kind, full / 2 + full.T / 2, columns)
    return None


def _mirrored(values: Array) -> Array:
    return np.where(np.isnan(values), values.T, values)


def _has_correlations(values: Array, flawless: bool | np.bool_) -> bool:
    """Whether most cells off the diagonal, or all, are fractions that match their mirror image."""
    i, j = np.triu_indices(len(values), 1)
    full = _mirrored(values)
    fractions = np.abs(full[i, j]) < 1
    agree = np.abs(full[i, j] - full[j, i]) <= ROUNDING
    return bool(np.mean(fractions & agree) >= (1 if flawless else 0.61) and np.any(full % 1 > 0))


def _correlations(values: Array, words: Mask, names: list[str]) -> Array:
    """The full matrix. A faulty one must not pass quietly for rows of data."""
    full = _mirrored(values)
    np.fill_diagonal(full, 1.0)
    faults = {
        "is not a number": words & ~np.eye(len(words), dtype=bool),
        "is missing": np.isnan(full),
        "is not between −1 and 1": np.abs(full) > 1 + ROUNDING,
        "differs between the two triangles": np.abs(full - full.T) > ROUNDING,
    }
    for fault, places in faults.items():
        for i, j in np.argwhere(places)[:1]:
            raise AmbiguousTableError(
                f"This looks like a correlation matrix, but {excerpt(names[i])} with "
                f"{excerpt(names[j])} {fault}: correct that cell.",
                Choice("It is not a matrix", {"matrix": False}),
            )
    return full / 2 + full.T / 2


def _is_covariance(full: Array) -> bool:
    if not np.all(np.diag(full) > 0):
        return False
    spread = np.sqrt(np.diag(full))
    correlations = full / spread / spread[:, None]
    bounded = np.all(np.abs(correlations) <= 1 + ROUNDING)
    return bool(bounded and np.abs(correlations - correlations.T).max() <= ROUNDING)
