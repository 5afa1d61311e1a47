"""Make one sensor noisy, or change its units, and see which of PCA and FA is misled."""

import numpy as np

from latent_core import fit_fa
from latent_core.arrays import Array
from latent_core.clouds import sample_factor_model
from latent_core.textbook.pca import axes_by_eigenvectors
from latent_lab.diagrams import numbered
from latent_lab.figures import curve, line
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
    Scene,
    Segments,
)
from latent_lab.work import shared

CODE = (sample_factor_model, axes_by_eigenvectors, fit_fa)
TRUE_W, QUIET = np.array([1.3, 0.7, 1.0, 0.9]), 0.25
SPREADS = np.linspace(0.5, 3, 26)
UNITS = {"0.25": "× ¼", "0.5": "× ½", "1": "× 1", "2": "× 2"}
ORIGIN = np.zeros(2)


def draw(ui: Controls) -> Scene:
    spread = ui.scrubber("noise", "Noise of sensor 2, √ψ₂", SPREADS, 2.2, text="{:.1f}")
    unit = float(ui.choice("unit", "Rescale sensor 2", UNITS, "1"))
    x, pca, fa, noise = fits(ui.seed, unit)
    truth = TRUE_W * (1, unit, 1, 1)

    def error(w: Array) -> Array:
        """The angle to the true line in the picture's plane, measured in the original units."""
        turn = np.degrees(np.arctan2(w[:, 1] / unit, w[:, 0]) - np.arctan2(TRUE_W[1], TRUE_W[0]))
        return np.asarray(np.abs((turn + 90) % 180 - 90))

    pca_off, fa_off = error(pca), error(fa)
    cloud = [
        Points(spread.each(x), size=2.25, opacity=0.45, name="samples"),
        Path(spread.each(line(ORIGIN, pca[:, :2])), role="source2", width=3, label="PCA"),
        Path(spread.each(line(ORIGIN, fa[:, :2])), role="model", width=4, label="FA"),
        Path(line(ORIGIN, truth[:2]), role="truth", dashed=True, width=2, legend="true direction"),
    ]
    errors = [
        Path(curve(SPREADS, pca_off), role="source2", label="PCA", name="PCA's error"),
        Path(curve(SPREADS, fa_off), role="model", label="FA", name="FA's error"),
        Points(spread.each(curve(SPREADS, fa_off)), role="model", size=5),
        spread.handle(curve(SPREADS, pca_off), "The noise", role="source2"),
    ]
    places = np.arange(4)
    loadings = [
        Bars(places - 0.19, spread.each(pca), width=0.36, role="source2", legend="PCA (left)"),
        Bars(places + 0.19, spread.each(fa), width=0.36, role="model", legend="FA (right)"),
        Segments(curve(places - 0.44, truth), curve(places + 0.44, truth), role="truth", width=2.5),
    ]
    sensors = Axis(-0.6, 3.6, ticks=list(enumerate(numbered("x", 4))))
    degrees = Axis(-4, 75, ticks=[(angle, f"{angle}°") for angle in (0, 30, 60)])
    main = Plane(
        cloud, Axis(-6, 6, "x₁"), Axis(-6, 6, "x₂"), title="Two of four sensors", weight=1.4
    )
    side = [
        Chart(errors, Axis(0.45, 3.05, "noise √ψ₂"), degrees, title="Angle from the truth"),
        Chart(loadings, sensors, Axis(0, 1.05 * max(pca.max(), 3)), title="Loadings"),
    ]
    return Scene(
        Row([main, Column(side)]),
        caption=spread.text(
            "In the original units, "
            * (unit != 1)
            + "PCA is {:.0f}° off the true direction and FA {:.0f}°. "
            "FA puts {:.0%} of sensor 2's variance down to its own noise.",
            pca_off,
            fa_off,
            noise / (noise + fa[:, 1] ** 2),
        ),
        formula=[
            rf"x_2\to{unit:g}\,x_2",
            spread.text(r"\model{{W_2={:g}\times{:.2f}={:.2f}}}", unit, fa[:, 1] / unit, fa[:, 1]),
            spread.text(
                r"\residual{{\psi_2={:g}^2\times{:.2f}={:.2f}}}", unit, noise / unit**2, noise
            ),
        ],
        readouts=[
            Readout("PCA is off by", spread.text("{:.1f}°", pca_off), "source2"),
            Readout("FA is off by", spread.text("{:.1f}°", fa_off), "model"),
        ],
    )


@shared(48, slow=True)
def fits(seed: int, unit: float) -> tuple[Array, Array, Array, Array]:
    """At each noise level: the points to draw, √λ₁u₁, FA's W, and FA's ψ₂."""
    frames = []
    for spread in SPREADS:
        noise = np.array([QUIET, spread**2, QUIET, QUIET])
        _, x = sample_factor_model(np.random.default_rng(seed), 2000, TRUE_W[:, None], noise)
        x *= (1, unit, 1, 1)
        eigenvalues, u = axes_by_eigenvectors(x, x.mean(axis=0))
        component, fa = u[:, 0] * np.sqrt(eigenvalues[0]), fit_fa(x, 1)
        frames.append((x[:300, :2], component, fa.loadings[:, 0], fa.noise_variances[1]))
    points, components, loadings, noises = map(np.array, zip(*frames, strict=True))
    return points, components, loadings, noises
