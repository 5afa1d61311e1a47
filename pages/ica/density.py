"""Stretch or shear a uniform source, and see what its density must do to keep a total of 1."""

import numpy as np

from latent_core.arrays import Array
from latent_core.sources import mix
from latent_core.textbook.ica import log_density
from latent_core.textbook.ica_volume import heights, volume
from latent_lab import tex
from latent_lab.figures import curve
from latent_lab.stage import (
    Arrow,
    Axis,
    Chart,
    Column,
    Controls,
    Label,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Segments,
)
from latent_lab.stage.frames import Numbers, Text

CODE = (volume, heights, log_density)
STRETCHES = np.linspace(0.6, 3, 49)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
LOW, HIGH = (-0.4, -0.4), (1.9, 1.9)
BINS = 10
FLATTEST = 0.005


def draw(ui: Controls) -> Scene:
    shape = ui.choice("shape", "The source", {"line": "Stretch a line", "square": "Shear a square"})
    return stretch(ui) if shape == "line" else shear(ui)


def stretch(ui: Controls) -> Scene:
    s = ui.rng().uniform(size=4000)
    a = ui.scrubber("stretch", "Stretch A", STRETCHES, 2, text="{:.2f}")
    guess, true = np.transpose([heights(np.array([[each]])) for each in STRETCHES])
    tops, edges = np.histogram(s, BINS, (0, 1), density=True)
    bars = np.array([steps(tops / each, edges * each) for each in STRETCHES])
    marks: list[Mark] = [
        Path(a.each(bars), width=1, fill=0.3, opacity=0.7, legend="histogram of x"),
        *boxes(a.each(box(STRETCHES, guess)), a.each(box(STRETCHES, true))),
        a.handle(curve(STRETCHES, true), "The stretch"),
    ]
    few = np.linspace(0, 1, 21)
    landed = a.each(curve(STRETCHES[:, None] * few, 0))
    carried: list[Mark] = [
        Segments(curve(few, 1), landed, opacity=0.5),
        Points(curve(few, 1), role="source1"),
        Points(landed),
    ]
    along, lanes = Axis(-0.1, 3.2), Axis(-0.2, 1.2, ticks=[(1, "s"), (0, "x")])
    return Scene(
        Column(
            [
                Chart(marks, along, Axis(0, 1.85), title="Density of x = As", weight=2.6),
                Chart(
                    carried, along, lanes, title="Evenly spaced values of s, and where they land"
                ),
            ]
        ),
        caption=a.each([verdict("length", each) for each in STRETCHES]),
        formula=[
            r"\model{p_x(x)}=\residual{p_s(Bx)}\,|B|",
            a.text(
                r"\model{{{:.2f}}}=\residual{{{:.0f}}}\times\tfrac1{{{:.2f}}}",
                true,
                guess,
                STRETCHES,
            ),
        ],
        readouts=totals(a.text("{:.2f}", guess * STRETCHES), a.text("{:.2f}", true * STRETCHES)),
    )


def shear(ui: Controls) -> Scene:
    s = ui.rng().uniform(size=(500, 2))
    first, one = ui.handle("a1", "Column 1", (1.7, 0.4), low=LOW, high=HIGH, role="source1")
    second, two = ui.handle("a2", "Column 2", (0.8, 1.6), low=LOW, high=HIGH, role="source2")
    ui.button("Shear without stretching", a1=(1, 0), a2=(1.5, 1))
    A = np.column_stack([first, second])
    area = volume(A)
    plane: list[Mark] = [
        Path(SQUARE, role="muted", dashed=True, width=1.5, legend="s: the unit square"),
        Path(mix(SQUARE, A), role="model", fill=0.12, width=2, legend="x = As"),
        Points(mix(s, A), size=2, opacity=0.6),
        Arrow((0, 0), first, role="source1"),
        Label(first + np.array([0.15, -0.15]), "a₁", role="source1", side="right", size=1.1),
        Arrow((0, 0), second, role="source2"),
        Label(second + np.array([-0.15, 0.15]), "a₂", role="source2", side="left", size=1.1),
        one,
        two,
    ]
    marks: list[Mark] = []
    caption = "The square is all but flat. At an area of 0, A has no inverse, and x no density."
    numbers, readouts = r"|\det A|=0.00", totals("–", "–")
    if area >= FLATTEST:
        guess, true = heights(A)
        marks, caption = boxes(box(area, guess), box(area, true)), verdict("area", area)
        numbers = rf"\model{{{true:.2f}}}=\residual{{{guess:.0f}}}\times\tfrac1{{{area:.2f}}}"
        readouts = totals(tex.number(guess * area), tex.number(true * area))
    return Scene(
        Row(
            [
                Plane(plane, Axis(-0.8, 3.8, "x₁"), Axis(-0.8, 3.8, "x₂"), weight=1.4),
                Chart(marks, Axis(0, 4.5, "area covered, |det A|"), Axis(0, 2.3, "density")),
            ]
        ),
        caption=caption,
        formula=[r"\model{p_x(x)}=\residual{p_s(Bx)}\,|\det B|", numbers],
        readouts=readouts,
    )


def box(width: Array | float, height: Array | float) -> Array:
    return np.asarray(SQUARE * curve(width, height)[..., None, :])


def steps(tops: Array, edges: Array) -> Array:
    """The outline of a histogram's bars."""
    return np.concatenate(box(np.diff(edges), tops) + curve(edges[:-1], 0)[:, None])


def boxes(guess: Numbers, true: Numbers) -> list[Mark]:
    return [
        Path(guess, role="residual", dashed=True, fill=0.06, legend="without |det B|"),
        Path(true, role="model", width=3, fill=0.12, legend="with |det B|"),
    ]


def totals(guess: Text, true: Text) -> list[Readout]:
    return [
        Readout("Total without |det B|", guess, "residual"),
        Readout("Total with |det B|", true, "model"),
    ]


def verdict(measure: str, size: float) -> str:
    if abs(size - 1) < 0.005:
        return f"This A keeps the {measure} at 1, so |det B| = 1 and the factor changes nothing."
    return (
        f"The samples cover {size:.2f} times the {measure}, so a density of 1 would total "
        f"{size:.2f}. The factor |det B| = {1 / size:.2f} puts that right."
    )
