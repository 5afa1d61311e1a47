"""One factor and two sensors: the same model as a cloud, a path diagram and a joint covariance."""

import numpy as np

from latent_core.clouds import sample_factor_model
from latent_core.textbook.conditioning import joint_covariance
from latent_core.textbook.em import diagonal_matrix
from latent_lab import tex
from latent_lab.diagrams import path_diagram
from latent_lab.figures import ellipse
from latent_lab.stage import (
    Arrow,
    Axis,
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
from latent_lab.stage.marks import Side
from latent_lab.theme import Role

CODE = (sample_factor_model, joint_covariance)
NOISES = np.arange(1, 51) / 20
ORIGIN = np.zeros(2)
Z, X = slice(0, 1), slice(1, 3)
BLOCKS: list[tuple[str, slice, slice, Role, tuple[float, float], Side]] = [
    ("I", Z, Z, "latent", (0.5, 3), "above"),
    ("Wᵀ", Z, X, "model", (3, 2.5), "right"),
    ("W", X, Z, "model", (0.5, -0.06), "below"),
    ("C = WWᵀ + Ψ", X, X, "ink", (2, -0.06), "below"),
]


def draw(ui: Controls) -> Scene:
    tip, handle = ui.handle("w", "The loadings", (1.5, 1), low=-2.5, high=2.5, label="W")
    first = ui.slider("noise1", "Noise of sensor 1, ψ₁", NOISES, 0.25, text="{:.2f}")
    second = ui.slider("noise2", "Noise of sensor 2, ψ₂", NOISES, 1.5, text="{:.2f}")
    held = ui.toggle("hold", "Hold the factor at z = 1")
    ui.button("Story A: sensor 1 is precise", w=None, noise1=None, noise2=None)
    ui.button("Story B: sensor 2 is precise", w=(1, 1.5), noise1=1.5, noise2=0.25)

    w, noise = tip[:, None], np.array([first, second])
    z, x = sample_factor_model(ui.rng(), 300, w, noise)
    joint = joint_covariance(w, noise)
    c = joint[X, X]
    cloud = [
        Points(x + (1 - z) * tip if held else x, size=2.5, opacity=0.6, name="samples"),
        Path(ellipse(ORIGIN, c), role="ink", opacity=0.4 if held else 1, legend="C"),
        Path(
            ellipse(tip, diagonal_matrix(noise)),
            role="residual", dashed=True, width=2, legend="Ψ: the noise around one z",
        ),
        Arrow(ORIGIN, tip, role="model", width=4),
        handle,
    ]  # fmt: skip

    blocks: list[Mark] = []
    for name, rows, columns, role, at, side in BLOCKS:
        box = (columns.start, 3 - rows.stop, columns.stop, 3 - rows.start)
        corners = np.take(box, [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]])
        blocks += [
            Image(
                joint[rows, columns], box, role=role, negative=role, limit=5, digits=2, name=name
            ),
            Path(corners, role=role, width=2),
            Label(at, name, role=role, side=side, size=1.1),
        ]
    blocks += [
        Label((0, 2.5 - i), name, role="muted", side="left")
        for i, name in enumerate(("z", "x₁", "x₂"))
    ]
    diagram = path_diagram(tip, noise, limit=2.5, title="Factor → sensors ← noise")
    matrix = Picture(
        blocks, Axis(-0.6, 3.7), Axis(-0.6, 3.55), title="Covariance of (z, x₁, x₂)", weight=1.55
    )
    shares = 1 - noise / c.diagonal()
    return Scene(
        Row(
            [
                Plane(cloud, Axis(-5, 5, "x₁"), Axis(-5, 5, "x₂"), weight=1.5),
                Column([diagram, matrix]),
            ]
        ),
        caption="With z held, only the noise is left, and the cloud has no tilt: given the factor, "
        "the sensors are independent."
        if held
        else f"The sensors' covariance, {tex.number(c[0, 1])}, is the product of their loadings. "
        "Noise adds to a sensor's own variance and to nothing else.",
        formula=[
            rf"C=\model{{{tex.matrix(w)}{tex.matrix(w.T)}}}"
            rf"+\residual{{{tex.matrix(diagonal_matrix(noise))}}}",
            f"={tex.matrix(c)}",
        ],
        readouts=[
            Readout(f"Share of {name} due to z", f"{share:.0%}", "model", float(share))
            for name, share in zip(("x₁", "x₂"), shares, strict=True)
        ],
    )
