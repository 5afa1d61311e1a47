"""Find how much later one microphone's recording holds the same sounds as another's."""

import numpy as np
from scipy import fft

from latent_core.arrays import Array
from latent_core.separation.diagnosis import DELAYED, delay_evidence

SEARCH_SECONDS = 60
CONVINCING = 12.0  # times the typical size of the correlation around the peak


def find_lag(reference: Array, other: Array, rate: int, least: float = 0) -> int | None:
    """The lag with `other[t + lag]` most like `reference[t]`; None if they share no sound.

    It listens to the first minute of each, and reports a lag of up to `least` samples as 0.
    """
    first, second = (sound[: SEARCH_SECONDS * rate] for sound in (reference, other))
    lag = _gcc_phat(_tapered(first), _tapered(second), rate)
    if lag is None:
        return None
    if abs(lag) <= least:
        return 0

    def delays_left(lag: int) -> float:
        return delay_evidence(np.column_stack(overlap(first, second, lag)), rate)

    # Sources of opposite polarity push the peak aside, and ICA needs the lag to the sample.
    left, exact = min((delays_left(near), near) for near in range(lag - 2, lag + 3))
    return exact if left < DELAYED else lag


def overlap(reference: Array, other: Array, lag: int) -> tuple[Array, Array]:
    """The stretch of each that the other covers too."""
    reference, other = reference[max(-lag, 0) :], other[max(lag, 0) :]
    return reference[: len(other)], other[: len(reference)]


def _gcc_phat(first: np.ndarray, second: np.ndarray, rate: int) -> int | None:
    """The peak of the cross-correlation with all frequencies weighed alike, if it stands out.

    The equal weights (Knapp and Carter, 1976) make the peak sharp even for low, ringing sounds.
    """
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
    faded: np.ndarray = (sound - sound.mean()).astype(np.float32)
    ramp = np.linspace(0, 1, min(256, len(faded)), dtype=np.float32)
    faded[: len(ramp)] *= ramp
    faded[-len(ramp) :] *= ramp[::-1]
    return faded
