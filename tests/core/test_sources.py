import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from latent_core import InputError
from latent_core.sources import KINDS, draw, mix, morph, random_mixing, rotation

LAWS = {
    "uniform": stats.uniform(-(3**0.5), 12**0.5),
    "laplace": stats.laplace(scale=0.5**0.5),
    "gaussian": stats.norm(),
    "skewed": stats.expon(-1),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_follows_its_unit_variance_law(kind):
    assert LAWS[kind].stats() == pytest.approx((0, 1))
    assert stats.kstest(draw([kind], 20_000)[:, 0], LAWS[kind].cdf).pvalue > 0.01


def test_the_seed_decides_the_draw():
    assert_array_equal(draw(KINDS, 50, seed=3), draw(KINDS, 50, seed=3))
    assert (draw(KINDS, 50, seed=3) != draw(KINDS, 50, seed=4)).all()


def test_autocorrelated_sources_keep_unit_variance():
    s = draw(["gaussian"] * 3, 50_000, autocorrelation=[0.9, 0, -0.5])
    assert_allclose((s[1:] * s[:-1]).mean(axis=0) / s.var(axis=0), [0.9, 0, -0.5], atol=0.02)
    assert_allclose(s.var(axis=0), 1, atol=0.06)


@pytest.mark.parametrize("kind", ["uniform", "laplace"])
def test_morph_moves_each_sample_smoothly_at_unit_variance(kind):
    frames = np.array([morph(kind, amount, 20_000) for amount in np.linspace(0, 1, 21)])
    assert_allclose(frames[0], draw([kind] * 2, 20_000), atol=1e-5)
    assert_allclose(frames[-1], draw(["gaussian"] * 2, 20_000), atol=1e-5)
    assert_allclose(frames.var(axis=(1, 2)), 1, atol=0.025)
    assert np.abs(np.diff(frames, axis=0)).max() < 0.25


def test_mixing_and_rotation():
    assert_allclose(mix(np.array([[1.0, 0.0]]), rotation(np.pi / 2)), [[0, 1]], atol=1e-15)
    assert np.linalg.cond(random_mixing(4, condition=7)) == pytest.approx(7)


def test_bad_requests_are_refused():
    with pytest.raises(InputError, match="Choose from"):
        draw(["square"], 10)
    with pytest.raises(InputError, match="between"):
        draw(["uniform"], 10, autocorrelation=1)
