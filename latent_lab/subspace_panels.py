"""Pictures of PPCA's best models for one cloud, as σ² and R change."""

from dataclasses import dataclass, replace

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.conditioning import normal_density
from latent_core.textbook.pca import project
from latent_core.textbook.ppca import infer
from latent_lab import tex
from latent_lab.figures import curve, ellipse, line
from latent_lab.stage import (
    Arrow,
    Axis,
    Chart,
    Frames,
    Mark,
    Path,
    Plane,
    Points,
    Rule,
    Scrubber,
    Segments,
    Space,
    Surface,
)

BOTH = ("noise", "turn")  # the scrubbers for σ² and R
DISC_FACES = np.array([(0, i, i + 1) for i in range(1, 63)])


@dataclass(frozen=True)
class Family:
    """The best model for each σ² (first axis) and each R (second axis, where R matters)."""

    x: Array  # centred, so μ is the origin
    eigenvalues: Array
    u: Array
    noises: Array
    best: int  # the place of the most likely σ² among `noises`
    r: Array
    w: Array
    likelihoods: Array
    outlines: Array
    denoised: Array
    likelihood_texts: list[list[str]]
    angle_texts: list[str]


def model_marks(fit: Family, noise: Scrubber, names: list[str]) -> list[Mark]:
    """The ellipse or ellipsoid of C, the columns of W, and each point with its posterior mean."""
    k, denoised = len(names), noise.each(fit.denoised)
    return [
        Path(noise.each(fit.outlines), role="model", width=3.5 - k, fill=0.07, legend="model C"),
        Segments(fit.x, denoised, role="residual", opacity=0.55, name="sticks"),
        *(
            Arrow(np.zeros(k + 1), Frames(BOTH, 2 * fit.w[..., j]), role="model", label=name)
            for j, name in enumerate(names)
        ),
        Points(fit.x, size=5 - k, name="points"),
        Points(denoised, role="latent", size=5 - k / 2, legend="posterior mean"),
    ]


def cloud_in_2d(fit: Family, noise: Scrubber) -> Plane:
    mean, a = np.zeros(2), point_a(fit)
    feet = project(fit.x, mean, fit.u[:, :1])
    marks = [
        Path(line(mean, -fit.u[:, 0]), role="truth", dashed=True, width=1.5, label="PCA's line"),
        *model_marks(fit, noise, ["2W"]),
        Points(feet, role="truth", shape="ring", size=7, opacity=0.8, legend="PCA's projection"),
        Segments(fit.x[a], feet[a], role="truth", width=2, dashed=True),
        Segments(fit.x[a], noise.each(fit.denoised[:, a]), role="residual", width=3),
        Points(fit.x[a], role="ink", size=6, label="A"),
        Points(mean, role="ink", shape="cross", size=5, legend="μ"),
    ]
    wide, tall = 1.12 * np.abs(np.vstack([fit.x, fit.outlines[fit.best]])).max(axis=0)
    return Plane(marks, Axis(-wide, wide, "x₁"), Axis(-tall, tall, "x₂"), weight=1.8)


def cloud_in_3d(fit: Family, noise: Scrubber) -> Space:
    rim = ellipse(np.zeros(2), np.diag(fit.eigenvalues[:2]), 2.3) @ fit.u[:, :2].T
    plane = Surface(rim, DISC_FACES, role="truth", opacity=0.18, legend="PCA's plane")
    reach = 1.01 * np.abs(np.vstack([fit.x, rim])).max()
    marks = [plane, *model_marks(fit, noise, ["2w₁", "2w₂"])]
    return Space(marks, reach, labels=("", "", ""), eye=(0.5, -1.35, 0.6), weight=1.5)


def point_a(fit: Family) -> int:
    """The point that shows the pull best: far along the line, and far from it."""
    return int(np.abs((fit.x @ fit.u).prod(axis=1)).argmax())


def one_posterior(fit: Family) -> Chart:
    steps = np.linspace(-5, 5, 51)
    bell = normal_density(steps, 0, 1)
    point, curves = fit.x[point_a(fit)], []
    for flips, variance in zip(fit.w, fit.noises, strict=True):
        beliefs = [infer(point, np.zeros(2), w, variance) for w in flips]
        spread = max(np.sqrt(beliefs[0][1].item()), 1e-3)  # no noise gives a spike
        curves.append([curve(z + spread * steps, bell / spread) for z, _ in beliefs])
    marks = [
        Path(curve(steps, bell), role="muted", dashed=True, width=2, legend="prior"),
        Path(Frames(BOTH, np.array(curves)), role="latent", fill=0.15, legend="posterior"),
    ]
    return Chart(marks, Axis(-3.5, 3.5, "z"), Axis(0, 1.4, ticks=()), title="Point A's z")


def inside_the_plane(fit: Family, noise: Scrubber, turn: Scrubber) -> Plane:
    """PCA's plane seen face on, where R slides the columns of W round one fixed ellipse."""
    basis = fit.u[:, :2]
    feet, denoised = fit.x @ basis, noise.each(fit.denoised @ basis)
    first, second = np.moveaxis(2 * fit.w.mT @ basis, 2, 0)
    handle = turn.handle(first[0], "The tip of w₁")
    marks = [
        Segments(feet, denoised, role="latent", opacity=0.5),
        Points(feet, role="truth", shape="ring", size=4, opacity=0.7, legend="PCA's projection"),
        Points(denoised, role="latent", size=2.5, name="pulled"),
        Path(noise.each(first), role="model", dashed=True, width=1.25),
        Arrow((0, 0), Frames(BOTH, first), role="model"),
        Arrow((0, 0), Frames(BOTH, second), role="model", label="2w₂", name="second"),
        replace(handle, at=Frames(BOTH, first), track=noise.each(first), label="2w₁"),
    ]
    wide, tall = np.maximum(1.08 * np.abs(feet).max(axis=0), np.abs(first).max(axis=(0, 1)))
    x, y = Axis(-wide, wide, ticks=()), Axis(-tall, tall, ticks=())
    return Plane(marks, x, y, title="Face on", weight=1.5)


def likelihood_chart(fit: Family, noise: Scrubber) -> Chart:
    top, floor = fit.likelihoods[fit.best], fit.likelihoods[fit.best] - 0.6
    marks = [
        Rule(x=fit.noises[fit.best], role="muted", name="most likely"),
        Path(curve(fit.noises, fit.likelihoods), role="model", name="likelihood"),
        noise.handle(curve(fit.noises, np.maximum(fit.likelihoods, floor)), "σ²", role="residual"),
    ]
    ticks = [(level, tex.number(level, 1)) for level in (top, top - 0.5)]
    x, y = Axis(0, fit.noises[-1], "σ²"), Axis(floor, top + 0.12, ticks=ticks)
    return Chart(marks, x, y, title="Log-likelihood ℓ")
