"""PCA and parallel analysis when only a correlation or covariance matrix is given."""

import numpy as np

from latent_core import PCA, InputError, ParallelAnalysis
from latent_core.arrays import Array
from latent_core.moments import eigen_descending
from latent_core.parallel import QUANTILE, noise_eigenvalues

ROUNDING = 0.01  # how far below 0 printing to two decimals can push an eigenvalue, for each √d


def pca_of_matrix(s: Array, k: int, *, standardize: bool) -> PCA:
    scale = np.sqrt(s.diagonal()) if standardize else np.ones(len(s))
    values, vectors = eigen_descending(s / scale / scale[:, None])
    if values[-1] < -ROUNDING * np.sqrt(len(s)) * values.mean():
        raise InputError(
            "No data have this matrix: it has a negative eigenvalue. Check it for typing errors."
        )
    return PCA(np.zeros(len(s)), scale, vectors[:, :k].T, values[:k], float(values.sum()), ())


def parallel_analysis_of_matrix(s: Array, n: int | None) -> ParallelAnalysis:
    """Without n the noise is taken to be that of endless rows, whose eigenvalues are all 1."""
    observed = pca_of_matrix(s, len(s), standardize=True).variances
    if n is None:
        thresholds = np.ones(len(s))
        notes: tuple[str, ...] = ("Enter n to compare them with noise instead.",)
    else:
        noise = noise_eigenvalues(n, len(s), np.random.default_rng(0))
        thresholds, notes = np.quantile(noise[:, ::-1], QUANTILE, axis=0), ()
    observed = observed[: len(thresholds)]
    return ParallelAnalysis(
        int(np.cumprod(observed > thresholds).sum()), observed, thresholds, notes
    )
