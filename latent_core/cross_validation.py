"""Choose k for PPCA or FA by the likelihood of rows that the fit has not seen."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array, Indices, Mask
from latent_core.columns import EPSILON, describe_columns, drop_empty_rows
from latent_core.errors import InputError
from latent_core.fa.correlation import correlation_of_rows
from latent_core.fa.diagnostics import degrees_of_freedom
from latent_core.fa.missing import climb_incomplete, rough_correlation
from latent_core.fa.search import find_optima
from latent_core.incomplete import Parameters, split_rows, total_log_likelihood
from latent_core.ppca import ppca_by_em, ppca_from_spectrum
from latent_core.spectrum import leading_spectrum
from latent_core.validation import (
    Labels,
    as_matrix,
    check_k,
    column_labels,
    name_columns,
    seeded_generator,
)

DEFAULT_LARGEST_K = 10
MOST_INCOMPLETE_CELLS = 250_000  # EM passes over every row many times for each fold and k
FEWEST_SAMPLED_ROWS = 500
TOLERANCE = 1e-3  # of EM, in log-likelihood per row; well inside the standard errors

# Given training rows and the largest k, a function from k to the fitted parameters.
Trainer = Callable[[Array, int, Labels], Callable[[int], Parameters]]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`k` is the entry of `ks` with the highest held-out log-likelihood."""

    k: int
    ks: Indices
    log_likelihoods: Array  # held out, per row
    standard_errors: Array  # of each one's gap to the best, from the spread over the folds
    notes: tuple[str, ...]


def cross_validate(
    x: ArrayLike,
    model: str = "ppca",
    ks: Iterable[int] | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
) -> CrossValidation:
    """Score `model` ("ppca" or "fa") on the rows of `x` for each k in `ks`. NaN is missing.

    By default k runs from 1 to 10, or as far as the model can be fitted and identified.
    """
    if model not in TRAINERS:
        raise InputError(f"There is no model {model!r}. Choose from {', '.join(TRAINERS)}.")
    if not isinstance(folds, int | np.integer) or folds < 2:
        raise InputError(f"folds must be a whole number, at least 2, not {folds!r}.")
    data, missing, notes = drop_empty_rows(as_matrix(x, allow_missing=True, min_rows=5))
    labels = column_labels(x, data.shape[1])
    order = seeded_generator(seed).permutation(len(data))
    most_rows = max(MOST_INCOMPLETE_CELLS // data.shape[1], FEWEST_SAMPLED_ROWS)
    if missing and len(data) > most_rows:
        order = order[:most_rows]
        notes.append(
            f"Missing cells make each fit slow, so a random {most_rows} of the {len(data)} rows "
            "were used. All of them might support a larger k."
        )
    parts = [np.sort(part) for part in np.array_split(order, min(folds, len(order)))]

    if (unusable := _unusable_columns(data, parts, model)).all():
        raise InputError("No column varies in every fold. Give more rows that differ.")
    if unusable.any():
        named = name_columns(labels, np.flatnonzero(unusable))
        notes.append(f"Too few different values to cross-validate: {named} set aside.")
        data, labels = data[:, ~unusable], [labels[j] for j in np.flatnonzero(~unusable).tolist()]

    candidates = _candidates(ks, model, len(order) - len(parts[0]), data.shape[1])
    scores, refusal = _score_folds(data, parts, candidates, TRAINERS[model], labels)
    if refusal and not len(scores):
        raise refusal
    if refusal:
        notes.append(f"Stopped before k = {candidates[len(scores)]}. {refusal}")
    sizes = np.array([len(part) for part in parts])
    means = scores.sum(axis=1) / sizes.sum()
    gaps = (scores - scores[means.argmax()]) / sizes
    return CrossValidation(
        k=candidates[means.argmax()],
        ks=np.array(candidates[: len(scores)]),
        log_likelihoods=means,
        standard_errors=gaps.std(axis=1, ddof=1) / np.sqrt(len(parts)),
        notes=tuple(notes),
    )


def _score_folds(
    x: Array, parts: list[Indices], ks: list[int], trainer: Trainer, labels: Labels
) -> tuple[Array, InputError | None]:
    """Held-out log-likelihoods (ks×folds), up to the first k that a fold refuses, and why."""
    scores, refusal = np.empty((len(ks), len(parts))), None
    for fold, held_out in enumerate(parts):
        training = x[np.concatenate(parts[:fold] + parts[fold + 1 :])]
        fit = trainer(drop_empty_rows(training)[0], ks[-1], labels)
        blocks = list(split_rows(x[held_out], ks[-1]))
        for row, k in enumerate(ks[: len(scores)]):
            try:
                scores[row, fold] = total_log_likelihood(blocks, fit(k))
            except InputError as error:
                scores, refusal = scores[:row], error
                break
    return scores, refusal


def _candidates(ks: Iterable[int] | None, model: str, n: int, d: int) -> list[int]:
    largest = min(n - 1, d) - 1
    if ks is None:
        possible = range(2, min(largest, DEFAULT_LARGEST_K) + 1)
        ks = [1, *(k for k in possible if model == "ppca" or degrees_of_freedom(d, k) >= 0)]
    if not isinstance(ks, Iterable) or not (ks := list(ks)):
        raise InputError("ks must list the values of k to try, such as range(1, 6).")
    reason = f"each fold is fitted to {n} rows of {d} columns"
    return sorted({check_k(k, largest, reason) for k in ks})


def _unusable_columns(x: Array, parts: list[Indices], model: str) -> Mask:
    """Columns that some training set has no value of or, for FA, no variation in."""
    highs = np.array([np.fmax.reduce(x[part]) for part in parts])
    lows = np.array([np.fmin.reduce(x[part]) for part in parts])
    unusable = np.zeros(x.shape[1], dtype=bool)
    for fold in range(len(parts)):
        high = np.fmax.reduce(np.delete(highs, fold, axis=0))
        low = np.fmin.reduce(np.delete(lows, fold, axis=0))
        unusable |= np.isnan(high)
        if model == "fa":
            unusable |= high - low <= 4 * EPSILON * np.sqrt(len(x)) * np.abs(high)
    return unusable


def _train_ppca(x: Array, largest_k: int, labels: Labels) -> Callable[[int], Parameters]:
    if np.isnan(x).any():
        return lambda k: ppca_by_em(x, k, labels, [], TOLERANCE, search=False).parameters
    spectrum = leading_spectrum(x, largest_k, labels)
    return lambda k: ppca_from_spectrum(spectrum, len(x), k, labels, []).parameters


def _train_fa(x: Array, largest_k: int, labels: Labels) -> Callable[[int], Parameters]:
    blocks = []
    if np.isnan(x).any():
        columns = describe_columns(x, labels)
        correlation = rough_correlation(x, columns)
        blocks = list(split_rows(columns.standardize(x), largest_k))
    else:
        columns, correlation = correlation_of_rows(x, labels)

    def fit(k: int) -> Parameters:
        starts = 1 if correlation.matrix is None else 4
        best = find_optima(correlation, k, starts)[0]
        mean, w, noise = np.zeros(len(best.w)), best.w, best.uniquenesses
        if blocks:
            mean, w, noise = climb_incomplete(blocks, best, TOLERANCE).model
        spread = columns.spread
        return Parameters(columns.mean + mean * spread, w * spread[:, None], noise * spread**2)

    return fit


TRAINERS: dict[str, Trainer] = {"ppca": _train_ppca, "fa": _train_fa}
