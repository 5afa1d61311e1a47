"""Checks that turn unusable input into an `InputError` naming the cause and the cure."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def room_to_vary(n: int, d: int, noun: str = "column") -> tuple[int, str]:
    """The most directions that a table can vary in, and those words."""
    span = min(n - 1, d)
    return span, f"{n:,} rows of {counted(d, noun)} vary in at most {counted(span, 'direction')}"


def check_k(k: object, largest: int, reason: str = "") -> int:
    """Return `k` if it is a whole number from 1 to `largest`. `reason` explains that limit."""
    if isinstance(k, bool) or not isinstance(k, Integral):
        raise InputError(f"k must be a whole number, not {k!r}.")
    if not 1 <= int(k) <= largest:
        cause = f"k = {k} is impossible" + (f": {reason}" if reason and int(k) >= 1 else "")
        cure = f"Choose k from 1 to {largest}." if largest >= 1 else "Add rows or columns."
        raise InputError(f"{cause}. {cure}")
    return int(k)


def column_names(x: object) -> tuple[str, ...]:
    """A DataFrame's column names; empty for a table that has none."""
    return tuple(map(str, getattr(x, "columns", ())))


def check_column_order(x: object, fitted: tuple[str, ...]) -> None:
    """Refuse a DataFrame that has a fitted column in another place: it would be misread."""
    names, known = column_names(x), set(fitted)
    for j, (name, expected) in enumerate(zip(names, fitted, strict=False)):
        if name != expected and name in known:
            raise InputError(
                f"Column {j + 1} is “{name}”, but the model was fitted with “{expected}” there. "
                "Give the same columns in the same order."
            )


def seeded_generator(seed: int) -> np.random.Generator:
    """Random numbers that are the same for the same `seed`."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number, at least 0, not {seed!r}.")
    return np.random.default_rng(seed)


def column_labels(x: object, d: int) -> Labels:
    """How messages call each column: by a DataFrame's names, or else by position from 1."""
    return [f"“{name}”" for name in column_names(x)] or range(1, d + 1)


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
        raise InputError(_why_not_numbers(x, raw)) from error
    if isinstance(x, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(x), np.nan, floats)
    return floats


def _why_not_numbers(x: object, raw: NDArray[Any]) -> str:
    if raw.ndim != 2:
        return "The data are not a table of numbers. Give an array, a DataFrame or a list of rows."
    wrong = []
    for j, column in enumerate(raw.T):
        try:
            column.astype(np.float64)
        except (TypeError, ValueError, OverflowError):
            wrong.append(j)
    return (
        f"Something in {name_columns(column_labels(x, raw.shape[1]), wrong)} is not a number. "
        "Leave out columns of text or dates, and mark missing cells with NaN."
    )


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
