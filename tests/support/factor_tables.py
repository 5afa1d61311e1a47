"""Seeded tables with a known factor structure, and a plain likelihood to check against."""

import numpy as np
from scipy.stats import multivariate_normal


def factor_table(n, d, k, *, seed=0, missing=0.0):
    rng = np.random.default_rng(seed)
    w = rng.uniform(0.6, 1.5, (k, d)) * rng.choice([-1, 1], (k, d))
    x = rng.standard_normal((n, k)) @ w + rng.standard_normal((n, d)) * rng.uniform(0.6, 1.2, d)
    x += rng.uniform(-3, 3, d)
    return np.where(rng.random((n, d)) < missing, np.nan, x)


def observed_log_likelihood(x, mean, c):
    total, observed = 0.0, ~np.isnan(x)
    for seen in np.unique(observed, axis=0):
        rows = x[(observed == seen).all(axis=1)][:, seen]
        total += multivariate_normal(mean[seen], c[np.ix_(seen, seen)]).logpdf(rows).sum()
    return total
