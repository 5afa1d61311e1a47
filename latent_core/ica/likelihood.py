"""Normalised source densities, for scoring data.

Score matching is all that unmixing needs, but it can misjudge the weights of separate humps. So
slope, offset and bend are fitted again here by maximum likelihood, starting from the Gaussian.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from latent_core.arrays import Array
from latent_core.ica.densities import SMALLEST_SLOPE, fit_densities

_STEPS, _STEP = np.linspace(-9, 9, 3001, retstep=True)
_LARGEST_SLOPE = 400.0  # humps no narrower than the quadrature can see


def log_densities(y: Array, sample: Array) -> Array:
    """log pⱼ(yⱼ) for every cell of `y` (n×k), with pⱼ fitted to column j of `sample`."""
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 1e-12)
    sample, y = (sample - mean) / spread, (y - mean) / spread
    shapes = fit_densities(sample.T.astype(np.float32))
    columns = map(_log_density, y.T, sample.T, shapes.sharpness, shapes.centre)
    return np.asarray(np.column_stack(list(columns)) - np.log(spread))


def _log_density(y: Array, sample: Array, sharpness: float, centre: float) -> Array:
    def terms(values: Array) -> Array:
        """The integrals of ψ's three terms: −log p is (slope, offset, bend) times these."""
        u = sharpness * (values - centre)
        return np.array([values**2 / 2, values, np.logaddexp(u, -u) / sharpness])

    # The nodes crowd around the bend and still reach the far tails.
    width = 0.5 / sharpness
    at_nodes = terms(centre + width * np.sinh(_STEPS))
    log_weights = np.log(width * _STEP * np.cosh(_STEPS))
    observed = terms(sample).mean(axis=1)

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        log_masses = log_weights - parameters @ at_nodes
        largest = log_masses.max()
        masses = np.exp(log_masses - largest)
        log_total, expected = largest + np.log(masses.sum()), at_nodes @ masses / masses.sum()
        return float(parameters @ observed + log_total), observed - expected

    bounds = [(SMALLEST_SLOPE, _LARGEST_SLOPE), (-1e3, 1e3), (-1e3, 1e3)]
    gaussian = np.array([1.0, 0.0, 0.0])
    best = minimize(loss_and_gradient, gaussian, jac=True, bounds=bounds, tol=1e-10).x
    return np.asarray(-best @ terms(y) - logsumexp(log_weights - best @ at_nodes))
