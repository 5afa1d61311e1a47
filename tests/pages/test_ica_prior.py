import numpy as np
import pytest
from scipy.stats import kurtosis

from tests.support.pages import show

each_seed = pytest.mark.parametrize("seed", range(5))


@pytest.mark.parametrize("assumed", ["sigmoid", "gaussian", "flat", "extended"])
def test_the_density_is_the_slope_of_the_cdf(assumed):
    page = show("ica-prior", assumed=assumed, y=-0.7)
    (y, cdf), density = page.find("cdf").at.T, page.find("density").at[:, 1]
    np.testing.assert_allclose(np.gradient(cdf, y), density, atol=3e-3)
    run, rise = np.diff(page.find("slope").at, axis=0)[0]
    np.testing.assert_allclose(page.find("height").at[1], (-0.7, rise / run))


@pytest.mark.parametrize("seed", [*range(5), 20, 24])  # the last two start on a 45° blend
def test_the_sigmoid_separates_speech_and_fails_on_uniform_sources_and_extended_does_both(seed):
    def sir(assumed, true):
        return show("ica-prior", seed=seed, assumed=assumed, true=true).number("SIR")

    assert sir("sigmoid", "speech") > 25
    assert sir("sigmoid", "uniform") < 3
    assert sir("flat", "speech") < 3
    assert min(sir("extended", true) for true in ("speech", "uniform", "both")) > 25
    board = show("ica-prior", seed=seed).find("scoreboard").values
    assert board[1, 3] == pytest.approx(sir("extended", "uniform"), abs=0.5)


@each_seed
def test_the_failed_square_stands_on_a_corner(seed):
    # A uniform has an excess kurtosis of −1.2, and the sum of two has half of that.
    for assumed, expected in (("sigmoid", -0.6), ("extended", -1.2)):
        cloud = show("ica-prior", seed=seed, assumed=assumed, true="uniform").find("outputs")
        np.testing.assert_allclose(kurtosis(cloud.at @ cloud.matrix.T), expected, atol=0.2)


def test_the_gaussian_never_turns_b():
    cloud = show("ica-prior", assumed="gaussian").find("outputs")
    np.testing.assert_allclose(cloud.matrix, np.eye(2), atol=1e-9)
