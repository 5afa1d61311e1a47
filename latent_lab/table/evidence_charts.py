"""The evidence on k and on the choice of model."""

import numpy as np

from latent_core import CrossValidation, ParallelAnalysis
from latent_core.arrays import Array, Indices, Mask
from latent_lab.stage import Figure
from latent_lab.table.charts import Trace, axis, figure, named_axis
from latent_lab.table.evidence import BASELINE, Comparison

HOVER = "%{x}: %{y:.3f}<extra></extra>"


def scree_chart(found: ParallelAnalysis) -> Figure:
    count = min(len(found.observed), max(15, found.k + 5))
    places = np.arange(1, count + 1)
    observed = _dots(places, found.observed[:count], places <= found.k) | {"name": "your data"}
    noise = {
        "x": places, "y": found.thresholds[:count], "name": "noise", "mode": "lines",
        "line": {"color": "var(--residual)", "dash": "dash"}, "hovertemplate": HOVER,
    }  # fmt: skip
    return figure(
        "Scree plot with parallel analysis", [observed, noise],
        xaxis=axis("Component", dtick=1 + count // 12, zeroline=False),
        yaxis=axis("Eigenvalue of the correlations", rangemode="tozero"),
        legend={"x": 1, "y": 1, "xanchor": "right"},
    )  # fmt: skip


def validation_chart(found: CrossValidation, model: str) -> Figure:
    dots = _dots(found.ks, found.log_likelihoods, found.ks == found.k)
    errors = {"array": found.standard_errors, "color": "var(--muted)", "thickness": 1}
    return figure(
        f"Held-out likelihood of {model}", [dots | {"error_y": errors}],
        xaxis=axis("k", dtick=1, zeroline=False), yaxis=axis("Log-likelihood per row"),
    )  # fmt: skip


def comparison_chart(found: Comparison) -> Figure:
    gains = found.log_likelihoods - found.log_likelihoods[found.models.index(BASELINE)]
    colours = np.where(gains == gains.max(), "var(--model)/0.75", "var(--data)/0.5").tolist()
    bars = {
        "type": "bar", "orientation": "h", "x": gains, "y": np.arange(len(gains)), "width": 0.5,
        "marker": {"color": colours},
        "error_x": {"array": found.standard_errors, "color": "var(--ink)", "thickness": 1},
        "hovertemplate": "%{x:.3f}<extra></extra>",
    }  # fmt: skip
    return figure(
        "", [bars], xaxis=axis("Held-out log-likelihood gained per row"),
        yaxis=named_axis(found.models, autorange="reversed") | {"tickfont": {"size": 14}},
    )  # fmt: skip


def _dots(x: Indices, y: Array, chosen: Mask) -> Trace:
    marker = {"size": 10, "symbol": np.where(chosen, "circle", "circle-open").tolist()}
    return {
        "x": x, "y": y, "mode": "lines+markers", "hovertemplate": HOVER,
        "line": {"color": "var(--model)", "width": 1.5}, "marker": marker,
    }  # fmt: skip
