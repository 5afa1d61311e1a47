"""Horn's parallel analysis: keep the components that beat those of uncorrelated noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigvalsh_tridiagonal
from scipy.special import ndtri

from latent_core.acceleration import affordable_steps
from latent_core.arrays import Array, Mask
from latent_core.columns import (
    columns_from_moments,
    constant_note,
    describe_columns,
    drop_empty_rows,
)
from latent_core.errors import InputError
from latent_core.moments import mean_and_covariance, row_blocks
from latent_core.validation import as_matrix, column_labels, seeded_generator

QUANTILE = 0.95
DRAWS = 200
FEWEST_DRAWS = 20
LARGEST_DRAW = 40_000  # cells in one random matrix; beyond it a tridiagonal one stands in


@dataclass(frozen=True, eq=False)
class ParallelAnalysis:
    """The first `k` of the `observed` eigenvalues exceed their `thresholds`; k may be 0."""

    k: int
    observed: Array  # the min(n − 1, d) largest eigenvalues of the correlation matrix
    thresholds: Array  # the 95th percentile of each for uncorrelated Gaussian columns
    notes: tuple[str, ...]


def parallel_analysis(x: ArrayLike, *, seed: int = 0) -> ParallelAnalysis:
    """How many components of the rows of `x` (n×d) stand out from noise? NaN is missing."""
    data, missing, notes = drop_empty_rows(as_matrix(x, allow_missing=True, min_rows=3))
    n, d = data.shape
    labels = column_labels(x, d)
    rng = seeded_generator(seed)
    if n > d and not missing:
        mean, s = mean_and_covariance(data)
        columns = columns_from_moments(data, mean, s.diagonal(), labels)
        r = s / columns.scale / columns.scale[:, None]
        observed = np.linalg.eigvalsh(r[~columns.constant][:, ~columns.constant])
        noise = noise_eigenvalues(n, len(observed), rng)
    else:
        columns = describe_columns(data, labels)
        z = columns.standardize_varying(data)
        if missing:
            observed, noise = _with_missing_cells(z, rng)
            notes.append("Missing cells are allowed for, in the data and in the noise alike.")
        else:
            observed, noise = _eigenvalues(z), noise_eigenvalues(n, z.shape[1], rng)

    count = min(n - 1, len(observed))
    observed = np.maximum(observed[::-1][:count], 0)
    thresholds = _upper_quantile(noise[:, ::-1][:, :count])
    k = int(np.cumprod(observed > thresholds * (1 + 1e-9)).sum())
    notes += constant_note(columns.constant, labels, "set aside")
    return ParallelAnalysis(k, observed, thresholds, tuple(notes))


def noise_eigenvalues(n: int, d: int, rng: np.random.Generator) -> Array:
    """Correlation eigenvalues (rising) of n×d Gaussian noise: one row for each draw."""
    size = min(n - 1, d)
    if size * d > LARGEST_DRAW:
        draws = max(affordable_steps(size**2, DRAWS, 2e7), FEWEST_DRAWS // 2)
        return np.array([_tridiagonal_draw(n, d, rng) for _ in range(draws)])
    return np.array([_eigenvalues(_noise_root(n, d, rng)) for _ in range(DRAWS)])


def _noise_root(n: int, d: int, rng: np.random.Generator) -> Array:
    """A matrix whose cross-products are distributed as those of n×d centred noise.

    This is Bartlett's decomposition of a Wishart matrix: the triangle that QR would leave.
    """
    size = min(n - 1, d)
    root = np.triu(rng.standard_normal((size, d)))
    np.fill_diagonal(root, np.sqrt(rng.chisquare(n - 1 - np.arange(size))))
    return root


def _tridiagonal_draw(n: int, d: int, rng: np.random.Generator) -> Array:
    """Wishart eigenvalues from a bidiagonal root (Dumitriu and Edelman 2002).

    They are those of a covariance matrix. Shifting and stretching them to the mean and variance
    that a correlation matrix's have leaves an error that shrinks as the matrix grows.
    """
    size, length = min(n - 1, d), max(n - 1, d)
    diagonal = rng.chisquare(length - np.arange(size))
    below = rng.chisquare(np.arange(size - 1, 0, -1))
    values = eigvalsh_tridiagonal(diagonal + np.append(0, below), np.sqrt(diagonal[:-1] * below))
    rows = n - 1
    # The expected Σλ² of each kind, both scaled to Σλ = d, less the part due to the mean.
    wanted = d + d * (d - 1) / rows - d * d / size
    drawn = d * d * (rows + d + 1) / (rows * d + 2) - d * d / size
    stretch = np.sqrt(wanted / drawn) if size > 1 else 0.0
    return np.asarray(d / size * (1 + stretch * (values / values.mean() - 1)))


def _eigenvalues(z: Array) -> Array:
    """Correlation eigenvalues (rising) of centred columns, which are rescaled in place."""
    z /= np.sqrt(np.einsum("ij,ij->j", z, z))
    products = z.T @ z if len(z) >= z.shape[1] else z @ z.T
    return np.asarray(np.linalg.eigvalsh(products), dtype=np.float64)


def _with_missing_cells(z: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Eigenvalues with 0 in the holes of standardised `z`, and of noise with the same holes."""
    n, d = z.shape
    missing = np.isnan(z)
    z[missing] = 0
    size = min(n, d)
    tall = n > 5 * d and n * d > LARGEST_DRAW
    draws = affordable_steps(size * (d if tall else max(n, d)) * (size + 300), DRAWS, 2e10)
    if draws < 2:
        raise InputError(
            f"With missing cells, parallel analysis of {n} rows and {d} columns would take too "
            "long. Leave out the incomplete rows or columns."
        )
    draws = max(draws, FEWEST_DRAWS)
    if not tall:
        noise = [_eigenvalues(_holed_noise(missing, rng)) for _ in range(draws)]
        return _eigenvalues(z), np.array(noise)
    # With many rows the holes only rescale each chance correlation, by how much columns overlap.
    overlap = np.zeros((d, d))
    for rows in row_blocks(n, d, min_rows=4 * d):
        present = (~missing[rows]).astype(np.float64)
        overlap += present.T @ present
    stretch = np.sqrt(n * overlap / np.outer(overlap.diagonal(), overlap.diagonal()))
    np.fill_diagonal(stretch, 1)
    noise = []
    for _ in range(draws):
        root = _noise_root(n, d, rng)
        root /= np.linalg.norm(root, axis=0)
        noise.append(np.linalg.eigvalsh(root.T @ root * stretch))
    return _eigenvalues(z), np.array(noise)


def _holed_noise(missing: Mask, rng: np.random.Generator) -> Array:
    noise = rng.standard_normal(missing.shape) * ~missing
    return np.asarray((noise - noise.sum(axis=0) / (~missing).sum(axis=0)) * ~missing)


def _upper_quantile(draws: Array) -> Array:
    if len(draws) >= DRAWS:
        return np.quantile(draws, QUANTILE, axis=0)
    # Too few draws to read off the tail; large matrices have nearly normal eigenvalues.
    return np.asarray(draws.mean(axis=0) + ndtri(QUANTILE) * draws.std(axis=0, ddof=1))
