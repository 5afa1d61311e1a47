"""Pictures and words that follow EM through its half-steps: start, E, M, E, M, …"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.conditioning import normal_density
from latent_core.textbook.em import Run, diagonal_matrix
from latent_lab import tex
from latent_lab.figures import curve, direction, ellipse
from latent_lab.stage import (
    Arrow,
    Axis,
    Bars,
    Chart,
    Controls,
    Frames,
    Mark,
    Path,
    Points,
    Rule,
    Scrubber,
    Segments,
)
from latent_lab.theme import Role

T = TypeVar("T")
Z_AXIS = Axis(-3.2, 3.2, "z", ticks=[(-2, "−2"), (0, "0"), (2, "2")])


def half_step_scrubber(ui: Controls, iterations: int, first: int, fps: float) -> Scrubber:
    """`first` is the half-step at which the page opens."""
    names = ["start", *(f"{half}-step {i + 1}" for i in range(iterations) for half in "EM")]
    return ui.scrubber("step", "Half-step", range(len(names)), first, text=names, fps=fps)


def by_half(step: Scrubber, start: T, after_e: T, after_m: T) -> list[T]:
    """For each half-step, the one of three things that fits it."""
    return [start, *[after_e, after_m] * (len(step.values) // 2)]


def loading_arrow(step: Scrubber, w: Array) -> Arrow:
    """It starts under the handle, and gets its own label once it has left it."""
    labels = step.each(["", "", *"W" * (len(w) - 2)] if w.shape[1] == 2 else ["W"] * len(w))
    return Arrow(0 * w[0], step.each(w), role="model", width=3.5, label=labels, name="loadings")


def trail(step: Scrubber, places: Array, role: Role) -> Path:
    """The way through `places`, one for each half-step, as far as the current one."""
    steps = np.arange(len(places))
    so_far = step.each(places[np.minimum(steps, steps[:, None])])
    return Path(so_far, role=role, width=1.25, opacity=0.7, name="trail")


def only_when(step: Scrubber, shown: Sequence[bool], marks: list[Mark]) -> list[Mark]:
    """Hide these marks, and their legends, at the other half-steps."""
    return [
        replace(
            mark,
            opacity=step.each([mark.opacity if now else 0 for now in shown]),
            legend=step.each([mark.legend if now else "" for now in shown]),
        )
        for mark in marks
    ]


def cloud_marks(step: Scrubber, run: Run, x: Array, s: Array) -> list[Mark]:
    """A centred cloud in 2-D or 3-D with one factor. E shows the posteriors, and M the model."""
    origin, w = np.zeros(len(s)), run.w[..., 0]
    feet, faded = (
        step.each(run.posterior_means(x) * w[:, None]),
        step.each(by_half(step, 1, 0.2, 1)),
    )
    ellipses = [
        Path(ellipse(origin, s), width=2, dashed=True, opacity=faded, legend="data's S"),
        Path(
            step.each(ellipse(origin, run.covariance)),
            role="model", width=3, opacity=faded, legend="model's C",
        ),
    ]  # fmt: skip
    of_m: list[Mark] = []
    of_e: list[Mark] = [
        Segments(x, feet, role="latent", width=1, opacity=0.35),
        Points(feet, role="latent", size=3.5, shape="diamond", legend="posterior means"),
    ]
    if len(s) == 2:
        noise = step.each(ellipse(origin, diagonal_matrix(run.noise)))
        of_m.append(Path(noise, role="residual", width=0, fill=0.11, legend="noise Ψ"))
        of_e += one_posterior(step, run, x[np.argmax(x[:, 1] - 0.3 * x[:, 0])])
    return [
        *ellipses,
        *only_when(step, by_half(step, True, False, True), of_m),
        loading_arrow(step, w),
        Points(x, size=3.5, name="data"),
        *only_when(step, by_half(step, False, True, False), of_e),
    ]


def one_posterior(step: Scrubber, run: Run, point: Array) -> list[Mark]:
    """One point's whole posterior, as a bell that stands on the line along W."""
    w, mean, variance = run.w[..., 0], run.posterior_means(point[None])[:, 0], run.v[:, 0]
    z = mean + np.sqrt(variance) * np.linspace(-2.6, 2.6, 27)
    upright = direction(np.degrees(np.arctan2(w[:, 1], w[:, 0])) + 90)
    height = normal_density(z, mean, variance)
    bell = z[..., None] * w[:, None] + height[..., None] * upright[:, None]
    return [
        Path(step.each(bell), role="latent", width=2, fill=0.22, name="one posterior"),
        Segments(point, step.each(mean * w), role="latent", width=2.25),
        Points(point, role="latent", shape="ring", size=7, name="its point"),
    ]


def posterior_marks(step: Scrubber, run: Run, x: Array, heights: Array) -> list[Mark]:
    """Each row's posterior for the first factor: its mean, and one deviation to each side."""
    means, spread = run.posterior_means(x)[..., 0], np.sqrt(run.v[:, :1, 0])
    left, middle, right = (step.each(curve(means + side * spread, heights)) for side in (-1, 0, 1))
    return [
        Segments(left, right, role="latent", opacity=0.45, name="posterior spreads"),
        Points(middle, role="latent", size=2.5, shape="diamond", name="posterior means"),
    ]


def regression_chart(step: Scrubber, run: Run, x: Array, reach: float) -> Chart:
    """x₁ against z. The E-step moves the bars, and the M-step fits the line to them."""
    ends = np.array([Z_AXIS.low, Z_AXIS.high])
    corners = ends[[0, 1, 1, 0]]
    band = run.w[:, 0] * corners + np.sqrt(run.noise[:, :1]) * (-1, -1, 1, 1)
    faded = step.each(by_half(step, 1, 0.25, 1))
    marks = [
        Path(step.each(curve(corners, band)), role="residual", width=0, fill=0.14, opacity=faded),
        *posterior_marks(step, run, x, x[:, 0]),
        Path(step.each(curve(ends, run.w[:, 0] * ends)), role="model", opacity=faded, legend="W₁"),
    ]
    heights = Axis(-reach, reach, ticks=[(-3, "−3"), (0, "0"), (3, "3")])
    return Chart(marks, Z_AXIS, heights, title="x₁ against z")


def covariance_chart(step: Scrubber, run: Run, s: Array) -> Chart:
    """Each entry of C = WWᵀ + Ψ as a bar, and of S as the mark that it should reach."""
    i, j = np.triu_indices(len(s))
    places, shared = np.arange(len(i)), step.each(run.shared[:, i, j])
    marks = [
        Bars(places, shared, role="model", width=0.6, opacity=0.85, legend="C = WWᵀ"),
        Bars(
            places, step.each(run.covariance[:, i, j]), base=shared,
            role="residual", width=0.6, opacity=0.55, legend="+ Ψ", name="entries of C",
        ),
        Segments(
            curve(places - 0.42, s[i, j]), curve(places + 0.42, s[i, j]),
            role="ink", width=2.5, legend="S", name="entries of S",
        ),
    ]  # fmt: skip
    ticks = [(place, f"{a + 1}{b + 1}") for place, (a, b) in enumerate(zip(i, j, strict=True))]
    x = Axis(-0.6, len(i) - 0.4, "row and column", ticks=ticks)
    return Chart(marks, x, Axis(-0.55 * s.max(), 1.65 * s.max()))


def covariance_scatter(step: Scrubber, run: Run, s: Array) -> Chart:
    """For larger tables: one point for each pair of standardised columns."""
    i, j = np.triu_indices(len(s), 1)
    marks = [
        Path([(-1, -1), (1, 1)], role="muted", width=1.5, dashed=True),
        Points(step.each(curve(s[i, j], run.covariance[:, i, j])), role="model", size=2.5),
    ]
    return Chart(marks, Axis(-1, 1, "entry of S"), Axis(-1, 1), title="C against S")


def climb_chart(step: Scrubber, climb: Array, lowest: float, best: float) -> Chart:
    """The log-likelihood at every half-step, with a handle that scrubs them."""
    trace, room = curve(step.values / 2 + 1, climb), max(best - lowest, 1e-3)
    marks = [
        Rule(y=best, role="truth", label="best"),
        Path(trace, role="model", name="log-likelihood"),
        step.handle(trace, "The half-step"),
    ]
    # Most happens early, so the axis is logarithmic in the iteration plus 1.
    ticks = [(i + 1, str(i)) for i in (0, 1, 3, 8, 20)]
    x = Axis(0.85, trace[-1, 0], "iteration", ticks=ticks, log=True)
    return Chart(marks, x, Axis(lowest - 0.05 * room, best + 0.25 * room), title="Log-likelihood ℓ")


def active_formula(step: Scrubber, run: Run) -> list[Frames]:
    """The two lines of the current half-step, with as many of their values as fit."""
    d, k = run.w.shape[1:]

    def values(numbers: Array, fits: bool, after: str = "") -> Sequence[str]:
        if not fits:
            return [""] * len(numbers)
        rows = (r",\,".join(map(tex.number, row)) for row in numbers.tolist())
        return [f"=({row}){after}" if numbers.shape[1] > 1 else f"={row}" for row in rows]

    small = d <= 3 and k == 1
    gain, w = values(run.gain[:, 0], small), values(run.w[..., 0], small, r"^\top")
    v, noise = values(run.v[:, 0], k == 1), values(run.noise, small)
    if k > 1:
        v = [rf",\ V_{{11}}={value:.2f}" for value in run.v[:, 0, 0]]
    if not small:
        noise = [rf",\ \text{{mean }}{value:.2f}" for value in run.noise.mean(axis=1)]
    first = by_half(
        step,
        r"\text{Start:}\quad\model{W%s}"
        if small
        else r"\text{Start:}\quad\model{W%s}\text{ random}",
        r"\textbf{E:}\quad\latent{K=W^\top C^{-1}%s}",
        r"\textbf{M:}\quad\model{W'=SK^\top(V+KSK^\top)^{-1}%s}",
    )
    second = by_half(
        step,
        r"\residual{\text{first }\Psi%s}",
        r"\latent{V=I-KW%s}",
        r"\residual{\Psi'=\operatorname{diag}(S-W'KS)%s}",
    )
    return [
        step.each([line % (after_e if i % 2 else others)[i] for i, line in enumerate(lines)])
        for lines, after_e, others in ((first, gain, w), (second, v, noise))
    ]
