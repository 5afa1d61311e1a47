"""Rebuild handwritten digits from their first k eigen-images."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from latent_core.arrays import Array
from latent_core.textbook.pca import axes_by_eigenvectors, rebuild
from latent_lab import datasets
from latent_lab.digits import FULL_INK, one_of_each, tiled
from latent_lab.figures import curve
from latent_lab.stage import (
    Axis,
    Chart,
    Column,
    Controls,
    Image,
    Label,
    Path,
    Picture,
    Readout,
    Row,
    Scene,
)
from latent_lab.work import shared

CODE = (axes_by_eigenvectors, rebuild)
KS = np.arange(65)
STRIPS = (22, 11, 0)  # the lower edge of each row of digits


@cache
def eigen_images() -> tuple[Array, Array, Array]:
    x = datasets.digits().values
    mean = x.mean(axis=0)
    eigenvalues, u = axes_by_eigenvectors(x, mean)
    return mean, np.maximum(eigenvalues, 0), u


def as_bytes(ink: Array) -> NDArray[np.uint8]:
    """A strip of ten digits. Bytes make 65 frames a quarter of the size."""
    return np.rint(255 * np.clip(tiled(ink, 10) / FULL_INK, 0, 1)).astype(np.uint8)


@shared(24)
def strips(seed: int) -> tuple[NDArray[np.uint8], ...]:
    mean, _, u = eigen_images()
    x = one_of_each(seed)
    rebuilt = rebuild(x, mean, u)
    return as_bytes(x), as_bytes(rebuilt), as_bytes(np.abs(x - rebuilt))


def draw(ui: Controls) -> Scene:
    k = ui.scrubber("k", "Eigen-images used, k", KS, 10, fps=6)
    _, eigenvalues, u = eigen_images()
    originals, rebuilt, errors = strips(ui.seed)
    lost = (KS[:, None] <= KS[:-1]) @ eigenvalues
    kept = 1 - lost / lost[0]

    top, middle, bottom = ((0, edge, 89, edge + 8) for edge in STRIPS)
    rows = [
        Image(originals, top, role="ink", limit=255, name="originals"),
        Image(k.each(rebuilt), middle, role="model", limit=255, name="rebuilt"),
        Image(k.each(errors), bottom, role="residual", limit=255, name="errors"),
        Label((0, STRIPS[0] + 4), "digit", side="left", role="ink", size=1.1),
        Label((0, STRIPS[1] + 4), "rebuilt", side="left", role="model", size=1.1),
        Label((0, STRIPS[2] + 4), "error", side="left", role="residual", size=1.1),
    ]
    unused = (KS[:, None] <= KS[:-1]).reshape(-1, 4, 16)
    gallery = [
        Image(
            tiled(u.T, 16),
            (0, 0, 143, 35),
            role="model",
            negative="ink",
            limit=0.35,
            name="eigen-images",
        ),
        Image(k.each(unused), (-0.5, -0.5, 143.5, 35.5), role="paper", limit=1, opacity=0.85),
    ]
    error = [
        Path(curve(KS, lost), role="residual", name="error"),
        k.handle(curve(KS, lost), "k", role="residual"),
    ]
    captions = [
        f"Stored as {count} of 64 scores, the digits keep {share:.1%} of their variance."
        for count, share in enumerate(kept.tolist())
    ]
    captions[0] = "With no eigen-images, every digit is rebuilt as the same blur: the mean image μ."
    return Scene(
        Column(
            [
                Picture(rows, Axis(-15, 89), Axis(0, 30), weight=1.25),
                Row(
                    [
                        Picture(
                            gallery,
                            Axis(-1, 144),
                            Axis(-1, 36),
                            title="The eigen-images u₁ to u₆₄ (blue adds ink)",
                            weight=2,
                        ),
                        Chart(
                            error,
                            Axis(0, 64, "k"),
                            Axis(0, 1.05 * lost[0]),
                            title="Mean squared error",
                        ),
                    ]
                ),
            ]
        ),
        caption=k.each(captions),
        formula=[
            k.text(r"\model{{\hat x}}=\mu+\textstyle\sum_{{j\le {}}}u_j\,u_j^\top(x-\mu)", KS),
            k.text(
                r"\residual{{\tfrac1n\sum\|x-\hat x\|^2=\textstyle\sum_{{j>{}}}\lambda_j={:.1f}}}",
                KS,
                lost,
            ),
        ],
        readouts=[
            Readout("Variance kept", k.text("{:.1%}", kept), "model", k.each(kept)),
            Readout("Mean squared error", k.text("{:.1f}", lost), "residual"),
            Readout("Numbers for each digit", k.text("{} of 64", KS)),
        ],
    )
