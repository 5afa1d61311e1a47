"""Factor analysis on every observed cell ("full-information" maximum likelihood), by exact EM."""

from functools import partial

import numpy as np

from latent_core.arrays import Array
from latent_core.columns import Columns
from latent_core.fa.correlation import Correlation, correlation_of_rows
from latent_core.fa.newton import newton
from latent_core.fa.profile import LOWEST_UNIQUENESS, Solution
from latent_core.fa.search import LARGEST_NEWTON, TOLERANCE
from latent_core.incomplete import Block, Parameters, condition
from latent_core.missing_em import Fit, regression_step, run_em, step_limit
from latent_core.rotation import nearest_orthogonal
from latent_core.validation import column_labels


def rough_correlation(x: Array, columns: Columns) -> Correlation:
    """Correlations to start from: those of `x` with its column's mean in each missing cell."""
    z = columns.standardize_varying(x)
    z[np.isnan(z)] = 0
    return correlation_of_rows(z, column_labels(z, z.shape[1]))[1]


def climb_incomplete(blocks: list[Block], start: Solution, tolerance: float = 1e-10) -> Fit:
    """The optimum nearest to `start`, to within about `tolerance` of likelihood per row."""
    d, k = start.w.shape
    n = sum(len(block.rows) for block in blocks)
    tolerance, max_steps = tolerance * n, step_limit(n, d, k)
    # A factor with no loadings would stay so under EM.
    w = start.w + 1e-3 * np.eye(d, k)
    model = Parameters(np.zeros(d), w, start.uniquenesses)
    step = partial(regression_step, blocks, shared_noise=False)
    if d > LARGEST_NEWTON:
        return run_em(step, model, LOWEST_UNIQUENESS, tolerance=tolerance, max_steps=max_steps)
    fit = run_em(step, model, LOWEST_UNIQUENESS, tolerance=tolerance, max_steps=min(max_steps, 16))
    if fit.converged:
        return fit
    step_filling = partial(filling_step, blocks)
    max_steps = min(max_steps // 3, 300)
    return run_em(
        step_filling, fit.model, LOWEST_UNIQUENESS, tolerance=tolerance, max_steps=max_steps
    )


def filling_step(blocks: list[Block], model: Parameters) -> tuple[float, Parameters]:
    """One EM step with only the missing cells as hidden data.

    E: the expected S. M: a whole complete-data fit to it. This is dearer than a step with z
    hidden too, but does not crawl towards a Heywood case.
    """
    log_likelihood, mean, s = expected_moments(blocks, model)
    floor = LOWEST_UNIQUENESS / s.diagonal()
    spread = np.sqrt(s.diagonal())
    r = s / spread / spread[:, None]
    best = newton(r, model.w.shape[1], model.noise / spread**2, TOLERANCE * len(s), floor)
    w = best.w * spread[:, None]
    aligned = w @ nearest_orthogonal(w.T @ model.w)  # acceleration needs a smooth path
    return log_likelihood, Parameters(mean, aligned, best.uniquenesses * spread**2)


def expected_moments(blocks: list[Block], model: Parameters) -> tuple[float, Array, Array]:
    """The log-likelihood, and the expected mean and covariance of the table with no holes."""
    d, k = model.w.shape
    n, log_likelihood, total, products = 0, 0.0, np.zeros(d), np.zeros((d, d))
    for block in blocks:
        means, covariances, residuals, log_likelihoods = condition(block, model)
        filled = means.T @ model.w.T + residuals
        products += filled.T @ filled
        # The missing cells of a row have covariance WVWᵀ + Ψ about their filled-in values.
        missing = (~block.observed).astype(np.float64)
        for a in range(k if missing.any() else 0):
            products += (((model.w @ covariances[a]) * missing.T) @ missing) * model.w[:, a]
        products += np.diag(missing.sum(axis=0) * model.noise)
        n, total = n + len(filled), total + filled.sum(axis=0)
        log_likelihood += log_likelihoods.sum()
    shift = total / n
    return log_likelihood, model.mean + shift, products / n - np.outer(shift, shift)
