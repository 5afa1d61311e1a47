import numpy as np
import pytest
from scipy.stats import kurtosis

from tests.support.pages import show

OBSERVED = "what we observe, x"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", ["pca", "ppca", "fa", "ica"])
def test_the_cloud_is_w_z_plus_mu_plus_noise(model, seed):
    page = show("", model=model, seed=seed, mu=(1, -1), w1=(3, 2))
    w = (page.handles("w") - (1, -1)).T
    z = page.find("causes").at[:, : w.shape[1]]
    assert np.allclose(page.find(OBSERVED).at, z @ w.T + (1, -1) + page.find("noise").at)


def test_the_models_differ_in_their_noise():
    spread = {m: show("", model=m).find("noise").at.std(axis=0) for m in ("pca", "ppca", "fa")}
    assert not spread["pca"].any()
    assert spread["ppca"][0] == pytest.approx(spread["ppca"][1], rel=0.2)
    assert spread["fa"][1] > 3 * spread["fa"][0]


def test_the_recipe_starts_from_the_causes():
    page = show("", model="ica", step=0)
    assert np.allclose(page.find(OBSERVED).at, page.find("causes").at)


@pytest.mark.parametrize("seed", range(3))
def test_only_icas_causes_are_not_gaussian(seed):
    flat, bell = (show("", model=m, seed=seed).find("causes").at for m in ("ica", "fa"))
    assert kurtosis(flat).max() < -0.9 < kurtosis(bell[:, 0])
