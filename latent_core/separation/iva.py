"""Independent vector analysis: unmix delayed and echoing sound frequency by frequency.

In a frame that is long beside the echo, a room's filters become one complex mixing matrix for each
frequency. AuxIVA gives a start that needs no seed; then each frequency follows its own variances,
which separates more sharply, and the outputs are put back in a consistent order.
"""

from collections.abc import Callable

import numpy as np

from latent_core.arrays import Array
from latent_core.separation.demixing import Demixer, Matrices, Powers, mixing_matrices
from latent_core.separation.permutation import consistent_order
from latent_core.separation.stft import (
    OVERLAP,
    Spectra,
    filter_spectra,
    frame_size,
    spread_frames,
    stft,
)

FRAME_SECONDS = 0.256
FRAMES_PER_CHANNEL = 48  # a shorter recording gets shorter frames, to have this many
MOST_FRAMES = 1000  # a longer recording is fitted on frames spread over it
MOST_PRODUCTS = 60_000_000
HIGHEST_HERTZ = 24_000
SPEECH_HERTZ = 8_000
NEIGHBOURS = 16  # frequencies that share part of their variance

SHARED_STEPS = 10
SHARED_FLOOR = 1e-3
OWN_STEPS = (5, 4)  # the outputs are reordered after each run of steps
OWN_SHARE = 0.8
OWN_FLOOR = 1e-2

FAINT = 0.1  # of a source's power at its best microphone


def unmix_by_frequency(
    samples: Array, example: Array, rate: int, k: int, progress: Callable[[float], object]
) -> Array:
    """The k sources in `samples` (n×channels), each as the first microphone hears it.

    The filters are learnt from `example`, which is all or part of `samples`. The sources
    take the place of the samples in memory.
    """
    length, channels = example.shape
    seconds = min(FRAME_SECONDS, length / rate * OVERLAP / (FRAMES_PER_CHANNEL * channels))
    size = frame_size(rate, seconds, multiple=2 * NEIGHBOURS)
    bins = min(size // 2, int(HIGHEST_HERTZ * size / rate)) // NEIGHBOURS * NEIGHBOURS
    most = np.clip(
        MOST_PRODUCTS // (bins * channels**2), FRAMES_PER_CHANNEL * channels // 2, MOST_FRAMES
    )
    spectra = stft(example, size, spread_frames(example, size, int(most)), bins)
    gains = 1 / np.sqrt(np.vecdot(spectra, spectra).real.mean(axis=0) / spectra.shape[2] + 1e-30)
    spectra *= gains[:, None]

    speech_bands = max(1, round(SPEECH_HERTZ * size / rate / NEIGHBOURS))
    unmixing = learn_unmixing(Demixer(spectra, k), speech_bands, lambda done: progress(0.7 * done))
    filters = np.zeros((size // 2 + 1, k, channels), dtype=np.complex64)
    filters[:bins] = _as_heard(unmixing, spectra, gains)
    return filter_spectra(
        samples, size, filters.__matmul__, k, lambda done: progress(0.7 + 0.3 * done)
    )


def learn_unmixing(
    demixer: Demixer, speech_bands: int, progress: Callable[[float], object]
) -> Matrices:
    for step in range(SHARED_STEPS):
        demixer.update(shared_variances(demixer, speech_bands))
        progress(0.3 * (step + 1) / SHARED_STEPS)
    for run, steps in enumerate(OWN_STEPS):
        for step in range(steps):
            demixer.update(own_variances(demixer))
            progress(0.3 + 0.7 * (run + (step + 1) / (steps + 2)) / len(OWN_STEPS))
        mixing = mixing_matrices(demixer.unmixing)
        demixer.reorder(consistent_order(demixer.powers(), mixing, from_scratch=run == 0))
    return demixer.unmixing


def shared_variances(demixer: Demixer, speech_bands: int | None = None) -> Powers:
    """AuxIVA's model: a source has one loudness at each moment, shared by all its frequencies.

    It is judged from the lowest `speech_bands` bands, since those above may hold only hiss.
    """
    loudness = demixer.powers(NEIGHBOURS)[:speech_bands].mean(axis=0, keepdims=True)
    return np.asarray(loudness / loudness.mean(axis=2, keepdims=True) + SHARED_FLOOR)


def own_variances(demixer: Demixer) -> Powers:
    """Each frequency's own power at each moment, steadied by its neighbours'."""
    powers = demixer.powers()
    powers *= OWN_SHARE / powers.mean(axis=2, keepdims=True)
    bands = powers.reshape(-1, NEIGHBOURS, *powers.shape[1:])
    bands += bands.mean(axis=1, keepdims=True) * (1 / OWN_SHARE - 1) + OWN_FLOOR
    return powers


def _as_heard(unmixing: Matrices, spectra: Spectra, gains: np.ndarray) -> Matrices:
    """Give each frequency the scale and phase that it has at a microphone, loudest source first.

    That is the first microphone, unless the source barely reaches it.
    """
    mixing = mixing_matrices(unmixing)
    outputs = unmixing.astype(np.complex64) @ spectra
    heard = (np.abs(mixing) ** 2 * np.vecdot(outputs, outputs).real[:, None]).sum(axis=0)
    microphones = np.where(heard[0] >= FAINT * heard.max(axis=0), 0, heard.argmax(axis=0))
    scales = mixing[:, microphones, np.arange(len(microphones))] / gains[microphones]
    filters = unmixing * scales[:, :, None] * gains
    return np.asarray(filters[:, np.argsort(-heard.sum(axis=0), kind="stable")])
