"""The cocktail party: what microphones hear, and two ways of unmixing it."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from latent_core.arrays import Array
from latent_core.ica import fit_ica
from latent_core.pca import fit_pca
from latent_core.sources import rotation

_NEGLIGIBLE = 1e-4  # of the strongest direction: about the last bit of 16-bit sound


def room_mixing(speakers: Array, microphones: Array) -> Array:
    """A[i, j] = 1 / distance from speaker j to microphone i, which hangs 1 m above the heads."""
    apart = microphones[:, None] - speakers[None, :]
    return np.asarray(1 / np.sqrt((apart**2).sum(axis=-1) + 1))


def hard_mixing(rng: np.random.Generator) -> Array:
    """A random 2×2 A that whitening leaves at least 20° from unmixed, so there is work to do."""
    turn, hidden = np.radians([rng.uniform(25, 65), rng.uniform(20, 70)])
    return rotation(turn) @ np.diag([1.25, 0.5]) @ rotation(hidden)


def distinct_mixtures(A: Array) -> int:
    """The rank of A: how many microphones are not just combinations of the others."""
    return int(np.linalg.matrix_rank(A, rtol=_NEGLIGIBLE))


def hiss_growth(A: Array) -> float:
    """The condition number of A: the most that unmixing can raise noise against the sound."""
    return float(np.linalg.cond(A))


def unmix_by_ica(x: Array, k: int) -> Array:
    """The B whose k outputs are as independent as they can be. It sees only the mixtures."""
    return fit_ica(x, k).unmixing


def unmix_by_pca(x: Array, k: int) -> Array:
    """The B whose outputs are the top k principal components, each scaled to variance 1."""
    pca = fit_pca(x, k)
    return np.asarray(pca.components / np.sqrt(pca.variances)[:, None])


def arranged_like(rows: Array, example: Array) -> Array:
    """`rows` in the order, and with the signs, that best match `example`. Missing rows are 0."""
    likeness = rows @ example.T
    taken, places = linear_sum_assignment(np.abs(likeness), maximize=True)
    arranged = np.zeros_like(example)
    arranged[places] = rows[taken] * np.where(likeness[taken, places] < 0, -1, 1)[:, None]
    return arranged


def turned(angles: Array) -> Array:
    """R(θ)ᵀ for each angle: its rows are the two axes, turned anticlockwise by θ radians."""
    return np.array([rotation(angle).T for angle in angles])


def correlation(y: Array) -> float:
    """The correlation between the two columns of y."""
    return float(np.corrcoef(y.T).flat[1])
