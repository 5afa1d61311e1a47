"""Find how much later one microphone's recording holds the same sounds as another's."""

import numpy as np
from scipy import fft

from latent_core.arrays import Array

SEARCH_SECONDS = 60
CONVINCING = 12.0  # times the typical size of the correlation around the peak


def find_lag(reference: Array, other: Array, rate: int) -> int | None:
    """The lag with `other[t + lag]` most like `reference[t]`; None if they share no sound.

    This is GCC-PHAT (Knapp and Carter, 1976): cross-correlation with every frequency given equal
    weight, which sharpens the peak. It listens to the first minute of each.
    """
    first, second = (_tapered(sound[: int(SEARCH_SECONDS * rate)]) for sound in (reference, other))
    length = fft.next_fast_len(len(first) + len(second), real=True)
    cross = fft.rfft(second, length) * fft.rfft(first, length).conj()
    size = np.abs(cross)
    # The floor keeps bands that hold only rounding error from getting a full say.
    correlation = np.abs(fft.irfft(cross / (size + 1e-4 * size.mean() + 1e-30), length))
    peak = int(correlation.argmax())
    around = correlation.take(np.arange(peak - rate // 4, peak + rate // 4), mode="wrap")
    if correlation[peak] <= CONVINCING * np.median(around) / 0.6745:
        return None
    return peak if peak < len(second) else peak - length


def _tapered(sound: Array) -> np.ndarray:
    """Fade the ends, or the two cuts would be the sharpest sound that the recordings share."""
    faded = (sound - sound.mean()).astype(np.float32)
    ramp = np.linspace(0, 1, min(256, len(faded)), dtype=np.float32)
    faded[: len(ramp)] *= ramp
    faded[-len(ramp) :] *= ramp[::-1]
    return faded
