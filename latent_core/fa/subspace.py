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
    tracked = rank > 3 * width  # otherwise all of Z is as cheap as a part of it
    if tracked:
        # Seeded random directions among the variables, so the order of the rows cannot matter.
        projected = _refine(root, np.random.default_rng(0).random((width, d)) - 0.5, uniquenesses)
    else:
        projected = np.vstack([root, np.zeros((max(k + 1 - rank, 0), d))])
    latest = Solution(np.zeros((d, k)), uniquenesses, np.inf, False, 0.0)

    def step(theta: Array) -> tuple[float, Array]:
        nonlocal projected, latest
        theta = theta.clip(LOWEST_THETA, 0)
        psi = np.exp(theta)
        if tracked:
            projected = _refine(root, projected, psi)
        values, vectors = np.linalg.eigh((projected / psi) @ projected.T)
        gamma = np.maximum(values[: -k - 1 : -1], 1)
        w = ((vectors[:, : -k - 1 : -1] * np.sqrt(1 - 1 / gamma)).T @ projected).T
        latest = Solution(w, psi, profile_cost(theta, gamma), False, lead(values[::-1], k))

        squares = w**2
        unexplained = np.maximum(1 - squares @ np.ones(k), LOWEST_UNIQUENESS / 2)
        # ψ ← 1 − ‖w‖² crawls for a variable that pins a factor down, so its stride is longer.
        leverage = squares @ (1 / gamma) / psi
        stride = (np.log(unexplained) - theta) / np.maximum(1 - leverage, 0.01)
        return latest.cost, (theta + stride.clip(-2, 3)).clip(LOWEST_THETA, 0)

    # A descent ends at the last point that it evaluated.
    end = descend(step, np.log(uniquenesses), tolerance=tolerance, max_steps=max_steps)
    return latest._replace(converged=end.converged)


def _refine(root: Array, projected: Array, psi: Array) -> Array:
    """One step of subspace iteration: from UᵀZ for an orthonormal U, to that of a better U."""
    return np.asarray(np.linalg.qr(root @ (projected / psi).T)[0].T @ root)
