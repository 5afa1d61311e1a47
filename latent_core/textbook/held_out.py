"""Four Gaussians, fitted to the same few rows and scored on rows that they have not seen."""

from itertools import islice

import numpy as np

from latent_core.arrays import Array
from latent_core.gaussian import mean_log_likelihood, model_covariance
from latent_core.moments import eigen_descending
from latent_core.ppca import ppca_closed_form
from latent_core.textbook.em import diagonal_matrix, em

EM_ITERATIONS = 60


def spectrum(s: Array) -> Array:
    """The eigenvalues of S, largest first. Those that differ from 0 only by rounding are 0."""
    values = np.linalg.eigvalsh(s)[..., ::-1]
    return np.where(values > 1e-13 * values[..., :1], values, 0.0)


def four_covariances(s: Array, k: int) -> dict[str, Array]:
    """Each model's C, for a stack of sample covariances. FA is fitted by EM."""
    variances = np.linalg.diagonal(s)
    ppca = [ppca_closed_form(*eigen_descending(each), k) for each in s]
    start = np.array([w for w, _ in ppca])
    w, noise, _, _ = next(islice(em(s, start, variances / 2), EM_ITERATIONS, None))
    return {
        "full": s,
        "diagonal": diagonal_matrix(variances),
        "PPCA": np.array([model_covariance(*fit) for fit in ppca]),
        "FA": w @ w.mT + diagonal_matrix(noise),
    }


def held_out_score(unseen: Array, mean: Array, c: Array) -> float:
    """The mean log-density of the `unseen` rows under N(μ, C); −∞ if C has no density."""
    if spectrum(c)[-1] == 0:
        return -np.inf
    errors = unseen - mean
    return mean_log_likelihood(errors.T @ errors / len(errors), c)


def learning_curves(
    splits: list[tuple[Array, Array]], sizes: list[int], k: int
) -> dict[str, Array]:
    """Each model's scores (sizes×splits), trained on the first n rows of each (seen, unseen)."""
    trials = [(seen[:n], unseen) for n in sizes for seen, unseen in splits]
    s = np.array([np.cov(seen.T, bias=True) for seen, _ in trials])
    return {
        model: np.reshape(
            [
                held_out_score(unseen, seen.mean(axis=0), c)
                for (seen, unseen), c in zip(trials, stack, strict=True)
            ],
            (len(sizes), len(splits)),
        )
        for model, stack in four_covariances(s, k).items()
    }
