import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from latent_core import InputError
from latent_core.scores import (
    amari_error,
    best_microphone_sir_db,
    match_sources,
    sir_db,
    sir_gain_db,
)
from latent_core.sources import draw


def test_amari_error_runs_from_a_scaled_permutation_to_an_even_blend():
    assert amari_error([[0, -3, 0], [0, 0, 0.1], [7, 0, 0]]) == pytest.approx(0)
    assert amari_error([[1, 0.1], [-0.1, 1]]) == pytest.approx(0.1)
    assert amari_error([[1, 1], [1, -1]]) == pytest.approx(1)
    assert amari_error(np.zeros((3, 3))) == pytest.approx(1)


def test_matching_undoes_order_sign_and_scale():
    s = draw(["uniform", "laplace", "skewed"], 300)
    estimates = np.column_stack([-2 * s[:, 2], np.zeros(300), 0.1 * s[:, 0] + 4, s[:, 1]])
    match = match_sources(estimates, s)
    assert_array_equal(match.order, [2, 3, 0])
    assert_allclose(match.scales, [10, 1, -0.5])
    assert_allclose(match.correlations, 1)
    assert_allclose(match.aligned, s, atol=1e-12)
    with pytest.raises(InputError, match="only 2 estimates"):
        match_sources(s[:, :2], s)


def test_sir_is_in_the_order_of_the_sources_and_counts_their_power():
    swapped = [[0.1, -1], [5, 0.05]]
    assert_allclose(sir_db(swapped), [40, 20])
    assert_allclose(sir_db(swapped, variances=[1, 10]), [30, 30])
    assert_allclose(sir_db(np.eye(2)), 120)


def test_gain_is_over_the_best_microphone():
    a = np.array([[1, 0.1], [1, 1]])
    assert_allclose(best_microphone_sir_db(a), [20, 0], atol=1e-9)
    b = np.array([[1, 0.01], [0.01, 1]]) @ np.linalg.inv(a)
    assert_allclose(sir_gain_db(b, a), [20, 40])
