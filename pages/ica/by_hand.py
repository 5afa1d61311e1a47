"""Whiten two mixtures, then turn one dial until each output holds one voice."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from latent_core.arrays import Array
from latent_core.party import correlation, turned
from latent_core.scores import sir_db
from latent_core.textbook.ica import whiten
from latent_core.textbook.ica_contrast import joint_and_product, mutual_information
from latent_lab.figures import curve, direction, line
from latent_lab.party import Duet, two_voices
from latent_lab.stage import (
    Axis,
    Chart,
    Column,
    Controls,
    Frames,
    Image,
    Panel,
    Path,
    Picture,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
    Sounds,
)
from latent_lab.work import shared

CODE = (whiten, turned, joint_and_product, mutual_information)
ANGLES = np.arange(0.0, 181, 2)
REACH = 4.2
EDGES = np.linspace(-REACH, REACH, 20)
CLEAR_DB = 20


@dataclass(frozen=True)
class Dial:
    """Everything that the page shows, at each angle."""

    cloud: Array
    BA: Array
    shades: NDArray[np.uint8]  # angle × (joint, product) × y₂ × y₁
    correlation: Array
    dependence: Array
    sir: Array  # of the worse output: unwhitened, a turn can clean one and not the other


@shared(32, slow=True)
def dial(seed: int, whitened: bool) -> Dial:
    rng = np.random.default_rng(seed)
    duet = Duet.of(two_voices(rng).s, rng)
    x, A = (duet.white, duet.white_mixing) if whitened else (duet.x, duet.A)
    turns = turned(np.radians(ANGLES))
    measures, grids = [], []
    for R in turns:
        y = x @ R.T
        grids.append(joint_and_product(y, EDGES))
        measures.append((correlation(y), mutual_information(y, EDGES), sir_db(R @ A).min()))
    # A fourth root lets the faint arms show beside the crowded centre.
    shades = np.rot90(255 * (np.array(grids) / np.max(grids)) ** 0.25, axes=(2, 3))
    return Dial(x[::6].copy(), turns @ A, shades.astype(np.uint8), *np.transpose(measures))


def draw(ui: Controls) -> Scene:
    ui.homework()
    party = two_voices(ui.rng())
    whitened = ui.toggle("whiten", "Whiten first", True)
    angle = ui.scrubber("angle", "The dial θ", ANGLES, 0, text="{:.0f}°")
    hint = ui.toggle("hint", "Show every angle (a hint)")
    now, best = dial(ui.seed, whitened), dial(ui.seed, True).sir.max()

    first, second = direction(ANGLES), direction(ANGLES + 90)
    marks = [
        Points(now.cloud, size=1.8, opacity=0.45, name="cloud"),
        Path(angle.each(line((0, 0), first)), role="model", width=2, label="y₁"),
        Path(angle.each(line((0, 0), second)), role="latent", width=2, dashed=True, label="y₂"),
        angle.handle(0.8 * REACH * first, "The dial"),
    ]
    axes = (Axis(-REACH, REACH, name) for name in (("x̃₁", "x̃₂") if whitened else ("x₁", "x₂")))
    title = "The whitened mixtures" if whitened else "The raw mixtures"
    left: list[Panel] = [Plane(marks, *axes, title=title, weight=1.8)]
    if hint:
        left.append(every_angle(now, angle.each(curve(ANGLES, now.dependence))))
    box, side = (-1, -1, 1, 1), Axis(-1, 1)
    densities = [
        Picture(
            [Image(angle.each(shades), box, limit=255, role="ink", name=name)],
            side,
            side,
            title=title,
        )
        for shades, name, title in (
            (now.shades[:, 0], "joint", "Joint p(y₁, y₂)"),
            (now.shades[:, 1], "product", "Product p(y₁) p(y₂)"),
        )
    ]
    tracks = [
        party.track("y₁", angle.each(now.BA[:, 0]), role="model"),
        party.track("y₂", angle.each(now.BA[:, 1]), role="latent"),
    ]
    score = (now.sir / best).clip(0)
    return Scene(
        Row([Column(left, weight=1.15), Column([Sounds(tracks), Row(densities, weight=1.3)])]),
        caption=angle.each([verdict(whitened, sir) for sir in now.sir]),
        formula=[
            r"y=R(\theta)^\top" + (r"\tilde x" if whitened else " x"),
            angle.text(r"\operatorname{{corr}}(y_1,y_2)={:z.2f}", now.correlation),
            angle.text(r"\operatorname{{MI}}(y_1,y_2)=\residual{{{:.3f}}}", now.dependence),
        ],
        readouts=[
            Readout("Correlation", angle.text("{:z.2f}", now.correlation)),
            Readout("Dependence, MI", angle.text("{:.3f}", now.dependence), "residual"),
            Readout(f"SIR (best: {best:.0f} dB)", angle.text("{:z.0f} dB", now.sir)),
            Readout("Score", angle.text("{:.0%}", score), "truth", angle.each(score)),
        ],
    )


def every_angle(now: Dial, here: Frames) -> Chart:
    marks = [
        Path(curve(ANGLES, abs(now.correlation)), dashed=True, legend="|correlation|"),
        Path(curve(ANGLES, now.dependence), role="residual", legend="dependence, MI"),
        Points(here, role="residual", size=6),
    ]
    top = 1.1 * max(now.dependence.max(), abs(now.correlation).max())
    degrees = Axis(0, 180, ticks=[(a, f"{a}°") for a in range(0, 181, 45)])
    return Chart(marks, degrees, Axis(-0.05 * top, top))


def verdict(whitened: bool, sir: float) -> str:
    if not whitened:
        return (
            "Unwhitened, the cloud’s two arms are not at right angles, "
            "so no turn of the dial puts an axis on each."
        )
    if sir < CLEAR_DB:
        return (
            "Uncorrelated, as at every angle. But the joint density is not the "
            "product of its marginals, and the voices are still mixed."
        )
    return (
        "The axes lie along the arms. The joint density now nearly equals the product of its "
        "marginals, and each output holds one voice."
    )
