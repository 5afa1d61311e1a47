import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ortho_group

from latent_core.textbook import pairing


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(2, 4))
def test_any_turn_is_a_blend_of_pairings_and_the_sorted_one_is_cheapest(seed, d):
    rng = np.random.default_rng(seed)
    u, v = ortho_group.rvs(d, 2, rng)
    variances, eigenvalues = -np.sort(-rng.uniform(0.2, 5, (2, d)))
    p = pairing.overlaps(v, u)
    weights, costs = pairing.birkhoff(p), pairing.pairing_costs(variances, eigenvalues)

    assert min(weights.values()) > 0
    assert sum(weights.values()) == pytest.approx(1)
    blend = sum(weight * np.eye(d)[list(each)] for each, weight in weights.items())
    np.testing.assert_allclose(blend, p, atol=1e-8)

    c, s = pairing.covariance_along(v, variances), u @ np.diag(eigenvalues) @ u.T
    misfit = np.trace(np.linalg.inv(c) @ s)
    assert pairing.misfit(c, s) == pytest.approx(misfit)
    assert sum(weight * costs[each] for each, weight in weights.items()) == pytest.approx(misfit)
    assert min(costs, key=costs.get) == tuple(range(d))
