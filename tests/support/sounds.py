"""Sound files as a visitor might bring them: (name, contents)."""

from io import BytesIO

import numpy as np
import soundfile

from latent_core.separation import resample
from latent_lab.clips import RATE, load_clip, load_clips


def wav(name, samples, rate=RATE):
    file = BytesIO()
    soundfile.write(file, samples, rate, format="WAV")
    return name, file.getvalue()


def voice(clip, name=None, *, seconds=4, rate=RATE):
    samples = resample(load_clip(clip)[: round(seconds * RATE)], RATE, rate)
    return wav(name or f"{clip}.wav", samples, rate)


def party(names=("italian", "cards"), channels=None):
    """An instantaneous mixture (n×channels), and the sounds in it."""
    sounds = load_clips(names)
    mixing = 0.4 + 0.4 * np.eye(channels or len(names), len(names))
    return sounds @ mixing.T, sounds


def unreadable():
    """Files that no job can use, each with the words that its refusal must hold."""
    whole = wav("", party()[0])[1]
    return [
        (("empty.wav", b""), "is empty"),
        (("table.wav", b"a,b\n1,2\n" * 50), "not a sound file"),
        (("cut.wav", whole[: len(whole) // 2]), "cut short"),
        (wav("silent.wav", np.zeros((2 * RATE, 2))), "silent"),
        (wav("wide.wav", np.full((RATE, 9), 0.1)), "limit is 8"),
        (wav("long.wav", np.zeros((16 * 60 * 1000, 2)), 1000), "limit of 15 minutes"),
    ]
