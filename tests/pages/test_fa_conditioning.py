import numpy as np
import pytest

from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(4))


def sliced(seed, shape, b):
    return show("fa-conditioning", seed=seed, shape=shape, slice=(b, -3.6))


@pytest.mark.parametrize("covariance", [-1.6, 0.5, 1.4])
def test_the_shear_m_leaves_no_covariance(seed, covariance):
    page = show("fa-conditioning", seed=seed, covariance=covariance)
    level = show(
        "fa-conditioning", seed=seed, covariance=covariance, **page.sets("Shear until uncorrelated")
    )
    assert page.find("M").x == pytest.approx(covariance / 2)
    assert abs(np.corrcoef(level.find("samples").at.T)[0, 1]) < 0.18
    assert level.number("Formula: V") == pytest.approx(1.5 - covariance**2 / 2, abs=0.0051)
    assert "is independent" in level.scene.caption


@pytest.mark.parametrize("b", [-2, 0, 2.5])
def test_gaussian_slices_follow_the_formula(seed, b):
    page = sliced(seed, "gaussian", b)
    assert page.number("Slice's mean") == pytest.approx(page.number("Formula: Mb"), abs=0.1)
    assert page.number("Slice's variance") == pytest.approx(page.number("Formula: V"), rel=0.2)


def test_the_bow_ties_slices_do_not(seed):
    middle, end = (sliced(seed, "bow-tie", b) for b in (0, 2.5))
    v = end.number("Formula: V")
    assert middle.number("Slice's variance") < 0.1 * v < 2 * v < end.number("Slice's variance")
