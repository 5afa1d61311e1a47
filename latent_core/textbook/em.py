"""EM for factor analysis, as the lessons derive it.

`s` is the sample covariance S, `w` is W (d×k), `noise` is the diagonal of Ψ and `gain` is K.
Leading axes hold separate problems, which are then solved side by side.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from latent_core.arrays import Array
from latent_core.gaussian import mean_log_likelihood

MStep: TypeAlias = Callable[[Array, Array, Array], tuple[Array, Array]]


def diagonal_matrix(entries: Array) -> Array:
    """Ψ from its diagonal."""
    return entries[..., None] * np.eye(entries.shape[-1])


def e_step(w: Array, noise: Array) -> tuple[Array, Array]:
    """K and V such that z given x is N(K(x − μ), V)."""
    c = w @ w.mT + diagonal_matrix(noise)
    gain = w.mT @ np.linalg.inv(c)
    v = np.eye(w.shape[-1]) - gain @ w
    return gain, v


def m_step(s: Array, gain: Array, v: Array) -> tuple[Array, Array]:
    """The W and Ψ that fit best if z given x is N(K(x − μ), V): a regression of x on z."""
    zx = gain @ s  # the mean of E[z](x − μ)ᵀ
    zz = v + zx @ gain.mT  # the mean of E[zzᵀ]
    w = zx.mT @ np.linalg.inv(zz)
    return w, np.linalg.diagonal(s - w @ zx)


def m_step_without_v(s: Array, gain: Array, v: Array) -> tuple[Array, Array]:
    """A tempting mistake: treat each posterior mean as if it were the true z."""
    return m_step(s, gain, 0 * v)


def em(
    s: Array, w: Array, noise: Array, maximise: MStep = m_step
) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Yield W and Ψ with their K and V, for ever: first the start, then each improvement."""
    while True:
        gain, v = e_step(w, noise)
        yield w, noise, gain, v
        w, noise = maximise(s, gain, v)


@dataclass(frozen=True)
class Run:
    """The iterates of `em`, stacked along a new first axis."""

    w: Array
    noise: Array
    gain: Array
    v: Array

    @property
    def shared(self) -> Array:
        """WWᵀ, the part of C that the factors explain."""
        return self.w @ self.w.mT

    @property
    def covariance(self) -> Array:
        return self.shared + diagonal_matrix(self.noise)

    def log_likelihoods(self, s: Array) -> Array:
        """Per row, at every iterate. All the problems must share this S."""
        stack = self.covariance
        each = [mean_log_likelihood(s, c) for c in stack.reshape(-1, *s.shape)]
        return np.reshape(each, stack.shape[:-2])

    def posterior_means(self, centred: Array) -> Array:
        """K(x − μ) for each row of `centred`, at every iterate (…×n×k)."""
        return centred @ self.gain.mT

    def at(self, index: Any) -> "Run":
        """The chosen iterates, or problems, as in indexing an array."""
        return Run(*(part[index] for part in vars(self).values()))

    def half_steps(self) -> "Run":
        """Start, E, M, E, M, …: an E-step renews only K and V, and an M-step only W and Ψ.

        Before the first E-step nothing is known of z, so K = 0 and V = I give its prior.
        """
        steps = np.arange(2 * len(self.w) - 1)
        model, beliefs = self.at(steps // 2), self.at((steps - 1) // 2)
        beliefs.gain[0], beliefs.v[0] = 0, np.eye(self.v.shape[-1])
        return Run(model.w, model.noise, beliefs.gain, beliefs.v)


def run_em(s: Array, w: Array, noise: Array, iterations: int, maximise: MStep = m_step) -> Run:
    """The start and every one of the next `iterations` iterates."""
    iterates = islice(em(s, w, noise, maximise), iterations + 1)
    return Run(*map(np.array, zip(*iterates, strict=True)))


def starting_noise(s: Array, w: Array) -> Array:
    """A Ψ to go with a guess for W: the rest of each variance, but a quarter of it at least."""
    rest: Array = s.diagonal() - (w**2).sum(axis=1)
    return rest.clip(s.diagonal() / 4)


def exact_loadings(s: Array, count: int = 24) -> Array:
    """In 2-D, some of the W (count×2) that give C = S: W₁W₂ = S₁₂, and Ψ makes up the rest."""
    first = np.geomspace(abs(s[0, 1]) / np.sqrt(s[1, 1]), np.sqrt(s[0, 0]), count)
    return np.column_stack([first, s[0, 1] / first])
