"""Random point clouds with a known shape."""

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array


def gaussian_cloud(rng: np.random.Generator, n: int, axes: ArrayLike) -> Array:
    """n points about the origin. Each column of `axes` is one standard deviation of the cloud."""
    spread = np.asarray(axes, dtype=np.float64)
    return rng.standard_normal((n, spread.shape[1])) @ spread.T


def sample_factor_model(
    rng: np.random.Generator, n: int, w: Array, noise: Array | float
) -> tuple[Array, Array]:
    """z (n×k) and x = Wz + ε (n×d), where `noise` is σ² or the diagonal of Ψ."""
    z = rng.standard_normal((n, w.shape[1]))
    return z, z @ w.T + rng.standard_normal((n, len(w))) * np.sqrt(noise)


def random_loadings(rng: np.random.Generator, d: int, variances: Array) -> Array:
    """W (d×k) whose columns are at right angles, in random directions, and add these variances."""
    directions, _ = np.linalg.qr(rng.standard_normal((d, len(variances))))
    return np.asarray(directions * np.sqrt(variances))
