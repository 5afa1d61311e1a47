import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import FactorAnalysis

from latent_core import InputError, fit_fa, fit_fa_from_covariance, rotate
from latent_core.fa.newton import derivatives, evaluate
from tests.support.factor_tables import factor_table


@pytest.mark.parametrize(("n", "d"), [(400, 12), (400, 140), (40, 100), (40, 400)])
def test_it_reaches_the_optimum_of_a_patient_scikit_learn(n, d):
    x = factor_table(n, d, 3)
    peer = FactorAnalysis(3, tol=1e-8, svd_method="lapack").fit(x)
    model = fit_fa(x, 3)
    assert model.log_likelihood == pytest.approx(peer.loglike_[-1], abs=1e-4)
    assert_allclose(model.noise_variances, peer.noise_variance_, rtol=1e-3)


def test_an_exact_model_is_recovered_with_its_correlated_factors():
    pattern = np.kron(np.eye(2), np.ones((4, 1))) * np.linspace(0.9, 0.5, 8)[:, None]
    phi = np.array([[1, 0.4], [0.4, 1]])
    r = pattern @ phi @ pattern.T
    np.fill_diagonal(r, 1)
    model = fit_fa_from_covariance(r, 200, 2, rotation="oblimin")
    assert_allclose(model.loadings, pattern, atol=1e-5)
    assert_allclose(model.factor_correlations, phi, atol=1e-5)
    assert_allclose(model.residual_correlations, 0, atol=1e-5)
    assert model.variance_shares.sum() == pytest.approx(model.communalities.mean(), abs=1e-5)
    assert (model.rmsea, model.p_value) == (0, pytest.approx(1))


def test_newtons_derivatives_match_differences():
    r, theta = np.corrcoef(factor_table(100, 7, 2).T), np.linspace(-1.5, -0.3, 7)
    gradient, hessian = derivatives(2, *evaluate(r, 2, theta)[1:])
    for j, step in enumerate(1e-5 * np.eye(7)):
        up, down = evaluate(r, 2, theta + step), evaluate(r, 2, theta - step)
        assert (up[0] - down[0]) / 2e-5 == pytest.approx(gradient[j], abs=1e-7)
        slopes = derivatives(2, *up[1:])[0] - derivatives(2, *down[1:])[0]
        assert_allclose(slopes / 2e-5, hessian[j], atol=1e-7)


def test_a_heywood_variable_is_named():
    model = fit_fa_from_covariance([[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]], 100, 1)
    assert model.heywood == (0,)
    assert "column 1" in model.notes[0]


@pytest.mark.parametrize("missing", [0, 0.1, 0.4])
def test_collinear_columns_are_named(missing):
    x = factor_table(120, 8, 2)
    x[:, 0], x[:, 7] = 5, x[:, 2] - 2 * x[:, 4]
    x[np.random.default_rng(0).random(x.shape) < missing] = np.nan
    model = fit_fa(x, 2)
    assert model.collinear == (2, 4, 7)
    assert any("relation among columns 3, 5 and 8" in note for note in model.notes)
    assert np.isnan([model.chi_square, model.kmo.overall, model.bartlett.p_value]).all()


def test_columns_that_share_no_row_have_no_correlation_to_test():
    x = factor_table(200, 6, 1)
    x[:100, 0] = x[100:, 1] = np.nan
    model = fit_fa(x, 1)
    assert model.converged
    assert model.correlations is None
    assert np.isnan(model.chi_square)
    assert "share no row" in model.notes[0]


@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_constant_column_changes_nothing_else(missing):
    x = factor_table(100, 6, 2, missing=missing)
    wider = np.insert(x, 2, 0.1, axis=1)
    plain, model = fit_fa(x, 2), fit_fa(wider, 2)
    assert_allclose(model.loadings, np.insert(plain.loadings, 2, 0, axis=0), atol=1e-5)
    assert_allclose(model.transform(wider), plain.transform(x), atol=1e-5)
    assert_allclose([model.bic, model.kmo.overall], [plain.bic, plain.kmo.overall])


def test_an_unidentified_model_is_fitted_and_called_so():
    x = factor_table(100, 2, 1)
    model = fit_fa(x, 1)
    assert_allclose(model.covariance(), np.cov(x.T, bias=True), rtol=1e-5)
    assert (model.dof, model.identified) == (-1, False)
    assert "unidentified" in model.notes[0]
    assert np.isnan(model.p_value)


@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_wide_table_needs_no_square_matrix(missing):
    x = factor_table(30, 3000, 2, missing=missing)
    x[:, 9] = -2 * x[:, 5]
    tracemalloc.start()
    model = fit_fa(x, 2)
    model.impute(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 3000 * 8 / 5
    assert model.collinear == (5, 9)


@pytest.mark.parametrize(
    ("s", "n", "cause"),
    [
        ([[1, 0.5, 0.2], [0.5, 1, 0.1]], 50, "square"),
        ([[1, 0.5], [0.2, 1]], 50, "not symmetric"),
        ([[1, np.nan], [0.2, 1]], 50, "missing"),
        ([[0, 0.5], [0.5, 1]], 50, "not positive"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], 50, "negative eigenvalue"),
        (np.eye(3), 2.5, "number of rows"),
    ],
)
def test_an_impossible_matrix_is_refused(s, n, cause):
    with pytest.raises(InputError, match=cause):
        fit_fa_from_covariance(s, n, 1)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.sampled_from([0, 0.1]), st.sampled_from(["none", "promax"]))
def test_units_offsets_and_order_do_not_matter(seed, missing, rotation):
    x, rng = factor_table(150, 9, 2, seed=seed, missing=missing), np.random.default_rng(seed)
    order, units = rng.permutation(9), 10.0 ** rng.uniform(-20, 20, 9)
    model = fit_fa(x, 2, rotation=rotation)
    moved = fit_fa(rng.permutation(x + 1e6)[:, order] * units, 2, rotation=rotation)
    assert_allclose(moved.loadings / units[:, None], model.loadings[order], atol=1e-3)
    assert moved.chi_square == pytest.approx(model.chi_square, abs=1e-3)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(1, 4), st.sampled_from(["varimax", "promax", "oblimin"]))
def test_a_rotation_keeps_the_model_and_forgets_its_start(seed, k, rotation):
    rng = np.random.default_rng(seed)
    w = np.kron(np.eye(k), np.ones((4, 1))) + 0.2 * rng.standard_normal((4 * k, k))
    loadings, phi = rotate(w, rotation)
    assert_allclose(loadings @ phi @ loadings.T, w @ w.T, atol=1e-10)
    assert_allclose(phi.diagonal(), 1)
    turned = w @ np.linalg.qr(rng.standard_normal((k, k)))[0]
    assert_allclose(rotate(turned, rotation)[0], loadings, atol=1e-5)
