"""The columns: their loadings, how much of each is explained, and the correlations left over."""

from collections.abc import Sequence

import numpy as np

from latent_core.arrays import Array, Indices
from latent_lab.stage import Figure
from latent_lab.table.analysis import Analysis
from latent_lab.table.background import channel_positions
from latent_lab.table.charts import PALETTE, Trace, axis, figure, named_axis, plain

MOST_NAMED = 30
MOST_IN_KEY = 16
MOST_CURVES = 5
SALIENT = 0.3
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def strongest(matrix: Array, most: int = MOST_NAMED) -> Indices:
    """As many rows as can be named on an axis: those with the largest entries, in their order."""
    return np.sort(np.argsort(-np.abs(matrix).max(axis=1), kind="stable")[:most])


def by_component(loadings: Array, most: int = MOST_NAMED) -> Indices:
    """The strongest columns, grouped by where they load most."""
    shown = strongest(loadings, most)
    sizes = np.abs(loadings[shown])
    return shown[np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))]


def loadings_heatmap(analysis: Analysis, *, grouped: bool) -> Figure:
    loadings = analysis.fit.loadings
    shown = by_component(loadings) if grouped else strongest(loadings)
    names = [analysis.data.columns[i] for i in shown]
    return _heatmap(loadings[shown], names, analysis.names, np.abs(loadings).max())


def axes_key(analysis: Analysis, shown: Sequence[int]) -> Figure:
    """What the axes of a plot of scores mean: their curves, or the columns that load most."""
    loadings, columns = analysis.fit.loadings[:, shown], analysis.data.columns
    names = [analysis.names[j] for j in shown]
    if channel_positions(columns) is not None:
        return _along_columns(columns, dict(zip(names, loadings.T, strict=True)), "Loading")
    leading = by_component(loadings, MOST_IN_KEY)
    limit = np.abs(loadings).max()
    return _heatmap(loadings[leading], [columns[i] for i in leading], names, limit)


def residual_heatmap(columns: Sequence[str], residuals: Array) -> Figure:
    shown = strongest(residuals)
    names = [columns[i] for i in shown]
    limit = max(0.1, np.abs(residuals).max())
    return _heatmap(residuals[np.ix_(shown, shown)], names, names, limit)


def loading_curves(analysis: Analysis) -> Figure:
    curves = {name: analysis.fit.loadings[:, j] for j, name in enumerate(analysis.names)}
    return _along_columns(
        analysis.data.columns, dict(list(curves.items())[:MOST_CURVES]), "Loading"
    )


def explained_chart(analysis: Analysis) -> Figure:
    columns, explained = analysis.data.columns, analysis.fit.explained
    title = "Share of the column's variance explained"
    if len(columns) > MOST_NAMED:
        return _along_columns(columns, {"explained": explained}, title)
    bars = {
        "type": "bar", "orientation": "h", "x": explained, "y": np.arange(len(columns)),
        "marker": {"color": "var(--model)/0.75"}, "hovertemplate": "%{x:.1%}<extra></extra>",
    }  # fmt: skip
    across = axis(title, range=[0, 1], tickformat=".0%", fixedrange=True)
    return figure("", [bars], xaxis=across, yaxis=named_axis(columns, autorange="reversed"))


def path_diagram(analysis: Analysis, correlations: Array) -> Figure:
    """Factors on the left, with a line to each column that loads on them and arcs between them."""
    shown = by_component(analysis.fit.loadings)
    loadings, (d, k) = analysis.fit.loadings[shown], (len(shown), len(analysis.names))
    heights = (np.arange(k) + 0.5) * d / k - 0.5
    traces, labels = [], []

    def connect(x: Array, y: Array, value: float, label_at: int) -> None:
        colour = "var(--model)" if value > 0 else "var(--residual)"
        line = {"color": f"{colour}/0.7", "width": 4 * abs(value)}
        dash = {"dash": "solid" if value > 0 else "dash"}
        traces.append({"x": x, "y": y, "mode": "lines", "line": line | dash, "hoverinfo": "skip"})
        text = {"text": f"{value:.2f}".replace("-", "−"), "font": {"size": 11, "color": colour}}
        place = {"x": x[label_at], "y": y[label_at], "showarrow": False, "borderpad": 0}
        labels.append(text | place | {"bgcolor": "var(--paper)"})

    for i, j in np.argwhere(np.abs(loadings) >= SALIENT).tolist():
        is_main = j == np.abs(loadings[i]).argmax()
        connect(
            np.linspace(0, 1, 15),
            np.linspace(heights[j], i, 15),
            loadings[i, j],
            13 if is_main else 10,
        )
    turn = np.linspace(0, np.pi, 21)
    for a, b in np.argwhere(np.triu(np.abs(correlations) >= 0.1, 1)).tolist():
        y = heights[a] + (heights[b] - heights[a]) * (1 - np.cos(turn)) / 2
        connect(-(0.12 + 0.3 * (b - a) / k) * np.sin(turn), y, correlations[a, b], 10)
    box = {"bgcolor": "var(--paper)", "bordercolor": "var(--latent)", "borderwidth": 2}
    labels += [
        {"x": 0, "y": y, "text": plain(name, 20), "showarrow": False, "borderpad": 5, **box}
        for name, y in zip(analysis.names, heights, strict=True)
    ]
    names = [analysis.data.columns[i] for i in shown]
    return figure(
        "", traces or [{"x": [], "y": []}], annotations=labels,
        xaxis={"visible": False, "range": [-0.45, 1], "fixedrange": True},
        yaxis=named_axis(names, side="right", range=[d - 0.4, -0.6]),
    )  # fmt: skip


def _heatmap(values: Array, down: Sequence[str], across: Sequence[str], limit: float) -> Figure:
    scale = [[0, "var(--residual)/0.7"], [0.5, "var(--paper)/0.7"], [1, "var(--model)/0.7"]]
    is_numbered = len(across) <= 12
    trace = {
        "type": "heatmap", "z": values, "zmin": -limit, "zmax": limit, "colorscale": scale,
        "xgap": 2, "ygap": 1, "showscale": not is_numbered, "colorbar": {"thickness": 12},
        "texttemplate": ("%{z:.2f}" if 0.1 <= limit < 100 else "%{z:.2g}") * is_numbered,
        "textfont": {"color": "var(--ink)", "size": 12 if len(down) > 16 else 14},
        "hovertext": [[f"{plain(row)}, {plain(column)}" for column in across] for row in down],
        "hovertemplate": "%{hovertext}: %{z:.3g}<extra></extra>",
    }  # fmt: skip
    top = named_axis(across, 16, side="top")
    return figure("", [trace], xaxis=top, yaxis=named_axis(down, autorange="reversed"))


def _along_columns(columns: tuple[str, ...], curves: dict[str, Array], title: str) -> Figure:
    positions = channel_positions(columns)
    names = [plain(name) for name in columns] if positions is None else []
    traces: list[Trace] = [
        {
            "x": np.arange(1, len(columns) + 1) if positions is None else positions, "y": values,
            "name": plain(name), "mode": "lines", "text": names,
            "line": {"color": PALETTE[j], "width": 1.5, "dash": DASHES[j]},
            "hovertemplate": ("%{text}" if names else "%{x}") + ": %{y:.3g}<extra></extra>",
        }
        for j, (name, values) in enumerate(curves.items())
    ]  # fmt: skip
    across = axis("Column, in the file's order" if positions is None else "Channel", zeroline=False)
    return figure("", traces, xaxis=across, yaxis=axis(title))
