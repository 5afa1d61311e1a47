"""One family of source densities that covers peaked, flat and skewed shapes.

Minus a source's score, ψ = −(log p)′, is a line plus one bend:

    ψ(y) = slope·y + offset + bend·tanh(sharpness·(y − centre))

No bend is a Gaussian, a positive bend makes a peak, a negative bend makes a flat or two-humped
density, and a bend away from the mean makes a skewed one.
"""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.ica.signals import Signals

# Candidate bends are compared on a histogram, so their number costs almost nothing.
_BINS_PER_UNIT, _REACH = 64, 6
_BINS = np.linspace(-_REACH, _REACH, 2 * _REACH * _BINS_PER_UNIT + 1)
_SHARPNESS, _CENTRE = (
    grid.ravel() for grid in np.meshgrid([0.5, 1, 2, 4, 8, 16], np.linspace(-1.25, 1.25, 11))
)
_TANH = np.tanh(_SHARPNESS * (_BINS[:, None] - _CENTRE)).astype(np.float32)
_TANH_SQUARED = _TANH**2
# The evidence, on a χ² scale, that a candidate needs in order to beat a plain tanh(y).
_PENALTY = 2.0 * (_SHARPNESS != 1) + 6.0 * (_CENTRE != 0)

_LARGEST_GAIN = 50.0  # a source with two values would otherwise get an infinitely narrow density
SMALLEST_SLOPE = 1e-3  # a positive slope keeps the density's integral finite


@dataclass(frozen=True)
class SourceDensities:
    """The five parameters of each of k sources, as arrays of length k."""

    slope: Array
    offset: Array
    bend: Array
    sharpness: Array
    centre: Array


def fit_densities(y: Signals) -> SourceDensities:
    """Fit each row of `y` (k×n; mean 0, variance 1) by score matching, which has a closed form.

    With t the candidate's tanh, and t⊥ what is left of t after regressing it on 1 and y, the best
    ψ is y + bend·t⊥, where bend = (E t′ − E ty) / Var t⊥. The best candidate is the one that
    adds the most Fisher information to the Gaussian's.
    """
    k, n = y.shape
    histograms = _histograms(y)
    (mean, along_y), mean_square = histograms @ _TANH, histograms[0] @ _TANH_SQUARED
    excess = _SHARPNESS * (1 - mean_square) - along_y
    variance = np.maximum(mean_square - mean**2 - along_y**2, 1e-6) + excess**2 / _LARGEST_GAIN
    bend = np.minimum(excess / variance, (1 - SMALLEST_SLOPE) / np.maximum(along_y, 1e-6))
    merit = n * (2 * bend * excess - bend**2 * variance) - _PENALTY
    merit[:, max(1, np.sqrt(n / k) / 2) < _SHARPNESS] = -np.inf  # too sharp for so few rows
    choice = merit.argmax(axis=1)
    best = np.arange(k), choice
    return SourceDensities(
        slope=1 - bend[best] * along_y[best],
        offset=-bend[best] * mean[best],
        bend=bend[best],
        sharpness=_SHARPNESS[choice],
        centre=_CENTRE[choice],
    )


def _histograms(y: Signals) -> Signals:
    """For each source and bin, the share of the rows and their part of the mean (2×k×bins)."""
    k, n = y.shape
    bins = (np.clip(y, -_REACH, _REACH) * _BINS_PER_UNIT + len(_BINS) / 2).astype(np.intp)
    bins += len(_BINS) * np.arange(k)[:, None]
    counts = np.bincount(bins.ravel(), minlength=k * len(_BINS))
    totals = np.bincount(bins.ravel(), y.ravel(), minlength=k * len(_BINS))
    return np.array([counts / n, totals / n], dtype=np.float32).reshape(2, k, -1)
