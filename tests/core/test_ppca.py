import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from latent_core import InputError, fit_ppca
from latent_core.incomplete import Parameters, split_rows
from latent_core.ppca_search import climb
from latent_lab import datasets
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


@pytest.mark.parametrize("seed", range(4))
def test_a_table_full_of_holes_gets_the_best_of_many_starts(seed):
    rng = np.random.default_rng(seed)
    x = np.where(rng.random((178, 13)) < 0.5, np.nan, datasets.wine().values)
    blocks, spread = list(split_rows(x, 3)), np.nanstd(x, axis=0)
    model = fit_ppca(x, 3)
    for w in rng.standard_normal((8, 13, 3)) * spread[:, None]:
        start = Parameters(np.nanmean(x, axis=0), w, np.full(13, 100.0))
        assert climb(blocks, start, 1e-9, 1e-4, 100).log_likelihood < model.log_likelihood + 1e-3


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(-50, 50), st.sampled_from([0, 0.15]))
def test_invariances(seed, exponent, missing):
    x, rng = factor_table(60, 7, 2, seed=seed, missing=missing), np.random.default_rng(seed)
    order, unit = rng.permutation(7), 10.0**exponent
    model, moved = fit_ppca(x, 2), fit_ppca(rng.permutation(x + 1e6)[:, order] * unit, 2)
    assert_allclose(moved.loadings / unit, model.loadings[order], atol=1e-3)
    jacobian = np.isfinite(x).sum() * np.log(unit)
    assert moved.log_likelihood + jacobian == pytest.approx(model.log_likelihood, abs=1e-4)
