"""Rows that would mislead ICA: digital silence, and a few wild outliers."""

import numpy as np

from latent_core.arrays import Array, Indices
from latent_core.ica.signals import Signals
from latent_core.ica.whitening import Whitening

_PROBE_ROWS = 256


def silent_rows(x: Array, whitening: Whitening) -> Indices:
    """The rows of zeros in signals that swing about zero, if they are over 1% of all rows.

    Silence that all sources share makes them dependent, and makes a flat source look peaked.
    """
    probe = x[:: len(x) // _PROBE_ROWS + 1]
    centred = (np.abs(whitening.mean) <= 0.1 * whitening.spreads).all()
    if not centred or probe.any(axis=1).mean() >= 0.99:
        return np.empty(0, dtype=np.intp)
    return np.flatnonzero(~x.any(axis=1))


def outlying_rows(z: Signals) -> Indices:
    """Rows far beyond the bulk, or far out and each holding 2% of some direction's variance."""
    k, n = len(z) - 1, z.shape[1]
    squared_radii = np.einsum("ij,ij->j", z[:k], z[:k])
    probe = np.sort(squared_radii[:: n // _PROBE_ROWS // 4 + 1])
    far = 50 + 10 * k
    limit = max(0.02 * n, far * n / (n + far))  # a row's own pull on the variance hides its size
    # Many outliers shrink one another's radii, but they shrink the bulk's too.
    return np.flatnonzero(squared_radii > min(limit, 60 * probe[len(probe) * 9 // 10]))


def lie_on_source_axes(y: Array, rows_fitted: int) -> bool:
    """Whether far rows `y` (m×k) mostly have one large source each, as heavy tails do.

    The other sources should then be ordinary, up to sampling error and a leak of 3°.
    """
    squares = np.sort(y**2, axis=1)
    largest, others = squares[:, -1], squares[:, :-1].sum(axis=1)
    allowed = (y.shape[1] - 1) * (3 + largest * (9 / rows_fitted + 0.003))
    return bool(np.mean(others <= allowed) > 0.6)
