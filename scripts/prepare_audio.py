"""Rebuild the clips in assets/audio from the Debian packages named in its CREDITS.md.

    apt-get download pocketsphinx-testdata asterisk-core-sounds-it-g722 \
        asterisk-core-sounds-ru-g722 sonic-pi-samples lomiri-sounds
    for package in *.deb; do dpkg-deb -x "$package" unpacked; done
    python -m scripts.prepare_audio unpacked
"""

import argparse
from pathlib import Path

import av
import numpy as np
import soundfile

from latent_core.arrays import Array
from latent_core.separation.loudness import match_loudness
from latent_lab.clips import FOLDER, RATE, SECONDS

# The files behind each clip, as patterns under usr/share. Several matches are joined in order.
ORIGINALS = {
    "english": "pocketsphinx/test/data/librivox/*-08[78]0.wav",
    "russian": "asterisk/sounds/ru_RU_f_IvrvoiceRU/demo-congrats.g722",
    "italian": "asterisk/sounds/it_IT_m_Carlo/demo-congrats.g722",
    "cards": "pocketsphinx/test/data/cards/00?.wav",
    "tabla": "sonic-pi/samples/loop_tabla.flac",
    "music": "sounds/lomiri/ringtones/Time not Lost.ogg",
}
LEAD_IN = RATE // 20
FADE_OUT = RATE // 10


def decode(path: Path) -> Array:
    """Any file that FFmpeg reads, as one channel at the clips' rate."""
    resampler = av.AudioResampler(format="dbl", layout="mono", rate=RATE)
    with av.open(str(path)) as container:
        frames = [*container.decode(audio=0), None]
    return np.concatenate(
        [part.to_ndarray()[0] for frame in frames for part in resampler.resample(frame)],
        dtype=np.float64,
    )


def excerpt(sound: Array) -> Array:
    """The clip's length of `sound` from just before it starts, faded at both ends."""
    sound = sound - sound.mean()
    onset = int(np.argmax(np.abs(sound) > 0.5 * sound.std()))
    clip: Array = sound[max(0, onset - LEAD_IN) :][: SECONDS * RATE]
    if len(clip) < SECONDS * RATE:
        raise ValueError(f"Only {len(clip) / RATE:.1f} s of sound; a clip needs {SECONDS} s.")
    fade_in = RATE // 200
    clip[:fade_in] *= np.linspace(0, 1, fade_in)
    clip[-FADE_OUT:] *= np.linspace(1, 0, FADE_OUT)
    return clip


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled clips.")
    parser.add_argument("unpacked", type=Path, help="where the packages were unpacked")
    share = parser.parse_args().unpacked / "usr" / "share"
    excerpts = [
        excerpt(np.concatenate([decode(path) for path in sorted(share.glob(pattern))]))
        for pattern in ORIGINALS.values()
    ]
    for name, clip in zip(
        ORIGINALS, match_loudness(np.column_stack(excerpts), RATE).T, strict=True
    ):
        soundfile.write(FOLDER / f"{name}.flac", clip, RATE, subtype="PCM_16")


if __name__ == "__main__":
    main()
