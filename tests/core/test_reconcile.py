from itertools import combinations

import numpy as np
import pytest
from scipy import signal

from latent_core import InputError
from latent_core.room import Room, record
from latent_core.separation import BssEval, join_microphones, join_sources, resample, separate
from latent_core.separation.alignment import find_lag
from latent_core.separation.drift import find_drift
from latent_core.sound import Audio
from latent_lab.clips import CLIPS, RATE, load_clip, load_clips

MIX = load_clips(["english", "russian"]) @ [[1, 0.6], [0.5, -1]]


@pytest.mark.parametrize("starts", [(0, 4000), (4000, 0), (0, 3), (70_000, 5)])
def test_microphones_that_start_apart_are_lined_up(starts):
    files = [Audio(MIX[start:, [k]], RATE, f"{k}.wav") for k, start in enumerate(starts)]
    joined = join_microphones(files)
    np.testing.assert_array_equal(joined.samples, MIX[max(starts) :])
    assert f"{abs(starts[0] - starts[1]) / 16:,.1f} ms" in joined.notes[0]
    assert ("later" in joined.notes[0]) == (starts[0] > starts[1])


def test_microphones_at_different_rates_meet_at_the_lowest():
    fast = Audio(resample(MIX[:100_000, 1:], RATE, 44_100), 44_100, "phone.m4a")
    joined = join_microphones([Audio(MIX[:, :1], RATE), fast])
    assert joined.rate == RATE
    assert np.std(joined.samples[:100_000] - MIX[:100_000]) < 0.01 * MIX.std()
    assert "44,100 to 16,000" in joined.notes[0]
    assert "6.25 s" in joined.notes[1]


@pytest.mark.parametrize("extra", [0, 3, -12])
def test_a_recorder_with_a_different_clock_is_kept_in_step(extra):
    voices = load_clips(["english", "russian"])
    heard = record(Room(rt60=0.2), voices, RATE, [(1.8, 3.2), (4.4, 3)], [(2.8, 2), (3.2, 2)])
    first, second = np.hsplit(heard.microphones, 2)
    stretched = signal.resample(second, len(second) + extra)
    drift = find_drift(first[:, 0], stretched[:, 0], RATE)
    assert drift == pytest.approx(extra / len(second), abs=1e-6 * bool(extra))

    joined = join_microphones(
        [Audio(first, RATE), Audio(np.pad(stretched, ((4000, 0), (0, 0))), RATE)]
    )
    assert ("clock" in joined.notes[0]) == bool(extra)
    sources = separate(joined.samples, RATE).sources
    assert BssEval(heard.references[: len(sources)]).score(sources).sdr.min() > 10


def test_unrelated_sounds_are_never_shifted():
    for a, b in combinations(CLIPS, 2):
        assert find_lag(load_clip(a), load_clip(b), RATE) is None, (a, b)
    joined = join_microphones([Audio(load_clips([name]), RATE) for name in ("tabla", "music")])
    assert "same moment" in joined.notes[0]


def test_sources_become_one_column_each():
    stereo, short = Audio(MIX, RATE, "song"), Audio(MIX[:RATE, :1], RATE, "me")
    joined = join_sources([stereo, short])
    np.testing.assert_allclose(joined.samples, np.c_[MIX[:RATE].mean(axis=1), MIX[:RATE, 0]])
    assert "averaged" in joined.notes[0]
    assert "length of “me”" in joined.notes[1]
    assert join_sources([stereo, stereo], max_seconds=2).seconds == 2


def test_a_source_whose_channels_cancel_is_not_lost():
    joined = join_sources([Audio(MIX[:, [0, 0]] * [1, -1], RATE)])
    np.testing.assert_array_equal(joined.samples, MIX[:, :1])


def test_unusable_sets_of_files_get_a_sentence():
    with pytest.raises(InputError, match="“mute” are silent"):
        join_sources([Audio(MIX, RATE), Audio(0 * MIX, RATE, "mute")])
    with pytest.raises(InputError, match="10 channels"):
        join_microphones([Audio(MIX, RATE)] * 5)
    with pytest.raises(InputError, match="no sound"):
        join_microphones([])
