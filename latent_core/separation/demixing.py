"""One unmixing matrix for each frequency, and the update that improves them all at once.

Source k is modelled as complex Gaussian with a variance r that changes over time and frequency.
Given r, the likelihood depends on the data only through the weighted covariances
Vₖ = mean over frames of xxᴴ / rₖ, and is raised by minimising Σₖ bₖVₖbₖᴴ − 2 log|det B|.
"""

from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from latent_core.separation.stft import Spectra

Powers: TypeAlias = NDArray[np.float32]  # bands of frequencies × sources × frames
Matrices: TypeAlias = NDArray[np.complexfloating]  # one for each frequency

LOADING = 1e-5  # keeps Vₖ positive definite in single precision


def adjoint(matrices: np.ndarray) -> np.ndarray:
    return matrices.conj().swapaxes(-1, -2)


def whitening_matrices(spectra: Spectra, k: int | None = None) -> Matrices:
    """Each frequency's C^−½ or, for fewer sources than channels, its k strongest directions."""
    covariances = (spectra @ adjoint(spectra)).astype(np.complex128) / spectra.shape[2]
    values, vectors = np.linalg.eigh(covariances)
    values += 1e-6 * values[:, -1:] + 1e-9 * values.mean()  # keeps empty bins finite and quiet
    whitening: Matrices = adjoint(vectors / np.sqrt(values)[:, None])
    return vectors @ whitening if k in (None, spectra.shape[1]) else whitening[:, ::-1][:, :k]


def mixing_matrices(unmixing: Matrices) -> Matrices:
    """How each output sounds at each microphone: the inverse of B, or its right inverse."""
    if unmixing.shape[1] == unmixing.shape[2]:
        return np.linalg.inv(unmixing)
    return np.asarray(adjoint(np.linalg.solve(unmixing @ adjoint(unmixing), unmixing)))


class Demixer:
    """The matrices B being learnt for `spectra`, starting from whitening.

    The products xxᴴ are formed once, as real numbers. Both the sources' powers and the weighted
    covariances are then plain matrix products with them, and the sources are never computed.
    """

    def __init__(self, spectra: Spectra, k: int | None = None) -> None:
        self._whitening = whitening_matrices(spectra, k)
        self.bins, self.sources, _ = self._whitening.shape
        self.frames = spectra.shape[2]
        self._upper = np.triu_indices(self.sources, 1)
        self._products = np.empty((self.bins, self.sources**2, self.frames), dtype=np.float32)
        for start in range(0, self.bins, 256):
            part = slice(start, start + 256)
            self._products[part] = self._outer(
                self._whitening[part].astype(np.complex64) @ spectra[part]
            )
        # Frequency comes last, so that small-matrix arithmetic runs along long rows of memory.
        self._rows = np.eye(self.sources, dtype=np.complex64)[:, :, None].repeat(self.bins, axis=2)

    @property
    def unmixing(self) -> Matrices:
        """B (frequencies × sources × channels), for the spectra as they were given."""
        return np.asarray(self._rows.transpose(2, 0, 1) @ self._whitening)

    def powers(self, width: int = 1) -> Powers:
        """|Bx|², averaged over bands of `width` frequencies; `width` must divide their number."""
        weights = self._outer(self._rows.conj()) / width
        weights[:, self.sources :] *= 2  # each product above the diagonal has a twin below
        bands = self.bins // width
        weights = weights.transpose(0, 2, 1).reshape(self.sources, bands, -1).transpose(1, 0, 2)
        powers = np.ascontiguousarray(weights) @ self._products.reshape(bands, -1, self.frames)
        return np.asarray(np.maximum(powers, 1e-7, out=powers))

    def update(self, variances: Powers) -> None:
        """Replace each pair of rows of B by the best two combinations of them (Ono, 2012)."""
        covariances = self._weighted_covariances(np.reciprocal(variances))
        for pair in map(list, combinations(range(self.sources), 2)):
            rows = self._rows[pair]
            projected = (rows[None, :, :, None] * covariances[pair][:, None]).sum(axis=2)
            small = (projected[:, :, None] * rows.conj()).sum(axis=3)
            for k, v, h in zip(pair, small, _generalized_eigenvectors(*small), strict=True):
                variance = (h.conj()[:, None] * v * h).sum(axis=(0, 1)).real
                usable = variance > 0  # rounding can spoil a bin that holds a single pure tone
                row = (h.conj()[:, None] * rows).sum(axis=0)
                np.divide(row, np.sqrt(np.abs(variance)), out=self._rows[k], where=usable)

    def reorder(self, order: NDArray[np.intp]) -> None:
        """At frequency f, let source k be the one that was `order[f, k]`."""
        self._rows = np.take_along_axis(self._rows, order.T[:, None], axis=0)

    def _outer(self, vectors: np.ndarray) -> NDArray[np.float32]:
        """The real numbers that make up vvᴴ, for vectors v along the middle axis."""
        cross = vectors[:, self._upper[0]] * vectors[:, self._upper[1]].conj()
        return np.concatenate([vectors.real**2 + vectors.imag**2, cross.real, cross.imag], axis=1)

    def _weighted_covariances(self, weights: Powers) -> np.ndarray:
        k, (above, beside) = self.sources, self._upper
        sums = weights @ self._products.reshape(len(weights), -1, self.frames).transpose(0, 2, 1)
        sums = sums.reshape(len(weights), k, -1, k * k).transpose(1, 3, 0, 2).reshape(k, k * k, -1)
        diagonal, real, imaginary = np.split(sums / self.frames, [k, k + len(above)], axis=1)
        covariances = np.empty((k, k, k, self.bins), dtype=np.complex64)
        loading = LOADING * (diagonal.sum(axis=1, keepdims=True) + 0.1)
        covariances[:, range(k), range(k)] = diagonal + loading
        covariances[:, above, beside] = real + 1j * imaginary
        covariances[:, beside, above] = real - 1j * imaginary
        return covariances


def _generalized_eigenvectors(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both h with ah = λbh, the smaller λ first, for positive definite 2×2×frequencies a and b."""
    # They are the eigenvectors of adj(b)·a, which less its trace is [[gap, up], [down, −gap]].
    up = b[1, 1] * a[0, 1] - b[0, 1] * a[1, 1]
    down = b[0, 0] * a[1, 0] - b[1, 0] * a[0, 0]
    gap = (b[1, 1] * a[0, 0] - b[0, 0] * a[1, 1]).real / 2 + 1j * (b[1, 0] * a[0, 1]).imag
    root = np.sqrt(np.abs((gap * gap + up * down).real))
    # Of the two ways to write each vector, take the one that subtracts nothing.
    rising = gap.real > 0
    pivot = root + np.where(rising, gap, -gap) + 1e-6 * (a[0, 0] * b[1, 1]).real
    up, down, one = up / pivot, down / pivot, np.ones_like(pivot)
    return np.where(rising, [-up, one], [one, -down]), np.where(rising, [one, down], [up, one])
