import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latent_core import InputError
from latent_lab.stage import Controls, wire
from latent_lab.table import exports, views
from latent_lab.table.evidence import BASELINE, FITS, Comparison
from latent_lab.table.markup import listings_html, readings_html
from latent_lab.table.readings import on_comparison
from latent_lab.table.score_charts import MOST_POINTS
from tests.support.tables import analysed, survey

KINDS = ("plane", "space", "rows", "heatmap", "paths", "curves", "residuals")


def test_each_point_is_its_rows_scores_under_its_label():
    frame = survey()
    analysis = analysed(frame, k=3)[1]
    scene = views.scores(analysis, "team").draw(Controls({"axis1": "2", "key": "0"}))
    (red,) = (trace for trace in scene.picture.data if trace["name"] == "red")
    rows = np.flatnonzero(frame["team"] == "red")
    assert np.allclose([red["x"], red["y"]], analysis.scores(rows)[:, [0, 2]].T)
    assert red["text"][0] == f"<b>row {rows[0] + 2}</b> person {rows[0]} · red"


def test_a_large_table_is_thinned_for_drawing_only():
    analysis = analysed(survey(4000))[1]
    scene = views.scores(analysis, None).draw(Controls({"key": "0"}))
    assert len(scene.picture.data[0]["x"]) == MOST_POINTS
    assert "all 4,000 were fitted" in scene.caption


def test_many_groups_share_the_last_colour():
    traces = views.scores(analysed(survey())[1], "name").draw(Controls({"key": "0"})).picture.data
    assert len(traces) == 10
    assert sum(len(trace["x"]) for trace in traces) == 150


def test_spectra_are_drawn_against_their_wavelengths():
    wavelengths = np.arange(400, 600, 2)
    frame = pd.DataFrame(np.random.default_rng(0).random((12, 100)), columns=wavelengths)
    curves = views.loadings(analysed(frame)[1]).draw(Controls({})).picture.data
    assert np.array_equal(curves[0]["x"], wavelengths)


@pytest.mark.parametrize(("skewed", "verdict"), [(True, "Identifiable"), (False, "Not identif")])
def test_ica_says_whether_it_is_identifiable(skewed, verdict):
    gaussian = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)), columns=list("abc"))
    analysis = analysed(survey(400) if skewed else gaussian, "ICA")[1]
    assert views.scores(analysis, None).readings[0].text.startswith(verdict)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    model=st.sampled_from(["PCA", "PPCA", "FA", "ICA"]),
    n=st.sampled_from([3, 6, 20, 40]),
    d=st.integers(2, 6),
    k=st.integers(1, 3),
    missing=st.sampled_from([0, 0.1, 0.4]),
    flaw=st.sampled_from(["none", "constant", "copy", "tiny", "huge", "binary"]),
    standardise=st.booleans(),
)
def test_awkward_tables_give_every_view_or_a_refusal(model, n, d, k, missing, flaw, standardise):
    frame = survey(n, missing).iloc[:, : d + 1]
    a, b = frame["a"], frame["b"]
    flawed = {
        "constant": 1.5,
        "copy": a,
        "tiny": b / 1e12,
        "huge": b * 1e12,
        "binary": 1.0 * (b > 2),
    }
    frame = frame.assign(b=flawed.get(flaw, b))
    try:
        analysis = analysed(frame, model, k, standardise=standardise, rotation="oblimin")[1]
    except InputError:
        return
    shown = [views.scores(analysis, "a"), views.loadings(analysis), views.fit(analysis)]
    for slow_view in (views.how_many, views.comparison):
        with suppress(InputError):
            shown.append(slow_view(analysis))
    for view in shown:
        scenes = [view.draw(Controls({"view": kind})) for kind in KINDS]
        wire.encode(scenes, lambda sound: "")
        text = readings_html(view.readings) + listings_html(view.listings) + scenes[0].caption
        assert not re.search(r"\b(nan|inf)\b", text)
    assert exports.scores_csv(analysis).count(b"\n") == len(analysis.data.values) + 1


def test_the_loadings_beside_the_scores_are_those_of_its_two_axes():
    analysis = analysed(survey(), k=3)[1]
    key = views.scores(analysis, None).draw(Controls({"axis1": "2"})).picture.panels[1]
    rows = [analysis.data.columns.index(name) for name in key.layout["yaxis"]["ticktext"]]
    assert np.array_equal(key.data[0]["z"], analysis.fit.loadings[np.ix_(rows, [0, 2])])


def test_a_matrix_without_its_n_claims_no_parallel_analysis():
    view = views.how_many(analysed(survey()[list("abcdef")].corr())[1])
    assert view.readings[0].text.startswith("Kaiser's rule keeps 2 components")


@pytest.mark.parametrize(
    ("log_likelihoods", "verdict"),
    [
        ([-4.1, -4.05, -4.3, -4], "At this k, no model clearly"),
        ([-9, -4.05, -4.1, -4], "ICA, PPCA and FA are too close to call."),
        ([-9, -5, -4, -5], "FA predicts unseen rows best."),
    ],
)
def test_a_comparison_names_a_winner_only_past_its_errors(log_likelihoods, verdict):
    found = Comparison((BASELINE, *FITS), np.array(log_likelihoods), np.full(4, 0.1), 50, False, ())
    assert on_comparison(found)[0].text.startswith(verdict)
