"""Latent Lab. Run it with `latent-lab` or `streamlit run app.py`."""

import streamlit as st

from latent_lab import server
from latent_lab.course import COURSE
from latent_lab.frame import as_page


def main() -> None:
    st.navigation([as_page(entry) for entry in COURSE], position="hidden").run()


app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
