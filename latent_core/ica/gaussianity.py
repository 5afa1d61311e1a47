"""Which recovered sources cannot be told from Gaussian noise.

Two things make a Gaussian source look less Gaussian than it is: ICA has searched for the least
Gaussian directions, and autocorrelated rows carry less evidence than independent ones. The test
allows for both, and does not take a sorted table for an autocorrelated one.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from latent_core.arrays import Array, Indices
from latent_core.ica.row_order import merely_sorted
from latent_core.ica.signals import Signals, unit_variance

# Variances of exp(−y²/2) and y·exp(−y²/2) over standardised Gaussian samples.
_VARIANCES = np.array([[1 / np.sqrt(3) - 9 / 16], [1 / np.sqrt(27) - 1 / 8]])
_MAX_ROWS = 2**17
_BATCHES = 16


@dataclass(frozen=True)
class Verdict:
    gaussian: tuple[int, ...] = ()
    rests_on_order: bool = False  # with the rows shuffled, at most one source would look Gaussian


def judge(x: Array, z: Signals, unmixing: Array) -> Verdict:
    """Which sources Bz of the data `x` look Gaussian. A few spaced rows usually clear them all."""
    k, n = len(unmixing), z.shape[1]
    rows = max(1500, 100 * k)
    suspects = np.arange(k)
    while True:
        stride = max(n // min(rows, _MAX_ROWS), 1)
        y = unmixing[suspects].astype(np.float32) @ np.ascontiguousarray(z[:k, ::stride])
        y -= y.mean(axis=1, keepdims=True)
        evidence, inflation = _evidence_and_unsteadiness(unit_variance(y))
        # A tone is strongly autocorrelated, yet steady. The smaller allowance of the two suffices.
        if len(gaussian := _explained_by_chance(evidence / inflation)):
            inflation = np.minimum(inflation, _gaussian_inflation(y))
            gaussian = _explained_by_chance(evidence / inflation)
        if len(gaussian) == 0:
            return Verdict()
        if stride == 1 or rows >= _MAX_ROWS:
            break
        suspects, rows = suspects[gaussian], rows * 12
    if_shuffled = _explained_by_chance(evidence)
    if len(if_shuffled) < len(gaussian):
        inflation[:, merely_sorted(y.T.astype(float), x[::stride])] = 1
        gaussian = _explained_by_chance(evidence / inflation)
    return Verdict(tuple(suspects[gaussian].tolist()), len(if_shuffled) <= 1 < len(gaussian))


def _evidence_and_unsteadiness(y: Signals) -> tuple[Array, Array]:
    """Two statistics for each standardised source (2×k), and at most how inflated they are.

    Each is about χ² with 1 degree of freedom if the source is Gaussian and its rows independent.
    The inflation is judged from how much the source's shape changes from stretch to stretch.
    """
    k, n = y.shape
    square = y * y
    bell = np.exp(-0.5 * square)
    # An even and an odd contrast, less the parts that standardising has fixed.
    contrasts = np.array([bell + square / 32**0.5 - (0.5**0.5 + 32**-0.5), y * (bell - 8**-0.5)])
    evidence = np.einsum("ijk->ij", contrasts) ** 2 / (n * _VARIANCES)
    length = n // _BATCHES
    if length < 8:
        return evidence, np.full((2, k), np.inf)
    batches = contrasts[:, :, : length * _BATCHES].reshape(2, k, _BATCHES, length)
    observed = np.einsum("ijkl->ijk", batches).var(axis=2, ddof=1) / length
    return evidence, np.maximum(3 * observed / _VARIANCES, 1)


def _gaussian_inflation(y: Signals) -> Array:
    """At most how much a Gaussian process's autocorrelation ρ inflates each contrast's variance.

    By Mehler's formula the factor is Σρ⁴ over all lags for the even one, Σ|ρ|³ for the odd one.
    """
    n = y.shape[1]
    size = fft.next_fast_len(n + n // 4, real=True)
    spectrum = fft.rfft(y, size)
    rho = np.abs(fft.irfft(spectrum * spectrum.conj(), size)[:, 1 : n // 4]) / n
    square = rho * rho
    sums = np.array([np.vecdot(square, square), np.vecdot(square, rho)])
    return np.asarray(1 + 2 * sums, dtype=float)


def _explained_by_chance(evidence: Array) -> Indices:
    """The largest group of weakest sources that a search of pure noise could have produced.

    The best direction among m Gaussian ones scores under 4 + 4.5m in about 98% of samples.
    """
    statistics = evidence.sum(axis=0)
    order = np.argsort(statistics)
    sizes = np.arange(1, len(order) + 1)
    return np.sort(order[: sizes[statistics[order] < 4 + 4.5 * sizes].max(initial=0)])
