"""How many components, which model, and which rows fit worst."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from latent_core import (
    ICA,
    CrossValidation,
    InputError,
    cross_validate,
    fit_fa,
    fit_ica,
    fit_ppca,
)
from latent_core.arrays import Array, Indices
from latent_core.gaussian import LOG_2PI
from latent_core.latent_model import LatentModel
from latent_core.moments import row_blocks
from latent_lab.table.analysis import Analysis
from latent_lab.table.measurements import Measurements, at_most
from latent_lab.table.results import Progress

FOLDS = 5
MOST_HELD_OUT_CELLS = 1_000_000
MOST_COLUMNS, MOST_COLUMNS_WITH_GAPS = 2000, 200
PLENTY_OF_ROWS = 2000
MOST_SECONDS = 20  # of computing, while other visitors wait for their turn
USUAL_K = 6
COST_OF_GAPS = 5
FEWEST_COMPARED_ROWS = 15
WORST_ROWS = 8
BASELINE = "Independent columns"
FITS: dict[str, Callable[[Array, int], LatentModel | ICA]] = {
    "PPCA": fit_ppca,
    "FA": fit_fa,
    "ICA": fit_ica,
}


@dataclass(frozen=True)
class Comparison:
    """Held-out log-likelihoods per row, and the standard error of each one's gap to the best."""

    models: tuple[str, ...]
    log_likelihoods: Array
    standard_errors: Array
    rows: int
    only_complete: bool  # other rows were there, but ICA cannot score them
    notes: tuple[str, ...]


@dataclass(frozen=True)
class WorstRows:
    rows: Indices
    distances: Array  # root mean square residuals
    columns: Indices  # where each row's largest residual is
    typical: float  # the median over all rows


def held_out_rows(data: Measurements, rows: Indices, cost: float = 1) -> Indices:
    """As many of `rows` as can be fitted over and over, at `cost` times the usual for each."""
    return at_most(rows, max(int(MOST_HELD_OUT_CELLS / cost / len(data.columns)), 200))


def validate_k(analysis: Analysis) -> CrossValidation:
    """PCA has no likelihood, and ICA keeps PCA's subspace, so PPCA stands in for both."""
    data, settings = analysis.data, analysis.settings
    model = "fa" if settings.model == "FA" else "ppca"
    standardise = settings.standardise or model == "fa"

    def compute(progress: Progress) -> CrossValidation:
        x = data.at(held_out_rows(data, analysis.rows))
        columns, notes = _held_out_columns(x, iterative=model == "fa")
        named = data.named(x / analysis.fit.spreads if standardise else x).iloc[:, columns]
        found = cross_validate(named, model)
        return replace(found, notes=(*notes, *found.notes))

    key = ("validate", model, standardise, settings.complete_only)
    return data.results.get(key, compute, "Cross-validating k", slow=True)


def compare_models(data: Measurements, k: int, standardise: bool) -> Comparison:
    return data.results.get(
        ("compare", k, standardise),
        lambda progress: _compare(data, k, standardise, progress),
        "Comparing the models on held-out rows",
        slow=True,
    )


def worst_rows(analysis: Analysis) -> WorstRows:
    """Residuals are in standard deviations, unless the model was fitted in the data's units."""
    data, rows = analysis.data, analysis.rows
    unit = analysis.fit.spreads if analysis.settings.standardise else 1.0

    def squares(some: Indices) -> Array:
        return (analysis.residuals(some) / unit) ** 2

    def compute(progress: Progress) -> WorstRows:
        blocks = row_blocks(len(rows), len(data.columns), min_rows=1000)
        distances = np.sqrt(np.concatenate([np.nanmean(squares(rows[b]), axis=1) for b in blocks]))
        worst = np.argsort(-distances, kind="stable")[:WORST_ROWS]
        columns = np.array([np.nanargmax(squares(rows[[i]])) for i in worst])
        return WorstRows(rows[worst], distances[worst], columns, float(np.median(distances)))

    key = ("worst", analysis.settings)
    return data.results.get(key, compute, "Measuring each row's misfit", slow=data.is_large)


def _held_out_columns(x: Array, *, iterative: bool) -> tuple[Indices, list[str]]:
    """Without a closed form, dozens of fits to a very wide table would take minutes."""
    d = x.shape[1]
    most = MOST_COLUMNS_WITH_GAPS if np.isnan(x).any() else MOST_COLUMNS if iterative else d
    note = f"To be quick, this drew on a random {most:,} of the {d:,} columns."
    return at_most(np.arange(d), most), [note] * (most < d)


def _compare(data: Measurements, k: int, standardise: bool, progress: Progress) -> Comparison:
    # ICA takes no gaps, and all models must be scored on the same rows.
    needed = np.clip(len(data.observed_rows) / 2, FEWEST_COMPARED_ROWS, PLENTY_OF_ROWS)
    enough = bool(len(data.complete_rows) >= needed)
    cost = max(k / USUAL_K, 1) * (1 if enough else COST_OF_GAPS)
    rows = held_out_rows(data, data.rows(complete_only=enough), cost)
    if len(rows) < FEWEST_COMPARED_ROWS:
        raise InputError(f"A comparison needs {FEWEST_COMPARED_ROWS} rows or more.")
    x = data.at(rows) / data.spreads(rows) if standardise else data.at(rows)
    columns, notes = _held_out_columns(x, iterative=True)
    x = x[:, columns]
    folds = np.random.default_rng(0).permutation(len(x)) % FOLDS
    training_sets = (x[folds != fold] for fold in range(FOLDS))
    varying = np.all([np.fmax.reduce(t) > np.fmin.reduce(t) for t in training_sets], axis=0)
    if varying.sum() < 2:
        raise InputError("Too few columns vary in every fold to compare the models.")
    x = x[:, varying]
    notes += [f"Columns that barely vary were left out: {sum(~varying)}."] * (not varying.all())

    scores = {BASELINE: np.empty(len(x))} | {name: np.empty(len(x)) for name in FITS}
    if np.isnan(x).any():
        del scores["ICA"]
        notes.append("ICA is left out: it needs complete rows, and there are too few.")
    deadline = time.thread_time() + MOST_SECONDS
    for fold in range(FOLDS):
        training, held_out = x[folds != fold], x[folds == fold]
        for done, name in enumerate(list(scores)):
            progress((fold + done / (len(FITS) + 1)) / FOLDS)  # also where a visitor can stop it
            if time.thread_time() > deadline:
                raise InputError(
                    f"Comparing the models at k = {k} takes too long on this table. "
                    "Choose a smaller k or fewer columns."
                )
            try:
                scores[name][folds == fold] = _score(name, training, held_out, k)
            except InputError as error:
                del scores[name]
                notes.append(f"{name} is left out. {error}")
    by_row = np.array(list(scores.values()))
    means = by_row.mean(axis=1)
    errors = (by_row - by_row[means.argmax()]).std(axis=1, ddof=1) / np.sqrt(len(x))
    only_complete = enough and data.missing_cells > 0
    return Comparison(tuple(scores), means, errors, len(x), only_complete, tuple(notes))


def _score(name: str, training: Array, held_out: Array, k: int) -> Array:
    if name != BASELINE:
        return FITS[name](training, k).row_log_likelihoods(held_out)
    variances = np.nanvar(training, axis=0)
    squares = (held_out - np.nanmean(training, axis=0)) ** 2 / variances
    return np.asarray(-0.5 * np.nansum(squares + np.log(variances) + LOG_2PI, axis=1))
