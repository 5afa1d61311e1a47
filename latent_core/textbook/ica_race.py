"""Several ways of learning B from the same white data, all starting at B = I."""

from collections.abc import Iterable, Iterator
from functools import partial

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

FASTICA_STEPS = 30


def runners(x: Array, alpha: float, rng: np.random.Generator) -> dict[str, Iterator[Array]]:
    """Each rule's iterates. FastICA uses all of x in every step; the others use one row."""
    start, shuffled = np.eye(x.shape[1]), rng.permutation(x)
    plain = partial(bell_sejnowski_step, alpha=alpha)
    return {
        "shuffled": by_sample(plain, start, shuffled),
        "ordered": by_sample(plain, start, x),
        "nodet": by_sample(partial(step_without_determinant, alpha=alpha), start, shuffled),
        "natural": by_sample(partial(natural_gradient_step, alpha=alpha), start, shuffled[:, None]),
        "fastica": iterate(fastica_step, start, x, FASTICA_STEPS),
    }


def snapshots(iterates: Iterable[Array], steps: Iterable[int]) -> tuple[Array, int]:
    """B after each of `steps`, and the number of steps taken. A run that has ended stays put."""
    path = list(iterates)
    taken = len(path) - 1
    return np.array([path[min(step, taken)] for step in steps]), taken
