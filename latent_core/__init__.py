"""The mathematics of Latent Lab: PCA, probabilistic PCA, factor analysis and ICA."""

from importlib import import_module
from types import ModuleType

from latent_core.cross_validation import CrossValidation, cross_validate
from latent_core.errors import InputError
from latent_core.fa import FactorAnalysis, fit_fa, fit_fa_from_covariance
from latent_core.ica import ICA, fit_ica
from latent_core.parallel import ParallelAnalysis, parallel_analysis
from latent_core.pca import PCA, fit_pca
from latent_core.ppca import PPCA, fit_ppca
from latent_core.rotation import rotate
from latent_core.separation import Separation, separate

__all__ = [
    "ICA",
    "PCA",
    "PPCA",
    "CrossValidation",
    "FactorAnalysis",
    "InputError",
    "ParallelAnalysis",
    "Separation",
    "cross_validate",
    "fit_fa",
    "fit_fa_from_covariance",
    "fit_ica",
    "fit_pca",
    "fit_ppca",
    "parallel_analysis",
    "rotate",
    "separate",
]


def __getattr__(name: str) -> ModuleType:
    """Load `latent_core.io` on first use: it imports pandas, which the models do not need."""
    if name == "io":
        return import_module("latent_core.io")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
