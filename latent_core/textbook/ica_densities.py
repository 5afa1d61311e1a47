"""The source densities that the ICA lessons assume, each with its CDF g and its score."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from latent_core.arrays import Array


@dataclass(frozen=True)
class Density:
    """Three functions of a source's value, each applied cell by cell."""

    name: str
    cdf: Callable[[Array], Array]  # g
    log_density: Callable[[Array], Array]  # log p, where p = g′
    score: Callable[[Array], Array]  # (log p)′

    def pdf(self, y: Array) -> Array:
        return np.exp(self.log_density(y))


def log_cosh(y: Array) -> Array:
    """log cosh y, without overflow."""
    return np.asarray(np.abs(y) + np.log1p(np.exp(-2 * np.abs(y))) - math.log(2))


def _log_normal(y: Array) -> Array:
    return np.asarray(-(y**2 + np.log(2 * np.pi)) / 2)


# Bell and Sejnowski's choice. It is more peaked than a Gaussian, as speech is.
SIGMOID = Density(
    "sigmoid",
    cdf=expit,
    log_density=lambda y: -2 * log_cosh(y / 2) - math.log(4),
    score=lambda y: 1 - 2 * expit(y),
)

LAPLACE = Density(
    "Laplace",
    cdf=lambda y: 0.5 - np.sign(y) * np.expm1(-np.abs(y)) / 2,
    log_density=lambda y: -np.abs(y) - np.log(2),
    score=lambda y: -np.sign(y),
)

GAUSSIAN = Density("Gaussian", cdf=ndtr, log_density=_log_normal, score=lambda y: -y)

# Uniform on [0, 1], for the change of variables. With no slope, it gives nothing to climb.
UNIFORM = Density(
    "uniform",
    cdf=lambda y: np.clip(y, 0, 1),
    log_density=lambda y: np.where((y >= 0) & (y <= 1), 0.0, -np.inf),
    score=np.zeros_like,
)

# Extended Infomax switches between the next two. This one is a Gaussian times cosh y, which is an
# equal mixture of N(−1, 1) and N(1, 1).
FLAT = Density(
    "flat",
    cdf=lambda y: (ndtr(y - 1) + ndtr(y + 1)) / 2,
    log_density=lambda y: _log_normal(y) + log_cosh(y) - 0.5,
    score=lambda y: np.tanh(y) - y,
)

# A Gaussian divided by cosh y has no closed-form integral, so it is summed over thin strips.
_EDGES, _STRIP = np.linspace(-8, 8, 8001, retstep=True)
_MIDDLES = _EDGES[:-1] + _STRIP / 2
_AREAS = np.append(0, np.cumsum(np.exp(_log_normal(_MIDDLES) - log_cosh(_MIDDLES))) * _STRIP)
PEAKED = Density(
    "peaked",
    cdf=lambda y: np.interp(y, _EDGES, _AREAS / _AREAS[-1]),
    log_density=lambda y: _log_normal(y) - log_cosh(y) - np.log(_AREAS[-1]),
    score=lambda y: -np.tanh(y) - y,
)
