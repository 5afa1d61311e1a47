"""A simulated brain scan: four networks of regions, each lighting up in its own time."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array, Mask
from latent_core.ica import fit_ica
from latent_core.pca import fit_pca
from latent_core.scores import match_sources
from latent_core.sources import draw

# One slice seen from above, with the face to the right. Positions run from −1 to 1.
_ACROSS, _ALONG = np.meshgrid(np.linspace(-1, 1, 30), np.linspace(-1, 1, 40), indexing="ij")
INSIDE: Mask = _ALONG**2 + _ACROSS**2 < 1.04
# Each network's regions, as (along, across).
NETWORKS = {
    "vision": [(-0.76, 0.22), (-0.76, -0.22)],
    "hearing": [(-0.2, 0.74), (-0.2, -0.74)],
    "movement": [(0.28, 0.5), (0.28, -0.5)],
    "rest": [(0.74, 0.0), (-0.25, 0.0)],
}
_REGION_WIDTH = 0.15


@dataclass(frozen=True)
class Networks:
    maps: Array  # voxels×k: the sources s
    time_courses: Array  # moments×k: the mixing matrix A


def true_networks(moments: int, *, together: float, overlap: float, seed: int) -> Networks:
    """`together` is the time courses' correlation. At `overlap` 1 all maps are nearly one."""
    centres = np.array(list(NETWORKS.values())) * (1 - 0.85 * overlap)
    voxels = np.column_stack([_ALONG[INSIDE], _ACROSS[INSIDE]])
    distances = np.linalg.norm((voxels[:, None, None] - centres) * (1.15, 0.9), axis=-1)
    maps = np.exp(-((distances / _REGION_WIDTH) ** 2) / 2).max(axis=-1)

    waves = draw(["gaussian"] * (len(NETWORKS) + 1), moments, seed=seed, autocorrelation=0.7)
    # Made exactly uncorrelated, so that the correlation is the one asked for.
    q, r = np.linalg.qr(waves - waves.mean(axis=0))
    shared, own = np.split(q * np.sign(np.diag(r)) * np.sqrt(moments), [1], axis=1)
    return Networks(maps, np.sqrt(together) * shared + np.sqrt(1 - together) * own)


def record(networks: Networks, noise: float, rng: np.random.Generator) -> Array:
    """The scan (voxels×moments). A row is one sample x = As + ε: a voxel's whole history."""
    signal = networks.maps @ networks.time_courses.T
    return signal + noise * rng.standard_normal(signal.shape)


def spatial_pca(scan: Array, k: int) -> Networks:
    """Uncorrelated maps whose time courses are at right angles."""
    model = fit_pca(scan, k)
    return Networks(scan @ model.components.T, model.components.T)


def spatial_ica(scan: Array, k: int) -> Networks:
    """Independent maps, with whatever time courses they need."""
    model = fit_ica(scan, k)
    return Networks(scan @ model.unmixing.T, model.mixing)


def lined_up(found: Networks, truth: Networks) -> tuple[Networks, Array]:
    """`found` in the truth's order and signs, with maps that peak at ±1; and their correlations."""
    match = match_sources(found.maps, truth.maps)
    maps = found.maps[:, match.order] * np.sign(match.scales)
    courses = found.time_courses[:, match.order] * np.sign(match.scales)
    return Networks(maps / np.abs(maps).max(axis=0), courses), match.correlations


def as_images(values: Array) -> Array:
    """One image for each column of `values` (voxels×m), with 0 outside the brain."""
    images = np.zeros((values.shape[1], *INSIDE.shape))
    images[:, INSIDE] = values.T
    return images
