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
