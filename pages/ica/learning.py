"""Learn B one sample at a time, listen at any step, and race five rules."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook import ica
from latent_core.textbook.ica_race import likelihoods, runners, snapshots
from latent_lab import tex
from latent_lab.figures import curve
from latent_lab.own_audio import bring_sounds
from latent_lab.party import Duet, Party, party_of, two_voices
from latent_lab.stage import (
    Arrow,
    Axis,
    Chart,
    Column,
    Controls,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Scrubber,
    Sounds,
)
from latent_lab.theme import Role
from latent_lab.visitor import own_sounds
from latent_lab.work import shared

CODE = (
    ica.log_density, ica.bell_sejnowski_step, ica.step_without_determinant,
    ica.natural_gradient_step, ica.fastica_step, runners,
)  # fmt: skip
UPDATES = 6000
STEPS = np.unique(np.round(UPDATES * np.linspace(0, 1, 56) ** 3)).astype(int)
PLACES = np.cbrt(STEPS)  # room on the axis for the first steps and the last
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1)
RULES: dict[str, tuple[str, Role, str]] = {
    "shuffled": ("Shuffled", "model", r"B+{}\big[(1-2g(Bx))\,x^\top+B^{{-\top}}\big]"),
    "ordered": ("In order", "source2", r"B+{}\big[(1-2g(Bx))\,x^\top+B^{{-\top}}\big]"),
    "nodet": ("No determinant", "residual", r"B+{}\,(1-2g(Bx))\,x^\top"),
    "natural": ("Natural gradient", "source3", r"B+{}\big[I+(1-2g(y))\,y^\top\big]B"),
    "fastica": (
        "FastICA",
        "truth",
        r"\mathbb E[\tanh(y)\,x^\top]-\operatorname{{diag}}\mathbb E[\tanh'y]\,B",
    ),
}
REMARKS = {
    "shuffled": "Each update uses one sample, taken at random.",
    "ordered": "Taken in time order, the samples make B chase each loud word and each pause.",
    "nodet": "Without B⁻ᵀ nothing holds B up: it shrinks towards 0, and the log-likelihood falls.",
    "natural": "The natural gradient uses one sample too, and needs no inverse.",
    "fastica": "FastICA uses all samples at once. Its rows are then made orthogonal, and rescaled.",
}


@dataclass(frozen=True)
class Run:
    """One rule's state after each of `STEPS`."""

    B: Array
    likelihood: Array
    sir: Array
    taken: int


Race: TypeAlias = tuple[Duet, dict[float, dict[str, Run]]]


def race(party: Party, rng: np.random.Generator) -> Race:
    """Every rule at every rate, so that the slider for α has nothing to wait for."""
    duet = Duet.of(party.s[np.linspace(0, len(party.s) - 1, UPDATES, dtype=int)], rng)
    runs: dict[float, dict[str, Run]] = {alpha: {} for alpha in RATES}
    for rule, paths in runners(duet.white, RATES, rng).items():
        for alpha, iterates in zip(RATES, paths, strict=True):
            path, taken = snapshots(iterates, STEPS)
            runs[alpha][rule] = Run(path, likelihoods(path, duet.white), duet.sir(path), taken)
    return duet, runs


@shared(32, slow=True)
def race_of_voices(seed: int) -> Race:
    rng = np.random.default_rng(seed)
    return race(two_voices(rng), rng)


def draw(ui: Controls) -> Scene:
    step = ui.scrubber("step", "Updates", STEPS, UPDATES, text="{:,.0f}", fps=6)
    alpha = ui.slider("alpha", "Learning rate α", RATES, 0.01)
    rule = ui.choice("rule", "Follow", {key: name for key, (name, _, _) in RULES.items()})
    if (own := own_sounds()) and ui.toggle("own", "Use your own sounds", True):
        party = party_of(("own1", "own2" if len(own.names) > 1 else "english"))
        if own.results.get("race for") != ui.seed:
            own.results.update({"race": race(party, ui.rng()), "race for": ui.seed})
        duet, by_rate = own.results["race"]
    else:
        party, (duet, by_rate) = two_voices(ui.rng()), race_of_voices(ui.seed)
    runs = by_rate[alpha]
    run, (_, role, update) = runs[rule], RULES[rule]

    marks: list[Mark] = [Points(duet.white[::5], size=1.8, opacity=0.35)]
    tracks = []
    for i, digit in enumerate("₁₂"):
        row = run.B[:, i]
        marks.append(Arrow((0, 0), step.each(row), role=role, label=f"b{digit}"))
        tracks.append(party.track(f"y{digit}", step.each(row @ duet.white_mixing), role=role))
    side = 3.5
    cloud = Plane(marks, Axis(-side, side), Axis(-side, side), title="The rows of B", weight=2.7)
    start, top = run.likelihood[0], max(each.likelihood.max() for each in runs.values())
    span = max(top - start, 0.05)
    ticks = [(each, tex.number(each)) for each in (start, (start + top) / 2, top)]
    heights = Axis(start - 0.4 * span, top + 0.1 * span, ticks=ticks)
    charts = [
        chart(step, runs, rule, "likelihood", "Log-likelihood per sample", heights),
        chart(step, runs, rule, "sir", "Separation: SIR in dB", Axis(-3, 60)),
    ]
    return Scene(
        Row(
            [
                Column([cloud, Row([Sounds([track]) for track in tracks], weight=0.8)]),
                Column(charts, weight=1.2),
            ]
        ),
        caption=step.each([verdict(rule, run, frame) for frame in range(len(STEPS))]),
        formula=[
            r"B\leftarrow " + update.format(alpha),
            step.each([f"B={tex.matrix(B)}" for B in run.B]),
        ],
        readouts=[
            Readout("Log-likelihood", step.text("{:.2f}", run.likelihood), role),
            Readout("SIR", step.text("{:z.0f} dB", run.sir), role),
        ],
    )


def show() -> None:
    bring_sounds()


def verdict(rule: str, run: Run, frame: int) -> str:
    if rule != "fastica" and STEPS[frame] > run.taken:
        fate = "shrank to a singular matrix" if rule == "nodet" else "ran away, as α is too large"
        return f"After {run.taken:,} updates B {fate}, and learning stopped."
    return f"{REMARKS[rule]} The SIR is now {tex.number(run.sir[frame], 0)} dB."


def chart(
    step: Scrubber, runs: dict[str, Run], followed: str, measure: str, title: str, y: Axis
) -> Chart:
    lines = {rule: curve(PLACES, getattr(run, measure)) for rule, run in runs.items()}
    marks: list[Mark] = [
        Path(
            lines[rule],
            role=role,
            width=3.5 if rule == followed else 1.5,
            opacity=1 if rule == followed else 0.7,
            dashed=rule in ("ordered", "fastica"),
            legend=name if measure == "likelihood" else "",
            name=f"{rule} {measure}",
        )
        for rule, (name, role, _) in RULES.items()
    ]
    marks.append(step.handle(lines[followed], title, role=RULES[followed][1]))
    ticks = [(np.cbrt(n), f"{n:,}") for n in (0, 10, 100, 1000, UPDATES)]
    x = Axis(0, PLACES[-1], "updates" * (measure == "sir"), ticks=ticks)
    return Chart(marks, x, y, title=title)
