"""All four models on one simulated table, judged on new rows against the truth behind it."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.fa import fit_fa
from latent_core.ica import fit_ica
from latent_core.pca import PCA, fit_pca
from latent_core.ppca import fit_ppca
from latent_core.scores import in_source_order, sir_db
from latent_core.sources import draw, mix, rotation

# How six sensors hear two hidden variables, before a trial turns them.
_LOADINGS = np.array([[1, 0.6], [0.9, -0.7], [0.8, 0.6], [1, -0.5], [0.9, 0.7], [0.8, -0.7]])
NEW_ROWS = 2000


@dataclass(frozen=True)
class Outcome:
    """How one model did on the new rows."""

    scores: Array  # NEW_ROWS×2, standardised and in the order and signs of z
    axes: Array  # 2×2; column j is where one unit of the true zⱼ moves the scores
    signal: float  # the share of z's variance that both scores together explain
    separation: float  # mean SIR in dB: how little each score holds of the other z
    log_likelihood: float  # per row; NaN for PCA, which has no density


def simulate(kind: str, noise: Array, angle: float, n: int, seed: int) -> tuple[Array, Array]:
    """z (n×2) of this `kind`, and x = Wz + ε (n×6). `noise` holds six standard deviations."""
    drawn = draw([kind] * 2 + ["gaussian"] * len(noise), n, seed=seed)
    z, standard_noise = drawn[:, :2], drawn[:, 2:]
    return z, mix(z, _LOADINGS @ rotation(angle)) + noise * standard_noise


def judge_models(z: Array, x: Array) -> dict[str, Outcome]:
    """Fit each model to all but the first NEW_ROWS rows, and judge it on those."""
    z, new, seen = z[:NEW_ROWS], x[:NEW_ROWS], x[NEW_ROWS:]
    outcomes = {}
    for name, fit in (("PCA", fit_pca), ("PPCA", fit_ppca), ("FA", fit_fa), ("ICA", fit_ica)):
        model = fit(seen, 2)
        y = model.transform(new)
        held_out = np.nan if isinstance(model, PCA) else model.row_log_likelihoods(new).mean()
        outcomes[name] = _against_truth(y, z, float(held_out))
    return outcomes


def simplest_good_model(log_likelihoods: dict[str, float], margin: float = 0.05) -> str:
    """The first model whose held-out log-likelihood per row is within `margin` of the best."""
    best = np.nanmax(list(log_likelihoods.values()))
    return next(name for name, value in log_likelihoods.items() if value >= best - margin)


def _against_truth(y: Array, z: Array, log_likelihood: float) -> Outcome:
    y, z = (y - y.mean(axis=0)) / y.std(axis=0), z - z.mean(axis=0)
    found = np.linalg.lstsq(z, y)[0].T
    axes = in_source_order(found)
    swap_and_flip = np.round(axes @ np.linalg.pinv(found))
    unexplained = z - y @ np.linalg.lstsq(y, z)[0]
    signal = 1 - unexplained.var() / z.var()
    return Outcome(
        y @ swap_and_flip.T, axes, float(signal), float(sir_db(axes).mean()), log_likelihood
    )
