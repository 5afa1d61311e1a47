import numpy as np
import pytest

from tests.support.pages import show

pytestmark = [
    pytest.mark.parametrize("seed", range(3)),
    pytest.mark.parametrize(("noise", "start"), [("1", 0.4), ("0.5", 2.9), ("2", 0.2)]),
]


def test_e_closes_the_gap_and_m_climbs_the_bound(seed, noise, start):
    page = show("fa-bound", seed=seed, noise=noise, start=start)
    length, log_p = page.find("on the likelihood", every_frame=True).at.values.T
    bound = page.find("on the bound", every_frame=True).at.values[:, 1]
    grid, likelihood = page.find("log-likelihood").at.T
    bounds = page.find("bound (ELBO)", every_frame=True).at.values[..., 1]
    assert (bounds <= likelihood + 1e-12).all()
    np.testing.assert_allclose(np.interp(length, grid, likelihood), log_p, atol=2e-3)
    np.testing.assert_allclose(bound[1::2], log_p[1::2])
    np.testing.assert_allclose(length[2::2], grid[bounds[2::2].argmax(axis=1)], atol=0.013)
    assert np.diff(bound).min() > -1e-12


def test_the_readouts_add_up(seed, noise, start):
    page = show("fa-bound", seed=seed, noise=noise, start=start, step=2)
    total = page.number("Bound (ELBO)") + page.number("Gap (KL)")
    assert total == pytest.approx(page.number("Log-likelihood ℓ"), abs=0.0016)
