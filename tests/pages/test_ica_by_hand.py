import numpy as np
import pytest

from tests.support.pages import show

each_seed = pytest.mark.parametrize("seed", range(5))


def best_angle(seed):
    page = show("ica-by-hand", seed=seed)
    (score,) = (each for each in page.frames.readouts if each.label == "Score")
    return 2 * int(np.argmax(score.meter.values))


def outputs(page):
    return np.array([page.find_all(name)[-1].mixed().samples for name in ("y₁", "y₂")])


@each_seed
def test_every_angle_is_uncorrelated_but_only_the_right_ones_are_independent(seed):
    page, best = show("ica-by-hand", seed=seed, hint=1), best_angle(seed)
    assert page.find("|correlation|").at[:, 1].max() < 1e-9
    angles, dependence = page.find("dependence, MI").at.T
    error = abs((angles - best + 45) % 90 - 45)
    assert dependence[error == 0].max() < 0.03
    assert dependence[error >= 20].min() > 0.15


@each_seed
def test_the_two_pictures_agree_only_at_the_right_angle(seed):
    def gap(angle):
        page = show("ica-by-hand", seed=seed, angle=angle)
        joint, product = (page.find(name).values ** 4.0 for name in ("joint", "product"))
        return abs(joint - product).sum() / joint.sum()

    assert gap(best_angle(seed)) < 0.3 * gap(0)


@each_seed
def test_full_marks_leave_one_voice_in_each_output_and_the_start_does_not(seed):
    start, solved = (show("ica-by-hand", seed=seed, angle=a) for a in (0, best_angle(seed)))
    assert start.number("Score") < 30
    assert solved.number("Score") == 100
    voices = np.array([sound.samples for sound in start.find_all("y₁")[-1].sounds])
    for page, low, high in ((start, 0, 0.95), (solved, 0.999, 1.001)):
        likeness = abs(np.corrcoef(outputs(page), voices)[:2, 2:]).max(axis=0)
        assert np.all((low < likeness) & (likeness < high))


@each_seed
def test_without_whitening_no_angle_gets_near(seed):
    page = show("ica-by-hand", seed=seed, whiten=0, hint=1)
    assert page.find("dependence, MI").at[:, 1].min() > 0.05
    assert page.find("|correlation|").at[:, 1].max() > 0.5
    (score,) = (each for each in page.frames.readouts if each.label == "Score")
    assert score.meter.values.max() < 0.5


def test_students_get_different_answers():
    assert len({best_angle(seed) % 90 for seed in range(5)}) >= 3
