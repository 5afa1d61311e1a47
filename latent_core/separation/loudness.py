"""Bring sounds to one loudness, so that the louder of two never seems the better."""

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.sound import as_samples

LISTENING_LEVEL = 0.05  # root mean square: −26 dB of full scale, which leaves room for peaks
PEAK = 0.98
BLOCK_SECONDS = 0.1
PAUSE = 0.1  # a block with less than this share of the mean power is a pause


def loudness(sound: ArrayLike, rate: int) -> float:
    """The root mean square of one channel, leaving out its pauses. Silence gives 0."""
    samples, size = as_samples(sound), max(1, round(BLOCK_SECONDS * rate))
    parts = (samples[at : at + size] for at in range(0, len(samples), size))
    power = np.array([float(part @ part) / len(part) for part in parts])
    if not power.any():
        return 0.0
    return float(np.sqrt(power[power >= PAUSE * power.mean()].mean()))


def match_loudness(samples: ArrayLike, rate: int, level: float = LISTENING_LEVEL) -> Array:
    """Scale each column of `samples` (n×k, or one sound of length n) to the same loudness.

    If any would clip at `level`, all are turned down together. Silence stays silent.
    """
    sounds = as_samples(samples, copy=True)
    for sound in np.atleast_2d(sounds.T):
        if heard := loudness(sound, rate):
            sound *= level / heard
    peak = max(sounds.max(initial=0.0), -sounds.min(initial=0.0))
    if peak > PEAK:
        sounds *= PEAK / peak
    return sounds
