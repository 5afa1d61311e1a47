"""The correlation matrix R that FA is fitted to, held as a root Z with R = ZᵀZ."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve_triangular

from latent_core.arrays import Array, Indices
from latent_core.columns import Columns, columns_from_moments, describe_columns
from latent_core.moments import mean_and_covariance
from latent_core.validation import Labels

COLLINEAR = 1e-10  # a column is collinear if others explain all but this share of its variance
LARGEST_WIDE_MATRIX = 300  # with n ≤ d, R itself is formed only up to this many columns


@dataclass(frozen=True)
class Correlation:
    """R, with what is known of its rank."""

    root: Array  # r×d, where r is at most min(n, d)
    matrix: Array | None  # d×d; None for a very wide table
    log_det: float  # NaN if R is singular
    collinear: Indices  # columns that are exact combinations of others

    def unexplained(self) -> Array:
        """The share of each variance that a regression on the other columns leaves, or a guess."""
        d = self.root.shape[1]
        if self.matrix is not None and len(self.root) == d and d <= LARGEST_WIDE_MATRIX:
            return np.maximum(1 / np.linalg.inv(self.matrix).diagonal(), 0.01)
        guess = np.full(d, 0.6)
        guess[self.collinear] = 0.01
        return guess


def correlation_of_rows(x: Array, labels: Labels) -> tuple[Columns, Correlation]:
    """The columns of complete data, and the correlations of those that are not constant."""
    n, d = x.shape
    if n > d or d <= LARGEST_WIDE_MATRIX:
        mean, s = mean_and_covariance(x)
        columns = columns_from_moments(x, mean, s.diagonal(), labels)
        if columns.constant.any():
            s = s[np.ix_(~columns.constant, ~columns.constant)]
        return columns, correlation_of_covariance(s, n)
    columns = describe_columns(x, labels)
    root = columns.standardize_varying(x)
    root /= np.sqrt(n)
    if root.shape[1] < n:
        return columns, correlation_of_covariance(root.T @ root, n)
    return columns, Correlation(root, None, np.nan, _repeated_columns(root))


def correlation_of_covariance(s: Array, n: int) -> Correlation:
    """Factor the correlations in `s`, from n rows, by Cholesky's method with pivoting."""
    d = len(s)
    spread = np.sqrt(s.diagonal())
    matrix = s / spread
    matrix /= spread[:, None]
    factor, pivots, rank, _ = lapack.dpstrf(matrix, tol=COLLINEAR)
    triangle, order = np.triu(factor[:rank]), pivots.astype(np.intp) - 1
    del factor
    root = triangle[:, np.argsort(order)]
    if rank == d:
        return Correlation(root, matrix, 2 * float(np.log(triangle.diagonal()).sum()), order[:0])
    if rank >= n - 1:  # too few rows make every column a combination of the others
        return Correlation(root, matrix, np.nan, _repeated_columns(root))
    weights = solve_triangular(triangle[:, :rank], triangle[:, rank:])
    involved = np.append(np.abs(weights).max(axis=1) > 1e-4, np.ones(d - rank, dtype=bool))
    return Correlation(root, matrix, np.nan, np.sort(order[involved]))


def collinear_despite_holes(z: Array, uniquenesses: Array) -> Indices:
    """Columns of standardised `z` in an exact relation, in all the rows that have them all.

    If too few rows are complete to show one, columns with more noise are left out until enough are.
    """
    missing, order = np.isnan(z), np.argsort(uniquenesses, kind="stable")
    complete_rows = np.logical_and.accumulate(~missing[:, order], axis=1).sum(axis=0)
    chosen = np.sort(order[complete_rows > np.arange(len(order)) + 2])
    for _ in range(2):  # fewer columns are complete in more rows, which confirm the relation
        rows = np.flatnonzero(~missing[:, chosen].any(axis=1))
        if len(chosen) < 2:
            return chosen[:0]
        s = mean_and_covariance(z[np.ix_(rows, chosen)])[1]
        if (varying := s.diagonal() > COLLINEAR).sum() < 2:
            return chosen[:0]
        found = correlation_of_covariance(s[np.ix_(varying, varying)], len(rows)).collinear
        chosen = chosen[varying][found]
    return chosen


def _repeated_columns(root: Array) -> Indices:
    """Columns that are multiples of one another: sorting a random projection pairs them up."""
    projections = np.abs(np.random.default_rng(0).standard_normal((3, len(root))) @ root)
    order = np.argsort(projections[0])
    same = (np.abs(np.diff(projections[:, order])) < 1e-8).all(axis=0)
    return np.union1d(order[:-1][same], order[1:][same])
