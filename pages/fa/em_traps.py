"""Four ways for EM to go wrong, each beside a run that goes right."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.gaussian import mean_log_likelihood
from latent_core.textbook.em import MStep, e_step, m_step, m_step_without_v, run_em
from latent_lab import datasets
from latent_lab.diagrams import numbered
from latent_lab.figures import curve
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Column,
    Controls,
    Mark,
    Path,
    Points,
    Readout,
    Row,
    Scene,
)
from latent_lab.work import shared

CODE = (e_step, m_step, m_step_without_v)
TRAPS = {
    "zero": "A start at W = 0",
    "no-v": "Leaving V out",
    "heywood": "A Heywood case",
    "optima": "Two peaks, in real data",
}
NAMES = {  # the trapped run, the other, and what the large chart follows
    "zero": ("from W = 0", "from W = 0.001", "Length of W"),
    "no-v": ("without V", "with V", "Smallest noise variance"),
    "heywood": (".8, .8, .5", ".8, .8, .75", "Smallest noise variance, for correlations"),
    "optima": ("worst start", "best start", "Misfit, from 16 starts"),
}
CAPTIONS = {
    "zero": "At W = 0 the data say nothing about z, so M returns W = 0 for ever. The faintest "
    "nudge escapes.",
    "no-v": "Without V, z is taken to be known. It turns into a copy of one sensor, whose noise "
    "collapses, and the fit ends up worse.",
    "heywood": "An exact fit to .8, .8, .5 needs ψ₁ = −0.28. EM crawls towards ψ₁ = 0: ten times "
    "the work for a tenth of the distance.",
    "optima": "Five factors for 13 measurements of 178 wines. Every run only climbs, but they stop "
    "on different peaks, with different noise.",
}
FORMULAS = {
    "zero": r"W=0\ \Rightarrow\ K=0\ \Rightarrow\ W'=SK^\top(V+KSK^\top)^{-1}=0",
    "no-v": r"W'=SK^\top(\residual{\cancel{V}}+KSK^\top)^{-1}",
    "heywood": r"W_1^2=S_{12}S_{13}/S_{23}=0.8\times0.8/0.5=1.28>S_{11}",
    "optima": r"\text{misfit}=\ell(S)-\ell(C)",
}
ITERATIONS = {"zero": 30, "no-v": 30, "heywood": 1000, "optima": 400}
STARTS, WINE_FACTORS = 16, 5


@dataclass(frozen=True)
class Race:
    """Runs side by side (frames×runs×…). The first is trapped, and the second is not."""

    iterations: Array
    length: Array
    noise: Array
    misfit: Array


def draw(ui: Controls) -> Scene:
    trap = ui.choice("trap", "Trap", TRAPS, "heywood")
    race = run_race(trap, ui.seed if trap == "optima" else 0)
    at = ui.scrubber("iteration", "Iteration", race.iterations, race.iterations[-1], fps=10)
    trapped, free, title = NAMES[trap]
    smallest = race.noise.min(axis=-1).clip(1e-6)
    time = Axis(1, at.values[-1], "iteration", log=ITERATIONS[trap] > 100)

    def chart(values: Array, y: Axis, title: str, main: bool) -> Chart:
        first, second, *others = (curve(at.values, each) for each in values.T)
        marks: list[Mark] = [
            *(
                Path(other, role="muted", width=1, opacity=0.5, name="other start")
                for other in others
            ),
            Path(second, role="model", dashed=True, legend=free * main),
            Path(first, role="residual", width=3, legend=trapped * main),
            Points(at.each(second), role="model", size=5, shape="diamond"),
            at.handle(first, title, role="residual"),
        ]
        return Chart(marks, time, y, title=title, weight=1.6 if main else 1)

    misfit = race.misfit
    side = [chart(misfit, Axis(-0.05 * misfit.max(), 1.1 * misfit.max()), "Misfit", False)]
    if trap == "zero":
        main = chart(race.length, Axis(-0.1, 1.6), title, True)
    elif trap == "optima":
        main = chart(misfit, Axis(0.9 * misfit.min(), misfit[-1].max() + 0.25), title, True)
        side = [chart(smallest, Axis(1e-3, 1, log=True), "Smallest noise variance", False)]
    else:
        main = chart(smallest, Axis(0.5 * smallest.min(), 1, log=True), title, True)

    d = race.noise.shape[-1]
    places = np.arange(1, d + 1)
    bars = [
        Bars(places - 0.2, at.each(race.noise[:, 0]), width=0.38, role="residual", name="trapped"),
        Bars(places + 0.2, at.each(race.noise[:, 1]), width=0.38, role="model", opacity=0.6),
    ]
    ticks = [(j + 1, name) for j, name in enumerate(numbered("ψ", d))][:: 1 + d // 5]
    side.append(
        Chart(bars, Axis(0.4, d + 0.6, ticks=ticks), Axis(0, 1.05), title="Noise variances")
    )
    now = {
        "zero": at.text(r"\model{{\|W\|={:.3f}}}", race.length[:, 1]),
        "optima": at.text(r"\residual{{{:.3f}}}\text{{ against }}\model{{{:.3f}}}", *misfit.T[:2]),
    }.get(trap, at.text(r"\residual{{\min_j\psi_j={:.4f}}}", smallest[:, 0]))
    return Scene(
        Row([main, Column(side)]),
        caption=CAPTIONS[trap],
        formula=[FORMULAS[trap], now],
        readouts=[
            Readout(f"Misfit, {trapped}", at.text("{:.4f}", misfit[:, 0]), "residual"),
            Readout(f"Misfit, {free}", at.text("{:.4f}", misfit[:, 1]), "model"),
        ],
    )


@shared(32)
def run_race(trap: str, seed: int) -> Race:
    last = ITERATIONS[trap]
    kept = np.arange(1, last + 1) if last < 100 else np.unique(np.geomspace(1, last, 50).round())
    kept = kept.astype(int)

    def run(s: Array, starts: Array, step: MStep = m_step) -> list[Array]:
        runs = run_em(s, starts, np.ones(starts.shape[:2]), last, step).at(kept)
        misfit = mean_log_likelihood(s, s) - runs.log_likelihoods(s)
        return [np.sqrt((runs.w**2).sum(axis=(2, 3))), runs.noise, misfit.clip(0)]

    def correlations(a: float, b: float, c: float) -> Array:
        return np.array([[1, a, b], [a, 1, c], [b, c, 1]])

    if trap == "optima":
        s = np.corrcoef(datasets.wine().values.T)
        parts = run(s, np.random.default_rng(seed).standard_normal((STARTS, len(s), WINE_FACTORS)))
        worst_then_best = np.roll(np.argsort(parts[2][-1]), 1)
        return Race(kept.astype(float), *(part[:, worst_then_best] for part in parts))
    s, w = correlations(0.72, 0.63, 0.56), np.ones((1, 3, 1))
    if trap == "zero":
        pair = run(s, 0 * w), run(s, 0.001 * w)
    elif trap == "no-v":
        pair = run(s, w, m_step_without_v), run(s, w)
    else:
        pair = run(correlations(0.8, 0.8, 0.5), w), run(correlations(0.8, 0.8, 0.75), w)
    return Race(kept.astype(float), *map(np.hstack, zip(*pair, strict=True)))
