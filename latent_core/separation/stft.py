"""The short-time Fourier transform, in single precision, and filtering through it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from latent_core.arrays import Array, Indices
from latent_core.sound import BLOCK_SAMPLES

Spectra: TypeAlias = NDArray[np.complex64]  # frequencies × channels × frames

OVERLAP = 4  # frames that cover each sample
QUIET = 1e-2  # of the mean power


def frame_size(rate: int, seconds: float, multiple: int = OVERLAP) -> int:
    """A frame of about this duration that transforms quickly and divides into hops."""
    return multiple * fft.next_fast_len(max(2, round(rate * seconds / multiple)), real=True)


def frame_count(samples: int, size: int) -> int:
    return -(-samples // (size // OVERLAP)) + OVERLAP - 1


def spread_frames(samples: Array, size: int, most: int) -> Indices:
    """All frames if they are few; or else `most` of them, spread evenly over those with sound."""
    count, hop = frame_count(len(samples), size), size // OVERLAP
    if count <= most:
        return np.arange(count)
    hops = samples[: len(samples) // hop * hop].reshape(-1, hop, samples.shape[1])
    power = np.einsum("thc,thc->t", hops, hops)
    # Frame t + 1 has hop t near its middle.
    sounding = np.flatnonzero(power >= QUIET * power.mean()) + 1
    return sounding[np.linspace(0, len(sounding) - 1, min(most, len(sounding)), dtype=np.intp)]


def hann(size: int) -> NDArray[np.float32]:
    return (np.sin(np.pi * np.arange(size) / size) ** 2).astype(np.float32)


def stft(
    samples: Array, size: int, frames: Indices | None = None, bins: int | None = None
) -> Spectra:
    """The spectra of `samples` (n×channels) in Hann windows, at all frames or the sorted `frames`.

    Frame t ends with hop t, and there is silence before and after the recording.
    Only the lowest `bins` frequencies are kept, if that is given.
    """
    hop = size // OVERLAP
    if frames is None:
        frames = np.arange(frame_count(len(samples), size))
    spectra = np.empty((bins or size // 2 + 1, samples.shape[1], len(frames)), dtype=np.complex64)
    done = 0
    # Stretch by stretch, so that a few frames of a long recording never cost a copy of all of it.
    for run in np.split(frames, np.flatnonzero(np.diff(frames * hop // BLOCK_SAMPLES)) + 1):
        start, stop = (run[0] + 1) * hop - size, (run[-1] + 1) * hop
        padded = np.zeros((samples.shape[1], stop - start), dtype=np.float32)
        inside = samples[max(start, 0) : stop].T
        padded[:, max(-start, 0) :][:, : inside.shape[1]] = inside
        windows = sliding_window_view(padded, size, axis=1)[:, (run - run[0]) * hop]
        windows *= hann(size)
        spectra[..., done : done + len(run)] = fft.rfft(windows)[..., :bins].transpose(2, 0, 1)
        done += len(run)
    return spectra


def istft(spectra: Spectra, length: int) -> Array:
    """The `length` samples (n×channels) whose `stft` is nearest to `spectra`."""
    size = 2 * (len(spectra) - 1)
    # The squares of overlapping Hann windows add up to 3/8 for each of them.
    windows = fft.irfft(spectra.transpose(1, 2, 0)) * (hann(size) / (OVERLAP * 3 / 8))
    channels, frames, _ = windows.shape
    hops = windows.reshape(channels, frames, OVERLAP, -1)
    whole = frames - OVERLAP + 1
    total = np.zeros((channels, whole, size // OVERLAP), dtype=np.float32)
    for later in range(OVERLAP):
        total += hops[:, later : later + whole, OVERLAP - 1 - later]
    return total.reshape(channels, -1)[:, :length].T.astype(np.float64)


def filter_spectra(
    samples: Array,
    size: int,
    change: Callable[[Spectra], Spectra],
    channels: int,
    progress: Callable[[float], object],
) -> Array:
    """`istft(change(stft(samples)))`, written over the first `channels` of `samples`.

    It goes a block at a time, so `change` must treat each frame alone.
    """
    hop = size // OVERLAP
    block = max(OVERLAP, BLOCK_SAMPLES // hop) * hop
    result = samples[:, :channels]
    place, filtered = result[:0], result[:0]
    for start in range(0, len(samples), block):
        frames = start // hop + np.arange(frame_count(min(block, len(samples) - start), size))
        spectra = change(stft(samples, size, frames))
        place[:] = filtered  # only now, because these frames reach back into the last block
        place = result[start : start + block]
        filtered = istft(spectra, len(place))
        progress((start + len(place)) / len(samples))
    place[:] = filtered
    return result
