"""What the mixtures cannot reveal: the order, the scale and the sign of the sources."""

from functools import partial

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.ica import iterate, natural_gradient_step


def relabelling(scales: Array, order: list[int]) -> Array:
    """M = PD, which scales source j by `scales[j]` and then puts the sources in `order`."""
    return np.diag(scales)[order]


def retell(A: Array, s: Array, M: Array) -> tuple[Array, Array]:
    """Another mixing matrix AM⁻¹, and other sources Ms, that give the very same mixtures."""
    return A @ np.linalg.inv(M), s @ M.T


def from_a_random_start(white: Array, rng: np.random.Generator) -> Array:
    """The B at which the learning rule ends. Only its start is random."""
    start = np.linalg.svd(rng.standard_normal((white.shape[1],) * 2))
    *_, B = iterate(partial(natural_gradient_step, alpha=0.6), start.U @ start.Vh, white, 100)
    return B
