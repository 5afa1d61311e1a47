"""Recognising a correlation or covariance matrix, given whole or as one triangle."""

import numpy as np

from latent_core.arrays import Array, Indices
from latent_core.io.cells import Cells
from latent_core.io.table import AmbiguousTableError, Choice, TableKind, excerpt

ROUNDING = 1.1e-3
MAX_LEADING_COLUMNS = 5  # a number, a name, n, the mean and the standard deviation


def find_matrix(cells: Cells, rows: Indices, names: list[str]) -> tuple[TableKind, Array] | None:
    """The kind and the full symmetric matrix, if the last columns of these rows hold one."""
    first = len(names) - len(rows)
    if not 0 <= first <= MAX_LEADING_COLUMNS or cells.words[rows, first:].any():
        return None
    found = _as_matrix(cells.values[rows, first:], names[first:])
    # Beside other numbers, a small symmetric block may be chance, or dummy variables.
    if found and cells.numbers[rows, :first].any() and not (len(rows) > 2 and np.any(found[1] % 1)):
        return None
    return found


def _as_matrix(values: Array, names: list[str]) -> tuple[TableKind, Array] | None:
    size = len(values)
    if size < 2:
        return None
    full = np.where(np.isnan(values), values.T, values)
    if size > 2 and np.isnan(np.diag(full)).all() and not np.any(np.abs(full) >= 1):
        np.fill_diagonal(full, 1.0)  # journals print a dash there
    if np.isnan(full).any() or np.diag(full).min() <= 0:
        return None
    spread = np.sqrt(np.diag(full))
    correlations = full / spread / spread[:, None]
    if not np.all(np.abs(correlations) <= 1 + ROUNDING):
        return None
    unit_diagonal = np.allclose(spread, 1, rtol=0, atol=1e-6)

    mismatch = np.abs(correlations - correlations.T)
    if mismatch.max() <= ROUNDING:
        return "correlation" if unit_diagonal else "covariance", full / 2 + full.T / 2
    if unit_diagonal and size > 2 and np.any(full % 1):
        i, j = np.unravel_index(mismatch.argmax(), mismatch.shape)
        raise AmbiguousTableError(
            f"This looks like a correlation matrix, but {excerpt(names[i])} with "
            f"{excerpt(names[j])} is both {full[i, j]:g} and {full[j, i]:g}: "
            "correct one, or keep only one triangle.",
            Choice("It is not a matrix", {"matrix": False}),
        )
    return None
