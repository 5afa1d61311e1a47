"""Independent component analysis: x = μ + As, with independent sources s."""

from latent_core.ica.fit import fit_ica
from latent_core.ica.model import ICA

__all__ = ["ICA", "fit_ica"]
