"""Maximum likelihood for x = Wz + μ + ε from the observed cells alone, by exact EM."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from latent_core.acceleration import affordable_steps, descend
from latent_core.arrays import Array
from latent_core.errors import InputError
from latent_core.incomplete import Block, Parameters, condition

# One EM step: the log-likelihood of some parameters, and better parameters.
EMStep = Callable[[Parameters], tuple[float, Parameters]]

UNFINISHED = "The search was stopped while the likelihood was still rising; a smaller k may help."


class Fit(NamedTuple):
    """The parameters that EM reached, and their log-likelihood summed over the rows."""

    model: Parameters
    log_likelihood: float
    converged: bool


def step_work(n: int, d: int, k: int) -> int:
    """Roughly the arithmetic in one EM step."""
    return n * (d * (k + 5) ** 2 + 10 * k**3) + 10 * d * k**3


def step_limit(n: int, d: int, k: int) -> int:
    """The most EM steps to spend on a table of this size. Too large a job is refused."""
    steps = affordable_steps(step_work(n, d, k), 2000, 2e11)
    if steps < 10 or d * k * k > 3e7:
        raise InputError(
            f"With missing cells, k = {k} on {n} rows and {d} columns would take too long. "
            "Choose a smaller k, or leave out the incomplete rows or columns."
        )
    return steps


def run_em(
    step: EMStep, start: Parameters, floor: float, *, tolerance: float, max_steps: int
) -> Fit:
    """Iterate `step` with acceleration, holding every noise variance at or above `floor`."""
    d = len(start.mean)
    units = np.sqrt((start.w**2).sum(axis=1) + start.noise)[:, None]

    def pack(model: Parameters) -> Array:
        located = np.column_stack([model.mean, model.w]) / units
        return np.column_stack([located, np.log(np.maximum(model.noise, floor)) / 2]).ravel()

    def unpack(point: Array) -> Parameters:
        table = point.reshape(d, -1)
        located = table[:, :-1] * units
        return Parameters(located[:, 0], located[:, 1:], np.exp(2 * table[:, -1]).clip(floor))

    def packed_step(point: Array) -> tuple[float, Array]:
        log_likelihood, better = step(unpack(point))
        return -log_likelihood, pack(better)

    end = descend(packed_step, pack(start), tolerance=tolerance, max_steps=max_steps)
    return Fit(unpack(end.point), -end.cost, end.converged)


def regression_step(
    blocks: list[Block], model: Parameters, *, shared_noise: bool
) -> tuple[float, Parameters]:
    """One EM step with z as the hidden data.

    E: the moments of (z, 1) in every row. M: regress each column on (z, 1), over the rows that
    have it. The regression is of the current error ε, which keeps a tiny noise accurate.
    """
    d, k = model.w.shape
    spreads = np.zeros((k, k, d))  # Σ V over the rows that have column j
    products = np.zeros((k + 1, k + 1, d))  # Σ (m, 1)(m, 1)ᵀ likewise
    moments = np.zeros((k + 1, k + 1))  # both together, over all rows
    cross, squares, log_likelihood = np.zeros((k + 1, d)), np.zeros(d), 0.0
    for block in blocks:
        means, covariances, residuals, log_likelihoods = condition(block, model)
        n = len(residuals)
        regressors = np.vstack([means, np.ones(n)])
        moments += regressors @ regressors.T
        moments[:k, :k] += n * covariances.mean(axis=2)
        if len(block.observed) < n:
            spreads += n * covariances
            products += (regressors @ regressors.T)[:, :, None]
        else:
            present = block.observed.astype(np.float64)
            spreads += (covariances.reshape(-1, n) @ present).reshape(spreads.shape)
            outer = regressors[:, None] * regressors
            products += (outer.reshape(-1, n) @ present).reshape(products.shape)
        cross += regressors @ residuals
        squares += np.einsum("ij,ij->j", residuals, residuals)
        log_likelihood += log_likelihoods.sum()

    products[:k, :k] += spreads
    spread_w = np.einsum("abj,jb->aj", spreads, model.w)
    cross[:k] -= spread_w
    change = np.linalg.solve(products.T, cross.T[:, :, None])[:, :, 0]
    squares += (model.w * spread_w.T).sum(axis=1) - (change * cross.T).sum(axis=1)
    counts = products[k, k]
    noise = np.full(d, squares.sum() / counts.sum()) if shared_noise else squares / counts
    w, mean = model.w + change[:, :k], model.mean + change[:, k]

    # Parameter expansion (Liu, Rubin and Wu 1998): fit z's mean and covariance as well, then fold
    # them into μ and W. Plain EM needs hundreds of steps to get W's length right.
    moments /= moments[k, k]
    z_mean = moments[:k, k]
    z_root = np.linalg.cholesky(moments[:k, :k] - np.outer(z_mean, z_mean))
    return log_likelihood, Parameters(mean + w @ z_mean, w @ z_root, noise)
