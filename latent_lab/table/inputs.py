"""The ways in: a file, pasted cells or a sample, and the answer to a question about them."""

import re
from html import escape

import streamlit as st

from latent_lab.table.workspace import SAMPLES, Source, Workspace, open_sample
from latent_lab.visitor import release_upload

PASTED = "pasted.txt"


def show_inputs(workspace: Workspace) -> None:
    upload, sample = f"table-upload-{workspace.attempts}", f"table-sample-{workspace.attempts}"
    paste = workspace.key("paste")  # cells that could not be read stay there, to be corrected

    def take_upload() -> None:
        if file := st.session_state[upload]:
            workspace.waiting = Source(file.name, file.getvalue())
            release_upload(file.file_id)

    def take_paste() -> None:
        workspace.waiting = Source(PASTED, st.session_state[paste].encode(errors="replace"))

    def take_sample(title: str) -> None:
        workspace.waiting = open_sample(title)[0]

    st.file_uploader(
        "A table: CSV, TSV, text or Excel",
        key=upload, on_change=take_upload, label_visibility="collapsed",
    )  # fmt: skip
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        with st.popover("Paste", width="stretch", key=f"{paste}-box"):
            st.text_area(
                "Cells copied from a spreadsheet, with their header", key=paste, height=180
            )
            st.button("Read these cells", on_click=take_paste, type="primary")
        with st.popover("Samples", width="stretch", key=sample):
            for title in SAMPLES:
                st.button(title, on_click=take_sample, args=(title,), type="tertiary")


def show_problem(workspace: Workspace) -> None:
    if (problem := workspace.problem) is None:
        return
    with st.container(key="table-problem", gap="xsmall"):
        verdict = "needs an answer" if problem.choices else "was not opened"
        heading = escape(f"{problem.name} {verdict}.")
        st.html(f'<p role="alert"><b>{heading}</b> {escape(problem.message)}</p>')
        with st.container(horizontal=True, gap="xsmall"):
            for i, choice in enumerate(problem.choices):
                assert problem.source
                st.button(
                    _literal(choice.label), key=f"table-answer-{i}", type="primary",
                    on_click=setattr,
                    args=(workspace, "waiting", problem.source.read_with(choice.options)),
                )  # fmt: skip
            st.button("Dismiss", on_click=setattr, args=(workspace, "problem", None))


def _literal(label: str) -> str:
    """A button's label is Markdown, so what it quotes from the file goes in a code span."""
    fence = "`" * (label.count("`") + 1)
    return re.sub("“(.*)”", lambda quoted: f"{fence} {quoted[1]} {fence}", label)
