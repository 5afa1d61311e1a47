from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar

from latent_core import party
from latent_core.scores import loudest_source
from latent_core.sources import draw, mix, random_mixing
from latent_core.textbook import ica, ica_race
from latent_core.textbook.ica_ambiguities import relabelling, retell
from latent_core.textbook.ica_volume import heights, volume


def test_gain_is_one_over_distance():
    a = party.room_mixing(np.array([[0.0, 0], [2, 2]]), np.array([[0.0, 0]]))
    assert_allclose(a, [[1, 1 / 3]])


@pytest.mark.parametrize("seed", range(10))
def test_whitening_leaves_a_hard_mixing_at_least_20_degrees_from_unmixed(seed):
    _, _, right = np.linalg.svd(party.hard_mixing(np.random.default_rng(seed)))
    assert abs(right).max() <= np.cos(np.radians(20))


def test_pca_whitens():
    x = mix(draw(["laplace"] * 3, 500), random_mixing(3))
    assert_allclose(np.cov(mix(x, party.unmix_by_pca(x, 3)).T), np.eye(3), atol=1e-9)


def test_arranging_undoes_swaps_and_flips_and_leaves_gaps_empty():
    rows = np.array([[0.1, -2, 0], [1, 0, 0.2]])
    assert_allclose(party.arranged_like(rows, np.eye(3)), [[1, 0, 0.2], [-0.1, 2, 0], [0, 0, 0]])


def test_loudest_source_of_each_row():
    leaders, sir = loudest_source([[0.1, -1], [1, 1e-2]])
    assert leaders.tolist() == [1, 0]
    assert_allclose(sir, [20, 40])


def test_a_retelling_moves_the_sources_and_keeps_the_mixtures():
    a, s = random_mixing(3), draw(["uniform"] * 3, 20)
    other_a, other_s = retell(a, s, relabelling(np.array([2, -1, 0.5]), [2, 0, 1]))
    assert_allclose(other_s, s[:, [2, 0, 1]] * [0.5, 2, -1])
    assert_allclose(mix(other_s, other_a), mix(s, a))


def test_a_turned_over_square_has_a_positive_area_and_density():
    a = np.array([[0.0, 2], [1.5, 1]])
    assert_allclose([volume(a), *heights(a)], [3, 1, 1 / 3])


def test_the_best_scale_is_the_numeric_maximum_of_the_likelihood():
    x = draw(["laplace"], 2000)
    best = minimize_scalar(lambda c: -ica.log_likelihood(np.array([[c]]), x), bounds=(0.1, 5))
    assert ica_race.at_best_scale(np.eye(1), x)[0, 0] == pytest.approx(best.x, rel=0.01)


def test_a_run_that_has_ended_stays_put():
    path, taken = ica_race.snapshots((np.full((1, 1), i) for i in range(4)), [0, 2, 9])
    assert (path.ravel().tolist(), taken) == ([0, 2, 3], 3)


@pytest.mark.parametrize("step", [ica.bell_sejnowski_step, ica.step_without_determinant])
def test_rates_side_by_side_match_rates_one_at_a_time(step):
    x, rates = np.random.default_rng(0).laplace(size=(150, 2)), (0.001, 0.02)
    for alpha, path in zip(rates, ica_race.side_by_side(step, x, rates), strict=True):
        alone = list(ica.by_sample(partial(step, alpha=alpha), np.eye(2), x))
        np.testing.assert_allclose(path, alone, atol=1e-12)
        exact = [ica.log_likelihood(B, x) for B in path]
        np.testing.assert_allclose(ica_race.likelihoods(path, x), exact, atol=1e-5)


def test_a_rate_that_runs_away_leaves_the_others_running():
    x = 3 * np.random.default_rng(0).laplace(size=(400, 1, 2))
    calm, wild = ica_race.side_by_side(ica.natural_gradient_step, x, (0.001, 5))
    assert len(wild) < len(calm) == 401
    assert np.isfinite(wild).all()
