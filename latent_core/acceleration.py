"""Run a slowly converging descent, such as EM, in far fewer steps.

The method is SQUAREM (Varadhan and Roland 2008): two steps show the direction and the rate of
convergence, which suggest a long jump. A jump is kept only if it lowers the cost.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from latent_core.arrays import Array

Step = Callable[[Array], tuple[float, Array]]


class Descent(NamedTuple):
    """Where a descent ended, the cost there, and whether it had stopped falling."""

    point: Array
    cost: float
    converged: bool


def descend(step: Step, start: Array, *, tolerance: float, max_steps: int) -> Descent:
    """Repeat `step`, which returns the cost at a point and a better point, until it stalls."""
    point, longest_jump = start, 4.0
    cost, first = step(point)
    for _ in range(max_steps // 2):
        first_cost, second = step(first)
        if abs(cost - first_cost) <= tolerance / longest_jump:
            return Descent(first, first_cost, True)
        velocity, bend = first - point, second - 2 * first + point
        ratio = np.linalg.norm(velocity) / max(float(np.linalg.norm(bend)), 1e-150)
        length = float(np.clip(ratio, 1, longest_jump))
        jump = point + 2 * length * velocity + length**2 * bend  # a length of 1 gives `second`
        jump_cost, after_jump = _attempt(step, jump)
        if jump_cost <= first_cost:
            longest_jump = min(longest_jump * (4 if length == longest_jump else 1), 1024)
        else:
            longest_jump = max(length / 2, 2)
            jump, (jump_cost, after_jump) = second, step(second)
        if abs(cost - jump_cost) <= tolerance:
            return Descent(jump, jump_cost, True)
        point, cost, first = jump, jump_cost, after_jump
    return Descent(point, cost, False)


def affordable_steps(operations_per_step: float, most: int, budget: float = 1e11) -> int:
    """How many steps fit into a budget of arithmetic. A clock would make results vary."""
    return int(min(most, budget / operations_per_step))


def _attempt(step: Step, point: Array) -> tuple[float, Array]:
    """A jump can land where the model is not defined; that counts as an infinite cost."""
    try:
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            return step(point)
    except (FloatingPointError, np.linalg.LinAlgError):
        return np.inf, point
