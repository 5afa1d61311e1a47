import numpy as np
import pytest

from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(2))


def tiles(page, method):
    return np.array([tile.values for tile in page.find_all(f"{method} tile")]) - 127.0


def concentration(images):
    """The median share of a tile's energy that lies in its strongest tenth of pixels."""
    energy = np.sort(np.abs(images).reshape(len(images), -1) ** 2)
    return np.median(energy[:, -14:].sum(axis=1) / energy.sum(axis=1))


def orientation(images):
    """The median of how much a tile's slopes share one direction, from 0 to 1."""
    down, across = np.gradient(images, axis=(1, 2))
    doubled = (across + 1j * down) ** 2
    return np.median(np.abs(doubled.sum(axis=(1, 2))) / np.abs(doubled).sum(axis=(1, 2)))


def test_pca_gives_global_waves_and_ica_local_edges(seed):
    page = show("ica-edges", seed=seed)
    waves, edges = tiles(page, "PCA"), tiles(page, "ICA")
    assert concentration(waves) < 0.45 < 0.5 < concentration(edges)
    assert orientation(edges) > max(0.6, orientation(waves) + 0.2)
    assert page.number("ICA’s excess kurtosis") > 1.5 * page.number("PCA’s excess kurtosis")
    np.testing.assert_array_equal(tiles(show("ica-edges", seed=seed, step=0), "ICA"), waves)


def test_the_gaussian_twin_keeps_the_waves_and_loses_the_edges(seed):
    real, twin = (show("ica-edges", seed=seed, data=data) for data in ("photographs", "gaussian"))
    first, second = (tiles(page, "PCA").reshape(48, -1) for page in (real, twin))
    assert np.median(np.abs(np.corrcoef(first, second)[:48, 48:]).max(axis=1)) > 0.9
    assert "blends" not in show("ica-edges", seed=seed, data="gaussian", step=0).scene.caption
    assert orientation(tiles(twin, "ICA")) < 0.4
    assert abs(twin.number("ICA’s excess kurtosis")) < 0.2
