import tracemalloc
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
import soundfile

from latent_core import InputError
from latent_core.io import audio as decoders
from latent_core.scores import match_sources
from latent_lab import memory, own_audio, visitor
from latent_lab.audio import outcome as outcomes
from latent_lab.audio import recording
from latent_lab.audio.mixing import mixed_and_unmixed, round_a_table
from latent_lab.audio.recording import own_recording, sample_recording, take_recording
from latent_lab.audio.tracks import zipped
from latent_lab.clips import RATE, load_clips
from latent_lab.course import BY_ADDRESS, load_script
from latent_lab.own_audio import add_sounds, remove_sound, sound_notes
from latent_lab.visitor import own_sounds
from tests.support.sounds import party, unreadable, voice, wav


@pytest.fixture(autouse=True)
def one_visitor(monkeypatch):
    session = {}
    for module in (visitor, own_audio, recording):
        monkeypatch.setattr(module, "belongings", lambda: session)


def readouts(outcome):
    scene = load_script(BY_ADDRESS["your-audio"]).scene(outcome)
    return {each.label: each.value for each in scene.readouts}


def played(tracks):
    return np.column_stack([soundfile.read(BytesIO(each.mixed().wav))[0] for each in tracks])


def test_the_samples_show_good_results_before_anything_is_uploaded():
    at_once, echoing = (mixed_and_unmixed(None, echo=echo) for echo in (False, True))
    assert (at_once.method, echoing.method, sample_recording().first.method) == (
        "ICA",
        "IVA",
        "IVA",
    )
    assert at_once.scores[1] > 30
    assert echoing.scores[1] > echoing.scores[0] + 10
    assert not sample_recording().first.still_mixed


@pytest.mark.parametrize("names", [("italian", "cards"), ("english", "russian", "tabla", "music")])
def test_uploaded_sounds_come_back_in_their_own_order(names):
    assert not add_sounds([voice(name) for name in names])
    outcome = mixed_and_unmixed(own_sounds(), echo=False)
    for output, sound in zip(played(outcome.outputs).T, load_clips(names).T, strict=True):
        assert abs(np.corrcoef(output, sound[: len(output)])[0, 1]) > 0.999
    assert outcome.scores[1] > 30
    assert mixed_and_unmixed(own_sounds(), echo=False) is outcome


def test_rates_and_lengths_are_reconciled_in_words_and_a_removal_undoes_it():
    add_sounds([voice("english", seconds=5, rate=44_100), voice("cards", seconds=3)])
    assert (own_sounds().samples.shape, own_sounds().rate) == ((3 * RATE, 2), RATE)
    assert own_sounds().samples.dtype == np.float32
    assert "44,100 to 16,000 Hz" in " ".join(sound_notes())
    assert "first 3.00 s" in " ".join(sound_notes())
    remove_sound(1)
    assert (own_sounds().samples.shape, sound_notes()) == ((5 * 44_100, 1), ())
    remove_sound(0)
    assert own_sounds() is None


@pytest.mark.parametrize("clip", ["english", "russian"])
def test_one_sound_gets_company_that_is_not_itself(clip):
    add_sounds([voice(clip)])
    outcome = mixed_and_unmixed(own_sounds(), echo=False)
    assert outcome.scores[1] > 30
    assert "a bundled one joined it" in outcome.notes[-1]


def test_sounds_of_one_name_are_told_apart_and_a_fifth_is_refused():
    clips = ("english", "russian", "italian", "cards", "tabla")
    (refusal,) = add_sounds([voice(clip, "take") for clip in clips])
    assert "no room" in refusal
    assert own_sounds().names == ("take", "take (2)", "take (3)", "take (4)")


def test_a_bad_sound_gets_a_sentence_and_changes_nothing():
    add_sounds([voice("english")])
    before = own_sounds()
    for file, words in [
        *unreadable(),
        (voice("cards", "blip", seconds=0.5), "too short"),
        (voice("english", "again", rate=48_000), "already here"),
    ]:
        (refusal,) = add_sounds([file])
        assert words in refusal
        assert file[0] in refusal
        assert own_sounds() is before


def test_a_bad_recording_gets_a_sentence_and_changes_nothing():
    x, _ = party()
    take_recording([wav("good.wav", x)])
    before = own_recording()
    for file, words in [
        *unreadable(),
        (voice("english"), "is mono"),
        (wav("twice.wav", x[:, [0, 0]]), "identical"),
    ]:
        (refusal,) = take_recording([file])
        assert words in refusal
        assert file[0] in refusal
        assert own_recording() is before
    assert "limit is 8" in take_recording([voice("english")] * 9)[0]


def test_a_multichannel_file_is_separated_and_claims_no_score():
    x, sounds = party()
    assert not take_recording([wav("party.wav", x)])
    outcome = own_recording().first
    assert match_sources(played(outcome.outputs), sounds).correlations.min() > 0.999
    assert readouts(outcome) == {"Method used": "ICA", "Score": "truth unknown"}
    with ZipFile(BytesIO(zipped(outcome.outputs))) as archive:
        assert archive.namelist() == ["Output 1.wav", "Output 2.wav"]
        assert soundfile.info(BytesIO(archive.read("Output 2.wav"))).frames == len(x)


def test_microphones_that_start_apart_are_lined_up_and_the_wrong_method_is_noticed():
    heard = round_a_table(load_clips(["italian", "cards"]), RATE, echo=True)
    first, second = heard.microphones.T
    take_recording([wav("a.wav", first), wav("b.wav", np.pad(second, (RATE // 4, 0)))])
    own = own_recording()
    assert "shifted to match" in " ".join(own.notes)
    assert own.first.method == "IVA"
    outputs = played(own.first.outputs)
    assert match_sources(outputs, heard.references[: len(outputs)]).correlations.min() > 0.9
    assert readouts(own.outcome("ICA", 2))["The outputs look"] == "still mixed"
    assert own.outcome("ICA", 2) is own.outcome("ICA", 2)
    assert own.outcome("IVA", 2) is own.first


def test_fewer_sounds_than_microphones_can_be_asked_for():
    x, sounds = party(("italian", "cards", "tabla"))
    x = sounds[:, :2] @ [[0.8, 0.5, 0.2], [0.3, 0.6, 0.9]] + 1e-3 * x
    take_recording([wav("three.wav", x)])
    outputs = played(own_recording().outcome(None, 2).outputs)
    assert outputs.shape[1] == 2
    assert match_sources(outputs, sounds[:, :2]).correlations.min() > 0.999


def test_kept_outcomes_are_bounded(monkeypatch):
    outcome, results = mixed_and_unmixed(None, echo=False), {}
    monkeypatch.setattr(outcomes, "KEPT_BYTES", 3 * outcome.size)
    for key in range(6):
        outcomes.once(results, key, lambda progress: outcome)
    assert list(results) == [3, 4, 5]


def saved(samples, **options):
    soundfile.write(file := BytesIO(), samples, RATE, **{"format": "WAV"} | options)
    return "upload", file.getvalue()


def two_voices(seconds):
    voices = load_clips(("english", "russian"))
    return np.resize(voices, (seconds * RATE, 2)) @ [[1, 0.6], [0.5, 1]]


@pytest.mark.parametrize("format", ["WAV", "FLAC"])
def test_a_job_that_would_not_fit_is_refused_before_decoding(format, monkeypatch):
    file = saved(two_voices(8), format=format)
    assert not take_recording([file])
    assert not add_sounds([voice("cards")])
    recorded, sounds = own_recording(), own_sounds()
    monkeypatch.setattr(memory, "in_use", lambda: memory.budget() - 2**20)
    monkeypatch.delattr(decoders, "read_audio")
    for (refusal,) in (take_recording([file]), add_sounds([file])):
        assert "MB of memory, and the server has 1 MB to spare" in refusal
    with pytest.raises(InputError, match="to spare"):
        recorded.outcome("IVA", 2)
    with pytest.raises(InputError, match="to spare"):
        mixed_and_unmixed(sounds, echo=True)
    assert own_recording() is recorded
    assert own_sounds() is sounds


def test_a_failure_part_way_keeps_what_the_visitor_had(monkeypatch):
    def exhausted(*arguments, **options):
        raise MemoryError

    file, spoilt = saved(two_voices(4)), saved(np.full((RATE, 2), np.nan), subtype="FLOAT")
    assert not take_recording([file])
    assert not add_sounds([voice("cards")])
    recorded, sounds = own_recording(), own_sounds()
    monkeypatch.setattr(recording, "separate", exhausted)
    monkeypatch.setattr(own_audio, "resample", exhausted)
    for take in (take_recording, add_sounds):
        assert "not numbers" in take([spoilt])[0]
        assert "ran out of memory" in take([file])[0]
    assert own_recording() is recorded
    assert own_sounds() is sounds


@pytest.mark.parametrize("frames", [1, 100, RATE])
@pytest.mark.parametrize("channels", [1, 2])
def test_a_recording_with_nothing_to_separate_gets_a_sentence(frames, channels):
    assert take_recording([saved(np.zeros((frames, channels)))])[0].startswith("“upload”: the rec")


def peak_bytes(take, file):
    tracemalloc.start()
    try:
        assert not take([file])
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_long_recording_is_not_copied_and_a_long_sound_is_not_decoded():
    sound = two_voices(600)
    file = saved(sound)
    assert peak_bytes(take_recording, file) < 12 * sound.size
    assert peak_bytes(add_sounds, file) < 2 * sound.size
