"""The bundled sounds: one channel each, of one length, rate and loudness."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import soundfile

from latent_core.arrays import Array
from latent_lab.paths import ASSETS

FOLDER = ASSETS / "audio"
RATE = 16_000
SECONDS = 8


@dataclass(frozen=True)
class Clip:
    title: str
    kind: Literal["voice", "percussion", "music"]
    credit: str


CLIPS = {
    "english": Clip(
        "English reader", "voice", "A LibriVox reading of Jane Austen, from CMU Sphinx (BSD-2)"
    ),
    "russian": Clip("Russian voice", "voice", "Maxim Topal, for Asterisk (CC BY 3.0)"),
    "italian": Clip("Italian voice", "voice", "Carlo Flora, for Asterisk (CC BY 3.0)"),
    "cards": Clip("Card caller", "voice", "CMU Sphinx test data (BSD-2)"),
    "tabla": Clip("Tabla", "percussion", "lezaarth, on Freesound (CC0)"),
    "music": Clip("Music", "music", "“Time not Lost” by Mauricio Duarte (CC BY 4.0)"),
}


@cache
def load_clip(name: str) -> Array:
    """The samples of one of `CLIPS`. Every visitor shares the array, so it is read-only."""
    if name not in CLIPS:
        raise KeyError(f"No clip is called {name!r}; choose from {', '.join(CLIPS)}.")
    samples: Array = soundfile.read(FOLDER / f"{name}.flac")[0]
    samples.flags.writeable = False
    return samples


def load_clips(names: Iterable[str]) -> Array:
    """Several clips as the columns of a new array."""
    return np.column_stack([load_clip(name) for name in names])
