"""Two pictures of a loadings matrix (d×k): a heatmap and a path diagram.

Names are drawn as plain text, so they may be a visitor's. Both read well up to about 20 rows.
"""

from collections.abc import Sequence

import numpy as np

from latent_core.arrays import Array
from latent_lab import tex
from latent_lab.figures import curve
from latent_lab.stage import Arrow, Axis, Bars, Chart, Frames, Image, Label, Mark, Points
from latent_lab.stage.frames import Text
from latent_lab.stage.marks import Side
from latent_lab.theme import Role

LONGEST_NAME = 22
MOST_NUMBERED_ARROWS = 8
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(letter: str, count: int) -> list[str]:
    """Names such as z₁, z₂, z₃."""
    return [letter + str(i + 1).translate(_SUBSCRIPTS) for i in range(count)]


def short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def loadings_heatmap(
    names: Sequence[str],
    loadings: Array | Frames,
    *,
    factors: Sequence[str] = (),
    noise: Array | Frames | None = None,
    limit: float = 1,
    title: Text = "",
    weight: float = 1,
) -> Chart:
    """One row for each variable and one column for each factor. `noise` (d×1) adds a column."""
    d, k = np.shape(loadings.values if isinstance(loadings, Frames) else loadings)[-2:]
    marks: list[Mark] = [
        Bars(k / 2, d, width=k + 4, role="paper"),  # hides the grid, which would cross the numbers
        Image(loadings, (0, 0, k, d), limit=limit, role="model", digits=2, name="loadings"),
    ]
    columns = [(j + 0.5, short(name)) for j, name in enumerate(factors or numbered("z", k))]
    if noise is not None:
        marks.append(Image(noise, (k + 0.2, 0, k + 1.2, d), role="muted", digits=2, name="noise"))
        columns.append((k + 0.7, "noise"))
    rows = [(d - i - 0.5, short(name)) for i, name in enumerate(names)]
    x = Axis(0, columns[-1][0] + 0.5, ticks=columns)
    return Chart(marks, x, Axis(0, d, ticks=rows), title=title, weight=weight)


def path_diagram(
    names: Sequence[str],
    loadings: Array,
    *,
    factors: Sequence[str] = (),
    noise: Array | None = None,
    smallest: float = 0.0,
    limit: float = 1,
    title: Text = "",
    weight: float = 1,
) -> Chart:
    """Arrows from factors to variables: thickest at ±`limit`, and dashed if negative.

    Loadings below `smallest` in size are left out. `noise` (d) adds an arrow from the other side
    of each variable; it needs names as short as x₁, which then stand inside their boxes.
    """
    d, k = loadings.shape
    middle = 0.6 if noise is not None else 0.56
    sources = curve(0.1, 1 - (np.arange(k) + 0.5) / k)
    targets = curve(middle, 1 - (np.arange(d) + 0.5) / d)
    box = 15 if noise is not None else 5
    gap = np.array([0.004 * box + 0.005, 0])
    drawn = np.argwhere(np.abs(loadings) >= smallest)

    marks: list[Mark] = []
    for i, j in drawn:
        value, start, end = loadings[i, j], sources[j], targets[i] - gap
        role: Role = "model" if value >= 0 or noise is not None else "residual"
        width = 0.75 + 3.25 * min(abs(value) / limit, 1)
        marks.append(Arrow(start, end, role=role, width=width, dashed=bool(value < 0), name="path"))
        if len(drawn) <= MOST_NUMBERED_ARROWS:
            side: Side = "above" if end[1] >= start[1] else "below"
            marks.append(Label((start + end) / 2, tex.number(value), role=role, side=side))
    marks += [
        Points(sources, role="latent", size=17),
        Points(targets, shape="square", size=box),
    ]
    for at, name in zip(sources, factors or numbered("z", k), strict=True):
        if len(name) <= 3:
            marks.append(Label(at, name, role="paper"))
        else:
            marks.append(Label(at - (0, 0.05), short(name), role="latent", side="below"))
    for i, (at, name) in enumerate(zip(targets, names, strict=True)):
        if noise is None:
            marks.append(Label(at + gap / 2, short(name), role="ink", side="right", size=0.9))
            continue
        far = curve(0.95, at[1])
        width = 0.75 + 3.25 * min(np.sqrt(noise[i]) / limit, 1)
        marks += [
            Label(at, name, role="paper"),
            Arrow(far, at + gap, role="residual", width=width),
            Label(far - gap * 1.5, tex.number(noise[i]), role="residual", side="above"),
        ]
    return Chart(marks, Axis(0, 1, ticks=()), Axis(0, 1, ticks=()), title=title, weight=weight)
