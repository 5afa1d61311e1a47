"""Shrink the sample until S is singular, and see which Gaussians still predict new rows."""

import numpy as np

from latent_core.arrays import Array
from latent_core.clouds import sample_factor_model
from latent_core.moments import mean_and_covariance
from latent_core.textbook.held_out import (
    four_covariances,
    held_out_score,
    learning_curves,
    spectrum,
)
from latent_lab import datasets, tex
from latent_lab.figures import curve
from latent_lab.stage import (
    Axis,
    Bars,
    Chart,
    Controls,
    Label,
    Mark,
    Path,
    Points,
    Readout,
    Row,
    Rule,
    Scene,
    Segments,
)
from latent_lab.stage.marks import Shape
from latent_lab.theme import Role
from latent_lab.work import shared

CODE = (spectrum, four_covariances, held_out_score)
D, K, SPLITS = 20, 3, 9
FEW = [8, 10, 12, 14, 16, 18, 19, 20, 21, 22, 24, 27, 30, 35, 40, 45]
SIZES = {"simulated": [*FEW, 60, 80, 120, 200], "spectra": FEW}
LOOKS: dict[str, tuple[Role, Shape]] = {
    "full": ("source4", "square"),
    "diagonal": ("data", "triangle"),
    "PPCA": ("source2", "diamond"),
    "FA": ("model", "circle"),
}


def draw(ui: Controls) -> Scene:
    data = ui.choice("data", "Data", {"simulated": "Simulated", "spectra": "Coffee spectra"})
    n = ui.scrubber("n", "Samples n", SIZES[data], 18)
    scores, eigenvalues = experiment(ui.seed, data)

    top, plain = max(score.max() for score in scores.values()), scores["diagonal"][-1]
    low, high = plain - 0.8 * (top - plain), top + 0.25 * (top - plain)
    unseen = 100 * low - 99 * high  # where −∞ is drawn: far below the chart
    marks: list[Mark] = [
        Path(curve([1, D, D, 1], [low, low, high, high]), role="source4", width=0, fill=0.07),
        Rule(x=D, role="source4"),
        Label((7.5, high), "n ≤ d", role="source4", side="right"),
        Rule(x=n.each(n.values), role="ink", dashed=False, width=1),
    ]
    for model in sorted(scores, key=lambda model: -scores[model][-1]):  # labels stack in order
        role, shape = LOOKS[model]
        trace = curve(n.values, np.maximum(scores[model], unseen))
        marks += [
            Path(trace, role=role, name=model),
            Segments(trace[-1], trace[-1], role=role, label=model),
            Points(n.each(trace), role=role, shape=shape, size=6),
        ]
    marks.append(n.handle(curve(n.values, low + 0.04 * (high - low)), "Samples", role="ink"))
    ticks = [(size, str(size)) for size in (10, 20, 30, 45, 100, 200) if size <= n.values[-1]]
    samples = Axis(
        7.5, n.values[-1] * (n.values[-1] / 8) ** 0.18, "samples n", ticks=ticks, log=True
    )

    places, floor = np.arange(1, D + 1), eigenvalues[eigenvalues > 0].min() / 5
    zeros = np.where(eigenvalues == 0, 2 * floor, np.nan)
    bars = [
        Bars(places, n.each(np.maximum(eigenvalues, floor)), base=floor, name="eigenvalues"),
        Points(n.each(curve(places, zeros)), role="source4", shape="cross", legend="exactly 0"),
    ]
    heights = Axis(floor, 2 * eigenvalues.max(), log=True)

    ranks = np.count_nonzero(eigenvalues, axis=1)
    winners = [list(scores)[best] for best in np.argmax([*scores.values()], axis=0)]
    captions = [
        f"{size:.0f} samples span only {rank} of {D} directions, so S is singular and the full "
        f"Gaussian has no density. Best on new rows: {winner}."
        if rank < D
        else f"{size:.0f} samples span all {D} directions, so the full Gaussian has a density. "
        f"Best on new rows: {winner}."
        for size, rank, winner in zip(n.values, ranks, winners, strict=True)
    ]
    return Scene(
        Row(
            [
                Chart(
                    marks, samples, Axis(low, high), title="Held-out log-likelihood ℓ", weight=1.8
                ),
                Chart(bars, Axis(0.3, D + 0.7, "direction"), heights, title="Eigenvalues of S"),
            ]
        ),
        caption=n.each(captions),
        formula=[
            n.text(r"\operatorname{{rank}}S=\min(n-1,\,d)={}", ranks),
            n.each([r"|S|=0" if rank < D else r"|S|>0" for rank in ranks]),
            rf"\model{{C_{{\text{{FA}}}}=WW^\top+\Psi}}\quad(d={D},\ k={K})",
        ],
        readouts=[
            Readout(
                model[0].upper() + model[1:],
                n.each([tex.number(v, 1) if v > -np.inf else "no density" for v in scores[model]]),
                role,
            )
            for model, (role, _) in LOOKS.items()
        ],
    )


@shared(64, slow=True)
def experiment(seed: int, data: str) -> tuple[dict[str, Array], Array]:
    """At each n: every model's median score over the splits, and the first split's eigenvalues."""
    rng, sizes = np.random.default_rng(seed), SIZES[data]
    if data == "spectra":
        spectra = datasets.coffee_spectra().values
        x = 100 * spectra[:, np.linspace(0, spectra.shape[1], D + 2, dtype=int)[1:-1]]
    else:
        _, x = sample_factor_model(rng, 400, rng.standard_normal((D, K)), np.geomspace(0.1, 4, D))
    orders = [rng.permutation(x) for _ in range(SPLITS)]
    splits = [(rows[: sizes[-1]], rows[sizes[-1] :]) for rows in orders]
    scores = learning_curves(splits, sizes, K)
    eigenvalues = spectrum(np.array([mean_and_covariance(orders[0][:n])[1] for n in sizes]))
    return {model: np.median(each, axis=1) for model, each in scores.items()}, eigenvalues
