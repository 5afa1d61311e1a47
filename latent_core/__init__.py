"""The mathematics of Latent Lab: PCA, probabilistic PCA, factor analysis and ICA."""

from latent_core.errors import InputError

__all__ = ["InputError"]
