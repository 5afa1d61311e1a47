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
