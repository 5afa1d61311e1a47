"""From an estimate to what the user sees: rotated, in the data's units, with notes."""

import numpy as np

from latent_core.arrays import Array
from latent_core.columns import Columns, constant_note
from latent_core.fa.diagnostics import chi_square_test, degrees_of_freedom, sphericity
from latent_core.fa.estimate import Estimate
from latent_core.fa.model import FactorAnalysis
from latent_core.fa.profile import LOWEST_UNIQUENESS
from latent_core.missing_em import UNFINISHED
from latent_core.rotation import rotate
from latent_core.validation import Labels, name_columns


def report(
    estimate: Estimate,
    columns: Columns,
    counts: Array,
    *,
    n: int,
    rotation: str,
    score_scale: float,
    labels: Labels,
    names: tuple[str, ...],
    notes: list[str],
) -> FactorAnalysis:
    """Assemble the result. `counts` holds the number of observed cells in each column."""
    mean, w, noise = estimate.model
    d, k = w.shape
    used = np.flatnonzero(~columns.constant)
    correlation = estimate.correlation

    def widen(values: Array, fill: float = 0.0) -> Array:
        """Put the constant columns back."""
        wide = np.full((len(labels), *values.shape[1:]), fill)
        wide[used] = values
        return wide

    pattern, factor_correlations = rotate(w / estimate.spread[:, None], rotation)
    test = chi_square_test(estimate.chi_square, degrees_of_freedom(d, k))
    correlations = correlation.matrix if correlation else None
    if correlations is not None and d < len(labels):
        correlations = widen(widen(correlations).T) + np.diag(columns.constant)
    notes = notes + constant_note(columns.constant, labels, "set aside, with no loadings")
    return FactorAnalysis(
        mean=columns.mean + widen(mean) * columns.spread,
        loadings=widen(pattern * estimate.spread[:, None]) * columns.spread[:, None],
        noise_variances=widen(noise) * columns.spread**2,
        standardized_loadings=widen(pattern),
        uniquenesses=widen(noise / estimate.spread**2, fill=1.0),
        factor_correlations=factor_correlations,
        log_likelihood=float(estimate.log_likelihood - counts @ np.log(columns.scale)),
        rotation=rotation,
        n=n,
        heywood=tuple(used[estimate.heywood].tolist()),
        collinear=tuple(used[estimate.collinear].tolist()),
        chi_square=test.chi_square,
        dof=test.dof,
        p_value=test.p_value,
        bartlett=sphericity(correlation.log_det if correlation else np.nan, n, d),
        correlations=correlations,
        score_scale=score_scale,
        converged=estimate.converged,
        column_names=names,
        notes=(
            *notes,
            *_doubts(
                estimate, n, labels if d == len(labels) else [labels[j] for j in used.tolist()]
            ),
        ),
    )


def _doubts(estimate: Estimate, n: int, labels: Labels) -> list[str]:
    d, k = estimate.model.w.shape
    notes = []
    if (dof := degrees_of_freedom(d, k)) < 0:
        notes.append(
            f"The model is unidentified: k = {k} on {d} variables leaves {dof} degrees of "
            "freedom, so other loadings and uniquenesses may fit just as well. "
            "Use fewer factors or more variables."
        )
    if estimate.heywood.any():
        named = name_columns(labels, np.flatnonzero(estimate.heywood))
        notes.append(
            f"Heywood case: the uniqueness of {named} is held at its lower bound, "
            f"{LOWEST_UNIQUENESS}. The factors leave almost no noise there, which often means "
            "too many factors or too few rows."
        )
    if estimate.collinear.size:
        named = name_columns(labels, estimate.collinear)
        notes.append(
            f"There is an exact linear relation among {named}. Such collinear columns draw a "
            "factor to themselves and rule out χ², KMO and Bartlett's test. "
            "Leave out the ones that repeat others."
        )
    elif n <= d:
        notes.append(
            f"With {n} rows for {d} columns the correlation matrix is singular. The model is "
            "fitted, but χ², KMO and Bartlett's test do not exist."
        )
    elif estimate.correlation is None:
        notes.append(
            "The correlations could not be estimated freely (too many missing cells, two columns "
            "that share no row, or nearly collinear columns), so there is no χ², KMO or "
            "Bartlett's test."
        )
    if empty := int(((estimate.model.w**2).sum(axis=0) < 1e-8).sum()):
        notes.append(f"The data support only {k - empty} of {k} factors; the rest load on nothing.")
    return notes if estimate.converged else [*notes, UNFINISHED]
