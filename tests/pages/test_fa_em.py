import numpy as np
import pytest
from scipy.stats import multivariate_normal

from latent_core import InputError
from latent_lab import datasets, tex, visitor
from latent_lab.stage import wire
from tests.support.outlines import gaussian_of
from tests.support.pages import show

each_seed = pytest.mark.parametrize("seed", range(4))
each_view = pytest.mark.parametrize("view", ["2d", "3d"])


def model_of(page):
    """W and C as they are drawn."""
    return page.find_all("loadings")[0].end, gaussian_of(page.find("model's C"))[1]


@each_seed
@each_view
@pytest.mark.parametrize("start", [(-0.7, 1.2), (2.5, -2.5), (0.05, 0.01)])
def test_the_drawn_likelihood_is_real_and_never_falls(seed, view, start):
    page = show("fa-em", seed=seed, view=view, w=start, step=4)
    climb = page.find("log-likelihood").at[:, 1]
    density = multivariate_normal(cov=model_of(page)[1]).logpdf(page.find("data").at)
    assert climb[4] == pytest.approx(density.mean())
    assert np.diff(climb).min() > -1e-12
    assert not np.diff(climb)[::2].any()


@each_seed
@each_view
def test_e_draws_each_points_posterior_and_m_regresses_on_them(seed, view):
    before, after_e, after_m = (show("fa-em", seed=seed, view=view, step=i) for i in (2, 3, 4))
    x, (w, c) = after_e.find("data").at, model_of(after_e)
    np.testing.assert_array_equal(c, model_of(before)[1])
    gain = np.linalg.solve(c, w)
    means, v = x @ gain, 1 - gain @ w
    for page in (after_e, after_m):
        bars = page.find_all("posterior spreads")[0]
        np.testing.assert_allclose(bars.start[:, 0], means - np.sqrt(v))
        np.testing.assert_allclose(bars.end[:, 0], means + np.sqrt(v))
    assert after_e.scene.formula[1].endswith(f"={tex.number(v)}}}")

    slopes = x.T @ means / (means @ means + len(x) * v)
    misses = ((x - np.outer(means, slopes)) ** 2).mean(axis=0) + v * slopes**2
    new_w, new_c = model_of(after_m)
    np.testing.assert_allclose(new_w, slopes)
    np.testing.assert_allclose(new_c, np.outer(slopes, slopes) + np.diag(misses))
    assert tex.number(slopes[0]) in after_m.scene.formula[0]
    assert tex.number(misses[-1]) in after_m.scene.formula[1]


@each_seed
def test_in_2d_different_starts_reach_c_equal_to_s_with_different_w(seed):
    ends = [show("fa-em", seed=seed, w=start, step=40) for start in ((2.5, 0), (0, 2.5))]
    for page in ends:
        s = np.cov(page.find("data").at.T, bias=True)
        np.testing.assert_allclose(gaussian_of(page.find("data's S"))[1], s)
        np.testing.assert_allclose(model_of(page)[1], s, rtol=0.03)
        assert "not identified" in page.scene.caption
    perfect = ends[0].find("perfect W").at[:, 0]
    first, second = (model_of(page)[0][0] for page in ends)
    assert first - second > 0.2 * np.ptp(perfect[perfect > 0])


@each_seed
def test_each_half_step_shows_its_own_marks(seed):
    after_e, after_m = (show("fa-em", seed=seed, step=i) for i in (1, 2))
    assert after_e.find("one posterior").opacity > after_m.find("one posterior").opacity == 0
    assert after_m.find("model's C").opacity > after_e.find("model's C").opacity > 0
    assert not after_e.find_all("noise Ψ")
    assert after_e.find("exact fits").opacity == 0
    w, c = model_of(after_m)
    noise = gaussian_of(after_m.find("noise Ψ"))[1]
    np.testing.assert_allclose(np.outer(w, w) + noise, c)


@each_seed
def test_in_3d_the_bars_compare_c_with_s_and_starts_agree_up_to_sign(seed):
    ends = [show("fa-em", seed=seed, view="3d", w=w, step=40) for w in ((2, 1), (-1, -2))]
    (first, c), (second, _) = map(model_of, ends)
    upper, s = np.triu_indices(3), np.cov(ends[0].find("data").at.T, bias=True)
    np.testing.assert_allclose(ends[0].find("entries of C").top, c[upper])
    np.testing.assert_allclose(ends[0].find("entries of S").end[:, 1], s[upper])
    np.testing.assert_allclose(first, -second, atol=0.15)


def bring(monkeypatch, values):
    names = tuple(rf"\href{{x}}{{$<b>{j}}}" for j in range(values.shape[1]))
    table = visitor.OwnTable("mine", names, values)
    monkeypatch.setattr(visitor, "own_table", lambda: table)


@pytest.mark.parametrize("k", [1, 4])
@pytest.mark.parametrize("data", ["questionnaire", "coffee_spectra", "digits", "wine"])
def test_it_climbs_on_a_visitors_table_with_holes_or_many_columns(monkeypatch, data, k):
    bring(monkeypatch, getattr(datasets, data)().values)
    page = show("fa-em", view="own", k=k, step=60)
    climb = page.find("log-likelihood").at[:, 1]
    assert np.diff(climb).min() > -1e-9
    assert climb[-1] > climb[0] + 0.5
    assert page.find("loadings").values.shape[1] == k
    assert "href" not in "".join(page.scene.formula)
    assert len(wire.encode(page.frames, str)) < 200_000


def test_with_no_table_or_too_many_factors_it_says_what_to_do(monkeypatch):
    with pytest.raises(InputError, match="Your table"):
        show("fa-em", view="own")
    bring(monkeypatch, datasets.penguins().values)
    with pytest.raises(InputError, match="k = 3 at most"):
        show("fa-em", view="own", k=4)
