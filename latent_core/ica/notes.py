"""Plain sentences on what an ICA fit set aside or leaves in doubt."""

from collections.abc import Iterator

import numpy as np

from latent_core.arrays import Array, Indices, Mask
from latent_core.ica.gaussianity import Verdict
from latent_core.ica.whitening import Whitening
from latent_core.validation import Labels, name_columns

_FEW_VALUES = 11  # as on a scale from 0 to 10
_ROWS_PER_SOURCE = 20


def on_columns(x: Array, whitening: Whitening, labels: Labels) -> Iterator[str]:
    n, k, varying = len(x), len(whitening.forward), whitening.varying
    if not varying.all():
        constant = name_columns(labels, np.flatnonzero(~varying))
        yield f"Left out for being constant: {constant}."
    if whitening.rank < min(varying.sum(), n - 1):
        yield (
            f"Some columns are combinations of others, so the {varying.sum()} columns that vary "
            f"have rank {whitening.rank}: there can be no more sources than that."
        )
    if k < whitening.rank and not np.array_equal(whitening.units, varying):
        yield "The columns differ in scale, so they were standardised before dropping directions."
    if n < _ROWS_PER_SOURCE * k:
        yield (
            f"{n} rows are few for k = {k}, so the sources may be accidents of the sample. "
            f"Aim for {_ROWS_PER_SOURCE} rows per source or more."
        )
    if stepped := _stepped_columns(x, varying):
        yield (
            f"Only a few different values occur in {name_columns(labels, stepped)}. ICA can "
            "mistake the steps of such a scale for sources; factor analysis suits ratings better."
        )


def on_silence(count: int) -> str:
    return f"{count} rows of digital silence say nothing about the mixing and were not fitted."


def on_outliers(rows: Indices, *, set_aside: bool) -> str:
    listed = ", ".join(str(row + 1) for row in rows[:8]) + (", …" if len(rows) > 8 else "")
    fate = "They were not fitted" if set_aside else "Some sources may describe only them"
    return f"Rows far from all the others: {listed}. {fate}; check them for errors."


def on_sources(verdict: Verdict, converged: bool) -> Iterator[str]:
    if len(verdict.gaussian) > 1:
        yield (
            f"Sources {', '.join(str(j + 1) for j in verdict.gaussian)} cannot be told from "
            "Gaussian noise. Any rotation of them fits about as well, so do not interpret them "
            "one by one."
        )
    if verdict.rests_on_order:
        yield (
            "That verdict rests on the order of the rows: neighbours are alike, as in a recording, "
            "so they count as less evidence. If the rows are separate cases that were merely "
            "sorted, shuffle them and fit again."
        )
    if not converged:
        yield "The fit did not converge, so the sources may still be mixed. Try fewer sources."


def _stepped_columns(x: Array, varying: Mask) -> list[int]:
    if len(x) < 3 * _FEW_VALUES:
        return []
    probe = np.sort(x[:: len(x) // 64 + 1], axis=0)
    suspects = np.flatnonzero(varying & ((probe[1:] != probe[:-1]).sum(axis=0) < _FEW_VALUES))
    return [int(j) for j in suspects if len(np.unique(x[:, j])) <= _FEW_VALUES]
