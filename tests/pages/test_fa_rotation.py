import numpy as np
import pytest

from latent_core import rotate
from tests.support.pages import show


def test_the_likelihood_stays_put_while_the_loadings_change():
    pages = [show("fa-rotation", angle=a, between=b) for a, b in ((0, 90), (40, 90), (-70, 55))]
    assert len({page.readout("Log-likelihood ℓ") for page in pages}) == 1
    first, *others = (page.find("loadings").values for page in pages)
    assert all(np.abs(first - other).max() > 0.3 for other in others)


@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])
def test_each_button_gives_its_rotation_and_a_simple_story(rotation):
    start = show("fa-rotation")
    page = show("fa-rotation", **start.sets(rotation.capitalize()))
    expected, correlations = rotate(start.find("loadings").values, rotation)
    drawn = page.find("loadings").values
    np.testing.assert_allclose(np.sort(drawn), np.sort(expected), atol=0.015)
    assert page.number("Factors' correlation") == pytest.approx(correlations[0, 1], abs=0.015)
    assert rotation in page.scene.caption
    assert ": 0 of 10" in page.scene.caption
    assert ": 0 of 10" not in start.scene.caption
