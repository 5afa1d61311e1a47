"""Two talkers and two microphones in a room: its plan, and what can be heard and separated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from latent_core import InputError
from latent_core.arrays import Array
from latent_core.room import (
    LATENCY,
    Room,
    direct_paths,
    impulse_responses,
    record,
    record_at_once,
    wall_bounces,
)
from latent_core.separation import resample, separate
from latent_lab import clips
from latent_lab.audio.tracks import in_decibels, scored_tracks, track
from latent_lab.figures import curve
from latent_lab.stage import Axis, Chart, Label, Mark, Path, Picture, Segments, Track
from latent_lab.theme import SOURCES
from latent_lab.work import shared

RATE = 8_000  # a telephone's band: half the work, and enough to follow speech
VOICES = ("english", "russian")
TAPS, COLUMNS = 128, 160
CLAP_MILLISECONDS = 60
WALLS = Room()


@dataclass(frozen=True)
class Layout:
    """Positions in metres. `rt60` is the echo time, or None if sound takes no time to travel."""

    talkers: tuple[tuple[float, ...], ...]
    microphones: tuple[tuple[float, ...], ...]
    rt60: float | None

    @property
    def places(self) -> tuple[Array, Array]:
        return np.array(self.talkers), np.array(self.microphones)


@dataclass(frozen=True)
class Hearing:
    """Players and mean scores for "Microphone", "ICA" and "IVA", and a clap from talker 1."""

    tracks: dict[str, Sequence[Track]]
    scores: dict[str, float]
    clap: Chart


def hear(layout: Layout) -> Hearing:
    talkers, microphones = layout.places
    if layout.rt60 is None:
        heard = record_at_once(_voices(), talkers, microphones)
    else:
        heard = record(Room(rt60=layout.rt60), _voices(), RATE, talkers, microphones)
    x = heard.microphones
    try:
        ica, iva = separate(x, RATE, method="ICA").sources, separate(x, RATE, method="IVA").sources
    except InputError as error:
        raise InputError(
            "Both microphones hear the same blend, so nothing tells the talkers apart. "
            "Move the microphones, or the talkers, away from each other."
        ) from error
    before, by_ica, by_iva = heard.scores([x[:, :1], ica, iva], listeners=2, taps=TAPS)
    note = "talkers at " + " and ".join(in_decibels(score) for score in before.sdr)
    return Hearing(
        {
            "Microphone": [track("Microphone 1", x[:, 0], RATE, note=note, columns=2 * COLUMNS)],
            "ICA": scored_tracks("ICA", ica, RATE, by_ica, columns=COLUMNS),
            "IVA": scored_tracks("IVA", iva, RATE, by_iva, columns=COLUMNS),
        },
        {"Microphone": before.sdr.mean(), "ICA": by_ica.sdr.mean(), "IVA": by_iva.sdr.mean()},
        _clap(layout),
    )


def plan(layout: Layout, handles: Sequence[Mark]) -> Picture:
    """The walls, the straight paths, and talker 1's first four echoes at microphone 1."""
    talkers, microphones = layout.places
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (WALLS.width, WALLS.depth)
    marks: list[Mark] = [
        Path(corners, role="muted", fill=0.05, width=3),
        Segments(np.array([(0.2, 0.2)]), np.array([(1.2, 0.2)]), role="muted", width=2),
        Label((1.2, 0.2), "1 m", side="right", role="muted"),
    ]
    if layout.rt60:
        bounces = np.tile(wall_bounces(WALLS, talkers[0], microphones[0]), (2, 1))
        ends = np.repeat([talkers[0], microphones[0]], 4, axis=0)
        marks.append(Segments(ends, bounces, role="source1", dashed=True, opacity=0.55))
    for talker, role in zip(talkers, SOURCES, strict=False):
        marks.append(Segments(np.tile(talker, (2, 1)), microphones, role=role, width=2))
    left, right = np.argsort(microphones[:, 0])
    marks += [  # below the paths, and away from each other
        Label(microphones[left] + (0.15, -0.4), f"Mic {left + 1}", side="left", role="ink"),
        Label(microphones[right] - (0.15, 0.4), f"Mic {right + 1}", side="right", role="ink"),
    ]
    x, y = Axis(-0.05, WALLS.width + 0.05), Axis(-0.05, WALLS.depth + 0.05)
    return Picture([*marks, *handles], x, y, weight=2.5)


def _clap(layout: Layout) -> Chart:
    talkers, microphones = layout.places
    times = np.arange(CLAP_MILLISECONDS * RATE // 1000)
    response = np.zeros(len(times))
    if layout.rt60 is None:
        response[0] = direct_paths(talkers, microphones)[0][0, 0]
    else:
        taps = impulse_responses(Room(rt60=layout.rt60), RATE, talkers[0], microphones[0])
        taps = taps[LATENCY : LATENCY + len(times), 0, 0]
        response[: len(taps)] = taps
    at = curve(1000 * times / RATE, np.abs(response) / np.abs(response).max())
    return Chart(
        [Segments(at * (1, 0), at, role="source1", width=1.5, name="clap")],
        Axis(-1, CLAP_MILLISECONDS, ticks=[(0, "0"), (20, "20"), (40, "40 ms")]),
        Axis(0, 1.05, ticks=()),
        title="A clap from talker 1, at microphone 1",
    )


@shared(1)
def _voices() -> Array:
    return resample(clips.load_clips(VOICES), clips.RATE, RATE)
