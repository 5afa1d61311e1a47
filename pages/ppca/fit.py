"""Fit μ, W and σ by hand, for a score against the closed form."""

from dataclasses import replace

import numpy as np

from latent_core.clouds import sample_factor_model
from latent_core.gaussian import model_covariance
from latent_core.geometry import turns
from latent_core.ppca import ppca_closed_form
from latent_core.textbook.ppca import log_likelihood, maximum_likelihood, shortfalls
from latent_lab.figures import curve, direction, ellipse
from latent_lab.stage import (
    Arrow,
    Axis,
    Bars,
    Chart,
    Controls,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
)

CODE = (log_likelihood, maximum_likelihood, ppca_closed_form, shortfalls)
SIGMAS = np.linspace(0.2, 1.8, 81)
LOW, HIGH = (-4.5, -3.5), (4.5, 3.5)
PARTS = ("μ", "angle", "length", "σ")
HINTS = ("the place of μ", "the angle of W", "the length of W", "the size of σ")


def draw(ui: Controls) -> Scene:
    rng = ui.rng()
    truth = rng.uniform(1.5, 2.0) * direction(rng.choice([-1, 1]) * rng.uniform(25, 65))
    _, x = sample_factor_model(rng, 80, truth[:, None], rng.uniform(0.5, 0.85) ** 2)
    x += rng.uniform(-0.8, 0.8, 2)
    mean, mean_handle = ui.handle(
        "mean", "μ", (-1.0, -0.8), low=LOW, high=HIGH, role="ink", label="μ"
    )
    tip, tip_handle = ui.handle("tip", "The tip of W", (0.3, -0.8), low=LOW, high=HIGH, label="W")
    sigma = ui.scrubber("sigma", "Noise σ", SIGMAS, 1.0, text="{:.2f}")
    reveal = ui.toggle("reveal", "Show the closed form")
    ui.homework()

    w = (tip - mean)[:, None]
    yours = np.array([log_likelihood(x, mean, w, noise) for noise in SIGMAS**2])
    best_mean, best_w, best_noise = maximum_likelihood(x, 1)
    best = log_likelihood(x, best_mean, best_w, best_noise)
    gap = best - yours
    score = np.exp(-gap)
    axes = turns(np.degrees(np.arctan2(w[1, 0], w[0, 0])), 2)
    parts = shortfalls(x, mean, axes, curve((w**2).sum() + SIGMAS**2, SIGMAS**2))

    outlines = ellipse(mean, np.array([model_covariance(w, noise) for noise in SIGMAS**2]))
    sigma_handle = sigma.handle(mean + 2 * SIGMAS[:, None] * axes[:, 1], "σ", role="residual")
    marks: list[Mark] = [
        Path(sigma.each(outlines), role="model", fill=0.07, legend="your C"),
        Points(x, opacity=0.8, name="points"),
        Arrow(mean, tip, role="model"),
        mean_handle,
        tip_handle,
        replace(sigma_handle, label="σ"),
    ]
    if reveal:
        outline = ellipse(best_mean, model_covariance(best_w, best_noise))
        legend = f"closed form, σ = {best_noise**0.5:.2f}"
        marks[2:2] = [
            Path(outline, role="truth", dashed=True, legend=legend),
            Arrow(best_mean, best_mean + best_w[:, 0], role="truth", name="best W"),
        ]
    blame = Chart(
        [Bars(np.arange(4), sigma.each(np.sqrt(parts.clip(0))), role="residual", name="parts")],
        Axis(-0.6, 3.6, ticks=list(enumerate(PARTS))),
        # A root scale keeps the last small errors visible.
        Axis(0, 1.25, ticks=[(level**0.5, f"{level:g}") for level in (0, 0.01, 0.1, 0.5, 1)]),
        title="What the gap is made of",
    )
    across = abs(axes[:, 0] @ best_w[:, 0]) < abs(axes[:, 1] @ best_w[:, 0])
    hints = ["the angle of W" if across else HINTS[worst] for worst in parts.argmax(axis=1)]
    captions = [
        f"Your fit is {short:.3f} below the closed form in log-likelihood. "
        + ("Full marks: nothing beats it." if short < 0.005 else f"Work on {hint}.")
        for short, hint in zip(gap.tolist(), hints, strict=True)
    ]
    wide, tall = np.maximum(1.04 * np.abs(x).max(axis=0), HIGH)
    plane = Plane(marks, Axis(-wide, wide, "x₁"), Axis(-tall, tall, "x₂"), weight=1.9)
    return Scene(
        Row([plane, blame]),
        caption=sigma.each(captions),
        formula=[
            r"\ell=\tfrac1n\sum_i\log\mathcal N(x^{(i)}\mid\mu,\model C)",
            sigma.text(r"\text{{score}}=100\,e^{{-\residual{{{:.3f}}}}}={:.1f}", gap, 100 * score),
        ],
        readouts=[
            Readout("Your ℓ", sigma.text("{:.3f}", yours), "model"),
            Readout("Closed form's ℓ", sigma.text("{:.3f}", best), "truth"),
            Readout("Gap", sigma.text("{:.3f}", gap), "residual"),
            Readout("Score", sigma.text("{:.1f}", 100 * score), "ink", sigma.each(score)),
        ],
    )
