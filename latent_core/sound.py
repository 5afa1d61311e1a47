"""Sound in memory, and the limits on it."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.errors import InputError

MAX_MINUTES = 15
MAX_CHANNELS = 8
MAX_SAMPLES = MAX_MINUTES * 60 * MAX_CHANNELS * 48_000  # higher rates reach this sooner
MIN_RATE, MAX_RATE = 1_000, 384_000
BLOCK_SAMPLES = 2**18


@dataclass(frozen=True)
class Audio:
    """`samples` (n×channels, within ±1), taken `rate` times a second."""

    samples: Array
    rate: int
    name: str = ""
    notes: tuple[str, ...] = ()

    @property
    def channels(self) -> int:
        return int(self.samples.shape[1])

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


def as_samples(sound: ArrayLike, *, copy: bool = False) -> Array:
    """Floats, channel after channel. Single precision stays single: a long sound is large."""
    precision = np.float32 if getattr(sound, "dtype", None) == np.float32 else np.float64
    samples: Array = np.array(sound, dtype=precision, order="F", copy=copy or None)
    return samples


def blocks(samples: Array) -> list[Array]:
    """Views of one stretch after another, so that work on a long sound needs no copy of it."""
    return [samples[at : at + BLOCK_SAMPLES] for at in range(0, len(samples), BLOCK_SAMPLES)]


def check_rate(rate: object) -> None:
    if not (isinstance(rate, Real) and MIN_RATE <= float(rate) <= MAX_RATE):
        raise InputError(
            f"The sample rate must be between {MIN_RATE:,} and {MAX_RATE:,} Hz, not {rate!r}."
        )


def check_size(frames: float, channels: int, rate: int, subject: str) -> None:
    """Refuse sound past the limits. `subject` starts the sentence."""
    check_rate(rate)
    if channels > MAX_CHANNELS:
        raise InputError(
            f"{subject} has {channels} channels, and the limit is {MAX_CHANNELS}. Keep fewer."
        )
    # Encoders pad a recording a little, which must not push it over the limit.
    seconds = frames / rate - 0.25
    if seconds > MAX_MINUTES * 60:
        raise InputError(
            f"{subject} is longer than the limit of {MAX_MINUTES} minutes. Cut out a shorter part."
        )
    if seconds * rate * channels > MAX_SAMPLES:
        raise InputError(
            f"{subject} is past the limit of {MAX_SAMPLES / 1e6:.0f} million samples. "
            "Shorten it, or export it at 48 kHz."
        )
