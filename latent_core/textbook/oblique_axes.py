"""The same factor model, read along other axes. Each row of `axes` (k×k) is a unit vector."""

import numpy as np

from latent_core.arrays import Array
from latent_core.rotation import kaiser_normalize, rotate
from latent_core.textbook.em import diagonal_matrix


def along_axes(w: Array, axes: Array) -> tuple[Array, Array]:
    """The loadings L, which are the coordinates of W's rows, and the factors' correlations Φ."""
    return w @ np.linalg.inv(axes), axes @ axes.mT


def oblique_covariance(loadings: Array, correlations: Array, noise: Array) -> Array:
    """C = LΦLᵀ + Ψ."""
    return loadings @ correlations @ loadings.mT + diagonal_matrix(noise)


def simplicity(w: Array, axes: Array) -> Array:
    """What varimax maximises: the variance of each factor's squared loadings, summed."""
    loadings, _ = along_axes(kaiser_normalize(w), axes)
    return np.asarray((loadings**2).var(axis=-2).sum(axis=-1))


def axes_of(w: Array, rotation: str) -> Array:
    """The axes that a named rotation chooses."""
    loadings, _ = rotate(w, rotation)
    return np.asarray(np.linalg.lstsq(loadings, w)[0], dtype=np.float64)
