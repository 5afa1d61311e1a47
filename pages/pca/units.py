"""Change one column's unit, and watch it capture the first component."""

import numpy as np

from latent_core.arrays import Array, Indices
from latent_core.clouds import gaussian_cloud
from latent_core.textbook.pca import axes_by_eigenvectors, class_gap, second_moment, standardise
from latent_lab import datasets, tex
from latent_lab.figures import curve, direction, grouped_points, line, line_angle, percent_axis
from latent_lab.stage import (
    Axis,
    Chart,
    Column,
    Controls,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Scrubber,
)
from latent_lab.theme import SOURCES
from latent_lab.work import shared

CODE = (standardise, axes_by_eigenvectors, class_gap)
STRETCHES = np.geomspace(0.1, 10, 41)
UNITS = {0: " (dm)", 20: " (cm)", 40: " (mm)"}
CLASSES = np.repeat(np.arange(2), 80)
EDGES = np.linspace(-3.2, 3.2, 17)


@shared(12)
def stretched(seed: int | None, standardised: bool) -> tuple[Array, Array, list[str]]:
    """For each stretch: the table, the angle of u₁, and S in TeX. With no seed, the penguins."""
    if seed is None:
        x = datasets.penguins().values[:, 2:] / (10, 1000)  # in cm and kg
    else:
        along, across = direction([35, 125])
        x = gaussian_cloud(np.random.default_rng(seed), 160, np.c_[2 * along, 0.16 * across])
        x += np.outer(CLASSES - 0.5, 1.1 * across)
    tables = (x - x.mean(axis=0)) * curve(STRETCHES, 1)[:, None]
    if standardised:
        tables = standardise(tables)
    angles = [line_angle(axes_by_eigenvectors(table, np.zeros(2))[1][:, 0]) for table in tables]
    covariances = [f"S={tex.matrix(second_moment(table, np.zeros(2)))}" for table in tables]
    # Shrinking both columns alike turns nothing, and keeps the cloud in view.
    return tables / np.abs(tables).max(axis=(1, 2), keepdims=True), np.array(angles), covariances


def draw(ui: Controls) -> Scene:
    data = ui.choice("data", "Data", {"penguins": "Penguins", "classes": "Two classes"})
    real = data == "penguins"
    texts = [f"×{s:.2g}{UNITS.get(i, '') * real}" for i, s in enumerate(STRETCHES)]
    stretch = ui.scrubber("stretch", "Stretch x₁", STRETCHES, 2 if real else 1, text=texts)
    standardised = ui.toggle("standardise", "Standardise both columns")

    tables, angles, covariances = stretched(None if real else ui.seed, standardised)
    u, other = direction(angles), direction(angles + 90)
    shares = u**2
    groups = datasets.penguins().groups if real else CLASSES
    names = datasets.penguins().group_names if real else ("class A", "class B")
    labels = ("x₁: flipper length", "x₂: body mass") if real else ("x₁", "x₂")
    cloud = Plane(
        [
            *grouped_points(stretch.each(tables), groups, names),
            Path(stretch.each(line(0, u)), role="model", label="u₁"),
        ],
        Axis(-1.05, 1.05, labels[0], ticks=()),
        Axis(-1.05, 1.05, labels[1], ticks=()),
        weight=1.6,
    )
    formula = [
        stretch.each(covariances),
        stretch.text(r"\model{{u_1^\top x}}={:.2f}\,x_1+{:.2f}\,x_2", *u.T),
    ]
    readouts = [
        Readout(
            f"Share of {name} in u₁", stretch.text("{:.0%}", share), "model", stretch.each(share)
        )
        for name, share in zip(("x₁", "x₂"), shares.T, strict=True)
    ]
    if real:
        caption = stretch.text(
            "Standardised, the two columns share u₁ equally, and no change of unit can move it."
            if standardised
            else "The birds are the same, but with flipper length multiplied by {:.2g} it makes up "
            "{:.0%} of u₁, and body mass {:.0%}.",
            STRETCHES,
            *shares.T,
        )
        picture = Row([cloud, share_chart(stretch, shares)])
        return Scene(picture, caption=caption, formula=formula, readouts=readouts)

    scores = [np.einsum("fnd,fd->fn", tables, axis) for axis in (u, other)]
    gaps = [class_gap(score, CLASSES == 0) for score in scores]
    charts = [
        histograms(stretch, scores[0], CLASSES, "Kept: the scores along u₁"),
        histograms(stretch, scores[1], CLASSES, "Dropped: the scores along u₂"),
    ]
    return Scene(
        Row([cloud, Column(charts)]),
        caption=stretch.text(
            "The classes are {:.1f} standard deviations apart along u₁, which PCA keeps, "
            "and {:.1f} along u₂, which it drops.",
            *gaps,
        ),
        formula=formula,
        readouts=[
            *readouts,
            Readout("Class gap along u₁", stretch.text("{:.1f}", gaps[0]), "model"),
            Readout("Class gap along u₂", stretch.text("{:.1f}", gaps[1]), "residual"),
        ],
    )


def share_chart(stretch: Scrubber, shares: Array) -> Chart:
    first, second = (curve(STRETCHES, share) for share in shares.T)
    marks = [
        Path(first, role="model", legend="flipper"),
        Path(second, role="ink", dashed=True, width=2, legend="mass"),
        Points(stretch.each(second), role="ink", size=5),
        stretch.handle(first, "The stretch"),
    ]
    units = Axis(
        0.1, 10, "unit of flipper length", log=True, ticks=[(0.1, "dm"), (1, "cm"), (10, "mm")]
    )
    return Chart(marks, units, percent_axis(1.04), title="Share in u₁")


def histograms(stretch: Scrubber, scores: Array, groups: Indices, title: str) -> Chart:
    """Each class's scores, on an axis that is scaled to their overall spread."""
    bins = np.digitize(scores / scores.std(axis=1, keepdims=True), EDGES[1:-1])
    marks, tallest = [], 0
    for group, role in enumerate(SOURCES[:2]):
        counts = (bins[:, groups == group, None] == np.arange(len(EDGES) - 1)).sum(axis=1)
        heights = np.pad(counts.repeat(2, axis=1), ((0, 0), (1, 1)))
        outline = stretch.each(curve(EDGES.repeat(2), heights))
        marks.append(Path(outline, role=role, width=2, dashed=group == 1, fill=0.25))
        tallest = max(tallest, counts.max())
    return Chart(marks, Axis(-3.2, 3.2, ticks=()), Axis(0, 1.1 * tallest, ticks=()), title=title)
