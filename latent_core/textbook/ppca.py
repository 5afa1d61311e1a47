"""Probabilistic PCA as the lessons derive it: z ~ N(0, I), x = Wz + μ + ε, ε ~ N(0, σ²I).

Rows of `x` are samples, `w` is d×k, and `noise` is σ².
"""

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.gaussian import mean_log_likelihood, model_covariance
from latent_core.moments import mean_and_covariance
from latent_core.ppca import ppca_closed_form
from latent_core.textbook.pca import axes_by_eigenvectors, second_moment


def recipe(z: Array, w: Array, mean: Array, epsilon: Array) -> tuple[Array, Array, Array]:
    """The samples after each step: stretched by W, shifted by μ, and blurred by ε."""
    stretched = z @ w.T
    shifted = stretched + mean
    return stretched, shifted, shifted + epsilon


def covariance_gap(x: Array, c: Array) -> float:
    """‖S − C‖ / ‖C‖, where ‖·‖ is the root of the sum of a matrix's squared entries."""
    return float(np.linalg.norm(second_moment(x, x.mean(axis=0)) - c) / np.linalg.norm(c))


def log_likelihood(x: Array, mean: Array, w: Array, noise: float) -> float:
    """ℓ: the mean log-density of the rows of `x` under N(μ, WWᵀ + σ²I)."""
    if noise == 0:  # the model is flat, and gives no density to a point off its subspace
        return -np.inf
    return mean_log_likelihood(second_moment(x, mean), model_covariance(w, noise))


def maximum_likelihood(x: Array, k: int) -> tuple[Array, Array, float]:
    """The μ, W and σ² with the greatest ℓ."""
    mean = x.mean(axis=0)
    return mean, *ppca_closed_form(*axes_by_eigenvectors(x, mean), k)


def shortfalls(x: Array, mean: Array, axes: Array, variances: Array) -> Array:
    """How far ℓ is below that of the best Gaussian, as d + 2 parts that are never negative.

    C has these `variances` (…×d) along the columns of `axes`. The parts are due to the place of μ,
    the direction of the axes, and each variance in turn.
    """
    centre, s = mean_and_covariance(x)
    spreads = np.diag(axes.T @ s @ axes)  # the data's own variances along those axes
    place = (((centre - mean) @ axes) ** 2 / variances).sum(axis=-1, keepdims=True)
    tilt = np.full_like(place, np.log(spreads.prod() / np.linalg.det(s)))
    ratios = spreads / variances
    return np.concatenate([place, tilt, ratios - 1 - np.log(ratios)], axis=-1) / 2


def best_loadings(eigenvalues: Array, u: Array, noise: float, r: Array) -> Array:
    """W = Uₖ(Λₖ − σ²I)^½ R, the best W for this σ². A stack of rotations gives a stack of W."""
    k = r.shape[-1]
    lengths = np.sqrt(np.maximum(eigenvalues[:k] - noise, 0))
    return np.asarray((u[:, :k] * lengths) @ r)


def infer(x: Array, mean: Array, w: Array, noise: float) -> tuple[Array, Array]:
    """The posterior of z: its mean K(x − μ) for each row, and its covariance V."""
    inverse = np.linalg.inv(w.T @ w + noise * np.eye(w.shape[1]))
    gain = inverse @ w.T  # K
    return (x - mean) @ gain.T, noise * inverse


def denoise(x: Array, mean: Array, w: Array, noise: float) -> Array:
    """The posterior mean of Wz + μ: where each point probably was before the noise."""
    z, _ = infer(x, mean, w, noise)
    return z @ w.T + mean


def fill_in(x: Array, missing: Mask, mean: Array, w: Array, noise: float) -> tuple[Array, Array]:
    """`x` with its `missing` columns inferred from the rest, and each column's variance."""
    seen = ~missing
    z, v = infer(x[:, seen], mean[seen], w[seen], noise)
    variances = np.diag(w @ v @ w.T) + noise
    return np.where(missing, z @ w.T + mean, x), np.where(missing, variances, 0)


def likelihood_by_k(training: Array, scored: Array) -> Array:
    """ℓ of the rows of `scored` under the best model of `training`, for k = 0, …, d − 1."""
    mean = training.mean(axis=0)
    eigenvalues, u = axes_by_eigenvectors(training, mean)
    s = second_moment(scored, mean)
    fits = (ppca_closed_form(eigenvalues, u, k) for k in range(len(mean)))
    return np.array([mean_log_likelihood(s, model_covariance(w, noise)) for w, noise in fits])
