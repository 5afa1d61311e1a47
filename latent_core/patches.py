"""Small squares of photographs, and the bases that PCA and ICA learn from them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from latent_core.arrays import Array
from latent_core.moments import eigen_descending, mean_and_covariance
from latent_core.textbook.ica import fastica_step, iterate


def cut_patches(images: Array, side: int, n: int, rng: np.random.Generator) -> Array:
    """n random squares (n×side²) of `images` (m×height×width), each less its mean brightness."""
    windows = sliding_window_view(images, (side, side), axis=(1, 2))
    image, top, left = (rng.integers(size, size=n) for size in windows.shape[:3])
    x: Array = windows[image, top, left].reshape(n, -1)
    x -= x.mean(axis=1, keepdims=True)
    return x


def gaussian_twin(x: Array, rng: np.random.Generator) -> Array:
    """As many Gaussian rows as `x` has, drawn with its mean and covariance."""
    mean, S = mean_and_covariance(x)
    return rng.multivariate_normal(mean, S, len(x), method="eigh")


def from_pca_to_ica(x: Array, k: int, steps: int) -> Iterator[tuple[Array, Array]]:
    """A basis A (d×k) and its coefficients y (n×k): PCA's first, then after each FastICA step."""
    mean, S = mean_and_covariance(x)
    eigenvalues, U = eigen_descending(S)
    U, spreads = U[:, :k], np.sqrt(eigenvalues[:k])
    # Single precision is much quicker.
    white: NDArray[Any] = ((x - mean) @ (U / spreads)).astype(np.float32)
    for R in iterate(fastica_step, np.eye(k, dtype=np.float32), white, steps):
        yield (U * spreads) @ R.T, white @ R.T


def radii(tiles: Array) -> Array:
    """The root mean square distance of each tile's (…×side×side) energy from its centre."""
    energy = tiles**2 / (tiles**2).sum(axis=(-2, -1), keepdims=True)
    places = np.arange(tiles.shape[-1])
    margins = np.array([energy.sum(axis=-1), energy.sum(axis=-2)])
    return np.asarray(np.sqrt((margins @ places**2 - (margins @ places) ** 2).sum(axis=0)))
