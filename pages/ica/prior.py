"""Choose the density that ICA assumes, and the sources that it really meets."""

from functools import partial

import numpy as np

from latent_core.arrays import Array
from latent_core.sources import draw as draw_sources
from latent_core.sources import mix
from latent_core.textbook import ica
from latent_core.textbook.ica_densities import FLAT, GAUSSIAN, PEAKED, SIGMOID, Density
from latent_core.textbook.ica_race import snapshots
from latent_lab.figures import curve, line
from latent_lab.party import Duet, two_voices
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Column,
    Controls,
    Image,
    Label,
    Mark,
    Path,
    Picture,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Scrubber,
)
from latent_lab.work import shared

CODE = (ica.natural_gradient_step, ica.is_peaked, ica.extended_infomax_step)
DENSITIES = {"sigmoid": SIGMOID, "gaussian": GAUSSIAN, "flat": FLAT}
ASSUMED = {"sigmoid": "Sigmoid", "gaussian": "Gaussian", "flat": "Flat", "extended": "Extended"}
TRUE = {"speech": "Speech", "uniform": "Uniform", "both": "One of each"}
STEPS = np.unique(np.round(400 * np.linspace(0, 1, 21) ** 2)).astype(int)
ALPHA, N, CLEAR_DB = 0.4, 2000, 15
Y = np.linspace(-5, 5, 101)
EDGES, BIN = np.linspace(-5, 5, 18, retstep=True)


@shared(32, slow=True)
def trials(seed: int) -> dict[tuple[str, str], tuple[Duet, Array]]:
    """Every assumption against every kind of source: the data, and B after each of `STEPS`."""
    rng = np.random.default_rng(seed)
    speech = two_voices(rng).s[::6]
    speech, uniform = speech / speech.std(axis=0), draw_sources(["uniform"] * 2, N, seed=seed)
    sources = {"speech": speech, "uniform": uniform, "both": np.c_[speech[:, 0], uniform[:, 0]]}
    rules = {k: partial(ica.natural_gradient_step, density=d) for k, d in DENSITIES.items()}
    rules["extended"] = partial(ica.extended_infomax_step)
    results = {}
    for true, s in sources.items():
        duet = Duet.of(s, rng)
        for assumed, rule in rules.items():
            run = ica.iterate(partial(rule, alpha=ALPHA), np.eye(2), duet.white, STEPS[-1])
            results[assumed, true] = duet, snapshots(run, STEPS)[0]
    return results


def draw(ui: Controls) -> Scene:
    assumed = ui.choice("assumed", "Assumed CDF", ASSUMED, menu=True)
    true = ui.choice("true", "The true sources", TRUE)
    step = ui.scrubber("step", "Updates", STEPS, STEPS[-1], text="{:.0f}", fps=5)
    probe = ui.scrubber("y", "Read the slope at y", Y, 1, text="{:z.1f}")
    results = trials(ui.seed)
    duet, path = results[assumed, true]
    sir = duet.sir(path)
    y = np.array([mix(duet.white, B) for B in path])
    density = DENSITIES.get(assumed) or (PEAKED if ica.is_peaked(y[-1])[0] else FLAT)

    counts = np.array([np.histogram(each[:, 0], EDGES)[0] for each in y]) / (N * BIN)
    histogram = Bars(
        EDGES[1:] - BIN / 2, step.each(counts), width=0.55, opacity=0.35, legend="histogram of y₁"
    )
    cloud = [Points(duet.white[::2], matrix=step.each(path), size=1.8, opacity=0.5, name="outputs")]
    ends = {key: d.sir(p[-1:])[0] for key, (d, p) in results.items()}
    outputs = Plane(
        cloud, Axis(-5, 5, "y₁"), Axis(-5, 5, "y₂"), title="The outputs", weight=2.1, leading=True
    )
    return Scene(
        Row(
            [
                Column(slope_charts(probe, density, histogram, 1.05 * max(counts.max(), 0.55))),
                Column([outputs, scoreboard(ends, assumed, true)]),
            ]
        ),
        caption=step.text(
            "After update {} the sources are {}. " + REMARKS[assumed],
            STEPS,
            np.where(sir >= CLEAR_DB, "apart", "still mixed"),
        ),
        formula=[
            probe.text(r"p({0:z.1f})=g'({0:z.1f})=\model{{{1:.3f}}}", Y, density.pdf(Y)),
            r"B\leftarrow B+\alpha\big[I+\overline{\varphi(y)\,y^\top}\big]B",
            rf"\varphi(y)={SCORES[density.name]}",
        ],
        readouts=[
            Readout("SIR", step.text("{:z.0f} dB", sir), "model", step.each(sir.clip(0, 50) / 50))
        ],
    )


SCORES = {"sigmoid": "1-2g(y)", "Gaussian": "-y", "flat": r"\tanh y-y", "peaked": r"-\tanh y-y"}
REMARKS = {
    "sigmoid": "The sigmoid looks for peaked outputs: right for speech, wrong for uniform sources.",
    "gaussian": "A Gaussian density likes every rotation equally, so B never turns.",
    "flat": "The flat density looks for flat outputs: right for uniform sources, wrong for speech.",
    "extended": "Extended Infomax tests each output, and gives it the peaked or the flat density.",
}


def slope_charts(probe: Scrubber, density: Density, histogram: Bars, top: float) -> list[Chart]:
    """The CDF with its tangent, above the density with the same number as a height."""
    g, p = curve(Y, density.cdf(Y)), curve(Y, density.pdf(Y))
    tangent = probe.each(line(g, curve(1, p[:, 1]), 1.1))
    above: list[Mark] = [
        Path(g, role="ink", name="cdf"),
        Path(tangent, role="model", legend="slope"),
        probe.handle(g, "The point on the CDF"),
    ]
    below: list[Mark] = [
        histogram,
        Path(p, role="ink", name="density"),
        Path(probe.each(np.stack([curve(Y, 0), p], axis=1)), role="model", width=4, name="height"),
        probe.handle(p, "The point on the density"),
    ]
    return [
        Chart(above, Axis(-5, 5), Axis(-0.08, 1.12), title=f"The {density.name} CDF g"),
        Chart(below, Axis(-5, 5, "y"), Axis(0, top), title="The density p = g′", leading=True),
    ]


def scoreboard(ends: dict[tuple[str, str], float], assumed: str, true: str) -> Picture:
    table = np.array([[ends[a, t] for a in ASSUMED] for t in TRUE])
    wide = 2.9
    box = (0, 0, wide * len(ASSUMED), len(TRUE))
    corner = (wide * list(ASSUMED).index(assumed), len(TRUE) - 1 - list(TRUE).index(true))
    outline = np.array([[0, 0], [wide, 0], [wide, 1], [0, 1], [0, 0]]) + corner
    marks: list[Mark] = [
        Image(table, box, limit=30, role="truth", digits=0, name="scoreboard"),
        Path(outline, role="ink"),
    ]
    for j, name in enumerate(ASSUMED.values()):
        marks.append(
            Label((wide * (j + 0.5), len(TRUE)), name, side="above", role="muted", size=0.9)
        )
    for i, name in enumerate(TRUE.values()):
        marks.append(Label((0, len(TRUE) - i - 0.5), name, side="left", role="muted", size=0.9))
    return Picture(marks, Axis(-3.8, box[2] + 0.1), Axis(-0.1, 3.9), title="Final SIR in dB")
