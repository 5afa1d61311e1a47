"""The frame around every experiment."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import Page

from latent_lab import markup
from latent_lab.components import show_html
from latent_lab.course import Entry, load_script
from latent_lab.stage.mount import show_stage
from latent_lab.theme import WEB, style_sheet

ICON = (WEB / "icon.svg").read_text(encoding="utf-8")


def as_page(entry: Entry) -> Page:
    return st.Page(
        partial(show_page, entry), title=entry.name, url_path=entry.address or "start",
        default=not entry.address,
    )  # fmt: skip


def show_page(entry: Entry) -> None:
    """A script gives `draw` for the stage, `show` for Streamlit's own widgets, or both."""
    st.set_page_config(page_title=f"{entry.name} · Latent Lab", page_icon=ICON, layout="wide")
    st.html(f"<style>{style_sheet()}</style>")
    show_html(f"above-{entry.address}", markup.above_stage(entry))
    script = load_script(entry)
    if hasattr(script, "draw"):
        show_stage(script.draw, entry.address)
    if hasattr(script, "show"):
        script.show()
    show_html(f"below-{entry.address}", markup.below_stage(entry))
