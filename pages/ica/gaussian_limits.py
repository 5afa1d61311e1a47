"""Count the Gaussian sources, add data, and see which sources come out."""

import numpy as np

from latent_core.arrays import Array
from latent_core.ica import fit_ica
from latent_core.ica_trials import global_matrices
from latent_core.scores import GUESS_DB, pooled_db, sir_db
from latent_core.sources import coefficient_for, mix
from latent_core.sources import draw as draw_sources
from latent_core.textbook.ica_lagged import lagged_covariance, separate_by_lag
from latent_lab import tex
from latent_lab.figures import GROUP_SHAPES, curve
from latent_lab.stage import (
    Axis,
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
from latent_lab.theme import SOURCES
from latent_lab.work import shared

CODE = (global_matrices, lagged_covariance, separate_by_lag)
SIZES = [250 * 2**i for i in range(7)]
TRIALS, SHOWN = 15, 30
METHODS = {"shape": "Shape (ICA)", "lag": "Lagged covariance"}
MEMORIES = {"none": "None", "equal": "Equal", "different": "Different"}
AUTOCORRELATIONS = {"equal": (0.6, 0.6, 0.6), "different": (0.2, 0.85, -0.6)}
BY_SHAPE = (
    "With no Gaussian source, all three improve as n grows.",
    "One Gaussian is fine: it is what remains once the others are found.",
    "Source 1 improves with n. The two Gaussians stay a blend, however large n is.",
    "Three Gaussians: shape gives no clue, and more data never helps.",
)
BY_LAG = {
    "none": "With no autocorrelation, lagged covariances are only noise: more data never helps.",
    "equal": "Equal autocorrelations look the same at every angle: more data never helps.",
    "different": "Different autocorrelations tell all three apart, Gaussian or not.",
}


@shared(12)
def coefficients(kinds: tuple[str, ...], memory: str) -> list[float]:
    if memory == "none":
        return [0, 0, 0]
    return [coefficient_for(*pair) for pair in zip(kinds, AUTOCORRELATIONS[memory], strict=True)]


@shared(2048, slow=True)
def trial(kinds: tuple[str, ...], memory: str, method: str, number: int) -> tuple[Array, Array]:
    """BA (sizes×3×3) and each source's SIR (sizes×3)."""

    def unmix(x: Array) -> Array:
        return fit_ica(x).unmixing if method == "shape" else separate_by_lag(x)[0]

    found = global_matrices(unmix, kinds, coefficients(kinds, memory), SIZES, 2 * number)
    return found, np.array([sir_db(g) for g in found])


def recipe(j: int, weights: Array) -> str:
    terms = (rf"{w:+z.2f}\,s_{i + 1}" for i, w in enumerate(weights))
    return f"y_{j + 1}={''.join(terms).lstrip('+')}"


def draw(ui: Controls) -> Scene:
    count = int(ui.choice("gaussians", "Gaussian sources", {c: c for c in "0123"}, "2"))
    size = ui.scrubber("n", "Samples n", SIZES, 4000, text="{:,.0f}")
    memory = ui.choice("memory", "Autocorrelations", MEMORIES)
    method = ui.choice("method", "Separate by", METHODS)

    kinds = ("uniform", "laplace", "skewed")[: 3 - count] + ("gaussian",) * count
    # A new sample replaces the oldest trial.
    trials = [trial(kinds, memory, method, ui.seed + i) for i in range(TRIALS)]
    found, sir = (np.array(each) for each in zip(*trials, strict=True))
    pooled = pooled_db(sir)
    middle = sir.min(axis=2).argsort(axis=0)[TRIALS // 2]
    typical = found[middle, range(len(SIZES))]
    s = draw_sources(kinds, SHOWN, seed=ui.seed, autocorrelation=coefficients(kinds, memory))
    y = np.array([mix(s, g) for g in typical])

    growth: list[Mark] = [
        Rule(y=GUESS_DB, role="muted", name="guess"),
        Label((SIZES[0], -2.5), "dashed: a blind guess at two sources", side="right", role="muted"),
        Segments(size.each(curve(SIZES, 0)), size.each(curve(SIZES, 60)), role="muted"),
    ]
    waves: list[Mark] = []
    time = np.arange(SHOWN)
    for j, kind in enumerate(kinds):
        role, shape, name = SOURCES[j], GROUP_SHAPES[j], f"s{'₁₂₃'[j]}"
        shape_name = kind.title() if kind in ("gaussian", "laplace") else kind
        places = size.values * 1.08 ** (j - 1)
        dots, line = curve(places, sir[:, :, j].clip(-4, 59)), curve(places, pooled[:, j])
        growth += [
            Points(dots.reshape(-1, 2), role=role, shape=shape, size=2, opacity=0.35),
            Path(line, role=role, name=f"pooled {j + 1}"),
            Points(line, role=role, shape=shape, size=5, legend=f"{name} {shape_name}"),
        ]
        source, estimate = curve(time, s[:, j] - 6 * j), size.each(curve(time, y[..., j] - 6 * j))
        waves += [
            Segments(source, estimate, role="residual", width=4, legend="" if j else "error"),
            Path(source, role="muted", width=1, dashed=True, legend="" if j else "source"),
            Path(estimate, role=role, width=2, name=f"estimate {j + 1}"),
        ]
    samples = Axis(200, 20_000, "samples n", log=True, ticks=[(n, f"{n:,}") for n in SIZES[::2]])
    lanes = Axis(-15.5, 3, ticks=[(-6 * j, f"y{'₁₂₃'[j]}") for j in range(3)])
    return Scene(
        Row(
            [
                Chart(
                    growth, samples, Axis(-5, 60, "SIR (dB)"), title=f"{TRIALS} trials", weight=1.4
                ),
                Chart(waves, Axis(0, SHOWN - 1, "time", ticks=()), lanes, title="Median trial"),
            ]
        ),
        caption=BY_SHAPE[count] if method == "shape" else BY_LAG[memory],
        formula=[size.each([recipe(j, g[j]) for g in typical]) for j in (0, 2)],
        readouts=[
            Readout(
                f"SIR of s{'₁₂₃'[j]}",
                size.each([f"{tex.number(value, 0)} dB" for value in pooled[:, j]]),
                SOURCES[j],
                size.each(pooled[:, j].clip(0, 50) / 50),
            )
            for j in range(3)
        ],
    )
