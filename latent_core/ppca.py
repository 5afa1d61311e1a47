"""Probabilistic PCA (Tipping and Bishop 1999): x = Wz + μ + ε with ε ~ N(0, σ²I)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.columns import constant_note, describe_columns, drop_empty_rows
from latent_core.errors import InputError
from latent_core.gaussian import LOG_2PI
from latent_core.incomplete import Parameters, split_rows
from latent_core.latent_model import LatentModel
from latent_core.missing_em import UNFINISHED, step_limit
from latent_core.moments import fix_signs
from latent_core.ppca_search import best_of_rivals, climb, may_have_rivals
from latent_core.spectrum import Spectrum, leading_spectrum, rounding_variance
from latent_core.validation import (
    Labels,
    as_matrix,
    check_k,
    column_labels,
    column_names,
    room_to_vary,
)


@dataclass(frozen=True, eq=False)
class PPCA(LatentModel):
    """A fitted PPCA. The columns of `loadings` are orthogonal, longest first."""

    noise_variance: float

    @property
    def parameters(self) -> Parameters:
        return Parameters(self.mean, self.loadings, np.full(len(self.mean), self.noise_variance))


def ppca_closed_form(eigenvalues: Array, eigenvectors: Array, k: int) -> tuple[Array, float]:
    """The maximum-likelihood W and σ², from the eigenvalues λ and eigenvectors U of S."""
    d = len(eigenvectors)
    noise_variance = eigenvalues[k:].sum() / (d - k)  # the mean of the d − k dropped eigenvalues
    lengths = np.sqrt(np.maximum(eigenvalues[:k] - noise_variance, 0))
    return eigenvectors[:, :k] * lengths, float(noise_variance)


def fit_ppca(x: ArrayLike, k: int) -> PPCA:
    """Fit k latent dimensions to the rows of `x` (n×d) by maximum likelihood. NaN is missing.

    >>> round(fit_ppca([[-2, 0], [2, 0], [0, -1], [0, 1]], 1).noise_variance, 6)
    0.5
    """
    data, missing, notes = drop_empty_rows(as_matrix(x, allow_missing=True))
    n, d = data.shape
    span, reason = room_to_vary(n, d)
    k = check_k(k, span - 1, f"{reason}, and noise needs one")
    labels = column_labels(x, d)
    if missing:
        model = ppca_by_em(data, k, labels, notes)
    else:
        model = ppca_from_spectrum(leading_spectrum(data, k, labels), n, k, labels, notes)
    return replace(model, column_names=column_names(x))


def ppca_from_spectrum(
    spectrum: Spectrum, n: int, k: int, labels: Labels, notes: list[str]
) -> PPCA:
    """The fit to n complete rows. `spectrum` holds k eigenvectors or more."""
    d = len(spectrum.vectors)
    eigenvalues = np.append(spectrum.values, spectrum.remainder)  # only the rest's sum matters
    w, noise = ppca_closed_form(eigenvalues, spectrum.vectors, k)
    if noise <= rounding_variance(spectrum.columns):
        raise _no_noise(k)
    # At the optimum tr(C⁻¹S) = d, and C keeps the top k eigenvalues of S.
    log_det = np.log(eigenvalues[:k]).sum() + (d - k) * np.log(noise)
    return PPCA(
        mean=spectrum.columns.mean,
        loadings=w,
        noise_variance=noise,
        log_likelihood=float(-0.5 * n * (d * LOG_2PI + log_det + d)),
        converged=True,
        notes=(*notes, *constant_note(spectrum.columns.constant, labels, "this lowers σ²")),
    )


def ppca_by_em(
    x: Array,
    k: int,
    labels: Labels,
    notes: list[str],
    tolerance: float = 1e-9,
    *,
    search: bool = True,
) -> PPCA:
    """The fit to rows with missing cells, to within about `tolerance` of likelihood per row.

    Without `search`, EM starts only from the table filled with its column means.
    """
    n, d = x.shape
    columns = describe_columns(x, labels)
    # Each row spends k cells on its z; the rest must outnumber the ways to place the subspace.
    if np.maximum(d - np.isnan(x).sum(axis=1) - k, 0).sum() <= (k + 1) * (d - k):
        raise _no_noise(k)
    max_steps = step_limit(n, d, k)
    centred = x - columns.mean
    blocks = list(split_rows(centred, k))
    centred[np.isnan(centred)] = 0
    start = ppca_from_spectrum(leading_spectrum(centred, k, labels), n, k, labels, []).parameters
    del centred
    floor = max(rounding_variance(columns), 1e-12 * columns.spread[~columns.constant].min() ** 2)

    if not (fit := climb(blocks, start, floor, tolerance * n, max_steps)):
        raise _no_noise(k)
    if search and may_have_rivals(start, fit, columns.spread):
        fit = best_of_rivals(blocks, fit, columns.spread, floor, tolerance * n)
    directions, lengths, _ = np.linalg.svd(fit.model.w, full_matrices=False)
    notes = notes + constant_note(columns.constant, labels, "this lowers σ²")
    return PPCA(
        mean=columns.mean + fit.model.mean,
        loadings=fix_signs(directions) * lengths,
        noise_variance=float(fit.model.noise[0]),
        log_likelihood=float(fit.log_likelihood),
        converged=fit.converged,
        notes=tuple(notes if fit.converged else [*notes, UNFINISHED]),
    )


def _no_noise(k: int) -> InputError:
    smaller = "Choose a smaller k, or use PCA" if k > 1 else "Use PCA"
    return InputError(
        f"k = {k} leaves no noise: it reproduces every observed value up to rounding, so σ² "
        f"would be 0 and the likelihood infinite. {smaller}. If some columns dwarf the others, "
        "rescale them."
    )
