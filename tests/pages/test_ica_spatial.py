import numpy as np
import pytest

from latent_core.brain import INSIDE
from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(5))


def correlations(page, method):
    """With the truth: of each map, and of each time course."""

    def parts(name):
        maps = [image.values[INSIDE] for image in page.find_all(f"{name} map")]
        return maps, [path.at[:, 1] for path in page.find_all(f"{name} time course")]

    pairs = zip(parts(method), parts("Truth"), strict=True)
    return [np.diag(np.corrcoef(found, true), 4) for found, true in pairs]


@pytest.mark.parametrize("together", [0, 0.4, 0.7])
def test_ica_returns_the_networks_and_pca_blends(seed, together):
    page = show("ica-spatial", seed=seed, together=together)
    maps, courses = correlations(page, "ICA")
    assert maps.min() > 0.95
    assert courses.min() > 0.97
    assert page.number("ICA’s maps match") == pytest.approx(maps.mean(), abs=0.005)
    assert correlations(page, "PCA")[0].mean() < 0.85


def test_overlapping_maps_trouble_ica_and_the_caption_says_so(seed):
    page = show("ica-spatial", seed=seed, overlap=1)
    assert correlations(page, "ICA")[0].mean() < 0.85
    assert "ICA finds the networks" not in page.scene.caption
