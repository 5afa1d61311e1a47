"""AuxIVA (Ono, 2011): ICA at every frequency, tied together by each source's loudness.

x holds complex spectra (frequencies × microphones × frames), and b one unmixing matrix B for each
frequency. All frequencies of source k share one variance rₖ at each moment.
"""

from collections.abc import Iterator

import numpy as np

from latent_core.separation.demixing import Matrices, adjoint, whitening_matrices
from latent_core.separation.iva import SHARED_FLOOR
from latent_core.separation.stft import Spectra


def auxiva_update(x: Spectra, b: Matrices) -> Matrices:
    """Refit each row of B to be quiet at the moments when its source is quiet."""
    b = b.copy()
    _, sources, frames = x.shape
    r = np.mean(np.abs(b @ x) ** 2, axis=0)  # each source's loudness over time
    r += SHARED_FLOOR * r.mean(axis=1, keepdims=True)  # silence must not weigh infinitely
    for k in range(sources):
        v = (x / r[k]) @ adjoint(x) / frames  # Vₖ = mean of xxᴴ / rₖ
        w = np.linalg.inv(b @ v)[:, :, [k]]  # w = (BVₖ)⁻¹eₖ
        b[:, [k]] = adjoint(w) / np.sqrt((adjoint(w) @ v @ w).real)
    return b


def auxiva(x: Spectra, steps: int) -> Iterator[Matrices]:
    """B after whitening, and after each of `steps` updates."""
    b = whitening_matrices(x)
    yield b
    for _ in range(steps):
        b = auxiva_update(x, b)
        yield b
