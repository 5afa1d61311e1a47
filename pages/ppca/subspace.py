"""Slide σ² and spin R: PPCA keeps PCA's subspace, and shrinks its projections."""

import numpy as np

from latent_core.clouds import gaussian_cloud
from latent_core.gaussian import model_covariance
from latent_core.geometry import degrees_between, turns
from latent_core.textbook.pca import axes_by_eigenvectors
from latent_core.textbook.ppca import (
    best_loadings,
    denoise,
    infer,
    log_likelihood,
    maximum_likelihood,
)
from latent_lab import subspace_panels as panels
from latent_lab import tex
from latent_lab.figures import ellipse
from latent_lab.stage import Column, Controls, Frames, Panel, Readout, Row, Scene
from latent_lab.work import shared

CODE = (maximum_likelihood, best_loadings, infer, denoise, log_likelihood)
ANGLES = {1: np.array([0.0, 180.0]), 2: np.arange(0.0, 361, 10)}
TILT = np.array([[2, -5, 0], [2, 4, -3], [1, 2, 6]]) / np.sqrt([9, 45, 45])  # a rotation
AXES = {1: turns(15, 2) * (1.9, 1.25), 2: TILT * (2.0, 1.55, 0.8)}
PULL = r"\dfrac{{\residual{{\sigma^2}}}}{{\lambda_{}}}=\dfrac{{{:.2f}}}{{{:.2f}}}=\latent{{{:.2f}}}"
POINTS = {1: 28, 2: 40}


@shared(48, slow=True)
def family(seed: int, k: int) -> panels.Family:
    x = gaussian_cloud(np.random.default_rng(seed), POINTS[k], AXES[k])
    x, mean = x - x.mean(axis=0), np.zeros(k + 1)
    eigenvalues, u = axes_by_eigenvectors(x, mean)
    u = np.where((u * AXES[k]).sum(axis=0) < 0, -u, u)  # both panels then turn the same way
    *_, likeliest = maximum_likelihood(x, k)
    # Even steps that land on the likeliest σ², and stop short of λₖ, where W would lose a column.
    best = int(np.ceil((60 // k - 5) * likeliest / eigenvalues[k - 1]))
    noises = np.arange(0, eigenvalues[k - 1], likeliest / best)
    r = turns(ANGLES[k], 2)[:, :k, :k]
    w = np.array([best_loadings(eigenvalues, u, noise, r) for noise in noises])
    models = list(zip(w[:, 0], noises, strict=True))
    likelihoods = np.array(
        [[log_likelihood(x, mean, each, noise) for each in w[i]] for i, noise in enumerate(noises)]
    )
    return panels.Family(
        x, eigenvalues, u, noises, best, r, w, likelihoods[:, 0],
        outlines=ellipse(mean, np.array([model_covariance(*model) for model in models])),
        denoised=np.array([denoise(x, mean, *model) for model in models]),
        likelihood_texts=[[tex.number(value, 3) for value in row] for row in likelihoods.tolist()],
        angle_texts=[f"{degrees_between(each, u[:, :k]):.1f}°" for each, _ in models],
    )  # fmt: skip


def draw(ui: Controls) -> Scene:
    view = ui.choice("view", "View", {"2d": "2-D, k = 1", "3d": "3-D, k = 2"})
    k = 1 if view == "2d" else 2
    fit = family(ui.seed, k)
    # The link holds σ² as a multiple of the likeliest, which carries over to another cloud.
    multiples, texts = fit.noises / fit.noises[fit.best], [f"{each:.2f}" for each in fit.noises]
    noise = ui.scrubber("noise", "Noise variance σ²", multiples, 1, text=texts)
    ui.button("Let σ² → 0", noise=0)
    ui.button("Most likely σ²", noise=1)
    if k == 1:
        turn = ui.scrubber("turn", "R (a line can only flip)", ANGLES[k], 0, text=["+1", "−1"])
    else:
        turn = ui.scrubber("turn", "Rotation R", ANGLES[k], 0, text="{:.0f}°", fps=12)

    flat = ("line", "plane")[k - 1]
    pulls = fit.noises[:, None] / fit.eigenvalues[:k]
    pulled = [" and ".join(f"{pull:.0%}" for pull in row) for row in pulls.tolist()]
    pattern = ("by {:.0%}", "by {:.0%} along u₁ and {:.0%} along u₂")[k - 1]
    captions = [
        f"PPCA finds PCA's {flat}, but pulls each projection towards μ {pattern.format(*row)}."
        for row in pulls.tolist()
    ]
    captions[0] = (
        "With no noise, the posterior means are PCA's projections. "
        f"C is flat, so points off the {flat} are impossible."
    )
    main: Panel
    if k == 1:
        main, side = panels.cloud_in_2d(fit, noise), panels.one_posterior(fit)
    else:
        main, side = panels.cloud_in_3d(fit, noise), panels.inside_the_plane(fit, noise, turn)
    return Scene(
        Row([main, Column([side, panels.likelihood_chart(fit, noise)])]),
        caption=noise.each(captions),
        formula=[
            r"\model W=U_k(\Lambda_k-\residual{\sigma^2}I)^{1/2}R",
            turn.each([f"R={tex.matrix(r) if k == 2 else tex.number(r.item(), 0)}" for r in fit.r]),
            noise.text(PULL, k, fit.noises, fit.eigenvalues[k - 1], pulls[:, -1]),
        ],
        readouts=[
            Readout(f"Angle to PCA's {flat}", noise.each(fit.angle_texts), "truth"),
            Readout("Pull towards μ", noise.each(pulled), "latent", noise.each(pulls[:, -1])),
            Readout("Log-likelihood ℓ", Frames(panels.BOTH, fit.likelihood_texts), "model"),
        ],
    )
