"""The unrotated maximum-likelihood estimate, from complete or from incomplete data."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from latent_core.arrays import Array, Indices, Mask
from latent_core.columns import Columns
from latent_core.fa.correlation import (
    Correlation,
    collinear_despite_holes,
    correlation_of_covariance,
)
from latent_core.fa.diagnostics import bartlett_multiplier
from latent_core.fa.missing import climb_incomplete, rough_correlation
from latent_core.fa.profile import at_bound
from latent_core.fa.saturated import fit_saturated
from latent_core.fa.search import find_optima
from latent_core.gaussian import LOG_2PI, model_covariance
from latent_core.incomplete import Parameters, split_rows
from latent_core.missing_em import step_limit


@dataclass(frozen=True)
class Estimate:
    """An estimate for columns that were standardised over their observed cells."""

    model: Parameters
    spread: Array  # each column's standard deviation had no cell been missing
    heywood: Mask
    collinear: Indices
    log_likelihood: float
    chi_square: float
    converged: bool
    correlation: Correlation | None


def estimate_complete(correlation: Correlation, n: int, k: int) -> Estimate:
    """The best optimum for the correlations of n complete rows."""
    best = find_optima(correlation, k)[0]
    d = len(best.w)
    return Estimate(
        model=Parameters(np.zeros(d), best.w, best.uniquenesses),
        spread=np.ones(d),
        heywood=at_bound(best.uniquenesses),
        collinear=correlation.collinear,
        log_likelihood=-0.5 * n * (d * LOG_2PI + best.cost),
        chi_square=bartlett_multiplier(n, d, k) * (best.cost - correlation.log_det - d),
        converged=best.converged,
        correlation=correlation,
    )


def estimate_incomplete(x: Array, columns: Columns, k: int) -> Estimate:
    """The best optimum for rows with NaN."""
    n, d = len(x), int((~columns.constant).sum())
    affordable_starts = step_limit(n, d, k) // 400
    rough = rough_correlation(x, columns)
    starts, collinear = find_optima(rough, k)[: max(affordable_starts, 1)], rough.collinear
    del rough
    blocks = list(split_rows(columns.standardize_varying(x), k))
    fit = max(map(partial(climb_incomplete, blocks), starts), key=lambda f: f.log_likelihood)

    saturated_likelihood, correlation = np.nan, None
    mean, w, noise = fit.model
    if n > d and (saturated := fit_saturated(blocks, mean, model_covariance(w, noise))):
        saturated_likelihood, correlation = saturated[0], correlation_of_covariance(saturated[1], n)
        # These correlations are not shrunk by the holes, so they may reveal a higher peak.
        for start in find_optima(correlation, k)[:affordable_starts]:
            rival = climb_incomplete(blocks, start)
            fit = rival if rival.log_likelihood > fit.log_likelihood + 1e-6 else fit

    del blocks
    mean, w, noise = fit.model
    if correlation:
        collinear = correlation.collinear
    elif not collinear.size:
        collinear = collinear_despite_holes(columns.standardize_varying(x), noise)
    w = w @ np.linalg.eigh((w.T / noise) @ w)[1]  # as for complete data: WᵀΨ⁻¹W is diagonal
    return Estimate(
        model=Parameters(mean, w, noise),
        spread=np.sqrt((w**2).sum(axis=1) + noise),
        heywood=at_bound(noise),
        collinear=collinear,
        log_likelihood=fit.log_likelihood,
        chi_square=2 * (saturated_likelihood - fit.log_likelihood),
        converged=fit.converged,
        correlation=correlation,
    )
