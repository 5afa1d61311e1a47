"""Bring separate files to one rate and one length, and say how."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from latent_core.arrays import Array
from latent_core.errors import InputError
from latent_core.separation.alignment import find_lag, overlap
from latent_core.separation.drift import find_drift, undo_drift
from latent_core.sound import Audio, as_samples, check_size


def resample(samples: Array, rate: int, new_rate: int) -> Array:
    """The same sound (n, or n×channels) at another rate, without aliasing."""
    if rate == new_rate:
        return samples
    from scipy.signal import resample_poly  # slow to import, and seldom needed

    ratio = Fraction(new_rate, rate)
    return as_samples(resample_poly(samples, ratio.numerator, ratio.denominator))


def join_microphones(files: Sequence[Audio]) -> Audio:
    """One recording from the files of several microphones, lined up and cut to what they share."""
    rate, notes = _common_rate(files)
    if len(files) == 1:
        return files[0]
    channels = sum(file.channels for file in files)
    check_size(min(file.seconds for file in files) * rate, channels, rate, "This set of files")
    sounds = [resample(file.samples, file.rate, rate) for file in files]

    lags, first, reference = [0], _label(files, 0), _loudest_channel(sounds[0])
    for index in range(1, len(files)):
        name, other = _label(files, index), _loudest_channel(sounds[index])
        lag = find_lag(reference, other, rate)
        if lag is None:
            notes.append(
                f"No sound was found that {name} shares with {first}, so they were taken to "
                "start together. Are they recordings of the same moment?"
            )
        elif drift := find_drift(*overlap(reference, other, lag), rate):
            sounds[index] = undo_drift(sounds[index], drift)
            lag = find_lag(reference, _loudest_channel(sounds[index]), rate)
            notes.append(
                f"The clock of {name} ran {1e6 * abs(drift):.3g} parts per million "
                f"{'faster' if drift > 0 else 'slower'} than that of {first}, which was corrected."
            )
        if lag:
            notes.append(
                f"The sound in {name} comes {1000 * abs(lag) / rate:,.1f} ms "
                f"{'later' if lag > 0 else 'earlier'} than in {first}, so it was shifted to match."
            )
        lags.append(lag or 0)

    shifted = [sound[lag - min(lags) :] for sound, lag in zip(sounds, lags, strict=True)]
    length = min(map(len, shifted))
    if not length:
        raise InputError("No moment is in all of the files. Start every recorder, then talk.")
    if length < max(map(len, sounds)):
        notes.append(f"The files were cut to the {length / rate:.2f} s that they all cover.")
    return _joined([sound[:length] for sound in shifted], rate, notes)


def join_sources(files: Sequence[Audio], max_seconds: float | None = None) -> Audio:
    """One column for each sound to be mixed, cut to the shortest and to `max_seconds`."""
    rate, notes = _common_rate(files)
    shortest = min(range(len(files)), key=lambda index: files[index].seconds)
    seconds = min(files[shortest].seconds, max_seconds or np.inf)
    check_size(seconds * rate, len(files), rate, "This set of files")
    sounds = []
    for index, file in enumerate(files):
        part = file.samples[: round(seconds * file.rate)]
        sound = part.mean(axis=1)
        if sound.std() < 0.1 * (loudest := _loudest_channel(part)).std():
            sound = loudest
            notes.append(f"The channels of {_label(files, index)} cancel, so one was used alone.")
        elif file.channels > 1:
            notes.append(f"The channels of {_label(files, index)} were averaged into one.")
        if not np.ptp(sound):
            raise InputError(
                f"The first {seconds:.3g} s of {_label(files, index)} are silent. "
                "Choose another sound, or check the microphone and record again."
            )
        sounds.append(resample(sound, file.rate, rate))
    length = min(map(len, sounds))
    if max(file.seconds for file in files) > seconds + 1 / rate:
        why = f", the length of {_label(files, shortest)}" * (seconds == files[shortest].seconds)
        notes.append(f"The sounds were cut to their first {seconds:.2f} s{why}.")
    return _joined([sound[:length] for sound in sounds], rate, notes)


def _common_rate(files: Sequence[Audio]) -> tuple[int, list[str]]:
    """The lowest rate: above its band, some file would have nothing to contribute."""
    if not files:
        raise InputError("There is no sound yet. Add a file or make a recording.")
    rate = min(file.rate for file in files)
    notes = [note for file in files for note in file.notes]
    return rate, notes + [
        f"The rate of {_label(files, index)} was lowered from {file.rate:,} to {rate:,} Hz, "
        "the lowest among the files."
        for index, file in enumerate(files)
        if file.rate != rate
    ]


def _joined(sounds: list[Array], rate: int, notes: list[str]) -> Audio:
    samples = np.vstack([sound.T for sound in sounds]).T  # each channel in one piece
    samples /= max(1.0, samples.max(), -samples.min())  # resampling can overshoot
    return Audio(samples, rate, notes=tuple(notes))


def _loudest_channel(samples: Array) -> Array:
    return samples[:, int(np.einsum("tc,tc->c", samples, samples).argmax())]


def _label(files: Sequence[Audio], index: int) -> str:
    return f"“{files[index].name}”" if files[index].name else f"file {index + 1}"
