"""A recording whose true sounds are unknown: read it, separate it, and keep little of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from secrets import token_hex

import numpy as np

from latent_core import InputError
from latent_core.arrays import Array
from latent_core.separation import Separation, join_microphones, separate
from latent_core.separation.alignment import SEARCH_SECONDS
from latent_core.separation.separator import Method
from latent_core.sound import MAX_CHANNELS, Audio
from latent_lab import clips
from latent_lab.audio.inbox import OUT_OF_MEMORY, File, measure, read
from latent_lab.audio.mixing import SAMPLE, round_a_table
from latent_lab.audio.outcome import Outcome, Progress, once, stretch
from latent_lab.audio.tracks import track
from latent_lab.memory import require_room
from latent_lab.stage import Track
from latent_lab.theme import SOURCES
from latent_lab.visitor import belongings
from latent_lab.work import heavy_work, shared

SLACK_BYTES = 80 * 2**20


@dataclass(frozen=True)
class Recording:
    """`first` is the separation that chose its own method, made from the samples as they came.

    Only the players' 16-bit copies are kept for others, with each channel's original `spread`.
    """

    first: Outcome
    spreads: Array
    notes: Sequence[str]
    others: dict[tuple[Method, int], Outcome] = field(default_factory=dict)
    key: str = field(default_factory=token_hex)

    def outcome(self, method: Method | None, k: int) -> Outcome:
        """With no `method`, the one that suits the recording."""
        chosen = method or self.first.method
        if (chosen, k) == (self.first.method, len(self.first.outputs)):
            return self.first
        return once(self.others, (chosen, k), lambda progress: self._again(chosen, k, progress))

    def _again(self, method: Method, k: int, progress: Progress) -> Outcome:
        sounds = [microphone.sounds[0] for microphone in self.first.microphones]
        rate = sounds[0].rate
        require_room(memory_to_separate(len(sounds[0].samples), len(sounds), rate))
        samples = np.empty((len(sounds), len(sounds[0].samples)), dtype=np.float32)
        for channel, sound, spread in zip(samples, sounds, self.spreads, strict=True):
            channel[:] = sound.samples
            channel *= spread / (channel.std() or 1.0)
        found = separate(
            samples.T, rate, k=k, method=None if method == self.first.method else method,
            progress=stretch(progress, 0, 0.9), overwrite=True,
        )  # fmt: skip
        return _outcome(self.first.microphones, found, rate)


def own_recording() -> Recording | None:
    return belongings().get("own_recording")


def forget_recording() -> None:
    belongings()["own_recording"] = None


def take_recording(files: Sequence[File]) -> list[str]:
    """Separate and keep one file, or one for each microphone; or else say why not."""
    if len(files) > MAX_CHANNELS:
        return [f"That is {len(files)} files, and the limit is {MAX_CHANNELS} microphones."]
    with heavy_work("Reading and separating") as report:
        try:
            belongings()["own_recording"] = _from_files(files, stretch(report, 0.1, 1))
        except InputError as error:
            return [str(error)]
        except MemoryError:
            return [OUT_OF_MEMORY]
    return []


def memory_to_separate(frames: float, channels: int, rate: int) -> int:
    """The most bytes that the page holds at once for a recording, a little overstated.

    A sample takes four bytes, and two in its microphone's player. To that comes the largest of
    three steps: aligning and fitting, which look at part of a long recording, and making the
    outputs' players. `python -m benchmarks.separation` prints this beside the real peak.
    """
    samples = frames * channels
    fitting = min(samples * (70 + 16 * channels), min(190 * channels, 700) * 2**20)
    aligning = 56 * min(frames, SEARCH_SECONDS * rate)
    return round(6 * samples + max(aligning, fitting, 2 * samples + 12 * frames) + SLACK_BYTES)


def _from_files(files: Sequence[File], progress: Progress) -> Recording:
    sizes = [measure(file) for file in files]
    frames = max(seconds * rate for seconds, _, rate in sizes)
    channels = sum(channels for _, channels, _ in sizes)
    joining = 4 * frames * channels if len(files) > 1 else 0
    rate = min(rate for _, _, rate in sizes)
    require_room(memory_to_separate(frames, channels, rate) + round(joining))
    audio = join_microphones([read(file) for file in files])
    if len(audio.samples) > 1.1 * frames:  # the file understated its length
        require_room(memory_to_separate(len(audio.samples), audio.channels, audio.rate))
    names = ", ".join(f"“{name}”" for name, _ in files)
    try:
        return _separated(audio, names, progress)
    except InputError as error:
        raise InputError(f"{names}: {str(error)[0].lower()}{str(error)[1:]}") from error


@shared(1)
def sample_recording() -> Recording:
    heard = round_a_table(clips.load_clips(SAMPLE), clips.RATE, echo=True)
    audio = Audio(heard.microphones, clips.RATE)
    return _separated(audio, "A sample, simulated in a room with echo", lambda done: None)


def _separated(audio: Audio, name: str, progress: Progress) -> Recording:
    """This uses up the samples: the sources are written over them."""
    rate, channels = audio.rate, audio.samples.T
    microphones = [track(f"Microphone {m}", x, rate) for m, x in enumerate(channels, start=1)]
    spreads = np.array([channel.std() for channel in channels])
    found = separate(audio.samples, rate, progress=stretch(progress, 0.1, 0.9), overwrite=True)
    about = f"{name}: {audio.channels} channels, {audio.seconds:.1f} s at {rate:,} Hz."
    return Recording(_outcome(microphones, found, rate), spreads, (about, *audio.notes))


def _outcome(microphones: Sequence[Track], found: Separation, rate: int) -> Outcome:
    outputs = [
        track(f"Output {k + 1}", y, rate, role=SOURCES[k % len(SOURCES)])
        for k, y in enumerate(found.sources.T)
    ]
    return Outcome(microphones, outputs, found.method, found.reason, found.still_mixed, found.notes)
