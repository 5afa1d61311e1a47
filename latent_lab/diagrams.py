"""Two pictures of loadings: a heatmap and a path diagram."""

from collections.abc import Sequence

import numpy as np

from latent_core.arrays import Array
from latent_lab import tex
from latent_lab.figures import curve
from latent_lab.stage import Arrow, Axis, Bars, Chart, Frames, Image, Label, Mark, Points
from latent_lab.stage.frames import Text
from latent_lab.stage.marks import Side

LONGEST_NAME = 22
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
    noise: Array | Frames | None = None,
    title: Text = "",
) -> Chart:
    """One row for each variable and one column for each factor. `noise` (d×1) adds a column.

    Names are drawn as plain text, so they may be a visitor's. It reads well up to about 20 rows.
    """
    d, k = np.shape(loadings.values if isinstance(loadings, Frames) else loadings)[-2:]
    marks: list[Mark] = [
        Bars(k / 2, d, width=k + 4, role="paper"),  # hides the grid, which would cross the numbers
        Image(loadings, (0, 0, k, d), role="model", digits=2, name="loadings"),
    ]
    columns = [(j + 0.5, name) for j, name in enumerate(numbered("z", k))]
    if noise is not None:
        marks.append(Image(noise, (k + 0.2, 0, k + 1.2, d), role="muted", digits=2, name="noise"))
        columns.append((k + 0.7, "noise"))
    rows = [(d - i - 0.5, short(name)) for i, name in enumerate(names)]
    x = Axis(0, columns[-1][0] + 0.5, ticks=columns)
    return Chart(marks, x, Axis(0, d, ticks=rows), title=title)


def path_diagram(w: Array, noise: Array, *, limit: float, title: Text) -> Chart:
    """One factor and a few sensors. Arrows are thickest at ±`limit`, and dashed if negative."""

    def width(size: float) -> float:
        return 0.75 + 3.25 * min(abs(size) / limit, 1)

    factor, gap = np.array([0.1, 0.5]), np.array([0.065, 0])
    sensors = curve(0.6, 1 - (np.arange(len(w)) + 0.5) / len(w))
    marks: list[Mark] = []
    for at, loading, variance in zip(sensors, w.tolist(), noise.tolist(), strict=True):
        end, far = at - gap, curve(0.95, at[1])
        side: Side = "above" if at[1] >= factor[1] else "below"
        marks += [
            Arrow(factor, end, role="model", width=width(loading), dashed=loading < 0, name="path"),
            Label((factor + end) / 2, tex.number(loading), role="model", side=side),
            Arrow(far, at + gap, role="residual", width=width(variance**0.5)),
            Label(far - gap * 1.5, tex.number(variance), role="residual", side="above"),
        ]
    names = zip([factor, *sensors], ["z", *numbered("x", len(w))], strict=True)
    marks += [
        Points(factor, role="latent", size=17),
        Points(sensors, shape="square", size=15),
        *(Label(at, name, role="paper") for at, name in names),
    ]
    return Chart(marks, Axis(0, 1, ticks=()), Axis(0, 1, ticks=()), title=title)
