"""Why the likelihood lines C's axes up with S's: tr(C⁻¹S) is a blend of pairings.

A pairing is a permutation: it sends C's axis i to S's axis `pairing[i]`.
"""

from itertools import permutations
from typing import TypeAlias

import numpy as np

from latent_core.arrays import Array

Pairing: TypeAlias = tuple[int, ...]


def covariance_along(v: Array, variances: Array) -> Array:
    """C = V diag(c) Vᵀ, for one set of axes V or a stack of them."""
    return (v * variances) @ v.mT


def misfit(c: Array, s: Array) -> Array:
    """tr(C⁻¹S), the only part of the log-likelihood that turning C can change."""
    return np.asarray(np.linalg.trace(np.linalg.solve(c, s)), dtype=np.float64)


def overlaps(v: Array, u: Array) -> Array:
    """Pᵢⱼ = (vᵢᵀuⱼ)², for axes in the columns of V and U. Every row and column adds up to 1."""
    return np.asarray((v.mT @ u) ** 2)


def pairing_costs(variances: Array, eigenvalues: Array) -> dict[Pairing, float]:
    """tr(C⁻¹S) for each way to lay C's axes exactly on S's."""
    return {
        pairing: float((eigenvalues[list(pairing)] / variances).sum())
        for pairing in permutations(range(len(variances)))
    }


def birkhoff(p: Array) -> dict[Pairing, float]:
    """Weights that add up to 1 and blend permutation matrices into the doubly stochastic P."""
    rest, rows = p.copy(), np.arange(len(p))
    weights = {}
    while rest.max() > 1e-9:
        # Peel off as much of one pairing as fits. That leaves at least one more zero.
        room = {pairing: rest[rows, pairing].min() for pairing in permutations(range(len(p)))}
        best = max(room, key=lambda pairing: room[pairing])
        if room[best] <= 0:
            break
        weights[best] = float(room[best])
        rest[rows, best] -= room[best]
    return weights
