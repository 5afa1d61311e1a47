"""Are the variables correlated enough to be worth factoring, and does the model fit?"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from latent_core.arrays import Array


class ChiSquareTest(NamedTuple):
    """A statistic that is χ² with `dof` degrees of freedom if the hypothesis holds."""

    chi_square: float
    dof: int
    p_value: float


class SamplingAdequacy(NamedTuple):
    """Kaiser–Meyer–Olkin: near 1 if correlations are shared widely, under 0.5 if only in pairs."""

    overall: float
    per_variable: Array


def chi_square_test(chi_square: float, dof: int) -> ChiSquareTest:
    """Add the p-value, which is NaN when there is nothing to test."""
    chi_square = float(np.maximum(chi_square, 0))
    return ChiSquareTest(chi_square, dof, float(chdtrc(dof, chi_square)) if dof > 0 else np.nan)


def degrees_of_freedom(d: int, k: int) -> int:
    """The distinct entries of S, less the free parameters of W and Ψ."""
    return ((d - k) ** 2 - (d + k)) // 2


def bartlett_multiplier(n: int, d: int, k: int) -> float:
    """Bartlett's stand-in for n, which brings a likelihood ratio closer to χ² in small samples."""
    multiplier = n - 1 - (2 * d + 5) / 6 - 2 * k / 3
    return multiplier if multiplier > 0 else np.nan


def sphericity(log_det: float, n: int, d: int) -> ChiSquareTest:
    """Bartlett's test that no variables are correlated: the model with no factors."""
    return chi_square_test(-bartlett_multiplier(n, d, 0) * log_det, degrees_of_freedom(d, 0))


def sampling_adequacy(r: Array) -> SamplingAdequacy:
    """Weigh squared correlations against squared partial correlations. `r` must be regular."""
    partial = np.linalg.inv(r)
    spread = np.sqrt(partial.diagonal())
    partial /= spread * spread[:, None]
    off_diagonal = ~np.eye(len(r), dtype=bool)
    plain = np.sum(r**2, axis=0, where=off_diagonal)
    both = plain + np.sum(partial**2, axis=0, where=off_diagonal)
    with np.errstate(invalid="ignore"):  # 0/0 for a variable that correlates with nothing
        return SamplingAdequacy(float(plain.sum() / both.sum()), plain / both)
