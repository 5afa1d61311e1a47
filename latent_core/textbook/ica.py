"""ICA as the lessons derive it: x = As, and y = Bx recovers s.

Rows of x (n×d) are samples, so y = x @ B.T. Each `*_step` returns the next B, and `iterate` or
`by_sample` repeats one, yielding every B. The data must have mean 0; `whiten` sees to that.
The steps with a learning rate also take a stack of Bs and rates, to try many rates at once.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import TypeAlias

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.errors import InputError
from latent_core.moments import eigen_descending, mean_and_covariance
from latent_core.textbook.ica_densities import FLAT, PEAKED, SIGMOID, Density

Step: TypeAlias = Callable[[Array, Array], Array]  # (B, data) to the next B
Rate: TypeAlias = float | Array

_RUNAWAY = 1e12


def whiten(x: Array) -> tuple[Array, Array]:
    """The data with mean 0 and covariance I, and the matrix Λ^(−½) Uᵀ that makes them so."""
    mean, S = mean_and_covariance(x)
    eigenvalues, U = eigen_descending(S)
    if eigenvalues[-1] <= 1e-12 * eigenvalues[0]:
        raise InputError("One mixture is a combination of the others. Make them differ more.")
    whitening = (U / np.sqrt(eigenvalues)).T
    return (x - mean) @ whitening.T, whitening


def log_density(B: Array, x: Array, density: Density = SIGMOID) -> Array:
    """The change of variables, for each row: log p(x) = Σⱼ log p(bⱼᵀx) + log|det B|."""
    return np.asarray(density.log_density(x @ B.T).sum(axis=1) + np.linalg.slogdet(B).logabsdet)


def log_likelihood(B: Array, x: Array, density: Density = SIGMOID) -> float:
    """The mean of log p(x) over the rows."""
    return float(log_density(B, x, density).mean())


def gradient(B: Array, x: Array, density: Density = SIGMOID) -> Array:
    """The gradient of `log_likelihood` with respect to B: the mean of score(Bx) xᵀ, plus B⁻ᵀ."""
    return density.score(x @ B.T).T @ x / len(x) + np.linalg.inv(B).T


def bell_sejnowski_step(B: Array, x: Array, alpha: Rate, density: Density = SIGMOID) -> Array:
    """Learn from one sample x (d). With the sigmoid g, the score is 1 − 2g."""
    uphill: Array = np.multiply.outer(density.score(B @ x), x) + np.linalg.inv(B).mT
    return B + alpha * uphill


def step_without_determinant(B: Array, x: Array, alpha: Rate, density: Density = SIGMOID) -> Array:
    """Bell and Sejnowski's step without B⁻ᵀ. Nothing then stops B from shrinking to 0."""
    return np.asarray(B + alpha * np.multiply.outer(density.score(B @ x), x))


def natural_gradient_step(B: Array, x: Array, alpha: Rate, density: Density = SIGMOID) -> Array:
    """Step along the gradient times BᵀB, which needs no inverse. Uses every row of x."""
    y = x @ B.mT
    return B + alpha * (B + density.score(y).mT @ y @ B / len(x))


def is_peaked(y: Array) -> Array:
    """For each column, whether it is more peaked than a Gaussian, for which the sides are equal."""
    tanh = np.tanh(y)
    return np.asarray((1 - tanh**2).mean(axis=0) * (y**2).mean(axis=0) > (tanh * y).mean(axis=0))


def extended_infomax_step(B: Array, x: Array, alpha: float) -> Array:
    """A natural-gradient step in which each source takes the density that suits it now."""
    y = x @ B.T
    scores = np.where(is_peaked(y), PEAKED.score(y), FLAT.score(y))
    return B + alpha * (np.eye(len(B)) + scores.T @ y / len(y)) @ B


def extended_log_likelihood(B: Array, x: Array) -> float:
    """The mean of log p(x) under the densities that extended Infomax would choose at B."""
    y = x @ B.T
    sources = np.where(is_peaked(y), PEAKED.log_density(y), FLAT.log_density(y))
    return float(sources.sum(axis=1).mean() + np.linalg.slogdet(B).logabsdet)


def fastica_step(B: Array, x: Array) -> Array:
    """For white x: b ← E[x tanh(bᵀx)] − E[tanh′(bᵀx)] b for each row, then the nearest rotation."""
    tanh = np.tanh(x @ B.T)
    moved = tanh.T @ x / len(x) - (1 - tanh**2).mean(axis=0)[:, None] * B
    moved[np.vecdot(moved, B) < 0] *= -1  # a source's sign is free; keep it from flipping
    left, _, right = np.linalg.svd(moved)
    return np.asarray(left @ right)


def iterate(step: Step, B: Array, x: Array, steps: int) -> Iterator[Array]:
    """B, then the result of each of `steps` steps on all the rows."""
    return by_sample(step, B, repeat(x, steps))


def by_sample(step: Step, B: Array, samples: Iterable[Array]) -> Iterator[Array]:
    """B, then the result of one step per sample, in the order given.

    Too large a learning rate ends the run early, when B is about to overflow or turn singular.
    """
    yield B
    for sample in samples:
        B = step(B, sample)
        if not is_usable(B):
            return
        yield B


def is_usable(B: Array) -> Mask:
    """Whether B, or each of a stack, has neither run away nor turned singular."""
    with np.errstate(all="ignore"):
        return np.asarray((np.abs(B).max(axis=(-2, -1)) < _RUNAWAY) & (np.linalg.det(B) != 0))
