import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from latent_core.geometry import degrees_between, turns


@pytest.mark.parametrize("degrees", [0, 17, 120, 300])
def test_turns_agree_with_scipy(degrees):
    about_diagonal = Rotation.from_rotvec(np.full(3, degrees / np.sqrt(3)), degrees=True)
    about_z = Rotation.from_rotvec([0, 0, degrees], degrees=True)
    np.testing.assert_allclose(turns(degrees, 3), about_diagonal.as_matrix(), atol=1e-12)
    np.testing.assert_allclose(turns([degrees], 2)[0], about_z.as_matrix()[:2, :2], atol=1e-12)


def test_the_angle_between_subspaces_ignores_their_bases():
    floor = np.array([[2.0, 1.0], [0.0, 3.0], [0.0, 0.0]])
    ramp = np.array([[1.0, 0.0], [0.0, -np.sqrt(3)], [0.0, 1.0]])
    assert degrees_between(floor, ramp) == pytest.approx(30)
