import numpy as np
import pytest
from sklearn.decomposition import PCA

from latent_lab import datasets
from tests.support.pages import show


def untiled(grid):
    rows = range(0, len(grid), 9)
    columns = range(0, grid.shape[1], 9)
    return np.array([grid[i : i + 8, j : j + 8].ravel() for i in rows for j in columns])


def ink(mark):
    return untiled(mark.values) / 255 * 16


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [1, 10, 40, 64])
def test_digits_are_rebuilt_from_their_eigen_images(k, seed):
    page, everyone = show("pca-digits", k=k, seed=seed), datasets.digits().values
    peer = PCA(k).fit(everyone)
    x = ink(page.find("originals")).round()
    rebuilt = peer.inverse_transform(peer.transform(x))
    np.testing.assert_allclose(ink(page.find("rebuilt")), rebuilt.clip(0, 16), atol=0.04)
    np.testing.assert_allclose(ink(page.find("errors")), np.abs(x - rebuilt), atol=0.04)
    residuals = everyone - peer.inverse_transform(peer.transform(everyone))
    assert page.number("Mean squared error") == pytest.approx(64 * (residuals**2).mean(), abs=0.05)


def test_the_gallery_shows_the_components():
    shown = untiled(show("pca-digits").find("eigen-images").values)
    peer = PCA(20).fit(datasets.digits().values)
    np.testing.assert_allclose(shown[:20], peer.components_, atol=1e-8)
