"""Column by column: means, spreads, and the rows and columns that carry no information."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.errors import InputError
from latent_core.moments import row_blocks, typical_row
from latent_core.validation import Labels, name_columns

EPSILON = float(np.finfo(np.float64).eps)
HARMLESS_OFFSET = 100  # E[x²] − μ² loses at most two digits while μ² is within this many variances
SMALLEST_VARIANCE = 1e-280  # below this, squares underflow a float64


@dataclass(frozen=True)
class Columns:
    """Each column's mean and standard deviation (divisor: its count) over the observed cells."""

    mean: Array
    spread: Array
    constant: Mask

    @property
    def scale(self) -> Array:
        """What to divide by to standardise: the spread, or 1 for a constant column."""
        return np.where(self.constant, 1.0, self.spread)

    def standardize(self, x: Array) -> Array:
        """A copy of `x` in which every column has mean 0, and variance 1 unless it is constant."""
        z = x - self.mean
        z *= ~self.constant / self.scale
        return z

    def standardize_varying(self, x: Array) -> Array:
        """The same without the constant columns."""
        if not self.constant.any():
            return self.standardize(x)
        z = x[:, ~self.constant]
        z -= self.mean[~self.constant]
        z /= self.spread[~self.constant]
        return z


def describe_columns(x: Array, labels: Labels) -> Columns:
    """Summarise the columns of `x`, skipping NaN. A column with no value at all is refused."""
    mean = np.ones(len(x)) @ x / len(x)
    variances = np.einsum("ij,ij->j", x, x) / len(x) - mean**2
    # That shortcut fails for a column with NaN, and cancels for one with a large offset.
    if (failed := np.flatnonzero(~(mean**2 <= HARMLESS_OFFSET * variances))).size:
        chosen = failed if 4 * len(failed) < len(mean) else slice(None)
        mean[chosen], variances[chosen] = _shifted_moments(x[:, chosen])
    if (empty := np.flatnonzero(np.isnan(mean))).size:
        raise InputError(f"Every cell of {name_columns(labels, empty)} is missing. Leave it out.")
    return columns_from_moments(x, mean, variances, labels)


def columns_from_moments(x: Array, mean: Array, variances: Array, labels: Labels) -> Columns:
    """The same summary, for a caller that already has the means and variances of `x`."""
    spread = np.sqrt(np.maximum(variances, 0))
    constant = spread <= EPSILON * np.abs(mean)  # 0.3 and 0.1 + 0.2 are the same value
    if (faint := np.flatnonzero(variances < SMALLEST_VARIANCE)).size:
        cells = x[:, faint]
        if (varying := faint[np.fmax.reduce(cells) > np.fmin.reduce(cells)]).size:
            named = name_columns(labels, varying)
            raise InputError(f"The values in {named} are too small to square. Use smaller units.")
    if constant.all():
        raise InputError("Every column is constant. Give data whose rows differ.")
    return Columns(mean, np.where(constant, 0.0, spread), constant)


def constant_note(constant: Mask, labels: Labels, consequence: str) -> list[str]:
    """A note that names the constant columns, if there are any."""
    if not constant.any():
        return []
    return [f"Nothing varies in {name_columns(labels, np.flatnonzero(constant))}: {consequence}."]


def drop_empty_rows(x: Array) -> tuple[Array, int, list[str]]:
    """`x` without its wholly missing rows, the number of cells still missing, and a note."""
    if not np.isnan(x.max()):
        return x, 0, []
    missing = np.isnan(x)
    kept = ~missing.all(axis=1)
    if kept.sum() < 2:
        raise InputError(f"Too few rows hold any value: {kept.sum()}. Give at least 2.")
    if kept.all():
        return x, int(missing.sum()), []
    note = f"Rows with no value at all were left out: {len(x) - kept.sum()} of {len(x)}."
    return x[kept], int(missing[kept].sum()), [note]


def _shifted_moments(x: Array) -> tuple[Array, Array]:
    n, d = x.shape
    shift = typical_row(x)
    if np.isnan(shift).any():
        shift = np.fmax.reduce(x, axis=0)
    counts, sums, squares = np.full(d, float(n)), np.zeros(d), np.zeros(d)
    for rows in row_blocks(n, d, min_rows=8):
        block = x[rows] - shift
        if (missing := np.isnan(block)).any():
            block[missing] = 0
            counts -= missing.sum(axis=0)
        sums += np.ones(len(block)) @ block
        squares += np.einsum("ij,ij->j", block, block)
    counts = np.maximum(counts, 1)
    return shift + sums / counts, squares / counts - (sums / counts) ** 2
