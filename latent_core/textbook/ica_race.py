"""Several ways of learning B from the same white data, all starting at B = I."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.ica import (
    bell_sejnowski_step,
    by_sample,
    fastica_step,
    iterate,
    natural_gradient_step,
    step_without_determinant,
)
from latent_core.textbook.ica_densities import SIGMOID

FASTICA_STEPS = 15


def runners(x: Array, alpha: float, rng: np.random.Generator) -> dict[str, Iterator[Array]]:
    """Each rule's iterates. FastICA uses all of x in every step; the others use one row."""
    start, shuffled = np.eye(x.shape[1]), rng.permutation(x)
    plain = partial(bell_sejnowski_step, alpha=alpha)
    turns = iterate(fastica_step, start, x, FASTICA_STEPS)
    return {
        "shuffled": by_sample(plain, start, shuffled),
        "ordered": by_sample(plain, start, x),
        "nodet": by_sample(partial(step_without_determinant, alpha=alpha), start, shuffled),
        "natural": by_sample(partial(natural_gradient_step, alpha=alpha), start, shuffled[:, None]),
        "fastica": chain([start], (at_best_scale(B, x) for B in islice(turns, 1, None))),
    }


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
