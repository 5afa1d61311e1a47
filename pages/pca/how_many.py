"""Cut a scree plot, and see which rules are fooled by noise."""

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.pca import count_above, noise_ceiling, scree, standardise
from latent_lab import datasets
from latent_lab.figures import curve, percent_axis
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Controls,
    Label,
    Path,
    Readout,
    Row,
    Rule,
    Scene,
)
from latent_lab.work import shared

CODE = (standardise, scree, noise_ceiling, count_above)
TABLES = 200


@shared(2, slow=True)
def pure_noise(n: int, d: int) -> tuple[Array, Array]:
    """The ceiling for n×d noise, and the eigenvalues of fresh tables on which to try the rules."""
    rng = np.random.default_rng([n, d])
    return noise_ceiling(rng, n, d), scree(rng.standard_normal((TABLES, n, d)))


def draw(ui: Controls) -> Scene:
    table = ui.choice("data", "Table", {"noise": "Noise, 50 × 20", "wine": "Wine, 178 × 13"})
    x = datasets.wine().values if table == "wine" else ui.rng().standard_normal((50, 20))
    n, d = x.shape
    eigenvalues = scree(x)
    ceiling, fresh = pure_noise(n, d)
    above_one, parallel = int(count_above(eigenvalues, 1)), int(count_above(eigenvalues, ceiling))
    ks = np.arange(d + 1)
    cut = ui.scrubber("k", "Keep k components", ks, above_one)
    ui.button("Cut at eigenvalue 1", k=above_one)
    ui.button("Cut by parallel analysis", k=parallel)

    places, top = ks[1:], 1.2 * max(eigenvalues[0], ceiling[0])
    is_kept = places <= ks[:, None]
    marks = [
        Bars(places, cut.each(eigenvalues * is_kept), role="model", legend="kept"),
        Bars(
            places,
            cut.each(eigenvalues * ~is_kept),
            role="residual",
            opacity=0.45,
            legend="dropped",
        ),
        Rule(y=1, role="ink", label="eigenvalue 1"),
        Path(curve(places, ceiling), role="truth", width=3, legend="95% of noise stays below"),
        Rule(x=cut.each(ks + 0.5), role="model", width=2, dashed=False),
        cut.handle(curve(ks + 0.5, 0.93 * top), "The cut"),
    ]
    ticks = [(j, str(j)) for j in places.tolist() if d < 15 or j % 2]
    plot = Chart(
        marks, Axis(0, d + 1, "component", ticks=ticks), Axis(0, top, "eigenvalue λ"), weight=1.9
    )

    kept = is_kept @ eigenvalues
    verdict = (
        f"For the wines, {above_one} eigenvalues exceed 1, and {parallel} stand clear of noise."
        if table == "wine"
        else f"This is noise, yet {above_one} eigenvalues exceed 1. Parallel analysis "
        + (
            f"finds {parallel}: a false alarm, as 1 table in 20 gives."
            if parallel
            else "finds none."
        )
    )
    return Scene(
        Row([plot, trials(ceiling, fresh)]),
        caption=cut.text(verdict + " Your cut keeps {:.0%} of the variance.", kept / d),
        formula=[
            r"\text{kept}=\dfrac{\model{\lambda_1+\dots+\lambda_k}}{\lambda_1+\dots+\lambda_d}",
            cut.text(r"\dfrac{{\model{{{:.2f}}}}}{{{}}}={:.2f}", kept, d, kept / d),
        ],
        readouts=[
            Readout("Variance kept", cut.text("{:.0%}", kept / d), "model", cut.each(kept / d)),
            Readout("Eigenvalues above 1", str(above_one)),
            Readout("Parallel analysis finds", str(parallel), "truth"),
        ],
    )


def trials(ceiling: Array, fresh: Array) -> Chart:
    """How many components each rule finds in fresh tables of noise."""
    ks = np.arange(len(ceiling) + 1)
    by_one, by_parallel = (
        np.bincount(count_above(fresh, bar), minlength=len(ks)) / TABLES for bar in (1.0, ceiling)
    )
    marks = [
        Bars(ks, by_parallel, role="truth", label="parallel analysis", name="by parallel analysis"),
        Bars(ks, by_one, role="ink", opacity=0.7, name="by one"),
        Label((by_one.argmax(), by_one.max()), "above 1", side="above", role="ink"),
    ]
    most = ks[by_one > 0].max() + 1
    found = Axis(-0.8, most, "components found", ticks=[(k, str(k)) for k in range(0, most, 2)])
    return Chart(marks, found, percent_axis(1.08), title=f"{TABLES} tables of noise")
