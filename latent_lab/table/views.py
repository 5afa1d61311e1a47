"""Each view of an analysis: a picture, what it means, and its numbers.

The page shows one at a time, and the report shows them all.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from latent_core import ICA, FactorAnalysis, InputError
from latent_core.cross_validation import DEFAULT_LARGEST_K
from latent_lab.stage import Controls, Panel, Row, Scene
from latent_lab.table import column_charts, evidence, evidence_charts, listings, readings
from latent_lab.table.analysis import Analysis
from latent_lab.table.background import channel_positions
from latent_lab.table.column_charts import MOST_CURVES, MOST_IN_KEY, MOST_NAMED, SALIENT
from latent_lab.table.markup import Listing, Reading, doubts
from latent_lab.table.score_charts import (
    LONGEST_ARROW_NAME,
    MOST_ARROWS,
    MOST_POINTS,
    MOST_TRACKS,
    score_plane,
    score_space,
    score_tracks,
)
from latent_lab.table.suggestion import suggest_k

LARGE_RESIDUAL = 0.05


@dataclass(frozen=True)
class View:
    """`reported` lists the states of the picture's controls that go in the report."""

    draw: Callable[[Controls], Scene]
    readings: Sequence[Reading]
    listings: Sequence[Listing] = ()
    reported: Sequence[Mapping[str, str]] = ({},)


def scores(analysis: Analysis, colour: str | None) -> View:
    k, n, columns = len(analysis.names), len(analysis.rows), analysis.data.columns
    names = {str(j): name for j, name in enumerate(analysis.names)}
    kinds = {"plane": "2-D", **({"space": "3-D"} if k > 2 else {}), "rows": "By row"}

    def draw(ui: Controls) -> Scene:
        kind = ui.choice("view", "View", kinds) if k > 1 else "rows"
        axes = {"plane": ("Across", "Up"), "space": ("Across", "Up", "Back"), "rows": ()}[kind]
        shown = [
            int(ui.choice(f"axis{j}", label, names, str(j), menu=True)) if k > len(axes) else j
            for j, label in enumerate(axes)
        ]
        caption = readings.summary(analysis)
        if isinstance(model := analysis.fit.model, ICA):
            caption += " Identifiable." if model.identifiable else " Not identifiable."
        picture: Panel
        if kind == "plane":
            arrows = ui.toggle("biplot", "Biplot")
            picture = score_plane(analysis, shown[0], shown[1], colour, arrows=arrows)
            caption += " Each point is a row."
            if ui.toggle("key", "Loadings", True):
                key = column_charts.axes_key(analysis, shown)
                picture = Row([replace(picture, weight=1.6), key])
                is_cut = len(columns) > MOST_IN_KEY and channel_positions(columns) is None
                caption += f" The {MOST_IN_KEY} columns that load most are listed." * is_cut
            caption += " Arrows are the main loadings, stretched." * arrows
        elif kind == "space":
            picture = score_space(analysis, shown[0], shown[1], shown[2], colour)
            caption += " Each point is a row. Drag to turn them."
        else:
            picture = score_tracks(analysis, colour)
            caption += f" The first {MOST_TRACKS} have a track." * (k > MOST_TRACKS)
        if n > MOST_POINTS:
            which = "The first" if kind == "rows" else "A random"
            caption += f" {which} {MOST_POINTS:,} rows are drawn; all {n:,} were fitted."
        return Scene(picture, caption=caption)

    has_room = len(columns) <= MOST_ARROWS and max(map(len, columns)) <= LONGEST_ARROW_NAME
    plane = {"key": "0", "biplot": str(int(has_room))}
    by_row = [{"view": "rows"}] * (analysis.settings.model == "ICA" and k > 1)
    return View(draw, readings.on_scores(analysis), reported=[plane, *by_row])


def loadings(analysis: Analysis) -> View:
    model, columns = analysis.fit.model, analysis.data.columns
    is_fa = isinstance(model, FactorAnalysis)
    kinds = {"heatmap": "Heatmap", **({"paths": "Path diagram"} if is_fa else {})}
    kinds |= {"curves": "Curves"} if len(columns) > MOST_NAMED else {}
    usual = "heatmap" if channel_positions(columns) is None else "curves"

    def draw(ui: Controls) -> Scene:
        kind = ui.choice("view", "View", kinds, usual) if len(kinds) > 1 else usual
        caption = f"{readings.scaling(analysis)}."
        if kind == "curves":
            caption += f" The first {MOST_CURVES} are drawn." * (len(analysis.names) > MOST_CURVES)
            return Scene(column_charts.loading_curves(analysis), caption=caption)
        if len(columns) > MOST_NAMED:
            caption += f" The strongest {MOST_NAMED} of {len(columns):,} columns are drawn."
        if kind == "paths" and isinstance(model, FactorAnalysis):
            caption += f" Lines are loadings of {SALIENT} or more, dashed if negative."
            caption += " Arcs are correlations." * (model.rotation in ("promax", "oblimin"))
            picture = column_charts.path_diagram(analysis, model.factor_correlations)
            return Scene(picture, caption=caption)
        grouped = ui.toggle("grouped", f"Group by {analysis.settings.noun}")
        return Scene(column_charts.loadings_heatmap(analysis, grouped=grouped), caption=caption)

    reported = [{}, *[{"view": "paths"}] * is_fa]
    return View(draw, readings.on_loadings(analysis), listings.loadings(analysis), reported)


def fit(analysis: Analysis) -> View:
    model, columns = analysis.fit.model, analysis.data.columns
    fa = model if isinstance(model, FactorAnalysis) else None
    residuals = fa.residual_correlations if fa else None
    kinds = {"explained": "Communalities", "residuals": "Residual correlations"}

    def draw(ui: Controls) -> Scene:
        if residuals is not None and ui.choice("view", "View", kinds) == "residuals":
            large = np.count_nonzero(np.triu(np.abs(residuals) > LARGE_RESIDUAL))
            pairs = len(columns) * (len(columns) - 1) // 2
            caption = (
                f"The correlations that the factors miss: {large:,} of {pairs:,} exceed "
                f"{LARGE_RESIDUAL}, and the largest is {np.abs(residuals).max():.3f}."
            ) + f" The worst {MOST_NAMED} columns are drawn." * (len(columns) > MOST_NAMED)
            return Scene(column_charts.residual_heatmap(columns, residuals), caption=caption)
        caption = f"How much of each column the {analysis.settings.noun}s account for."
        return Scene(column_charts.explained_chart(analysis), caption=caption)

    tests = [listings.factor_tests(fa)] if fa else []
    return View(
        draw,
        readings.on_fit(analysis),
        [*tests, listings.variance(analysis), *listings.misfits(analysis)],
        [{}, *[{"view": "residuals"}] * (residuals is not None)],
    )


def how_many(analysis: Analysis, *, validate: bool = True) -> View:
    data, settings = analysis.data, analysis.settings
    parallel = suggest_k(data, settings.n)
    rule = "Kaiser's rule" if data.is_matrix and settings.n is None else "Parallel analysis"
    charts, validation, notes = [evidence_charts.scree_chart(parallel)], None, []
    caption = f"{rule} suggests k = {parallel.k}"
    if validate and not data.is_matrix:
        try:
            validation = evidence.validate_k(analysis)
        except InputError as error:
            notes.append(f"No cross-validation. {error}")
        else:
            model = "FA" if settings.model == "FA" else "PPCA"
            charts.append(evidence_charts.validation_chart(validation, model))
            caption += f", and held-out likelihood k = {validation.k}"
            caption += " or more" * (validation.k == DEFAULT_LARGEST_K)
            if (used := len(evidence.held_out_rows(data, analysis.rows))) < len(analysis.rows):
                notes.append(f"Cross-validation drew on a random {used:,} rows.")
    scene = Scene(Row(charts), caption=f"{caption}.")
    return View(lambda ui: scene, [*readings.on_k(parallel, validation), *doubts(notes)])


def comparison(analysis: Analysis) -> View:
    settings = analysis.settings
    found = evidence.compare_models(analysis.data, settings.k, settings.standardise)
    columns = "standardised columns" if settings.standardise else "the columns as they are"
    caption = (
        f"Each model with k = {settings.k}, on {columns}. A longer bar predicts better. "
        "A whisker is the standard error of the gap to the best."
    )
    scene = Scene(evidence_charts.comparison_chart(found), caption=caption)
    return View(lambda ui: scene, readings.on_comparison(found), [listings.comparison(found)])
