"""Check a recording, and keep the channels that each add something."""

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.errors import InputError
from latent_core.sound import MAX_CHANNELS, as_samples, blocks, check_rate

SHORTEST_SECONDS = 0.5
SILENT = 1e-10  # of the loudest channel's power
# Shares of a channel's power that the earlier channels may leave unexplained in a mere copy:
EXACT_COPY, ROUNDED_COPY = 1e-11, 1e-4

HOW_TO_RECORD = (
    "Record with one microphone for each sound, in different places, and save the file in stereo "
    "or as one file for each microphone."
)


def usable_channels(
    samples: ArrayLike, rate: int, *, overwrite: bool = False
) -> tuple[Array, float, list[str]]:
    """The distinct channels, centred and divided by their peak; that peak; and notes."""
    x = _checked(samples, rate, overwrite)
    peak = float(max(x.max(), -x.min()))
    if not np.isfinite(peak):
        raise InputError("The recording has missing or infinite samples. Export it again.")
    if (x.max(axis=0) == x.min(axis=0)).all():
        raise InputError(
            "The recording is silent. Check that the microphones are on, and record again."
        )
    x /= peak
    x -= x.mean(axis=0, dtype=np.float64).astype(x.dtype)

    covariance = _products(x)
    powers = covariance.diagonal().copy()
    kept: list[int] = []
    silent, notes = 0, []
    for channel, power in enumerate(powers):
        if power <= SILENT * powers.max():
            silent += 1
            notes.append(f"Channel {channel + 1} is silent, so it was set aside.")
        elif _is_copy(x, channel, kept, unexplained=covariance[channel, channel] / power):
            notes.append(f"Channel {channel + 1} only repeats earlier ones, so it was set aside.")
        else:
            kept.append(channel)
            shared = covariance[channel].copy()
            covariance -= np.outer(shared, shared) / shared[channel]
    if len(kept) < 2:
        cause = (
            "All channels but one are silent"
            if silent == len(powers) - 1
            else "The channels are identical, apart from their volume"
        )
        raise InputError(f"{cause}, so this is really a mono recording. {HOW_TO_RECORD}")
    for place, channel in enumerate(kept):
        x[:, place] = x[:, channel]
    return x[:, : len(kept)], peak, notes


def _products(x: Array) -> Array:
    """xᵀx, in double precision: a copy shows only in its last digits."""
    doubles = (np.asarray(block, dtype=np.float64) for block in blocks(x))
    return np.asarray(sum(block.T @ block for block in doubles))


def _is_copy(x: Array, channel: int, earlier: list[int], unexplained: float) -> bool:
    """Whether the channel is a blend of the earlier ones, up to rounding."""
    if not EXACT_COPY < unexplained < ROUNDED_COPY:
        return unexplained <= EXACT_COPY
    products, weights = _products(x), np.zeros(x.shape[1], dtype=x.dtype)
    weights[earlier] = np.linalg.solve(
        products[np.ix_(earlier, earlier)], products[earlier, channel]
    )
    weights[channel] = -1
    rest = x @ weights
    # Rounding leaves hiss, while a real sound, however faint, changes little from sample to sample.
    return bool(rest[1:] @ rest[:-1] < 0.5 * (rest @ rest))


def _checked(samples: ArrayLike, rate: int, overwrite: bool) -> Array:
    check_rate(rate)
    try:
        x = as_samples(samples, copy=not overwrite)
    except (TypeError, ValueError) as error:
        raise InputError("The samples must be numbers, one column for each channel.") from error
    if x.ndim not in (1, 2) or not x.size:
        raise InputError("The samples must have one row for each instant and a column a channel.")
    if x.ndim == 1 or x.shape[1] == 1:
        raise InputError(
            f"The recording is mono, and separation needs at least two channels. {HOW_TO_RECORD}"
        )
    if x.shape[1] > MAX_CHANNELS:
        raise InputError(
            f"The samples have {x.shape[1]:,} columns, and the limit is {MAX_CHANNELS} channels. "
            "Give one row for each instant and one column for each microphone."
        )
    if len(x) < SHORTEST_SECONDS * rate:
        raise InputError(
            f"The recording lasts {len(x) / rate:.2g} s, which is too short to separate. "
            f"At least {SHORTEST_SECONDS:g} s is needed; ten seconds work well."
        )
    return x
