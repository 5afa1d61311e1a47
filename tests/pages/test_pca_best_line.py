import numpy as np
import pytest
from sklearn.decomposition import PCA

from latent_lab.figures import line_angle
from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", range(5))


def angle_of(path):
    return line_angle(path.at[1] - path.at[0])


def apart(a, b):
    return abs((a - b + 90) % 180 - 90)


def test_kept_plus_lost_is_constant_and_best_at_the_top_eigenvector(seed):
    page = show("pca-best-line", seed=seed, p3=(7, -4))
    x = page.handles("p")
    kept, lost = page.find("kept").at, page.find("lost").at
    np.testing.assert_allclose(kept[:, 1] + lost[:, 1], x.var(axis=0).sum())
    assert apart(lost[lost[:, 1].argmin(), 0], line_angle(PCA(1).fit(x).components_[0])) <= 0.5


def test_the_sticks_are_the_residual_and_the_button_scores_full_marks(seed):
    page = show("pca-best-line", seed=seed)
    best = show("pca-best-line", seed=seed, **page.sets("Turn to the best line"))
    sticks = best.find("residual")
    lost = ((sticks.start - sticks.end) ** 2).sum(axis=1).mean()
    assert best.number("Lost") == pytest.approx(lost, abs=0.005)
    assert best.number("Score: share of the best") == 100


def test_both_regression_lines_differ_from_the_best_line(seed):
    page = show("pca-best-line", seed=seed, regressions=1)
    x, y = page.handles("p").T
    flat, steep = angle_of(page.find("x₂ from x₁")), angle_of(page.find("x₁ from x₂"))
    assert np.tan(np.radians(flat)) == pytest.approx(np.polyfit(x, y, 1)[0])
    assert 1 / np.tan(np.radians(steep)) == pytest.approx(np.polyfit(y, x, 1)[0])
    assert flat + 1 < page.find("best angle").x < steep - 1


def test_without_centring_the_line_chases_the_mean(seed):
    centred, pinned = (show("pca-best-line", seed=seed, centre=c) for c in (1, 0))
    to_mean = line_angle(pinned.find("mean μ").at)
    assert apart(pinned.find("best angle").x, to_mean) < 20
    assert apart(centred.find("best angle").x, to_mean) > 25


def test_the_caption_claims_the_chase_only_when_it_happens(seed):
    assert "close to the mean" in show("pca-best-line", seed=seed, centre=0).scene.caption
    # A long upright cloud whose mean lies just to the right of the origin.
    upright = {f"p{i + 1}": (0.3, 3 * (-1) ** i) for i in range(24)}
    assert "the mean" not in show("pca-best-line", seed=seed, centre=0, **upright).scene.caption
