"""Move k: σ² is a waterline across the spectrum, and held-out likelihood picks k."""

import numpy as np

from latent_core.arrays import Array
from latent_core.clouds import random_loadings, sample_factor_model
from latent_core.ppca import ppca_closed_form
from latent_core.textbook.pca import axes_by_eigenvectors
from latent_core.textbook.ppca import likelihood_by_k
from latent_lab.figures import curve, percent_axis
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Column,
    Controls,
    Path,
    Points,
    Readout,
    Row,
    Rule,
    Scene,
)
from latent_lab.work import shared

CODE = (ppca_closed_form, likelihood_by_k)
D, HELD_OUT, REPEATS = 16, 500, 30
KS = np.arange(D)


def sample(rng: np.random.Generator, n: int, true_k: int) -> tuple[Array, Array]:
    """Training rows and held-out rows of one model, whose σ² is 1."""
    w = random_loadings(rng, D, np.geomspace(7, 2.5, true_k))
    _, x = sample_factor_model(rng, n + HELD_OUT, w, 1.0)
    return x[:n], x[n:]


@shared(64, slow=True)
def peaks(n: int, true_k: int) -> Array:
    """The share of other samples whose held-out likelihood peaks at each k."""
    rng = np.random.default_rng([n, true_k])
    best = [likelihood_by_k(*sample(rng, n, true_k)).argmax() for _ in range(REPEATS)]
    return np.bincount(best, minlength=D) / REPEATS


@shared(256)
def fits(seed: int, n: int, true_k: int) -> tuple[Array, Array, Array, Array]:
    """The eigenvalues of S, and for each k: σ², training ℓ and held-out ℓ."""
    x, held_out = sample(np.random.default_rng(seed), n, true_k)
    eigenvalues, u = axes_by_eigenvectors(x, x.mean(axis=0))
    noises = np.array([ppca_closed_form(eigenvalues, u, k)[1] for k in range(D)])
    return eigenvalues, noises, likelihood_by_k(x, x), likelihood_by_k(x, held_out)


def draw(ui: Controls) -> Scene:
    k = ui.scrubber("k", "Latent dimensions k", KS, 4)
    true_k = int(ui.slider("truth", "True k", range(1, 8), 4))
    n = int(ui.slider("n", "Training samples n", (25, 40, 60, 100, 200, 500), 60))
    eigenvalues, noises, training, held_out = fits(ui.seed, n, true_k)
    peak = int(held_out.argmax())
    ui.button("Go to the held-out peak", k=peak)

    places, level = KS + 1, k.each(noises)
    is_kept = places <= KS[:, None]
    top = 1.12 * eigenvalues[0]
    spectrum = [
        Bars([(D + 1) / 2], level, width=D + 1, role="residual", opacity=0.2, legend="noise σ²"),
        Bars(
            places,
            k.each(np.where(is_kept, eigenvalues, noises[:, None])),
            base=level,
            role="model",
            legend="given to W",
        ),
        Bars(
            places,
            k.each(np.where(is_kept, noises[:, None], eigenvalues)),
            role="data",
            opacity=0.45,
            name="the rest",
        ),
        Points(curve(places, eigenvalues), role="ink", legend="eigenvalue λ"),
        Rule(
            y=level,
            role="residual",
            dashed=False,
            width=2.5,
            label=k.text("σ² = {:.2f}", noises),
            name="waterline",
        ),
        Rule(x=k.each(KS + 0.5), role="model"),
        k.handle(curve(KS + 0.5, 0.95 * top), "The cut"),
    ]
    span = training[-1] - held_out[0]
    scores = [
        Rule(x=true_k, role="truth", label="true k"),
        Path(curve(KS, training), role="data", dashed=True, width=2, legend="training"),
        Path(curve(KS, held_out), role="model", legend="held out"),
        Points(k.each(curve(KS, training)), size=5),
        Points(k.each(curve(KS, held_out)), role="model", size=6),
    ]
    tally = [
        Rule(x=true_k, role="truth"),
        Bars(KS, peaks(n, true_k), role="model", name="peaks"),
    ]
    ticks = [(j, str(j)) for j in range(0, D, 2)]
    heights = Axis(held_out[0] - 0.3 * span, training[-1] + 0.08 * span, "log-likelihood ℓ")
    side = [
        Chart(scores, Axis(-0.6, D - 0.4, ticks=ticks), heights, weight=1.5),
        Chart(
            tally,
            Axis(-0.6, D - 0.4, "k", ticks=ticks),
            percent_axis(1.05),
            title=f"Peaks of {REPEATS} other samples",
        ),
    ]
    verdicts = np.select(
        [peak > KS, peak < KS],
        [
            f"New rows prefer k = {peak}.",
            f"This overfits: new rows prefer k = {peak}.",
        ],
        "No other k predicts new rows better.",
    )
    components = Axis(0, D + 1, "component", ticks=[(j, str(j)) for j in range(1, D + 1, 3)])
    return Scene(
        Row([Chart(spectrum, components, Axis(0, top, "variance"), weight=1.4), Column(side)]),
        caption=k.text(
            "At k = {} the dropped eigenvalues level out at {:.2f}; the true σ² is 1. {}",
            KS,
            noises,
            verdicts,
        ),
        formula=[
            r"\residual{\sigma^2}=\dfrac{\lambda_{k+1}+\dots+\lambda_d}{d-k}",
            k.text(
                r"\dfrac{{{:.2f}}}{{{}}}=\residual{{{:.2f}}}",
                ~is_kept @ eigenvalues,
                D - KS,
                noises,
            ),
        ],
        readouts=[
            Readout("Waterline σ²", k.text("{:.2f}", noises), "residual"),
            Readout("Training ℓ", k.text("{:.2f}", training), "data"),
            Readout("Held-out ℓ", k.text("{:.2f}", held_out), "model"),
        ],
    )
