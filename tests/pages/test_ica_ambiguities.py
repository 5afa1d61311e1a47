import numpy as np
import pytest

from latent_core.scores import amari_error
from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(5))


def traces(marks):
    heights = np.array([mark.at[:, 1] for mark in marks])
    return heights - heights.mean(axis=1, keepdims=True)


@pytest.mark.parametrize("change", [{"scale": 2}, {"scale": -0.5, "swap": 1}, {"flip": 1}])
def test_other_sources_and_columns_give_the_same_mixtures(seed, change):
    true = show("ica-ambiguities", seed=seed, scale=1)
    retold = show("ica-ambiguities", seed=seed, **{"scale": 1, **change})

    def parts(page):
        columns = np.column_stack([page.find(f"column {j}").end for j in (1, 2)])
        return columns, traces([page.find(f"source {j}") for j in (1, 2)])

    (a, s), (other_a, other_s) = parts(true), parts(retold)
    assert abs(s - other_s).max() > 0.5
    np.testing.assert_allclose(other_a @ other_s, a @ s, atol=1e-9)
    np.testing.assert_allclose(
        traces(retold.find_all("after")), traces(true.find_all("before")), atol=1e-9
    )
    assert retold.number("Largest change in x") == 0


def test_restarts_all_separate_but_in_both_orders(seed):
    page = show("ica-ambiguities", seed=seed)
    ends = [mark.values for mark in page.find_all("restart")]
    assert max(map(amari_error, ends)) < 0.1
    swapped = sum(abs(end[0, 1]) > abs(end[0, 0]) for end in ends)
    assert 0 < swapped < len(ends)
    assert page.readout("Runs that put s₂ first") == f"{swapped} of {len(ends)}"
