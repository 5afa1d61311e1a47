"""The change of variables, on sources that are uniform between 0 and 1."""

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.ica import log_density
from latent_core.textbook.ica_densities import UNIFORM


def volume(A: Array) -> float:
    """The length, or area, that A gives to the unit interval, or square."""
    return float(abs(np.linalg.det(A)))


def heights(A: Array) -> tuple[float, float]:
    """At the middle of the mixtures: the guess p_s(Bx), and the true p_s(Bx) |det B|."""
    B, x = np.linalg.inv(A).astype(float), A @ np.full(len(A), 0.5)
    guess = UNIFORM.pdf(B @ x).prod()
    return float(guess), float(np.exp(log_density(B, x[None], UNIFORM)[0]))
