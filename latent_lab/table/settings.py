"""What the visitor has asked for, and what is sensible before they ask."""

from dataclasses import dataclass

from latent_core.fa.diagnostics import degrees_of_freedom
from latent_lab.table.measurements import Measurements

MODEL_NAMES = {
    "PCA": "principal component analysis",
    "PPCA": "probabilistic PCA",
    "FA": "factor analysis",
    "ICA": "independent component analysis",
}
NOUNS = {"PCA": "component", "PPCA": "latent dimension", "FA": "factor", "ICA": "source"}
LARGEST_K = 50
LARGEST_DEFAULT_K = 20


@dataclass(frozen=True)
class Settings:
    """Everything that changes a fit. `n` is the number of rows behind a matrix."""

    model: str
    k: int
    standardise: bool = True
    complete_only: bool = False
    rotation: str = "none"
    unit_vectors: bool = True
    n: int | None = None

    @property
    def noun(self) -> str:
        return NOUNS[self.model]

    @property
    def models_gaps(self) -> bool:
        return self.model in ("PPCA", "FA")


def largest_k(data: Measurements, model: str, complete_only: bool) -> int:
    d = len(data.columns)
    n = d + 1 if data.is_matrix else len(data.rows(complete_only))
    span = min(n - 1, d)
    most = {"PCA": span, "ICA": min(n - 2, d)}.get(model, span - 1)
    return max(1, min(most, LARGEST_K))


def default_k(suggested: int, d: int, model: str) -> int:
    """A picture needs two axes, but FA gets no more factors than the data support and identify."""
    suggested = min(suggested, LARGEST_DEFAULT_K)
    if model != "FA":
        return max(suggested, 2)
    return max((k for k in range(1, suggested + 1) if degrees_of_freedom(d, k) >= 0), default=1)
