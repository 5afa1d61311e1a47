import numpy as np
import pytest

from tests.support.pages import show

C = "C = WWᵀ + Ψ"


@pytest.mark.parametrize("seed", range(4))
def test_the_blocks_describe_the_cloud_and_the_diagram(seed):
    page = show("fa-model", seed=seed, w=(2, -1), noise1=0.5, noise2=2)
    assert page.find("I").values.tolist() == [[1]]
    assert page.find("Wᵀ").values.tolist() == [[2, -1]]
    assert page.find(C).values.tolist() == [[4.5, -2], [-2, 3]]
    np.testing.assert_allclose(np.cov(page.find("samples").at.T), page.find(C).values, rtol=0.25)
    strong, negative = page.find_all("path")
    assert strong.width > negative.width
    assert (strong.dashed, negative.dashed) == (False, True)


@pytest.mark.parametrize("seed", range(4))
def test_holding_the_factor_removes_the_correlation(seed):
    free, held = (show("fa-model", seed=seed, hold=h).find("samples").at for h in (0, 1))
    assert abs(np.corrcoef(held.T)[0, 1]) < 0.18 < 0.45 < np.corrcoef(free.T)[0, 1]


def test_two_stories_give_one_covariance():
    first = show("fa-model")
    second = show("fa-model", **first.sets("Story B: sensor 2 is precise"))
    np.testing.assert_allclose(first.find(C).values, second.find(C).values)
    assert first.number("Share of x₁ due to z") == second.number("Share of x₂ due to z") == 90
