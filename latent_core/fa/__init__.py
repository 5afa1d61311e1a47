"""Maximum-likelihood factor analysis: x = Wz + μ + ε with ε ~ N(0, Ψ), Ψ diagonal."""

from latent_core.fa.fit import fit_fa, fit_fa_from_covariance
from latent_core.fa.model import FactorAnalysis

__all__ = ["FactorAnalysis", "fit_fa", "fit_fa_from_covariance"]
