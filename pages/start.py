"""One recipe for data, x = Wz + μ + ε, and the four models as assumptions about z and ε."""

from dataclasses import dataclass

import numpy as np

from latent_core import sources
from latent_core.arrays import Array
from latent_lab import tex
from latent_lab.figures import ellipse
from latent_lab.stage import (
    Arrow,
    Axis,
    Column,
    Controls,
    Label,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Segments,
)


@dataclass(frozen=True)
class Model:
    causes: tuple[str, ...]
    deviations: tuple[float, float]  # of the noise in each coordinate
    noise: str
    story: str


MODELS = {
    "pca": Model(
        ("gaussian",), (0, 0), "none",
        "PCA leaves no room for noise: the points lie on a line, and it looks for that line.",
    ),
    "ppca": Model(
        ("gaussian",), (0.45, 0.45), "equal",
        "Probabilistic PCA adds noise of one size in every direction, so the line becomes a cloud.",
    ),
    "fa": Model(
        ("gaussian",), (0.12, 0.85), "unequal",
        "Factor analysis gives each measurement its own amount of noise. Here x₂ is the noisy one.",
    ),
    "ica": Model(
        ("uniform", "uniform"), (0, 0), "none",
        "In ICA the causes are independent and not Gaussian, so the cloud's edges give W away.",
    ),
}  # fmt: skip
N = 230
STEPS = np.linspace(0, 2, 25)
STEP_TEXTS = ["z"] + ["towards Wz + μ"] * 11 + ["Wz + μ"] + ["adding ε"] * 11 + ["Wz + μ + ε"]
LOW, HIGH = (-5.5, -3.6), (5.5, 3.6)


def in_plane(z: Array) -> Array:
    return np.pad(z, ((0, 0), (0, 2 - z.shape[1])))


def inset(marks: list[Mark], title: str) -> Plane:
    return Plane(marks, Axis(-3, 3, ticks=()), Axis(-2.4, 2.4, ticks=()), title=title)


def draw(ui: Controls) -> Scene:
    model = MODELS[ui.choice("model", "Model", {key: key.upper() for key in MODELS}, "ppca")]
    step = ui.scrubber("step", "Follow the recipe", STEPS, 2, text=STEP_TEXTS, fps=9)
    k = len(model.causes)
    mean, grip = ui.handle("mu", "The mean μ", (0, 0), low=(-3, -2), high=(3, 2), role="ink")
    tips = [
        ui.handle(f"w{j + 1}", f"Column {j + 1} of W", tip, low=LOW, high=HIGH, label=name)
        for j, (tip, name) in enumerate([((1.7, 0.8), "w₁"), ((-0.5, 1), "w₂")][:k])
    ]
    w = np.column_stack([tip - mean for tip, _ in tips])

    drawn = sources.draw([*model.causes, "gaussian", "gaussian"], N, seed=ui.seed)
    z, noise = drawn[:, :k], drawn[:, k:] * model.deviations
    clean = sources.mix(z, w) + mean
    mapped, blurred = (np.clip(STEPS - begun, 0, 1)[:, None, None] for begun in (0, 1))
    before_noise = (1 - mapped) * in_plane(z) + mapped * clean
    x, on_line = step.each(before_noise + blurred * noise), step.each(before_noise)

    marks: list[Mark] = [
        Segments(on_line, x, role="residual", opacity=0.3, legend="noise ε"),
        Points(on_line, role="latent", size=2.5, opacity=0.6, legend="Wz + μ"),
        Points(x, size=3, opacity=0.75, legend="what we observe, x"),
        *(Arrow(mean, tip, role="model", width=4) for tip, _ in tips),
        *(handle for _, handle in tips),
        Label(mean - (0, 0.2), "μ", role="ink", side="below", size=1.1),
        grip,
    ]
    blur: list[Mark] = [Points(noise, role="residual", size=2, opacity=0.5, name="noise")]
    if any(model.deviations):
        blur.append(Path(ellipse((0, 0), np.diag(model.deviations) ** 2), role="residual"))
    else:
        blur.append(Label((0, 0.2), "none", role="residual", side="above"))
    causes: list[Mark] = [Points(in_plane(z), role="latent", size=2.5, opacity=0.5, name="causes")]
    return Scene(
        Row(
            [
                Plane(marks, Axis(LOW[0], HIGH[0], "x₁"), Axis(LOW[1], HIGH[1], "x₂"), weight=2.7),
                Column([inset(causes, "Hidden causes z"), inset(blur, "Noise ε")]),
            ]
        ),
        caption=model.story,
        formula=[
            r"\data{x}=\model{W}\latent{z}+\mu+\residual{\varepsilon}",
            rf"\model{{W={tex.matrix(w, 1)}}}",
            rf"\mu={tex.matrix(mean, 1)}",
        ],
        readouts=[
            Readout("Causes z", f"{k}, {model.causes[0].replace('g', 'G')}", "latent"),
            Readout("Noise ε", model.noise, "residual"),
        ],
    )
