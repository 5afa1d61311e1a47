import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.support.pages import show

each_case = pytest.mark.parametrize(
    ("kind", "seed"), [(kind, seed) for kind in ("uniform", "laplace") for seed in range(3)]
)


def drawn(mark):
    return mark.at @ mark.matrix.T


def outline_gap(page, side):
    """How far the outline of AR strays from that of A."""
    before, after = (drawn(page.find(f"{side} {name}")) for name in ("A", "AR"))
    return np.linalg.norm(after[:, None] - before, axis=2).min(axis=1).max()


def misses(page, side):
    """Degrees between each guess and the nearest true axis."""
    x, y = page.find(f"{side} guesses").end[::4].T
    return (np.degrees(np.arctan2(y, x)) + 45) % 90 - 45


def height_in_bands(page, side):
    return np.abs(page.find(f"{side} contrast").at[:, 1]).max() / page.find(f"{side} band").at[2][1]


@pytest.mark.parametrize("view", ["white", "mixed"])
@pytest.mark.parametrize("kind", ["uniform", "laplace"])
def test_a_and_ar_give_one_distribution_only_for_gaussians(kind, view):
    page = show("ica-gaussian", kind=kind, view=view, angle=40)
    assert outline_gap(page, "Gaussian") < 1e-6
    assert outline_gap(page, "morphing") > 0.4
    melted = show("ica-gaussian", kind=kind, view=view, angle=40, morph=1)
    assert outline_gap(melted, "morphing") < 1e-6
    assert_allclose(drawn(melted.find("morphing cloud")), drawn(page.find("Gaussian cloud")))


def test_the_square_and_the_disc_share_the_first_panel_side_by_side():
    page = show("ica-gaussian")
    square, disc = (page.find(f"{side} AR") for side in ("morphing", "Gaussian"))
    assert {square.name, disc.name} <= {mark.name for mark in page.scene.picture.panels[0].marks}
    assert (drawn(square) + square.shift)[:, 0].max() < (drawn(disc) + disc.shift)[:, 0].min()


@each_case
def test_the_contrast_follows_the_derivation_and_flattens(kind, seed):
    pages = [show("ica-gaussian", kind=kind, seed=seed, morph=m) for m in (0, 0.5, 1)]
    angles, kurtosis = pages[0].find("morphing contrast").at.T
    source, slack = {"uniform": (-1.2, 0.12), "laplace": (3, 1.5)}[kind]
    assert_allclose(kurtosis, source * (3 + np.cos(4 * np.radians(angles))) / 4, atol=slack)
    first, middle, last = (height_in_bands(page, "morphing") for page in pages)
    assert first > 3
    assert first > middle > last
    assert last < 1.3  # one sample in twenty strays a little outside the band


@each_case
def test_guesses_agree_and_then_fan_out_over_all_angles(kind, seed):
    page = show("ica-gaussian", kind=kind, seed=seed)
    assert np.abs(misses(page, "morphing")).mean() < 4
    assert stats.kstest(misses(page, "Gaussian"), stats.uniform(-45, 90).cdf).pvalue > 0.005
    assert page.number("Mean miss, Gaussian") == pytest.approx(
        np.abs(misses(page, "Gaussian")).mean(), abs=0.051
    )
    assert "agree" in page.scene.caption
    assert "fan out" in show("ica-gaussian", kind=kind, seed=seed, morph=1).scene.caption
