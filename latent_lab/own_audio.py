"""The visitor's separate sounds: uploaded or recorded once, and mixed on any page."""

from collections.abc import Sequence
from html import escape
from itertools import count

import numpy as np
import streamlit as st

from latent_core import InputError
from latent_core.separation import join_sources, match_loudness, resample
from latent_core.sound import Audio
from latent_lab.audio.inbox import OUT_OF_MEMORY, File, inbox, measure, read, say
from latent_lab.memory import require_room
from latent_lab.visitor import OwnSounds, belongings, keep_sounds
from latent_lab.work import heavy_work

MOST_SOUNDS = 4
SHORTEST_SECONDS, LONGEST_SECONDS = 1, 30
HIGHEST_RATE = 48_000
SAME_SOUND = 0.99  # a correlation, which a change of volume, rate or format hardly lowers


def bring_sounds() -> None:
    """Widgets that fill `visitor.own_sounds()` with one to four sounds, and rerun the page."""
    inbox("sounds", f"Add up to {MOST_SOUNDS} sounds, one in each file", add_sounds, record=True)
    with st.container(horizontal=True, key="own-sounds"):
        for index, sound in enumerate(_brought()):
            with st.container(horizontal=True, width="content", vertical_alignment="center"):
                st.html(f"<b>{escape(sound.name)}</b> {sound.seconds:.1f} s", width="content")
                if st.button("Remove", key=f"remove-sound-{index}", type="tertiary"):
                    remove_sound(index)
                    st.rerun()
    say(sound_notes())


def add_sounds(files: Sequence[File]) -> list[str]:
    """Keep each file that can be used, and return a sentence on each that cannot."""
    sounds, refusals = _brought(), []
    with heavy_work("Reading") as report:
        for done, file in enumerate(files):
            report(done / len(files))
            try:
                sounds = _with_another(sounds, file)
            except InputError as error:
                refusals.append(str(error))
            except MemoryError:
                refusals.append(OUT_OF_MEMORY)
    if len(refusals) < len(files):
        _keep(sounds)
    return refusals


def remove_sound(index: int) -> None:
    _keep([sound for place, sound in enumerate(_brought()) if place != index])


def sound_notes() -> Sequence[str]:
    """How the sounds were brought to one rate and length."""
    return tuple(belongings().get("sound_notes", ()))


def _brought() -> list[Audio]:
    """Each at its own rate and length, so that removing a short one restores the others."""
    return list(belongings().get("brought_sounds", ()))


def _with_another(sounds: list[Audio], file: File) -> list[Audio]:
    name = file[0]
    if len(sounds) == MOST_SOUNDS:
        raise InputError(f"There is no room for “{name}”: remove one of the {MOST_SOUNDS} sounds.")
    seconds, channels, rate = measure(file)
    enough = LONGEST_SECONDS + 1  # to tell that the sound goes on
    require_room(round(min(seconds, enough) * rate * (8 * channels + 24 * (len(sounds) + 1))))
    one = join_sources([read(file, enough)], LONGEST_SECONDS)
    if one.seconds < SHORTEST_SECONDS:
        raise InputError(f"“{name}” is too short: a sound must last {SHORTEST_SECONDS} s or more.")
    rate = min(one.rate, HIGHEST_RATE)
    samples = resample(one.samples, one.rate, rate)
    notes = one.notes + (f"The rate of “{name}” was lowered to {rate:,} Hz.",) * (rate < one.rate)
    taken = {sound.name for sound in sounds}
    free = (f"{name} ({number})" for number in count(2) if f"{name} ({number})" not in taken)
    new = Audio(samples, rate, next(free) if name in taken else name, notes)
    *others, last = join_sources([*sounds, new]).samples.T
    for sound, other in zip(sounds, others, strict=True):
        if abs(np.corrcoef(other, last)[0, 1]) > SAME_SOUND:
            raise InputError(f"“{name}” is already here, as “{sound.name}”. Add a different sound.")
    return [*sounds, new]


def _keep(sounds: list[Audio]) -> None:
    own, notes = None, []
    if sounds:
        joined = join_sources(sounds)
        samples = match_loudness(joined.samples, joined.rate)
        own = OwnSounds(tuple(sound.name for sound in sounds), samples, joined.rate)
        notes = list(dict.fromkeys(joined.notes))
    belongings().update(brought_sounds=sounds, sound_notes=notes)
    keep_sounds(own)
