"""PCA as the lessons derive it. Rows of `x` are samples, and variances have the divisor n."""

import numpy as np

from latent_core.arrays import Array, Indices, Mask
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


def second_moment(x: Array, centre: Array) -> Array:
    """The mean of (x − centre)(x − centre)ᵀ, which is S if the centre is the sample mean."""
    return (x - centre).T @ (x - centre) / len(x)


def axes_by_eigenvectors(x: Array, centre: Array) -> tuple[Array, Array]:
    """λ and U of S = (x − centre)ᵀ(x − centre) / n, which is the covariance if centre = μ."""
    return eigen_descending(second_moment(x, centre))


def axes_by_svd(x: Array, centre: Array) -> tuple[Array, Array]:
    """The same λ and U from the singular values and right singular vectors of the data."""
    _, singular_values, u_transposed = np.linalg.svd(x - centre, full_matrices=False)
    return singular_values**2 / len(x), fix_signs(u_transposed.T)


def regression_directions(x: Array, centre: Array) -> tuple[Array, Array]:
    """Unit vectors along the least-squares lines for x₂ from x₁, and for x₁ from x₂."""
    s = second_moment(x, centre)
    # The slope of x₂ on x₁ is S₁₂ / S₁₁, so that line runs along the first row of S.
    first, second = s / np.linalg.norm(s, axis=1, keepdims=True).clip(1e-300)
    return first, second


def standardise(x: Array) -> Array:
    """Give every column mean 0 and variance 1. `x` may be a stack of tables."""
    return np.asarray((x - x.mean(axis=-2, keepdims=True)) / x.std(axis=-2, keepdims=True))


def class_gap(scores: Array, in_first: Mask) -> Array:
    """The distance between two classes' mean scores (…×n), in standard deviations within them."""
    first, second = scores[..., in_first], scores[..., ~in_first]
    within = np.sqrt((first.var(axis=-1) + second.var(axis=-1)) / 2)
    return np.asarray(np.abs(first.mean(axis=-1) - second.mean(axis=-1)) / within)


def scree(x: Array) -> Array:
    """The eigenvalues of the correlation matrix, largest first, of a table or a stack of them."""
    z = standardise(x)
    return np.asarray(np.linalg.eigvalsh(z.mT @ z / x.shape[-2])[..., ::-1], dtype=np.float64)


def noise_ceiling(rng: np.random.Generator, n: int, d: int, tables: int = 400) -> Array:
    """For each eigenvalue, the level that 95% of n×d tables of pure noise stay below."""
    return np.quantile(scree(rng.standard_normal((tables, n, d))), 0.95, axis=0)


def count_above(eigenvalues: Array, bar: Array | float) -> Indices:
    """How many eigenvalues clear the bar before the first that does not."""
    return np.asarray(np.cumprod(eigenvalues > bar, axis=-1).sum(axis=-1))


def rebuild(x: Array, mean: Array, u: Array) -> Array:
    """`x` rebuilt from its first k scores, for k = 0, …, d: each k adds one term to the last."""
    scores = (x - mean) @ u
    terms = scores.T[:, :, None] * u.T[:, None, :]
    return np.asarray(mean + np.insert(terms, 0, 0, axis=0).cumsum(axis=0))
