import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from latent_core import InputError, fit_ppca
from tests.support.factor_tables import factor_table


@pytest.mark.parametrize(("n", "d", "k"), [(200, 6, 1), (200, 6, 5), (12, 60, 3), (12, 60, 10)])
def test_the_closed_form_averages_all_dropped_directions(n, d, k):
    x = factor_table(n, d, 3)
    values, vectors = np.linalg.eigh(np.cov(x.T, bias=True))
    values[:-k] = values[:-k].mean()
    model = fit_ppca(x, k)
    assert model.noise_variance == pytest.approx(values[0])
    assert_allclose(model.covariance(), (vectors * values) @ vectors.T, atol=1e-9)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_k_that_leaves_no_noise_is_refused(missing):
    x = factor_table(60, 2, 1) @ factor_table(2, 7, 1)
    x[np.random.default_rng(0).random(x.shape) < missing] = np.nan
    assert fit_ppca(x, 1).noise_variance > 0
    with pytest.raises(InputError, match="leaves no noise"):
        fit_ppca(x, 2)


@pytest.mark.parametrize(("n", "d", "k"), [(30, 4, 4), (5, 30, 4)])
def test_noise_needs_a_direction(n, d, k):
    with pytest.raises(InputError, match="noise needs one"):
        fit_ppca(factor_table(n, d, 2), k)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(-50, 50), st.sampled_from([0, 0.15]))
def test_invariances(seed, exponent, missing):
    x, rng = factor_table(60, 7, 2, seed=seed, missing=missing), np.random.default_rng(seed)
    order, unit = rng.permutation(7), 10.0**exponent
    model, moved = fit_ppca(x, 2), fit_ppca(rng.permutation(x + 1e6)[:, order] * unit, 2)
    assert_allclose(moved.loadings / unit, model.loadings[order], atol=1e-3)
    jacobian = np.isfinite(x).sum() * np.log(unit)
    assert moved.log_likelihood + jacobian == pytest.approx(model.log_likelihood, abs=1e-4)
