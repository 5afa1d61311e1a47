"""Unmix a simulated brain scan into networks, with voxels as the samples."""

import numpy as np
from numpy.typing import NDArray

from latent_core import brain
from latent_core.arrays import Array
from latent_core.brain import Networks
from latent_lab.figures import curve, direction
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
    Points,
    Readout,
    Row,
    Rule,
    Scene,
)
from latent_lab.theme import SOURCES, Role
from latent_lab.work import shared

CODE = (brain.record, brain.spatial_pca, brain.spatial_ica)
MOMENTS, K = 60, len(brain.NETWORKS)
WIDE, TALL, ROW, COLUMN = 4.0, 3.0, 4.7, 4.35
SKULL = (direction(np.linspace(0, 360, 49)) * 1.02 + 1) * (WIDE / 2, TALL / 2)


@shared(24)
def unmixed(
    together: float, overlap: float, noise: float, seed: int
) -> tuple[NDArray[np.uint8], dict[str, tuple[Networks, Array]]]:
    truth = brain.true_networks(MOMENTS, together=together, overlap=overlap, seed=seed)
    scan = brain.record(truth, noise, np.random.default_rng([seed, 1]))
    rows = {"Truth": truth, "PCA": brain.spatial_pca(scan, K), "ICA": brain.spatial_ica(scan, K)}
    film = np.clip(128 + 70 * brain.as_images(scan), 0, 255).astype(np.uint8)
    return film, {name: brain.lined_up(found, truth) for name, found in rows.items()}


def network_row(name: str, found: Networks, matches: Array, bottom: float) -> list[Mark]:
    """Four maps, each above its time course."""
    role: Role = "truth" if name == "Truth" else "model"
    marks: list[Mark] = [Label((-0.1, bottom + TALL / 2), name, side="left", role=role, size=1.15)]
    courses = found.time_courses / np.abs(found.time_courses).max(axis=0)
    for j, image in enumerate(brain.as_images(found.maps)):
        left = j * COLUMN
        trace = curve(
            np.linspace(left, left + 0.62 * WIDE, MOMENTS), bottom - 0.7 + courses[:, j] / 2
        )
        box = (left, bottom, left + WIDE, bottom + TALL)
        marks += [
            Image(image, box, role=SOURCES[j], negative="data", smooth=True, name=f"{name} map"),
            Path(SKULL + box[:2], role="muted", width=1),
            Path(trace, role=SOURCES[j], width=1.5, name=f"{name} time course"),
        ]
        if name != "Truth":
            marks.append(
                Label((box[2], bottom - 0.7), f"{matches[j]:.2f}", side="left", role="ink")
            )
    return marks


def draw(ui: Controls) -> Scene:
    moment = ui.scrubber("t", "Moment t", range(1, MOMENTS + 1), 1, fps=8)
    together = ui.slider("together", "Correlation in time", np.arange(10) / 10, 0.4)
    overlap = ui.slider("overlap", "Overlap in space", np.arange(11) / 10, 0, text="{:.0%}")
    noise = ui.slider("noise", "Noise", np.arange(1, 11) / 10, 0.2)
    film, rows = unmixed(together, overlap, noise, ui.seed)

    grid: list[Mark] = [
        Label((j * COLUMN + WIDE / 2, TALL), name, side="above", role=SOURCES[j])
        for j, name in enumerate(brain.NETWORKS)
    ]
    for i, (name, (found, matches)) in enumerate(rows.items()):
        grid += network_row(name, found, matches, -i * ROW)
    frame = Image(moment.each(film), (0, 0, WIDE, TALL), grey=True, limit=255, name="scan")
    courses, lanes = rows["Truth"][0].time_courses, -6.0 * np.arange(K)
    activity: list[Mark] = [Rule(x=moment.each(moment.values), role="ink", width=1)]
    for role, lane in zip(SOURCES, curve(moment.values, courses.T + lanes[:, None]), strict=True):
        activity += [Path(lane, role=role, width=1.75), Points(moment.each(lane), role=role)]
    scan = [
        Picture([frame, Path(SKULL, role="paper")], Axis(0, WIDE), Axis(0, TALL), title="The scan"),
        Chart(
            activity,
            Axis(1, MOMENTS, "moment t", ticks=()),
            Axis(
                lanes[-1] - 4,
                4,
                ticks=[(y, name) for y, name in zip(lanes, brain.NETWORKS, strict=True)],
            ),
            title="True activity",
        ),
    ]

    pca, ica = (rows[name][1].mean() for name in ("PCA", "ICA"))
    all_found = rows["ICA"][1].min() > 0.9
    verdict = "ICA finds the networks" if all_found else "Overlap or noise now troubles ICA too"
    terms = [
        "".join(rf"{a:+z.2f}\,\source{j}{{s_{j}}}" for j, a in enumerate(weights, 1)).lstrip("+")
        for weights in courses
    ]
    return Scene(
        Row(
            [
                Picture(grid, Axis(-2.6, K * COLUMN), Axis(-2 * ROW - 1.3, TALL + 0.9), weight=2.8),
                Column(scan),
            ]
        ),
        caption=f"{verdict}. Under each map are its time course and its correlation with the "
        "true map. Grey patches are negative.",
        formula=[
            r"x=As+\varepsilon",
            moment.each([rf"x_{{{t}}}={term}+\varepsilon" for t, term in enumerate(terms, 1)]),
        ],
        readouts=[
            Readout("PCA’s maps match", f"{pca:.2f}", "model", pca),
            Readout("ICA’s maps match", f"{ica:.2f}", "model", ica),
        ],
    )
