import numpy as np
import pytest
from sklearn.decomposition import PCA

from tests.support.pages import show


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [1, 2])
@pytest.mark.parametrize("cloud", ["pancake", "cigar", "ball", "penguins"])
def test_the_residual_is_the_dropped_eigenvalues(cloud, k, seed):
    page = show("pca-3d", cloud=cloud, k=k, **({} if cloud == "penguins" else {"seed": seed}))
    sticks = page.find("residual")
    peer = PCA(k).fit(sticks.start)
    np.testing.assert_allclose(
        sticks.end, peer.inverse_transform(peer.transform(sticks.start)), atol=1e-9
    )
    lost = ((sticks.start - sticks.end) ** 2).sum(axis=1).mean()
    assert lost == pytest.approx(page.find("dropped").top.sum())
    assert page.readout("λ from S") == page.readout("λ by SVD")


def test_the_flat_view_is_the_flattened_cloud():
    in_space, on_plane = (mark.at for mark in show("pca-3d", flat=1).find_all("points"))
    np.testing.assert_allclose(in_space @ in_space.T, on_plane @ on_plane.T, atol=1e-9)
