import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from latent_lab.stage import Controls
from latent_lab.stage.controls import as_text


def read_all(ui):
    return {
        "seed": ui.seed,
        "n": ui.slider("n", "n", [1, 10, 100], 10),
        "t": ui.scrubber("t", "t", np.linspace(-1, 1, 5), 0).values[ui.frame["t"]],
        "kind": ui.choice("kind", "kind", {"a": "A", "b": "B"}),
        "on": ui.toggle("on", "on"),
        "m": ui.matrix("m", "m", np.eye(2), limit=3).tolist(),
        "at": ui.handle("at", "at", (1, 2), low=-5, high=5)[0].tolist(),
        "mask": ui.brush("mask", "mask", np.zeros((2, 2), bool), (0, 0, 1, 1))[0].tolist(),
    }


DEFAULTS = read_all(Controls({}))
NUMBERS = st.lists(st.floats().map(repr) | st.integers().map(str), max_size=5).map(",".join)
TEXTS = st.text(max_size=8) | st.text("01-+.,e_ ", max_size=6) | NUMBERS


def test_a_link_sets_every_kind_of_control():
    link = {"seed": "7", "n": "90", "t": "-0.5", "kind": "b", "on": "1"}
    link |= {"m": "1,2,3,-3", "at": "-4,0.25", "mask": "0110"}
    assert read_all(Controls(link)) == {
        "seed": 7, "n": 100, "t": -0.5, "kind": "b", "on": True, "m": [[1, 2], [3, -3]],
        "at": [-4, 0.25], "mask": [[False, True], [True, False]],
    }  # fmt: skip


@pytest.mark.parametrize("nonsense", ["", "x", "nan", "inf", "1e999", "-7", "1,2,3", "9" * 5000])
@pytest.mark.parametrize("name", [*DEFAULTS, "unknown"])
def test_nonsense_gives_the_default_and_is_reported(name, nonsense):
    ui = Controls({name: nonsense})
    assert read_all(ui) == DEFAULTS
    assert ui.ignored() == [name]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.dictionaries(st.sampled_from(list(DEFAULTS)), TEXTS))
def test_any_link_gives_values_within_their_limits(link):
    ui = Controls(link)
    values = read_all(ui)
    assert 0 <= values["seed"] < 2**63
    assert values["n"] in (1, 10, 100)
    assert np.abs(values["m"]).max() <= 3
    assert np.abs(values["at"]).max() <= 5
    assert all(values[name] == DEFAULTS[name] for name in ui.ignored())
    assert read_all(Controls(ui.state)) == values


@settings(derandomize=True, deadline=None)
@given(st.tuples(st.floats(-5, 5), st.floats(-5, 5)))
def test_a_position_survives_its_link(at):
    assert read_all(Controls({"at": as_text(at)}))["at"] == pytest.approx(at, abs=1e-5)


def test_a_page_is_asked_again_only_if_it_put_work_off():
    ui = Controls({}, dragging=True)
    assert not ui.awaits_release
    assert ui.dragging
    assert ui.awaits_release
