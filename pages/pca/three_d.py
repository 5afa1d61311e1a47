"""Flatten a three-dimensional cloud onto its best line or plane."""

from dataclasses import replace

import numpy as np

from latent_core.arrays import Array
from latent_core.clouds import gaussian_cloud
from latent_core.textbook.pca import axes_by_eigenvectors, axes_by_svd, kept_and_lost, project
from latent_lab import datasets
from latent_lab.figures import SHEET_FACES, curve, grouped_points, line, sheet
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Column,
    Controls,
    Frames,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Segments,
    Space,
    Surface,
)

CODE = (axes_by_eigenvectors, axes_by_svd, project, kept_and_lost)
CLOUDS = {"pancake": "Pancake", "cigar": "Cigar", "ball": "Ball", "penguins": "Penguins"}
SPREADS = {"pancake": (1.6, 1.15, 0.5), "cigar": (1.7, 0.4, 0.3), "ball": (1.0, 1.0, 1.0)}
TILT = np.array([[2, -2, 1], [2, 1, -2], [1, 2, 2]]) / 3  # a rotation
FLATNESS = np.linspace(0, 1, 21)


def draw(ui: Controls) -> Scene:
    cloud = ui.choice("cloud", "Cloud", CLOUDS)
    k = int(ui.choice("k", "Keep k dimensions", {"1": "1: a line", "2": "2: a plane"}, "2"))
    flatten = ui.scrubber("flat", "Flatten", FLATNESS, 0, text="{:.0%}", fps=15)

    penguins = datasets.penguins()
    if cloud == "penguins":
        x = penguins.values[:, :3] / penguins.values[:, :3].std(axis=0)
        labels = ("bill length", "bill depth", "flipper")
    else:
        x = gaussian_cloud(ui.rng(), 150, TILT * SPREADS[cloud])
        labels = ("x₁", "x₂", "x₃")
    x, mean = x - x.mean(axis=0), np.zeros(3)

    def dots(at: Array | Frames, size: float) -> list[Mark]:
        if cloud == "penguins":
            return grouped_points(at, penguins.groups, penguins.group_names, size=size)
        return [Points(at, size=size, opacity=0.85, name="points")]

    eigenvalues, u = axes_by_eigenvectors(x, mean)
    feet = project(x, mean, u[:, :k])
    kept, lost = kept_and_lost(x, mean, u[:, :k])
    moved = flatten.each(x + FLATNESS[:, None, None] * (feet - x))
    reach = 1.01 * np.abs([x, feet]).max()
    ends = u * np.sqrt(eigenvalues) * 2
    marks: list[Mark] = [
        Segments(moved, feet, role="residual", width=1.5, legend="residual"),
        *dots(moved, 3),
        *(Path(line(mean, ends[:, j], 1), role="model", label=f"u{'₁₂'[j]}") for j in range(k)),
    ]
    if k == 2:
        corners = sheet(mean, ends[:, 0], ends[:, 1])
        marks.append(Surface(corners, SHEET_FACES, role="model", opacity=0.22, legend="best plane"))

    scores = curve(feet @ u[:, 0], feet @ u[:, 1])
    wide, tall = 1.1 * np.abs(x @ u).max(axis=0)[:2]
    flat_view = Plane(
        [replace(mark, legend="") for mark in dots(scores, 2.5)],
        Axis(-wide, wide, "along u₁"),
        Axis(-tall, tall, "along u₂" * (k - 1)),
        title="What is kept",
        weight=1.5,
    )
    places = np.arange(3)
    spectrum = Chart(
        [
            Bars(places[:k], eigenvalues[:k], role="model", legend="kept"),
            Bars(places[k:], eigenvalues[k:], role="residual", legend="dropped"),
        ],
        Axis(-0.6, 2.6, ticks=list(enumerate(["λ₁", "λ₂", "λ₃"]))),
        Axis(0, 1.1 * eigenvalues[0]),
        title="Eigenvalues",
    )
    dropped = "+".join(rf"\lambda_{j + 1}" for j in range(k, 3))
    by_svd, _ = axes_by_svd(x, mean)
    share = float(kept / (kept + lost))
    return Scene(
        Row([Space(marks, reach, labels=labels, weight=1.7), Column([flat_view, spectrum])]),
        caption=f"The best {('line', 'plane')[k - 1]} keeps {share:.0%} of the variance. The "
        f"mean squared residual, {lost:.3f}, is exactly what the dropped eigenvalues hold.",
        formula=[
            rf"\residual{{\tfrac1n\sum\|x-\hat x\|^2={lost:.3f}}}",
            rf"\residual{{{dropped}={eigenvalues[k:].sum():.3f}}}",
        ],
        readouts=[
            Readout("Variance kept", f"{share:.1%}", "model", share),
            Readout("λ from S", ", ".join(f"{value:.2f}" for value in eigenvalues)),
            Readout("λ by SVD", ", ".join(f"{value:.2f}" for value in by_svd)),
        ],
    )
