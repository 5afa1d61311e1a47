"""Bring sounds to one loudness, so that the louder of two never seems the better."""

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array

LISTENING_LEVEL = 0.05  # root mean square: −26 dB of full scale, which leaves room for peaks
PEAK = 0.98
BLOCK_SECONDS = 0.1
PAUSE = 0.1  # a block with less than this share of the mean power is a pause


def loudness(sound: ArrayLike, rate: int) -> float:
    """The root mean square of one channel, leaving out its pauses. Silence gives 0."""
    squares = np.square(np.asarray(sound, dtype=np.float64))
    if not squares.any():
        return 0.0
    starts = np.arange(0, len(squares), max(1, round(BLOCK_SECONDS * rate)))
    power = np.add.reduceat(squares, starts) / np.diff(starts, append=len(squares))
    return float(np.sqrt(power[power >= PAUSE * power.mean()].mean()))


def match_loudness(samples: ArrayLike, rate: int, level: float = LISTENING_LEVEL) -> Array:
    """Scale each column of `samples` (n×k, or one sound of length n) to the same loudness.

    If any would clip at `level`, all are turned down together. Silence stays silent.
    """
    sounds = np.array(samples, dtype=np.float64)
    for sound in np.atleast_2d(sounds.T):
        if heard := loudness(sound, rate):
            sound *= level / heard
    peak = max(sounds.max(initial=0.0), -sounds.min(initial=0.0))
    if peak > PEAK:
        sounds *= PEAK / peak
    return sounds
