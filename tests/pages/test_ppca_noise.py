import numpy as np
import pytest

from tests.support.pages import show


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [0, 4, 11, 15])
def test_the_waterline_levels_the_dropped_eigenvalues(k, seed):
    page = show("ppca-noise", k=k, seed=seed)
    eigenvalues, level = page.find("eigenvalue λ").at[:, 1], page.find("waterline").y
    assert level == pytest.approx(eigenvalues[k:].mean())
    given = page.find("given to W")
    assert (given.top - given.base).sum() + 16 * level == pytest.approx(eigenvalues.sum())


@pytest.mark.parametrize("truth", [1, 4, 7])
def test_held_out_likelihood_peaks_near_the_true_k_and_training_only_rises(truth):
    for seed in range(8):
        page = show("ppca-noise", truth=truth, seed=seed)
        assert abs(page.find("held out").at[:, 1].argmax() - truth) <= 1
        assert np.diff(page.find("training").at[:, 1]).min() >= 0
    assert page.find("peaks").top.argmax() == truth


def test_with_few_samples_the_peak_comes_early():
    few, many = (show("ppca-noise", n=n).find("peaks").top for n in (25, 500))
    assert few[:4].sum() > few[5:].sum()
    assert few[4] < many[4]
