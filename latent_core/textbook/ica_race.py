"""Several ways of learning B from the same white data, all starting at B = I."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.ica import (
    bell_sejnowski_step,
    fastica_step,
    is_usable,
    iterate,
    natural_gradient_step,
    step_without_determinant,
)
from latent_core.textbook.ica_densities import SIGMOID

FASTICA_STEPS = 15


def runners(x: Array, rates: Sequence[float], rng: np.random.Generator) -> dict[str, list[Array]]:
    """Each rule's iterates at each rate. FastICA uses all of x in a step; the others one row."""
    start, shuffled = np.eye(x.shape[1]), rng.permutation(x)
    turns = islice(iterate(fastica_step, start, x, FASTICA_STEPS), 1, None)
    return {
        "shuffled": side_by_side(bell_sejnowski_step, shuffled, rates),
        "ordered": side_by_side(bell_sejnowski_step, x, rates),
        "nodet": side_by_side(step_without_determinant, shuffled, rates),
        "natural": side_by_side(natural_gradient_step, shuffled[:, None], rates),
        "fastica": [np.array([start, *(at_best_scale(B, x) for B in turns)])] * len(rates),
    }


def side_by_side(
    step: Callable[[Array, Array, Array], Array], samples: Array, rates: Sequence[float]
) -> list[Array]:
    """What `by_sample` would yield from B = I at each rate, in one pass over the samples."""
    alpha = np.reshape(rates, (-1, 1, 1))
    path = [np.tile(np.eye(samples.shape[-1]), (len(rates), 1, 1))]
    with np.errstate(all="ignore"):  # a run that overflows is cut short below
        for sample in samples:
            path.append(step(path[-1], sample, alpha))
    runs = np.stack(path, axis=1)
    return [run[np.logical_and.accumulate(is_usable(run))] for run in runs]


def at_best_scale(B: Array, x: Array) -> Array:
    """Each row at the length that the sigmoid likes best, where the mean of score(y) y is −1."""
    for _ in range(6):
        y = x @ B.T
        B = B / np.sqrt(-(SIGMOID.score(y) * y).mean(axis=0))[:, None]
    return B


def snapshots(iterates: Iterable[Array], steps: Iterable[int]) -> tuple[Array, int]:
    """B after each of `steps`, and the number of steps taken. A run that has ended stays put."""
    path = list(iterates)
    taken = len(path) - 1
    return np.array([path[min(step, taken)] for step in steps]), taken


def likelihoods(path: Array, x: Array) -> Array:
    """`log_likelihood` at each B of a path. Single precision is ample for a chart, and quicker."""
    y = np.matmul(path.reshape(-1, x.shape[1]), x.T, dtype=np.float32)
    sources = SIGMOID.log_density(y).mean(axis=1).reshape(len(path), -1).sum(axis=1)
    return np.asarray(sources + np.linalg.slogdet(path).logabsdet)
