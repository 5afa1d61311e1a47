"""Turning a white 2-D cloud, and measuring at each angle how far from Gaussian it looks."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import rel_entr

from latent_core.arrays import Array
from latent_core.textbook.ica_densities import log_cosh

__all__ = [
    "best_angle",
    "contrast_curve",
    "fourth_power",
    "joint_and_product",
    "log_cosh",
    "mutual_information",
    "noise_band",
]

Contrast: TypeAlias = Callable[[Array], Array]  # an even function G, applied cell by cell

# Quadrature for a standard normal ν: E f(ν) ≈ _WEIGHTS @ f(_NODES).
_NODES, _WEIGHTS = hermegauss(80)
_WEIGHTS /= _WEIGHTS.sum()


def fourth_power(y: Array) -> Array:
    """The G whose contrast is the excess kurtosis: 3 for Laplace, −1.2 for uniform."""
    return np.square(y * y)


def contrast_curve(white: Array, angles: Array, G: Contrast = fourth_power) -> Array:
    """E G(y) − E G(ν), for y the projection of `white` (n×2) at each angle and ν Gaussian."""
    if G is fourth_power and len(angles) > 5:
        # This curve holds only waves in 2θ and 4θ, so five angles fix all of it.
        knots = np.arange(5) * np.pi / 5
        gaps = angles[:, None] - knots
        shares: Array = (1 + 2 * np.cos(2 * gaps) + 2 * np.cos(4 * gaps)) / 5
        return shares @ contrast_curve(white, knots)
    y = np.array([np.cos(angles), np.sin(angles)]).T @ white.T
    return np.asarray(G(y).mean(axis=1) - _WEIGHTS @ G(_NODES))


def noise_band(n: int, G: Contrast = fourth_power, level: float = 0.95) -> float:
    """A Gaussian cloud's whole curve stays within ± this in about `level` of samples of size n."""
    # Whitening fixes the mean of y², so the part of G that lies along y² adds no noise.
    values, square = G(_NODES), _NODES**2 - 1
    variance = _WEIGHTS @ values**2 - (_WEIGHTS @ values) ** 2
    variance -= (_WEIGHTS @ (values * square)) ** 2 / 2
    # By Rice's formula, the curve crosses ±u standard errors about 2·exp(−u²/2) times.
    return float(np.sqrt(2 * np.log(2 / (1 - level)) * variance / n))


def best_angle(white: Array, G: Contrast = fourth_power, steps: int = 90) -> float:
    """The angle in [0, π/2) at which two perpendicular axes are together the least Gaussian."""
    angles = np.linspace(0, np.pi, 2 * steps, endpoint=False)
    first, second = contrast_curve(white, angles, G).reshape(2, steps)
    return float(angles[(first**2 + second**2).argmax()])


def joint_and_product(y: Array, edges: Array) -> tuple[Array, Array]:
    """The share of `y` (n×2) in each cell of a grid, and the product of its two marginals.

    The first index is y₁'s bin. Points beyond the `edges` count in the outermost cells.
    """
    inside = np.clip(y, edges[0], edges[-1])
    joint = np.histogram2d(inside[:, 0], inside[:, 1], bins=(edges, edges))[0] / len(y)
    return joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))


def mutual_information(y: Array, edges: Array) -> float:
    """KL(joint ‖ product of marginals) on the grid, in nats: near 0 only for independence."""
    return float(rel_entr(*joint_and_product(y, edges)).sum())
