from io import BytesIO

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from latent_core.separation.loudness import LISTENING_LEVEL, PEAK, loudness
from latent_lab.clips import RATE, load_clips
from latent_lab.mixer import BANDS, COLUMNS, Mixer
from latent_lab.stage import Frames

SAMPLES = load_clips(["english", "tabla", "music"])
MIXER = Mixer(SAMPLES, RATE)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3))
def test_any_mixture_is_at_the_listening_level_and_never_clips(gains):
    heard = MIXER.track("x", gains).mixed().samples
    assert abs(heard).max() <= PEAK + 1e-9
    if max(map(abs, gains)) > 1e-100:
        assert 0.6 < loudness(heard, RATE) / LISTENING_LEVEL < 1.25


def test_the_pictures_are_those_of_the_mixed_samples():
    gains = np.array([1, -0.7, 0.3])
    track = MIXER.track("x", gains, spectrogram=True)
    direct = Mixer((SAMPLES @ gains)[:, None], RATE).track("x", [1], spectrogram=True)
    np.testing.assert_allclose(track.spectrogram.astype(int), direct.spectrogram, atol=1)
    rms = np.sqrt(((SAMPLES @ gains).reshape(len(track.wave), -1) ** 2).mean(axis=1))
    np.testing.assert_allclose(track.wave, 255 * rms / rms.max(), atol=0.51)


def test_a_late_high_tone_is_at_the_top_right_of_the_spectrogram():
    t = np.arange(2 * RATE) / RATE
    tone = 0.5 * np.sin(2 * np.pi * 3000 * t) * (t > 1)
    picture = Mixer(tone[:, None], RATE).track("x", [1], spectrogram=True).spectrogram
    assert picture.shape == (BANDS, COLUMNS)
    assert picture[:, -10].argmax() < BANDS / 3
    assert not picture[:, : COLUMNS // 2 - 5].any()


def test_frames_of_gains_give_the_track_of_each_frame():
    rows = np.array([[1, 0, 0], [0.2, 1, -1]])
    framed = MIXER.track("x", Frames(("dial",), rows))
    for i, row in enumerate(rows):
        np.testing.assert_allclose(framed.gains.values[i], MIXER.track("x", row).gains)
        np.testing.assert_array_equal(framed.wave.values[i], MIXER.track("x", row).wave)


def test_a_part_shares_its_sounds_and_acts_like_a_mixer_of_its_own():
    part, own = MIXER.only([2, 0]), Mixer(SAMPLES[:, [2, 0]], RATE)
    assert part.sounds == [MIXER.sounds[2], MIXER.sounds[0]]
    np.testing.assert_array_equal(part.samples, own.samples)
    a, b = (mixer.track("x", [1, 0.4], spectrogram=True) for mixer in (part, own))
    np.testing.assert_allclose(a.gains, b.gains)
    np.testing.assert_allclose(a.spectrogram.astype(int), b.spectrogram, atol=1)


@pytest.mark.parametrize("gains", [[0, 0], [1, -1]])
def test_silence_stays_silent(gains):
    track = Mixer(SAMPLES[:, [0, 0]], RATE).track("x", gains, spectrogram=True)
    assert abs(track.mixed().samples).max() < 1e-12
    assert not track.wave.any()


def test_a_track_saves_as_the_wav_of_what_is_heard():
    sound = MIXER.track("x", [1, 2, 0]).mixed()
    saved, rate = soundfile.read(BytesIO(sound.wav))
    assert rate == RATE
    np.testing.assert_allclose(saved, sound.samples, atol=1e-4)
