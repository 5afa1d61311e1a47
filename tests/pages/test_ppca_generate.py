import numpy as np
import pytest

from tests.support.outlines import gaussian_of
from tests.support.pages import show

W, MEAN, SIGMA = np.array([0.7, 1.8]), np.array([1.0, -1.5]), 0.9
C = np.outer(W, W) + SIGMA**2 * np.eye(2)


def generated(**state):
    return show("ppca-generate", w=W, mean=MEAN, sigma=SIGMA, **state)


@pytest.mark.parametrize("seed", range(3))
def test_the_steps_follow_the_recipe(seed):
    z, stretched, shifted, x = (generated(seed=seed, step=i).find("samples").at for i in range(4))
    np.testing.assert_allclose(stretched, np.outer(z[:, 0], W))
    np.testing.assert_allclose(shifted, stretched + MEAN)
    np.testing.assert_allclose((x - shifted).std(axis=0), SIGMA, rtol=0.25)


def test_the_samples_ellipse_approaches_c():
    def gap(seed, n):
        page = generated(seed=seed, n=n)
        _, s = gaussian_of(page.find("samples' S"))
        np.testing.assert_allclose(s, np.cov(page.find("samples").at.T, bias=True))
        np.testing.assert_allclose(gaussian_of(page.find("model C"))[1], C)
        gap = 100 * np.linalg.norm(s - C) / np.linalg.norm(C)
        assert page.number("Gap ‖S − C‖ / ‖C‖") == pytest.approx(gap, abs=0.5)
        return gap

    few, some, many = (np.mean([gap(seed, n) for seed in range(12)]) for n in (5, 50, 800))
    assert few > 2 * some > 4 * many
    assert many < 8
