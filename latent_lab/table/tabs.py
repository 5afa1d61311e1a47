"""The results, one tab at a time. Only the open tab is computed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from latent_core import InputError
from latent_lab.stage import Controls, Scene
from latent_lab.stage.mount import show_stage
from latent_lab.table import exports, views
from latent_lab.table.analysis import Analysis, analyse, filling_settings
from latent_lab.table.inputs import PASTED
from latent_lab.table.markup import Reading, doubts, listings_html, readings_html
from latent_lab.table.preview import show_preview
from latent_lab.table.readings import rows_used
from latent_lab.table.report import html_report
from latent_lab.table.script import python_script
from latent_lab.table.workspace import Workspace

SCORES, LOADINGS, FIT, HOW_MANY, COMPARE = "Scores", "Loadings", "Fit", "How many?", "Compare"
DATA, DOWNLOAD = "Data", "Download"
QUICK_TO_VALIDATE = 20_000  # cells


def show_tabs(
    workspace: Workspace, columns: tuple[str, ...], result: Analysis | str, colour: str | None
) -> None:
    """`result` is an analysis, or the reason why there is none."""
    names = [SCORES, LOADINGS, FIT, HOW_MANY, COMPARE, DATA, DOWNLOAD]
    if workspace.table.kind != "rows":
        names = [name for name in names if name not in (SCORES, COMPARE)]
    key = workspace.key("tab")
    # Streamlit forgets the open tab during a visit to another page.
    wanted = st.session_state.get(key) or st.session_state.get(f"{key}-last")
    st.session_state[key] = wanted if wanted in names else names[0]
    for name, tab in zip(names, st.tabs(names, key=key, on_change="rerun"), strict=True):
        if not tab.open:
            continue
        st.session_state[f"{key}-last"] = name
        with tab:
            if name == DATA:
                show_preview(workspace, columns)
            elif isinstance(result, str):
                _show_refusal(result)
            else:
                try:
                    _show_result(workspace, name, result, colour)
                except InputError as error:
                    _show_refusal(str(error))


def _views(analysis: Analysis, colour: str | None) -> dict[str, Callable[[], views.View]]:
    return {
        SCORES: partial(views.scores, analysis, colour),
        LOADINGS: partial(views.loadings, analysis),
        FIT: partial(views.fit, analysis),
        HOW_MANY: partial(views.how_many, analysis),
        COMPARE: partial(views.comparison, analysis),
    }


def _show_refusal(message: str) -> None:
    st.html(readings_html(doubts([message])))


def _show_result(workspace: Workspace, name: str, analysis: Analysis, colour: str | None) -> None:
    if name == DOWNLOAD:
        _show_downloads(workspace, analysis, colour)
        return
    slug = name.lower().replace(" ", "-").rstrip("?")
    picture = st.container(key=f"table-picture-{slug}")  # first, so that progress cannot move it
    view = _views(analysis, colour)[name]()
    basis = [] if name in (HOW_MANY, COMPARE) else [*doubts(analysis.notes), rows_used(analysis)]
    below = [*basis, *view.readings]

    def draw(ui: Controls) -> Scene:
        scene = view.draw(ui)
        # On a small screen nothing under the caption is in sight.
        warning = " Mind the notes below." * any(reading.is_doubt for reading in below)
        return replace(scene, caption=f"{scene.caption}{warning}")

    with picture:
        show_stage(draw, workspace.key(slug), private=True)
    st.html(readings_html(below) + listings_html(view.listings))


def _show_downloads(workspace: Workspace, analysis: Analysis, colour: str | None) -> None:
    source, data, settings = workspace.source, analysis.data, analysis.settings
    stem = f"{exports.file_stem(source.name)}-{settings.model.lower()}"

    def offer(label: str, name: str, make: Callable[[], bytes | str], about: str) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                label, make, name, on_click="ignore", width=190,
                type="primary" if name.endswith(".html") else "secondary",
            )  # fmt: skip
            st.html(readings_html([Reading(about)]))

    report = st.container()
    makers = _views(analysis, colour)
    if data.is_matrix:
        del makers[SCORES], makers[COMPARE]
    elif not st.checkbox(
        "Put cross-validation and the comparison of models in the report",
        data.values.size <= QUICK_TO_VALIDATE,
        key=workspace.key("thorough"), persist_state="session",
    ):  # fmt: skip
        del makers[COMPARE]
        makers[HOW_MANY] = partial(views.how_many, analysis, validate=False)
    reported = {}
    for heading, make in makers.items():
        with suppress(InputError):  # its own tab gives the reason
            reported[heading] = make()
    with report:
        about = (
            "Methods, figures and tables in one file that works offline. Its figures save as SVG."
        )
        offer(
            "Report (HTML)",
            f"{stem}-report.html",
            partial(html_report, source, analysis, reported),
            about,
        )
    if not data.is_matrix:
        about = "Each row's scores, beside its number in the file and its labels."
        offer("Scores (CSV)", f"{stem}-scores.csv", partial(exports.scores_csv, analysis), about)
    about = "Each column's loadings, and how much of it is explained."
    offer("Loadings (CSV)", f"{stem}-loadings.csv", partial(exports.loadings_csv, analysis), about)
    about = "Reads your file and repeats this fit with latent_core."
    offer("Script (Python)", f"{stem}.py", partial(python_script, source, analysis), about)
    if source.sample or source.name == PASTED:
        offer("The data", source.name, lambda: source.data, "The file that the script reads.")
    if data.missing_cells:
        filler = analyse(data, filling_settings(data, settings))
        about = (
            f"Each missing cell holds its expected value under {filler.settings.model} "
            f"with k = {filler.settings.k}."
        )
        offer(
            "Filled-in table (CSV)",
            f"{stem}-filled.csv",
            partial(exports.filled_csv, filler),
            about,
        )
