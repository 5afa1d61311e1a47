"""The whole analysis as one HTML file, which needs no network and is forbidden to use one."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
from plotly.offline import get_plotlyjs

from latent_lab.stage import Controls, Figure
from latent_lab.table.analysis import Analysis
from latent_lab.table.background import stray_answers, worded_answers
from latent_lab.table.markup import Reading, doubts, listings_html, readings_html
from latent_lab.table.preview import set_aside
from latent_lab.table.readings import methods
from latent_lab.table.settings import MODEL_NAMES
from latent_lab.table.views import View
from latent_lab.table.workspace import Source
from latent_lab.theme import COLOURS, WEB

POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)
DRAW = """
for (const chart of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(chart.dataset.figure);
  Plotly.newPlot(chart, data, { ...layout, font: { family: "sans-serif", size: 13 } }, {
    responsive: true, displaylogo: false, showSendToCloud: false,
    toImageButtonOptions: { format: "svg", filename: "figure", width: null, height: null },
  });
}
"""


def html_report(source: Source, analysis: Analysis, views: Mapping[str, View]) -> str:
    table, name = analysis.data.table, MODEL_NAMES[analysis.settings.model]
    title = escape(f"{name[0].upper()}{name[1:]} of {source.name}")
    credit = [Reading(f"Source: {source.sample.credit}")] if source.sample else []
    warnings = [
        *worded_answers(table),
        *stray_answers(table, analysis.data.columns),
        *analysis.notes,
    ]
    opening = [*methods(analysis), *doubts(warnings), *map(Reading, table.notes), *credit]
    body = (
        f"<h1>{title}</h1><p>Made with Latent Lab. Point at a figure to save it as SVG.</p>"
        f"<h2>Methods</h2>{readings_html(opening, links=False)}"
        + listings_html(set_aside(table, analysis.data.columns))
        + "".join(f"<h2>{escape(heading)}</h2>{_view(view)}" for heading, view in views.items())
    )
    colours = "".join(f"--{role}:{light};" for role, (light, _) in COLOURS.items())
    style = (WEB / "css" / "table.css").read_text(encoding="utf-8")
    return (
        '<!doctype html><html lang="en-GB"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>:root{{{colours}}}{style}</style></head>"
        f'<body class="table-report">{body}'
        f"<script>{get_plotlyjs()}</script><script>{DRAW}</script></body></html>"
    )


def _view(view: View) -> str:
    figures = ""
    for state in view.reported:
        scene = view.draw(Controls(state))
        charts = "".join(_chart(part) for part in scene.parts() if isinstance(part, Figure))
        figures += f"<figure>{charts}<figcaption>{escape(str(scene.caption))}</figcaption></figure>"
    return figures + readings_html(view.readings, links=False) + listings_html(view.listings)


def _chart(chart: Figure) -> str:
    described = json.dumps(_printable({"data": chart.data, "layout": chart.layout}))
    title = f"<h3>{escape(str(chart.title))}</h3>" if chart.title else ""
    return f'{title}<div data-figure="{escape(described)}"></div>'


def _printable(part: Any, field: str = "") -> Any:
    """Lists for arrays, and the light theme's colours for the names of roles."""
    if isinstance(part, Mapping):
        return {key: _printable(value, key) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_printable(each, field) for each in part]
    if isinstance(part, np.ndarray | np.generic):
        return part.tolist()
    if "color" in field and (role := re.fullmatch(r"var\(--(\w+)\)(?:/(.+))?", str(part))):
        light = {str(name): pair[0] for name, pair in COLOURS.items()}[role[1]]
        return "rgba({},{},{},{})".format(*bytes.fromhex(light[1:]), role[2] or 1)
    return part
