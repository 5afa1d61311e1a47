"""Play PPCA's recipe, and watch the samples' covariance approach the model's."""

import numpy as np

from latent_core.arrays import Array
from latent_core.gaussian import model_covariance
from latent_core.textbook.pca import second_moment
from latent_core.textbook.ppca import covariance_gap, recipe
from latent_lab import tex
from latent_lab.figures import curve, ellipse, line, percent_axis
from latent_lab.stage import (
    Arrow,
    Axis,
    Chart,
    Controls,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Segments,
)
from latent_lab.work import shared

CODE = (recipe, model_covariance, covariance_gap)
SIZES = np.array([5, 10, 20, 50, 100, 200, 400, 800])
STEPS = np.linspace(0, 3, 19)
STAGES = ("z", "Wz", "Wz + μ", "Wz + μ + ε")
CAPTIONS = (
    "Each sample starts as one hidden standard normal number z, shown here on the x₁ axis.",
    "W turns the line of z and stretches it. The samples still lie exactly on a line.",
    "μ carries the line away from the origin, and changes no covariance.",
    "Noise ε, equally strong in every direction, thickens the line into a cloud.",
)
RUNS = 8


@shared(32)
def standard_draws(seed: int) -> tuple[Array, Array]:
    """z and ε/σ for several runs. They stay the same while W, μ, σ and n change."""
    draws = np.random.default_rng(seed).standard_normal((RUNS, SIZES[-1], 3))
    return draws[..., :1], draws[..., 1:]


def draw(ui: Controls) -> Scene:
    stage = np.ceil(STEPS).astype(int)
    step = ui.scrubber("step", "Recipe", STEPS, 3, text=[STAGES[i] for i in stage], fps=5)
    sigma = ui.slider("sigma", "Noise σ", np.linspace(0.1, 1.5, 29), 0.6, text="{:.2f}")
    n = int(ui.slider("n", "Samples n", SIZES, 100))
    tip, w_handle = ui.handle("w", "W", (1.5, -0.8), low=-2.2, high=2.2, label="W")
    mean, mean_handle = ui.handle(
        "mean", "μ", (2.5, 1.8), low=(-2, -2), high=(5, 3.5), role="ink", label="μ"
    )

    w, (z, standard_noise) = tip[:, None], standard_draws(ui.seed)
    c = model_covariance(w, sigma**2)
    runs = recipe(z, w, mean, sigma * standard_noise)
    keyframes = np.array([curve(z[0, :n, 0], 0), *(each[0, :n] for each in runs)])
    blend = np.maximum(1 - np.abs(STEPS[:, None] - np.arange(4)), 0)
    moving = np.tensordot(blend, keyframes, 1)
    shifted, x = keyframes[2:]
    s = second_moment(x, x.mean(axis=0))
    gaps = np.array([[covariance_gap(run[:size], c) for size in SIZES] for run in runs[-1]])
    gap = covariance_gap(x, c)

    blurred, done = np.clip(STEPS - 2, 0, 1), step.each(STEPS == 3)
    few = slice(min(n, 20))
    marks = [
        Path(ellipse(mean, c), role="model", fill=0.07, legend="model C"),
        Path(line(mean, tip, 3), role="latent", width=1.25, opacity=step.each(0.6 * (STEPS >= 2))),
        Segments(
            shifted[few],
            step.each(moving[:, few]),
            role="residual",
            width=1.75,
            opacity=step.each(np.ceil(blurred)),
            legend="ε (first 20)",
        ),
        Points(
            step.each(moving),
            role=step.each(["latent" if i < 3 else "data" for i in stage]),
            size=3.5 if n <= 100 else 2.25,
            opacity=0.7,
            name="samples",
        ),
        Path(
            ellipse(x.mean(axis=0), s),
            role="ink",
            dashed=True,
            width=2,
            opacity=done,
            legend="samples' S",
        ),
        Arrow((0, 0), mean, role="ink", width=2),
        Arrow((0, 0), tip, role="model"),
        mean_handle,
        w_handle,
    ]
    others = np.concatenate([np.vstack([curve(SIZES, run), [np.nan] * 2]) for run in gaps[1:]])
    approach = [
        Path(others, role="muted", width=1.25, opacity=0.45, legend="other samples"),
        Path(curve(SIZES, gaps[0]), role="ink", name="this sample"),
        Points((n, gap), role="ink", size=6),
    ]
    sizes = Axis(4.5, 900, "n", log=True, ticks=[(size, str(size)) for size in (5, 20, 100, 800)])
    captions = [CAPTIONS[i] for i in stage]
    captions[-1] = f"The covariance S of these {n} samples is {gap:.0%} away from the model's C."
    return Scene(
        Row(
            [
                Plane(marks, Axis(-3.2, 7.5, "x₁"), Axis(-2.4, 5, "x₂"), weight=1.9),
                Chart(approach, sizes, percent_axis(1.2), title="Gap from S to C"),
            ]
        ),
        caption=step.each(captions),
        formula=[
            r"x=\model W\latent z+\mu+\residual\varepsilon",
            rf"\model C=\model{{WW^\top}}+\residual{{\sigma^2}}I=\model{{{tex.matrix(c)}}}",
            f"S={tex.matrix(s)}",
        ],
        readouts=[
            Readout("Variance along W", f"{tip @ tip + sigma**2:.2f}", "model"),
            Readout("Variance across it, σ²", f"{sigma**2:.2f}", "residual"),
            Readout("Gap ‖S − C‖ / ‖C‖", f"{gap:.0%}"),
        ],
    )
