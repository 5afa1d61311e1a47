import numpy as np
import pytest

from latent_core import fit_ppca
from latent_lab.digits import training_and_test
from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(4))


def holes(seed):
    """The opening hole, and the scattered one of the button."""
    return [{}, show("ppca-missing", seed=seed).sets("Erase half at random")]


def test_the_posterior_fills_in_better_than_column_means(seed):
    for hole in holes(seed):
        page = show("ppca-missing", seed=seed, **hole)
        erased = page.find("Erased pixels").mask
        truth, posterior, means = (
            page.find(name, every_frame=True).values.values[:, erased]
            for name in ("original", "posterior", "means")
        )
        assert ((posterior - truth) ** 2).mean() < ((means - truth) ** 2).mean()
        assert page.number("PPCA's error, all digits") < 0.85 * page.number("Column means' error")
        assert page.number("Truth within 2 SD") > 85


def test_the_guess_and_its_uncertainty_are_the_solvers(seed):
    page = show("ppca-missing", seed=seed, digit=seed, k=12, **holes(seed)[1])
    erased = page.find("Erased pixels").mask
    holed = np.where(erased, np.nan, page.find("original").values).reshape(1, 64)
    solver, missing = fit_ppca(training_and_test()[0], 12), erased.ravel()
    guess, variances = solver.impute(holed)[0], solver.imputation_variances(holed)[0]
    shown = page.find("posterior").values[erased]
    np.testing.assert_allclose(shown, guess[missing].clip(0), atol=1e-6)
    np.testing.assert_allclose(page.find("uncertainty").values[erased] ** 2, variances[missing])


def test_with_everything_erased_the_guess_is_the_mean_image(seed):
    page = show("ppca-missing", seed=seed, erased="1" * 64)
    np.testing.assert_allclose(page.find("posterior").values, page.find("means").values)
