"""A fitted factor analysis and the statistics that are reported with it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.fa.diagnostics import ChiSquareTest, SamplingAdequacy, sampling_adequacy
from latent_core.incomplete import Parameters
from latent_core.latent_model import LatentModel


@dataclass(frozen=True, eq=False)
class FactorAnalysis(LatentModel):
    """C = LΦLᵀ + Ψ, with L the `loadings`. A statistic that does not exist is NaN."""

    noise_variances: Array  # d; in the data's units, like `loadings`
    standardized_loadings: Array  # d×k
    uniquenesses: Array  # d; the share of each variance that is noise
    factor_correlations: Array  # k×k; Φ
    rotation: str
    n: int
    heywood: tuple[int, ...]  # columns whose uniqueness is at the lower bound
    collinear: tuple[int, ...]  # columns that are exact combinations of others
    chi_square: float
    dof: int
    p_value: float
    bartlett: ChiSquareTest
    correlations: Array | None  # d×d; R, or None where it is too large or cannot be estimated
    score_scale: float  # turns posterior means into scores of data standardised by n − 1

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.mean, self.loadings @ self._factor_root, self.noise_variances)

    @property
    def identified(self) -> bool:
        """False if the model has more parameters than S has entries."""
        return self.dof >= 0

    @property
    def communalities(self) -> Array:
        """The share of each variable's variance that the factors explain."""
        return 1 - self.uniquenesses

    @property
    def variance_shares(self) -> Array:
        """The share of the standardised variance that each factor explains."""
        loadings = self.standardized_loadings
        explained = (loadings * (loadings @ self.factor_correlations)).sum(axis=0)
        return np.asarray(explained / np.count_nonzero(self.noise_variances))

    @property
    def rmsea(self) -> float:
        """The misfit beyond chance, for each degree of freedom and row."""
        if self.dof <= 0:
            return np.nan
        return float(np.sqrt(np.maximum(self.chi_square / self.dof - 1, 0) / (self.n - 1)))

    @property
    def bic(self) -> float:
        """−2 log-likelihood + log n for each free parameter, means included. Lower is better."""
        d = np.count_nonzero(self.noise_variances)
        return float(-2 * self.log_likelihood + (d * (d + 3) // 2 - self.dof) * np.log(self.n))

    @cached_property
    def kmo(self) -> SamplingAdequacy:
        """The Kaiser–Meyer–Olkin measure of sampling adequacy."""
        used, per_variable = self.noise_variances > 0, np.full(len(self.mean), np.nan)
        if self.correlations is None or np.isnan(self.bartlett.chi_square):
            return SamplingAdequacy(np.nan, per_variable)
        overall, per_variable[used] = sampling_adequacy(self.correlations[np.ix_(used, used)])
        return SamplingAdequacy(overall, per_variable)

    @property
    def residual_correlations(self) -> Array | None:
        """R minus the model's correlations (d×d), with 0 on the diagonal."""
        if self.correlations is None:
            return None
        loadings = self.standardized_loadings
        residuals = self.correlations - loadings @ self.factor_correlations @ loadings.T
        np.fill_diagonal(residuals, 0)
        return residuals

    def transform(self, x: ArrayLike) -> Array:
        """Regression scores (n×k) as in R: Z R⁻¹ L Φ, which is the posterior mean of z."""
        return super().transform(x) @ self._factor_root.T * self.score_scale

    @property
    def _factor_root(self) -> Array:
        return np.asarray(np.linalg.cholesky(self.factor_correlations), dtype=np.float64)
