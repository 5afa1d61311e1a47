"""Players for sounds that are not plain sums of others, such as echoes and separated voices."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZipFile

import numpy as np

from latent_core.arrays import Array
from latent_core.separation import BssScores, envelope, match_loudness, spectrogram
from latent_lab.mixer import RANGE_DB
from latent_lab.stage.sound import PackedSound, Track
from latent_lab.tex import number
from latent_lab.theme import SOURCES, Role


def track(
    title: str,
    samples: Array,
    rate: int,
    *,
    role: Role = "data",
    note: str = "",
    columns: int = 320,
) -> Track:
    """One channel at the common loudness, with its pictures. It keeps two bytes a sample."""
    sound = match_loudness(samples - float(samples.mean(dtype=np.float64)), rate)
    peaks = np.abs(envelope(sound, columns)).max(axis=1)
    decibels = spectrogram(sound, rate, columns, rows=48).decibels
    return Track(
        title,
        [PackedSound(sound, rate)],
        np.ones(1),
        wave=peaks / (peaks.max() or 1.0),
        spectrogram=(255 * (1 + decibels[::-1] / RANGE_DB).clip(0, 1)).astype(np.uint8),
        role=role,
        note=note,
    )


def scored_tracks(
    title: str, outputs: Array, rate: int, scores: BssScores, *, columns: int = 320
) -> list[Track]:
    """The outputs in the order and colours of the true sounds, each with its score."""
    return [
        track(
            f"{title} {k + 1}", outputs[:, output], rate,
            role=SOURCES[k], note=in_decibels(scores.sdr[k]), columns=columns,
        )
        for k, output in enumerate(scores.order)
    ]  # fmt: skip


def in_decibels(score: float) -> str:
    return f"{number(score, 0)} dB"


def zipped(tracks: Iterable[Track]) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for each in tracks:
            archive.writestr(f"{each.title}.wav", each.mixed().wav)
    return file.getvalue()
