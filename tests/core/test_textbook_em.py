import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, norm

from latent_core import InputError, fit_fa
from latent_core.clouds import sample_factor_model
from latent_core.gaussian import mean_log_likelihood, model_covariance, posterior
from latent_core.textbook.bound import elbo, kl_gap
from latent_core.textbook.conditioning import condition, joint_covariance, normal_density, shear
from latent_core.textbook.em import e_step, exact_loadings, m_step, run_em
from latent_core.textbook.excerpt import complete_excerpt
from latent_core.textbook.held_out import four_covariances, held_out_score, spectrum
from latent_core.textbook.oblique_axes import along_axes, axes_of, oblique_covariance

any_problem = given(st.integers(0, 2**32), st.integers(2, 7), st.integers(1, 3))
quickly = settings(derandomize=True, max_examples=25, deadline=None)


def problem(seed, d, k, n=60):
    """Data, their S, and a W and Ψ that have nothing to do with them."""
    rng = np.random.default_rng(seed)
    _, x = sample_factor_model(rng, n, rng.standard_normal((d, k)), rng.uniform(0.3, 1.5, d))
    x -= x.mean(axis=0)
    return x, x.T @ x / n, rng.standard_normal((d, k)), rng.uniform(0.2, 2, d)


@quickly
@any_problem
def test_the_likelihood_never_falls(seed, d, k):
    _, s, w, noise = problem(seed, d, k)
    assert np.diff(run_em(s, w, noise, 30).log_likelihoods(s)).min() > -1e-12


@pytest.mark.parametrize("seed", range(3))
def test_em_reaches_the_optimum_of_fit_fa(seed):
    x, s, w, noise = problem(seed, 9, 2, n=500)
    end, fit = run_em(s, w, noise, 1500).at(-1), fit_fa(x, 2)
    assert end.log_likelihoods(s) == pytest.approx(fit.log_likelihood / len(x), abs=1e-7)
    np.testing.assert_allclose(end.noise, fit.noise_variances, rtol=5e-3)


@quickly
@any_problem
def test_the_e_step_conditions_the_joint_gaussian(seed, d, k):
    _, _, w, noise = problem(seed, d, k)
    for other in (condition(joint_covariance(w, noise), k), posterior(w, noise)):
        for ours, theirs in zip(e_step(w, noise), other, strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-10)


@quickly
@any_problem
def test_elbo_plus_kl_is_the_log_likelihood_for_any_q(seed, d, k):
    x, s, w, noise = problem(seed, d, k)
    q = e_step(*problem(seed + 1, d, k)[2:])
    log_p = multivariate_normal(cov=model_covariance(w, noise)).logpdf(x).mean()
    assert kl_gap(s, w, noise, *q) > 0
    assert elbo(s, w, noise, *q) + kl_gap(s, w, noise, *q) == pytest.approx(log_p)
    assert elbo(s, w, noise, *e_step(w, noise)) == pytest.approx(log_p)


def test_the_m_step_is_the_top_of_the_bound():
    _, s, w, noise = problem(0, 4, 2)
    q = e_step(w, noise)
    top = minimize(lambda p: -elbo(s, p[:8].reshape(4, 2), np.exp(p[8:]), *q), np.zeros(12)).x
    new_w, new_noise = m_step(s, *q)
    np.testing.assert_allclose([*new_w.ravel(), *np.log(new_noise)], top, atol=1e-3)


def test_with_w_held_the_noise_update_is_a_gradient_step():
    _, s, w, noise = problem(1, 3, 1)
    gain, v = e_step(w, noise)
    updated = np.diag(s - 2 * w @ gain @ s + w @ (v + gain @ s @ gain.T) @ w.T)
    up, down = (
        np.array([mean_log_likelihood(s, model_covariance(w, noise + h)) for h in by * np.eye(3)])
        for by in (1e-6, -1e-6)
    )
    np.testing.assert_allclose(updated, noise + 2 * noise**2 * (up - down) / 2e-6, rtol=1e-6)


def test_problems_side_by_side_match_those_run_alone():
    _, s, _, noise = problem(2, 5, 2)
    starts = np.random.default_rng(0).standard_normal((3, 5, 2))
    together = run_em(s, starts, np.tile(noise, (3, 1)), 5)
    np.testing.assert_allclose(together.w[:, 1], run_em(s, starts[1], noise, 5).w)


def test_half_steps_change_one_half_at_a_time():
    _, s, w, noise = problem(3, 4, 1)
    run = run_em(s, w, noise, 2)
    halves = run.half_steps()
    np.testing.assert_array_equal(halves.w, run.w[[0, 0, 1, 1, 2]])
    np.testing.assert_array_equal(halves.gain[1:], run.gain[[0, 0, 1, 1]])
    assert (halves.gain[0].any(), halves.v[0].item()) == (False, 1)


@pytest.mark.parametrize("covariance", [1.2, -1.2])
def test_exact_loadings_leave_noise_that_is_not_negative(covariance):
    w = exact_loadings(np.array([[3, covariance], [covariance, 2]]))
    np.testing.assert_allclose(w.prod(axis=1), covariance)
    np.testing.assert_allclose((w**2).max(axis=0), [3, 2])


def test_the_conditional_is_the_joint_density_over_the_marginal():
    _, joint, _, _ = problem(4, 5, 2)
    point = np.arange(5) / 3
    m, v = condition(joint, 2)
    whole = multivariate_normal(cov=joint).pdf(point)
    given_b = whole / multivariate_normal(cov=joint[2:, 2:]).pdf(point[2:])
    assert multivariate_normal(m @ point[2:], v).pdf(point[:2]) == pytest.approx(given_b)
    np.testing.assert_allclose(shear(joint, m)[:2], np.hstack([v, 0 * m]), atol=1e-12)
    assert normal_density(1, 0.5, 4) == pytest.approx(norm(0.5, 2).pdf(1))


def test_held_out_scores_are_log_densities_and_a_singular_s_has_none():
    x, s, _, _ = problem(5, 9, 2, n=500)
    models = four_covariances(s[None], 2)
    for (c,) in models.values():
        expected = multivariate_normal(x[0], c).logpdf(x).mean()
        assert held_out_score(x, x[0], c) == pytest.approx(expected)
    best = fit_fa(x, 2).log_likelihood / len(x)
    assert mean_log_likelihood(s, models["FA"][0]) == pytest.approx(best, abs=1e-3)
    flat = np.cov(x[:9].T)
    assert np.count_nonzero(spectrum(flat)) == 8
    assert held_out_score(x, x[0], flat) == -np.inf


@pytest.mark.parametrize("rotation", ["varimax", "promax", "oblimin"])
def test_a_rotations_axes_are_unit_vectors_that_keep_c(rotation):
    _, _, w, noise = problem(6, 7, 3)
    loadings, correlations = along_axes(w, axes_of(w, rotation))
    np.testing.assert_allclose(np.diag(correlations), 1)
    c = oblique_covariance(loadings, correlations, noise)
    np.testing.assert_allclose(c, model_covariance(w, noise), atol=1e-10)


def test_an_excerpt_passes_over_columns_that_em_cannot_use():
    x = np.random.default_rng(0).standard_normal((100, 7))
    x[:, 0], x[:, 3], x[20:, 4], x[:5, 5], x[:, 6] = 7, 2 * x[:, 1], np.nan, np.nan, np.nan
    excerpt, columns = complete_excerpt(x * 1e-200, 1000, 16)
    assert columns == [1, 2, 5]
    rows = x[5:, columns]
    np.testing.assert_allclose(excerpt, (rows - rows.mean(axis=0)) / rows.std(axis=0))


@pytest.mark.parametrize(("shape", "kept"), [((9000, 30), (500, 16)), ((8, 5000), (8, 6))])
def test_an_excerpt_is_bounded(shape, kept):
    x = np.random.default_rng(0).standard_normal(shape)
    assert complete_excerpt(x, 500, 16)[0].shape == kept


@pytest.mark.parametrize("x", [np.ones((9, 3)), np.arange(9.0)[:, None], np.eye(3)])
def test_a_table_with_no_excerpt_is_refused(x):
    with pytest.raises(InputError, match="two columns"):
        complete_excerpt(x, 500, 16)
