"""Fit the chosen model, and describe all four in the same terms."""

import re
from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from latent_core import (
    ICA,
    PCA,
    PPCA,
    FactorAnalysis,
    InputError,
    fit_fa,
    fit_fa_from_covariance,
    fit_ica,
    fit_pca,
    fit_ppca,
)
from latent_core.arrays import Array, Indices
from latent_core.latent_model import LatentModel
from latent_lab.table.matrix import pca_of_matrix
from latent_lab.table.measurements import Measurements
from latent_lab.table.settings import MODEL_NAMES, Settings, default_k
from latent_lab.table.suggestion import suggested_k

PREFIXES = {"PCA": "PC", "PPCA": "z", "FA": "F", "ICA": "IC"}
MOST_EM_WORK = 2 * 10**9  # incomplete rows × columns × k², the cost of one step of EM


@dataclass(frozen=True, eq=False)
class Fit:
    """A model of the columns divided by `scale`. `filler` first fills their gaps, if it has to."""

    model: PCA | PPCA | FactorAnalysis | ICA
    loadings: Array  # d×k, in the scaling that the page states
    shares: Array  # k; of the total variance
    explained: Array  # d; of each column's variance
    spreads: Array  # d
    scale: Array  # d
    filler: PPCA | None = None


@dataclass(frozen=True, eq=False)
class Analysis:
    data: Measurements
    settings: Settings
    fit: Fit
    names: tuple[str, ...]  # of the k components; all different

    @property
    def rows(self) -> Indices:
        return self.data.rows(self.settings.complete_only)

    @property
    def notes(self) -> list[str]:
        """What the fit set aside or doubts, with rows numbered as in the file."""

        def renumber(listed: re.Match[str]) -> str:
            numbers = self.data.table.row_numbers[self.rows]
            return re.sub(r"\d+", lambda place: str(numbers[int(place[0]) - 1]), listed[0])

        pattern = r"^Rows far from all the others: [\d, ]+"
        return [re.sub(pattern, renumber, note) for note in self.fit.model.notes]

    def scores(self, rows: Indices) -> Array:
        return self.fit.model.transform(self._inputs(rows))

    def residuals(self, rows: Indices) -> Array:
        """Each observed cell less what its row's scores predict, in the data's units."""
        model, x = self.fit.model, self._inputs(rows)
        if isinstance(model, LatentModel):
            predicted = model.transform(x) @ model.loadings.T + model.mean
        else:
            predicted = model.reconstruct(x)
        return self.data.at(rows) - predicted * self.fit.scale

    def named(self, wanted: list[str]) -> "Analysis":
        """With the visitor's names for the components. A blank keeps the usual one."""
        names = [new.strip() or old for new, old in zip(wanted, self.names, strict=True)]
        if len(set(names)) < len(names):
            names = [f"{name} ({j + 1})" for j, name in enumerate(names)]
        return replace(self, names=tuple(names))

    def _inputs(self, rows: Indices) -> Array:
        return _inputs(self.data.at(rows), self.fit.spreads, self.fit.scale, self.fit.filler)


def analyse(data: Measurements, settings: Settings) -> Analysis:
    filler = None
    if data.missing_cells and not settings.complete_only:
        if not settings.models_gaps:
            filler = analyse(data, filling_settings(data, settings)).fit.model
        elif settings.k > (most := _affordable_k(data)):
            raise InputError(
                f"Modelling this table's missing cells with k = {settings.k} would take minutes. "
                f"Choose k = {most} or less, or use complete rows only."
            )
    assert filler is None or isinstance(filler, PPCA)
    fit = data.results.get(
        settings,
        lambda _: (
            _fit_matrix(data, settings) if data.is_matrix else _fit_rows(data, settings, filler)
        ),
        f"Fitting {MODEL_NAMES[settings.model]}",
        slow=data.is_large or settings.k > 10,
    )
    names = tuple(f"{PREFIXES[settings.model]}{j + 1}" for j in range(len(fit.shares)))
    return Analysis(data, settings, fit, names)


def filling_settings(data: Measurements, settings: Settings) -> Settings:
    """The model that fills in missing cells: the chosen one if it can, or else PPCA.

    That PPCA follows the suggested k, so that asking for more components never moves the first.
    """
    if settings.models_gaps:
        return settings
    largest = min(len(data.observed_rows) - 1, len(data.columns)) - 1
    usual = default_k(suggested_k(data, None) or 0, len(data.columns), "PPCA")
    return Settings("PPCA", max(1, min(usual, largest, _affordable_k(data))))


def _affordable_k(data: Measurements) -> int:
    incomplete_rows = len(data.observed_rows) - len(data.complete_rows)
    return isqrt(MOST_EM_WORK // max(incomplete_rows * len(data.columns), 1))


def _fit_rows(data: Measurements, settings: Settings, filler: PPCA | None) -> Fit:
    rows, k = data.rows(settings.complete_only), settings.k
    if len(rows) < 3:
        kind, cure = ("complete ", "Use all rows") if settings.complete_only else ("", "Add rows")
        raise InputError(f"Too few {kind}rows: {len(rows)}. {cure}, so that there are at least 3.")
    spreads = data.spreads(rows)
    scale = spreads if settings.model == "PPCA" and settings.standardise else np.ones_like(spreads)
    x = data.named(_inputs(data.at(rows), spreads, scale, filler))
    match settings.model:
        case "PCA":
            pca = fit_pca(x, k, standardize=settings.standardise)
            fit = _describe_pca(pca, pca.scale if settings.standardise else spreads, settings)
        case "PPCA":
            fit = _describe_ppca(fit_ppca(x, k))
        case "FA":
            fit = _describe_fa(fit_fa(x, k, rotation=settings.rotation))
        case _:
            fit = _describe_ica(fit_ica(x, k), x.to_numpy())
    return replace(fit, spreads=spreads, scale=scale, filler=filler)


def _fit_matrix(data: Measurements, settings: Settings) -> Fit:
    if settings.model == "PCA":
        pca = pca_of_matrix(data.values, settings.k, standardize=settings.standardise)
        return _describe_pca(pca, np.sqrt(data.values.diagonal()), settings)
    if settings.n is None:
        raise InputError("Factor analysis of a matrix needs n. Enter how many rows it came from.")
    matrix = data.named(data.values)
    return _describe_fa(
        fit_fa_from_covariance(matrix, settings.n, settings.k, rotation=settings.rotation)
    )


def _inputs(x: Array, spreads: Array, scale: Array, filler: PPCA | None) -> Array:
    if filler:
        return filler.impute(x / spreads) * spreads
    return x if np.all(scale == 1) else x / scale


def _describe_pca(pca: PCA, spreads: Array, settings: Settings) -> Fit:
    stretched = pca.components.T * np.sqrt(np.maximum(pca.variances, 0))
    explained = np.minimum(((stretched * (pca.scale / spreads)[:, None]) ** 2).sum(axis=1), 1)
    loadings = pca.components.T if settings.unit_vectors else stretched
    return _described(pca, loadings, pca.variance_shares, explained)


def _describe_ppca(ppca: PPCA) -> Fit:
    squares = ppca.loadings**2
    variances = squares.sum(axis=1) + ppca.noise_variance
    shares = squares.sum(axis=0) / variances.sum()
    return _described(ppca, ppca.loadings, shares, squares.sum(axis=1) / variances)


def _describe_fa(fa: FactorAnalysis) -> Fit:
    return _described(fa, fa.standardized_loadings, fa.variance_shares, fa.communalities)


def _describe_ica(ica: ICA, x: Array) -> Fit:
    spreads = x.std(axis=0)
    varying = np.ptp(x, axis=0) > 0
    loadings = ica.mixing * (varying / np.where(varying, spreads, 1))[:, None]
    sources = ica.transform(x)
    parts = loadings * (loadings @ (sources.T @ sources / len(x)))  # they correlate a little
    explained = np.minimum(parts.sum(axis=1), 1)
    return _described(ica, loadings, parts.sum(axis=0) / varying.sum(), explained)


def _described(
    model: PCA | PPCA | FactorAnalysis | ICA, loadings: Array, shares: Array, explained: Array
) -> Fit:
    ones = np.ones(len(loadings))
    return Fit(model, loadings, shares, explained, spreads=ones, scale=ones)
