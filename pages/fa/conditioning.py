"""Shear a joint Gaussian until its parts are uncorrelated, and read off the conditional."""

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.conditioning import condition, normal_density, shear
from latent_lab import tex
from latent_lab.figures import curve, ellipse, line
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Column,
    Controls,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Rule,
    Scene,
)
from latent_lab.work import shared

CODE = (shear, condition)
SHAPES = {"gaussian": "Gaussian", "bow-tie": "Bow tie"}
VARIANCE_A, VARIANCE_B = 1.5, 2.0
SHEARS = np.arange(-20, 21) / 20
EDGES, A = np.linspace(-5, 5, 41), np.linspace(-5, 5, 161)
DRAWN, HALF_WIDTH, FOOT = 300, 0.12, -3.6
ORIGIN = np.zeros(2)


def draw(ui: Controls) -> Scene:
    m = ui.scrubber("m", "Shear m", SHEARS, 0, text="{:.2f}")
    ab = ui.slider(
        "covariance", "Covariance of a and b", np.arange(-16, 17) / 10, 1.4, text="{:.1f}"
    )
    shape = ui.choice("shape", "Cloud, with the same covariance", SHAPES)
    (at, _), handle = ui.handle(
        "slice", "The slice", (2, FOOT), low=(-3, FOOT), high=(3, FOOT), role="latent"
    )
    joint = np.array([[VARIANCE_A, ab], [ab, VARIANCE_B]])
    slope, variance = (part.item() for part in condition(joint, 1))
    ui.button("Shear until uncorrelated", m=slope)

    b, rest = standard_pairs(ui.seed, shape)
    a = slope * b + np.sqrt(variance) * rest
    sheared = shear(joint, SHEARS[:, None, None])
    left, tilt = sheared[:, 0, 1], slope - SHEARS
    strip = curve(at + HALF_WIDTH * np.array([-1, 1, 1, -1]), [-20, -20, 20, 20])
    marks = [
        Path(strip, role="latent", width=0, fill=0.22, legend="slice"),
        Points(
            m.each(curve(b[:DRAWN], a[:DRAWN] - SHEARS[:, None] * b[:DRAWN])),
            size=2.5, opacity=0.6, name="samples",
        ),
        Path(m.each(ellipse(ORIGIN, sheared[:, ::-1, ::-1])), role="model", width=2),
        Path(
            m.each(line(ORIGIN, curve(1, tilt))),
            role="truth", dashed=True, width=2, legend="mean of each slice",
        ),
        handle,
    ]  # fmt: skip
    upright = m.each(["a" if value == 0 else "a − mb" for value in SHEARS])

    inside = a[np.abs(b - at) < HALF_WIDTH]
    density = np.histogram(inside, EDGES)[0] / (len(inside) * np.diff(EDGES))
    bell = normal_density(A, slope * at, variance)
    conditional = [
        Bars((EDGES[1:] + EDGES[:-1]) / 2, density, width=0.22, role="latent", opacity=0.55),
        Path(curve(A, bell), role="model", legend="formula"),
    ]
    crossing = [
        Rule(x=slope, role="truth", label="M"),
        Path(curve(SHEARS, left), role="model"),
        m.handle(curve(SHEARS, left), "The shear"),
    ]
    side = [
        Chart(crossing, Axis(-1, 1, "m"), Axis(-4, 4), title="Covariance of a − mb with b"),
        Chart(
            conditional, Axis(-5, 5, "a"), Axis(0, 1.3 * bell.max(), ticks=()),
            title=f"a in the slice at b = {tex.number(at, 1)}",
        ),
    ]  # fmt: skip
    level = {
        "gaussian": "At m = M nothing is left of the tilt, and every slice is the same bell: "
        "a − Mb is independent of b.",
        "bow-tie": "At m = M the pair is uncorrelated, but the slices differ in width. It is not "
        "independent, and V is only their average variance.",
    }[shape]
    tilted = "The covariance of a − mb with b is {}, so the slices' means differ. Shear it level."
    return Scene(
        Row([Plane(marks, Axis(-4.5, 4.5, "b"), Axis(-4, 4, upright), weight=1.5), Column(side)]),
        caption=m.each([level if abs(c) < 1e-9 else tilted.format(tex.number(c)) for c in left]),
        formula=[
            rf"\truth{{M=\Sigma_{{ab}}\Sigma_{{bb}}^{{-1}}={ab:.1f}/{VARIANCE_B:g}={slope:.2f}}}",
            rf"\model{{V=\Sigma_{{aa}}-M\Sigma_{{ba}}"
            rf"={VARIANCE_A:g}-{slope * ab:.3f}={variance:.3f}}}",
        ],
        readouts=[
            Readout("Slice's mean", tex.number(inside.mean()), "latent"),
            Readout("Formula: Mb", tex.number(slope * at), "model"),
            Readout("Slice's variance", tex.number(inside.var()), "latent"),
            Readout("Formula: V", tex.number(variance), "model"),
        ],
    )


@shared(8)
def standard_pairs(seed: int, shape: str) -> tuple[Array, Array]:
    """b, and something of variance 1 that is uncorrelated with it."""
    first, second = np.random.default_rng(seed).standard_normal((2, 40_000))
    return np.sqrt(VARIANCE_B) * first, second * (first if shape == "bow-tie" else 1)
