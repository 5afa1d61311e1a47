"""The few largest eigenvalues of a symmetric matrix, by whichever exact method is quickest."""

from collections.abc import Callable

import numpy as np
import scipy.linalg

from latent_core.arrays import Array

SPARE_VECTORS = 3  # iterating on a few more vectors than wanted speeds up the wanted ones


def top_eigen(s: Array, k: int) -> tuple[Array, Array]:
    """The k largest eigenvalues of `s`, largest first, with their eigenvectors as columns."""
    d = len(s)
    if d >= 32 and 5 * k <= d:
        values, vectors = scipy.linalg.eigh(s, subset_by_index=(d - k, d - 1), check_finite=False)
        if len(values) == k:  # LAPACK's bisection can lose count among equal eigenvalues
            return values[::-1], vectors[:, ::-1]
    values, vectors = np.linalg.eigh(s)
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def iterate_top_eigen(
    times: Callable[[Array], Array], d: int, k: int, max_steps: int
) -> tuple[Array, Array] | None:
    """The same for a d×d matrix S known only by `times(U)` = SU; None if that proves too slow.

    This is block Lanczos: the search space grows by the residuals Su − λu of the best vectors
    found in it so far, until those residuals vanish.
    """
    width = k + SPARE_VECTORS
    residuals = np.random.default_rng(0).standard_normal((d, width))
    basis = images = np.empty((d, 0))
    previous_error = np.inf
    for step in range(max_steps):
        for _ in range(2):  # once leaves rounding errors when the residuals are tiny
            residuals = np.linalg.qr(residuals - basis @ (basis.T @ residuals))[0]
        basis, images = np.hstack([basis, residuals]), np.hstack([images, times(residuals)])
        values, mixtures = top_eigen(basis.T @ images, width)
        vectors = basis @ mixtures
        residuals = images @ mixtures - vectors * values
        if values[k - 1] <= 1e-8 * values[0]:
            return None
        error = np.linalg.norm(residuals[:, :k] / values[:k], axis=0).max()
        if error < 1e-7:  # the eigenvalues are then good to about its square
            return values[:k], vectors[:, :k]
        if step >= 2 and error * min(error / previous_error, 1) ** (max_steps - step) > 1e-6:
            return None
        previous_error = error
    return None
