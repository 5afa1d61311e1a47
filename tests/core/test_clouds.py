import numpy as np

from latent_core.clouds import gaussian_cloud, random_loadings, sample_factor_model

W = np.array([[2.0, 0.0], [1.0, 1.0], [-1.0, 0.5]])


def test_a_cloud_has_the_covariance_of_its_axes():
    x = gaussian_cloud(np.random.default_rng(0), 50_000, W)
    np.testing.assert_allclose(x.mean(axis=0), 0, atol=0.04)
    np.testing.assert_allclose(np.cov(x.T), W @ W.T, atol=0.08)


def test_a_factor_model_has_white_latents_and_independent_noise():
    noise = np.array([0.25, 1.0, 2.0])
    z, x = sample_factor_model(np.random.default_rng(0), 50_000, W, noise)
    np.testing.assert_allclose(np.cov(np.c_[z, x - z @ W.T].T), np.diag([1, 1, *noise]), atol=0.04)


def test_random_loadings_add_the_given_variances():
    w = random_loadings(np.random.default_rng(0), 6, np.array([4.0, 1.0]))
    np.testing.assert_allclose(w.T @ w, np.diag([4, 1]), atol=1e-12)
