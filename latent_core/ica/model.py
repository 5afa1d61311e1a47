"""A fitted ICA model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.ica.likelihood import log_densities
from latent_core.validation import as_matrix, check_column_order


@dataclass(frozen=True)
class ICA:
    """x = μ + As, plus Gaussian noise in the directions that were dropped.

    Sources come in order of the share of the columns' variance that they explain.
    """

    mean: Array  # μ (d)
    unmixing: Array  # B (k×d)
    mixing: Array  # A (d×k)
    identifiable: bool  # there is good evidence that at most one source is Gaussian
    gaussian_sources: tuple[int, ...]  # the sources that cannot be told from Gaussian noise
    converged: bool
    source_sample: Array  # some rows of the sources, from which their densities are fitted
    noise_variances: Array  # (d) one variance, in each column's units; 0 for a constant column
    notes: tuple[str, ...]
    column_names: tuple[str, ...] = ()  # if it was fitted to a DataFrame

    def transform(self, x: ArrayLike) -> Array:
        """The sources y = B(x − μ) (n×k). On the fitted data each has variance 1 (divisor n)."""
        return self._centred(x) @ self.unmixing.T

    def reconstruct(self, x: ArrayLike) -> Array:
        """μ + Ay (n×d): the data themselves, unless directions were dropped."""
        return self.transform(x) @ self.mixing.T + self.mean

    def row_log_likelihoods(self, x: ArrayLike) -> Array:
        """log p(x) for each row, under the fitted source densities. Constant columns are ignored.

        With k = d this is log|det B| + Σⱼ log pⱼ(bⱼᵀx). With k < d, what the sources leave
        unexplained is Gaussian with a single variance, as in probabilistic PCA.
        """
        centred = self._centred(x)
        y = centred @ self.unmixing.T
        varying = self.noise_variances > 0
        noise = np.sqrt(self.noise_variances[varying])
        # In units of the noise, the residual is standard normal and at right angles to A.
        triangle = np.linalg.qr(self.mixing[varying] / noise[:, None], mode="r")
        log_volume = np.log(np.abs(np.diag(triangle))).sum() + np.log(noise).sum()
        total: Array = log_densities(y, self.source_sample).sum(axis=1) - log_volume
        if dropped := len(noise) - y.shape[1]:
            residual = (centred - y @ self.mixing.T)[:, varying] / noise
            total -= ((residual**2).sum(axis=1) + dropped * np.log(2 * np.pi)) / 2
        return total

    def _centred(self, x: ArrayLike) -> Array:
        check_column_order(x, self.column_names)
        return as_matrix(x, min_rows=1, columns=len(self.mean)) - self.mean
