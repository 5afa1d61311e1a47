import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from latent_core import parallel_analysis
from latent_core.textbook import pca

seeds = given(st.integers(0, 2**32))
quick = settings(max_examples=15, derandomize=True, deadline=None)


def table(seed, d=4):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((30, d)) @ rng.standard_normal((d, d)) + rng.normal(0, 5, d)


@quick
@seeds
def test_both_routes_to_the_axes_agree_with_scikit_learn(seed):
    x = table(seed)
    peer = PCA(svd_solver="full").fit(x)
    for route in (pca.axes_by_eigenvectors, pca.axes_by_svd):
        eigenvalues, u = route(x, x.mean(axis=0))
        np.testing.assert_allclose(eigenvalues, peer.explained_variance_ * 29 / 30, atol=1e-9)
        np.testing.assert_allclose(u.T, peer.components_, atol=1e-7)


@quick
@seeds
def test_no_other_plane_loses_less(seed):
    x = table(seed)
    mean = x.mean(axis=0)
    eigenvalues, u = pca.axes_by_eigenvectors(x, mean)
    planes = np.linalg.qr(np.random.default_rng(seed).standard_normal((20, 4, 2)))[0]
    kept, lost = pca.kept_and_lost(x, mean, np.concatenate([u[None, :, :2], planes]))
    np.testing.assert_allclose(kept + lost, x.var(axis=0).sum())
    assert lost[0] == pytest.approx(eigenvalues[2:].sum())
    assert lost.argmin() == 0


def test_rebuilding_agrees_with_scikit_learn_at_every_k():
    x = table(1)
    mean = x.mean(axis=0)
    rebuilt = pca.rebuild(x, mean, pca.axes_by_svd(x, mean)[1])
    np.testing.assert_allclose(rebuilt[0], np.tile(mean, (30, 1)))
    for k in range(1, 5):
        peer = PCA(k).fit(x)
        np.testing.assert_allclose(rebuilt[k], peer.inverse_transform(peer.transform(x)))


def test_regression_directions_have_the_least_squares_slopes():
    x = table(2, d=2)
    first, second = pca.regression_directions(x, x.mean(axis=0))
    assert first[1] / first[0] == pytest.approx(np.polyfit(*x.T, 1)[0])
    assert second[0] / second[1] == pytest.approx(np.polyfit(*x.T[::-1], 1)[0])


@quick
@seeds
def test_the_scree_is_the_correlation_spectrum_in_any_units(seed):
    x = table(seed)
    np.testing.assert_allclose(pca.standardise(x), scale(x), atol=1e-12)
    expected = np.linalg.eigvalsh(np.corrcoef(x.T))[::-1]
    both = pca.scree(np.array([x, x * (1e3, 1, 1e-3, -2)]))
    np.testing.assert_allclose(both, [expected, expected], atol=1e-9)


def test_the_noise_ceiling_agrees_with_the_solver():
    rng = np.random.default_rng(0)
    solver = parallel_analysis(rng.standard_normal((50, 20)))
    np.testing.assert_allclose(pca.noise_ceiling(rng, 50, 20), solver.thresholds, atol=0.08)


def test_counting_stops_at_the_first_failure():
    assert pca.count_above(np.array([3, 1, 0.9]), np.array([2, 1.5, 0.5])) == 1


def test_the_class_gap_is_in_standard_deviations():
    assert pca.class_gap(np.array([-2.0, 2, 4, 8]), np.arange(4) < 2) == 3
