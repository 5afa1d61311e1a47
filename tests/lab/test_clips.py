import numpy as np
import pytest
import soundfile

from latent_core.separation.loudness import loudness
from latent_lab.clips import CLIPS, FOLDER, RATE, SECONDS, load_clip, load_clips


def test_every_file_is_listed_and_credited():
    assert {path.stem for path in FOLDER.glob("*.flac")} == set(CLIPS)
    credits = (FOLDER / "CREDITS.md").read_text(encoding="utf-8")
    assert all(f"`{name}.flac`" in credits for name in CLIPS)


@pytest.mark.parametrize("name", CLIPS)
def test_clip_has_the_common_format_and_starts_promptly(name):
    info = soundfile.info(FOLDER / f"{name}.flac")
    assert (info.samplerate, info.channels, info.subtype) == (RATE, 1, "PCM_16")
    clip = load_clip(name)
    assert clip.shape == (SECONDS * RATE,)
    assert np.abs(clip).max() < 0.99
    assert np.abs(clip[: RATE // 4]).max() > 0.5 * clip.std()


def test_clips_are_equally_loud_and_uncorrelated():
    clips = load_clips(CLIPS)
    levels = [loudness(clip, RATE) for clip in clips.T]
    assert max(levels) / min(levels) < 1.01
    assert np.abs(np.corrcoef(clips.T) - np.eye(len(CLIPS))).max() < 0.05


def test_the_shared_samples_cannot_be_changed():
    assert load_clip("tabla") is load_clip("tabla")
    with pytest.raises(ValueError, match="read-only"):
        load_clip("tabla")[0] = 1


def test_an_unknown_clip_is_named():
    with pytest.raises(KeyError, match="kazoo"):
        load_clip("kazoo")
