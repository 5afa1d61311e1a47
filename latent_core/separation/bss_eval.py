"""Score separated sounds against the true ones, forgiving a short filter (BSS Eval).

Vincent, Gribonval and Févotte (2006) split an estimate in three: what a filter can make of its own
source, what filters can make of the other sources (interference), and the rest (artefacts).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, linalg
from scipy.optimize import linear_sum_assignment

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError

RESOLUTION = 1e-10  # so scores stay within ±100 dB


@dataclass(frozen=True)
class BssScores:
    """One entry for each true source, in decibels; `order` names the estimate matched to it.

    `sdr` sets the source against everything else in that estimate, `sir` against the other sources.
    """

    sdr: Array
    sir: Array
    order: Indices


class BssEval:
    """A scorer for the true sources `references` (n×k). Build it once and score many results."""

    def __init__(self, references: ArrayLike, taps: int = 512) -> None:
        truth = _unit_rows(references)
        if not truth.any(axis=1).all():
            raise InputError("A true source is silent, so nothing can be scored against it.")
        self._samples, self._taps = truth.shape[1], taps
        self._length = fft.next_fast_len(self._samples + taps, real=True)
        self._spectra = fft.rfft(truth, self._length)

        # Inner products between all delayed copies of the sources.
        lags = self._correlate(self._spectra)
        sources = range(len(truth))
        gram = np.block(
            [[linalg.toeplitz(lags[i, j], lags[j, i]) for j in sources] for i in sources]
        )
        gram[np.diag_indices_from(gram)] += RESOLUTION  # a source may leave a band empty
        self._own = [
            linalg.cholesky(gram[k * taps : (k + 1) * taps, k * taps : (k + 1) * taps], lower=True)
            for k in sources
        ]
        self._all = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)

    def score(self, estimates: ArrayLike) -> BssScores:
        """Match the columns of `estimates` to the sources, one each, for the best total SIR.

        With fewer columns than sources (one microphone, say), each source takes its best column.
        """
        guesses = _unit_rows(estimates)
        if guesses.shape[1] != self._samples:
            raise InputError("The estimates and the true sources must have the same length.")
        overlaps = self._correlate(fft.rfft(guesses, self._length)).transpose(0, 2, 1)
        target = np.array([_explained(*pair) for pair in zip(self._own, overlaps, strict=True)])
        any_source = _explained(self._all, np.concatenate(overlaps))
        sdr, sir = _decibels(target, 1 - target), _decibels(target, any_source - target)
        if len(guesses) < len(target):
            order = sir.argmax(axis=1)
        else:
            order = linear_sum_assignment(sir, maximize=True)[1]
        sources = np.arange(len(target))
        return BssScores(sdr=sdr[sources, order], sir=sir[sources, order], order=order)

    def _correlate(self, spectra: np.ndarray) -> Array:
        """[i, j, lag]: source i, delayed by `lag`, against sound j."""
        products = self._spectra.conj()[:, None] * spectra
        return np.array(fft.irfft(products, self._length)[..., : self._taps], dtype=np.float64)


def _unit_rows(sounds: ArrayLike) -> Array:
    rows = np.array(np.atleast_2d(np.transpose(sounds)), dtype=np.float64, order="C")
    if not np.isfinite(rows).all():
        raise InputError("Sounds with missing or infinite samples cannot be scored.")
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.finfo(float).tiny)
    return rows


def _explained(cholesky: Array, overlaps: Array) -> Array:
    """The energy of each estimate's projection on to the span with this Gram factor."""
    coordinates = linalg.solve_triangular(cholesky, overlaps, lower=True, check_finite=False)
    return np.asarray((coordinates**2).sum(axis=0), dtype=np.float64)


def _decibels(wanted: Array, unwanted: Array) -> Array:
    return 10 * np.log10(np.maximum(wanted, RESOLUTION) / np.maximum(unwanted, RESOLUTION))
