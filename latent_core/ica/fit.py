"""`fit_ica`: screen the rows, whiten, unmix, and judge the result."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array, Indices
from latent_core.errors import InputError
from latent_core.ica import notes
from latent_core.ica.gaussianity import judge
from latent_core.ica.model import ICA
from latent_core.ica.screening import lie_on_source_axes, outlying_rows, silent_rows
from latent_core.ica.signals import Signals, scattered
from latent_core.ica.solver import solve
from latent_core.ica.whitening import Whitening, fit_whitening, reciprocal
from latent_core.moments import largest_entry_signs
from latent_core.validation import Labels, as_matrix, check_k, column_labels, column_names

MIN_ROWS = 8
MAX_SOURCES = 256
_JITTER = np.arange(5000) * np.sqrt(2) % 1  # picks the rows that the densities are fitted to
_SUSPECT_SIZE = 100  # standard deviations; so large a value deserves a note even if it fits


def fit_ica(x: ArrayLike, k: int | None = None, *, seed: int = 0) -> ICA:
    """Find k independent sources in the rows of `x` (n×d), by maximum likelihood.

    Each source's density is fitted too, so peaked, flat and skewed sources can occur together.
    k defaults to the rank of the data, and a larger k is reduced to it, with a note.

    >>> from latent_core.sources import draw, mix
    >>> x = mix(draw(["uniform", "laplace"], 2000), [[1.0, 0.5], [0.3, 1.0]])
    >>> fit_ica(x).identifiable
    True
    """
    data = as_matrix(x, min_rows=MIN_ROWS)
    k = _checked_k(k, *data.shape)
    labels = column_labels(x, data.shape[1])
    everything = _whiten(data, k)
    if everything.k == 0:
        raise InputError("Every column is constant. ICA needs data that vary.")
    if everything.k > len(data) - 2:
        raise InputError(
            f"{len(data)} rows cannot determine {everything.k} sources. "
            "Choose a small k, or add rows."
        )

    silent = silent_rows(data, everything.whitening)
    rows = (_without(everything, silent, k) if len(silent) else None) or everything
    remarks = [] if rows is everything else [notes.on_silence(len(silent))]
    model, outliers, set_aside = _fit_despite_outliers(rows, k, labels, seed)
    if len(outliers):
        if rows is not everything:
            outliers = np.delete(np.arange(len(data)), silent)[outliers]
        remarks.append(notes.on_outliers(outliers, set_aside=set_aside))
    if set_aside or rows is not everything:
        model = _standardized_on(data, model)
    return replace(model, notes=(*remarks, *model.notes), column_names=column_names(x))


@dataclass(frozen=True)
class _Rows:
    """Some rows of the data, with their own whitening."""

    x: Array
    whitening: Whitening
    z: Signals

    @property
    def k(self) -> int:
        return len(self.z) - 1


def _checked_k(k: int | None, n: int, d: int) -> int:
    if k is None:
        if min(d, n - 1) > MAX_SOURCES:
            raise InputError(
                f"ICA finds at most {MAX_SOURCES} sources, and the data have {d} columns. "
                "Choose k, the number of sources."
            )
        return min(d, n - 1)
    largest, reason = min(
        (d, f"there are only {d} columns"),
        (n - 2, f"there are only {n} rows"),
        (MAX_SOURCES, f"ICA finds at most {MAX_SOURCES} sources"),
    )
    return check_k(k, largest, reason)


def _whiten(x: Array, k: int) -> _Rows:
    whitening = fit_whitening(x, k)
    return _Rows(x, whitening, whitening.apply(x))


def _without(rows: _Rows, unwanted: Indices, k: int) -> _Rows | None:
    """The other rows, unless they are too few or lack a direction that the data have."""
    if len(rows.x) - len(unwanted) < max(MIN_ROWS, k + 2):
        return None
    rest = _whiten(np.delete(rows.x, unwanted, axis=0), k)
    return rest if rest.whitening.rank >= min(rows.whitening.rank, len(rest.x) - 1) else None


def _trim(rows: _Rows, k: int) -> tuple[Indices, _Rows]:
    """The outliers, and the rows without them. One outlier can hide another, so look again."""
    found = np.empty(0, dtype=np.intp)
    rest = rows
    for _ in range(4):
        fresh = outlying_rows(rest.z)
        if not 0 < len(fresh) <= 2 + len(rows.x) // 10 - len(found):
            break
        found = np.union1d(found, np.delete(np.arange(len(rows.x)), found)[fresh])
        if (smaller := _without(rows, found, k)) is None:
            return found, rows
        rest = smaller
    return found, rest


def _fit_despite_outliers(
    rows: _Rows, k: int, labels: Labels, seed: int
) -> tuple[ICA, Indices, bool]:
    """The model, the rows that are suspect, and whether it was fitted without them.

    Far rows may be errors, which would capture a source, or the very spikes that ICA looks for.
    A fit to the other rows tells which.
    """
    outliers, ordinary = _trim(rows, k)
    if ordinary is not rows:
        trimmed = _fit(ordinary, labels, seed)
        y = trimmed.transform(rows.x[outliers])
        noise = list(trimmed.gaussian_sources)
        # Without its spikes, a source leaves a direction of mere noise, or drops out of the top k.
        emptied = bool(noise) and (
            ordinary.k < ordinary.whitening.rank or (y[:, noise] ** 2).sum() > 0.95 * (y**2).sum()
        )
        if lie_on_source_axes(y, len(ordinary.x)):
            outliers = outliers[np.abs(y).max(axis=1) > _SUSPECT_SIZE]
        elif not emptied:
            return trimmed, outliers, True
    return _fit(rows, labels, seed), outliers, False


def _fit(rows: _Rows, labels: Labels, seed: int) -> ICA:
    whitening = rows.whitening
    unmixing, converged = solve(rows.z, seed)
    mixing = whitening.backward @ np.linalg.inv(unmixing)
    # Order and signs are read from standardised columns, so that units cannot change them.
    standardized = mixing * reciprocal(whitening.spreads)[:, None]
    order = np.argsort(-(standardized**2).sum(axis=0), kind="stable")
    signs = largest_entry_signs(standardized)[order]
    unmixing = unmixing[order] * signs[:, None]
    verdict = judge(rows.x, rows.z, unmixing)
    return ICA(
        mean=whitening.mean,
        unmixing=unmixing @ whitening.forward,
        mixing=mixing[:, order] * signs,
        identifiable=len(verdict.gaussian) <= 1,
        gaussian_sources=verdict.gaussian,
        converged=converged,
        source_sample=(unmixing @ rows.z[:-1].take(scattered(len(rows.x), _JITTER), axis=1)).T,
        noise_variances=whitening.noise_variance * whitening.units**2,
        notes=(
            *notes.on_columns(rows.x, whitening, labels),
            *notes.on_sources(verdict, converged),
        ),
    )


def _standardized_on(x: Array, model: ICA) -> ICA:
    """The same model, with sources of mean 0 and variance 1 over all rows, fitted or not."""
    y = model.transform(x)
    shift, scale = y.mean(axis=0), y.std(axis=0)
    return replace(
        model,
        mean=model.mean + model.mixing @ shift,
        unmixing=model.unmixing / scale[:, None],
        mixing=model.mixing * scale,
        source_sample=(y[scattered(len(y), _JITTER)] - shift) / scale,
    )
