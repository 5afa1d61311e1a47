"""Results as CSV files that a spreadsheet opens safely."""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from latent_core.io.header import unique_names
from latent_core.latent_model import LatentModel
from latent_lab.table.analysis import Analysis
from latent_lab.table.listings import column_results

FORMULA = r"\s*[=+\-@]"
NUMBER = r"[+-]?\d+(?:\.\d+)?"


def file_stem(name: str) -> str:
    """The visitor's file name without its ending, in characters that are safe everywhere."""
    return re.sub(r"[^\w-]+", "_", name.rsplit(".", 1)[0]).strip("_-")[:60] or "table"


def scores_csv(analysis: Analysis) -> bytes:
    """One line for every row that was read. A row that was not fitted has no scores."""
    table = analysis.data.table
    scores = np.full((len(table.values), len(analysis.names)), np.nan)
    scores[analysis.rows] = analysis.scores(analysis.rows)
    chosen = set(analysis.data.columns)
    others = {name: cells for name, cells in _file_columns(analysis).items() if name not in chosen}
    return _csv(
        [("row", table.row_numbers), *others.items(), *zip(analysis.names, scores.T, strict=True)]
    )


def loadings_csv(analysis: Analysis) -> bytes:
    header, values = column_results(analysis)
    return _csv([("column", analysis.data.columns), *zip(header, values.T, strict=True)])


def filled_csv(analysis: Analysis) -> bytes:
    """The table with its gaps filled by a PPCA or FA. A row with no value at all stays empty."""
    data, model, scale = analysis.data, analysis.fit.model, analysis.fit.scale
    assert isinstance(model, LatentModel)
    filled, rows = data.values.copy(), data.observed_rows
    x = data.at(rows)
    filled[rows] = np.where(np.isnan(x), model.impute(x / scale) * scale, x)
    return _csv((_file_columns(analysis) | dict(zip(data.columns, filled.T, strict=True))).items())


def _file_columns(analysis: Analysis) -> dict[str, Any]:
    table = analysis.data.table
    measured = dict(zip(table.columns, table.values.T, strict=True))
    return {
        name: measured[name] if name in measured else table.labels[name]
        for name in table.file_columns
    }


def _csv(columns: Iterable[tuple[str, Any]]) -> bytes:
    names, cells = zip(*columns, strict=True)
    header = unique_names(_as_text(pd.Series(names)).tolist())
    frame = pd.DataFrame(dict(zip(header, map(_as_saved, cells), strict=True)))
    file = BytesIO()
    frame.to_csv(file, index=False, encoding="utf-8-sig")  # the mark tells Excel the encoding
    return file.getvalue()


def _as_saved(cells: Any) -> "pd.Series[Any]":
    """Whole numbers get no decimal point, so that codes still match those in the file."""
    column = pd.Series(cells)
    if not pd.api.types.is_numeric_dtype(column):
        return _as_text(column)
    known = column.dropna()
    return column.astype("Int64") if ((known % 1 == 0) & (known.abs() < 1e15)).all() else column


def _as_text(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    is_formula = cells.str.match(FORMULA, na=False) & ~cells.str.fullmatch(NUMBER, na=False)
    return cells.mask(is_formula, "'" + cells)
