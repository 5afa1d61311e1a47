"""The numbers of an analysis, as tables to print."""

import numpy as np

from latent_core import PCA, FactorAnalysis
from latent_core.arrays import Array
from latent_lab.table.analysis import Analysis
from latent_lab.table.column_charts import SALIENT
from latent_lab.table.evidence import Comparison, worst_rows
from latent_lab.table.markup import Listing, number, p_value, precise
from latent_lab.table.readings import scaling
from latent_lab.table.score_charts import row_labels


def column_results(analysis: Analysis) -> tuple[list[str], Array]:
    """A header, and a row of numbers for each column of the data."""
    model, fit = analysis.fit.model, analysis.fit
    more = {"Share explained": fit.explained}
    if isinstance(model, FactorAnalysis):
        more = {
            "Communality": model.communalities,
            "Uniqueness": model.uniquenesses,
            "KMO": model.kmo.per_variable,
        }
    return [*analysis.names, *more], np.column_stack([fit.loadings, *more.values()])


def loadings(analysis: Analysis) -> list[Listing]:
    model, names = analysis.fit.model, analysis.names
    header, values = column_results(analysis)
    is_fa, is_tiny = isinstance(model, FactorAnalysis), np.abs(analysis.fit.loadings).max() < 0.1
    rows = [
        [name, *(map(precise, row[: len(names)]) if is_tiny else row[: len(names)])]
        + [number(value) for value in row[len(names) :]]
        for name, row in zip(analysis.data.columns, values.tolist(), strict=True)
    ]
    listings = [Listing(scaling(analysis), ["Column", *header], rows, SALIENT if is_fa else np.inf)]
    if isinstance(model, FactorAnalysis) and model.rotation in ("promax", "oblimin"):
        phi = [[name, *row] for name, row in zip(names, model.factor_correlations, strict=True)]
        listings.append(Listing("Factor correlations", ["Factor", *names], phi))
    return listings


def variance(analysis: Analysis) -> Listing:
    model, shares = analysis.fit.model, analysis.fit.shares
    parts = {analysis.settings.noun.capitalize(): list(analysis.names)}
    if isinstance(model, PCA):
        parts["Eigenvalue"] = [precise(value) for value in model.variances]
    parts["Share"] = [f"{share:.1%}" for share in shares]
    parts["Cumulative"] = [f"{share:.1%}" for share in shares.cumsum()]
    return Listing("Variance explained", list(parts), list(zip(*parts.values(), strict=True)))


def factor_tests(fa: FactorAnalysis) -> Listing:
    def test(chi_square: float, dof: int, p: float) -> str:
        return f"χ²({dof}) = {number(chi_square, 2)}, {p_value(p)}" if np.isfinite(p) else "–"

    rows: list[list[str | float]] = [
        ["Exact fit", test(fa.chi_square, fa.dof, fa.p_value)],
        ["RMSEA", fa.rmsea],
        ["Log-likelihood", number(fa.log_likelihood, 2)],
        ["BIC", number(fa.bic, 2)],
        ["KMO", fa.kmo.overall],
        ["Bartlett's sphericity", test(*fa.bartlett)],
    ]
    return Listing("Fit and adequacy", ["Statistic", "Value"], rows)


def misfits(analysis: Analysis) -> list[Listing]:
    """Nothing for a matrix, or for a model that reproduces every row."""
    data = analysis.data
    if data.is_matrix or analysis.fit.shares.sum() > 1 - 1e-9:
        return []
    worst = worst_rows(analysis)
    parts = {
        "Row": [str(row) for row in data.table.row_numbers[worst.rows]],
        "Labels": row_labels(data.table, worst.rows),
        f"RMS misfit{', in SDs' * analysis.settings.standardise}": [
            precise(distance) for distance in worst.distances
        ],
        "Mostly in": [data.columns[j] for j in worst.columns],
    }
    if not any(parts["Labels"]):
        del parts["Labels"]
    title = f"Worst-fitted rows (median misfit {precise(worst.typical)})"
    return [Listing(title, list(parts), list(zip(*parts.values(), strict=True)))]


def comparison(found: Comparison) -> Listing:
    gaps = found.log_likelihoods - found.log_likelihoods.max()
    rows = zip(found.models, found.log_likelihoods, gaps, found.standard_errors, strict=True)
    header = ["Model", "Per row", "Gap to the best", "Standard error"]
    return Listing("Held-out log-likelihood", header, list(rows))
