"""What fitted PPCA and FA models both do: infer z, fill in missing cells and score new rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array, Indices
from latent_core.gaussian import model_covariance
from latent_core.incomplete import Parameters, Posteriors, condition, split_rows
from latent_core.validation import as_matrix, check_column_order


@dataclass(frozen=True, eq=False)
class LatentModel(ABC):
    """x = Wz + μ + ε, fitted by maximum likelihood. Every method accepts NaN as missing."""

    mean: Array  # d
    loadings: Array  # d×k
    log_likelihood: float  # summed over the rows it was fitted to
    converged: bool
    notes: tuple[str, ...]
    column_names: tuple[str, ...] = field(default=(), kw_only=True)  # if fitted to a DataFrame

    @property
    @abstractmethod
    def parameters(self) -> Parameters:
        """μ, W and Ψ of the equivalent model whose z is N(0, I)."""

    def covariance(self) -> Array:
        """The model's covariance C (d×d)."""
        return model_covariance(self.parameters.w, self.parameters.noise)

    def transform(self, x: ArrayLike) -> Array:
        """The posterior mean of z for each row (n×k)."""
        return self._posterior_means(self._checked(x))

    def impute(self, x: ArrayLike) -> Array:
        """A copy of `x` with each missing cell replaced by its expectation given its row."""
        data = self._checked(x)
        filled = self._posterior_means(data) @ self.parameters.w.T
        filled += self.mean
        np.copyto(filled, data, where=~np.isnan(data))
        return filled

    def imputation_variances(self, x: ArrayLike) -> Array:
        """The variance of each cell given its row (n×d): 0 where it is observed."""
        data = self._checked(x)
        _, w, noise = self.parameters
        variances = np.empty(data.shape)
        for rows, posteriors in self._posteriors(data):
            spread = w @ posteriors.covariances.transpose(2, 0, 1)
            variances[rows] = (spread * w).sum(axis=2) + noise
        return np.where(np.isnan(data), variances, 0.0)

    def row_log_likelihoods(self, x: ArrayLike) -> Array:
        """The log-density of each row's observed cells (n). On new rows: the held-out score."""
        data = self._checked(x)
        scores = np.empty(len(data))
        for rows, posteriors in self._posteriors(data):
            scores[rows] = posteriors.log_likelihoods
        return scores

    def _checked(self, x: ArrayLike) -> Array:
        check_column_order(x, self.column_names)
        return as_matrix(x, allow_missing=True, min_rows=0, columns=len(self.mean))

    def _posterior_means(self, data: Array) -> Array:
        means = np.empty((len(data), self.loadings.shape[1]))
        for rows, posteriors in self._posteriors(data):
            means[rows] = posteriors.means.T
        return means

    def _posteriors(self, data: Array) -> Iterator[tuple[Indices, Posteriors]]:
        model = self.parameters
        if not (used := model.noise > 0).all():  # FA sets constant columns aside
            model, data = Parameters(*(part[used] for part in model)), data[:, used]
        for block in split_rows(data, model.w.shape[1]):
            yield block.rows, condition(block, model)
