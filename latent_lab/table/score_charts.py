"""The rows, placed by their scores: on a plane, in space, or one after another."""

from typing import Any

import numpy as np
import pandas as pd

from latent_core.arrays import Array, Indices
from latent_core.io import Table
from latent_lab.stage import Figure
from latent_lab.table.analysis import Analysis
from latent_lab.table.background import MOST_GROUPS, are_codes
from latent_lab.table.charts import PALETTE, Trace, axis, figure, named_axis, plain
from latent_lab.table.measurements import at_most

MOST_POINTS = 3000
MOST_ARROWS = 15
LONGEST_ARROW_NAME = 22
MOST_TRACKS = 8
SYMBOLS = ("circle", "square", "diamond", "cross", "circle-open", "square-open", "diamond-open")
LEFT_OVER = ("(blank)", "(other)")
HOVER = "%{text}<br>%{x:.3g}, %{y:.3g}"


def row_labels(table: Table, rows: Indices) -> list[str]:
    """Each row's first few labels."""
    labels = table.labels.iloc[rows, :3].fillna("").to_numpy().tolist()
    return [" · ".join(filter(None, texts)) for texts in labels]


def score_plane(
    analysis: Analysis, across: int, up: int, colour: str | None, *, arrows: bool
) -> Figure:
    rows = at_most(analysis.rows, MOST_POINTS)
    at = analysis.scores(rows)[:, [across, up]]
    traces = _points(analysis.data.table, rows, at, colour)
    drawn = _arrows(analysis, [across, up], at) if arrows else []
    # Left to itself, Plotly shrinks the cloud to a dot to fit long names on a narrow screen.
    reach = 1.4 * np.abs(at[:, 0]).max()
    width = {"range": [-reach, reach]} if drawn else {}
    return figure(
        "", traces, annotations=drawn, xaxis=axis(_title(analysis, across), **width),
        yaxis=axis(_title(analysis, up), scaleanchor="x"),
    )  # fmt: skip


def score_space(analysis: Analysis, across: int, up: int, back: int, colour: str | None) -> Figure:
    shown = [across, back, up]
    rows = at_most(analysis.rows, MOST_POINTS)
    traces = _points(analysis.data.table, rows, analysis.scores(rows)[:, shown], colour)
    scene: dict[str, Any] = {
        f"{letter}axis": {
            "title": {"text": plain(analysis.names[j], 20)},
            "color": "var(--muted)",
            "gridcolor": "var(--muted)",
            "gridwidth": 1,
            "nticks": 5,
            "zeroline": False,
            "showspikes": False,
            "tickfont": {"size": 11},
        }
        for letter, j in zip("xyz", shown, strict=True)
    }
    camera = {"eye": {"x": 1.1, "y": -1.5, "z": 0.7}, "center": {"x": 0, "y": 0, "z": -0.2}}
    return figure("", traces, scene=scene | {"aspectmode": "cube", "camera": camera})


def score_tracks(analysis: Analysis, colour: str | None) -> Figure:
    """Each score against the row's place in the file, which shows signals, drift and batches."""
    table, rows = analysis.data.table, analysis.rows[:MOST_POINTS]
    scores, places = analysis.scores(rows)[:, :MOST_TRACKS], table.row_numbers[rows]
    across = axis("Row of the file", zeroline=False)
    if scores.shape[1] == 1:
        traces = _points(table, rows, np.column_stack([places, scores]), colour)
        return figure("", traces, xaxis=across, yaxis=axis(_title(analysis, 0)))
    heights = 0.48 * scores / np.maximum(np.abs(scores).max(axis=0), 1e-300)
    traces = [
        {
            "x": places, "y": j - heights[:, j], "customdata": scores[:, j], "mode": "lines",
            "line": {"color": PALETTE[j], "width": 1},
            "hovertemplate": "row %{x}: %{customdata:.3g}<extra></extra>",
        }
        for j in range(scores.shape[1])
    ]  # fmt: skip
    down = named_axis(analysis.names[:MOST_TRACKS], autorange="reversed")
    return figure("", traces, xaxis=across, yaxis=down)


def _title(analysis: Analysis, j: int) -> str:
    return f"{analysis.names[j]} ({analysis.fit.shares[j]:.1%})"


def _points(table: Table, rows: Indices, at: Array, colour: str | None) -> list[Trace]:
    named = zip(table.row_numbers[rows].tolist(), row_labels(table, rows), strict=True)
    texts = np.array([f"<b>row {row}</b> {plain(label)}" for row, label in named], dtype=object)
    is_space = at.shape[1] == 3
    size = (8 if len(rows) < 400 else 5) * (0.55 if is_space else 1)

    def trace(chosen: Any, marker: dict[str, Any], **more: Any) -> Trace:
        return {
            "type": "scatter3d" if is_space else "scatter",
            "mode": "markers",
            **dict(zip("xyz", at[chosen].T, strict=False)),
            "text": texts[chosen].tolist(),
            "hovertemplate": HOVER + ", %{z:.3g}" * is_space + "<extra></extra>",
            "marker": {"size": size, "opacity": 1 if is_space else 0.75, **marker},
            **more,
        }

    if colour is None:
        return [trace(slice(None), {"color": "var(--data)"})]
    if colour in table.columns:
        values = table.values[rows, table.columns.index(colour)]
        known = ~np.isnan(values)
        if not are_codes(values):
            bar = {"title": {"text": plain(colour, 30), "side": "right"}, "thickness": 12}
            shades = {"color": values[known], "colorscale": "Viridis", "colorbar": bar}
            return [trace(known, shades), trace(~known, {"color": "var(--muted)/0.4"})]
        groups = pd.Series(values).map(lambda code: f"{colour} {code:g}").where(known, "")
    else:
        groups = table.labels[colour].iloc[rows].fillna("")
    groups = groups.replace("", "(blank)")
    if groups.nunique() > MOST_GROUPS:
        groups = groups.where(
            groups.isin(groups.value_counts().index[: MOST_GROUPS - 1]), "(other)"
        )
    return [
        trace(
            (groups == name).to_numpy(dtype=bool),
            {"color": PALETTE[i], "symbol": SYMBOLS[i % len(SYMBOLS)]},
            name=plain(name, 24),
        )
        for i, name in enumerate(sorted(set(groups), key=lambda name: (name in LEFT_OVER, name)))
    ]


def _arrows(analysis: Analysis, shown: list[int], at: Array) -> list[dict[str, Any]]:
    """The longest loadings, stretched to the cloud. A label steps aside from those before it."""
    tips = analysis.fit.loadings[:, shown]
    reach = np.abs(at).max(axis=0)
    if not (reach.all() and tips.any()):
        return []
    tips = tips * 0.95 / (np.abs(tips) / reach).max()
    line = max(reach[1], reach[0] / 2) / 11  # about the height of a line of text
    ink = "var(--ink)"
    drawn: list[dict[str, Any]] = []
    taken: list[tuple[float, float, float]] = []
    for i in np.argsort(-np.hypot(*tips.T))[:MOST_ARROWS]:
        (x, y), name = tips[i].tolist(), analysis.data.columns[i]
        start = {"ax": 0, "ay": 0, "axref": "x", "ayref": "y"}
        look = {"arrowcolor": f"{ink}/0.55", "arrowwidth": 1.2, "arrowhead": 2}
        drawn.append({"x": x, "y": y, "text": "", **start, **look})
        width = 0.45 * line * min(len(name), LONGEST_ARROW_NAME)
        left = x if x > 0 else x - width
        beside = [other for start, end, other in taken if start < left + width and left < end]
        spots = [y + lines * line for lines in (0, 0.5, -0.5, 1, -1, 1.5, -1.5)]
        free = [spot for spot in spots if all(abs(spot - other) > 0.95 * line for other in beside)]
        label = {"text": plain(name, LONGEST_ARROW_NAME), "font": {"size": 13, "color": ink}}
        label["bgcolor"] = "var(--paper)/0.7"
        if free:
            taken.append((left, left + width, free[0]))
            place = {"x": x, "y": free[0], "xanchor": "left" if x > 0 else "right"}
            drawn.append({**place, **label, "showarrow": False, "borderpad": 0})
        else:
            del drawn[-1]  # an arrow without a name says nothing
    return drawn
