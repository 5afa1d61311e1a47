"""Mix known sounds, separate the mixture blind, and score the result against the truth."""

from dataclasses import replace

import numpy as np

from latent_core.arrays import Array
from latent_core.room import Room, RoomRecording, record, record_at_once
from latent_core.separation import match_loudness, resample, separate
from latent_lab import clips
from latent_lab.audio.outcome import Outcome, Progress, once, stretch
from latent_lab.audio.tracks import scored_tracks, track
from latent_lab.figures import direction
from latent_lab.memory import require_room
from latent_lab.theme import SOURCES
from latent_lab.visitor import OwnSounds
from latent_lab.work import shared

ROOM = Room(rt60=0.2)
TABLE = np.array([2.7, 2.1])
SAMPLE = ("english", "russian")
BYTES_A_SAMPLE = 170  # to mix, separate and score it


def mixed_and_unmixed(own: OwnSounds | None, *, echo: bool) -> Outcome:
    """The visitor's sounds or, until there are some, two bundled voices."""
    if own is None:
        return _sample(echo)
    results = own.results.setdefault(__name__, {})

    def work(progress: Progress) -> Outcome:
        require_room(BYTES_A_SAMPLE * len(own.samples) * max(len(own.names), 2))
        return _unmixed(own, echo, progress)

    return once(results, echo, work)


def round_a_table(sounds: Array, rate: int, *, echo: bool) -> RoomRecording:
    """The sounds stand round a table that holds as many microphones."""
    angles = np.linspace(0, 360, sounds.shape[1], endpoint=False)
    places = TABLE + 1.1 * direction(angles + 10), TABLE + 0.15 * direction(angles + 25)
    return record(ROOM, sounds, rate, *places) if echo else record_at_once(sounds, *places)


@shared(2)
def _sample(echo: bool) -> Outcome:
    names = tuple(clips.CLIPS[name].title for name in SAMPLE)
    return _unmixed(OwnSounds(names, clips.load_clips(SAMPLE), clips.RATE), echo, lambda done: None)


def _unmixed(own: OwnSounds, echo: bool, progress: Progress) -> Outcome:
    notes = []
    if len(own.names) == 1:
        own = _with_company(own)
        notes = [f"One sound cannot be mixed, so a bundled one joined it: {own.names[1]}."]
    rate, heard = own.rate, round_a_table(own.samples, own.rate, echo=echo)
    found = separate(heard.microphones, rate, progress=stretch(progress, 0.1, 0.7))
    before, after = heard.scores([heard.microphones[:, :1], found.sources])
    progress(0.9)
    return Outcome(
        [track(f"Microphone {m}", x, rate) for m, x in enumerate(heard.microphones.T, start=1)],
        scored_tracks("Output", found.sources, rate, after),
        found.method,
        found.reason,
        found.still_mixed,
        [*found.notes, *notes],
        sounds=[
            track(f"Sound {k + 1}", own.samples[:, k], rate, role=SOURCES[k], note=name)
            for k, name in enumerate(own.names)
        ],
        scores=(float(before.sdr.mean()), float(after.sdr.mean())),
    )


def _with_company(own: OwnSounds) -> OwnSounds:
    """Add the bundled voice that is least like the sound, which may be one of them."""
    sound = own.samples[:, 0]
    voices = {
        name: np.resize(resample(clips.load_clip(name), clips.RATE, own.rate), len(sound))
        for name in SAMPLE
    }
    name = min(voices, key=lambda name: abs(voices[name] @ sound))
    samples = match_loudness(np.column_stack([sound, voices[name]]), own.rate)
    return replace(own, names=(*own.names, clips.CLIPS[name].title), samples=samples)
