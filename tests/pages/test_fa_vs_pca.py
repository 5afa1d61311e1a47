import numpy as np
import pytest

from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(4))


def test_pca_swings_towards_the_noisy_sensor_and_fa_does_not(seed):
    page = show("fa-vs-pca", seed=seed, noise=3)
    pca, fa = page.find("PCA's error").at[:, 1], page.find("FA's error").at[:, 1]
    assert pca[0] < 2
    assert pca[-1] > 45
    assert fa.max() < 6
    assert page.find("PCA (left)").top.argmax() == 1


def test_new_units_only_rescale_one_of_fas_loadings(seed):
    plain, doubled = (show("fa-vs-pca", seed=seed, noise=1.2, unit=unit) for unit in ("1", "2"))
    ratios = doubled.find("FA (right)").top / plain.find("FA (right)").top
    np.testing.assert_allclose(ratios, [1, 2, 1, 1], rtol=1e-5)
    assert doubled.number("PCA is off by") > plain.number("PCA is off by") + 15
    assert "original units" in doubled.scene.caption
