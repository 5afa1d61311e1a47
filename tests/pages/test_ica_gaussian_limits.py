import numpy as np
import pytest

from tests.support.pages import show

pytestmark = pytest.mark.parametrize("seed", [0, 15])  # far enough apart to share no trial


def curves(**state):
    """The pooled SIR of each source (3×sizes)."""
    page = show("ica-gaussian-limits", **state)
    return np.array([page.find(f"pooled {j}").at[:, 1] for j in (1, 2, 3)])


def test_one_gaussian_is_fine(seed):
    sir = curves(seed=seed, gaussians=1)
    assert (sir[:, -1] > 30).all()
    assert (sir[:, -1] > sir[:, 0] + 12).all()


def test_with_two_gaussians_more_data_helps_only_the_other_source(seed):
    other, *gaussians = curves(seed=seed)
    assert other[-1] > max(35, other[0] + 12)
    assert np.abs(np.array(gaussians) - 6.5).max() < 5


def test_lagged_covariance_needs_different_autocorrelations_and_ica_cannot_use_them(seed):
    three = {"seed": seed, "gaussians": 3}
    assert curves(**three, method="lag", memory="different")[:, -1].min() > 30
    for memory in ("none", "equal"):
        assert curves(**three, method="lag", memory=memory).max() < 10
    assert curves(seed=seed, gaussians=0, method="lag", memory="equal").max() < 10
    assert curves(seed=seed, memory="different")[1:].max() < 12
