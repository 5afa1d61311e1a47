"""The leading eigenvalues and eigenvectors of a table's covariance: the heart of PCA and PPCA."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from latent_core.arrays import Array
from latent_core.columns import (
    EPSILON,
    HARMLESS_OFFSET,
    Columns,
    columns_from_moments,
    describe_columns,
)
from latent_core.eigen import SPARE_VECTORS, iterate_top_eigen, top_eigen
from latent_core.moments import fix_signs, mean_and_covariance, row_blocks
from latent_core.validation import Labels

# Squaring the data blurs eigenvalues by about 1e-16 of the largest. Below this share of it, they
# are computed again from the data themselves.
TRUSTED_SHARE = 1e-8


@dataclass(frozen=True)
class Spectrum:
    """The top k eigenvalues (divisor n) and eigenvectors (d×k) of S, and the sum of the rest."""

    columns: Columns
    values: Array
    vectors: Array
    remainder: float


def leading_spectrum(x: Array, k: int, labels: Labels, *, standardize: bool = False) -> Spectrum:
    """The spectrum of complete data `x`, or with `standardize` of its correlation matrix."""
    n, d = x.shape
    steps, offset = _iteration_budget(n, d, k), np.zeros(d)
    if n >= d and not steps:
        mean, s = mean_and_covariance(x)
        columns = columns_from_moments(x, mean, s.diagonal(), labels)
        weights = _weights(columns, standardize)
        values, vectors = top_eigen(s * weights * weights[:, None], k)
    else:
        columns = describe_columns(x, labels)
        weights = _weights(columns, standardize)
        if standardize:
            z = columns.standardize(x)
        elif columns.mean @ columns.mean > HARMLESS_OFFSET * (columns.spread @ columns.spread):
            z = x - columns.mean
        else:
            z, offset = x, columns.mean  # saves a centred copy
        values, vectors = _without_covariance(z, offset, k, steps)
        del z
    remainder = float(((columns.spread * weights) ** 2).sum() - values.sum())
    spans_everything = k >= min(n - 1, d)
    smallest = values[-1] if spans_everything else min(values[-1], remainder)
    if smallest < TRUSTED_SHARE * (values[0] + offset @ offset):
        values, vectors = _by_svd(x, columns, weights)
        values, vectors, remainder = values[:k], vectors[:, :k], float(values[k:].sum())
    return Spectrum(columns, values, fix_signs(vectors), 0.0 if spans_everything else remainder)


def rounding_variance(columns: Columns, *, standardize: bool = False) -> float:
    """The variance that rounding alone can give a direction in which the data do not vary."""
    weights = _weights(columns, standardize)
    offset = np.abs(EPSILON * columns.mean * weights).max()
    return float(offset**2 + ((8 * EPSILON * columns.spread * weights) ** 2).sum())


def _weights(columns: Columns, standardize: bool) -> Array:
    return ~columns.constant / (columns.scale if standardize else 1.0)


def _iteration_budget(n: int, d: int, k: int) -> int:
    """How many Lanczos steps cost as much as the direct method; 0 if too few to be of use."""
    small, large = min(n, d), max(n, d)
    steps = int((small + 2 * small**2 / large) / (7 * (k + SPARE_VECTORS)))
    return min(steps, 16) if steps >= 6 else 0


def _without_covariance(x: Array, mean: Array, k: int, steps: int) -> tuple[Array, Array]:
    """Eigenpairs of ZᵀZ / n for Z = x − mean, with the mean taken out of products with x.

    ZZᵀ has the same eigenvalues and is the smaller for a wide table; Zᵀ maps its vectors over.
    """
    n, d = x.shape

    def z_times(vectors: Array) -> Array:
        return (vectors.T @ x.T).T - mean @ vectors

    def zt_times(vectors: Array) -> Array:
        return (_centre(vectors).T @ x).T

    def s_times(vectors: Array) -> Array:
        shift, product = mean @ vectors, np.zeros(vectors.T.shape)
        # The second product finds its block still in the cache, unless x is stored by column.
        for rows in row_blocks(n, d, min_rows=n if x.flags.f_contiguous else 2**17 // d + 16):
            product += (vectors.T @ x[rows].T - shift[:, None]) @ x[rows]
        return np.asarray(product.T / n)

    if n >= d:
        found = iterate_top_eigen(s_times, d, k, steps)
        return found or top_eigen(x.T @ x / n - np.outer(mean, mean), k)
    if not (found := iterate_top_eigen(lambda u: _centre(z_times(zt_times(u))), n, k, steps)):
        found = top_eigen(_centre(_centre(x @ x.T).T), k)
    vectors = zt_times(found[1])
    lengths = np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
    return found[0] / n, vectors / np.where(lengths > 0, lengths, 1)


def _centre(m: Array) -> Array:
    return np.asarray(m - m.mean(axis=0))


def _by_svd(x: Array, columns: Columns, weights: Array) -> tuple[Array, Array]:
    """Slower, but never squares the data. Tall data are first folded into a d×d triangle."""
    n, d = x.shape
    order = np.argsort(-columns.spread * weights)  # large columns first keeps small ones accurate
    # The mean itself is rounded. A leading column of ones lets QR remove what is left of it.
    folded = np.empty((0, d + 1))
    for rows in row_blocks(n, d, min_rows=4 * d):
        block = ((x[rows] - columns.mean) * weights)[:, order]
        block = np.column_stack([np.ones(len(block)), block])
        folded = np.asarray(np.linalg.qr(np.vstack([folded, block]), mode="r"))
    del block
    vectors, singular, _ = scipy.linalg.svd(folded[1:, 1:].T, full_matrices=False)
    return singular**2 / n, vectors[np.argsort(order)]
