"""Fit all four models to the same data, and hold each against the truth."""

from dataclasses import replace

import numpy as np

from latent_core.arrays import Array
from latent_core.comparison import NEW_ROWS, Outcome, judge_models, simplest_good_model, simulate
from latent_core.scores import pooled_db
from latent_lab.figures import curve, grouped_points
from latent_lab.stage import (
    Arrow,
    Axis,
    Chart,
    Column,
    Controls,
    Label,
    Mark,
    Path,
    Picture,
    Points,
    Readout,
    Row,
    Scene,
    Segments,
)
from latent_lab.work import shared

CODE = (simulate, judge_models, simplest_good_model)
WORLDS = {"equal": "Equal noise", "unequal": "Unequal noise", "sources": "Non-Gaussian sources"}
LOUDNESS = np.array([8, 4, 1, 0.8, 0.6, 0.5])
MODELS = ("PCA", "PPCA", "FA", "ICA")
TRIALS, SHOWN, HALF = 15, 320, 2.8
FRAME = HALF * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
CLEAR_DB = 15


def trial(world: str, sigma: float, n: int, number: int) -> tuple[Array, dict[str, Outcome]]:
    """z and each model's outcome. Over any TRIALS in a row, the true axes turn evenly."""
    kind = "uniform" if world == "sources" else "gaussian"
    noise = sigma * (LOUDNESS if world == "unequal" else np.ones(6))
    angle = np.radians(35 + 90 * (7 * number % TRIALS) / TRIALS)
    z, x = simulate(kind, noise, angle, NEW_ROWS + n, number)
    outcomes = judge_models(z, x).items()
    return z[:SHOWN].copy(), {m: replace(o, scores=o.scores[:SHOWN].copy()) for m, o in outcomes}


shown_trial = shared(256, slow=True)(trial)


@shared(4096, slow=True)
def scores(world: str, sigma: float, n: int, number: int) -> Array:
    """Signal, separation and held-out log-likelihood (3×models)."""
    outcomes = trial(world, sigma, n, number)[1].values()
    return np.array([(o.signal, o.separation, o.log_likelihood) for o in outcomes]).T


def cloud(name: str, outcome: Outcome, quadrants: Array, centre: Array) -> list[Mark]:
    at = np.where(np.abs(outcome.scores) < HALF, outcome.scores, np.nan) + centre
    return [
        Path(FRAME + centre, role="muted", width=1, opacity=0.5, fill=0.08),
        *grouped_points(at, quadrants, [""] * 4, size=2.5),
        *(
            Arrow(centre, centre + 1.9 * axis, role="truth", label=f"z{j}", name=f"{name} axis")
            for j, axis in zip("₁₂", outcome.axes.T, strict=True)
        ),
        Label(centre + np.array([-HALF, 0.45 - HALF]), name, side="right", role="model", size=1.25),
    ]


def bars(title: str, values: Array, overall: Array, pattern: str, low: float, high: float) -> Chart:
    """For each model, a bar to its `overall` score and a dot for each of `values` (trials×4)."""
    marks: list[Mark] = []
    for row, (name, column, score) in enumerate(zip(MODELS, values.T, overall, strict=True)):
        text = "no density" if np.isnan(score) else pattern.format(score).replace("-", "−")
        marks.append(Label((high + 0.36 * (high - low), -row), text, side="left", role="ink"))
        if not np.isnan(score):
            end = (np.clip(score, low, high), -row)
            marks += [
                Segments(
                    (0, -row), end, role="model", width=9, opacity=0.4, name=f"{name}: {title}"
                ),
                Points(curve(column.clip(low, high), -row), role="model", size=2),
            ]
    x = Axis(low - 0.04 * (high - low), high + 0.36 * (high - low), ticks=())
    y = Axis(-3.6, 0.6, ticks=[(-row, name) for row, name in enumerate(MODELS)])
    return Chart(marks, x, y, title=title)


def lesson(world: str, signal: Array, separation: Array) -> str:
    """What the scores show. Each array has one entry for each of MODELS."""
    if world == "equal":
        return "All four find about the same plane, and none can know the axes within it."
    if world == "sources":
        if separation[-1] < CLEAR_DB:
            return "All four find about the same plane. ICA needs more rows to be sure of the axes."
        return "All four find about the same plane. Only ICA finds the axes, by the cloud’s shape."
    if signal[-1] > (signal[0] + signal[2]) / 2:
        return "PCA and PPCA take loud noise for signal. FA weighs the sensors; ICA standardises."
    return "FA trusts each sensor as it deserves. The others mistake loud noise for signal."


def draw(ui: Controls) -> Scene:
    world = ui.choice("world", "How the data arise", WORLDS, "sources")
    sigma = ui.slider("noise", "Noise σ", (0.2, 0.3, 0.5, 0.8), 0.3)
    n = int(ui.slider("n", "Rows to learn from", (30, 120, 500, 2000), 500))
    z, outcomes = shown_trial(world, sigma, n, ui.seed)
    # A new sample replaces the oldest trial. Under a moving hand, the shown one must do.
    numbers = range(ui.seed, ui.seed + (1 if ui.dragging else TRIALS))
    signal, separation, held_out = np.stack([scores(world, sigma, n, i) for i in numbers], axis=1)
    gain = held_out - held_out[:, [MODELS.index("PPCA")]]
    pick = simplest_good_model(dict(zip(MODELS, np.median(gain, axis=0), strict=True)))
    best = MODELS[np.nanargmax(np.median(gain, axis=0))]
    ranking = f"{pick} predicts new rows {'best' if pick == best else f'nearly as well as {best}'}."
    quadrants = (z > 0) @ np.array([1, 2])
    centres = (HALF + 0.1) * np.array([[-1, 1], [1, 1], [-1, -1], [1, -1]])
    clouds = [
        mark
        for name, centre in zip(MODELS, centres, strict=True)
        for mark in cloud(name, outcomes[name], quadrants, centre)
    ]
    reach = Axis(-2 * HALF - 0.15, 2 * HALF + 0.15)
    scorecard = [
        bars("Signal kept", signal, signal.mean(axis=0), "{:.0%}", 0, 1),
        bars("Sources apart (SIR)", separation, pooled_db(separation), "{:.0f} dB", 0, 50),
        bars(
            "Held-out log p(x), less PPCA’s",
            gain,
            np.median(gain, axis=0),
            "{:+z.2f}",
            -0.5,
            2.5 if world == "unequal" else 0.5,
        ),
    ]
    spreads = ", ".join(f"{value:g}" for value in sigma * LOUDNESS)
    return Scene(
        Row(
            [
                Picture(
                    clouds,
                    reach,
                    reach,
                    title="Scores, marked by the true z’s quadrant",
                    weight=1.25,
                ),
                Column(scorecard),
            ]
        ),
        caption=f"{lesson(world, signal.mean(axis=0), pooled_db(separation))} {ranking}",
        formula=[
            r"x=W\latent{z}+\residual{\varepsilon}",
            r"\latent{z_j\text{ uniform}}"
            if world == "sources"
            else r"\latent{z\sim\mathcal N(0,I)}",
            rf"\residual{{\Psi=\operatorname{{diag}}({spreads})^2}}"
            if world == "unequal"
            else rf"\residual{{\Psi={sigma:g}^2I}}",
        ],
        readouts=[Readout("Simplest model that fits", pick, "model")],
    )
