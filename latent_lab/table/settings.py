"""What the visitor has asked for, and what is sensible before they ask."""

import re
from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.fa.diagnostics import degrees_of_freedom
from latent_core.io import Table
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
MOST_GROUPS = 10

GROUP_CODE = re.compile(
    r"sex|gender|group|class|label|target|species|cluster|condition|treatment|school|grade|"
    r"education|site|batch|cohort|country|region",
    re.IGNORECASE,
)
AGE = re.compile(r"age[ _]?(yrs?|years?|mo|months?)?", re.IGNORECASE)
ITEM = re.compile(r"[^\W\d]+[ _.]?\d+[a-z]?")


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


def background_columns(table: Table) -> list[str]:
    """Numbers that describe who was measured: coded groups and, beside numbered items, age."""
    if table.kind != "rows":
        return []
    found = [
        name
        for j, name in enumerate(table.columns)
        if GROUP_CODE.fullmatch(name) and are_codes(table.values[:, j])
    ]
    ages = [name for name in table.columns if AGE.fullmatch(name)]
    others = [name for name in table.columns if name not in found + ages]
    if len(others) >= 3 and all(map(ITEM.fullmatch, others)):
        found += ages
    return found if len(table.columns) - len(found) >= 2 else []


def are_codes(values: Array) -> bool:
    distinct = np.unique(values[~np.isnan(values)])
    return len(distinct) <= MOST_GROUPS and not np.any(distinct % 1)


def channel_positions(columns: tuple[str, ...]) -> Array | None:
    """The wavelengths of a spectrum: many columns, each headed by a number."""
    heads = [re.fullmatch(r"[Xx]?(-?\d+(?:[.,]\d+)?) ?(?:nm|cm-1|Hz)?", name) for name in columns]
    numbers = [float(head[1].replace(",", ".")) for head in heads if head]
    is_spectrum = len(numbers) == len(columns) > 60
    return np.array(numbers) if is_spectrum else None


def default_colour(table: Table) -> str | None:
    """The first label that sorts the rows into a few groups."""
    for name in table.labels:
        if 2 <= table.labels[name].nunique() <= min(MOST_GROUPS, len(table.labels) // 2):
            return str(name)
    return next(filter(GROUP_CODE.fullmatch, background_columns(table)), None)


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
