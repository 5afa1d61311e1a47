"""Recognising a correlation or covariance matrix, given whole or as one triangle."""

import numpy as np

from latent_core.arrays import Array
from latent_core.io.table import AmbiguousTableError, Choice, TableKind, excerpt

ROUNDING = 1.1e-3


def as_matrix(values: Array, names: list[str]) -> tuple[TableKind, Array] | None:
    """The kind and the full symmetric matrix, or None if `values` is an ordinary table."""
    size = len(values)
    if values.shape != (size, size) or size < 2:
        return None
    full = np.where(np.isnan(values), values.T, values)
    if size > 2 and np.isnan(np.diag(full)).all():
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
