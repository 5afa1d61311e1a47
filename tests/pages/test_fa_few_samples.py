import numpy as np
import pytest

from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(3))
each_data = pytest.mark.parametrize("data", ["simulated", "spectra"])


@each_data
def test_s_is_singular_until_n_exceeds_d(seed, data):
    for n in (8, 20, 21):
        page = show("fa-few-samples", seed=seed, data=data, n=n)
        assert np.isfinite(page.find("exactly 0").at[:, 1]).sum() == 21 - n
        assert (page.readout("Full") == "no density") == (n <= 20)
    assert page.number("Full") < page.number("Diagonal") - 100


@each_data
def test_factor_models_predict_best_from_few_samples(seed, data):
    page = show("fa-few-samples", seed=seed, data=data, n=24)
    plain = max(page.number("Full"), page.number("Diagonal"))
    assert page.number("FA") > page.number("PPCA") > plain


def test_the_full_model_catches_up(seed):
    page = show("fa-few-samples", seed=seed, n=200)
    assert page.number("PPCA") < page.number("Full") == pytest.approx(page.number("FA"), abs=1)
