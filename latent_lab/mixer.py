"""Players for any mixture of a few sounds, without mixing a single sample on the server.

A mixture's power in a stretch of time, or in a cell of a spectrogram, is gᵀPg, where g holds its
gains and P the sounds' cross-powers there. So P is found once, and every picture is one product.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latent_core.arrays import Array
from latent_core.separation.loudness import LISTENING_LEVEL, PAUSE, PEAK
from latent_core.separation.stft import OVERLAP, frame_count, frame_size, stft
from latent_lab.stage import Frames, Sound, Track
from latent_lab.stage.frames import Text
from latent_lab.theme import Role

WAVE_COLUMNS = 200
BANDS, COLUMNS = 40, 160
FRAME_SECONDS = 0.032
TOP_HERTZ = 4000
RANGE_DB = 60


class Mixer:
    """`samples` is n×k, within ±1. Keep the mixer between draws: it holds the encoded sounds."""

    def __init__(self, samples: Array, rate: int) -> None:
        self.rate = rate
        self.sounds = [Sound(channel, rate) for channel in samples.T]
        stretches = np.array_split(samples, min(WAVE_COLUMNS, len(samples)))
        self._powers = np.array([each.T @ each / len(each) for each in stretches])
        self._peaks = np.array([np.abs(each).max(axis=0) for each in stretches])

    @property
    def samples(self) -> Array:
        return np.column_stack([sound.samples for sound in self.sounds])

    def only(self, chosen: Sequence[int]) -> "Mixer":
        """A mixer of some of these sounds, which shares their samples and encoded files."""
        part = copy(self)
        part.sounds = [self.sounds[j] for j in chosen]
        part._peaks = self._peaks.take(chosen, axis=1)
        part._powers, part._cell_powers = (
            powers.take(chosen, axis=1).take(chosen, axis=2)
            for powers in (self._powers, self._cell_powers)
        )
        return part

    def track(
        self,
        title: str,
        gains: ArrayLike | Frames,
        *,
        role: Role | Frames = "data",
        note: Text = "",
        spectrogram: bool = False,
    ) -> Track:
        """A player for `samples @ gains`, brought to the common loudness but never to clipping."""

        def framed(values: NDArray[np.generic]) -> NDArray[np.generic] | Frames:
            return Frames(gains.over, values) if isinstance(gains, Frames) else values

        g = np.asarray(gains.values if isinstance(gains, Frames) else gains, dtype=np.float64)
        g = g / np.abs(g).max(axis=-1, keepdims=True).clip(1e-300)
        power = _mixed(self._powers, g)
        sounding = power >= PAUSE * power.mean(axis=-1, keepdims=True)
        loudness = np.sqrt(power.mean(axis=-1, keepdims=True, where=sounding))
        highest = (np.abs(g) @ self._peaks.T).max(axis=-1, keepdims=True)
        level = 1 / np.maximum(loudness / LISTENING_LEVEL, highest / PEAK).clip(1e-9)
        return Track(
            title,
            self.sounds,
            framed(g * level),
            wave=framed(_bytes(np.sqrt(_relative(power, axes=(-1,))))),
            spectrogram=framed(self._spectrogram(g)) if spectrogram else None,
            role=role,
            note=note,
        )

    def _spectrogram(self, gains: Array) -> NDArray[np.uint8]:
        power = _mixed(self._cell_powers, gains).reshape(*gains.shape[:-1], -1, COLUMNS)
        decibels = 10 * np.log10(_relative(power, axes=(-2, -1)).clip(1e-12))
        return _bytes((1 + decibels / RANGE_DB).clip(0, 1) ** 2)  # squared, for contrast

    @cached_property
    def _cell_powers(self) -> Array:
        size = frame_size(self.rate, FRAME_SECONDS)
        last = frame_count(len(self.sounds[0].samples), size) - OVERLAP // 2
        frames = np.linspace(OVERLAP // 2 - 1, last, 3 * COLUMNS, dtype=np.intp)
        per_band = max(1, min(size // 2, TOP_HERTZ * size // self.rate) // BANDS)
        spectra = stft(self.samples, size, frames)[: BANDS * per_band][::-1]
        k = len(self.sounds)
        cells = spectra.reshape(-1, per_band, k, COLUMNS, 3).astype(np.complex128)
        return np.asarray(
            np.einsum("bfict,bfjct->bcij", cells, cells.conj()).real.reshape(-1, k, k)
        )


def _mixed(powers: Array, gains: Array) -> Array:
    """gᵀPg for each P of `powers` (m×k×k) and each g of `gains` (…×k)."""
    pairs = (gains[..., :, None] * gains[..., None, :]).reshape(*gains.shape[:-1], -1)
    return np.maximum(pairs @ powers.reshape(len(powers), -1).T, 0)


def _bytes(shares: Array) -> NDArray[np.uint8]:
    return np.rint(255 * shares).astype(np.uint8)


def _relative(power: Array, axes: tuple[int, ...]) -> Array:
    return np.asarray(power / power.max(axis=axes, keepdims=True).clip(1e-300))
