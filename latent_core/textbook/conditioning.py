"""Conditioning a Gaussian. `joint` is the covariance of (a, b), and a has `size` entries."""

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.gaussian import model_covariance


def condition(joint: Array, size: int) -> tuple[Array, Array]:
    """M and V such that a given b is N(μa + M(b − μb), V)."""
    aa, ba, bb = joint[:size, :size], joint[size:, :size], joint[size:, size:]
    m = ba.T @ np.linalg.inv(bb)
    return m, aa - m @ ba


def shear(joint: Array, m: Array) -> Array:
    """The covariance of (a − mb, b), for any matrix m or for a stack of them."""
    size = m.shape[-2]
    t = np.tile(np.eye(len(joint)), (*m.shape[:-2], 1, 1))
    t[..., :size, size:] = -m
    return t @ joint @ t.mT


def joint_covariance(w: Array, noise: Array) -> Array:
    """The covariance of (z, x) in the factor model."""
    return np.block([[np.eye(w.shape[1]), w.T], [w, model_covariance(w, noise)]])


def normal_density(at: ArrayLike, mean: ArrayLike, variance: ArrayLike) -> Array:
    """The bell curve N(mean, variance) in one dimension."""
    squares = np.subtract(at, mean) ** 2 / variance
    return np.asarray(np.exp(-squares / 2) / np.sqrt(np.multiply(2 * np.pi, variance)))
