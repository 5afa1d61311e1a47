import numpy as np
import pytest

from tests.support.pages import show
from tests.support.visitors import bring_tones

each_seed = pytest.mark.parametrize("seed", range(4))
LATE = slice(-10, None)


def heights(page, name):
    return page.find(name).at[:, 1]


@each_seed
@pytest.mark.parametrize("rule", ["shuffled", "natural", "fastica"])
def test_likelihood_and_separation_rise(seed, rule):
    page = show("ica-learning", seed=seed, rule=rule)
    likelihood, sir = heights(page, f"{rule} likelihood"), heights(page, f"{rule} sir")
    assert likelihood[LATE].min() > likelihood[0] + 0.2
    assert sir[0] < 10
    assert sir[-3:].max() > 20
    assert page.number("SIR") == pytest.approx(sir[-1], abs=0.5)


@each_seed
def test_shuffled_samples_reach_a_higher_and_steadier_likelihood_than_ordered_ones(seed):
    page = show("ica-learning", seed=seed)
    shuffled, ordered = (heights(page, f"{r} likelihood")[LATE] for r in ("shuffled", "ordered"))
    assert shuffled.mean() > ordered.mean() + 0.03
    assert shuffled.std() < ordered.std() / 2


@each_seed
def test_without_the_determinant_b_collapses(seed):
    page = show("ica-learning", seed=seed, rule="nodet")
    assert max(np.hypot(*page.find(row).end) for row in ("b₁", "b₂")) < 1e-6
    assert page.number("Log-likelihood") < -20


@each_seed
def test_the_sound_at_a_step_is_as_clear_as_the_chart_says(seed):
    for step in (0, 6000):
        page = show("ica-learning", seed=seed, step=step)
        tracks = page.find("y₁"), page.find("y₂")
        powers = (
            np.array([t.gains * [each.samples.std() for each in t.sounds] for t in tracks]) ** 2
        )
        sir = 10 * np.log10(powers.max(axis=1) / powers.min(axis=1))
        assert page.number("SIR") == pytest.approx(sir.mean(), abs=1)


@pytest.mark.parametrize("names", [("a.wav",), ("a.wav", "b.wav", "c.wav")])
def test_it_learns_from_the_visitors_own_sounds(monkeypatch, names):
    own = bring_tones(monkeypatch, *names)
    page = show("ica-learning", rule="fastica")
    assert len(page.find("y₁").sounds[0].samples) / page.find("y₁").sounds[0].rate == 3
    assert page.number("SIR") > 20
    kept = own.results["race"]
    show("ica-learning", rule="natural")
    assert own.results["race"] is kept
    assert len(show("ica-learning", own=0).find("y₁").sounds[0].samples) == 128_000
