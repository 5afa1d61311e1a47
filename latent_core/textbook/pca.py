"""PCA as the lessons derive it. Rows of `x` are samples, and variances have the divisor n."""

import numpy as np

from latent_core.arrays import Array
from latent_core.moments import eigen_descending, fix_signs


def project(x: Array, centre: Array, u: Array) -> Array:
    """The nearest points to `x` on the flat through `centre` along the orthonormal columns of U."""
    return centre + (x - centre) @ u @ u.mT


def kept_and_lost(x: Array, centre: Array, u: Array) -> tuple[Array, Array]:
    """Mean squared distances from the centre to each projection, and from there to its point."""
    projections = project(x, centre, u)
    kept = ((projections - centre) ** 2).sum(axis=-1).mean(axis=-1)
    lost = ((x - projections) ** 2).sum(axis=-1).mean(axis=-1)
    return kept, lost


def axes_by_eigenvectors(x: Array, centre: Array) -> tuple[Array, Array]:
    """λ and U of S = (x − centre)ᵀ(x − centre) / n, which is the covariance if centre = μ."""
    s = (x - centre).T @ (x - centre) / len(x)
    return eigen_descending(s)


def axes_by_svd(x: Array, centre: Array) -> tuple[Array, Array]:
    """The same λ and U from the singular values and right singular vectors of the data."""
    _, singular_values, u_transposed = np.linalg.svd(x - centre, full_matrices=False)
    return singular_values**2 / len(x), fix_signs(u_transposed.T)


def regression_directions(x: Array, centre: Array) -> tuple[Array, Array]:
    """Unit vectors along the least-squares lines for x₂ from x₁, and for x₁ from x₂."""
    s = (x - centre).T @ (x - centre)
    # The slope of x₂ on x₁ is S₁₂ / S₁₁, so that line runs along the first row of S.
    first, second = s / np.linalg.norm(s, axis=1, keepdims=True).clip(1e-300)
    return first, second
