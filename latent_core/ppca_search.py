"""With missing cells, PPCA's likelihood can have several peaks. Look for the highest."""

from functools import partial

import numpy as np

from latent_core.acceleration import affordable_steps
from latent_core.arrays import Array
from latent_core.incomplete import Block, Parameters
from latent_core.missing_em import Fit, regression_step, run_em, step_limit, step_work

FEWEST_RIVALS = 6  # further starts, if they all reach the same peak
MOST_RIVALS = 60
ROUGH = 1e-6  # in log-likelihood per row: enough to tell peaks apart
ROUGH_STEPS = 120


def climb(
    blocks: list[Block], start: Parameters, floor: float, tolerance: float, max_steps: int
) -> Fit | None:
    """The nearest peak, or None if σ² collapses to `floor` on the way."""
    step = partial(regression_step, blocks, shared_noise=True)
    try:
        fit = run_em(step, start, floor, tolerance=tolerance, max_steps=max_steps)
    except np.linalg.LinAlgError:  # σ² has vanished beside W
        return None
    return fit if fit.model.noise[0] >= 100 * floor else None


def may_have_rivals(start: Parameters, fit: Fit, spread: Array) -> bool:
    """Rival peaks arise where the holes outweigh the noise, or a few columns outweigh the rest."""
    return bool(start.noise[0] > 2 * fit.model.noise[0] or spread.max() > 2.5 * np.median(spread))


def best_of_rivals(
    blocks: list[Block], first: Fit, spread: Array, floor: float, tolerance: float
) -> Fit:
    """`first`, or a higher peak if one of some seeded random starts leads to it."""
    d, k = first.model.w.shape
    n = sum(len(block.rows) for block in blocks)
    rng = np.random.default_rng(0)
    best, rugged = first, False
    for tried in range(affordable_steps(ROUGH_STEPS * step_work(n, d, k), MOST_RIVALS, 1e10)):
        if tried >= FEWEST_RIVALS and not rugged:
            break
        w = rng.standard_normal((d, k)) * spread[:, None]
        # A small σ² scatters the starts over many peaks; a large one leads to the broadest.
        noise = first.model.noise if tried % 3 else np.full(d, np.mean(spread**2))
        start = Parameters(np.zeros(d), w, noise)
        if rival := climb(blocks, start, floor, ROUGH * n, ROUGH_STEPS):
            gain = rival.log_likelihood - best.log_likelihood
            rugged |= abs(gain) > 100 * ROUGH * n
            best = rival if gain > ROUGH * n else best
    if best is first:
        return first
    return climb(blocks, best.model, floor, tolerance, step_limit(n, d, k)) or first
