import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, ortho_group

from latent_core import fit_ppca
from latent_core.textbook import ppca
from latent_core.textbook.pca import axes_by_eigenvectors

cases = given(st.integers(0, 2**31), st.integers(1, 3))
quick = settings(max_examples=15, derandomize=True, deadline=None)


def table(seed):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((40, 4)) @ (rng.standard_normal((4, 4)) + 2 * np.eye(4)) + 3


@quick
@cases
def test_reaches_the_same_optimum_as_the_solver(seed, k):
    x = table(seed)
    solver, model = fit_ppca(x, k), ppca.maximum_likelihood(x, k)
    mean, w, noise = model
    np.testing.assert_allclose(w, solver.loadings, atol=1e-7)
    assert noise == pytest.approx(solver.noise_variance)
    assert 40 * ppca.log_likelihood(x, *model) == pytest.approx(solver.log_likelihood)
    peer = multivariate_normal(mean, w @ w.T + noise * np.eye(4))
    assert ppca.log_likelihood(x, *model) == pytest.approx(peer.logpdf(x).mean())
    np.testing.assert_allclose(ppca.infer(x, *model)[0], solver.transform(x), atol=1e-7)


def test_a_blind_search_ends_at_the_closed_form():
    x = table(0)

    def loss(p):
        return -ppca.log_likelihood(x, p[:4], p[4:12].reshape(4, 2), np.exp(p[12]))

    found = minimize(loss, np.random.default_rng(0).standard_normal(13))
    assert -found.fun == pytest.approx(ppca.log_likelihood(x, *ppca.maximum_likelihood(x, 2)))


@pytest.mark.parametrize("noise", [0.5, 3.0, 12.0])
def test_the_loadings_are_best_for_a_fixed_noise_and_any_rotation(noise):
    x = table(0)
    mean = x.mean(axis=0)
    r = ortho_group.rvs(2, random_state=1)
    w = ppca.best_loadings(*axes_by_eigenvectors(x, mean), noise, r)
    start = np.random.default_rng(0).standard_normal(8)
    found = minimize(lambda p: -ppca.log_likelihood(x, mean, p.reshape(4, 2), noise), start)
    assert -found.fun == pytest.approx(ppca.log_likelihood(x, mean, w, noise))


@quick
@cases
def test_filling_in_is_conditioning_the_joint_gaussian(seed, k):
    x = table(seed)
    mean, w, noise = ppca.maximum_likelihood(x, k)
    missing = np.random.default_rng(seed).random(4) < 0.5
    c, seen = w @ w.T + noise * np.eye(4), ~missing
    gain = np.linalg.solve(c[seen][:, seen], c[seen])
    filled, variances = ppca.fill_in(x, missing, mean, w, noise)
    np.testing.assert_allclose(filled, mean + (x - mean)[:, seen] @ gain, atol=1e-7)
    np.testing.assert_allclose(variances, np.diag(c - c[:, seen] @ gain), atol=1e-7)


@quick
@given(st.integers(0, 2**31))
def test_the_shortfalls_are_positive_and_add_up_to_the_gap(seed):
    x, rng = table(seed), np.random.default_rng(seed)
    mean, axes, variances = rng.normal(3, 1, 4), ortho_group.rvs(4, 1, rng), rng.uniform(1, 9, 4)
    best = multivariate_normal(x.mean(axis=0), np.cov(x.T, bias=True)).logpdf(x).mean()
    ours = multivariate_normal(mean, axes * variances @ axes.T).logpdf(x).mean()
    parts = ppca.shortfalls(x, mean, axes, variances)
    assert parts.min() >= 0
    assert parts.sum() == pytest.approx(best - ours)


def test_held_out_likelihood_agrees_with_the_solver():
    x, held_out = np.split(table(3), 2)
    expected = [fit_ppca(x, k).row_log_likelihoods(held_out).mean() for k in (1, 2, 3)]
    round_model = multivariate_normal(x.mean(axis=0), x.var(axis=0).mean())
    expected.insert(0, round_model.logpdf(held_out).mean())
    np.testing.assert_allclose(ppca.likelihood_by_k(x, held_out), expected)
