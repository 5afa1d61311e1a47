"""Step through EM for factor analysis: in 2-D, in 3-D and on the visitor's own table."""

from dataclasses import replace

import numpy as np

from latent_core import InputError, fit_fa_from_covariance
from latent_core.arrays import Array
from latent_core.clouds import sample_factor_model
from latent_core.gaussian import mean_log_likelihood, model_covariance
from latent_core.moments import mean_and_covariance
from latent_core.textbook.em import Run, e_step, em, exact_loadings, m_step, run_em, starting_noise
from latent_core.textbook.excerpt import complete_excerpt
from latent_lab import em_panels as panels
from latent_lab import tex, visitor
from latent_lab.diagrams import loadings_heatmap
from latent_lab.stage import (
    Axis,
    Chart,
    Column,
    Controls,
    Mark,
    Panel,
    Path,
    Plane,
    Readout,
    Row,
    Scene,
    Scrubber,
    Space,
)
from latent_lab.work import shared

CODE = (e_step, m_step, em)
VIEWS = {"2d": "2-D", "3d": "3-D", "own": "Your table"}
ITERATIONS, POINTS = {"2d": 20, "3d": 20, "own": 30}, 40
TRUE_W, TRUE_NOISE = np.array([[1.8], [1.2], [1.0]]), np.array([0.8, 1.0, 0.6])
FIRST_GUESS, LIMIT = np.array([[-0.7], [1.2], [0.0]]), 2.5
MOST_ROWS, MOST_COLUMNS, ROWS_DRAWN = 5000, 16, 20
CLOSE = 0.01  # this near the best ℓ, the run has all but ended
START = (
    "The start is a guess. Press Step: E infers each point's z, then M refits the model to them."
)
AFTER_E = (
    "E: the model holds still, and each point's {z} gets a posterior: a mean, give or take {:.2f}."
)
AFTER_M = "M: the posteriors hold still, and W and Ψ are refitted. The log-likelihood gains {:.4f}."
NOT_IDENTIFIED = " Many W fit as well: the model is not identified."


def draw(ui: Controls) -> Scene:
    view = ui.choice("view", "Data", VIEWS)
    step = panels.half_step_scrubber(ui, ITERATIONS[view], first=1, fps=6 if view == "own" else 3)
    return own_table(ui, step) if view == "own" else cloud(ui, step, int(view[0]))


def cloud(ui: Controls, step: Scrubber, d: int) -> Scene:
    x, s, lowest, best = sample(ui.seed, d)
    start, handle = ui.handle(
        "w", "The start", FIRST_GUESS[:2, 0], low=-LIMIT, high=LIMIT, label="start"
    )
    w = np.append(start, FIRST_GUESS[2])[:d, None]
    run = run_from(w, s, step)
    climb = climb_of(run, s)
    marks, reach = panels.cloud_marks(step, run, x, s), 1.05 * np.abs(x).max()
    trail = panels.trail(step, run.w[:, :2, 0], "model")
    regression, progress = panels.regression_chart(step, run, x, reach), (climb, lowest, best)
    if d == 3:
        tip: Mark = panels.loading_arrow(step, run.w[:, :2, 0])
        above = Plane(
            [trail, tip, handle], Axis(-LIMIT, LIMIT, "W₁"), Axis(-LIMIT, LIMIT + 1, "W₂"),
            title="W from above",
        )  # fmt: skip
        space = Space(marks, reach, labels=("", "", ""), eye=(0.62, -0.82, 0.3))
        small = [above, regression, panels.covariance_chart(step, run, s)]
        return scene(step, run, space, small, progress, "")

    exact = exact_loadings(s)
    branches = np.vstack([-exact, [np.nan, np.nan], exact])
    perfect = Path(branches, role="truth", width=4, legend="perfect W", name="exact fits")
    marks += [*panels.only_when(step, (best - climb < CLOSE).tolist(), [perfect]), trail, handle]
    wide, tall = np.maximum(1.08 * np.abs([*x, 2 * np.sqrt(s.diagonal())]).max(axis=0), 4)
    main = Plane(marks, Axis(-wide, wide, "x₁"), Axis(-tall, tall, "x₂"))
    return scene(step, run, main, [regression], progress, NOT_IDENTIFIED)


def own_table(ui: Controls, step: Scrubber) -> Scene:
    if (table := visitor.own_table()) is None:
        raise InputError(
            "You have not brought a table yet. Choose Your turn, then Your table, in the menu; "
            "upload one or open a sample, and come back."
        )
    k = int(ui.slider("k", "Factors k", range(1, 5), 1))
    if "fa-em" not in table.results:
        table.results["fa-em"] = complete_excerpt(table.values, MOST_ROWS, MOST_COLUMNS)
    x, columns = table.results["fa-em"]
    n, d = x.shape
    if k >= d:
        raise InputError(f"{d} usable columns leave room for k = {d - 1} at most. Lower k.")
    s = mean_and_covariance(x)[1]
    if ("fa-em", k) not in table.results:
        table.results["fa-em", k] = best_log_likelihood(s, n, k)

    run = run_from(0.3 * ui.rng().standard_normal((d, k)), s, step)
    main = loadings_heatmap(
        [table.columns[j] for j in columns], step.each(run.w),
        noise=step.each(run.noise[..., None]), title="W and Ψ, for standardised columns",
    )  # fmt: skip
    rows = x[:: -(-n // ROWS_DRAWN)]
    beliefs = Chart(
        panels.posterior_marks(step, run, rows, -np.arange(len(rows), dtype=float)),
        replace(panels.Z_AXIS, label="z₁"), Axis(-len(rows), 1, ticks=()),
        title=f"Posteriors of {len(rows)} of the rows",
    )  # fmt: skip
    climb, small = climb_of(run, s), [beliefs, panels.covariance_scatter(step, run, s)]
    note = NOT_IDENTIFIED * ((d - k) ** 2 < d + k)
    shown = scene(step, run, main, small, (climb, climb[0], table.results["fa-em", k]), note)
    used = [
        Readout("Complete rows used", f"{n:,} of {len(table.values):,}"),
        Readout("Columns used", f"{d} of {len(table.columns):,}"),
    ]
    return replace(shown, readouts=[*shown.readouts[:2], *used])


def run_from(w: Array, s: Array, step: Scrubber) -> Run:
    return run_em(s, w, starting_noise(s, w), len(step.values) // 2).half_steps()


def climb_of(run: Run, s: Array) -> Array:
    """ℓ at each half-step. An E-step leaves it as it is."""
    return np.repeat(run.at(np.s_[::2]).log_likelihoods(s), 2)[:-1]


def scene(
    step: Scrubber, run: Run, main: Panel, small: list[Chart],
    progress: tuple[Array, float, float], note: str,
) -> Scene:  # fmt: skip
    """`progress` is each half-step's ℓ, the lowest to show and the best; `note` ends the run."""
    climb, lowest, best = progress
    best = max(best, climb[-1])
    gains, spreads = np.diff(climb, prepend=climb[0]).clip(0), np.sqrt(run.v[:, 0, 0])
    z = "z" if run.w.shape[-1] == 1 else "z₁"  # with more factors, only the first is shown
    captions = [
        words.format(spreads[i] if i % 2 else gains[i], z=z) + note * bool(best - climb[i] < CLOSE)
        for i, words in enumerate(panels.by_half(step, START, AFTER_E, AFTER_M))
    ]
    charts = [*small, panels.climb_chart(step, climb, lowest, best)]
    half = len(charts) // 2
    side = Column([Row(charts[:half]), Row(charts[half:])])
    share = (climb - lowest) / max(best - lowest, 1e-9)
    return Scene(
        Row([replace(main, weight=1.6 if len(small) == 1 else 1.12), side]),
        caption=step.each(captions),
        formula=panels.active_formula(step, run),
        readouts=[
            Readout("Log-likelihood ℓ", step.text("{:.3f}", climb), "model", step.each(share)),
            Readout("Below the best", step.text("{:.4f}", best - climb), "truth"),
            Readout("Posterior spread √V", step.each([*map(tex.number, spreads)]), "latent"),
        ],
    )


@shared(128)
def sample(seed: int, d: int) -> tuple[Array, Array, float, float]:
    """Centred points, their S, and the range of log-likelihoods to show."""
    _, x = sample_factor_model(np.random.default_rng(seed), POINTS, TRUE_W[:d], TRUE_NOISE[:d])
    mean, s = mean_and_covariance(x)
    w = FIRST_GUESS[:d]
    lowest = mean_log_likelihood(s, model_covariance(w, starting_noise(s, w))) - 0.2
    return x - mean, s, lowest, best_log_likelihood(s, POINTS, 1)


def best_log_likelihood(s: Array, n: int, k: int) -> float:
    return mean_log_likelihood(s, fit_fa_from_covariance(s, n, k).covariance())
