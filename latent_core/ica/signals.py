"""The solver's layout: one signal per row, in single precision."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices

# Whitened values are all of size about 1, so single precision is ample.
Signals: TypeAlias = NDArray[np.float32]

FEW_SIGNALS = 7

_Float = TypeVar("_Float", np.float32, np.float64)


def cross_products(a: NDArray[_Float], b: NDArray[_Float]) -> NDArray[_Float]:
    """a bᵀ. For a few long rows, separate dot products are quicker than one matrix product."""
    products: NDArray[_Float] = np.vecdot(a[:, None], b) if len(b) <= FEW_SIGNALS else a @ b.T
    return products


def scattered(n: int, jitter: Array) -> Indices:
    """A row from each of `len(jitter)` equal stretches of n rows, or every row if they are fewer.

    `jitter`, from 0 to 1, is the place in each stretch: even steps would alias a periodic source.
    """
    size = len(jitter)
    if n <= size:
        return np.arange(n)
    return np.asarray((np.arange(size) + jitter) * (n / size), dtype=np.intp)


def unit_variance(y: Signals) -> Signals:
    """Scale each signal, which must have mean 0, in place."""
    y /= np.sqrt(np.vecdot(y, y) / y.shape[1] + 1e-30)[:, None]
    return y
