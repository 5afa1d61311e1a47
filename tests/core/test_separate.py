import numpy as np
import pytest

from latent_core import InputError
from latent_core.room import Room, record
from latent_core.separation import BssEval, resample, separate
from latent_lab.clips import RATE, load_clips

VOICES = load_clips(["english", "russian", "italian"])
TALKERS = [(1.8, 3.2), (4.4, 3.0), (3.4, 0.9)]
MICROPHONES = [(2.9, 2.0), (3.1, 2.0), (3.0, 2.2)]
PAIR = VOICES[:, :2]
MIX = PAIR @ [[1, 0.6], [0.5, 1]]


def in_room(k=2, rt60=0.2, microphones=None):
    return record(
        Room(rt60=rt60), VOICES[:, :k], RATE, TALKERS[:k], MICROPHONES[: microphones or k]
    )


def plain_sdr(truth, estimates):
    """The worst source's SDR, forgiving neither delay nor filtering."""
    return BssEval(truth, taps=1).score(estimates).sdr.min()


@pytest.fixture(scope="module")
def heard():
    return in_room()


@pytest.mark.parametrize(
    "mixing",
    [
        [[1, 0.6], [0.5, 1]],
        [[1, 1], [1, 1.001]],
        [[1, 0.5], [0, 1]],
        [[1, 0.5, 0.3], [0.4, 1, 0.6], [1, 1, 2]],
    ],
)
def test_an_instantaneous_mix_gets_ica(mixing):
    truth = VOICES[:, : len(mixing)]
    result = separate(truth @ mixing, RATE)
    assert (result.method, result.still_mixed, result.notes) == ("ICA", False, ())
    assert plain_sdr(truth, result.sources) > 30


@pytest.mark.parametrize(("k", "rt60", "least"), [(2, 0, 20), (2, 0.2, 10), (3, 0.2, 8)])
def test_a_room_gets_iva_in_time_with_the_first_microphone(k, rt60, least):
    room = in_room(k, rt60)
    result = separate(room.microphones, RATE)
    assert (result.method, result.still_mixed) == ("IVA", False)
    assert plain_sdr(room.references, result.sources) > least


def test_plain_ica_fails_in_a_room_and_says_so(heard):
    result = separate(heard.microphones, RATE, method="ICA")
    assert BssEval(heard.references).score(result.sources).sdr.mean() < 4
    assert result.still_mixed
    assert "delays or echo" in result.notes[0]


def test_too_many_talkers_still_look_mixed():
    result = separate(in_room(3, 0.4, microphones=2).microphones, RATE)
    assert result.still_mixed
    assert "than 2 sounds" in result.notes[0]


def test_spare_microphones_help_when_the_number_of_sounds_is_given():
    room = in_room(2, microphones=3)
    result = separate(room.microphones, RATE, k=2)
    assert (result.sources.shape[1], result.still_mixed) == (2, False)
    assert plain_sdr(room.references, result.sources) > 10
    for k in (1, 4):
        with pytest.raises(InputError):
            separate(room.microphones, RATE, k=k)


def test_gaussian_noises_are_not_claimed_to_be_separated():
    result = separate(np.random.default_rng(0).normal(size=(RATE, 2)) @ [[1, 2], [3, 1]], RATE)
    assert result.still_mixed
    assert "Gaussian" in result.notes[0]


def test_progress_rises_to_one_and_the_input_and_result_hold_still(heard):
    x, shares = heard.microphones.copy(), []
    first = separate(x, RATE, progress=shares.append)
    assert shares == sorted(shares)
    assert len(shares) > 10
    assert shares[-1] == 1
    np.testing.assert_array_equal(x, heard.microphones)
    np.testing.assert_array_equal(first.sources, separate(x, RATE).sources)


@pytest.mark.parametrize("gains", [(1e-20, 1e-20), (32768, 32768), (1, -1e-3)])
def test_the_level_of_the_microphones_does_not_matter(heard, gains):
    sources = separate((heard.microphones + 0.2) * gains, RATE).sources
    assert plain_sdr(heard.references, sources) > 10
    np.testing.assert_allclose(sources.sum(axis=1) / gains[0], heard.microphones[:, 0], atol=2e-3)


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_other_rates_and_empty_bins(heard, rate):
    x, truth = (resample(s, RATE, rate) for s in (heard.microphones, heard.references))
    assert plain_sdr(truth, separate(x, rate).sources) > 10


def test_a_long_recording_that_is_mostly_silence(heard):
    x = np.zeros((90 * RATE, 2))
    x[70 * RATE : 78 * RATE] = heard.microphones
    assert plain_sdr(heard.references, separate(x, RATE).sources[70 * RATE : 78 * RATE]) > 10


@pytest.mark.parametrize("method", ["ICA", "IVA"])
def test_pure_tones_and_clicks_give_finite_sound(method):
    tones = np.sin(np.outer(np.arange(RATE), [np.pi / 8, np.pi / 4])) @ [[1, 0.5], [0.3, 1]]
    clicks = np.zeros((RATE, 2))
    clicks[[100, 103], [0, 1]] = 1
    for x in (tones, clicks):
        assert np.abs(separate(x, RATE, method=method).sources).max() < 10


@pytest.mark.parametrize("lag", [4000, -4000])
def test_a_channel_that_runs_late_is_shifted(heard, lag):
    x = np.column_stack([heard.microphones[:, 0], np.roll(heard.microphones[:, 1], lag)])
    result = separate(x, RATE)
    assert "250 ms" in result.notes[0]
    assert plain_sdr(heard.references[4000:-4000], result.sources[4000:-4000]) > 10


def test_silent_and_repeated_channels_are_set_aside():
    result = separate(np.column_stack([np.zeros(len(MIX)), MIX, MIX.sum(axis=1)]), RATE)
    assert [note[:16] for note in result.notes] == ["Channel 1 is sil", "Channel 4 only r"]
    assert result.sources.shape == MIX.shape
    assert plain_sdr(PAIR, result.sources) > 30


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (MIX[:, 0], "mono.*one microphone for each"),
        (MIX[:, :1], "mono"),
        (0 * MIX + 0.1, "silent"),
        (MIX * [1, 0], "but one are silent"),
        (MIX[:, [0, 0]], "identical"),
        (np.round(MIX[:, [0, 0]] * [32768, -20000]), "identical"),
        (MIX[:100], "too short"),
        (MIX.T, "limit is 8 channels"),
        (MIX * [1, np.nan], "missing"),
        ([["a", "b"]], "numbers"),
        ([], "one row"),
    ],
)
def test_unusable_recordings_get_a_sentence(samples, message):
    with pytest.raises(InputError, match=message):
        separate(samples, RATE)


def test_a_wrong_rate_or_method_gets_a_sentence():
    with pytest.raises(InputError, match="sample rate"):
        separate(MIX, 0)
    with pytest.raises(InputError, match="method"):
        separate(MIX, RATE, method="PCA")


@pytest.mark.parametrize("method", ["ICA", "IVA"])
def test_single_precision_in_place_gives_the_same_sources(method):
    rng = np.random.default_rng(0)
    sources = rng.laplace(size=(300_000, 2)) * rng.random((300, 2)).repeat(1000, axis=0) ** 2
    x = sources @ [[1, 0.5, 0.6], [0.4, 0.2, 1]]  # the second channel repeats the first
    single = np.asfortranarray(x, dtype=np.float32)
    kept = separate(single, 8000, method=method).sources
    np.testing.assert_array_equal(single, x.astype(np.float32))
    result = separate(single, 8000, method=method, overwrite=True).sources
    assert np.shares_memory(result, single)
    np.testing.assert_array_equal(result, kept)
    # The outputs add up to the first channel, also where one block of samples meets the next.
    if method == "IVA":
        assert np.abs(result.sum(axis=1) - x[:, 0]).max() < 0.05 * np.abs(x[:, 0]).max()
    np.testing.assert_allclose(result, separate(x, 8000, method=method).sources, atol=0.01)
