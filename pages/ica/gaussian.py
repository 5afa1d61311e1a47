"""Turn a square and a disc, then melt the square until ICA can no longer find its angle."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from latent_core import sources
from latent_core.arrays import Array
from latent_core.gaussian import model_covariance
from latent_core.ica_trials import angle_error, turned_mixings, whiten_without_turning
from latent_core.textbook.ica_contrast import best_angle, contrast_curve, noise_band
from latent_lab import tex
from latent_lab.figures import curve, direction
from latent_lab.stage import (
    Arrow,
    Axis,
    Chart,
    Column,
    Controls,
    Frames,
    Label,
    Mark,
    Path,
    Picture,
    Points,
    Readout,
    Row,
    Scene,
    Scrubber,
    Segments,
)
from latent_lab.work import shared

CODE = (turned_mixings, contrast_curve, noise_band, best_angle, angle_error)
N, SHOWN, TRIALS = 1500, 600, 30
ANGLES = np.arange(0.0, 181, 2)
AMOUNTS = np.r_[0:60:10, 60:101:5] / 100  # finer where the guesses fan out
KINDS = {"uniform": "Uniform", "laplace": "Laplace"}
VIEWS = {"white": "Whitened", "mixed": "At the microphones"}
A = np.array([[1.3, 0.6], [0.2, 0.9]])
BAND = noise_band(N)
CIRCLE = np.sqrt(-2 * np.log(0.05)) * direction(np.arange(0, 361, 5))  # holds 95% of a Gaussian
RING = {"uniform": 2.75, "laplace": 3.2}
TICKS = {"uniform": [(0.0, "0"), (-1.2, "−1.2")], "laplace": [(0.0, "0"), (3.0, "3")]}


@dataclass(frozen=True)
class Morph:
    """Each field has one entry for each of AMOUNTS. The last is Gaussian."""

    cloud: Array
    outline: Array
    kurtosis: Array  # of y₁ = (Rs)₁, at each of ANGLES
    errors: Array  # of ICA's angle, in each fresh sample


@shared(48, slow=True)
def morphed(kind: str, seed: int) -> Morph:
    gaussian = sources.draw(["gaussian"] * 2, N * (1 + TRIALS), seed=seed).reshape(-1, N, 2)
    samples = sources.bend(gaussian, kind, AMOUNTS)
    whites = np.array([whiten_without_turning(s) for s in samples[:, 0]])
    return Morph(
        whites[:, :SHOWN].copy(),
        sources.bend(CIRCLE, kind, AMOUNTS),
        np.array([contrast_curve(s, -np.radians(ANGLES)) for s in whites]),
        np.array([[angle_error(s) for s in fresh] for fresh in samples[:, 1:]]),
    )


def titles(kind: str) -> list[str]:
    return [KINDS[kind], *(f"{amount:.0%} Gaussian" for amount in AMOUNTS[1:])]


def at_stage(values: Array, morph: Scrubber | None) -> Array | Frames:
    """What the morph has reached. Without `morph`, it is the Gaussian end."""
    return morph.each(values) if morph else values[-1]


def clouds(kind: str, data: Morph, mixing: Array, turn: Scrubber, morph: Scrubber) -> Picture:
    """Both clouds share one panel, so that a phone too shows them side by side."""
    ring, mixings = RING[kind], turned_mixings(mixing, np.radians(ANGLES))
    wide, tall = (ring + 0.45) * np.hypot(*mixing.T)
    guesses = direction(data.errors[..., None] + 90 * np.arange(4)).reshape(len(AMOUNTS), -1, 2)
    marks: list[Mark] = []
    for name, stage, across in (("morphing", morph, -1.1 * wide), ("Gaussian", None, 1.1 * wide)):
        each, centre = partial(at_stage, morph=stage), np.array([across, 0])
        turning: list[Mark] = [
            Points(each(data.cloud), size=1.9, opacity=0.7, name=f"{name} cloud"),
            Path(each(data.outline), role="ink", width=1.5, fill=0.06, legend="AR" * bool(stage),
                 name=f"{name} AR"),
            Segments(each(ring * guesses), each((ring + 0.4) * guesses), role="model", width=2,
                     opacity=0.6, legend="ICA’s guesses" * bool(stage), name=f"{name} guesses"),
            Arrow((0, 0), (1.35, 0), role="truth", label="s₁"),
            Arrow((0, 0), (0, 1.35), role="truth", label="s₂"),
        ]  # fmt: skip
        title = stage.each(titles(kind)) if stage else name
        marks += [
            *(replace(mark, matrix=turn.each(mixings), shift=centre) for mark in turning),
            Path(each(data.outline), matrix=mixing, shift=centre, role="residual", dashed=True,
                 width=2.5, legend="A" * bool(stage), name=f"{name} A"),
            Label((across, tall), title, side="above", role="ink", size=1.1),
            turn.handle(centre + (ring - 0.32) * mixings[:, :, 0], f"The {name} cloud",
                        role="truth"),
        ]  # fmt: skip
    return Picture(marks, Axis(-2.1 * wide, 2.1 * wide), Axis(-tall, 1.17 * tall), weight=2.2)


def contrast(kind: str, data: Morph, turn: Scrubber, morph: Scrubber | None) -> Chart:
    name, curves = ("morphing" if morph else "Gaussian"), curve(ANGLES, data.kurtosis)
    now = Frames((morph.name, turn.name), curves) if morph else turn.each(curves[-1])
    marks: list[Mark] = [
        Path([(0, -BAND), (180, -BAND), (180, BAND), (0, BAND)], role="muted", width=0, fill=0.22,
             name=f"{name} band"),
        Label((90, BAND if kind == "laplace" else -BAND), "" if morph else "Gaussian’s noise band",
              side="above" if kind == "laplace" else "below", role="muted"),
        Path(at_stage(curves, morph), role="ink", name=f"{name} contrast"),
        Points(now, role="truth", size=6),
    ]  # fmt: skip
    degrees = Axis(
        0,
        180,
        f"angle in the {'left' if morph else 'Gaussian'} cloud",
        ticks=[(a, f"{a}°") for a in range(0, 181, 45)],
    )
    low, high = min(data.kurtosis.min(), -BAND), max(data.kurtosis.max(), BAND)
    margin = 0.12 * (high - low)
    return Chart(marks, degrees, Axis(low - margin, high + margin, "kurtosis κ", ticks=TICKS[kind]))


def verdict(title: str, miss: float, height: float) -> str:
    curve_is = "stands clear of" if height > 1.5 else "barely leaves" if height > 1 else "lies in"
    guesses = "agree" if miss < 5 else "are drifting apart" if miss < 15 else "fan out"
    return (
        f"{title}: the curve {curve_is} the noise band, and ICA’s guesses {guesses}. "
        "For Gaussians, A and AR give one distribution."
    )


def draw(ui: Controls) -> Scene:
    turn = ui.scrubber("angle", "Turn the mixing by R", ANGLES, 30, text="{:.0f}°")
    morph = ui.scrubber("morph", "Morph to Gaussian", AMOUNTS, 0, text="{:.0%}", fps=4)
    kind = ui.choice("kind", "Morph from", KINDS)
    mixing = A if ui.choice("view", "View", VIEWS) == "mixed" else np.eye(2)
    data = morphed(kind, ui.seed)

    misses = np.abs(data.errors).mean(axis=1)
    heights = np.abs(data.kurtosis).max(axis=1) / BAND
    products = [tex.matrix(each) for each in turned_mixings(mixing, np.radians(ANGLES))]
    contrasts = [contrast(kind, data, turn, stage) for stage in (morph, None)]
    return Scene(
        Column([clouds(kind, data, mixing, turn, morph), Row(contrasts)]),
        caption=morph.each(list(map(verdict, titles(kind), misses, heights))),
        formula=[
            turn.each([rf"\truth{{AR={each}}}" for each in products]),
            rf"(AR)(AR)^\top=AA^\top={tex.matrix(model_covariance(mixing, 0))}",
        ],
        readouts=[
            Readout("Mean miss, morphing", morph.text("{:.1f}°", misses), "model"),
            Readout("Mean miss, Gaussian", f"{misses[-1]:.1f}°", "model"),
            Readout("By blind guessing", "22.5°", "muted"),
        ],
    )
