"""The posterior of z for rows with missing cells: each row is conditioned on what it has.

Stacks of small matrices keep the row index last (k×k×n), so numpy's loops run over the rows.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from latent_core.arrays import Array, Indices, Mask
from latent_core.gaussian import LOG_2PI
from latent_core.moments import row_blocks


class Parameters(NamedTuple):
    """μ (d), W (d×k) and the diagonal of Ψ (d)."""

    mean: Array
    w: Array
    noise: Array


class Block(NamedTuple):
    """Some rows of a table. If they are all complete, `observed` is a single row of True."""

    rows: Indices
    values: Array  # 0 where missing
    observed: Mask


class Posteriors(NamedTuple):
    """For each row of a block: z given the observed cells is N(mean, covariance)."""

    means: Array  # k×n
    covariances: Array  # k×k×n, or k×k×1 when the rows share one
    residuals: Array  # n×d; x − μ − W·mean, 0 where missing
    log_likelihoods: Array  # n


def split_rows(x: Array, k: int) -> Iterator[Block]:
    """Cut `x` into cache-sized blocks, the complete rows apart from the others."""
    d = x.shape[1]
    incomplete = np.isnan(x).any(axis=1)
    whole, holed = np.flatnonzero(~incomplete), np.flatnonzero(incomplete)
    for run in row_blocks(len(whole), max(d, k * k), min_rows=32):
        yield Block(whole[run], x[whole[run]], np.ones((1, d), dtype=bool))
    for run in row_blocks(len(holed), max(d, k * k), min_rows=32):
        values = x[holed[run]]
        observed = ~np.isnan(values)
        yield Block(holed[run], np.where(observed, values, 0.0), observed)


def condition(block: Block, model: Parameters) -> Posteriors:
    """V = (I + WᵀΨ⁻¹W)⁻¹ and the mean VWᵀΨ⁻¹(x − μ), summing over observed columns only."""
    mean, w, noise = model
    k = w.shape[1]
    observed = block.observed.astype(np.float64)
    weighted = w.T / noise
    if k * k <= 4 * len(observed):  # one large product beats a small one for each row
        outer = (weighted[:, None] * w.T).reshape(k * k, -1)
        precisions = (outer @ observed.T).reshape(k, k, -1)
    else:
        precisions = np.stack([(weighted * row) @ w for row in observed], axis=-1)
    precisions[range(k), range(k)] += 1
    covariances, log_dets = invert_stack(precisions)

    residuals = block.values - mean
    residuals *= observed
    means = np.einsum("abn,bn->an", covariances, weighted @ residuals.T)
    residuals -= means.T @ w.T
    residuals *= observed
    # (x − μ)ᵀC⁻¹(x − μ) as a sum of squares, which cannot cancel.
    distances = residuals**2 @ (1 / noise) + (means**2).sum(axis=0)
    normalizers = observed @ (LOG_2PI + np.log(noise)) + log_dets
    return Posteriors(means, covariances, residuals, -0.5 * (normalizers + distances))


def total_log_likelihood(blocks: Iterable[Block], model: Parameters) -> float:
    """The log-likelihood of the observed cells, summed over all rows."""
    return float(sum(condition(block, model).log_likelihoods.sum() for block in blocks))


def invert_stack(stack: Array) -> tuple[Array, Array]:
    """Inverses and log-determinants of positive definite matrices (k×k×n), overwriting them."""
    k, _, n = stack.shape
    if k > 12 or n < 4 * k:
        matrices = stack.transpose(2, 0, 1)
        inverses = np.asarray(np.linalg.inv(matrices), dtype=np.float64)
        return inverses.transpose(1, 2, 0), np.linalg.slogdet(matrices)[1]
    # Gauss–Jordan elimination on all matrices at once: LAPACK's cost per call would dominate.
    log_dets = np.zeros(n)
    for j in range(k):
        pivot, column = stack[j, j].copy(), stack[:, j].copy()
        if pivot.min() <= 0:
            raise np.linalg.LinAlgError("A matrix is not positive definite.")
        log_dets += np.log(pivot)
        column[j], stack[:, j], stack[j, j] = 0, 0, 1
        stack[j] /= pivot
        stack -= column[:, None] * stack[j]
    return stack, log_dets
