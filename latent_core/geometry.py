"""Turns in space, and the angle between two subspaces."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import subspace_angles

from latent_core.arrays import Array


def turns(degrees: ArrayLike, d: int) -> Array:
    """Rotation matrices (…×d×d): of the plane, or for d = 3 about the diagonal (1, 1, 1)."""
    angle = np.radians(degrees)[..., None, None]
    if d == 2:
        return np.asarray(np.cos(angle) * np.eye(2) + np.sin(angle) * np.array([[0, -1], [1, 0]]))
    cross = np.cross(np.eye(3), np.ones(3) / np.sqrt(3))
    return np.asarray(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def degrees_between(first: Array, second: Array) -> float:
    """The widest angle between the subspaces that the columns of two matrices span."""
    return float(np.degrees(subspace_angles(first, second).max()))
