"""What the Plotly charts share: their look, and text that Plotly will not read as HTML."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, TypeAlias

from latent_lab.stage import Figure
from latent_lab.theme import SOURCES

Trace: TypeAlias = dict[str, Any]

_ROLES = (*SOURCES, "truth", "model", "latent", "residual", "data", "ink")
PALETTE = tuple(f"var(--{role})" for role in _ROLES)


def plain(text: str, most: int = 60) -> str:
    """A visitor's text for a chart. A long one loses its middle, as ends tell names apart."""
    if len(text) > most:
        text = f"{text[: most - 7]}…{text[-6:]}"
    return escape(text, quote=False)


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": plain(title), "standoff": 6},
        "color": "var(--muted)",
        "gridcolor": "var(--ink)/0.07",
        "zerolinecolor": "var(--ink)/0.25",
        "automargin": True,
        **more,
    }


def named_axis(names: Iterable[str], most: int = 36, **more: Any) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2 and so on."""
    texts = [plain(name, most) for name in names]
    ticks = {"tickvals": list(range(len(texts))), "ticktext": texts, "tickfont": {"size": 12}}
    bare = {"showgrid": False, "zeroline": False, "fixedrange": True, "color": "var(--ink)"}
    return axis() | ticks | bare | more


def figure(title: str, traces: Sequence[Trace], **layout: Any) -> Figure:
    usual: Mapping[str, Any] = {
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": sum("name" in trace for trace in traces) > 1,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemsizing": "constant",
        },
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "var(--paper)", "font": {"color": "var(--ink)"}},
        "modebar": {
            "bgcolor": "var(--paper)/0",
            "color": "var(--muted)",
            "activecolor": "var(--model)",
            "remove": ["select", "lasso", "zoomin", "zoomout", "autoscale"],
        },
    }
    return Figure(traces, {**usual, **layout}, title=title)
