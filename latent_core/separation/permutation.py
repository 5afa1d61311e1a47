"""Decide which output at each frequency belongs to which source.

Unmixing one frequency says nothing about the order of its outputs. Two cues tie them together: a
source's frequencies dominate the mixture at the same moments (Sawada, Araki and Makino, 2011), and
they reach the microphones with the same delays.
"""

import numpy as np
from scipy import fft
from scipy.optimize import linear_sum_assignment

from latent_core.arrays import Indices
from latent_core.separation.demixing import Matrices, Powers, adjoint

BAND = 8  # neighbouring frequencies that are compared with the same pattern
REACH = 10  # bands over which a neighbour's say falls by a factor e
DISTANT_SAY = 0.2  # the share of a pattern that comes from the whole spectrum
DELAY_SAY = 0.4
SWEEPS = 3


def consistent_order(powers: Powers, mixing: Matrices, *, from_scratch: bool) -> Indices:
    """`order[f, k]` is the output at frequency f that belongs to source k.

    `powers` (frequencies × outputs × frames) and `mixing` (frequencies × channels × outputs)
    describe the outputs; the number of frequencies is a multiple of `BAND`.
    """
    cues = _Cues(powers, mixing)
    if from_scratch:
        for _ in range(SWEEPS):
            cues.follow(cues.like_neighbours(distant_say=1))
        cues.merge_blocks()
    for _ in range(SWEEPS):
        cues.follow(cues.like_neighbours(DISTANT_SAY) + DELAY_SAY * cues.like_one_delay())
    return cues.order


def best_assignments(scores: np.ndarray) -> Indices:
    """For each matrix of scores (outputs × sources), the output for each source, none twice."""
    choices: Indices = scores.argmax(axis=1)
    clashes = (np.diff(np.sort(choices, axis=1), axis=1) == 0).any(axis=1)
    for index in np.flatnonzero(clashes):
        choices[index] = linear_sum_assignment(scores[index].T, maximize=True)[1]
    return choices


class _Cues:
    """Every output's cues, kept in the order chosen so far."""

    def __init__(self, powers: Powers, mixing: Matrices) -> None:
        self.bins, self.sources, self.frames = powers.shape
        self.order = np.tile(np.arange(self.sources), (self.bins, 1))
        shares = powers * (np.abs(mixing) ** 2).sum(axis=1, dtype=np.float32)[:, :, None]
        shares /= shares.sum(axis=1, keepdims=True)
        shares -= shares.mean(axis=2, keepdims=True)
        self.activity = _unit(shares)
        between = (mixing * np.roll(mixing, 1, axis=1).conj()).astype(np.complex64)
        self.phases = (between / (np.abs(between) + 1e-30)).transpose(0, 2, 1)

    def follow(self, scores: np.ndarray) -> None:
        self._apply(best_assignments(scores))

    def like_neighbours(self, distant_say: float) -> np.ndarray:
        """How each output's activity correlates with each source's at frequencies nearby."""
        bands = self.activity.reshape(-1, BAND, self.sources, self.frames)
        patterns = bands.sum(axis=1).reshape(len(bands), -1)
        places = np.arange(len(bands), dtype=np.float32)
        say = np.exp(-np.minimum(np.abs(places[:, None] - places) / REACH, 20))
        say = (1 - distant_say) * say / say.sum(axis=1, keepdims=True) + distant_say / len(bands)
        patterns = _unit((say @ patterns).reshape(len(bands), self.sources, self.frames))
        scores = bands.reshape(len(bands), -1, self.frames) @ patterns.transpose(0, 2, 1)
        return np.asarray(scores.reshape(self.bins, self.sources, self.sources))

    def like_one_delay(self) -> np.ndarray:
        """How each output's phases between microphones fit each source's commonest delays."""
        length = 8 * self.bins
        delays = fft.irfft(self.phases, length, axis=0).argmax(axis=0)
        turns = (np.arange(self.bins)[:, None, None] * delays % length / length).astype(np.float32)
        expected = np.cos(2 * np.pi * turns) - 1j * np.sin(2 * np.pi * turns)
        return np.asarray((self.phases @ adjoint(expected)).real / self.phases.shape[2])

    def merge_blocks(self) -> None:
        """Match ever wider blocks to the block below, to mend swaps of whole ranges."""
        width = BAND
        while width < self.bins:
            starts = range(0, self.bins, width)
            order = np.tile(np.arange(self.sources), (len(starts), 1))
            blocks = np.array([self.activity[at : at + width].sum(axis=0) for at in starts])
            upper = blocks[1::2]
            order[1::2] = best_assignments(upper @ adjoint(blocks[::2][: len(upper)]))
            self._apply(order.repeat(width, axis=0)[: self.bins])
            width *= 2

    def _apply(self, order: Indices) -> None:
        moved = np.flatnonzero((order != np.arange(self.sources)).any(axis=1))
        for cue in (self.order, self.activity, self.phases):
            cue[moved] = cue[moved[:, None], order[moved]]


def _unit(rows: np.ndarray) -> np.ndarray:
    rows /= np.sqrt(np.vecdot(rows, rows))[..., None] + 1e-9
    return rows
