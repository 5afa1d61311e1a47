import numpy as np
import pytest

from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", [0, 16, 32])  # far enough apart to share no trial
SIGNAL, APART, HELD_OUT = "Signal kept", "Sources apart (SIR)", "Held-out log p(x), less PPCA’s"
PICK = "Simplest model that fits"


def bars(page, title, models=("PCA", "PPCA", "FA", "ICA")):
    return np.array([page.find(f"{model}: {title}").end[0] for model in models])


def test_with_equal_noise_all_find_the_plane_and_none_the_axes(seed):
    page = show("compare", seed=seed, world="equal")
    assert bars(page, SIGNAL).min() > 0.95
    assert bars(page, APART).max() < 11
    assert page.readout(PICK) == "PPCA"


def test_with_few_rows_freedom_has_a_price(seed):
    page = show("compare", seed=seed, world="equal", n=30)
    assert bars(page, HELD_OUT, ("FA", "ICA")).max() < -0.02


def test_with_unequal_noise_only_fa_keeps_the_signal(seed):
    page = show("compare", seed=seed, world="unequal")
    assert bars(page, SIGNAL, ["FA"]) > 0.95
    assert bars(page, SIGNAL, ["PCA", "PPCA", "ICA"]).max() < 0.7
    assert page.readout(PICK) == "FA"


def test_the_caption_follows_the_scores(seed):
    loud = show("compare", seed=seed, world="unequal", noise=0.8)
    pca, fa, ica = bars(loud, SIGNAL, ["PCA", "FA", "ICA"])
    assert fa > ica > pca + 0.5
    assert "ICA standardises" in loud.scene.caption
    scarce = show("compare", seed=seed, world="sources", noise=0.8, n=30)
    assert bars(scarce, APART).max() < 15
    assert "needs more rows" in scarce.scene.caption


def test_with_non_gaussian_sources_only_ica_finds_the_axes(seed):
    page = show("compare", seed=seed, world="sources")
    *others, ica = bars(page, APART)
    assert ica > 25
    assert max(others) < 9
    arrows = np.array([arrow.end - arrow.start for arrow in page.find_all("ICA axis")])
    np.testing.assert_allclose(arrows / arrows.max(), np.eye(2), atol=0.1)
    assert page.readout(PICK) == "ICA"
