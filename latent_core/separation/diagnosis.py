"""What can be said about a mixture, and about its separation, without knowing the sources."""

from itertools import combinations

import numpy as np

from latent_core.arrays import Array
from latent_core.separation.stft import Spectra, frame_size, spread_frames, stft

FRAME_SECONDS = 0.064
MOST_FRAMES = 2000
DELAYED = 0.02  # `delay_evidence` above this means delays or echo
STILL_MIXED = 0.3  # `resemblance` above this is worth a warning


def delay_evidence(samples: Array, rate: int) -> float:
    """Near 0 if every channel is a weighted sum of the same sounds; up to 1 with delays or echo.

    Weights alone leave each frequency's channel covariance C real, while delays turn its phases.
    This is the mean over frequencies of 1 − det C / det Re C, less what chance would give, for
    the pair of channels where that is largest.
    """
    spectra = _survey(samples, rate)
    power = np.vecdot(spectra, spectra).real.astype(np.float64)
    evidence = 0.0
    for i, j in combinations(range(samples.shape[1]), 2):
        cross = spectra[:, i] * spectra[:, j].conj()
        total, both = cross.sum(axis=1, dtype=np.complex128), power[:, i] * power[:, j]
        chance = np.vecdot(cross.imag, cross.imag)
        turned = (total.imag**2 - chance) / (both * (1 + 1e-5) - total.real**2 + 1e-30)
        level = np.sqrt(both)
        audible = level / (level + 1e-3 * level.mean() + 1e-30)
        evidence = max(evidence, float(turned @ audible / (audible.sum() + 1e-30)))
    return evidence


def resemblance(sources: Array, rate: int) -> float:
    """How alike the two most alike sources rise and fall, frequency by frequency, from 0 to 1.

    Sound that is left in two outputs makes their spectrograms correlate.
    """
    levels = np.abs(_survey(sources, rate))
    levels -= levels.mean(axis=2, keepdims=True)
    covariances = (levels @ levels.transpose(0, 2, 1)).astype(np.float64)
    spreads = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    correlations = covariances.sum(axis=0) / (spreads.T @ spreads + 1e-30)
    return float(np.triu(correlations, 1).max())


def _survey(samples: Array, rate: int) -> Spectra:
    """Spectra at half overlap, without the constant offset, each channel at unit power."""
    size = frame_size(rate, FRAME_SECONDS)
    spectra = stft(samples, size, spread_frames(samples, size, MOST_FRAMES)[::2])[2:]
    spectra /= np.sqrt(np.vecdot(spectra, spectra).real.mean(axis=0))[:, None] + 1e-30
    return spectra
