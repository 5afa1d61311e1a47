"""Numbers as they appear in live formulas and captions."""

import numpy as np
from numpy.typing import ArrayLike


def number(value: float, digits: int = 2) -> str:
    """Fixed-point text with a true minus sign, and no sign on zero. It is also valid TeX."""
    return f"{value:z.{digits}f}".replace("-", "−").replace("inf", "∞")


def matrix(values: ArrayLike, digits: int = 2) -> str:
    """A bracketed matrix in TeX. A vector is written as a column."""
    array = np.asarray(values, dtype=np.float64)
    rows = array.reshape(len(array), -1).tolist()
    body = r"\\".join("&".join(number(cell, digits) for cell in row) for row in rows)
    return rf"\begin{{bmatrix*}}[r]{body}\end{{bmatrix*}}"
