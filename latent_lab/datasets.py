"""The bundled data. Each loader reads its file once; all visitors share the read-only result."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from latent_core.arrays import Array, Indices
from latent_lab.paths import ASSETS

DATA = ASSETS / "data"
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


@dataclass(frozen=True)
class SampleTable:
    """A table that the upload page offers to visitors who have none of their own."""

    title: str
    file: Path
    credit: str


SAMPLE_TABLES = (
    SampleTable(
        "Penguins",
        DATA / "penguins.csv",
        "Gorman, Williams and Fraser 2014, Palmer Station LTER. CC0.",
    ),
    SampleTable(
        "Wine",
        DATA / "wine.csv",
        "Forina and others, UCI Machine Learning Repository. CC BY 4.0.",
    ),
    SampleTable(
        "Questionnaire (simulated)",
        DATA / "questionnaire_simulated.csv",
        "Simulated from three correlated factors. No real person answered it.",
    ),
    SampleTable(
        "Coffee spectra",
        DATA / "coffee_spectra.csv",
        "Pau Cabaneros, chemotools. MIT licence.",
    ),
    SampleTable(
        "Handwritten digits",
        DATA / "digits.csv",
        "Alpaydin and Kaynak, UCI Machine Learning Repository. CC BY 4.0.",
    ),
)


@dataclass(frozen=True)
class Dataset:
    """Measurements `values` (n×d). Row i belongs to the group `group_names[groups[i]]`."""

    values: Array
    columns: tuple[str, ...]
    groups: Indices
    group_names: tuple[str, ...]


@dataclass(frozen=True)
class Questionnaire(Dataset):
    """Simulated answers, with the `loadings` (d×k) and `factor_correlations` (k×k) behind them.

    The loadings are those of the continuous answers; cutting to a scale shrinks them a little.
    """

    factors: tuple[str, ...]
    loadings: Array
    factor_correlations: Array


@cache
def penguins() -> Dataset:
    """342 penguins × 4 measurements, by species. The two unmeasured birds are left out."""
    birds = _load("penguins.csv", group=0, measurements=slice(2, 6))
    measured = ~np.isnan(birds.values).any(axis=1)
    values, groups = _frozen(birds.values[measured]), _frozen(birds.groups[measured])
    return Dataset(values, birds.columns, groups, birds.group_names)


@cache
def wine() -> Dataset:
    """178 wines × 13 measurements in very different units, by cultivar."""
    return _load("wine.csv")


@cache
def digits() -> Dataset:
    """1,797 images × 64 pixels (8×8, row by row, ink from 0 to 16). `groups` is the digit."""
    return _load("digits.csv")


@cache
def coffee_spectra() -> Dataset:
    """60 infrared spectra × 1,841 channels, by country of origin."""
    return _load("coffee_spectra.csv")


@cache
def questionnaire() -> Questionnaire:
    """500 simulated respondents × 15 items from 1 to 7 (NaN is missing), by club membership."""
    answers = _load("questionnaire_simulated.csv", group=1, measurements=slice(2, None))
    truth = _load("questionnaire_truth.csv")
    items = len(answers.columns)
    return Questionnaire(
        **vars(answers),
        factors=truth.columns,
        loadings=truth.values[:items],
        factor_correlations=truth.values[items:],
    )


@cache
def photographs() -> Array:
    """Five grey photographs (5×300×300), from 0 for black to 1 for white."""
    with np.load(DATA / "photographs.npz") as archive:
        images: Array = archive["images"] / 255.0
    return _frozen(images)


def _load(name: str, *, group: int = 0, measurements: slice = slice(1, None)) -> Dataset:
    # These files are ours and clean, so lessons need not wait for the general reader's imports.
    header, *rows = csv.reader((DATA / name).read_text(encoding="utf-8").splitlines())
    values = np.array([[float(cell or "nan") for cell in row[measurements]] for row in rows])
    names = tuple(dict.fromkeys(row[group] for row in rows))
    groups = np.array([names.index(row[group]) for row in rows], dtype=np.intp)
    return Dataset(_frozen(values), tuple(header[measurements]), _frozen(groups), names)


def _frozen(array: AnyArray) -> AnyArray:
    array.flags.writeable = False
    return array
