"""A Python script that repeats an analysis. A visitor's text enters it only through `repr`."""

from latent_lab.table.analysis import Analysis, filling_settings
from latent_lab.table.workspace import Source

OPENING = '''"""Repeat an analysis made in Latent Lab, which must be installed.

Run it beside the data file, or give that file's path as the argument.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import latent_core
'''
SPREADS = "x.std().where(x.max() > x.min(), 1)"


def python_script(source: Source, analysis: Analysis) -> str:
    data, options = analysis.data, "".join(f", {k}={v!r}" for k, v in source.options.items())
    steps = [
        f"path = Path(sys.argv[1] if len(sys.argv) > 1 else {source.name!r})",
        f"table = latent_core.io.read_table(path.read_bytes(), path.name{options})",
        "x = pd.DataFrame(table.values, "
        f"table.{'columns' if data.is_matrix else 'row_numbers'}, table.columns)",
    ]
    if data.columns != data.table.columns:
        steps.append("columns = [\n" + "".join(f"    {name!r},\n" for name in data.columns) + "]")
        steps.append("x = x.loc[columns, columns]" if data.is_matrix else "x = x[columns]")
    steps += [f"names = {list(analysis.names)!r}", ""]
    steps += _fit_matrix(analysis) if data.is_matrix else _prepare(analysis) + _fit_rows(analysis)
    steps += ["", "loadings = pd.DataFrame(loadings, x.columns, names)"]
    steps.append("print(loadings.round(3).to_string())")
    if not data.is_matrix:
        steps += ["scores = pd.DataFrame(model.transform(x), x.index, names)", "print(scores)"]
    if analysis.settings.model == "FA":
        steps.append('print("Uniquenesses", model.uniquenesses.round(3))')
        steps.append('print("Chi-square", model.chi_square, "df", model.dof, "p", model.p_value)')
    return "\n".join([OPENING, *steps, ""])


def _prepare(analysis: Analysis) -> list[str]:
    settings, steps = analysis.settings, []
    if len(analysis.rows) < len(analysis.data.values):
        steps.append(f"x = x.dropna(how={'any' if settings.complete_only else 'all'!r})")
    if analysis.fit.filler:
        k = filling_settings(analysis.data, settings).k
        steps.append(f"spreads = {SPREADS}")
        steps.append(f"filled = latent_core.fit_ppca(x / spreads, {k}).impute(x / spreads)")
        steps.append("x = pd.DataFrame(filled, x.index, x.columns) * spreads")
    if settings.model == "PPCA" and settings.standardise:
        steps.append(f"x = x / {SPREADS}")
    return steps


def _fit_rows(analysis: Analysis) -> list[str]:
    settings, k = analysis.settings, analysis.settings.k
    call, loadings = {
        "PCA": (
            f"fit_pca(x, {k}, standardize={settings.standardise})",
            "model.components.T" + " * np.sqrt(model.variances)" * (not settings.unit_vectors),
        ),
        "PPCA": (f"fit_ppca(x, {k})", "model.loadings"),
        "FA": (f"fit_fa(x, {k}, rotation={settings.rotation!r})", "model.standardized_loadings"),
        "ICA": (
            f"fit_ica(x, {k})",
            "model.mixing / x.std(ddof=0).where(x.max() > x.min(), np.inf).to_numpy()[:, None]",
        ),
    }[settings.model]
    return [f"model = latent_core.{call}", f"loadings = {loadings}"]


def _fit_matrix(analysis: Analysis) -> list[str]:
    settings, k = analysis.settings, analysis.settings.k
    if settings.model == "FA":
        call = f"fit_fa_from_covariance(x, {settings.n}, {k}, rotation={settings.rotation!r})"
        return [f"model = latent_core.{call}", "loadings = model.standardized_loadings"]
    return [
        *["x = x / np.sqrt(np.outer(np.diag(x), np.diag(x)))"] * settings.standardise,
        "variances, vectors = latent_core.moments.eigen_descending(x.to_numpy())",
        f"loadings = vectors[:, :{k}]"
        + f" * np.sqrt(variances[:{k}])" * (not settings.unit_vectors),
    ]
