"""The lower bound that EM climbs, per row, when q says that z given x is N(K(x − μ), V).

The notation and the leading axes are those of `latent_core.textbook.em`.
"""

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.em import e_step, m_step


def elbo(s: Array, w: Array, noise: Array, gain: Array, v: Array) -> Array:
    """E log p(x | z) − KL(q ‖ p(z)), with z drawn from q."""
    zz = v + gain @ s @ gain.mT
    errors = np.linalg.diagonal(s - 2 * w @ gain @ s + w @ zz @ w.mT)
    fit = -0.5 * (np.log(2 * np.pi * noise) + errors / noise).sum(axis=-1)
    from_prior = 0.5 * (np.linalg.trace(zz) - v.shape[-1] - np.linalg.slogdet(v).logabsdet)
    return np.asarray(fit - from_prior)


def kl_gap(s: Array, w: Array, noise: Array, gain: Array, v: Array) -> Array:
    """KL(q ‖ p(z | x)): how far q is from the true posterior under W and Ψ."""
    true_gain, true_v = e_step(w, noise)
    miss = gain - true_gain
    spread = np.linalg.trace(np.linalg.solve(true_v, v + miss @ s @ miss.mT))
    log_ratio = np.linalg.slogdet(true_v).logabsdet - np.linalg.slogdet(v).logabsdet
    return np.asarray(0.5 * (spread - v.shape[-1] + log_ratio))


def m_step_for_w(noise: Array, s: Array, gain: Array, v: Array) -> tuple[Array, Array]:
    """The M-step with Ψ held still. The best W does not depend on Ψ, so it is unchanged."""
    return m_step(s, gain, v)[0], noise
