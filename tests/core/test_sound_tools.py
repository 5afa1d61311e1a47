import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, signal

from latent_core import InputError
from latent_core.separation import BssEval, envelope, match_loudness, spectrogram
from latent_core.separation.stft import filter_spectra, istft, stft

RATE = 16_000


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 3000), st.sampled_from([8, 60, 512]))
def test_the_stft_inverts(length, size):
    x = noise(length, 2)
    np.testing.assert_allclose(istft(stft(x, size), length), x, atol=1e-5)


def test_the_stft_is_scipys():
    x = noise(4096, 1)
    peer = signal.ShortTimeFFT(signal.get_window("hann", 256), 64, RATE, phase_shift=None)
    np.testing.assert_allclose(stft(x, 256)[:, 0], peer.stft(x[:, 0]), atol=1e-4)


def test_blocks_leave_no_seams():
    x, turn = noise(600_000, 1), np.exp(1j * noise(513, 1, 1)).astype(np.complex64)
    blocks = filter_spectra(x.copy(), 1024, lambda spectra: turn * spectra, 1, lambda done: None)
    np.testing.assert_allclose(blocks, istft(turn * stft(x, 1024), len(x)), atol=1e-5)


def test_bss_eval_is_least_squares_on_delayed_copies():
    truth, hiss = np.hsplit(noise(500, 4), 2)
    truth[:, 1] += 0.5 * np.roll(truth[:, 0], 3)
    estimates = np.roll(truth, 2, axis=0) @ [[0.2, 1], [1, 0.1]] + 0.1 * hiss
    scores = BssEval(truth, taps=8).score(estimates)
    assert scores.order.tolist() == [1, 0]
    copies = [linalg.convolution_matrix(source, 8) for source in truth.T]
    for k, estimate in enumerate(np.pad(estimates, ((0, 7), (0, 0))).T[::-1]):
        own, every = (a @ linalg.lstsq(a, estimate)[0] for a in (copies[k], np.hstack(copies)))
        for score, rest in ((scores.sdr, estimate - own), (scores.sir, every - own)):
            assert score[k] == pytest.approx(10 * np.log10(own @ own / (rest @ rest)))


def test_one_microphone_is_scored_against_every_source():
    truth = noise(50_000, 2)
    assert BssEval(truth, taps=16).score(truth @ [10, 1]).sir == pytest.approx([20, -20], abs=1)


def test_bss_eval_refuses_what_it_cannot_score():
    with pytest.raises(InputError, match="silent"):
        BssEval(noise(100, 2) * [1, 0])
    with pytest.raises(InputError, match="same length"):
        BssEval(noise(100, 2), taps=4).score(noise(99, 2))


def test_loudness_ignores_pauses_and_keeps_silence():
    x = noise(4 * RATE, 3) * [5, 0.001, 0]
    x[RATE:, 1] = 0
    assert match_loudness(x, RATE)[:RATE].std(axis=0) == pytest.approx([0.05, 0.05, 0], rel=0.02)


def test_a_peak_turns_all_sounds_down_together():
    x = noise(RATE, 2)
    x[5, 0] = -60
    matched = match_loudness(x, RATE)
    assert np.abs(matched).max() == pytest.approx(0.98)
    assert matched[:, 0].std() == pytest.approx(matched[:, 1].std(), rel=0.01)


def test_the_envelope_misses_no_peak():
    assert envelope([0, 3, -1, 2, 5, -7], 3).tolist() == [[0, 3], [-1, 2], [-7, 5]]


@pytest.mark.parametrize(("rate", "seconds"), [(8000, 0.5), (16_000, 8), (44_100, 30)])
def test_the_spectrogram_puts_a_beep_in_its_place(rate, seconds):
    times = np.arange(round(rate * seconds)) / rate
    beep = np.sin(2 * np.pi * 3020 * times) * np.exp(-(((times / seconds - 0.3) * 30) ** 2))
    picture = spectrogram(beep, rate)
    assert picture.decibels.shape == (96, 240)
    row, column = np.unravel_index(picture.decibels.argmax(), (96, 240))
    assert (row + 0.5) / 96 * picture.top_hertz == pytest.approx(3020, abs=90)
    assert (column + 0.5) / 240 == pytest.approx(0.3, abs=0.01)


def test_the_spectrogram_of_silence_is_its_floor():
    np.testing.assert_allclose(spectrogram(np.zeros(50), RATE).decibels, -70)
