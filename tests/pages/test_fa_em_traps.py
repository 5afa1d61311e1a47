import numpy as np
import pytest

from tests.support.pages import show


def trace(page, legend):
    return page.find(legend).at[:, 1]


def test_zero_never_moves_and_a_nudge_escapes():
    page = show("fa-em-traps", trap="zero")
    assert not trace(page, "from W = 0").any()
    assert trace(page, "from W = 0.001")[-1] == pytest.approx(
        np.hypot.reduce([0.9, 0.8, 0.7]), 0.01
    )


def test_leaving_v_out_collapses_a_noise_variance():
    page = show("fa-em-traps", trap="no-v")
    assert abs(page.find("trapped").top[0]) < 1e-9
    assert trace(page, "with V")[-1] == pytest.approx(1 - 0.9**2, abs=0.01)
    assert page.number("Shortfall (without V)") > page.number("Shortfall (with V)") + 0.01


def test_a_heywood_case_crawls_like_one_over_t():
    page = show("fa-em-traps", trap="heywood")
    t, noise = page.find(".8, .8, .5").at[-12:].T
    assert np.polyfit(np.log(t), np.log(noise), 1)[0] == pytest.approx(-1, abs=0.05)
    assert trace(page, ".8, .8, .75")[-1] == pytest.approx(1 - 0.64 / 0.75)


@pytest.mark.parametrize("seed", range(4))
def test_starts_on_real_data_settle_on_different_peaks(seed):
    page = show("fa-em-traps", trap="optima", seed=seed)
    worst, best = trace(page, "worst start"), trace(page, "best start")
    assert worst[-1] > best[-1] + 0.04
    assert 0 <= worst[-2] - worst[-1] < 0.001


def test_without_v_the_likelihood_can_fall():
    shortfalls = show("fa-em-traps", trap="no-v").find_all("Shortfall")[-1].track[:, 1]
    assert np.diff(shortfalls).max() > 0.01
