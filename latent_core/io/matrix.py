"""Recognising a correlation or covariance matrix, given whole or as one triangle."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.io.cells import Cells
from latent_core.io.table import AmbiguousTableError, Choice, TableKind, excerpt

ROUNDING = 1.1e-3
MARGIN = 5  # rows or columns beside it: a number, a name, n, the mean and the standard deviation


@dataclass(frozen=True)
class Matrix:
    """A symmetric block that begins in the first row of data."""

    kind: TableKind
    values: Array
    columns: range


def find_matrix(cells: Cells, names: list[str]) -> Matrix | None:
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
        if _looks_like_correlations(values):
            return Matrix("correlation", _correlations(values, words, names[first:]), columns)
        # Any other small symmetric block among more numbers may be chance, or dummy variables.
        alone = size == height and numbers.sum() == numbers[block].sum()
        telling = size > 2 and size == height and np.any(values % 1 > 0)
        if (alone or telling) and not words.any() and _is_covariance(full := _mirrored(values)):
            kind: TableKind = "correlation" if np.allclose(np.diag(full), 1) else "covariance"
            return Matrix(kind, full / 2 + full.T / 2, columns)
    return None


def _mirrored(values: Array) -> Array:
    return np.where(np.isnan(values), values.T, values)


def _looks_like_correlations(values: Array) -> bool:
    """Ones down the diagonal, or the dashes that journals print there, and fractions elsewhere."""
    size, diagonal = len(values), np.diag(values)
    if size < 3 or not np.all(np.isnan(diagonal) | (np.abs(diagonal - 1) < 1e-6)):
        return False
    i, j = np.triu_indices(size, 1)
    full = _mirrored(values)
    fractions = np.abs(full[i, j]) < 1
    agree = np.abs(full[i, j] - full[j, i]) <= ROUNDING
    return bool(np.mean(fractions & agree) > 0.6 and np.any(full % 1 > 0))


def _correlations(values: Array, words: Mask, names: list[str]) -> Array:
    """The full matrix. A faulty one must not pass quietly for rows of data."""
    full = _mirrored(values)
    np.fill_diagonal(full, 1.0)
    faults = {
        "is not a number": words,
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
