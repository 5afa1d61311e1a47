import numpy as np
import pytest
from sklearn.decomposition import PCA

from tests.support.pages import show


def first_component(page):
    start, end = page.find("u₁").at
    return (end - start) / np.linalg.norm(end - start)


@pytest.mark.parametrize(("stretch", "winner"), [(10, 0), (0.1, 1)])
def test_the_column_with_the_bigger_numbers_captures_the_first_component(stretch, winner):
    page = show("pca-units", stretch=stretch)
    x = np.vstack([page.find(name).at for name in ("Adelie", "Gentoo", "Chinstrap")])
    u = first_component(page)
    np.testing.assert_allclose(u, PCA(1).fit(x).components_[0])
    assert u[winner] ** 2 > 0.95
    assert page.number("Share of x₁ in u₁") == pytest.approx(100 * u[0] ** 2, abs=0.5)


@pytest.mark.parametrize("stretch", [0.1, 1, 10])
def test_standardising_cancels_the_stretch(stretch):
    page = show("pca-units", stretch=stretch, standardise=1)
    np.testing.assert_allclose(first_component(page) ** 2, 0.5)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("standardise", [0, 1])
def test_the_first_component_discards_what_tells_the_classes_apart(seed, standardise):
    page = show("pca-units", data="classes", seed=seed, standardise=standardise)
    u = first_component(page)
    a, b = (page.find(name).at @ np.c_[u, (-u[1], u[0])] for name in ("class A", "class B"))
    gaps = np.abs(a.mean(axis=0) - b.mean(axis=0)) / np.sqrt((a.var(axis=0) + b.var(axis=0)) / 2)
    assert gaps[0] < 0.6
    assert gaps[1] > 5
    shown = [page.number(f"Class gap along u{j}") for j in "₁₂"]
    np.testing.assert_allclose(shown, gaps, atol=0.05)
