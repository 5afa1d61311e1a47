"""Sounds on the stage."""

import hashlib
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np

from latent_core.arrays import Array
from latent_lab.stage.frames import Frames, Numbers, Text
from latent_lab.theme import Role


class Sound:
    """One channel. Keep the object between draws, so that it is encoded and fetched only once."""

    def __init__(self, samples: Array, rate: int) -> None:
        self.samples = samples
        self.rate = rate

    @cached_property
    def wav(self) -> bytes:
        from latent_core.io.audio import wav_bytes  # the decoders are slow to import

        return wav_bytes(self.samples, self.rate)

    @cached_property
    def file_name(self) -> str:
        """Streamlit hashes only parts of a long file, and could mistake it for another's."""
        return f"{hashlib.sha256(self.wav).hexdigest()}.wav"

    def floats(self) -> Array:
        return self.samples


class PackedSound(Sound):
    """A sound that is held only as its WAV file: `samples` is a view of the file's integers."""

    def __init__(self, samples: Array, rate: int) -> None:
        self.wav = Sound(samples, rate).wav
        super().__init__(np.frombuffer(self.wav, "<i2")[-len(samples) :], rate)

    def floats(self) -> Array:
        return self.samples / np.iinfo(np.int16).max


@dataclass(frozen=True)
class Track:
    """A player for the sum of `sounds` times `gains`.

    The browser does the adding, so a mixture follows a drag or a dial without restarting.
    `wave` holds heights from 0 to 1, or bytes, and `spectrogram` bytes with the top band first.
    """

    title: str
    sounds: Sequence[Sound]
    gains: Numbers
    _: KW_ONLY
    wave: Numbers
    spectrogram: Numbers | None = None
    note: Text = ""
    role: Role | Frames = "data"

    def mixed(self) -> Sound:
        """What the visitor hears, once the track is at one frame."""
        if np.array_equal(np.asarray(self.gains), [1]):
            return self.sounds[0]
        channels = np.column_stack([sound.floats() for sound in self.sounds])
        return Sound(channels @ np.asarray(self.gains), self.sounds[0].rate)
