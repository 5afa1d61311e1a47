import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import ortho_group
from sklearn.decomposition import PCA

from latent_core import fit_pca
from tests.support.factor_tables import factor_table


def table_with_variances(n, d, variances):
    rng = np.random.default_rng(0)
    left = np.linalg.qr(np.c_[np.ones(n), rng.standard_normal((n, len(variances)))])[0][:, 1:]
    right = np.linalg.qr(rng.standard_normal((d, len(variances))))[0]
    return (left * np.sqrt((n - 1) * variances)) @ right.T


# One shape for each solver: covariance, Gram matrix, Lanczos, and Lanczos giving up.
@pytest.mark.parametrize(
    ("n", "d", "real"), [(3000, 40, 3), (20, 900, 3), (400, 300, 3), (300, 400, 3), (400, 300, 1)]
)
@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_solver_agrees_with_a_full_svd(n, d, real, offset, order):
    x = factor_table(n, d, real)
    peer = PCA(3, svd_solver="full").fit(x)
    model = fit_pca(np.asarray(x + offset, order=order), 3)
    assert_allclose(model.variances, peer.explained_variance_, rtol=1e-8)
    assert_allclose(model.variance_shares, peer.explained_variance_ratio_, rtol=1e-8)
    assert_allclose(model.components, peer.components_, atol=1e-6)


@pytest.mark.parametrize(("n", "d"), [(500, 6), (7, 400), (300, 300)])
@pytest.mark.parametrize("smallest", [1e-7, 1e-8, 1e-16])
def test_small_eigenvalues_are_accurate(n, d, smallest):
    variances = np.geomspace(1, smallest, 6)
    model = fit_pca(table_with_variances(n, d, variances), 6)
    assert_allclose(model.variances, variances, rtol=1e-6)
    assert_allclose(model.components @ model.components.T, np.eye(6), atol=1e-6)


def test_a_huge_offset_changes_nothing():
    x = table_with_variances(5000, 2, np.array([3.9, 1.0]))
    assert_allclose(fit_pca(x + 1e9, 2).variances, [3.9, 1.0], rtol=1e-6)


def test_a_far_first_row_is_no_worse_than_a_far_last_row():
    x = factor_table(2000, 4, 2)
    x[0] += 1e7
    exact = np.linalg.svd(x - x.mean(axis=0), compute_uv=False) ** 2 / 1999
    for rows in x, x[::-1]:
        assert_allclose(fit_pca(rows, 4).variances, exact, rtol=1e-6)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("n", "d"), [(30, 5), (5, 30)])
def test_all_components_return_the_data(n, d, standardize):
    x = factor_table(n, d, 2)
    x[:, 1] = 0.1
    model = fit_pca(x, min(n - 1, d), standardize=standardize)
    assert_allclose(model.reconstruct(x), x, atol=1e-10)
    assert "column 2" in model.notes[0]


def test_components_past_the_rank_are_orthonormal_and_noted():
    model = fit_pca(factor_table(10, 2, 1) @ factor_table(2, 40, 1), 4)
    assert_allclose(model.components @ model.components.T, np.eye(4), atol=1e-10)
    assert "Beyond component 2" in model.notes[0]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(4, 40), st.integers(2, 40), st.integers(0, 999), st.integers(-100, 100))
def test_invariances(n, d, seed, exponent):
    x, rng = factor_table(n, d, 2, seed=seed), np.random.default_rng(seed)
    model, unit = fit_pca(x, 2), 10.0**exponent
    moved = fit_pca(rng.permutation(x + 1e4) * unit, 2)
    assert_allclose(moved.variances, model.variances * unit**2, rtol=1e-8)
    assert_allclose(moved.components, model.components, atol=1e-7)
    assert_allclose(fit_pca(x @ ortho_group.rvs(d, random_state=rng), 2).variances, model.variances)
    assert_allclose(np.cov(model.transform(x).T), np.diag(model.variances), atol=1e-9)
    rescaled = x * 10.0 ** rng.uniform(-9, 9, d)
    plain, other = (fit_pca(table, 2, standardize=True) for table in (x, rescaled))
    assert_allclose(other.transform(rescaled), plain.transform(x), atol=1e-7)
