"""Unmix whitened data: search on a sample, then fit densities and climb on every row."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.ica.climb import climb
from latent_core.ica.densities import SourceDensities, fit_densities
from latent_core.ica.search import search
from latent_core.ica.signals import Signals

_MANY_ROWS = 20_000
_CLEARLY_FOUND = 100.0  # a source this strong in a sample is no accident of the sample
_CONVERGED = 1.0  # standard errors
_MAX_ROUNDS = 4


@dataclass(frozen=True)
class Solution:
    unmixing: Array  # k×k with unit rows, so the sources have unit variance
    densities: SourceDensities
    converged: bool


def solve(z: Signals, seed: int) -> Solution:
    """Find the sources of `z`: k white rows above a row of ones."""
    k, n = len(z) - 1, z.shape[1]
    unmixing, sample = _rough_unmixing(z[:k], np.random.default_rng(seed))
    tolerance, settled = _CONVERGED, 0.2
    if n <= _MANY_ROWS:  # passes are cheap, so polish until the seed leaves no trace
        tolerance, settled, sample = 0.02, 0.01, z[:k]
    passes_left = _pass_budget(n, k)
    for _ in range(_MAX_ROUNDS):
        start = unmixing
        y = _standardize(start.astype(np.float32) @ sample)
        densities = fit_densities(y)
        top = climb(z, start, densities, y, tolerance=tolerance, max_passes=passes_left)
        scales = np.linalg.norm(top.unmixing, axis=1)
        unmixing = top.unmixing / scales[:, None]
        passes_left -= top.passes
        if np.abs(unmixing - start).max() < settled or passes_left < 2 * top.passes:
            break
    return Solution(unmixing, densities.rescaled(scales, np.zeros(k)), top.remaining < _CONVERGED)


def _rough_unmixing(z: Signals, rng: np.random.Generator) -> tuple[Array, Signals]:
    """Search on ever larger samples until one shows the sources clearly. Returns it too."""
    k, n = z.shape
    unmixing = rng.standard_normal((k, k))
    size = max(2500, 200 * k, n // 100)
    while n > 2 * size:
        stride = n // size  # one row at random from each stretch: a fixed stride could alias
        sample = z.take(
            stride * np.arange(size) + rng.integers(n - stride * (size - 1), size=size), 1
        )
        sample -= sample.mean(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh((sample @ sample.T).astype(float) / size)
        if variances[0] > 0.2:  # otherwise the sample has missed a rare source
            whiten = (axes / np.sqrt(variances)) @ axes.T
            rotation, strength = search(whiten.astype(np.float32) @ sample, unmixing)
            unmixing = rotation @ whiten
            if (strength < _CLEARLY_FOUND).sum() <= 1:
                return unmixing / np.linalg.norm(unmixing, axis=1, keepdims=True), sample
        size *= 6
    return search(z, unmixing)[0], z


def _standardize(y: Signals) -> Signals:
    y /= np.sqrt(np.vecdot(y, y) / y.shape[1])[:, None]
    return y


def _pass_budget(n: int, k: int) -> int:
    """How many passes the climb may take: fewer when each is costly, to bound the time."""
    return int(np.clip(4e11 / (n * k * (k + 20)), 50, 1500))
