"""Alternate a step towards the best subspace with an update of the noise.

A step costs two thin products with the root Z of R, so no d×d matrix is needed. It works in the
space of Z's rows, where ZΨ⁻¹Zᵀ has the same eigenvalues as Ψ^-½ R Ψ^-½.
"""

import numpy as np

from latent_core.acceleration import descend
from latent_core.arrays import Array
from latent_core.eigen import SPARE_VECTORS
from latent_core.fa.profile import LOWEST_THETA, LOWEST_UNIQUENESS, Solution, lead, profile_cost


def alternate(
    root: Array, k: int, uniquenesses: Array, tolerance: float, max_steps: int
) -> Solution:
    """Descend from `uniquenesses` until the cost falls by less than `tolerance`."""
    rank, d = root.shape
    width = k + SPARE_VECTORS
    tracked = rank > 2 * width  # otherwise all of Z is cheaper than a part of it

    def refine(projected: Array, psi: Array) -> Array:
        """One step of subspace iteration: from UᵀZ for an orthonormal U, to that of a better U."""
        return np.asarray(np.linalg.qr(root @ (projected / psi).T)[0].T @ root)

    if tracked:
        # Seeded random directions among the variables, so the order of the rows cannot matter.
        random = np.random.default_rng(0).random((width, d)) - 0.5
        projected = refine(refine(random, uniquenesses), uniquenesses)
    else:
        projected = np.vstack([root, np.zeros((max(k + 1 - rank, 0), d))])

    def best_loadings(theta: Array) -> tuple[float, Array, Array]:
        nonlocal projected
        psi = np.exp(theta)
        if tracked:
            projected = refine(projected, psi)
        values, vectors = np.linalg.eigh((projected / psi) @ projected.T)
        gamma = np.maximum(values[: -k - 1 : -1], 1)
        w = projected.T @ (vectors[:, : -k - 1 : -1] * np.sqrt(1 - 1 / gamma))
        return profile_cost(theta, gamma), w, values[::-1]

    def step(theta: Array) -> tuple[float, Array]:
        theta = theta.clip(LOWEST_THETA, 0)
        cost, w, values = best_loadings(theta)
        squares = w**2
        unexplained = np.maximum(1 - squares @ np.ones(k), LOWEST_UNIQUENESS / 2)
        # ψ ← 1 − ‖w‖² crawls for a variable that pins a factor down, so its stride is longer.
        leverage = squares @ (1 / np.maximum(values[:k], 1)) * np.exp(-theta)
        stride = (np.log(unexplained) - theta) / np.maximum(1 - leverage, 0.01)
        return cost, (theta + stride.clip(-1, 3)).clip(LOWEST_THETA, 0)

    end = descend(step, np.log(uniquenesses), tolerance=tolerance, max_steps=max_steps)
    theta = end.point.clip(LOWEST_THETA, 0)
    cost, w, values = best_loadings(theta)
    return Solution(w, np.exp(theta), cost, end.converged, lead(values, k))
