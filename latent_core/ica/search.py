"""A rough separation of whitened data by rotation alone: FastICA with two contrasts.

tanh(y) responds to peaked and flat sources, and tanh²(y) to skewed ones. Each source weighs the
two by how far from Gaussian they find it, so no contrast has to be chosen in advance.
"""

import numpy as np

from latent_core.arrays import Array
from latent_core.ica.signals import Signals, cross_products

# For Gaussian y, the variances of tanh(y) and tanh²(y) that a line in y does not explain.
_NOISE = np.array([[0.0274], [0.0974]], dtype=np.float32)
_MAX_STEPS = 40


def search(z: Signals, start: Array) -> tuple[Array, Array]:
    """A rotation of white `z` (k×n), and each resulting source's non-Gaussianity on a χ² scale."""
    k, n = z.shape
    rotation, previous = _nearest_rotation(start), np.zeros(k)
    y, tanh, square = np.empty((3, k, n), dtype=np.float32)
    for _ in range(_MAX_STEPS):
        np.matmul(rotation.astype(np.float32), z, out=y)
        np.tanh(y, out=tanh)
        np.square(tanh, out=square)
        slopes = np.array(
            [n - np.vecdot(tanh, tanh), 2 * (np.einsum("ij->i", tanh) - np.vecdot(tanh, square))]
        )
        # E[y g(y)] − E[g′(y)] is zero for a Gaussian, by Stein's lemma.
        excess = (np.array([np.vecdot(y, tanh), np.vecdot(y, square)]) - slopes) / n
        weights = excess / _NOISE
        tanh *= weights[0, :, None]
        square *= weights[1, :, None]
        blend = np.add(tanh, square, out=y)
        # FastICA's step, b ← E[g(y) z] − E[g′(y)] b, with g the blend.
        pulls = cross_products(blend, z) - (weights * slopes).sum(axis=0)[:, None] * rotation
        turned = _nearest_rotation(pulls)
        strength = n * (weights * excess).sum(axis=0)
        movement = strength * (1 - np.vecdot(turned, rotation) ** 2)  # in squared standard errors
        rotation = turned
        # Steps are small near a saddle too, but there they grow.
        if (movement < np.clip(previous, 1e-4, 1.0)).all():
            break
        previous = movement
    return rotation, strength


def _nearest_rotation(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)
