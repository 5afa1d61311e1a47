"""The linear Gaussian model behind PPCA and FA: z ~ N(0, I), x = Wz + μ + ε, ε ~ N(0, Ψ).

`w` is d×k. `noise` is the diagonal of Ψ, or one number σ² for Ψ = σ²I.
"""

import numpy as np

from latent_core.arrays import Array

LOG_2PI = float(np.log(2 * np.pi))


def model_covariance(w: Array, noise: Array | float) -> Array:
    """C = WWᵀ + Ψ."""
    return w @ w.T + noise * np.eye(len(w))


def mean_log_likelihood(s: Array, c: Array) -> float:
    """Log-likelihood per row of N(μ, C) for data whose second moment about μ is S.

    It is −½ (d log 2π + log|C| + tr(C⁻¹S)), or −∞ where C is singular and has no density.
    """
    try:
        root = np.linalg.cholesky(c)
        misfit = np.trace(np.linalg.solve(c, s))
    except np.linalg.LinAlgError:
        return -np.inf
    log_det = 2 * np.log(np.diag(root)).sum()
    return float(-0.5 * (len(c) * LOG_2PI + log_det + misfit))


def posterior(w: Array, noise: Array | float) -> tuple[Array, Array]:
    """K (k×d) and V (k×k) such that z given x is N(K(x − μ), V). The noise must be positive.

    K = WᵀC⁻¹ and V = I − KW. By Woodbury's identity V = (I + WᵀΨ⁻¹W)⁻¹ and K = VWᵀΨ⁻¹,
    which need no d×d matrix.
    """
    weighted = w.T / noise
    v = np.asarray(np.linalg.inv(np.eye(w.shape[1]) + weighted @ w), dtype=np.float64)
    return v @ weighted, v
