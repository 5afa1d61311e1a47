"""AuxIVA (Ono, 2011): ICA at every frequency, tied together by each source's loudness.

x holds complex spectra (frequencies × microphones × frames), and B one unmixing matrix for each
frequency. All frequencies of source j share one variance rⱼ at each moment.
"""

from collections.abc import Iterator

import numpy as np

from latent_core.separation.demixing import Matrices, adjoint, whitening_matrices
from latent_core.separation.iva import SHARED_FLOOR
from latent_core.separation.stft import Spectra


def auxiva_update(x: Spectra, B: Matrices) -> Matrices:
    """Refit each row of B to be quiet at the moments when its source is quiet."""
    B = B.copy()
    _, k, n = x.shape
    r = np.mean(np.abs(B @ x) ** 2, axis=0)  # each source's loudness over time
    r += SHARED_FLOOR * r.mean(axis=1, keepdims=True)  # silence must not weigh infinitely
    for j in range(k):
        V = (x / r[j]) @ adjoint(x) / n  # Vⱼ = mean of xxᴴ / rⱼ
        b = np.linalg.inv(B @ V)[:, :, [j]]  # bⱼ = (BVⱼ)⁻¹eⱼ
        B[:, [j]] = adjoint(b) / np.sqrt((adjoint(b) @ V @ b).real)
    return B


def auxiva(x: Spectra, steps: int) -> Iterator[Matrices]:
    """B after whitening, and after each of `steps` updates."""
    B = whitening_matrices(x)
    yield B
    for _ in range(steps):
        B = auxiva_update(x, B)
        yield B
