"""Means, covariances and their eigenvectors, safe from large offsets."""

from collections.abc import Iterator

import numpy as np

from latent_core.arrays import Array

BLOCK_CELLS = 2**15  # a block of this many floats stays in the processor's cache


def row_blocks(n: int, cells_per_row: int, min_rows: int = 1) -> Iterator[slice]:
    """Cut n rows into runs that are small enough to work on in the cache."""
    size = max(BLOCK_CELLS // max(cells_per_row, 1), min_rows)
    return (slice(start, start + size) for start in range(0, n, size))


def typical_row(x: Array) -> Array:
    """Medians of a few rows. Subtracting them removes an offset and zeroes a constant column."""
    sample = np.sort(x[:: len(x) // 9 + 1], axis=0)
    return np.array(sample[len(sample) // 2])


def mean_and_covariance(x: Array) -> tuple[Array, Array]:
    """The mean μ (d) and the covariance S (d×d, divisor n) of the rows of `x`.

    E[xxᵀ] − μμᵀ cancels catastrophically when μ is large, so the sums are taken about a typical
    row. Working in blocks avoids a centred copy of the data.
    """
    n, d = x.shape
    shift = typical_row(x)
    total, products = np.zeros(d), np.zeros((d, d))
    size = min(max(2 * BLOCK_CELLS // d, 1024), n)
    space, ones = np.empty_like(x[:size], dtype=np.float64), np.ones(size)
    # numpy subtracts arrays of one shape faster than it repeats a short row.
    shifts = np.full_like(space, shift) if n > 4 * size else np.broadcast_to(shift, space.shape)
    for start in range(0, n, size):
        rows = min(size, n - start)
        block = np.subtract(x[start : start + rows], shifts[:rows], out=space[:rows])
        total += ones[:rows] @ block
        products += block.T @ block
    offset = total / n
    products /= n
    products -= np.outer(offset, offset)
    return shift + offset, products


def largest_entry_signs(vectors: Array) -> Array:
    """For each column, the sign (±1) that makes its largest entry positive.

    Among entries that tie up to rounding the first one counts, so rounding cannot flip a vector.
    """
    sizes = np.abs(vectors)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=0)).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def fix_signs(vectors: Array) -> Array:
    """The sign rule: flip each column so that its largest entry is positive."""
    return vectors * largest_entry_signs(vectors)


def eigen_descending(s: Array) -> tuple[Array, Array]:
    """Eigenvalues λ of symmetric `s`, largest first, and eigenvectors U as signed columns."""
    values, vectors = np.linalg.eigh(s)
    return values[::-1], fix_signs(vectors[:, ::-1])
