"""The sounds that the ICA lessons mix: bundled clips, the visitor's own, or some of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from latent_core import InputError
from latent_core.arrays import Array
from latent_core.party import distinct_mixtures, hard_mixing
from latent_core.scores import sir_db
from latent_core.separation.loudness import match_loudness
from latent_core.separation.reconcile import join_sources
from latent_core.sound import Audio
from latent_core.sources import mix
from latent_core.textbook.ica import whiten
from latent_lab.clips import CLIPS, RATE, load_clip, load_clips
from latent_lab.mixer import Mixer
from latent_lab.stage import Controls, Frames, Track
from latent_lab.stage.frames import Text
from latent_lab.theme import Role
from latent_lab.visitor import OwnSounds, own_sounds
from latent_lab.work import shared

INSTANTS = 12_000
FIRST_GUESTS = ("english", "italian", "music")
VOICES = tuple(name for name, clip in CLIPS.items() if clip.kind == "voice")
NOBODY = "none"


@dataclass(frozen=True)
class Party:
    """Sounds, and their values `s` at instants from start to end, scaled to variance 1.

    The lessons learn from `s`, so their cost does not grow with the length of a sound.
    """

    names: tuple[str, ...]
    mixer: Mixer
    s: Array
    spreads: Array

    def track(
        self, title: str, row: Array | Frames, *, role: Role | Frames = "data", note: Text = ""
    ) -> Track:
        """A player for one row of A or BA. A row that follows a scrubber gets no spectrogram."""
        if isinstance(row, Frames):
            gains = Frames(row.over, np.asarray(row.values) / self.spreads)
            return self.mixer.track(title, gains, role=role, note=note)
        return self.mixer.track(title, row / self.spreads, role=role, note=note, spectrogram=True)


@dataclass(frozen=True)
class Duet:
    """Two sources mixed: `x` = As, and once whitened, `white` = `white_mixing` s."""

    A: Array
    x: Array
    white_mixing: Array
    white: Array

    @classmethod
    def of(cls, s: Array, rng: np.random.Generator) -> "Duet":
        A = hard_mixing(rng)
        x = mix(s, A)
        white, whitening = whiten(x)
        return cls(A, x, whitening @ A, white)

    def sir(self, path: Array) -> Array:
        """The mean SIR that each B of `path` reaches on the white mixtures."""
        return np.array([sir_db(B @ self.white_mixing).mean() for B in path])


def choose_sounds(ui: Controls) -> list[str]:
    """Menus for two to four different sounds. A link holds only the place of a visitor's own."""
    own = own_sounds()
    menu = {**_own_menu(own), **{name: clip.title for name, clip in CLIPS.items()}}
    first = [*_own_menu(own)] if own else FIRST_GUESTS
    chosen: list[str] = []
    for j, digit in enumerate("₁₂₃₄"):
        free = {key: name for key, name in menu.items() if key not in chosen}
        default = next(key for key in (*first[j:], *first, *free) if key in free)
        if j >= 2:
            free[NOBODY] = "Nobody"
            default = default if j < len(first) else NOBODY
        key = ui.choice(f"s{j + 1}", f"Source s{digit}", free, default, menu=True)
        if key == NOBODY:
            break
        chosen.append(key)
    return chosen


def party_of(keys: Sequence[str]) -> Party:
    """`keys` are names of clips, or "own1" to "own4" for the visitor's sounds."""
    own = own_sounds()
    return _own_party(own, keys) if own and set(keys) - set(CLIPS) else _bundled_party(*keys)


def two_voices(rng: np.random.Generator) -> Party:
    return _bundled_party(*sorted(rng.choice(VOICES, 2, replace=False).tolist()))


@shared(12)
def _bundled_party(*clips: str) -> Party:
    mixer = _every_clip().only([list(CLIPS).index(name) for name in clips])
    return _party(tuple(name.title() for name in clips), mixer)


def _own_party(own: OwnSounds, keys: Sequence[str]) -> Party:
    """A party with some of the visitor's sounds in it. Only the latest is kept."""
    kept: tuple[tuple[str, ...], Party] | None = own.results.get("party")
    if kept is None or kept[0] != tuple(keys):
        files = {
            key: Audio(own.samples[:, [j]], own.rate, name)
            for j, (key, name) in enumerate(_own_menu(own).items())
        }
        chosen = [
            files.get(key) or Audio(load_clip(key)[:, None], RATE, key.title()) for key in keys
        ]
        joined = join_sources(chosen)
        samples = match_loudness(joined.samples, joined.rate).astype(own.samples.dtype)
        mixer = Mixer(samples, joined.rate)
        kept = own.results["party"] = tuple(keys), _party(tuple(f.name for f in chosen), mixer)
    return kept[1]


def _own_menu(own: OwnSounds | None) -> dict[str, str]:
    return {f"own{j}": name for j, name in enumerate(own.names if own else (), start=1)}


@shared(1)
def _every_clip() -> Mixer:
    return Mixer(load_clips(CLIPS), RATE)


def _party(names: tuple[str, ...], mixer: Mixer) -> Party:
    # Even steps could fall in time with a steady tone, and meet it at one phase only.
    n = len(mixer.sounds[0].samples)
    instants = np.sort(np.random.default_rng(0).choice(n, min(n, INSTANTS), replace=False))
    s = np.column_stack([sound.samples[instants] for sound in mixer.sounds]).astype(np.float64)
    s -= s.mean(axis=0)
    if distinct_mixtures(s) < len(names):
        raise InputError(
            "One of these sounds is almost all silence, or a copy of the others. "
            "ICA needs different sounds: choose another."
        )
    spreads = s.std(axis=0)
    return Party(names, mixer, s / spreads, spreads)
