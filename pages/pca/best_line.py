"""Turn a line through a cloud, and see kept variance and residual trade places."""

import numpy as np

from latent_core.clouds import gaussian_cloud
from latent_core.textbook.pca import (
    axes_by_eigenvectors,
    kept_and_lost,
    project,
    regression_directions,
)
from latent_lab.figures import curve, direction, line, line_angle
from latent_lab.stage import (
    Axis,
    Chart,
    Controls,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Rule,
    Scene,
    Segments,
)

CODE = (project, kept_and_lost, axes_by_eigenvectors, regression_directions)
ANGLES = np.arange(181.0)
LOW, HIGH = (-2.5, -4.5), (8.5, 3.5)
NEARLY_ALONG = 25  # degrees
CENTRED = (
    r"\model{\tfrac1n\sum\|\hat x-\mu\|^2}+\residual{\tfrac1n\sum\|x-\hat x\|^2}"
    r"={\tfrac1n\sum\|x-\mu\|^2}"
)
UNCENTRED = CENTRED.replace(r"-\mu", "")


def draw(ui: Controls) -> Scene:
    rng = ui.rng()
    tilt = rng.uniform(25, 55)
    cloud = gaussian_cloud(rng, 24, direction([tilt, tilt + 90]).T * (2.0, 0.8))
    cloud = np.clip(cloud - cloud.mean(axis=0) + (3, -0.5), LOW, HIGH)
    x, points = ui.points("p", cloud, low=LOW, high=HIGH)
    angle = ui.scrubber("angle", "Angle of the line", ANGLES, 5, text="{:.0f}°")
    centred = ui.toggle("centre", "Centre the line on the mean", True)
    regressions = ui.toggle("regressions", "Show both regression lines")

    mean = x.mean(axis=0)
    centre = mean if centred else np.zeros(2)
    u = direction(ANGLES)
    feet = angle.each(project(x, centre, u[:, :, None]))
    kept, lost = kept_and_lost(x, centre, u[:, :, None])
    eigenvalues, eigenvectors = axes_by_eigenvectors(x, centre)
    best, total = line_angle(eigenvectors[:, 0]), max(eigenvalues.sum(), 1e-9)
    ui.button("Turn to the best line", angle=best)
    ui.homework()

    marks: list[Mark] = [
        Path(line(centre, eigenvectors[:, 0]), role="truth", dashed=True, width=2, label="u₁"),
        Segments(x, feet, role="residual", width=1.75, legend="residual"),
        Path(angle.each(line(centre, u)), role="model", legend="your line"),
        Points(feet, role="model", size=3, name="projections"),
        Points(mean, role="ink", shape="cross", size=5, legend="mean μ"),
        *points,
        angle.handle(centre + 3.3 * u, "The line"),
    ]
    if regressions:
        on_first, on_second = regression_directions(x, centre)
        marks[:0] = [
            Path(line(centre, on_first), role="source2", width=2, label="x₂ from x₁"),
            Path(line(centre, on_second), role="source3", width=2, label="x₁ from x₂"),
        ]
    trade = [
        Rule(y=total, role="ink", label="sum"),
        Rule(x=best, role="truth", label="u₁", name="best angle"),
        Path(curve(ANGLES, kept), role="model", legend="kept"),
        Path(curve(ANGLES, lost), role="residual", dashed=True, legend="lost"),
        Points(angle.each(curve(ANGLES, lost)), role="residual", size=6),
        angle.handle(curve(ANGLES, kept), "The angle"),
    ]
    degrees = Axis(0, 180, "angle", ticks=[(a, f"{a}°") for a in range(0, 181, 45)])
    score = kept / max(eigenvalues[0], 1e-9)
    chasing = not centred and abs((best - line_angle(mean) + 90) % 180 - 90) < NEARLY_ALONG
    top = "u₁, which now points close to the mean" if chasing else "the top eigenvector u₁"
    return Scene(
        Row(
            [
                Plane(marks, Axis(LOW[0], HIGH[0], "x₁"), Axis(LOW[1], HIGH[1], "x₂"), weight=1.7),
                Chart(trade, degrees, Axis(0, 1.18 * total), title="Mean square"),
            ]
        ),
        caption=angle.text(
            "At {:.0f}° the line keeps {:.0%} of the spread and loses the rest. "
            f"It keeps most, and loses least, at {best:.0f}°: along {top}.",
            ANGLES,
            kept / total,
        ),
        formula=[
            CENTRED if centred else UNCENTRED,
            angle.text(r"\model{{{:.2f}}}+\residual{{{:.2f}}}={:.2f}", kept, lost, kept + lost),
        ],
        readouts=[
            Readout("Kept", angle.text("{:.2f}", kept), "model", angle.each(kept / total)),
            Readout("Lost", angle.text("{:.2f}", lost), "residual", angle.each(lost / total)),
            Readout("Score: share of the best", angle.text("{:.1%}", score), "truth"),
        ],
    )
