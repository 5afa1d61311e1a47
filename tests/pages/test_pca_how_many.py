import numpy as np
import pytest

from latent_core import parallel_analysis
from latent_lab import datasets
from tests.support.pages import show


def test_the_rule_of_one_finds_nine_in_noise_and_parallel_analysis_none():
    pages = [show("pca-how-many", seed=seed) for seed in range(40)]
    for page in pages:
        eigenvalues = page.find("kept").top + page.find("dropped").top
        assert eigenvalues.sum() == pytest.approx(20)
        assert 7 <= page.number("Eigenvalues above 1") == (eigenvalues > 1).sum() <= 11
        clears = eigenvalues[0] > page.find("95% of noise stays below").at[0, 1]
        assert (page.number("Parallel analysis finds") > 0) == clears
    assert np.median([page.number("Eigenvalues above 1") for page in pages]) == 9
    assert np.mean([page.number("Parallel analysis finds") == 0 for page in pages]) >= 0.85


def test_the_tally_shows_the_same_over_many_tables():
    page = show("pca-how-many")
    by_one, by_parallel = page.find("by one"), page.find("by parallel analysis")
    assert by_one.x @ by_one.top == pytest.approx(9, abs=0.5)
    assert by_parallel.top[0] == pytest.approx(0.95, abs=0.04)


def test_the_wine_has_three_components():
    sets = show("pca-how-many", data="wine").sets("Cut by parallel analysis")
    kept = show("pca-how-many", data="wine", **sets).find("kept").top
    solver = parallel_analysis(datasets.wine().values)
    assert solver.k == 3
    np.testing.assert_allclose(kept[kept > 0], solver.observed[:3])
