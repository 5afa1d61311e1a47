from itertools import permutations

import numpy as np
import pytest
from scipy import linalg

from latent_core.separation.demixing import Demixer, _generalized_eigenvectors, adjoint
from latent_core.separation.iva import shared_variances
from latent_core.separation.permutation import best_assignments, consistent_order
from latent_core.textbook.iva import auxiva


def complex_normal(rng, *shape):
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def model(k, bins=32, frames=400):
    """Sources, mixing matrices and spectra that follow IVA's assumptions."""
    rng = np.random.default_rng(k)
    sources = complex_normal(rng, bins, k, frames) * rng.exponential(size=(k, frames))
    mixing = complex_normal(rng, bins, k, k)
    return sources, mixing, (mixing @ sources).astype(np.complex64)


@pytest.mark.parametrize("k", [2, 3, 4])
def test_the_textbook_and_the_fast_update_reach_the_same_unmixing(k):
    _, mixing, x = model(k)
    *_, textbook = auxiva(x, 60)
    demixer = Demixer(x)
    for _ in range(30):
        demixer.update(shared_variances(demixer))
    for other, tolerance in ((np.linalg.inv(demixer.unmixing), 1e-3), (mixing, 0.05)):
        product = np.abs(textbook @ other)
        product /= product.max(axis=2, keepdims=True)
        # One permutation, the same at every frequency.
        assert np.abs(product - product[0].round()).max() < tolerance


def test_the_textbook_update_raises_the_likelihood():
    x = model(3)[2]
    likelihoods = [
        2 * np.linalg.slogdet(b)[1].mean()
        - np.log(np.mean(np.abs(b @ x) ** 2, axis=0)).sum(0).mean()
        for b in auxiva(x, 8)
    ]
    assert (np.diff(likelihoods) > 0).all()


def test_powers_from_outer_products_are_those_of_the_outputs():
    x = model(3)[2]
    demixer = Demixer(x)
    demixer.update(shared_variances(demixer))
    direct = np.abs(demixer.unmixing @ x) ** 2
    np.testing.assert_allclose(demixer.powers(), direct, atol=1e-3)
    np.testing.assert_allclose(demixer.powers(8), direct.reshape(4, 8, 3, -1).mean(1), atol=1e-3)


def test_closed_form_eigenvectors_agree_with_lapack():
    roots = complex_normal(np.random.default_rng(0), 2, 50, 2, 2)
    a, b = roots @ adjoint(roots)
    ours = np.array(_generalized_eigenvectors(a.transpose(1, 2, 0), b.transpose(1, 2, 0)))
    for f in range(50):
        expected = linalg.eigh(a[f], b[f])[1]
        np.testing.assert_allclose(
            ours[:, 0, f] / ours[:, 1, f], expected[0] / expected[1], rtol=1e-4
        )


@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize("block", [1, 40])
def test_shuffled_frequencies_are_put_back(k, block):
    sources, mixing, _ = model(k, bins=240)
    shuffle = np.random.default_rng(0).random((240 // block, k)).argsort().repeat(block, axis=0)
    powers = np.take_along_axis(np.abs(sources) ** 2, shuffle[:, :, None], axis=1).astype("f4")
    order = consistent_order(powers, mixing, from_scratch=True)
    restored = np.take_along_axis(shuffle, order, axis=1)
    assert (restored == restored[0]).all()


def test_assignments_are_the_best_of_all_permutations():
    scores = np.random.default_rng(0).normal(size=(50, 4, 4))
    best = [max(permutations(range(4)), key=lambda p: s[p, range(4)].sum()) for s in scores]
    np.testing.assert_array_equal(best_assignments(scores), best)
