import numpy as np
import pytest
from scipy.stats import multivariate_normal

from latent_core import fit_ppca
from tests.support.outlines import gaussian_of
from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", [0, 1, 2, 271234])


def test_no_hand_fit_beats_the_closed_form(seed):
    x = show("ppca-fit", seed=seed).find("points").at
    solver, rng = fit_ppca(x, 1), np.random.default_rng(seed)
    best = np.array([solver.mean, solver.mean + solver.loadings[:, 0]])
    for slip in (0, 0.01, 0.1, 0.5, 2):
        mean, tip = np.clip(best + rng.normal(0, slip, (2, 2)), -3.5, 3.5)
        page = show("ppca-fit", seed=seed, mean=mean, tip=tip, sigma=solver.noise_variance**0.5)
        drawn = multivariate_normal(*gaussian_of(page.find("your C")))
        gap = solver.log_likelihood / len(x) - drawn.logpdf(x).mean()
        assert gap >= 0
        assert page.number("Gap") == pytest.approx(gap, abs=5e-4)
        assert page.number("Score") == pytest.approx(100 * np.exp(-gap), abs=0.05)
        assert (page.find("parts").top ** 2).sum() == pytest.approx(gap)


def test_copying_the_closed_form_scores_full_marks(seed):
    answer = show("ppca-fit", seed=seed, reveal=1)
    arrow, solver = answer.find("best W"), fit_ppca(answer.find("points").at, 1)
    sigma = solver.noise_variance**0.5
    page = show("ppca-fit", seed=seed, mean=arrow.start, tip=arrow.end, sigma=sigma)
    assert page.number("Score") >= 99.9
    assert "Full marks" in page.scene.caption


def test_another_students_answer_does_not_pass(seed):
    arrow = show("ppca-fit", seed=seed + 1, reveal=1).find("best W")
    for sigma in (0.5, 0.7, 0.9):
        page = show("ppca-fit", seed=seed, mean=arrow.start, tip=arrow.end, sigma=sigma)
        assert page.number("Score") < 99
