"""Hand data to one of our JavaScript modules through a Streamlit component."""

from collections.abc import Callable

import streamlit as st

# The address is relative, so that the app also works under a sub-path.
LOADER = """
const loading = import(new URL("_lab/%s.js", document.baseURI).href);
export default async (component) => (await loading).default(component);
"""


def mount(module: str, key: str, data: object, **callbacks: Callable[[], None]) -> None:
    """Call the default export of web/`module`.js with `data`, now and whenever it changes."""
    component = st.components.v2.component(
        f"latent_lab_{module}", js=LOADER % module, isolate_styles=False
    )
    component(key=key, data=data, default=None, width="stretch", height="content", **callbacks)


def show_html(key: str, html: str) -> None:
    """Our own HTML, with its formulas typeset. Never pass a visitor's text unescaped."""
    mount("prose", key, {"html": html}, on_reconnected_change=lambda: None)
