"""What PPCA and FA share, against the plain formulas for a Gaussian with covariance C."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from latent_core import fit_fa, fit_ppca
from latent_core.gaussian import mean_log_likelihood, model_covariance, posterior
from latent_core.incomplete import Parameters, invert_stack, split_rows
from latent_core.missing_em import regression_step
from tests.support.factor_tables import factor_table, observed_log_likelihood

both_models = pytest.mark.parametrize("fit", [fit_ppca, fit_fa])


@both_models
@pytest.mark.parametrize(("n", "d"), [(100, 6), (15, 40)])
@pytest.mark.parametrize("missing", [0, 0.15])
def test_the_log_likelihood_is_that_of_the_observed_cells(fit, n, d, missing):
    x = factor_table(n, d, 2, missing=missing)
    model = fit(x, 2)
    expected = observed_log_likelihood(x, model.mean, model.covariance())
    assert model.converged
    assert model.log_likelihood == pytest.approx(expected)
    assert model.row_log_likelihoods(x).sum() == pytest.approx(expected)


@both_models
def test_em_ends_where_the_gradient_vanishes(fit):
    x = factor_table(150, 6, 1, missing=0.2)
    point = np.array([part.ravel() for part in fit(x, 1).parameters])

    def height(p):
        return observed_log_likelihood(x, p[0], np.outer(p[1], p[1]) + np.diag(p[2]))

    for direction in np.random.default_rng(0).standard_normal((4, 3, 6)) * 1e-5:
        if fit is fit_ppca:
            direction[2] = direction[2, 0]
        assert abs(height(point + direction) - height(point - direction)) / 2e-5 < 0.01


@pytest.mark.parametrize("shared_noise", [False, True])
def test_each_em_step_raises_the_likelihood(shared_noise):
    blocks = list(split_rows(factor_table(80, 6, 2, missing=0.3), 2))
    model, heights = Parameters(np.zeros(6), np.eye(6, 2), np.ones(6)), []
    for _ in range(10):
        height, model = regression_step(blocks, model, shared_noise=shared_noise)
        heights.append(height)
    assert (np.diff(heights) > 0).all()


@both_models
def test_imputation_is_gaussian_conditioning(fit):
    x = factor_table(100, 6, 2, missing=0.2)
    x[0] = np.nan
    model = fit(x, 2)
    c = model.covariance()
    for row, filled, variances in zip(
        x, model.impute(x), model.imputation_variances(x), strict=True
    ):
        seen = ~np.isnan(row)
        gain = c[:, seen] @ np.linalg.inv(c[np.ix_(seen, seen)])
        assert_allclose(filled, model.mean + gain @ (row - model.mean)[seen], atol=1e-10)
        assert_allclose(variances, np.diag(c - gain @ c[seen]), atol=1e-10)
    assert "1 of 100" in model.notes[0]


def test_the_posterior_and_likelihood_match_their_definitions():
    x = factor_table(50, 5, 2)
    model = fit_ppca(x, 2)
    w, c = model.loadings, model_covariance(model.loadings, model.noise_variance)
    gain, spread = posterior(w, model.noise_variance)
    assert_allclose(gain, w.T @ np.linalg.inv(c))
    assert_allclose(spread, np.eye(2) - gain @ w, atol=1e-12)
    assert_allclose(model.transform(x), (x - model.mean) @ gain.T)
    assert 50 * mean_log_likelihood(np.cov(x.T, bias=True), c) == pytest.approx(
        observed_log_likelihood(x, model.mean, c)
    )
    assert mean_log_likelihood(c, np.ones((5, 5))) == -np.inf


@pytest.mark.parametrize(("k", "n"), [(1, 9), (4, 50), (4, 3), (14, 80)])
def test_a_stack_is_inverted_as_by_lapack(k, n):
    roots = np.random.default_rng(0).standard_normal((n, k, 2 * k))
    matrices = roots @ roots.transpose(0, 2, 1)
    inverses, log_dets = invert_stack(matrices.transpose(1, 2, 0).copy())
    assert_allclose(inverses.transpose(2, 0, 1), np.linalg.inv(matrices), atol=1e-9)
    assert_allclose(log_dets, np.linalg.slogdet(matrices)[1])
