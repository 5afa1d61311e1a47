"""Measure and undo the difference in speed between two recorders' clocks.

Two phones differ by tens of parts per million. The delay between them then creeps by a few samples
every ten seconds, which is enough to defeat any fixed unmixing.
"""

import numpy as np
from scipy import fft, ndimage
from scipy.optimize import minimize_scalar

from latent_core.arrays import Array
from latent_core.separation.stft import OVERLAP, frame_count, frame_size, stft

MOST_DRIFT = 200e-6
FRAME_SECONDS = 0.256
TOP_HERTZ = 4_000
# Talkers taking turns also move the mean phase. Multiples of the phase add up only when each
# talker's own phase holds still, and even ones ignore polarity.
MULTIPLES = (2, 4, 8)
WORTHWHILE = 1.04  # the least rise in coherence that counts as evidence of drift


def find_drift(reference: Array, other: Array, rate: int) -> float:
    """ε such that `other[t·(1 + ε)]` keeps in step with `reference[t]`; 0 if none is evident.

    The two must be roughly lined up. Drift turns the phase of their cross-spectrum at ε·f turns a
    second, so the right ε is the one that makes the frames add up best once it is undone.
    """
    cross, hertz, interval = _cross_phases(reference, other, rate)
    cross, hertz = np.vstack([cross**m for m in MULTIPLES]), np.outer(MULTIPLES, hertz).ravel()
    frames = cross.shape[1]
    angles = (2 * np.pi * np.outer(hertz, np.arange(frames) * interval)).astype(np.float32)

    def coherence(drift: float) -> float:
        turn = angles * np.float32(drift)
        sums = np.vecdot(np.cos(turn) - 1j * np.sin(turn), cross)
        return float(np.vecdot(sums, sums).real)

    # A transform along time tries every drift on a grid at once.
    step = 1 / (4 * hertz[-1] * frames * interval)
    grid = step * np.arange(-(MOST_DRIFT // step), MOST_DRIFT // step + 1)
    length = fft.next_fast_len(4 * frames)
    totals = np.zeros(len(grid))
    for row, frequency in zip(cross, hertz, strict=True):
        places = np.rint(-grid * frequency * interval * length).astype(np.intp)
        totals += np.abs(fft.fft(row, length)[places % length]) ** 2
    near = grid[totals.argmax()]
    best = minimize_scalar(
        lambda drift: -coherence(drift),
        bounds=(near - step, near + step),
        method="bounded",
        options={"xatol": step / 100},
    )
    return float(best.x) if -best.fun > WORTHWHILE * coherence(0) else 0.0


def undo_drift(samples: Array, drift: float) -> Array:
    """`samples[t·(1 + drift)]` for every column, by quintic splines."""
    length = int((len(samples) - 1) / (1 + drift)) + 1
    return np.column_stack(
        [
            ndimage.affine_transform(column, [[1 + drift]], 0.0, (length,), order=5)
            for column in samples.T
        ]
    )


def _cross_phases(reference: Array, other: Array, rate: int) -> tuple[np.ndarray, Array, float]:
    """Unit cross-spectra (frequencies × frames), their frequencies, and the time between frames."""
    size = frame_size(rate, FRAME_SECONDS)
    frames = np.arange(0, frame_count(min(len(reference), len(other)), size), OVERLAP // 2)
    bins = np.arange(2, min(size // 2, TOP_HERTZ * size // rate), 2)
    cross = np.hstack(
        [
            stft(other[:, None], size, part)[bins, 0]
            * stft(reference[:, None], size, part)[bins, 0].conj()
            for part in np.array_split(frames, len(frames) // 256 + 1)
        ]
    )
    cross /= np.abs(cross) + 1e-6 * np.abs(cross).mean() + 1e-30
    return cross, bins.astype(np.float64) * rate / size, size / 2 / rate
