"""Half-step EM along one slice through the likelihood, with the bound that it climbs."""

from functools import partial

import numpy as np

from latent_core.arrays import Array
from latent_core.clouds import sample_factor_model
from latent_core.gaussian import mean_log_likelihood, model_covariance
from latent_core.moments import eigen_descending, mean_and_covariance
from latent_core.textbook.bound import elbo, kl_gap, m_step_for_w
from latent_core.textbook.conditioning import normal_density
from latent_core.textbook.em import e_step, run_em
from latent_lab.em_panels import by_half, half_step_scrubber, trail
from latent_lab.figures import curve
from latent_lab.stage import (
    Axis,
    Chart,
    Controls,
    Path,
    Points,
    Readout,
    Row,
    Scene,
    Segments,
)
from latent_lab.work import shared

CODE = (elbo, kl_gap, e_step, m_step_for_w)
ITERATIONS = 8
LENGTHS, Z = np.linspace(0, 3, 121), np.linspace(-3, 4.5, 121)
NOISES = {"0.5": "Small", "1": "Medium", "2": "Large"}
TRUE_W = np.array([[1.7], [1.2]])
START = "Our first guess q for each z is just its prior. Its bound lies {gap:.3f} too low."
AFTER_E = "E sets q, our guess for each z, to the posterior. The gap closes: the two curves touch."
AFTER_M = (
    "M climbs to the top of the bound and gains {gain:.3f}. The log-likelihood gains that plus "
    "the new gap, {gap:.3f}."
)


def draw(ui: Controls) -> Scene:
    step = half_step_scrubber(ui, ITERATIONS, first=2, fps=1.5)
    start = ui.slider("start", "Length of W at the start", np.arange(2, 30) / 10, 0.4)
    level = float(ui.choice("noise", "Noise Ψ, held fixed", NOISES, "1"))
    s, u, point, landscape = likelihood_slice(ui.seed, level)

    # u is an eigenvector of S and Ψ is round, so EM's W never leaves the slice.
    noise = np.full(2, level)
    run = run_em(s, start * u, noise, ITERATIONS, partial(m_step_for_w, noise)).half_steps()
    lengths, log_p = run.w[:, 0, 0] / u[0, 0], run.log_likelihoods(s)
    bound, gap = (f(s, run.w, noise, run.gain, run.v) for f in (elbo, kl_gap))
    bounds = elbo(s, LENGTHS[:, None, None] * u, noise, run.gain[:, None], run.v[:, None])
    bounds = curve(LENGTHS, bounds)
    on_curve, on_bound = step.each(curve(lengths, log_p)), step.each(curve(lengths, bound))
    steps = np.arange(len(lengths))
    older = step.each(bounds[(steps - 2).clip(0)])
    marks = [
        Path(older, role="latent", width=1, opacity=step.each(0.35 * (steps > 0))),
        Path(curve(LENGTHS, landscape), role="model", width=3.5, legend="log-likelihood"),
        Path(step.each(bounds), role="latent", dashed=True, legend="bound (ELBO)"),
        trail(step, curve(lengths, bound), "ink"),
        Segments(on_bound, on_curve, role="residual", width=5, legend="gap (KL)"),
        Points(on_curve, role="model", size=7, shape="ring", name="on the likelihood"),
        Points(on_bound, role="latent", size=4.5, shape="diamond", name="on the bound"),
    ]
    depth = np.ptp(landscape)
    heights = Axis(landscape.min() - 0.2 * depth, landscape.max() + 0.08 * depth, "per point")

    def bell(gain: Array, v: Array) -> Array:
        return curve(Z, normal_density(Z, (gain * point).sum(axis=-1), v[:, 0]))

    beliefs = [
        Path(step.each(bell(*e_step(run.w, noise))), role="model", legend="posterior"),
        Path(step.each(bell(run.gain, run.v)), role="latent", dashed=True, fill=0.15, legend="q"),
    ]
    tallest = 1.05 * float(normal_density(0, 0, level / (level + LENGTHS[-1] ** 2)))
    gap, gains = gap.clip(0), np.diff(bound, prepend=bound[0]).clip(0)
    captions = [
        words.format(gap=gap[i], gain=gains[i])
        for i, words in enumerate(by_half(step, START, AFTER_E, AFTER_M))
    ]
    return Scene(
        Row(
            [
                Chart(marks, Axis(0, 3, "length of W, along u₁"), heights, weight=2.1),
                Chart(beliefs, Axis(Z[0], Z[-1], "z"), Axis(0, tallest), title="One point's z"),
            ]
        ),
        caption=step.each(captions),
        formula=[
            r"\model{\log p(x)}=\latent{\mathrm{ELBO}}+\residual{\mathrm{KL}(q\,\|\,p(z\mid x))}",
            step.text(r"\model{{{:.3f}}}=\latent{{{:.3f}}}+\residual{{{:.3f}}}", log_p, bound, gap),
        ],
        readouts=[
            Readout("Log-likelihood ℓ", step.text("{:.3f}", log_p), "model"),
            Readout("Bound (ELBO)", step.text("{:.3f}", bound), "latent"),
            Readout("Gap (KL)", step.text("{:.3f}", gap), "residual"),
        ],
    )


@shared(128)
def likelihood_slice(seed: int, noise: float) -> tuple[Array, Array, Array, Array]:
    """S, its top eigenvector u, a point well out along u, and the log-likelihood of each W = tu."""
    _, x = sample_factor_model(np.random.default_rng(seed), 200, TRUE_W, 0.5)
    mean, s = mean_and_covariance(x)
    u = eigen_descending(s)[1][:, :1]
    point = (x - mean)[np.argsort(x.sum(axis=1))[170]]
    landscape = [mean_log_likelihood(s, model_covariance(t * u, noise)) for t in LENGTHS]
    return s, u, point, np.array(landscape)
