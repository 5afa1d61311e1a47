"""The two ways in: from rows of data, and from a covariance or correlation matrix."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.columns import Columns, describe_columns, drop_empty_rows
from latent_core.errors import InputError
from latent_core.fa.correlation import correlation_of_covariance, correlation_of_rows
from latent_core.fa.estimate import estimate_complete, estimate_incomplete
from latent_core.fa.model import FactorAnalysis
from latent_core.fa.report import report
from latent_core.rotation import check_rotation
from latent_core.validation import (
    Labels,
    as_matrix,
    check_k,
    column_labels,
    column_names,
    name_columns,
    room_to_vary,
)


def fit_fa(x: ArrayLike, k: int, *, rotation: str = "none") -> FactorAnalysis:
    """Fit k factors to the rows of `x` (n×d) by maximum likelihood. NaN is missing.

    `rotation` is "none", "varimax", "promax" or "oblimin".
    """
    check_rotation(rotation)
    data, missing, notes = drop_empty_rows(as_matrix(x, allow_missing=True))
    n, d = data.shape
    labels = column_labels(x, d)
    if missing:
        columns = describe_columns(data, labels)
        k = _check_factors(k, n, columns)
        counts = n - np.isnan(data).sum(axis=0, dtype=np.float64)
        estimate = estimate_incomplete(data, columns, k)
    else:
        columns, correlation = correlation_of_rows(data, labels)
        counts = np.full(d, float(n))
        estimate = estimate_complete(correlation, n, _check_factors(k, n, columns))
    return report(
        estimate,
        columns,
        counts,
        n=n,
        rotation=rotation,
        score_scale=float(np.sqrt((n - 1) / n)),
        labels=labels,
        names=column_names(x),
        notes=notes,
    )


def fit_fa_from_covariance(
    s: ArrayLike, n: int, k: int, *, rotation: str = "none"
) -> FactorAnalysis:
    """Fit k factors to a covariance or correlation matrix `s` (d×d) that came from n rows.

    The mean is taken to be 0, so `transform` and `impute` expect centred data.

    >>> r = [[1, 0.72, 0.63], [0.72, 1, 0.56], [0.63, 0.56, 1]]
    >>> fit_fa_from_covariance(r, 100, 1).loadings.round(3).tolist()
    [[0.9], [0.8], [0.7]]
    """
    check_rotation(rotation)
    matrix = as_matrix(s, allow_missing=True, min_rows=1)
    labels = column_labels(s, matrix.shape[1])
    if not (isinstance(n, Real) and n >= 3 and float(n).is_integer()):
        raise InputError(f"n must be the number of rows behind the matrix, at least 3, not {n!r}.")
    n, d = int(n), len(matrix)
    columns = _check_covariance(matrix, labels)
    k = _check_factors(k, n, columns)
    varying = matrix[np.ix_(~columns.constant, ~columns.constant)]
    correlation = correlation_of_covariance((varying + varying.T) / 2, n)
    root = correlation.root
    if len(root) < len(varying) and np.abs(root.T @ root - correlation.matrix).max() > 1e-6:
        raise InputError(
            "No data have this covariance matrix: it has a negative eigenvalue. Check it for "
            "typing errors and coarse rounding, or fit the rows themselves."
        )
    return report(
        estimate_complete(correlation, n, k),
        columns,
        np.full(d, float(n)),
        n=n,
        rotation=rotation,
        score_scale=1.0,
        labels=labels,
        names=column_names(s),
        notes=[],
    )


def _check_factors(k: int, n: int, columns: Columns) -> int:
    d = int((~columns.constant).sum())
    span, reason = room_to_vary(n, d, "non-constant column")
    return check_k(k, span - 1, f"{reason}, and noise needs one")


def _check_covariance(s: Array, labels: Labels) -> Columns:
    if s.shape[0] != s.shape[1]:
        raise InputError(
            f"A covariance matrix is square, but this one is {s.shape[0]}×{s.shape[1]}. "
            "For rows of data, use fit_fa."
        )
    if np.isnan(s).any():
        raise InputError("The covariance matrix has missing cells. Fill in both of its triangles.")
    variances = s.diagonal()
    if (wrong := np.flatnonzero((variances <= 0) & s.any(axis=0))).size:
        raise InputError(
            f"The variance of {name_columns(labels, wrong)} is not positive. "
            "The diagonal must hold the variances, or 1 for correlations."
        )
    spread = np.sqrt(variances)
    if (np.abs(s - s.T) > 1e-6 * spread * spread[:, None]).any():
        raise InputError("The covariance matrix is not symmetric. Make its two triangles agree.")
    return Columns(np.zeros(len(s)), spread, variances == 0)
