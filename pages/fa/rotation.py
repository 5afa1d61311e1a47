"""Turn the axes of two factors: the loadings change, and the likelihood does not."""

import numpy as np

from latent_core import fit_fa_from_covariance
from latent_core.arrays import Array
from latent_core.gaussian import mean_log_likelihood
from latent_core.textbook.oblique_axes import along_axes, axes_of, oblique_covariance, simplicity
from latent_lab import datasets, tex
from latent_lab.diagrams import loadings_heatmap
from latent_lab.figures import curve, direction, line, line_angle
from latent_lab.stage import (
    Arrow,
    Axis,
    Controls,
    Label,
    Mark,
    Path,
    Plane,
    Points,
    Readout,
    Row,
    Scene,
)
from latent_lab.work import shared

CODE = (along_axes, oblique_covariance, simplicity)
ITEMS = [*range(5), *range(10, 15)]  # those on sociability and on worry
ANGLES = np.arange(-90.0, 91)
ROTATIONS = ("varimax", "promax", "oblimin")
NOTABLE = 0.25
ORIGIN = np.zeros(2)


def draw(ui: Controls) -> Scene:
    angle = ui.scrubber("angle", "Turn the axes", ANGLES, 0, text="{:.0f}°")
    between = ui.slider("between", "Angle between them", range(50, 131), 90, text="{:.0f}°")
    names, _, w, _, settings = fitted()
    for rotation, (first, apart) in settings.items():
        ui.button(rotation.capitalize(), angle=first, between=apart)

    axes, loadings, correlation, log_likelihood = turned(between)
    marks: list[Mark] = [
        Path(direction(np.linspace(0, 360, 91)), role="muted", width=1, opacity=0.5)
    ]
    for j, name in enumerate(("z₁", "z₂")):
        marks += [
            Path(angle.each(line(ORIGIN, axes[:, j], 1)), role="latent", width=1.25, dashed=True),
            Arrow(ORIGIN, angle.each(axes[:, j]), role="latent", label=name),
        ]
    marks += [
        Points(w[:5], size=5, role="source1", legend="sociability items", name="first items"),
        Points(w[5:], size=5, role="source2", shape="square", legend="worry items"),
        Label(w[0] + (0, 0.1), names[0], role="ink", side="right"),
        Label(w[5] + (0, 0.1), names[5], role="ink", side="left"),
        *(Label(w[i] - (0, 0.12), names[i], role="ink") for i in (4, 9)),
        angle.handle(0.3 * axes[:, 0], "The axes", role="latent"),
    ]
    mixed = (np.abs(loadings) > NOTABLE).all(axis=-1).sum(axis=-1)
    captions = []
    for turn, count in zip(ANGLES.tolist(), mixed, strict=True):
        named = " and ".join(name for name in settings if settings[name] == (turn, between))
        captions.append(
            f"The axes of {named}, to the nearest degree. "
            * bool(named)
            + f"Items that load on both factors (beyond ±{NOTABLE}): {count} of {len(w)}. "
            "The fit is the same at every angle."
        )
    simple = simplicity(w, axes)
    readouts = [
        Readout("Log-likelihood ℓ", angle.text("{:.4f}", log_likelihood), "model"),
        Readout("Factors' correlation", angle.text("{:z.2f}", correlation), "latent"),
    ]
    if between == 90:
        share = angle.each(simple / simple.max())
        readouts.append(Readout("Varimax's score", angle.text("{:.3f}", simple), "ink", share))
    reach = Axis(-1.15, 1.15, ticks=())
    heatmap = loadings_heatmap(names, angle.each(loadings), title="Loadings L on these axes")
    return Scene(
        Row([Plane(marks, reach, reach, weight=1.45), heatmap]),
        caption=angle.each(captions),
        formula=[
            r"C=\model{L}\latent{\Phi}\model{L^\top}+\Psi=WW^\top+\Psi",
            rf"\latent{{\Phi={tex.matrix([[1, correlation[0]], [correlation[0], 1]])}}}",
        ],
        readouts=readouts,
    )


@shared(1)
def fitted() -> tuple[list[str], Array, Array, Array, dict[str, tuple[int, int]]]:
    """The items' names and S, the unrotated W and Ψ, and each rotation's two angles."""
    survey = datasets.questionnaire()
    x = survey.values[:, ITEMS]
    x = x[~np.isnan(x).any(axis=1)]
    s = np.asarray(np.corrcoef(x.T))
    fit = fit_fa_from_covariance(s, len(x), 2)
    w = fit.loadings * np.sign(fit.loadings[5])  # the first worry item lies to the upper right
    settings = {}
    for rotation in ROTATIONS:
        first, second = sorted(map(line_angle, axes_of(w, rotation)))
        settings[rotation] = round(first), round(second - first)
    names = [survey.columns[j].replace("_", " ") for j in ITEMS]
    return names, s, w, fit.noise_variances, settings


@shared(81)
def turned(between: float) -> tuple[Array, Array, Array, Array]:
    """At each angle: the axes, the loadings, the factors' correlation and the log-likelihood."""
    _, s, w, noise, _ = fitted()
    axes = direction(curve(ANGLES, ANGLES + between))
    loadings, correlations = along_axes(w, axes)
    scores = [mean_log_likelihood(s, c) for c in oblique_covariance(loadings, correlations, noise)]
    return axes, loadings, correlations[:, 0, 1], np.array(scores)
