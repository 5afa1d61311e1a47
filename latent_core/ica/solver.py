"""Unmix whitened data: search on a sample, then fit densities and climb on every row."""

import numpy as np

from latent_core.arrays import Array
from latent_core.ica.climb import climb
from latent_core.ica.densities import fit_densities
from latent_core.ica.search import search
from latent_core.ica.signals import Signals, scattered, unit_variance

_SAMPLE_ROWS = 2500
_MANY_ROWS = 20_000
_FEWEST_SPIKES = 40  # the rows of a sample that share a source's variance
_CLEARLY_FOUND = 250.0  # a source this strong in a sample is no accident of the sample
_CONVERGED = 1.0  # standard errors
_DENSITY_FITS = 4
_PASSES_PER_ROUND = 60  # after so many, the estimate of the curvature is stale


def solve(z: Signals, seed: int) -> tuple[Array, bool]:
    """B for `z` (k white rows above a row of ones), and whether the climb converged.

    B has unit rows, so the sources have unit variance.
    """
    k, n = len(z) - 1, z.shape[1]
    unmixing, sample = _rough_unmixing(z[:k], np.random.default_rng(seed))
    tolerance, settled = _CONVERGED, 0.2
    # Few rows, or sources that no sample showed clearly: polish until the seed leaves no trace.
    if sample.shape[1] == n <= _MANY_ROWS:
        tolerance, settled = 0.02, 0.01
    passes_left, fits_left = _pass_budget(n, k), _DENSITY_FITS
    while passes_left > 0:
        if fits_left:
            unmixing = _unit_rows(unmixing)
            densities = fit_densities(unit_variance(unmixing.astype(np.float32) @ sample))
            fits_left -= 1
        else:
            tolerance = _CONVERGED
        passes = min(passes_left, _PASSES_PER_ROUND)
        top = climb(z, unmixing, densities, sample, tolerance=tolerance, max_passes=passes)
        densities_still_suit = np.abs(_unit_rows(top.unmixing) - unmixing).max() < settled
        unmixing = top.unmixing
        if top.remaining < tolerance and (densities_still_suit or not fits_left):
            break
        passes_left -= top.passes
    return _unit_rows(unmixing), top.remaining < _CONVERGED


def _rough_unmixing(z: Signals, rng: np.random.Generator) -> tuple[Array, Signals]:
    """Search on ever larger samples until one shows the sources clearly. Returns it too."""
    k, n = z.shape
    unmixing = rng.standard_normal((k, k))
    size = max(_SAMPLE_ROWS, 150 * k, n // 100)
    while n > max(2 * _SAMPLE_ROWS, 1.5 * size):
        sample = z.take(scattered(n, rng.random(size)), axis=1)
        sample -= sample.mean(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh((sample @ sample.T).astype(float) / size)
        if variances[0] > 0.2:  # otherwise the sample has missed a rare source
            whiten = (axes / np.sqrt(variances)) @ axes.T
            rotation, strength = search(whiten.astype(np.float32) @ sample, unmixing)
            unmixing = rotation @ whiten
            if (strength < _CLEARLY_FOUND).sum() <= 1 and not _rests_on_few_rows(unmixing, sample):
                return unmixing, sample
        size *= 6
    return search(z, unmixing)[0], z


def _rests_on_few_rows(unmixing: Array, sample: Signals) -> bool:
    """Whether a handful of spikes hold a source's variance: m equal ones give (Σy²)²/Σy⁴ = m."""
    squares = np.square(unmixing.astype(np.float32) @ sample)
    return bool(sample.shape[1] ** 2 / np.vecdot(squares, squares).max() < _FEWEST_SPIKES)


def _unit_rows(matrix: Array) -> Array:
    return np.asarray(matrix / np.sqrt(np.vecdot(matrix, matrix))[:, None])


def _pass_budget(n: int, k: int) -> int:
    """How many passes the climb may take: fewer when each is costly, to bound the time."""
    return int(np.clip(4e11 / (n * k * (k + 20)), 50, 1500))
