"""The leading eigenvalues and eigenvectors of a table's covariance: the heart of PCA and PPCA."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from latent_core.arrays import Array
from latent_core.columns import EPSILON, Columns, columns_from_moments, describe_columns
from latent_core.eigen import iterate_top_eigen, top_eigen
from latent_core.moments import fix_signs, mean_and_covariance, row_blocks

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


def leading_spectrum(x: Array, k: int, labels: list[str], *, standardize: bool = False) -> Spectrum:
    """The spectrum of complete data `x`, or with `standardize` of its correlation matrix."""
    n, d = x.shape
    if n >= d and d <= max(300, 25 * k):
        mean, s = mean_and_covariance(x)
        columns = columns_from_moments(x, mean, s.diagonal(), labels)
        weights = _weights(columns, standardize)
        values, vectors = top_eigen(s * weights * weights[:, None] if standardize else s, k)
    else:
        columns = describe_columns(x, labels)
        weights = _weights(columns, standardize)
        values, vectors = _from_centred(
            columns.standardize(x) if standardize else x - columns.mean, k
        )
    remainder = float(((columns.spread * weights) ** 2).sum() - values.sum())
    spans_everything = k >= min(n - 1, d)
    if min(values[-1], np.inf if spans_everything else remainder) < TRUSTED_SHARE * values[0]:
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


def _from_centred(z: Array, k: int) -> tuple[Array, Array]:
    """ZᵀZ and ZZᵀ share their eigenvalues, so solve the smaller; Zᵀ maps one's vectors over."""
    n, d = z.shape
    tall = z if n >= d else z.T
    values, vectors = iterate_top_eigen(tall, k) or top_eigen(tall.T @ tall, k)
    if n < d:
        vectors = (vectors.T @ z).T
        lengths = np.linalg.norm(vectors, axis=0)
        vectors /= np.where(lengths > 0, lengths, 1)
    return values / n, vectors


def _by_svd(x: Array, columns: Columns, weights: Array) -> tuple[Array, Array]:
    """Slower, but never squares the data. Tall data are first folded into a d×d triangle."""
    n, d = x.shape
    order = np.argsort(-columns.spread * weights)  # large columns first keeps small ones accurate
    # The mean itself is rounded. A leading column of ones lets QR remove what is left of it.
    folded = np.empty((0, d + 1))
    for rows in row_blocks(n, d, min_rows=4 * d):
        block = ((x[rows] - columns.mean) * weights)[:, order]
        block = np.column_stack([np.ones(len(block)), block])
        folded = np.linalg.qr(np.vstack([folded, block]), mode="r")
    del block
    vectors, singular, _ = scipy.linalg.svd(folded[1:, 1:].T, full_matrices=False)
    return singular**2 / n, vectors[np.argsort(order)]
