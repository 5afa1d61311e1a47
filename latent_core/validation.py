"""Checks that turn unusable input into an `InputError` naming the cause and the cure."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.errors import InputError

Labels: TypeAlias = Sequence[object]  # what messages call each column

# Beyond this, sums of squares overflow a float64.
LARGEST_VALUE = 1e145


def as_matrix(
    x: ArrayLike, *, allow_missing: bool = False, min_rows: int = 2, columns: int | None = None
) -> Array:
    """Return `x` as an n×d float64 array, without a copy if it is one already.

    NaN passes only with `allow_missing`. `columns`, if given, is the d that `x` must have.
    """
    matrix = _as_floats(x)
    if matrix.ndim != 2:
        raise InputError(
            f"The data must be a table with one row per sample, but have shape {matrix.shape}. "
            "Use x.reshape(-1, 1) for a single column, or x.reshape(1, -1) for a single row."
        )
    n, d = matrix.shape
    if d == 0:
        raise InputError("The data have no columns. Give at least one column of numbers.")
    if n < min_rows:
        raise InputError(f"Too few rows: {n}. Give at least {min_rows}.")
    if columns is not None and d != columns:
        raise InputError(
            f"The model was fitted to {columns} columns, but these data have {d}. "
            "Give the same columns in the same order."
        )
    _check_cells(matrix, allow_missing)
    return matrix


def check_k(k: object, largest: int, reason: str = "") -> int:
    """Return `k` if it is a whole number from 1 to `largest`. `reason` explains that limit."""
    if isinstance(k, bool) or not isinstance(k, Integral):
        raise InputError(f"k must be a whole number, not {k!r}.")
    if not 1 <= int(k) <= largest:
        cause = f"k = {k} is impossible" + (f": {reason}" if reason and int(k) >= 1 else "")
        cure = f"Choose k from 1 to {largest}." if largest >= 1 else "Add rows or columns."
        raise InputError(f"{cause}. {cure}")
    return int(k)


def column_labels(x: object, d: int) -> Labels:
    """How messages call each column: by a DataFrame's names, or else by position from 1."""
    names = getattr(x, "columns", None)
    if names is None:
        return range(1, d + 1)
    return [f"“{name}”" for name in names]


def name_columns(labels: Labels, indices: Iterable[int], limit: int = 8) -> str:
    """A phrase such as "column 3" or "columns 1, 2 and 5", cut short past `limit` names."""
    names = [str(labels[j]) for j in indices]
    if len(names) == 1:
        return f"column {names[0]}"
    if len(names) > limit:
        names = [*names[:limit], f"{len(names) - limit} more"]
    return f"columns {', '.join(names[:-1])} and {names[-1]}"


def _as_floats(x: ArrayLike) -> Array:
    try:
        raw = np.asarray(x)
    except ValueError as error:
        raise InputError("The rows differ in length. Give every row the same columns.") from error
    if raw.dtype.kind == "O" and hasattr(x, "isna"):  # pandas' own missing value is no float
        raw = np.where(np.asarray(x.isna()), np.nan, raw)
    if raw.dtype.kind in "cmMV":
        raise InputError(f"The data are of type {raw.dtype}. Convert them to real numbers.")
    try:
        floats = raw.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"The data hold something that is not a number ({error}). "
            "Leave out columns of text, and mark missing cells with NaN."
        ) from error
    if isinstance(x, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(x), np.nan, floats)
    return floats


def _check_cells(x: Array, allow_missing: bool) -> None:
    if x.flags.forc:  # one quick pass clears ordinary data: NaN and infinity spoil the sum
        flat = x.ravel(order="K")
        with np.errstate(all="ignore"):
            if flat @ flat < LARGEST_VALUE**2:
                return
    too_large = (x > LARGEST_VALUE) | (x < -LARGEST_VALUE)
    if too_large.any():
        row, column = np.unravel_index(too_large.argmax(), x.shape)
        cell = f"The cell in row {row + 1}, column {column + 1}"
        if np.isinf(x[row, column]):
            raise InputError(f"{cell} is infinite. Correct it or remove its row.")
        raise InputError(f"{cell} is too large to square ({x[row, column]:.3g}). Use larger units.")
    if not allow_missing and (missing := np.isnan(x)).any():
        row, column = np.unravel_index(missing.argmax(), x.shape)
        raise InputError(
            f"The cell in row {row + 1}, column {column + 1} is missing ({missing.sum()} in all). "
            "Remove the incomplete rows, or use probabilistic PCA or factor analysis, "
            "which accept missing cells."
        )
