"""Newton's method on the profile likelihood: few steps, even in a flat valley, but d³ each."""

import numpy as np

from latent_core.arrays import Array
from latent_core.fa.profile import LOWEST_UNIQUENESS, Solution, lead, profile_cost


def newton(
    r: Array,
    k: int,
    uniquenesses: Array,
    tolerance: float,
    floor: Array | float = LOWEST_UNIQUENESS,
) -> Solution:
    """Descend from `uniquenesses` until a step promises less than `tolerance`."""
    lowest = np.log(floor)
    theta = np.log(uniquenesses).clip(lowest, 0)
    cost, values, vectors = evaluate(r, k, theta)
    converged = False
    for _ in range(200):
        gradient, hessian = derivatives(k, values, vectors)
        step = _bounded_step(theta - lowest, gradient, hessian)
        promise = -gradient @ step
        length = min(1, 2 / max(np.abs(step).max(), 1))
        while True:
            trial = (theta + length * step).clip(lowest, 0)
            trial_cost, trial_values, trial_vectors = evaluate(r, k, trial)
            if trial_cost <= cost or length * promise < tolerance:
                break
            length /= 3
        theta, cost, values, vectors = trial, trial_cost, trial_values, trial_vectors
        if converged := bool(length * promise < tolerance):
            break
    w = np.exp(theta / 2)[:, None] * vectors[:, :k] * np.sqrt(np.maximum(values[:k] - 1, 0))
    return Solution(w, np.exp(theta), cost, converged, lead(values, k))


def evaluate(r: Array, k: int, theta: Array) -> tuple[float, Array, Array]:
    """The cost at θ, with the eigenvalues (falling) and eigenvectors of Ψ^-½ R Ψ^-½."""
    weights = np.exp(-theta / 2)
    values, vectors = np.linalg.eigh(r * weights * weights[:, None])
    return profile_cost(theta, values[-k:]), values[::-1], vectors[:, ::-1].copy()


def derivatives(k: int, values: Array, vectors: Array) -> tuple[Array, Array]:
    """The gradient and Hessian of the cost in θ, by first-order perturbation of eigenvectors."""
    used = int((values[:k] > 1).sum())
    dropped, rest = values[used:], vectors[:, used:]
    gradient = rest**2 @ (1 - dropped)
    hessian = ((rest * dropped) @ rest.T) * (rest @ rest.T)
    for value, vector in zip(values[:used], vectors.T, strict=False):
        coupling = (1 - dropped) * (value + dropped) / np.maximum(value - dropped, 1e-9)
        products = rest * vector[:, None]
        hessian += (products * coupling) @ products.T
    return gradient, hessian


def _bounded_step(room: Array, gradient: Array, hessian: Array) -> Array:
    """Newton's step in the variables that are not pressed against the lower bound."""
    free = (room > 1e-3) | (gradient < 0)
    step = np.where(free, 0, -room)
    curvatures, axes = np.linalg.eigh(hessian[free][:, free])
    # Making every curvature positive turns the step downhill at a saddle.
    step[free] = -axes @ (gradient[free] @ axes / np.maximum(np.abs(curvatures), 1e-7))
    return step
