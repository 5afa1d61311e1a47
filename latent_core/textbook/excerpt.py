"""A part of any table that the textbook algorithms can run on, at a bounded cost."""

import numpy as np

from latent_core.arrays import Array
from latent_core.errors import InputError

TRIES_PER_COLUMN = 4
SMALLEST_EIGENVALUE = 1e-4  # of the correlations; below it a column nearly repeats others


def complete_excerpt(x: Array, most_rows: int, most_columns: int) -> tuple[Array, list[int]]:
    """Standardised rows with no missing cell and an invertible S, and their columns' indices.

    Columns are taken from across the table, the fullest first. One is passed over if it is
    constant, repeats others, or would leave under half of the rows that the first one has.
    """
    rng = np.random.default_rng(0)
    n, d = x.shape
    rows = np.sort(rng.choice(n, min(n, most_rows), replace=False))
    tried = np.arange(d) if d <= most_columns else rng.permutation(d)
    tried = tried[: TRIES_PER_COLUMN * most_columns]
    sample = x[np.ix_(rows, tried)]
    holes = np.isnan(sample).sum(axis=0)

    chosen: list[int] = []
    excerpt = np.empty((0, 0))
    for j in np.argsort(holes, kind="stable").tolist():
        trial = _standardized(sample[:, [*chosen, j]])
        if trial is not None and (not chosen or 2 * len(trial) >= len(rows) - holes[chosen[0]]):
            chosen, excerpt = [*chosen, j], trial
        if len(chosen) == most_columns:
            break
    if len(chosen) < 2:
        raise InputError(
            "This needs two columns that vary, do not repeat each other and are filled in on the "
            "same rows, four at least. Choose other columns, or add rows."
        )
    order = np.argsort(tried[chosen])
    return excerpt[:, order], tried[chosen][order].tolist()


def _standardized(x: Array) -> Array | None:
    """The complete rows with mean 0 and variance 1, or None if their S is close to singular."""
    x = x[~np.isnan(x).any(axis=1)]
    if len(x) < x.shape[1] + 2 or not (ranges := np.ptp(x, axis=0)).all():
        return None
    x = (x - x[0]) / ranges  # safe to square, whatever the offset and the units
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    return x if np.linalg.eigvalsh(x.T @ x / len(x))[0] > SMALLEST_EIGENVALUE else None
