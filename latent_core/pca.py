"""Principal component analysis: the k orthogonal directions that keep the most variance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.columns import constant_note
from latent_core.spectrum import leading_spectrum, rounding_variance
from latent_core.validation import (
    as_matrix,
    check_column_order,
    check_k,
    column_labels,
    column_names,
    room_to_vary,
)


@dataclass(frozen=True, eq=False)
class PCA:
    """A fitted PCA. Variances and scales use the divisor n − 1, as R's `prcomp` does."""

    mean: Array  # d
    scale: Array  # d; what each column was divided by: ones unless standardised
    components: Array  # k×d; unit rows, largest entry positive
    variances: Array  # k; largest first
    total_variance: float  # over all d directions
    notes: tuple[str, ...]
    column_names: tuple[str, ...] = ()  # if it was fitted to a DataFrame

    @property
    def variance_shares(self) -> Array:
        """The share of the total variance that each component keeps."""
        return self.variances / self.total_variance

    def transform(self, x: ArrayLike) -> Array:
        """The scores (n×k): each row's coordinates along the components."""
        rows = as_matrix(x, min_rows=0, columns=len(self.mean))
        check_column_order(x, self.column_names)
        return (rows - self.mean) @ (self.components / self.scale).T

    def reconstruct(self, x: ArrayLike) -> Array:
        """Each row of `x` projected onto the components' subspace, in the data's units (n×d)."""
        return self.transform(x) @ (self.components * self.scale) + self.mean


def fit_pca(x: ArrayLike, k: int, *, standardize: bool = False) -> PCA:
    """Find the first k principal components of the rows of `x` (n×d).

    With `standardize`, every column is first scaled to variance 1, so units do not matter.

    >>> fit_pca([[0, 0], [3, 4], [6, 8]], 1).components.round(2).tolist()
    [[0.6, 0.8]]
    """
    data = as_matrix(x)
    n, d = data.shape
    k = check_k(k, *room_to_vary(n, d))
    labels = column_labels(x, d)
    spectrum = leading_spectrum(data, k, labels, standardize=standardize)
    columns = spectrum.columns

    notes = constant_note(columns.constant, labels, "no component with variance draws on it")
    rank = int((spectrum.values > rounding_variance(columns, standardize=standardize)).sum())
    if rank < k:
        notes.append(
            f"Beyond component {rank} the variance is no more than rounding error, "
            "so the later directions may be arbitrary."
        )
    # The eigenvalues of a correlation matrix are the same under either divisor.
    unbias = 1.0 if standardize else n / (n - 1)
    sample_spread = np.where(columns.constant, 1.0, columns.spread * np.sqrt(n / (n - 1)))
    return PCA(
        mean=columns.mean,
        scale=sample_spread if standardize else np.ones(d),
        components=spectrum.vectors.T,
        variances=spectrum.values * unbias,
        total_variance=float(spectrum.values.sum() + spectrum.remainder) * unbias,
        notes=tuple(notes),
        column_names=column_names(x),
    )
