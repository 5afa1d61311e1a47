from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn.decomposition import FastICA

from latent_core import InputError
from latent_core.ica import fit_ica
from latent_core.scores import amari_error
from latent_core.sources import draw, mix, random_mixing, rotation
from latent_core.textbook import ica, ica_contrast, ica_densities, ica_lagged

SMOOTH = [getattr(ica_densities, name) for name in ("SIGMOID", "GAUSSIAN", "FLAT", "PEAKED")]
IDENTITY = np.eye(2)


def white_mixture(kinds, n=3000, seed=0):
    """White data, and the matrix that takes the sources to them."""
    a = rotation(0.6) @ np.diag([1.0, 0.5])
    a = np.array([[1.0, 0.3], [0.0, 1.0]]) @ a @ rotation(0.7)
    white, whitening = ica.whiten(mix(draw(kinds, n, seed=seed), a))
    return white, whitening @ a


def final(step, x, steps):
    return list(ica.iterate(step, IDENTITY, x, steps))[-1]


@pytest.mark.parametrize("density", [*SMOOTH, ica_densities.LAPLACE], ids=lambda d: d.name)
def test_density_is_the_slope_of_the_cdf_and_score_the_slope_of_its_log(density):
    y, h = np.linspace(-5.1, 5.2, 40), 2e-3
    assert_allclose((density.cdf(y + h) - density.cdf(y - h)) / (2 * h), density.pdf(y), atol=1e-5)
    slope = (density.log_density(y + h) - density.log_density(y - h)) / (2 * h)
    assert_allclose(slope, density.score(y), atol=1e-5)
    assert_allclose(density.cdf(np.array([-1e4, 0, 1e4])), [0, 0.5, 1], atol=1e-9)
    assert np.isfinite(density.log_density(np.array([-1e4, 1e4]))).all()


def test_a_sheared_square_still_integrates_to_one():
    grid, step = np.linspace(-1, 4, 701, retstep=True)
    points = np.dstack(np.meshgrid(grid, grid)).reshape(-1, 2)
    b = np.linalg.inv([[2.0, 0.7], [0.3, 1.5]])
    total = np.exp(ica.log_density(b, points, ica_densities.UNIFORM)).sum() * step**2
    assert total == pytest.approx(1, abs=5e-3)


def test_gaussian_sources_give_the_multivariate_normal_likelihood():
    a, x = random_mixing(3), draw(["laplace"] * 3, 50)
    expected = stats.multivariate_normal(cov=a @ a.T).logpdf(x).mean()
    assert ica.log_likelihood(np.linalg.inv(a), x, ica_densities.GAUSSIAN) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("density", SMOOTH, ids=lambda d: d.name)
def test_gradient_is_the_numeric_one_and_the_steps_follow_it(density):
    b, x = random_mixing(3), draw(["laplace", "uniform", "skewed"], 100)
    numeric = approx_fprime(b.ravel(), lambda v: ica.log_likelihood(v.reshape(3, 3), x, density))
    gradient = ica.gradient(b, x, density)
    assert_allclose(gradient.ravel(), numeric, atol=1e-5)
    by_sample = np.mean([ica.bell_sejnowski_step(b, row, 0.1, density) for row in x], axis=0)
    assert_allclose(by_sample, b + 0.1 * gradient)
    assert_allclose(ica.natural_gradient_step(b, x, 0.1, density), b + 0.1 * gradient @ b.T @ b)


def test_whitening_gives_identity_covariance_or_refuses():
    x = mix(draw(["skewed"] * 3, 200), random_mixing(3)) + 5
    white, whitening = ica.whiten(x)
    assert_allclose(white.T @ white / 200, np.eye(3), atol=1e-12)
    assert_allclose(white, (x - x.mean(axis=0)) @ whitening.T, atol=1e-12)
    with pytest.raises(InputError, match="combination"):
        ica.whiten(x[:, [0, 1, 1]])


@pytest.mark.parametrize("seed", range(3))
def test_bell_sejnowski_separates_and_collapses_without_the_determinant(seed):
    x, a = white_mixture(["laplace"] * 2, n=8000, seed=seed)
    path = list(ica.by_sample(partial(ica.bell_sejnowski_step, alpha=0.01), IDENTITY, x))
    assert len(path) == len(x) + 1
    assert amari_error(np.mean(path[-3000:], axis=0) @ a) < 0.1 < amari_error(a)
    assert ica.log_likelihood(path[-1], x) > ica.log_likelihood(IDENTITY, x)
    *_, collapsed = ica.by_sample(partial(ica.step_without_determinant, alpha=0.01), IDENTITY, x)
    assert np.abs(collapsed).max() < 1e-6


def test_natural_gradient_never_descends_and_reaches_a_stationary_point():
    x, a = white_mixture(["laplace"] * 2)
    path = list(ica.iterate(partial(ica.natural_gradient_step, alpha=0.5), IDENTITY, x, 200))
    assert np.diff([ica.log_likelihood(b, x) for b in path]).min() > -1e-12
    assert np.abs(ica.gradient(path[-1], x)).max() < 1e-5
    assert amari_error(path[-1] @ a) < 0.05


def test_the_sigmoid_fails_on_uniform_sources():
    x, a = white_mixture(["uniform"] * 2)
    assert amari_error(final(partial(ica.natural_gradient_step, alpha=0.5), x, 300) @ a) > 0.8


@pytest.mark.parametrize("kinds", [["uniform"] * 2, ["laplace"] * 2, ["uniform", "laplace"]])
def test_extended_infomax_and_fastica_reach_the_solver_s_optimum(kinds):
    x, a = white_mixture(kinds)
    infomax = final(partial(ica.extended_infomax_step, alpha=0.3), x, 300)
    assert ica.extended_log_likelihood(infomax, x) > ica.extended_log_likelihood(IDENTITY, x)
    for b in (infomax, final(ica.fastica_step, x, 20)):
        assert amari_error(b @ a) < 0.05
        assert amari_error(b @ fit_ica(x).mixing) < 0.04


def test_fastica_agrees_with_scikit_learn_and_never_flips():
    x, _ = white_mixture(["laplace"] * 2)
    path = np.array(list(ica.iterate(ica.fastica_step, IDENTITY, x, 30)))
    peer = FastICA(whiten=False, w_init=IDENTITY, tol=1e-14).fit(x)
    assert amari_error(path[-1] @ peer.mixing_) < 1e-6
    assert np.vecdot(path[1:], path[:-1]).min() > 0


def test_a_runaway_ends_early_with_finite_iterates():
    x, _ = white_mixture(["laplace"] * 2, n=200)
    path = list(ica.iterate(partial(ica.natural_gradient_step, alpha=50), IDENTITY, x, 100))
    assert len(path) < 50
    assert np.isfinite([ica.log_likelihood(b, x) for b in path]).all()


@pytest.mark.parametrize("seed", range(3))
def test_lagged_covariance_separates_gaussians_with_different_autocorrelations(seed):
    a = random_mixing(3, seed=seed)
    x = mix(draw(["gaussian"] * 3, 10_000, seed=seed, autocorrelation=[0.9, 0.3, -0.5]), a)
    b, autocorrelations = ica_lagged.separate_by_lag(x)
    assert amari_error(b @ a) < 0.04
    assert_allclose(autocorrelations, [0.9, 0.3, -0.5], atol=0.04)


def test_contrast_curve_is_the_excess_kurtosis():
    x, _ = white_mixture(["uniform", "laplace"])
    curve = ica_contrast.contrast_curve(x, np.array([0, np.pi / 2]))
    assert_allclose(curve, stats.kurtosis(x))


@pytest.mark.parametrize("contrast", [ica_contrast.fourth_power, ica_contrast.log_cosh])
def test_noise_band_holds_about_95_percent_of_gaussian_curves(contrast):
    angles = np.linspace(0, np.pi, 24, endpoint=False)
    clouds = (ica.whiten(draw(["gaussian"] * 2, 1000, seed=seed))[0] for seed in range(300))
    heights = [np.abs(ica_contrast.contrast_curve(x, angles, contrast)).max() for x in clouds]
    assert 0.91 < np.mean(np.array(heights) < ica_contrast.noise_band(1000, contrast)) < 0.99


@pytest.mark.parametrize("kind", ["uniform", "laplace"])
def test_best_angle_undoes_a_rotation_and_leaves_the_least_information(kind):
    x = mix(draw([kind] * 2, 5000), rotation(0.5))
    angle = ica_contrast.best_angle(x, ica_contrast.log_cosh)
    assert angle == pytest.approx(0.5, abs=0.05)
    edges = np.linspace(-3, 3, 13)
    right, wrong = (ica_contrast.mutual_information(y, edges) for y in (x @ rotation(angle), x))
    assert right < 0.02
    assert wrong > 3 * right
