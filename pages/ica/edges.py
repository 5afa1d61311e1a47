"""Turn PCA's basis for patches of photographs into ICA's, and watch waves become edges."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from latent_core import patches
from latent_core.arrays import Array
from latent_core.textbook.ica import fastica_step
from latent_core.textbook.ica_contrast import fourth_power
from latent_core.textbook.ica_densities import GAUSSIAN
from latent_lab import datasets
from latent_lab.figures import curve
from latent_lab.stage import (
    Axis,
    Chart,
    Column,
    Controls,
    Image,
    Label,
    Mark,
    Path,
    Picture,
    Readout,
    Row,
    Scene,
)
from latent_lab.stage.frames import Numbers
from latent_lab.work import shared

CODE = (patches.cut_patches, patches.from_pca_to_ica, fastica_step, patches.gaussian_twin)
SIDE, N, ROWS, COLUMNS = 12, 20_000, 8, 6
K = ROWS * COLUMNS
STEPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 28, 40)
VALUES = np.linspace(-6, 6, 49)
DATA = {"photographs": "Photographs", "gaussian": "Gaussian twin"}


@dataclass(frozen=True)
class Learnt:
    """All but `examples` have one entry for each of STEPS."""

    examples: Array
    tiles: Array
    radius: Array
    kurtosis: Array
    density: Array


def as_grey(tiles: Array, contrast: Array | float) -> Array:
    return np.clip(127.5 + 127.5 * tiles / contrast, 0, 255).astype(np.uint8)


@shared(64, slow=True)
def learn(data: str, seed: int) -> Learnt:
    rng = np.random.default_rng(seed)
    bases, kurtoses, densities = [], [], []
    x = patches.cut_patches(datasets.photographs(), SIDE, N, rng)
    if data == "gaussian":
        x = patches.gaussian_twin(x, rng)
    for step, (basis, y) in enumerate(patches.from_pca_to_ica(x, K, STEPS[-1])):
        if step in STEPS:
            bases.append(basis.T.reshape(K, SIDE, SIDE))
            kurtoses.append(fourth_power(y).mean() - 3)
            counts = np.histogram(y[: N // 4], len(VALUES), (-6.125, 6.125))[0]
            densities.append(counts / (0.25 * K * N / 4))
    tiles = np.array(bases)
    return Learnt(
        as_grey(x[:12].reshape(-1, SIDE, SIDE), 0.4),
        as_grey(tiles, np.abs(tiles).max(axis=(2, 3), keepdims=True)),
        np.median(patches.radii(tiles), axis=1),
        np.array(kurtoses),
        np.array(densities),
    )


def wall(tiles: Sequence[Numbers], columns: int, name: str, left: float = 0) -> list[Mark]:
    """Tiles in reading order, downwards from height 0."""
    corners = [(left + i % columns, -(i // columns)) for i in range(len(tiles))]
    return [
        Image(tile, (x, y - 0.92, x + 0.92, y), grey=True, limit=255, name=name)
        for tile, (x, y) in zip(tiles, corners, strict=True)
    ]


def verdict(data: str, done: int) -> str:
    if done == 0:
        return "PCA’s waves fill the whole patch. ICA starts from them: press play."
    if data == "gaussian":
        return (
            "Gaussian patches with the same covariance give PCA much the same waves. ICA has "
            "nothing to climb: its tiles are arbitrary blends, not edges."
        )
    return (
        f"PCA’s waves fill the whole patch. By step {done}, ICA has turned them "
        f"{'into' if done > 20 else 'towards'} local edges, each weak in most patches."
    )


def draw(ui: Controls) -> Scene:
    step = ui.scrubber("step", "Steps from PCA to ICA", STEPS, STEPS[-1], fps=4)
    data = ui.choice("data", "Learn from", DATA)
    learnt = learn(data, ui.seed)

    second = COLUMNS + 0.5
    bases = [
        *wall(list(learnt.tiles[0]), COLUMNS, "PCA tile"),
        *wall([step.each(learnt.tiles[:, j]) for j in range(K)], COLUMNS, "ICA tile", second),
        Label((COLUMNS / 2, 0), "PCA’s tiles", side="above", role="ink", size=1.15),
        Label((second + COLUMNS / 2, 0), "ICA’s tiles", side="above", role="model", size=1.15),
    ]
    examples = wall(list(learnt.examples), 4, "patch")
    if data == "photographs":
        cameraman = (255 * datasets.photographs()[0, ::2, ::2]).astype(np.uint8)
        examples = [
            Image(cameraman, (0, -2.92, 2.92, 0), grey=True, limit=255, smooth=True),
            *wall(list(learnt.examples[:3]), 1, "patch", 3),
        ]
    shapes = [
        Path(curve(VALUES, GAUSSIAN.pdf(VALUES)), role="muted", dashed=True, legend="Gaussian"),
        Path(curve(VALUES, learnt.density[0]), role="ink", width=1.25, legend="PCA"),
        Path(step.each(curve(VALUES, learnt.density)), role="model", legend="ICA"),
    ]
    density = Axis(1e-4, 2, "log density", log=True, ticks=())
    side = [
        Picture(examples, Axis(0, 4), Axis(-3, 0), title=f"{N:,} patches like these"),
        Chart(shapes, Axis(-6, 6, "coefficient y"), density, weight=1.1),
    ]
    return Scene(
        Row(
            [Picture(bases, Axis(0, second + COLUMNS), Axis(-ROWS, 0.7), weight=2.6), Column(side)]
        ),
        caption=step.each([verdict(data, done) for done in STEPS]),
        formula=[
            rf"x\approx\mu+\sum_{{j=1}}^{{{K}}}y_j\,\model{{a_j}}",
            step.text(r"\operatorname{{mean}}y_j^4-3=\model{{{:z.1f}}}", learnt.kurtosis),
        ],
        readouts=[
            Readout("Radius of PCA’s tiles", f"{learnt.radius[0]:.1f} px"),
            Readout("Radius of ICA’s tiles", step.text("{:.1f} px", learnt.radius), "model"),
            Readout("PCA’s excess kurtosis", f"{learnt.kurtosis[0]:z.1f}"),
            Readout("ICA’s excess kurtosis", step.text("{:z.1f}", learnt.kurtosis), "model"),
        ],
    )
