"""Seeded synthetic sources, and the mixing of them. Rows are samples.

Every source has mean 0 and variance 1 in the population, so only its shape tells it apart.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import ArrayLike
from scipy.linalg import solve_banded
from scipy.special import log_ndtr, ndtr

from latent_core.arrays import Array
from latent_core.errors import InputError

# Each shape is an increasing function of one standard normal draw. A sample therefore keeps its
# rank from shape to shape, which is what lets `morph` move it smoothly.
_FROM_GAUSSIAN: dict[str, Callable[[Array], Array]] = {
    "uniform": lambda z: np.sqrt(12) * (ndtr(z) - 0.5),
    "laplace": lambda z: -np.sign(z) * (np.log(2) + log_ndtr(-np.abs(z))) / np.sqrt(2),
    "gaussian": lambda z: z,
    "skewed": lambda z: -log_ndtr(-z) - 1,  # an exponential, moved to mean 0
}
KINDS = tuple(_FROM_GAUSSIAN)


def draw(kinds: Sequence[str], n: int, *, seed: int = 0, autocorrelation: ArrayLike = 0.0) -> Array:
    """Independent sources (n×k), one for each of `kinds`: uniform, laplace, gaussian or skewed.

    `autocorrelation` is one number, or one per source: the coefficient of the Gaussian AR(1)
    process that is bent into the source's shape.
    """
    gaussian = np.random.default_rng(seed).standard_normal((n, len(kinds)))
    coefficients = np.broadcast_to(np.asarray(autocorrelation, dtype=float), len(kinds))
    return np.column_stack(
        [
            _shape(kind)(_autoregress(noise, coefficient))
            for kind, noise, coefficient in zip(kinds, gaussian.T, coefficients, strict=True)
        ]
    )


def coefficient_for(kind: str, autocorrelation: float) -> float:
    """What to ask of `draw` so that the source itself has this autocorrelation at lag 1.

    Bending a Gaussian process into another shape weakens its autocorrelation a little.
    """
    nodes, weights = hermegauss(40)
    coefficients = np.linspace(-1, 1, 81)[:, None, None]
    now, shape = nodes[:, None], _shape(kind)
    following = coefficients * now + np.sqrt(1 - coefficients**2) * nodes
    achieved = (shape(now) * shape(following)) @ weights @ weights / weights.sum() ** 2
    return float(np.interp(autocorrelation, achieved, coefficients.ravel()))


def morph(kind: str, amount: float, n: int, k: int = 2, *, seed: int = 0) -> Array:
    """Sources (n×k) of one `kind` at `amount` 0, Gaussian at 1; each sample moves smoothly."""
    return bend(draw(["gaussian"] * k, n, seed=seed), kind, [amount])[0, ...]


def bend(gaussian: Array, kind: str, amounts: ArrayLike) -> Array:
    """Standard normal values bent into `kind`, then moved each of `amounts` of the way back.

    The result has a leading axis for the amounts, and variance 1 at each of them.
    """
    shape, back = _shape(kind), np.asarray(amounts, dtype=float)

    def blend(z: Array) -> Array:
        return np.asarray(np.multiply.outer(1 - back, shape(z)) + np.multiply.outer(back, z))

    grid = np.linspace(-8, 8, 3201)
    variances = np.average(blend(grid) ** 2, axis=1, weights=np.exp(-(grid**2) / 2))
    return np.asarray((blend(gaussian).T / np.sqrt(variances)).T)


def mix(sources: Array, mixing: ArrayLike) -> Array:
    """x = As for every row: sources (n×k) and A (d×k) give mixtures (n×d)."""
    return np.asarray(sources @ np.asarray(mixing, dtype=float).T)


def random_mixing(k: int, *, seed: int = 0, condition: float = 3.0) -> Array:
    """A random k×k mixing matrix whose singular values run from 1 down to 1/`condition`."""
    left, _, right = np.linalg.svd(np.random.default_rng(seed).standard_normal((k, k)))
    mixing: Array = (left * np.geomspace(1, 1 / condition, k)) @ right
    return mixing


def rotation(angle: float) -> Array:
    """The 2×2 matrix that turns a column vector anticlockwise by `angle` radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def _shape(kind: str) -> Callable[[Array], Array]:
    if kind not in KINDS:
        raise InputError(f"There is no source of kind {kind!r}. Choose from {', '.join(KINDS)}.")
    return _FROM_GAUSSIAN[kind]


def _autoregress(noise: Array, coefficient: float) -> Array:
    """The stationary unit-variance process z[t] = a z[t−1] + √(1 − a²) noise[t]."""
    if not -1 < coefficient < 1:
        raise InputError(f"An autocorrelation must lie between −1 and 1, not at {coefficient}.")
    if coefficient == 0:
        return noise
    innovations = np.concatenate([noise[:1], np.sqrt(1 - coefficient**2) * noise[1:]])
    bands = np.repeat([[1.0], [-coefficient]], len(noise), axis=1)
    return np.asarray(solve_banded((1, 0), bands, innovations), dtype=float)
