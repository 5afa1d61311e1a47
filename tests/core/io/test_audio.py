from io import BytesIO

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from latent_core import InputError
from latent_core.io import audio as audio_module
from latent_core.io.audio import read_audio, wav_bytes

RATE = 48_000
TONES = 0.5 * np.sin(2 * np.pi * np.outer(np.arange(2 * RATE) / RATE, [440, 1000]))
ENCODINGS = {
    "mp3": ("mp3", "libmp3lame"),
    "m4a": ("mp4", "aac"),
    "alac": ("mp4", "alac"),
    "aac": ("adts", "aac"),
    "webm": ("webm", "libopus"),
    "opus": ("ogg", "libopus"),
    "flac": ("flac", "flac"),
}


class Pipe:
    """An output that cannot seek, so the encoder never completes the header."""

    def __init__(self, file):
        self.write = file.write


def saved(samples=TONES, rate=RATE, format="WAV", **options):
    file = BytesIO()
    soundfile.write(file, samples, rate, format=format, **options)
    return file.getvalue()


def encoded(container, codec, samples=TONES, rate=RATE, streamed=False, options=None, tags=()):
    file, layout = BytesIO(), "stereo" if samples.shape[1] == 2 else "mono"
    with av.open(Pipe(file) if streamed else file, "w", container, options=options) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        output.metadata.update(tags)
        stream.metadata.update(tags)
        frame = av.AudioFrame.from_ndarray(samples.astype("f4").reshape(1, -1), "flt", layout)
        frame.rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@pytest.fixture(scope="module")
def files():
    return {kind: encoded(*how) for kind, how in ENCODINGS.items()} | {
        "wav": saved(),
        "rifx": saved(endian="BIG"),
        "rf64": saved(format="RF64"),
        "aiff": saved(format="AIFF"),
        "vorbis": saved(format="OGG"),
        "vbr": saved(format="MP3", bitrate_mode="VARIABLE", compression_level=0.3),
    }


def assert_whole(audio):
    assert (audio.rate, audio.channels) == (RATE, 2)
    assert 1.99 <= audio.seconds < 2.06
    spectra = np.abs(np.fft.rfft(audio.samples[RATE // 2 :][:RATE], axis=0)) / (RATE / 2)
    assert spectra.argmax(axis=0).tolist() == [440, 1000]
    assert spectra.max(axis=0) == pytest.approx(0.5, abs=0.05)


KINDS = [*ENCODINGS, "wav", "rifx", "rf64", "aiff", "vorbis", "vbr"]


@pytest.mark.parametrize("endian", ["LITTLE", "BIG"])
@pytest.mark.parametrize(
    ("subtype", "step"),
    [
        ("PCM_U8", 2**-7),
        ("PCM_16", 2**-15),
        ("PCM_24", 2**-23),
        ("PCM_32", 2**-31),
        ("FLOAT", 1e-7),
    ],
)
def test_wav_of_any_depth_and_byte_order(subtype, step, endian):
    audio = read_audio(saved(subtype=subtype, endian=endian), "a.wav")
    np.testing.assert_allclose(audio.samples, TONES, atol=step)


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_arrives_whole_whatever_it_is_called(files, kind):
    assert_whole(read_audio(files[kind], "wrong name.txt"))


@pytest.mark.parametrize(
    "how", [ENCODINGS["mp3"], ENCODINGS["webm"], ENCODINGS["flac"], ("wav", "pcm_s16le")]
)
def test_a_streamed_file_arrives_whole(how):
    assert_whole(read_audio(encoded(*how, streamed=True), "live"))


def test_a_fragmented_m4a_arrives_whole():
    options = {"movflags": "empty_moov", "frag_duration": "300000"}
    assert_whole(read_audio(encoded("mp4", "aac", streamed=True, options=options), "safari"))


def test_a_wav_whose_sizes_were_never_filled_in_arrives_whole(files):
    data = files["wav"]
    assert_whole(read_audio(data[:4] + bytes(4) + data[8:40] + bytes(4) + data[44:], "live.wav"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_variable_rate_mp3_without_its_header_arrives_whole(order):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, (RATE, 2))
    sound = np.vstack([noise, np.zeros((3 * RATE, 2))])[::order]
    data = saved(sound, format="MP3", bitrate_mode="VARIABLE", compression_level=0.3)
    assert read_audio(data.replace(b"Xing", bytes(4), 1), "a.mp3").seconds == pytest.approx(4, 0.03)


def test_tags_after_an_mp3_are_not_damage(files):
    assert_whole(read_audio(files["mp3"] + b"TAG" + b"A title".ljust(125), "a.mp3"))


@pytest.mark.parametrize("kind", ["mp3", "m4a", "webm", "flac"])
def test_tags_that_are_not_utf8_do_not_stop_a_read(kind):
    data = encoded(*ENCODINGS[kind], tags={"title": "Café"})
    assert "Café".encode() in data
    assert_whole(read_audio(data.replace("Café".encode(), b"Caf\xe9\xff"), "tagged"))


@pytest.mark.parametrize("format", ["WAV", "FLAC", "AIFF"])
def test_eight_channels_keep_their_order(format):
    sound = np.random.default_rng(0).uniform(-1, 1, (2000, 8))
    audio = read_audio(saved(sound, format=format), "array")
    np.testing.assert_allclose(audio.samples, sound, atol=2**-15)


def test_float_samples_past_full_scale_are_turned_down():
    audio = read_audio(saved(8 * TONES, subtype="FLOAT"), "hot.wav")
    np.testing.assert_allclose(audio.samples, 2 * TONES, atol=1e-6)
    assert "12 dB" in audio.notes[0]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "aac"])
def test_half_a_file_is_refused(files, kind):
    with pytest.raises(InputError, match="cut short"):
        read_audio(files[kind][: len(files[kind]) // 2], "half")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n" * 100, "not a sound file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(500), "not a sound file"),
        (saved(np.zeros((0, 2))), "no sound"),
        (saved(np.full(9, np.nan), subtype="FLOAT"), "not numbers"),
        (saved(np.zeros((10, 9))), "9 channels, and the limit is 8"),
        (saved(np.zeros((10, 9)), format="AIFF"), "9 channels, and the limit is 8"),
        (saved(np.zeros(10), rate=5), "sample rate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_get_a_sentence(data, message):
    with pytest.raises(InputError, match=message):
        read_audio(data, "upload.wav")


def test_a_playlist_cannot_open_another_file(tmp_path, monkeypatch):
    (tmp_path / "other.wav").write_bytes(saved())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not a sound file"):
        read_audio(b"ffconcat version 1.0\nfile other.wav\n", "list.ffconcat")


def test_too_many_bytes_are_refused():
    with pytest.raises(InputError, match="200 MB"):
        read_audio(bytes(200 * 2**20 + 1), "big.wav")


@pytest.mark.parametrize("streamed", [False, True])
def test_a_small_file_of_long_silence_is_refused_before_decoding(streamed, monkeypatch):
    data = encoded("flac", "flac", np.zeros((16 * 60 * 1000, 1)), 1000, streamed)
    monkeypatch.delattr(audio_module, "_decode")
    with pytest.raises(InputError, match="15 minutes"):
        read_audio(data, "long.flac")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(KINDS), st.integers(0, 700), st.binary(min_size=1, max_size=4))
def test_a_spoilt_header_gives_sound_or_a_sentence(files, kind, place, junk):
    data = files[kind][:place] + junk + files[kind][place + len(junk) :]
    try:
        outcome = np.abs(read_audio(data, "spoilt").samples).max() <= 1
    except InputError as error:
        outcome = str(error).endswith(".")
    assert outcome


@pytest.mark.parametrize(("gain", "expected"), [(1, 1), (10, 2)])
def test_wav_bytes_keeps_the_level_unless_it_would_clip(gain, expected):
    samples, rate = soundfile.read(BytesIO(wav_bytes(gain * TONES, RATE)))
    assert rate == RATE
    np.testing.assert_allclose(samples, expected * TONES, atol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_can_be_measured_and_its_start_read_alone(files, kind):
    assert audio_module.measure_audio(files[kind], "a") == pytest.approx((2, 2, RATE), abs=0.06)
    start, whole = read_audio(files[kind], "a", seconds=0.5), read_audio(files[kind], "a")
    np.testing.assert_array_equal(start.samples, whole.samples[: RATE // 2])
