"""Tell a sorted table from a recording.

Neighbouring rows are alike in both, but only in the recording do they repeat each other's
evidence. Sorting leaves marks that a Gaussian process does not: a column that runs one way, or
abrupt steps from group to group.
"""

from itertools import pairwise

import numpy as np

from latent_core.arrays import Array, Mask

_MAX_KEYS = 3
# The share of the variance left by sorting that earlier rows may still predict. Groups often have
# an order of their own inside; a key is weaker proof, because it may be a time.
_PREDICTABLE_IN_GROUPS, _PREDICTABLE_BESIDE_KEYS = 0.5, 0.15
_TINY = 1e-9  # beside a source's variance of 1, this is rounding error


def merely_sorted(y: Array, x: Array) -> Mask:
    """Which of the sources `y` (n×k) of the table `x` owe their autocorrelation to sorting."""
    n, k = y.shape
    keys, restarts = _sort_keys(x)
    # A key with even steps may be a recording's clock, so it must leave nothing predictable.
    gaps = np.diff(keys, axis=0)
    clock = (gaps.std(axis=0) < 0.6 * np.abs(gaps.mean(axis=0))).any()
    trends = keys if clock else np.hstack([keys, keys**2, keys**3])
    y = _residual(_within(y, restarts), _within(trends, restarts))
    errors = _forecast_errors(y)
    price = 2 * k + 3 * np.log(n)  # of a step's heights and place, on a χ² scale
    if cuts := _steps(y, price):
        within = _within(y, cuts)
        errors_within = _forecast_errors(within)
        # Enough steps can follow any slow wave, so they must pay their way in likelihood.
        if n * np.log(errors / errors_within).sum() > price * len(cuts):
            return np.asarray(errors_within > (1 - _PREDICTABLE_IN_GROUPS) * within.var(axis=0))
    by_chance = 2.5 * np.log(n) / n
    predictable = by_chance if clock else by_chance + _PREDICTABLE_BESIDE_KEYS
    return np.asarray((keys.size > 0) & (errors > (1 - predictable) * y.var(axis=0)))


def _sort_keys(x: Array) -> tuple[Array, list[int]]:
    """The columns that run one way, scaled to ±1, and the rows where a group starts them afresh."""
    rises, falls = x[1:] > x[:-1], x[1:] < x[:-1]
    up, down = rises.sum(axis=0), falls.sum(axis=0)
    turns = np.minimum(up, down)
    one_way = (4 * turns < np.maximum(up, down)) & (turns <= _most_groups(len(x)) // 2)
    columns = np.flatnonzero(one_way)[:_MAX_KEYS]
    restarts = np.where(up > down, falls, rises)[:, columns].any(axis=1)
    keys = x[:, columns] - x[:, columns].mean(axis=0)
    return keys / np.abs(keys).max(axis=0), (np.flatnonzero(restarts) + 1).tolist()


def _steps(y: Array, price: float) -> list[int]:
    """Cut the rows in two, again and again, while that is worth `price`. Too many count as none."""
    noise = np.sqrt((np.diff(y, axis=0) ** 2).mean(axis=0) / 2 + _TINY)
    totals = _running_totals(y / noise)
    cuts: list[int] = []
    pending = [(0, len(y))]
    while pending:
        start, stop = pending.pop()
        share = np.arange(1, stop - start) / (stop - start)
        sums = totals[start + 1 : stop + 1] - totals[start]
        excess = sums[:-1] - share[:, None] * sums[-1]
        gains = np.vecdot(excess, excess) / (share * (1 - share) * (stop - start))
        if gains.max(initial=0) > price:
            cuts.append(start + 1 + int(gains.argmax()))
            pending += pairwise([start, cuts[-1], stop])
        if len(cuts) > _most_groups(len(y)):
            return []
    return sorted(cuts)


def _forecast_errors(y: Array) -> Array:
    """Each column's mean squared error when forecast from the means of its last 1, 2, 4, … rows."""
    now = np.arange(1, len(y))[:, None]
    lengths = np.minimum(2 ** np.arange(min(len(y).bit_length() - 2, 10)), now)
    errors = []
    for series, totals in zip(y.T, _running_totals(y).T, strict=True):
        recent_means = (totals[now] - totals[now - lengths]) / lengths
        errors.append(np.mean(_residual(series[1:], recent_means) ** 2))
    return np.array(errors) + _TINY


def _most_groups(n: int) -> int:
    return min(100, n // 10)


def _running_totals(y: Array) -> Array:
    return np.vstack([np.zeros_like(y[:1]), np.cumsum(y, axis=0)])


def _within(y: Array, cuts: list[int]) -> Array:
    """Each row less the mean of its group."""
    return np.vstack([group - group.mean(axis=0) for group in np.split(y, cuts)])


def _residual(y: Array, predictors: Array) -> Array:
    return np.asarray(y - predictors @ np.linalg.lstsq(predictors, y)[0])
