"""Run the four models on the visitor's own table."""

from dataclasses import replace

import streamlit as st

from latent_core import InputError
from latent_lab.table import workspace
from latent_lab.table.analysis import Analysis, analyse
from latent_lab.table.form import Form
from latent_lab.table.inputs import show_inputs, show_problem
from latent_lab.table.preview import show_heading, show_reading_notes
from latent_lab.table.suggestion import suggested_k
from latent_lab.table.tabs import show_tabs


def show() -> None:
    with st.container(key="table-page"):
        opening = st.container(key="table-opening", gap="xsmall")
        model_box = st.container(key="table-model", gap="xsmall")
        options = st.container(key="table-options", gap="xsmall")
        results = st.container(key="table-results", gap=None)
        progress = st.container(key="table-progress")
    opened = workspace.current()
    with progress:
        opened.read_waiting()
    form = Form(opened)
    with model_box:
        model, n = form.model(), form.n()
    with options:
        model_options = st.container(key="table-model-options", gap="xsmall")
        colour, columns = form.colour(), form.columns()
    with opening:
        show_inputs(opened)
        show_heading(opened, columns)

    result: Analysis | str
    try:
        data = opened.measurements(columns)
        with model_options:
            settings = replace(form.options(data, model), n=n)
        with progress:
            suggested = suggested_k(data, n)
        with model_box:
            settings = replace(settings, k=form.k(data, settings, suggested))
        with progress:
            result = analyse(data, settings)
        with options:
            result = result.named(form.names(result))
    except InputError as error:
        result = str(error)
    with results:
        with st.container():
            show_problem(opened)
            show_reading_notes(opened, columns)
        show_tabs(opened, columns, result, colour)
