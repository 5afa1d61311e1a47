"""Four ways for EM to go wrong, each beside a run that goes right."""

from typing import NamedTuple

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
    Frames,
    Mark,
    Path,
    Points,
    Readout,
    Row,
    Scene,
    Scrubber,
)
from latent_lab.work import shared

CODE = (e_step, m_step, m_step_without_v)
STARTS, WINE_FACTORS = 16, 5
ORDINARY, HEYWOOD, NEARLY_HEYWOOD = (0.72, 0.63, 0.56), (0.8, 0.8, 0.5), (0.8, 0.8, 0.75)


class Trap(NamedTuple):
    name: str
    iterations: int
    title: str
    trapped: str
    free: str


TRAPS = {
    "zero": Trap("W = 0", 30, "Length of W", "from W = 0", "from W = 0.001"),
    "no-v": Trap("No V", 30, "Smallest noise variance", "without V", "with V"),
    "heywood": Trap("Heywood", 1000, "ψ₁, if the correlations are", ".8, .8, .5", ".8, .8, .75"),
    "optima": Trap("Peaks", 500, f"Shortfall from {STARTS} starts", "worst start", "best start"),
}


class Race(NamedTuple):
    """Runs side by side (frames×runs×…). The first is trapped, and the second is not."""

    iterations: Array
    length: Array
    noise: Array
    shortfall: Array


def draw(ui: Controls) -> Scene:
    key = ui.choice("trap", "Trap", {key: trap.name for key, trap in TRAPS.items()})
    trap, race = TRAPS[key], run_race(key, ui.seed if key == "optima" else 0)
    at = ui.scrubber("iteration", "Iteration", race.iterations, trap.iterations, fps=10)
    smallest, shortfall = race.noise.min(axis=-1).clip(1e-6), race.shortfall
    time = Axis(0, trap.iterations + 1, "iteration")
    if trap.iterations > 100:
        time = Axis(0.85, 1.25 * trap.iterations, "iteration", log=True)

    def chart(values: Array, y: Axis, title: str) -> Chart:
        first, second, *others = (curve(at.values, each) for each in values.T)
        main = title == trap.title
        marks: list[Mark] = [
            *(Path(other, role="muted", width=1, opacity=0.5) for other in others),
            Path(first, role="residual", width=3, legend=trap.trapped * main),
            Path(second, role="model", dashed=True, legend=trap.free * main),
            Points(at.each(second), role="model", size=5, shape="diamond"),
            at.handle(first, title, role="residual"),
        ]
        return Chart(marks, time, y, title=title, weight=1.6 if main else 1)

    noises = Axis(0.5 * smallest.min(), 1.3, log=True)
    beside = chart(shortfall, Axis(-0.08 * shortfall.max(), 1.1 * shortfall.max()), "Shortfall")
    if key == "zero":
        main = chart(race.length, Axis(-0.1, 1.6), trap.title)
    elif key == "optima":
        main = chart(shortfall, Axis(0.7 * shortfall.min(), 2 * shortfall[-1].max()), trap.title)
        beside = chart(smallest, noises, "Smallest noise variance")
    else:
        main = chart(smallest, noises, trap.title)

    d = race.noise.shape[-1]
    places = np.arange(1, d + 1)
    bars = [
        Bars(places - 0.2, at.each(race.noise[:, 0]), width=0.38, role="residual", name="trapped"),
        Bars(places + 0.2, at.each(race.noise[:, 1]), width=0.38, role="model", opacity=0.6),
    ]
    ticks = [(j + 1, name) for j, name in enumerate(numbered("ψ", d))][:: 1 + d // 5]
    below = Chart(bars, Axis(0.4, d + 0.6, ticks=ticks), Axis(0, 1.05), title="Noise variances")
    caption, formula = words(key, at, race)
    return Scene(
        Row([main, Column([beside, below])]),
        caption=caption,
        formula=formula,
        readouts=[
            Readout(f"Shortfall ({trap.trapped})", at.text("{:.4f}", shortfall[:, 0]), "residual"),
            Readout(f"Shortfall ({trap.free})", at.text("{:.4f}", shortfall[:, 1]), "model"),
        ],
    )


def words(key: str, at: Scrubber, race: Race) -> tuple[Frames, list[str | Frames]]:
    """A trap's caption and formula."""
    first_noise = race.noise[:, 0, 0].clip(0)
    now = at.text(r"\residual{{\psi_1={:.4f}}}", first_noise)
    if key == "zero":
        return at.text(
            "At W = 0 the data say nothing about z, so M returns W = 0 for ever. "
            "Nudged by 0.001, W has grown to length {:.3f}.",
            race.length[:, 1],
        ), [r"W=0\ \Rightarrow\ K=0", r"\Rightarrow\ W'=SK^\top(V+KSK^\top)^{-1}=\residual 0"]
    if key == "no-v":
        return at.text(
            "Without V, the guess for z turns into a copy of sensor 1, whose noise collapses: "
            "ψ₁ is {:.4f}, against {:.4f} for true EM.",
            first_noise,
            race.noise[:, 1, 0],
        ), [r"W'=SK^\top(\residual{\cancel{V}}+KSK^\top)^{-1}", now]
    if key == "heywood":
        a, b, c = HEYWOOD
        return at.text(
            f"An exact fit would need a negative variance, ψ₁ = {1 - a * b / c:.2f}. "
            "EM crawls towards 0 and never arrives: at iteration {:.0f}, ψ₁ is {:.4f}.",
            at.values,
            first_noise,
        ), [rf"W_1^2=S_{{12}}S_{{13}}/S_{{23}}={a}\times{b}/{c}={a * b / c:.2f}>1", now]
    worst, best = race.shortfall.T[:2]
    return at.text(
        f"{WINE_FACTORS} factors for the wine data. Every run only improves, yet they head for "
        "different peaks. These two are now {:.3f} apart.",
        np.abs(worst - best),
    ), [
        r"\text{shortfall}=\tfrac12\big(\log|C|-\log|S|+\operatorname{tr}(C^{-1}S)-d\big)",
        at.text(r"\residual{{{:.3f}}}\text{{ against }}\model{{{:.3f}}}", worst, best),
    ]


@shared(32, slow=True)
def run_race(trap: str, seed: int) -> Race:
    last = TRAPS[trap].iterations
    kept = np.arange(1, last + 1) if last < 100 else np.unique(np.geomspace(1, last, 50).round())
    kept = kept.astype(int)

    def run(s: Array, starts: Array, step: MStep = m_step) -> list[Array]:
        runs = run_em(s, starts, np.ones(starts.shape[:2]), last, step).at(kept)
        shortfall = mean_log_likelihood(s, s) - runs.log_likelihoods(s)
        return [np.sqrt((runs.w**2).sum(axis=(2, 3))), runs.noise, shortfall.clip(0)]

    def correlations(a: float, b: float, c: float) -> Array:
        return np.array([[1, a, b], [a, 1, c], [b, c, 1]])

    if trap == "optima":
        s = np.asarray(np.corrcoef(datasets.wine().values.T))
        parts = run(s, np.random.default_rng(seed).standard_normal((STARTS, len(s), WINE_FACTORS)))
        worst_then_best = np.roll(np.argsort(parts[2][-1]), 1)
        return Race(kept.astype(float), *(part[:, worst_then_best] for part in parts))
    s, w = correlations(*ORDINARY), np.ones((1, 3, 1))
    if trap == "zero":
        pair = run(s, 0 * w), run(s, 0.001 * w)
    elif trap == "no-v":
        pair = run(s, w, m_step_without_v), run(s, w)
    else:
        pair = run(correlations(*HEYWOOD), w), run(correlations(*NEARLY_HEYWOOD), w)
    return Race(kept.astype(float), *map(np.hstack, zip(*pair, strict=True)))
