"""Whether a row of numbers is an axis, such as wavelengths or years, and not data."""

import numpy as np

from latent_core.arrays import Array, Mask


def is_axis(row: Array, below: Array) -> bool:
    """Whether a row runs steadily up or down, in a way that the rows below it do not."""
    row, below = row[np.isfinite(row)], below[:, np.isfinite(row)]
    if len(row) < 3 or not len(below) or not monotonic(row):
        return False
    if len(row) >= 10 and monotonic(below).mean() < 0.1 and (len(row) >= 20 or evenly_spaced(row)):
        return True
    return (len(row) >= 6 or evenly_spaced(row)) and outlying(row, below)


def monotonic(rows: Array) -> Mask:
    steps = np.diff(rows)
    return np.asarray(np.all(steps > 0, axis=-1) | np.all(steps < 0, axis=-1))


def evenly_spaced(row: Array) -> bool:
    steps = np.abs(np.diff(row))
    return bool(np.ptp(steps) <= 0.25 * steps.mean())


def outlying(row: Array, below: Array) -> bool:
    """Whether most of a row lies far outside the range of the rows below it."""
    if len(below) < 3:
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    return bool(np.mean(np.maximum(low - row, row - high) > 3 * (high - low)) > 0.6)
