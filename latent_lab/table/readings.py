"""What each result means, in plain words."""

import numpy as np

from latent_core import ICA, PPCA, CrossValidation, FactorAnalysis, ParallelAnalysis
from latent_core.io.notes import list_names
from latent_core.validation import counted
from latent_lab.table.analysis import Analysis, filling_settings
from latent_lab.table.background import channel_positions
from latent_lab.table.column_charts import SALIENT
from latent_lab.table.evidence import BASELINE, FOLDS, Comparison
from latent_lab.table.markup import Reading, doubts, number, p_value, precise
from latent_lab.table.settings import MODEL_NAMES

MOST_DESCRIBED = 6
CLOSE_CALL = 0.05  # an eigenvalue within this share of its threshold
SCORES = {
    "PCA": Reading(
        "A score is a row's coordinate along a direction of greatest variance.", "pca-3d"
    ),
    "PPCA": Reading(
        "A score is the posterior mean of z: the PCA score, rescaled and shrunk towards 0.",
        "ppca-noise",
    ),
    "FA": Reading(
        "A score is a regression score: the factor's expected value, given the row.",
        "fa-conditioning",
    ),
    "ICA": Reading(
        "Each source has variance 1. Its sign, scale and order are conventions.", "ica-ambiguities"
    ),
}
ROTATION_METHODS = {
    "none": "",
    "varimax": " Varimax is Kaiser-normalised.",
    "promax": " Promax has power 4.",
    "oblimin": " Oblimin is not normalised.",
}
WINNERS = {
    "PPCA": "One noise variance for all columns is enough.",
    "FA": "The columns differ in how noisy they are.",
    "ICA": "The data are not Gaussian, and it pays to model that. Groups, outliers and the steps "
    "of a rating scale can all cause that.",
}


def summary(analysis: Analysis) -> str:
    k, share = len(analysis.names), analysis.fit.shares.sum()
    verb = "explains" if k == 1 else "explain"
    return f"{counted(k, analysis.settings.noun)} {verb} {share:.1%} of the variance."


def scaling(analysis: Analysis) -> str:
    settings = analysis.settings
    if settings.model == "FA":
        kind = "pattern loadings" if settings.rotation in ("promax", "oblimin") else "loadings"
        turned = "unrotated" if settings.rotation == "none" else f"{settings.rotation} rotation"
        return f"Standardised {kind}, {turned}"
    if settings.model == "ICA":
        return "Mixing matrix A, in standard deviations of each column"
    if settings.model == "PPCA":
        return f"W, in {'standard deviations' if settings.standardise else 'the units of the data'}"
    if settings.unit_vectors:
        return "Unit eigenvectors, as in R's prcomp"
    return "Eigenvectors × √eigenvalue" + ", which are correlations" * settings.standardise


def rows_used(analysis: Analysis) -> Reading:
    """Which rows the numbers rest on, and what became of missing cells."""
    data, settings, used = analysis.data, analysis.settings, len(analysis.rows)
    if data.is_matrix:
        return Reading(
            f"Fitted to a {data.table.kind} matrix" + f", n = {settings.n}" * bool(settings.n) + "."
        )
    total, gaps = len(data.values), counted(data.missing_cells, "missing cell")
    if not data.missing_cells:
        empty = f"; the other {total - used:,} hold no value" * (used < total)
        return Reading(f"Fitted to {used:,} rows{empty}.")
    if settings.complete_only:
        text = (
            f"Fitted to the {used:,} complete rows of {total:,}, as R's na.omit would leave them."
        )
    elif settings.models_gaps:
        text = f"Fitted to {used:,} rows by full-information likelihood, which allows for {gaps}."
    else:
        text = (
            f"Fitted to {used:,} rows, after PPCA with k = {filling_settings(data, settings).k} "
            f"filled in {gaps}. Filled cells hold no noise, so they flatter the fit."
        )
    return Reading(text, "ppca-missing")


def on_scores(analysis: Analysis) -> list[Reading]:
    readings = [SCORES[analysis.settings.model]]
    if isinstance(model := analysis.fit.model, ICA):
        verdict = (
            "Identifiable: at most one source looks Gaussian, so the data fix the directions."
            if model.identifiable
            else "Not identifiable from these data: ICA can fix its directions only if at most one "
            "source is Gaussian, and there is no firm evidence of that."
        )
        readings.insert(0, Reading(verdict, "ica-gaussian"))
    return readings + on_units(analysis)


def on_units(analysis: Analysis) -> list[Reading]:
    if analysis.settings.model not in ("PCA", "PPCA"):
        return []
    if analysis.settings.standardise:
        return [
            Reading("Each column was scaled to variance 1, so units play no part.", "pca-units")
        ]
    variances = (
        analysis.data.values.diagonal() if analysis.data.is_matrix else analysis.fit.spreads**2
    )
    largest, share = analysis.data.columns[variances.argmax()], variances.max() / variances.sum()
    text = "The columns keep their units, so those that vary most count most."
    if share > 0.8:
        return [
            Reading(f"{text} “{largest}” alone has {share:.1%} of the variance.", "pca-units", True)
        ]
    return [Reading(text, "pca-units")]


def on_loadings(analysis: Analysis) -> list[Reading]:
    columns, readings = analysis.data.columns, []
    is_spectrum = channel_positions(columns) is not None
    for name, loadings in zip(
        analysis.names[:MOST_DESCRIBED], analysis.fit.loadings.T, strict=False
    ):
        sizes = np.abs(loadings)
        floor = SALIENT if analysis.settings.model == "FA" else 1e-12
        leading = [i for i in np.argsort(-sizes)[:4] if sizes[i] >= max(0.6 * sizes.max(), floor)]
        if is_spectrum:  # neighbouring channels say the same, so name each sign's peak
            peaks = (loadings.argmax(), loadings.argmin())
            leading = [i for i in dict.fromkeys(peaks) if sizes[i] >= max(0.2 * sizes.max(), floor)]
        parts = [
            f"{verb} most with {list_names(names)}"
            for verb, sign in (("rises", 1), ("falls", -1))
            if (names := [columns[i] for i in leading if sign * loadings[i] > 0])
        ]
        readings.append(Reading(f"{name} {', and '.join(parts) or 'has no clear loading'}."))
    closing = {
        "PCA": Reading("A component's sign is arbitrary: its largest entry is made positive."),
        "PPCA": Reading(
            "W spans PCA's subspace; any rotation of it fits as well.", "ppca-subspace"
        ),
        "FA": Reading(
            "A reverse-keyed item loads with the opposite sign, and needs no recoding. "
            * (not is_spectrum)
            + "A rotation changes the story, never the fit.",
            "fa-rotation",
        ),
        "ICA": Reading("Each column of A is one source's imprint on the data.", "cocktail-party"),
    }
    return [*readings, closing[analysis.settings.model]]


def on_fit(analysis: Analysis) -> list[Reading]:
    model, explained = analysis.fit.model, analysis.fit.explained
    least = (
        f"“{analysis.data.columns[explained.argmin()]}” is explained least: {explained.min():.0%}."
    )
    readings = [Reading(f"{summary(analysis)} {least}")]
    if isinstance(model, PPCA):
        text = (
            f"The noise variance σ² is {precise(model.noise_variance)} in every column, "
            f"and the log-likelihood is {number(model.log_likelihood, 1)}."
        )
        readings.append(Reading(text, "ppca-noise"))
    return readings + (_on_factor_fit(model) if isinstance(model, FactorAnalysis) else [])


def _on_factor_fit(fa: FactorAnalysis) -> list[Reading]:
    readings = []
    if np.isfinite(kmo := fa.kmo.overall):
        grade = "well" if kmo >= 0.8 else "fairly" if kmo >= 0.6 else "poorly"
        verdict = "finds" if fa.bartlett.p_value < 0.05 else "finds no clear"
        text = (
            f"KMO is {kmo:.2f}, so the columns are {grade} suited to factoring. Bartlett's test "
            f"{verdict} correlation among them ({p_value(fa.bartlett.p_value)})."
        )
        readings.append(Reading(text, "fa-model"))
    if np.isfinite(fa.p_value):
        verdict = "rejects" if fa.p_value < 0.05 else "does not reject"
        grade = "close" if fa.rmsea <= 0.05 else "fair" if fa.rmsea <= 0.08 else "poor"
        text = (
            f"The χ² test {verdict} an exact fit ({p_value(fa.p_value)}). The RMSEA measures "
            f"the size of the misfit: {fa.rmsea:.3f} is a {grade} fit."
        )
        readings.append(Reading(text))
    elif fa.dof == 0:
        readings.append(Reading("No degrees of freedom are left, so the fit cannot be tested."))
    if fa.heywood:
        text = (
            "In a Heywood case, the factors take a column to be free of noise. Read it with care."
        )
        readings.append(Reading(text, "fa-em-traps"))
    return readings


def on_k(parallel: ParallelAnalysis, validation: CrossValidation | None) -> list[Reading]:
    kept = counted(parallel.k, "component")
    if np.all(parallel.thresholds == 1):  # a matrix without its n
        text = f"Kaiser's rule keeps {kept}: those whose eigenvalues exceed 1."
    else:
        text = (
            f"Parallel analysis keeps {kept}: those whose eigenvalues beat "
            "95% of tables of pure noise of the same size."
        )
    beside = slice(max(parallel.k - 1, 0), parallel.k + 1)
    if np.any(np.abs(parallel.observed[beside] / parallel.thresholds[beside] - 1) < CLOSE_CALL):
        text += " It is a close call, so look at the neighbouring k too."
    readings = [Reading(" ".join([text, *parallel.notes]), "pca-how-many")]
    if validation:
        gaps = validation.log_likelihoods.max() - validation.log_likelihoods
        simplest = validation.ks[np.argmax(gaps <= validation.standard_errors)]
        text = f"In {FOLDS}-fold cross-validation, k = {validation.k} predicts unseen rows best"
        text += ", and is the largest k tried." if validation.k == validation.ks[-1] else "."
        if simplest < validation.k:
            text += f" k = {simplest} is within one standard error of it."
        if validation.k > parallel.k:
            text += " Prediction also rewards weak components that are hard to interpret."
        readings += [Reading(text), *doubts(validation.notes)]
    return readings


def on_comparison(found: Comparison) -> list[Reading]:
    order = np.argsort(-found.log_likelihoods)
    best = found.models[order[0]]
    gaps = found.log_likelihoods[order[0]] - found.log_likelihoods
    rivals = [found.models[i] for i in order[1:] if gaps[i] <= 2 * found.standard_errors[i]]
    if BASELINE in (best, *rivals):
        text = "At this k, no model clearly finds structure that carries over to new rows."
    elif rivals:
        text = f"{', '.join([best, *rivals[:-1]])} and {rivals[-1]} are too close to call."
    else:
        text = f"{best} predicts unseen rows best. {WINNERS[best]}"
    method = (
        f"Each of {found.rows:,} {'complete ' * found.only_complete}rows was scored by models "
        f"fitted without it, in {FOLDS} folds. "
        "PCA gives rows no probability, so PPCA stands for it."
    )
    return [Reading(text, "compare"), Reading(method, "ppca-generate"), *doubts(found.notes)]


def methods(analysis: Analysis) -> list[Reading]:
    settings, (d, k) = analysis.settings, analysis.fit.loadings.shape
    standardised = "standardised (divisor n − 1)" if settings.standardise else "centred"
    how = {
        "PCA": f"The columns were {standardised}. Variances use the divisor n − 1.",
        "PPCA": f"The columns were {standardised}, and the fit is by maximum likelihood.",
        "FA": "The fit is by maximum likelihood, with uniquenesses held at or above 0.005."
        + ROTATION_METHODS[settings.rotation],
        "ICA": "The data were whitened to k dimensions and unmixed by maximum likelihood, with a "
        "density fitted to each source and the seed 0.",
    }
    what = f"The model is {MODEL_NAMES[settings.model]} of {d:,} columns, with k = {k}."
    text = f"{what} {how[settings.model]} {rows_used(analysis).text}"
    return [Reading(text), Reading(f"Loadings: {scaling(analysis)}.")]
