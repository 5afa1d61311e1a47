import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA

from latent_core import fit_ppca
from tests.support.outlines import gaussian_of
from tests.support.pages import show

pytestmark = [
    pytest.mark.parametrize("seed", range(4)),
    pytest.mark.parametrize(("view", "k"), [("2d", 1), ("3d", 2)]),
]


def loadings(page, k):
    names = ["2W"] if k == 1 else ["2w₁", "2w₂"]
    return np.transpose([page.find_all(name)[0].end / 2 for name in names])


def noises(page):
    return page.find("likelihood").at[:, 0]


def test_it_opens_at_the_maximum_likelihood(view, k, seed):
    page = show("ppca-subspace", view=view, seed=seed)
    x = page.find("points").at
    solver = fit_ppca(x, k)
    mean, c = gaussian_of(page.find("model C"))
    np.testing.assert_allclose(c, solver.covariance(), atol=1e-9)
    density = multivariate_normal(mean, c).logpdf(x).mean()
    assert page.number("Log-likelihood ℓ") == pytest.approx(density, abs=5e-4)
    peak = noises(page)[page.find("likelihood").at[:, 1].argmax()]
    assert peak == page.find("most likely").x == pytest.approx(solver.noise_variance)


def test_the_subspace_is_pcas_and_posterior_means_shrink_towards_the_mean(view, k, seed):
    opening = show("ppca-subspace", view=view, seed=seed)
    for noise in noises(opening)[[0, 1, 8, -1]]:
        multiple = noise / opening.find("most likely").x
        page = show("ppca-subspace", view=view, seed=seed, noise=multiple, turn=180)
        x, w = page.find("points").at, loadings(page, k)
        peer = PCA(k).fit(x)
        np.testing.assert_allclose(peer.inverse_transform(peer.transform(w.T)), w.T, atol=1e-9)
        assert np.linalg.matrix_rank(w) == k
        shrunk = peer.transform(x) * (1 - noise / peer.transform(x).var(axis=0))
        expected = peer.inverse_transform(shrunk)
        np.testing.assert_allclose(page.find("posterior mean").at, expected, atol=1e-9)


def test_without_noise_the_posterior_means_are_the_rings(view, k, seed):
    sets = show("ppca-subspace", view=view, seed=seed).sets("Let σ² → 0")
    page = show("ppca-subspace", view=view, seed=seed, **sets)
    dots = page.find("posterior mean" if k == 1 else "pulled")
    np.testing.assert_allclose(dots.at, page.find("PCA's projection").at, atol=1e-9)
    assert page.readout("Log-likelihood ℓ") == "−∞"


def test_r_moves_w_and_leaves_c_and_the_likelihood_alone(view, k, seed):
    before = show("ppca-subspace", view=view, seed=seed)
    noise = before.find("most likely").x
    for turn in [180] if k == 1 else [40, 90, 250]:
        after = show("ppca-subspace", view=view, seed=seed, turn=turn)
        w = loadings(after, k)
        assert np.abs(w - loadings(before, k)).max() > 0.2
        _, c = gaussian_of(before.find("model C"))
        np.testing.assert_allclose(w @ w.T + noise * np.eye(k + 1), c, atol=1e-9)
        assert after.readout("Log-likelihood ℓ") == before.readout("Log-likelihood ℓ")


def test_the_most_likely_noise_carries_over_to_another_view_and_sample(view, k, seed):
    sets = show("ppca-subspace", seed=seed + 1).sets("Most likely σ²")
    page = show("ppca-subspace", view=view, seed=seed, **sets)
    _, c = gaussian_of(page.find("model C"))
    np.testing.assert_allclose(c, fit_ppca(page.find("points").at, k).covariance(), atol=1e-9)
