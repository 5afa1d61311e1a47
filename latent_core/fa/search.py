"""FA's likelihood can have several peaks. Climb from several starts and keep the highest."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from latent_core.acceleration import affordable_steps
from latent_core.arrays import Array
from latent_core.eigen import SPARE_VECTORS
from latent_core.fa.correlation import Correlation
from latent_core.fa.newton import newton
from latent_core.fa.profile import LOWEST_UNIQUENESS, Solution, at_bound
from latent_core.fa.subspace import alternate

LARGEST_NEWTON = 120  # columns
MOST_STARTS = 120
# Tolerances in the cost, for each column: to tell optima apart, and to finish the best one.
ROUGH = 1e-8
TOLERANCE = 1e-12


def find_optima(correlation: Correlation, k: int, most_starts: int = MOST_STARTS) -> list[Solution]:
    """The distinct local optima that the starts reach, best first."""
    rank, d = correlation.root.shape
    work = rank * d * (k + SPARE_VECTORS + (d if d <= LARGEST_NEWTON else 0))
    limit = min(most_starts, max(affordable_steps(work, most_starts, 2e7), 3 if work < 1e8 else 1))
    unexplained = correlation.unexplained()
    first = climb(correlation, k, unexplained * (1 - k / (2 * d)), TOLERANCE)  # R's start
    optima = [first]
    for tried, start in enumerate(islice(_starts(unexplained, optima), limit - 1), start=1):
        if tried >= _starts_needed(correlation, optima):
            break
        solution = climb(correlation, k, start, ROUGH)
        if all(abs(solution.cost - known.cost) > 30 * ROUGH * d for known in optima):
            optima.append(solution)
            optima.sort(key=lambda known: known.cost)
    if optima[0] is not first:
        optima[0] = climb(correlation, k, optima[0].uniquenesses, TOLERANCE)
    return optima


def climb(correlation: Correlation, k: int, start: Array, tolerance: float) -> Solution:
    """The nearest optimum: by cheap steps, and by Newton's if those do not settle soon."""
    root, matrix = correlation.root, correlation.matrix
    tolerance *= root.shape[1]
    if matrix is None or len(matrix) > LARGEST_NEWTON:
        steps = affordable_steps(root.size * (k + SPARE_VECTORS), 1000, 4e10)
        return alternate(root, k, start, tolerance, max(steps, 20))
    solution = alternate(root, k, start, tolerance, max_steps=16)
    return solution if solution.converged else newton(matrix, k, solution.uniquenesses, tolerance)


def _starts_needed(correlation: Correlation, optima: list[Solution]) -> int:
    """Rival peaks come from Heywood cases and from factors that barely beat the next in line."""
    best = optima[0]
    if best.cost - correlation.log_det - len(best.w) < 1e-6:
        return 1  # C = R: nothing fits better
    if len(optima) == 1 and not correlation.collinear.size:
        proper = not at_bound(best.uniquenesses).any()
        if best.lead > 10 and len(best.w) > LARGEST_NEWTON:
            return 1  # each factor rests on so many variables that none of them can steal it
        if proper and best.lead > 1.5:
            return 2 if best.lead > 10 else 8
    return 16 + 8 * len(optima)


def _starts(unexplained: Array, optima: list[Solution]) -> Iterator[Array]:
    """Uniquenesses to start from. `optima` is read as it grows, to search near the best so far."""
    d = len(unexplained)
    yield np.full(d, 0.5)
    rng = np.random.default_rng(0)
    # A rival peak often spends a factor on one variable. Try first those whose noise looks too
    # large beside what a regression on the others leaves.
    suspects = np.argsort(np.round(unexplained / optima[0].uniquenesses, 6), kind="stable")
    while True:
        for suspect in suspects:
            start = optima[0].uniquenesses.copy()
            start[at_bound(start) & (rng.random(d) < 0.3)] = 0.7
            start[suspect] = 0.9 if at_bound(start)[suspect] else LOWEST_UNIQUENESS
            yield start
            yield LOWEST_UNIQUENESS ** (rng.random(d) ** rng.choice([1, 3]))
