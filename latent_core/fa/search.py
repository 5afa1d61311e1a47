"""FA's likelihood can have several peaks. Climb from several starts and keep the highest."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from latent_core.acceleration import affordable_steps
from latent_core.arrays import Array
from latent_core.eigen import SPARE_VECTORS
from latent_core.fa.correlation import Correlation
from latent_core.fa.newton import newton
from latent_core.fa.profile import LOWEST_UNIQUENESS, Solution
from latent_core.fa.subspace import alternate

LARGEST_NEWTON = 120  # columns
TOLERANCE = 1e-12  # in the cost, for each column


def climb(correlation: Correlation, k: int, start: Array, tolerance: float = TOLERANCE) -> Solution:
    """The nearest optimum: by cheap steps, and by Newton's if those do not settle soon."""
    root, matrix = correlation.root, correlation.matrix
    tolerance *= root.shape[1]
    if matrix is None or len(matrix) > LARGEST_NEWTON:
        steps = affordable_steps(root.size * (k + SPARE_VECTORS), 1000, 5e10)
        return alternate(root, k, start, tolerance, max(steps, 20))
    solution = alternate(root, k, start, tolerance, max_steps=16)
    return solution if solution.converged else newton(matrix, k, solution.uniquenesses, tolerance)


def find_optima(correlation: Correlation, k: int) -> list[Solution]:
    """The distinct local optima that the starts reach, best first."""
    optima: list[Solution] = []
    for start in islice(_starts(correlation.root.shape[1]), 10):
        solution = climb(correlation, k, start)
        if all(abs(solution.cost - known.cost) > 1e-7 for known in optima):
            optima.append(solution)
    return sorted(optima, key=lambda solution: solution.cost)


def _starts(d: int) -> Iterator[Array]:
    rng = np.random.default_rng(0)
    yield np.full(d, 0.5)
    while True:
        yield rng.uniform(LOWEST_UNIQUENESS, 1, d)
