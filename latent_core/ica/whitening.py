"""The first half of ICA: k uncorrelated, unit-variance combinations of the columns."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.ica.signals import FEW_SIGNALS, Signals, cross_products
from latent_core.moments import eigen_descending, mean_and_covariance, row_blocks, typical_row

# An eigenvalue below this share of the largest is rounding error, not a direction of the data.
_RANK_TOLERANCE = 1e-11
_LARGEST_MAGNIFICATION = 200  # of single precision's rounding: z stays good to about 1e-5


@dataclass(frozen=True)
class Whitening:
    """z = `forward` (x − `mean`) has covariance I, and `backward` z is x's part in its span."""

    mean: Array
    spreads: Array  # each column's standard deviation; 0 for a constant one
    rank: int
    forward: Array  # k×d
    backward: Array  # d×k
    units: Array  # what each column was divided by; 0 for a constant one
    noise_variance: float  # in those units, the mean variance of the dropped directions

    @property
    def varying(self) -> Mask:
        return self.spreads > 0

    def apply(self, x: Array) -> Signals:
        """The whitened rows of `x` as columns, above a row of ones that carries offsets."""
        k = len(self.forward)
        z = np.empty((k + 1, len(x)), dtype=np.float32)
        z[k] = 1
        precision: type[np.floating] = np.float32 if self._suits_single_precision() else np.float64
        forward = self.forward.astype(precision)
        centre = (self.forward @ self.mean).astype(precision)[:, None]
        for rows in row_blocks(len(x), x.shape[1] // 2, min_rows=256):
            np.subtract(forward @ x[rows].astype(precision, copy=False).T, centre, out=z[:k, rows])
        return z

    def _suits_single_precision(self) -> bool:
        """False if offsets or nearly dependent columns would magnify the cells' rounding errors."""
        sizes = np.abs(self.mean) + self.spreads
        weights = np.abs(self.forward)
        in_range = max(sizes.max(), weights.max(initial=0)) < 1e20
        return bool(in_range and (weights @ sizes).max(initial=0) < _LARGEST_MAGNIFICATION)


def fit_whitening(x: Array, k: int) -> Whitening:
    """Keep the top k principal directions, or as many as the data have if that is fewer.

    Rank is judged on standardised columns, so units cannot hide a direction. Which directions to
    drop does depend on units. Columns of unlike spread are standardised first, if probabilistic
    PCA finds the data more likely that way.
    """
    moments = _Moments(x)
    spreads = np.sqrt(np.maximum(moments.variances, 0))
    spreads[spreads <= 4 * np.finfo(float).eps * np.abs(moments.mean)] = 0
    varying = spreads > 0
    units = spreads
    values, vectors = moments.spectrum(units, k)
    rank = int((values > _RANK_TOLERANCE * values[0]).sum())
    k = min(k, rank)
    if k < rank:
        raw_values, raw_vectors = moments.spectrum(varying * 1.0, k)
        resolved = raw_values[k] > _RANK_TOLERANCE * raw_values[0]
        alike = spreads.max() < 3 * spreads[varying].min()
        raw_volume = _log_volume(raw_values, k, varying * 1.0)
        if alike or (resolved and raw_volume <= _log_volume(values, k, units)):
            units, values, vectors = varying * 1.0, raw_values, raw_vectors
    roots, vectors = np.sqrt(values[:k]), vectors[:, :k]
    return Whitening(
        mean=moments.mean,
        spreads=spreads,
        rank=rank,
        forward=(vectors / roots).T * reciprocal(units),
        backward=vectors * roots * units[:, None],
        units=units,
        noise_variance=_noise_variance(values, k, int(varying.sum())),
    )


def reciprocal(units: Array) -> Array:
    """1/units, with 0 for a constant column."""
    return 1 / np.where(units > 0, units, np.inf)


class _Moments:
    """The covariance of tall data, or the centred rows of wide data, which need no d×d matrix."""

    def __init__(self, x: Array) -> None:
        self.wide = x.shape[1] > len(x)
        if self.wide:
            shift = typical_row(x)
            self.matrix = x - shift
            offset = self.matrix.mean(axis=0)
            self.matrix -= offset
            self.matrix /= np.sqrt(len(x))
            self.mean = shift + offset
            self.variances = np.einsum("ij,ij->j", self.matrix, self.matrix)
        else:
            narrow = x.shape[1] <= FEW_SIGNALS
            self.mean, self.matrix = _channel_moments(x) if narrow else mean_and_covariance(x)
            self.variances = np.diag(self.matrix)

    def spectrum(self, units: Array, k: int) -> tuple[Array, Array]:
        """The eigenvalues and top k eigenvectors of the covariance of x / units."""
        factors = reciprocal(units)
        scaled = self.matrix * factors
        if not self.wide:
            return eigen_descending(scaled * factors[:, None])
        values, row_vectors = eigen_descending(scaled @ scaled.T)
        vectors = scaled.T @ row_vectors[:, :k]
        return values, vectors * reciprocal(np.linalg.norm(vectors, axis=0))


def _channel_moments(x: Array) -> tuple[Array, Array]:
    """`mean_and_covariance` for a few channels, where short rows would make numpy slow."""
    shift = typical_row(x)
    total, products = np.zeros_like(shift), np.zeros((len(shift), len(shift)))
    for rows in row_blocks(*x.shape):
        channels = np.subtract(x[rows].T, shift[:, None], order="C")
        total += channels @ np.ones(channels.shape[1])
        products += cross_products(channels, channels)
    offset = total / len(x)
    return shift + offset, products / len(x) - np.outer(offset, offset)


def _noise_variance(values: Array, k: int, d: int) -> float:
    """The mean dropped eigenvalue, held above rounding error so that the density exists."""
    return max(float(values[k:].sum()) / max(d - k, 1), _RANK_TOLERANCE * float(values[0]))


def _log_volume(values: Array, k: int, units: Array) -> float:
    """log|C| of the fitted PPCA model in the data's own units: smaller is more likely."""
    d = int((units > 0).sum())
    dropped = (d - k) * np.log(_noise_variance(values, k, d))
    return float(np.log(values[:k]).sum() + dropped + 2 * np.log(units[units > 0]).sum())
