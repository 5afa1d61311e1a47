"""Bytes to `Audio`, and samples to a WAV file.

WAV goes to libsndfile, since FFmpeg misreads big-endian WAV. The rest goes to FFmpeg, since
libsndfile lacks M4A and WebM and cuts streamed MP3 short. The contents decide, never the name.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import av
import numpy as np
import soundfile
from av.container import InputContainer
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.errors import InputError
from latent_core.sound import Audio, as_samples, blocks, check_size

__all__ = ["Audio", "measure_audio", "read_audio", "wav_bytes"]

MAX_MEGABYTES = 200
WAV_MARKS = (b"RIFF", b"RIFX", b"RF64")
UNKNOWN_WAV_SIZE = 0x7F00_0000  # a recorder that cannot go back to the header writes at least this
# Playlists and scripts can name other files and addresses, so only plain containers are opened.
PLAIN_CONTAINERS = {
    "format_whitelist": "aac,aiff,caf,flac,matroska,mov,mp3,ogg,w64",
    "protocol_whitelist": "none",
}
PADDING_SECONDS = 0.15  # how far an intact file's sound may fall short of its header
FORMATS = "WAV, FLAC, OGG, Opus, MP3, AIFF, M4A or WebM"


class _DamagedError(Exception):
    """The file is of a known kind, but part of it is missing or unreadable."""


def measure_audio(data: bytes, name: str) -> tuple[float, int, int]:
    """The seconds, channels and rate that a file says it has. No sound is decoded."""
    with _checking(data, name) as subject:
        if not _is_wav(data):
            return _measure_container(data, subject)
        with _open_wav(data, subject) as file:
            return file.frames / file.samplerate, file.channels, file.samplerate


def read_audio(data: bytes, name: str, *, seconds: float = np.inf) -> Audio:
    """Decode a sound file, or its first `seconds`. `name` is used only in messages and notes.

    The samples are in single precision, which holds 24 bits exactly.
    """
    with _checking(data, name) as subject:
        samples, rate = (_read_wav if _is_wav(data) else _read_container)(data, subject, seconds)
    samples = as_samples(samples)
    if not len(samples):
        raise InputError(f"{subject} holds no sound. Save or record it again.")

    peak = max(samples.max(), -samples.min())
    if not np.isfinite(peak):
        raise InputError(f"{subject} has samples that are not numbers. Export it again.")
    if peak <= 1:
        return Audio(samples, rate, name)
    samples /= peak
    note = f"{subject} went past full scale, so it was turned down by {20 * np.log10(peak):.2g} dB."
    return Audio(samples, rate, name, (note,))


def wav_bytes(samples: ArrayLike, rate: int) -> bytes:
    """A 16-bit WAV file of `samples` (n, or n×channels), turned down if it would clip."""
    sound = as_samples(samples)
    peak = np.maximum(sound.max(initial=1.0), -sound.min(initial=-1.0))
    if not np.isfinite(peak):
        raise InputError("Sound with missing or infinite samples cannot be saved.")
    file, channels = BytesIO(), sound.shape[1] if sound.ndim > 1 else 1
    with soundfile.SoundFile(file, "w", rate, channels, format="WAV") as wav:
        for block in blocks(sound):
            wav.write(np.rint(block * (32767 / peak)).astype(np.int16))
    return file.getvalue()


@contextmanager
def _checking(data: bytes, name: str) -> Iterator[str]:
    """Yield what sentences call the file, and put the decoders' errors into words."""
    subject = f"“{name}”" if name else "The file"
    if not data:
        raise InputError(f"{subject} is empty. Save or record it again.")
    if len(data) > MAX_MEGABYTES * 2**20:
        raise InputError(
            f"{subject} is larger than the limit of {MAX_MEGABYTES} MB. "
            "Cut out a shorter part, or save it as FLAC."
        )
    try:
        yield subject
    except (_DamagedError, soundfile.SoundFileError, av.FFmpegError) as error:
        raise InputError(
            f"{subject} is cut short or damaged. Copy or export it again, as {FORMATS}."
        ) from error


def _is_wav(data: bytes) -> bool:
    return data[:4] in WAV_MARKS and data[8:12] == b"WAVE"


def _read_wav(data: bytes, subject: str, seconds: float) -> tuple[Array, int]:
    with _open_wav(data, subject) as file:
        frames = round(min(file.frames, seconds * file.samplerate))
        return file.read(frames, dtype="float32", always_2d=True), file.samplerate


@contextmanager
def _open_wav(data: bytes, subject: str) -> Iterator[soundfile.SoundFile]:
    size_field = data[20:28] if data[:4] == b"RF64" else data[4:8]
    promised = int.from_bytes(size_field, "big" if data[:4] == b"RIFX" else "little")
    if data[:4] == b"RIFF" and promised < min(len(data) - 8, 128):
        # The recorder never filled in the sizes; a size of 8 tells libsndfile to read to the end.
        data = b"RIFF\x08\0\0\0" + data[8:]
    with soundfile.SoundFile(BytesIO(data)) as file:
        check_size(file.frames, file.channels, file.samplerate, subject)
        # Some programs count the header twice.
        if len(data) + 64 < promised < UNKNOWN_WAV_SIZE:
            raise _DamagedError
        yield file


def _measure_container(data: bytes, subject: str) -> tuple[float, int, int]:
    with _open(data, subject) as container:
        stream = container.streams.audio[0]
        rate, channels = stream.codec_context.rate, stream.codec_context.channels
        if not (rate and channels):
            raise _DamagedError
        promised = _promised_seconds(container)
        check_size(promised * rate, channels, rate, subject)
        # A header may be absent or wrong, so add up the packets before decoding any.
        seconds, tick = 0.0, float(stream.time_base or 0)
        for packet in container.demux(stream):
            seconds += (packet.duration or 0) * tick
            check_size(seconds * rate, channels, rate, subject)
    return max(seconds, promised), channels, rate


def _read_container(data: bytes, subject: str, seconds: float) -> tuple[Array, int]:
    _measure_container(data, subject)
    with _open(data, subject) as container:
        promised = min(_promised_seconds(container), seconds)
        samples, rate = _decode(container, subject, seconds)
    if len(samples) / rate < promised - PADDING_SECONDS or _ends_inside_ogg_page(data):
        raise _DamagedError
    return samples, rate


def _open(data: bytes, subject: str) -> InputContainer:
    try:
        container = av.open(BytesIO(data), "r", container_options=PLAIN_CONTAINERS)
    except (av.FFmpegError, ValueError) as error:  # a damaged index can seek to nowhere
        raise InputError(
            f"{subject} is not a sound file that can be read, or it is cut short. "
            f"Export it as {FORMATS}."
        ) from error
    if not container.streams.audio or container.streams.audio[0].codec_context is None:
        container.close()
        raise InputError(f"{subject} has no sound track that can be read. Export it as {FORMATS}.")
    return container


def _promised_seconds(container: InputContainer) -> float:
    """The duration that the header states, or 0 where FFmpeg would only guess at it."""
    stream, kind = container.streams.audio[0], container.format.name
    # Only an MP3 with a Xing header has a start time, and Ogg has timestamps but no duration.
    if kind in ("aac", "ogg") or (kind == "mp3" and not stream.start_time):
        return 0.0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if container.duration and len(container.streams) == 1:
        return (container.duration - (container.start_time or 0)) / av.time_base
    return 0.0


def _decode(container: InputContainer, subject: str, seconds: float) -> tuple[Array, int]:
    interleave = av.AudioResampler(format="flt")
    sound, shape, frames, spoilt = bytearray(), None, 0, False
    for packet in container.demux(container.streams.audio[0]):
        try:
            decoded = packet.decode()
        except av.InvalidDataError:
            spoilt = frames > 0  # tags before or after the sound can pass for packets
            continue
        for frame in decoded:
            if spoilt:
                raise _DamagedError
            channels, rate = shape = shape or (frame.layout.nb_channels, frame.rate)
            frames += frame.samples
            check_size(frames, channels, rate, subject)
            try:
                for part in interleave.resample(frame):
                    sound += memoryview(part.planes[0])[: 4 * channels * part.samples]
            except ValueError as error:
                raise InputError(
                    f"{subject} changes its rate or channels part-way. Export it again as WAV."
                ) from error
        if shape and frames >= seconds * shape[1]:
            frames = round(seconds * shape[1])
            break
    if shape is None:
        raise _DamagedError
    samples: np.ndarray = np.frombuffer(sound, np.float32)
    return samples.reshape(-1, shape[0])[:frames], shape[1]


def _ends_inside_ogg_page(data: bytes) -> bool:
    """Ogg states no total length, but each of its pages lists the sizes of its segments."""
    if not data.startswith(b"OggS"):
        return False
    page = data[data.rfind(b"OggS\0") :]
    return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
