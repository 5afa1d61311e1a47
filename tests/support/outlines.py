"""Read a Gaussian back from the ellipse that a page draws for it."""

import numpy as np


def gaussian_of(path):
    """The mean and covariance of an outline at two standard deviations."""
    points = path.at[~np.isnan(path.at).any(axis=1)]
    d = points.shape[1]
    rings = points.reshape(1 if d == 2 else 3, -1, d)[:, :-1].reshape(-1, d)  # ends are repeated
    return rings.mean(axis=0), np.cov(rings.T, bias=True) * d / 4
