"""The Gaussian with a free covariance, fitted to incomplete rows: the yardstick for FA's χ²."""

import numpy as np

from latent_core.acceleration import affordable_steps, descend
from latent_core.arrays import Array
from latent_core.gaussian import LOG_2PI
from latent_core.incomplete import Block, invert_stack


def fit_saturated(blocks: list[Block], mean: Array, c: Array) -> tuple[float, Array] | None:
    """The maximum log-likelihood and its covariance, by EM from N(mean, c).

    None if there is no single maximum (the covariance turns singular, or part of it is never
    observed) or it is too costly to reach.
    """
    d = len(mean)
    holes = np.concatenate([d - block.observed.sum(axis=1) for block in blocks])
    n = sum(len(block.rows) for block in blocks)
    max_steps = affordable_steps(n * d * d + 30 * ((holes + 3.0) ** 3).sum() + d**3, 300, 1.5e11)
    if n <= d or max_steps < 8 or not _every_pair_meets(blocks):
        return None

    def step(point: Array) -> tuple[float, Array]:
        log_likelihood, mean, c = _em_step(blocks, point[:d], point[d:].reshape(d, d))
        return -log_likelihood, np.append(mean, c)

    try:
        end = descend(step, np.append(mean, c), tolerance=1e-4 + 1e-7 * n, max_steps=max_steps)
    except np.linalg.LinAlgError:
        return None
    return (-end.cost, end.point[d:].reshape(d, d)) if end.converged else None


def _every_pair_meets(blocks: list[Block]) -> bool:
    """Whether every two columns are observed together in some row."""
    meetings = np.zeros((1, 1))
    for block in blocks:
        observed = block.observed.astype(np.float64)
        if (meetings := meetings + observed.T @ observed).all():
            return True
    return False


def _em_step(blocks: list[Block], mean: Array, c: Array) -> tuple[float, Array, Array]:
    """With P = C⁻¹, the missing part m of a row is N(μₘ − Pₘₘ⁻¹Pₘₒ(xₒ − μₒ), Pₘₘ⁻¹)."""
    d = len(mean)
    pivots = np.linalg.cholesky(c).diagonal() ** 2
    if pivots.min() < 1e-7:
        raise np.linalg.LinAlgError("The covariance is turning singular.")
    precision = np.asarray(np.linalg.inv(c), dtype=np.float64)
    n, total, products, cost = 0, np.zeros(d), np.zeros((d, d)), 0.0
    for block in blocks:
        filled = (block.values - mean) * block.observed
        holes = d - block.observed.sum(axis=1)
        pull = filled @ precision
        for count in np.unique(holes[holes > 0]):  # rows with equally many holes form one stack
            rows = np.flatnonzero(holes == count)
            where = np.nonzero(~block.observed[rows])[1].reshape(-1, count).T.copy()
            pairs = where[:, None] * d + where
            spreads, log_dets = invert_stack(precision.take(pairs))
            filled[rows, where] = -np.einsum("abn,bn->an", spreads, pull[rows, where])
            products += np.bincount(pairs.ravel(), spreads.ravel(), d * d).reshape(d, d)
            cost += log_dets.sum() - where.size * LOG_2PI
        scatter = filled.T @ filled
        cost += len(filled) * (d * LOG_2PI + np.log(pivots).sum()) + np.vdot(precision, scatter)
        n, total, products = n + len(filled), total + filled.sum(axis=0), products + scatter
    shift = total / n
    return -cost / 2, mean + shift, (products + products.T) / (2 * n) - np.outer(shift, shift)
