"""Separating sources by how they change in time, which works even if they are Gaussian."""

import numpy as np

from latent_core.arrays import Array
from latent_core.moments import eigen_descending
from latent_core.textbook.ica import whiten


def lagged_covariance(x: Array, lag: int = 1) -> Array:
    """The symmetric part of E[x(t) x(t + lag)ᵀ], for x with mean 0."""
    products = x[: len(x) - lag].T @ x[lag:] / (len(x) - lag)
    return np.asarray((products + products.T) / 2)


def separate_by_lag(x: Array, lag: int = 1) -> tuple[Array, Array]:
    """The unmixing matrix B, and each source's autocorrelation at `lag`, largest first.

    Independent sources have a diagonal lagged covariance, so after whitening its eigenvectors
    undo the remaining rotation. They are determined only if the autocorrelations differ.
    """
    white, whitening = whiten(x)
    autocorrelations, U = eigen_descending(lagged_covariance(white, lag))
    return U.T @ whitening, autocorrelations
