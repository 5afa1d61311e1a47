"""Swap, rescale and flip the sources, and watch the mixtures stay as they were."""

import numpy as np

from latent_core.arrays import Array
from latent_core.scores import loudest_source
from latent_core.sources import draw as draw_sources
from latent_core.sources import mix
from latent_core.textbook.ica import whiten
from latent_core.textbook.ica_ambiguities import from_a_random_start, relabelling, retell
from latent_lab import tex
from latent_lab.figures import curve
from latent_lab.stage import (
    Arrow,
    Axis,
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
)
from latent_lab.theme import SOURCES
from latent_lab.work import shared

CODE = (relabelling, retell, from_a_random_start)
A = np.array([[1.5, 0.6], [0.5, 1.4]])
SIZES = np.linspace(0.5, 2, 13)
SCALES = np.concatenate([-SIZES[::-1], SIZES])
TIME = np.arange(100)
RESTARTS = 10
LANE = 8  # the room for one trace


@shared(32, slow=True)
def sample(seed: int) -> tuple[Array, Array]:
    """Lopsided sources, so that a flip can be seen, and the BA at which each restart ends."""
    s = draw_sources(["skewed"] * 2, 2000, seed=seed, autocorrelation=[0.8, 0.1])
    white, whitening = whiten(mix(s, A))
    rng = np.random.default_rng(seed)
    return s, np.array([from_a_random_start(white, rng) @ whitening @ A for _ in range(RESTARTS)])


def draw(ui: Controls) -> Scene:
    s, ends = sample(ui.seed)
    scale = ui.scrubber("scale", "Multiply s₁ by", SCALES, -1.5, text="{:.2f}")
    flip = ui.toggle("flip", "Flip s₂ upside down")
    order = [1, 0] if ui.toggle("swap", "Swap the two sources") else [0, 1]
    ui.button("Back to the true sources", scale=1, flip="0", swap="0")

    Ms = [relabelling(np.array([c, -1 if flip else 1]), order) for c in SCALES]
    retold = [retell(A, s[TIME], M) for M in Ms]
    As, ss = (np.array(each) for each in zip(*retold, strict=True))
    x, xs = mix(s, A), np.array([mix(sources, mixing) for mixing, sources in retold])

    plane: list[Mark] = [Points(x[:700], size=2, opacity=0.35)]
    sources: list[Mark] = []
    mixtures: list[Mark] = []
    for i, digit in enumerate("₁₂"):
        role, level = SOURCES[order[i]], LANE * (0.5 - i)
        tips = As[:, :, i]
        beyond = tips * (1 + 0.85 / np.hypot(*tips.T))[:, None]
        plane += [
            Arrow((0, 0), scale.each(tips), role=role, width=4, name=f"column {i + 1}"),
            Label(scale.each(beyond), f"a′{digit}", role=role, size=1.1),
        ]
        trace = scale.each(curve(TIME, level + 0.7 * ss[:, :, i]))
        true = curve(TIME, level + 0.7 * s[TIME, i])
        sources += [
            Path(true, role=SOURCES[i], width=5, opacity=0.2),
            Path(trace, role=role, width=1.75, name=f"source {i + 1}"),
        ]
        before = curve(TIME, level + 0.6 * x[TIME, i])
        after = scale.each(curve(TIME, level + 0.6 * xs[:, :, i]))
        mixtures += [
            Path(before, width=6, opacity=0.3, name="before", legend="" if i else "As"),
            Path(after, role="ink", width=1.25, name="after", legend="" if i else "A′s′"),
        ]
    plane.append(scale.handle(As[:, :, order.index(0)], "The scale of s₁", role="source1"))
    traces = [
        Chart(marks, Axis(0, TIME[-1], ticks=()), lanes(letter), title=title)
        for marks, letter, title in (
            (sources, "s′", "Sources, over the pale true ones"),
            (mixtures, "x", "Mixtures"),
        )
    ]
    cloud = Plane(plane, Axis(-3.6, 5, "x₁"), Axis(-3, 4.5, "x₂"), title="The columns of A′")
    swapped = int((loudest_source(ends[:, 0])[0] == 1).sum())
    change = abs(xs - x[TIME]).max(axis=(1, 2))
    half = RESTARTS // 2
    runs = [
        restarts(ends[:half], f"BA from {half} runs of ICA, started at random"),
        restarts(ends[half:], f"… and {half} more, on the same mixtures"),
    ]
    return Scene(
        Column([Row([cloud, Column(traces, weight=1.25)], weight=3.1), Row(runs)]),
        caption="The columns of A′ undo whatever you do to the sources, so the mixtures never "
        "change. Each run of ICA ends at one such retelling.",
        formula=[
            scale.each([rf"A'=AM^{{-1}}={tex.matrix(each)}" for each in As]),
            scale.each([rf"s'=Ms={tex.matrix(M)}s" for M in Ms]),
            "A's'=As",
        ],
        readouts=[
            Readout("Largest change in x", scale.text("{:.6f}", change)),
            Readout("Runs that put s₂ first", f"{swapped} of {RESTARTS}"),
        ],
    )


def lanes(letter: str) -> Axis:
    ticks = [(LANE / 2, f"{letter}₁"), (-LANE / 2, f"{letter}₂")]
    return Axis(-1.25 * LANE, 1.25 * LANE, ticks=ticks)


def restarts(ends: Array, title: str) -> Picture:
    marks: list[Mark] = []
    for run, BA in enumerate(ends):
        left, (leader, _) = 2.5 * run, loudest_source(BA)
        names = (f"{'−' * bool(BA[i, j] < 0)}s{'₁₂'[j]}" for i, j in enumerate(leader))
        marks += [
            Image(BA, (left, 0, left + 2, 2), limit=2, role="model", digits=1, name="restart"),
            Label((left + 1, 0), ", ".join(names), side="below"),
        ]
    return Picture(marks, Axis(0, 2.5 * len(ends) - 0.5), Axis(-0.8, 2), title=title)
