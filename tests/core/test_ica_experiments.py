import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA

from latent_core import brain, comparison, ica_trials, patches
from latent_core.scores import GUESS_DB, in_source_order, pooled_db, sir_db
from latent_core.sources import KINDS, coefficient_for, draw, mix, rotation
from latent_core.textbook.ica_contrast import contrast_curve


def test_the_kurtosis_curve_is_exact_at_every_angle():
    white = ica_trials.whiten_without_turning(draw(["skewed", "uniform"], 500))
    angles = np.linspace(-1, 4, 23)
    expected = stats.kurtosis(white @ [np.cos(angles), np.sin(angles)])
    assert_allclose(contrast_curve(white, angles), expected, atol=1e-10)


def test_whitening_without_turning_is_the_symmetric_root():
    x = mix(draw(["laplace"] * 2, 500), [[2, 1], [0, 1]])
    white = ica_trials.whiten_without_turning(x)
    assert_allclose(np.cov(white.T, bias=True), np.eye(2), atol=1e-10)
    assert_allclose(white.T @ x, x.T @ white)


@pytest.mark.parametrize("degrees", [-30, 0, 12, 100])
def test_angle_error_reads_a_known_turn(degrees):
    (turn,) = ica_trials.turned_mixings(np.eye(2), np.radians([degrees]))
    assert_allclose(turn, rotation(np.radians(degrees)))
    found = ica_trials.angle_error(mix(draw(["uniform"] * 2, 5000), turn))
    assert found == pytest.approx((degrees + 45) % 90 - 45, abs=1.5)


@pytest.mark.parametrize("wanted", [-0.6, 0.6])
@pytest.mark.parametrize("kind", KINDS)
def test_a_source_can_be_given_an_exact_autocorrelation(kind, wanted):
    (s,) = draw([kind], 300_000, autocorrelation=coefficient_for(kind, wanted)).T
    assert np.corrcoef(s[1:], s[:-1])[0, 1] == pytest.approx(wanted, abs=0.006)


def test_random_turns_pool_to_the_blind_guess():
    turns = (np.arange(900) + 0.5) * np.pi / 900
    assert_allclose(pooled_db(np.array([sir_db(rotation(t)) for t in turns])), GUESS_DB, atol=0.01)


def test_source_order_undoes_swaps_and_flips():
    g = np.eye(3) + 0.1 * np.arange(9).reshape(3, 3) / 9
    assert_allclose(in_source_order(g[[2, 0, 1]] * [[-1], [1], [-1]]), g)


def test_time_courses_have_the_correlation_asked_for():
    courses = brain.true_networks(60, together=0.3, overlap=0, seed=1).time_courses
    assert_allclose(np.cov(courses.T, bias=True), 0.7 * np.eye(4) + 0.3, atol=1e-12)


def test_every_basis_on_the_way_to_ica_rebuilds_pca_s_projection():
    rng = np.random.default_rng(0)
    x = patches.cut_patches(rng.laplace(size=(2, 30, 30)).cumsum(axis=1), 4, 2000, rng)
    peer = PCA(5).fit(x)
    projections = peer.inverse_transform(peer.transform(x))
    for basis, y in patches.from_pca_to_ica(x, 5, 4):
        assert_allclose(x.mean(axis=0) + y @ basis.T, projections, atol=1e-3)
        assert_allclose(np.cov(y.T, bias=True), np.eye(5), atol=1e-4)
    assert_allclose(np.cov(patches.gaussian_twin(x, rng).T), np.cov(x.T), atol=0.15 * x.var())


def test_radius_of_a_dot_and_of_an_even_tile():
    dot = np.zeros((12, 12))
    dot[3, 7] = -2
    assert_allclose(patches.radii(np.array([dot, dot * 0 + 1])), [0, np.sqrt(2 * 143 / 12)])


def test_fa_keeps_the_signal_that_the_true_posterior_would():
    noise = np.array([2, 1, 0.5, 0.5, 0.5, 0.5])
    z, x = comparison.simulate("gaussian", noise, 0.4, comparison.NEW_ROWS + 5000, seed=0)
    w = np.linalg.lstsq(z, x)[0].T / noise[:, None]
    best = 1 - np.trace(np.linalg.inv(np.eye(2) + w.T @ w)) / 2
    assert comparison.judge_models(z, x)["FA"].signal == pytest.approx(best, abs=0.015)
