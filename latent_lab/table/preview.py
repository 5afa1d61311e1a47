"""What was read from the file, what was set aside, and how to read it differently."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from latent_core.io import Table
from latent_core.io.notes import list_names
from latent_core.validation import counted
from latent_lab.table.background import background_columns, stray_answers, worded_answers
from latent_lab.table.markup import Listing, Reading, doubts, listings_html, readings_html
from latent_lab.table.workspace import Workspace

MOST_NOTES = 3
FIRST_ROWS = 8
FIRST_COLUMNS = 40
AUTOMATIC = "Work it out"
READING_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("First row", {True: "Names the columns", False: "Is data"}),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "separator": (
        "Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Space", "|": "Bar"},
    ),
    "missing_codes": ("Codes such as −999", {True: "Mean missing", False: "Are real values"}),
    "matrix": ("A symmetric table", {True: "Is a matrix", False: "Is rows of data"}),
}  # fmt: skip


def show_heading(workspace: Workspace, chosen: tuple[str, ...]) -> None:
    table, d = workspace.table, len(workspace.table.columns)
    rows = counted(len(table.values), "row") if table.kind == "rows" else f"{table.kind} matrix"
    columns = (
        counted(d, "measurement") if len(chosen) == d else f"{len(chosen):,} of {d:,} measurements"
    )
    name = workspace.source.name
    kind = " (a sample)" * bool(workspace.source.sample)
    st.html(f'<p class="opened"><b>{escape(name)}</b>{kind}<br>{rows}, {columns}</p>')
    if len(table.sheets) > 1:
        place = table.sheets.index(table.sheet)
        st.selectbox("Sheet", table.sheets, place, **_rereading(workspace, "sheet"))


def show_reading_notes(workspace: Workspace, chosen: tuple[str, ...]) -> None:
    """Above the results, because what was left out changes them."""
    table = workspace.table
    notes = [] if workspace.source.sample else list(table.notes)
    if background := [name for name in background_columns(table) if name not in chosen]:
        notes.insert(0, f"Left out as background: {list_names(background)} (see Choose columns).")
    if warnings := worded_answers(table) + stray_answers(table, chosen):
        st.html(readings_html(doubts(warnings)))
    if notes:
        more = f"has {counted(len(notes) - MOST_NOTES, 'more note')}, and " * (
            len(notes) > MOST_NOTES
        )
        text = f"{' '.join(notes[:MOST_NOTES])} The Data tab {more}shows what was read."
        st.html(f'<p class="reading-notes">{escape(text)}</p>')


def show_preview(workspace: Workspace, chosen: tuple[str, ...]) -> None:
    table, sample = workspace.table, workspace.source.sample
    notes = [*table.notes, *([f"Source: {sample.credit}"] if sample else [])]
    st.html(listings_html([_first_rows(table, chosen)]) + readings_html(map(Reading, notes)))
    _show_reading_options(workspace)
    st.html(listings_html(set_aside(table, chosen)))


def set_aside(table: Table, chosen: tuple[str, ...]) -> list[Listing]:
    used = set(chosen)
    columns = [(column.name, f"It {column.reason}.") for column in table.skipped_columns]
    columns += [(name, "It is not chosen.") for name in table.columns if name not in used]
    rows = [(str(row.row), f"It {row.reason}.", row.text) for row in table.skipped_rows]
    listings = [
        Listing("Columns not fitted", ["Column", "Why"], columns),
        Listing("Rows set aside", ["Row", "Why", "It begins"], rows),
    ]
    return [listing for listing in listings if listing.rows]


def _first_rows(table: Table, chosen: tuple[str, ...]) -> Listing:
    names = table.file_columns[:FIRST_COLUMNS]

    def cells(name: str) -> list[str]:
        if name not in table.columns:
            labels = table.labels[name].iloc[:FIRST_ROWS].fillna("")
            return ["label", *(text[:60] for text in labels)]
        values = table.values[:FIRST_ROWS, table.columns.index(name)]
        role = "fitted" if name in chosen else "left out"
        return [role, *("–" if np.isnan(value) else f"{value:.10g}" for value in values)]

    places = ["", *map(str, table.row_numbers[:FIRST_ROWS])]
    cut = f", in {len(names)} of {len(table.file_columns):,} columns" * (
        names != table.file_columns
    )
    rows = list(zip(places, *map(cells, names), strict=True))
    return Listing(f"The first rows as they were read{cut}", ["Row", *names], rows)


def _rereading(workspace: Workspace, option: str) -> dict[str, Any]:
    """The arguments of a widget that has the file read again, with its value for `option`."""
    key = f"table-read-{option}-{workspace.attempts}"

    def read_again() -> None:
        value = None if st.session_state[key] == AUTOMATIC else st.session_state[key]
        source = workspace.source
        if option == "sheet":  # what was said of one sheet does not hold for another
            source = replace(source, options={})
        workspace.waiting = source.read_with({option: value})

    return {"key": key, "on_change": read_again}


def _show_reading_options(workspace: Workspace) -> None:
    table, source = workspace.table, workspace.source

    def widget(option: str) -> dict[str, Any]:
        return {**_rereading(workspace, option), "width": 190}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        asked = [name for name in source.options.get("measurements", ()) if name in table.columns]
        convertible = asked + [each.name for each in table.skipped_columns if each.convertible]
        if convertible:
            label = "Also read as numbers"
            st.multiselect(label, convertible, asked, placeholder="None", **widget("measurements"))
        for option, (label, texts) in READING_OPTIONS.items():
            if option == "separator" and table.sheets:
                continue
            # The last two only matter once the file has raised the question.
            if option == "missing_codes" and option not in source.options:
                continue
            if option == "matrix" and option not in source.options and table.kind == "rows":
                continue
            shown = {AUTOMATIC: AUTOMATIC, **texts}
            now = source.options.get(option, AUTOMATIC)
            index = list(shown).index(now) if now in shown else 0
            st.selectbox(label, list(shown), index, format_func=shown.__getitem__, **widget(option))
