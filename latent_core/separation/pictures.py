"""Small summaries of a sound, for drawing. Their size does not depend on the sound's length."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.separation.stft import OVERLAP, frame_size, stft
from latent_core.sound import as_samples

FRAME_SECONDS = 0.032
TOP_HERTZ = 8_000
RANGE_DB = 70.0
FRAMES_PER_COLUMN = 8


@dataclass(frozen=True)
class Spectrogram:
    """`decibels` (rows × columns, low frequencies first) runs from −70 to 0 at the loudest.

    Rows divide 0 to `top_hertz` evenly, and columns divide 0 to `seconds`.
    """

    decibels: Array
    top_hertz: float
    seconds: float


def envelope(sound: ArrayLike, columns: int = 400) -> Array:
    """The lowest and highest sample (columns × 2) in equal stretches of one channel."""
    samples = as_samples(sound)
    starts = np.arange(columns) * len(samples) // columns
    return np.column_stack([f.reduceat(samples, starts) for f in (np.minimum, np.maximum)])


def spectrogram(sound: ArrayLike, rate: int, columns: int = 240, rows: int = 96) -> Spectrogram:
    """The power of one channel over time and frequency, up to 8 kHz."""
    samples = as_samples(sound)[:, None]
    size = frame_size(rate, FRAME_SECONDS)
    hops = len(samples) / (size // OVERLAP)
    each = int(np.clip(np.ceil(hops / columns / 2), 1, FRAMES_PER_COLUMN))
    frames = np.round((np.arange(columns * each) + 0.5) * hops / (columns * each)).astype(np.intp)
    bins = min(size // 2, round(TOP_HERTZ * size / rate))
    power = np.abs(stft(samples, size, frames + OVERLAP // 2 - 1)[:bins, 0]) ** 2
    power = power.reshape(bins, columns, each).mean(axis=2, dtype=np.float64)
    starts = np.arange(rows) * bins // rows
    power = np.add.reduceat(power, starts) / np.diff(starts, append=bins).clip(1)[:, None]
    relative = np.maximum(power / (power.max() or 1.0), 10 ** (-RANGE_DB / 10))
    return Spectrogram(10 * np.log10(relative), bins * rate / size, len(samples) / rate)
