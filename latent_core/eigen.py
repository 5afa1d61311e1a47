"""The few largest eigenvalues of a symmetric matrix, by whichever exact method is quickest."""

import numpy as np
import scipy.linalg

from latent_core.arrays import Array

SPARE_VECTORS = 6  # iterating on a few more vectors than wanted speeds up the wanted ones


def top_eigen(s: Array, k: int) -> tuple[Array, Array]:
    """The k largest eigenvalues of `s`, largest first, with their eigenvectors as columns."""
    d = len(s)
    if d < 32 or 5 * k > d:
        values, vectors = np.linalg.eigh(s)
    else:
        values, vectors = scipy.linalg.eigh(s, subset_by_index=(d - k, d - 1), check_finite=False)
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def iterate_top_eigen(z: Array, k: int) -> tuple[Array, Array] | None:
    """The same for ZᵀZ without forming it, or None once forming it promises to be quicker.

    This is block Lanczos: the search space grows by the residuals ZᵀZu − λu of the best vectors
    found in it so far, until those residuals vanish.
    """
    width = k + SPARE_VECTORS
    affordable = min(min(z.shape) // (4 * width), 16)
    if affordable < 4:
        return None
    residuals = np.random.default_rng(0).standard_normal((z.shape[1], width))
    basis = images = np.empty((z.shape[1], 0))
    previous_error = np.inf
    for step in range(affordable):
        for _ in range(2):  # once leaves rounding errors when the residuals are tiny
            residuals = np.linalg.qr(residuals - basis @ (basis.T @ residuals))[0]
        basis = np.hstack([basis, residuals])
        images = np.hstack([images, ((residuals.T @ z.T) @ z).T])
        values, mixtures = top_eigen(basis.T @ images, width)
        vectors = basis @ mixtures
        residuals = images @ mixtures - vectors * values
        if values[k - 1] <= 1e-8 * values[0]:
            return None
        error = np.linalg.norm(residuals[:, :k] / values[:k], axis=0).max()
        if error < 1e-9:
            return values[:k], vectors[:, :k]
        if step >= 2 and error * min(error / previous_error, 1) ** (affordable - step) > 1e-7:
            return None
        previous_error = error
    return None
