"""FA's likelihood as a function of the uniquenesses ψ alone.

Given Ψ, the best W is PPCA's closed form with σ² = 1 for the matrix Ψ^-½ R Ψ^-½. With γ its top
k eigenvalues, raised to 1 where they are below, the cost log|C| + tr(C⁻¹R) becomes

    Σⱼ (log ψⱼ + 1/ψⱼ) + Σₘ (log γₘ + 1 − γₘ).

The solvers search over θ = log ψ.
"""

from typing import NamedTuple

import numpy as np

from latent_core.arrays import Array, Mask

LOWEST_UNIQUENESS = 0.005  # as in R's factanal
LOWEST_THETA = float(np.log(LOWEST_UNIQUENESS))


class Solution(NamedTuple):
    """A local optimum for standardised data. WᵀΨ⁻¹W is diagonal."""

    w: Array
    uniquenesses: Array
    cost: float
    converged: bool
    lead: float  # of the weakest factor over the next in line


def profile_cost(theta: Array, top_values: Array) -> float:
    """The cost at θ, given the top k eigenvalues there."""
    gamma = np.maximum(top_values, 1)
    return float((theta + np.exp(-theta)).sum() + (np.log(gamma) + 1 - gamma).sum())


def lead(values: Array, k: int) -> float:
    """How many times stronger factor k is than the next would be, from falling eigenvalues."""
    return float((values[k - 1] - 1) / max(values[k] - 1, 1e-9))


def at_bound(uniquenesses: Array) -> Mask:
    """Which variables are Heywood cases: their noise would fall further if it were allowed to."""
    return uniquenesses <= LOWEST_UNIQUENESS * (1 + 1e-4)
