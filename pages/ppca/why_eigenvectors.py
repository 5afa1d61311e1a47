"""Turn C against S: the misfit is a blend of pairings, and the sorted one is cheapest."""

from itertools import permutations

import numpy as np

from latent_core.arrays import Array
from latent_core.clouds import gaussian_cloud
from latent_core.geometry import turns
from latent_core.textbook.pairing import (
    Pairing,
    birkhoff,
    covariance_along,
    misfit,
    overlaps,
    pairing_costs,
)
from latent_core.textbook.pca import axes_by_eigenvectors, second_moment
from latent_lab import tex
from latent_lab.figures import curve, ellipse, line, matrix_picture
from latent_lab.stage import (
    Axis,
    Chart,
    Column,
    Controls,
    Label,
    Mark,
    Panel,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Rule,
    Scene,
    Space,
)
from latent_lab.work import shared

CODE = (misfit, overlaps, birkhoff, pairing_costs)
ANGLES = np.arange(0.0, 181, 3)
AXES = {2: turns(20, 2) * (2.0, 0.9), 3: np.diag([2.0, 1.4, 0.9])}
INDEX = "₁₂₃"
AS_TEX = str.maketrans({"λ": r"\lambda_", "₁": "1", "₂": "2", "₃": "3"})


def name(pairing: Pairing) -> str:
    """The eigenvalues that c₁, c₂, … lie on."""
    return " ".join(f"λ{INDEX[j]}" for j in pairing)


@shared(32)
def cloud_and_blends(seed: int, start: Pairing) -> tuple[Array, Array, list[str]]:
    """A centred cloud, C's axes V at each angle, and there the misfit as a blend, in TeX."""
    d = len(start)
    x = gaussian_cloud(np.random.default_rng(seed), 120, AXES[d])
    x -= x.mean(axis=0)
    eigenvalues, u = axes_by_eigenvectors(x, np.zeros(d))
    v = (u @ turns(ANGLES, d))[:, :, start]
    costs = pairing_costs(eigenvalues, eigenvalues)
    terms = {
        pairing: rf"\times\underset{{{name(pairing).translate(AS_TEX)}}}{{{cost:.2f}}}"
        for pairing, cost in costs.items()
    }
    blends = [
        "+".join(
            rf"\model{{{weight:.2f}}}{terms[each]}" for each, weight in sorted(birkhoff(p).items())
        )
        for p in overlaps(v, u)
    ]
    return x, v, blends


def draw(ui: Controls) -> Scene:
    d = int(ui.choice("view", "View", {"2d": "2-D", "3d": "3-D"})[0])
    pairings = {"".join(str(j + 1) for j in each): each for each in permutations(range(d))}
    options = {key: name(each) for key, each in pairings.items()}
    label = f"At 0°, lay {', '.join(f'c{i}' for i in INDEX[:d])} on"
    start = pairings[ui.choice(f"pairing{d}", label, options)]
    angle = ui.scrubber("angle", "Turn C against S", ANGLES, 30, text="{:.0f}°", fps=12)

    x, v, blends = cloud_and_blends(ui.seed, start)
    origin = np.zeros(d)
    s = second_moment(x, origin)
    eigenvalues, u = axes_by_eigenvectors(x, origin)
    c = covariance_along(v, eigenvalues)  # C has the right variances, and only its axes are wrong
    traces, p, costs = misfit(c, s), overlaps(v, u), pairing_costs(eigenvalues, eigenvalues)
    least, most = min(costs.values()), max(costs.values())

    radii = 2 * np.sqrt(eigenvalues)
    marks: list[Mark] = [
        Path(
            ellipse(origin, s),
            role="truth",
            dashed=d == 2,
            width=2 if d == 2 else 0.75,
            legend="data's S",
        ),
        Path(
            angle.each(ellipse(origin, c)),
            role="model",
            width=2.5 if d == 2 else 1,
            fill=0.07,
            legend="model's C",
        ),
    ]
    for j, radius in enumerate(radii):
        own, turned = line(origin, radius * u[:, j], 1.3), line(origin, -radius * v[..., j], 1)
        marks.append(Path(own, role="truth", dashed=d == 2, width=d - 0.5, label=f"λ{INDEX[j]}"))
        marks.append(Path(angle.each(turned), role="model", width=d - 0.5, label=f"c{INDEX[j]}"))
    reach = 1.3 * radii[0]
    main: Panel = Space(marks, reach, labels=("", "", ""), eye=(0.8, 0.6, 0.5), weight=1.4)
    if d == 2:
        marks.insert(0, Points(x, size=2.5, opacity=0.45, name="points"))
        marks.append(angle.handle(radii[0] * v[..., 0], "The long axis of C"))
        main = Plane(
            marks, Axis(-reach, reach, "x₁"), Axis(-0.9 * reach, 0.9 * reach, "x₂"), weight=1.4
        )

    rows, columns = ([f"{letter}{i}" for i in INDEX[:d]] for letter in "cλ")
    levels = [
        *(Rule(y=cost, role="muted", width=1) for cost in costs.values() if least < cost < most),
        Rule(y=most, role="residual", name="worst"),
        Label((90, most), "reversed pairing", side="above", role="residual"),
        Rule(y=least, role="truth", name="best"),
        Label((90, least), "sorted pairing", side="below", role="truth"),
        Path(curve(ANGLES, traces), role="model", name="misfit"),
        angle.handle(curve(ANGLES, traces), "The angle"),
    ]
    degrees = Axis(0, 180, ticks=[(a, f"{a}°") for a in range(0, 181, 60 if d == 3 else 45)])
    margin = (most - least) / 4
    side = [
        matrix_picture(
            angle.each(p), "P: rows and columns add up to 1", rows=rows, columns=columns
        ),
        Chart(
            levels,
            degrees,
            Axis(least - margin, most + margin),
            title="Misfit tr(C⁻¹S)",
            weight=1.2,
        ),
    ]
    captions = [
        f"C's axes lie on S's in sorted order, largest on largest. No turn gets below {least:.2f}."
        if trace < least + 1e-9
        else f"C's axes lie on S's, but in the wrong order, which costs {trace:.2f}."
        if overlap.max(axis=1).min() > 1 - 1e-9
        else f"P blends pairings, so the misfit {trace:.2f} is a mean of their costs. "
        f"It cannot beat the cheapest, {least:.2f}."
        for trace, overlap in zip(traces.tolist(), p, strict=True)
    ]
    return Scene(
        Row([main, Column(side)]),
        caption=angle.each(captions),
        formula=[
            r"\operatorname{tr}(C^{-1}S)=\textstyle\sum_{ij}\model{P_{ij}}\,\lambda_j/c_i",
            angle.each([f"{b}={tex.number(t)}" for b, t in zip(blends, traces, strict=True)]),
        ],
        readouts=[
            Readout("Misfit", angle.text("{:.2f}", traces), "model"),
            Readout("Sorted pairing", f"{least:.2f}", "truth"),
            Readout("Log-likelihood lost", angle.text("{:z.2f}", (traces - least) / 2), "residual"),
        ],
    )
