"""Tables for the tests of the upload page, and ways to work that page without a browser."""

import html
import re

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from latent_core.io import read_table
from latent_lab.table.analysis import analyse
from latent_lab.table.measurements import choose
from latent_lab.table.settings import Settings
from latent_lab.table.workspace import Source

ODD_TEXTS = ("=1+1", "<b>x</b>", "$a$", "![](x)", "it's", '</script>"%{x}')


def survey(n=150, missing=0.0, seed=0):
    """Six items on two factors with skewed scores, in unequal units, with a name and a group."""
    rng = np.random.default_rng(seed)
    w = np.kron(np.eye(2), [[0.9], [0.8], [0.7]])
    x = (rng.exponential(size=(n, 2)) @ w.T + 0.45 * rng.standard_normal((n, 6))) * range(1, 7)
    x[rng.random(x.shape) < missing] = np.nan
    frame = pd.DataFrame(x.round(4), columns=list("abcdef"))
    frame.insert(0, "name", [f"person {i}" for i in range(n)])
    frame["team"] = rng.choice(["red", "blue"], n)
    return frame


def odd_survey():
    """Every header and group looks like a formula, HTML, LaTeX, Markdown or code."""
    frame = survey(60, missing=0.02).rename(columns=dict(zip("abcdef", ODD_TEXTS, strict=True)))
    return frame.assign(team=np.resize(ODD_TEXTS, 60)).rename(columns={"team": "<i>team</i>"})


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def analysed(frame, model="PCA", k=2, *, columns=None, name="survey.csv", **settings):
    """The source and the analysis of a frame, saved as CSV."""
    source = Source(name, as_csv(frame))
    table = read_table(source.data, name)
    return source, analyse(choose(table, columns or table.columns), Settings(model, k, **settings))


def _page():
    import streamlit as st

    from latent_lab.course import BY_ADDRESS, load_script

    if not st.session_state.get("away"):
        load_script(BY_ADDRESS["your-table"]).show()


class TablePage:
    """One visitor's page. Every action fails the test if the page raises."""

    def __init__(self):
        self.app = AppTest.from_function(_page, default_timeout=600)
        self.run()

    @property
    def workspace(self):
        return self.app.session_state["table_workspace"]

    @property
    def html(self):
        return "".join(element.proto.body for element in self.app.get("html"))

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html)).split())

    def run(self):
        self.app.run()
        assert not self.app.exception
        return self

    def widget(self, label):
        kinds = ("selectbox", "multiselect", "number_input", "toggle", "checkbox", "button_group")
        widgets = [w for kind in (*kinds, "text_area", "text_input") for w in self.app.get(kind)]
        (found,) = (widget for widget in widgets if label in widget.label)
        return found

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def press(self, label):
        (button,) = (button for button in self.app.button if label in button.label)
        button.click()
        return self.run()

    def upload(self, data, name="survey.csv"):
        self.app.file_uploader[0].upload(name, data)
        return self.run()

    def open(self, tab):
        self.app.session_state[self.workspace.key("tab")] = tab
        return self.run()

    def leave_and_return(self):
        for away in (True, False):
            self.app.session_state["away"] = away
            self.run()
        return self
