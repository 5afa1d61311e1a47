import numpy as np
import pytest

from tests.support.pages import show


def area(path):
    """By the shoelace formula."""
    x, y = np.transpose(path.at)
    return abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def assert_totals(page, size):
    for which, total in (("without |det B|", size), ("with |det B|", 1)):
        assert area(page.find(which)) == pytest.approx(total)
        assert page.number(f"Total {which}") == pytest.approx(total, abs=0.0051)


@pytest.mark.parametrize(("seed", "stretch"), [(0, 0.6), (1, 1), (2, 2), (3, 3)])
def test_only_the_density_with_the_factor_totals_one_and_fits_the_histogram(seed, stretch):
    page = show("ica-density", seed=seed, stretch=stretch)
    assert_totals(page, stretch)
    tops = page.find("histogram of x").at[2::5, 1]
    np.testing.assert_allclose(tops, page.find("with |det B|").at[2, 1], rtol=0.2)


@pytest.mark.parametrize("seed", range(5))
def test_the_wrong_total_is_the_area_of_the_sheared_square(seed):
    first, second = np.random.default_rng(seed).uniform(-0.4, 1.9, (2, 2))
    page = show("ica-density", shape="square", a1=first, a2=second)
    assert_totals(page, area(page.find("x = As")))


def test_a_pure_shear_needs_no_factor_and_a_flat_square_has_no_density():
    shear = show("ica-density", shape="square").sets("Shear without stretching")
    assert_totals(show("ica-density", shape="square", **shear), 1)
    for second in ((0.5, 0.5), (0, 0)):
        flat = show("ica-density", shape="square", a1=(1, 1), a2=second)
        assert "no inverse" in flat.scene.caption
        assert not flat.find_all("with |det B|")
