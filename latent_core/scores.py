"""How well a separation recovered known sources.

The global matrix G = BA maps sources to estimates: row i says how much of each source estimate i
holds. It is a scaled permutation exactly when the separation is perfect.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError

# Ratios are held within ±120 dB, past 16-bit sound, so that a perfect result can be drawn.
_SMALLEST_SHARE = 1e-12
# Two sources turned at random: the mean of cos²θ up to 45° is ½ + 1/π, and the rest interferes.
GUESS_DB = float(10 * np.log10((np.pi + 2) / (np.pi - 2)))


def amari_error(global_matrix: ArrayLike) -> float:
    """0 for a scaled permutation, up to 1 when every estimate holds all sources equally."""
    size = np.maximum(np.abs(np.asarray(global_matrix, dtype=float)), np.finfo(float).tiny)
    rows, columns = size.shape
    excess = (size / size.max(axis=1, keepdims=True)).sum() - rows
    excess += (size / size.max(axis=0)).sum() - columns
    return float(excess / max(2 * size.size - rows - columns, 1))


@dataclass(frozen=True)
class Match:
    """Source j is best met by estimate `order[j]` times `scales[j]`, whose sign undoes a flip."""

    order: Indices
    scales: Array
    correlations: Array  # absolute, per source
    aligned: Array  # n×k: the estimates in the sources' order, sign and scale


def match_sources(estimates: Array, sources: Array) -> Match:
    """Pair each source (n×k) with its own estimate (n×m, m ≥ k), by absolute correlation."""
    estimated, true = estimates - estimates.mean(axis=0), sources - sources.mean(axis=0)
    products = estimated.T @ true
    energies = (estimated**2).sum(axis=0)
    correlations = np.abs(_divide(products, np.sqrt(np.outer(energies, (true**2).sum(axis=0)))))
    order = _assign(correlations)
    pairs = order, np.arange(len(order))
    scales = _divide(products[pairs], energies[order])
    aligned = estimated[:, order] * scales + sources.mean(axis=0)
    return Match(order, scales, correlations[pairs], aligned)


def sir_db(global_matrix: ArrayLike, variances: ArrayLike = 1.0) -> Array:
    """Each source's signal-to-interference ratio in its own estimate, in the sources' order.

    `variances` are the sources' powers, if they are not all equal.
    """
    shares = _power_shares(global_matrix, variances)
    order = _assign(shares)
    return _decibels(shares[order, np.arange(len(order))])


def pooled_db(sirs: Array) -> Array:
    """One SIR for many trials (the first axis), from their mean share of interference."""
    return _decibels((1 / (1 + 10 ** (-sirs / 10))).mean(axis=0))


def in_source_order(global_matrix: Array) -> Array:
    """G with its rows reordered and flipped, so that row j estimates +sⱼ."""
    rows = global_matrix[_assign(_power_shares(global_matrix, 1.0))]
    return np.asarray(rows * np.where(np.diag(rows) < 0, -1, 1)[:, None])


def best_microphone_sir_db(mixing: ArrayLike, variances: ArrayLike = 1.0) -> Array:
    """Each source's signal-to-interference ratio in the mixture where it is clearest."""
    return _decibels(_power_shares(mixing, variances).max(axis=0))


def loudest_source(matrix: ArrayLike) -> tuple[Indices, Array]:
    """For each row of A or BA (…×k), which of equally loud sources leads it, and by what SIR."""
    shares = _power_shares(matrix, 1.0)
    return shares.argmax(axis=-1), _decibels(shares.max(axis=-1))


def sir_gain_db(unmixing: Array, mixing: Array, variances: ArrayLike = 1.0) -> Array:
    """How much clearer each source is after unmixing than at its best microphone."""
    return sir_db(unmixing @ mixing, variances) - best_microphone_sir_db(mixing, variances)


def _power_shares(matrix: ArrayLike, variances: ArrayLike) -> Array:
    powers = np.asarray(matrix, dtype=float) ** 2 * np.asarray(variances, dtype=float)
    return _divide(powers, powers.sum(axis=-1, keepdims=True))


def _decibels(shares: Array) -> Array:
    signal, interference = np.maximum([shares, 1 - shares], _SMALLEST_SHARE)
    return np.asarray(10 * np.log10(signal / interference))


def _assign(affinity: Array) -> Indices:
    """For each source (column), its estimate (row) in the best one-to-one pairing."""
    estimates, sources = affinity.shape
    if estimates < sources:
        raise InputError(
            f"{sources} sources cannot be paired with only {estimates} estimates. "
            "Use at least as many microphones as sources."
        )
    return linear_sum_assignment(affinity.T, maximize=True)[1]


def _divide(top: Array, bottom: Array) -> Array:
    """The quotient, with 0 where a silent signal makes the divisor 0."""
    return top / np.where(bottom > 0, bottom, np.inf)
