"""Maximise the ICA likelihood over every invertible B, for fixed source densities.

The method is L-BFGS on relative steps B ← (I + D)B, preconditioned by the Hessian that independent
sources would have, as in Ablin, Cardoso and Gramfort's Picard.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.ica.densities import SourceDensities
from latent_core.ica.signals import Signals, cross_products
from latent_core.moments import row_blocks

_MEMORY = 10
_LONGEST_STEP = 0.3
_SMALLEST_CURVATURE = 0.02  # turning two Gaussian sources into each other has none


@dataclass(frozen=True)
class Climb:
    unmixing: Array
    remaining: float  # the largest entry of the Newton step still to go, in standard errors
    passes: int


def climb(
    z: Signals,
    unmixing: Array,
    densities: SourceDensities,
    sample: Signals,
    *,
    tolerance: float,
    max_passes: int,
) -> Climb:
    """Climb from `unmixing` until the Newton step is within `tolerance` standard errors.

    `z` is white, with a last row of ones. `sample` holds some of its samples, from
    which the curvature is estimated once.
    """
    newton = _NewtonStep(unmixing.astype(np.float32) @ sample, densities)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
    gradient, passes = relative_gradient(z, unmixing, densities), 1
    previous = 0.0
    while True:
        remaining = float(np.sqrt(z.shape[1] * np.abs(gradient * newton(gradient)).max()))
        if passes >= max_passes:
            return Climb(unmixing, remaining, passes)
        step = -_quasi_newton_step(gradient, history, newton)
        step /= max(1.0, np.vecdot(step, step).max() ** 0.5 / _LONGEST_STEP)
        # Near the top a step leaves about the share that the last one left, which saves a pass.
        share_left = max(remaining / previous, 0.2) if remaining < previous else 1.0
        if remaining * share_left < tolerance:
            return Climb(unmixing + step @ unmixing, remaining * share_left, passes)
        previous = remaining
        while True:
            trial = unmixing + step @ unmixing
            trial_gradient = relative_gradient(z, trial, densities)
            passes += 1
            # The slopes at both ends tell whether the loss fell. In single precision they stay
            # accurate long after differences of the loss itself have drowned in rounding.
            before = np.vdot(gradient, step)
            after = np.vdot(trial_gradient, np.linalg.solve(np.eye(len(step)) + step, step))
            if after < -0.8 * before:
                break
            if passes >= max_passes:
                return Climb(unmixing, remaining, passes)
            step *= 0.4
        change = trial_gradient - gradient
        if (curvature := float(np.vdot(step, change))) > 0:
            history.append((step, change, curvature))
        else:
            history.clear()
        unmixing, gradient = trial, trial_gradient


def relative_gradient(z: Signals, unmixing: Array, densities: SourceDensities) -> Array:
    """E[ψ(y) yᵀ] − I for y = Bz: the gradient of the negative log-likelihood with respect to D.

    Because z is white, only the tanh in ψ needs a pass over the data.
    """
    k, n = len(unmixing), z.shape[1]
    affine = np.column_stack([unmixing, -densities.centre]) * densities.sharpness[:, None]
    to_argument = affine.astype(np.float32)
    products = np.zeros((k, k))
    for rows in row_blocks(n, k // 2, min_rows=512):
        block = to_argument @ z[:, rows]
        products += cross_products(np.tanh(block, out=block), z[:k, rows])
    scores = densities.slope[:, None] * unmixing + densities.bend[:, None] * products / n
    return np.asarray(scores @ unmixing.T - np.eye(k))


class _NewtonStep:
    """Solves with a Hessian that couples Dᵢⱼ to Dⱼᵢ only: blocks [[hᵢⱼ, 1], [1, hⱼᵢ]]."""

    def __init__(self, y: Signals, densities: SourceDensities) -> None:
        sharpness, centre = np.array([densities.sharpness, densities.centre], np.float32)[..., None]
        flatness = 1 - np.tanh(sharpness * (y - centre)) ** 2
        squares = y * y
        bent = (densities.bend * densities.sharpness)[:, None] * cross_products(flatness, squares)
        h = (np.outer(densities.slope, np.vecdot(y, y)) + bent) / y.shape[1]  # hᵢⱼ = E[ψᵢ′(yᵢ) yⱼ²]
        self.diagonal = np.maximum(np.diag(h) + 1, 0.5)
        smallest_eigenvalue = (h + h.T - np.sqrt((h - h.T) ** 2 + 4)) / 2
        self.h = h + np.maximum(_SMALLEST_CURVATURE - smallest_eigenvalue, 0)
        self.determinants = self.h * self.h.T - 1

    def __call__(self, gradient: Array) -> Array:
        step: Array = (self.h.T * gradient - gradient.T) / self.determinants
        np.fill_diagonal(step, gradient.diagonal() / self.diagonal)
        return step


def _quasi_newton_step(
    gradient: Array, history: deque[tuple[Array, Array, float]], newton: _NewtonStep
) -> Array:
    """L-BFGS's two loops: correct the Newton step by how the gradient changed on recent steps."""
    weights = []
    for step, change, curvature in reversed(history):
        weights.append(np.vdot(step, gradient) / curvature)
        gradient = gradient - weights[-1] * change
    result = newton(gradient)
    for (step, change, curvature), weight in zip(history, reversed(weights), strict=True):
        result += (weight - np.vdot(change, result) / curvature) * step
    return result
