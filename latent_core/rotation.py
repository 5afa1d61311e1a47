"""Rotations of a loading matrix: the same model and likelihood, told with other factors."""

from collections.abc import Callable

import numpy as np

from latent_core.arrays import Array
from latent_core.errors import InputError

STARTS = 10

# The cost of a k×k matrix, and its gradient along the matrices that are allowed.
Criterion = Callable[[Array], tuple[float, Array]]


def varimax(w: Array) -> Array:
    """The orthogonal T that maximises the variance of each column's squared loadings in WT."""
    rows = kaiser_normalize(w)

    def criterion(t: Array) -> tuple[float, Array]:
        loadings = rows @ t
        contrast = loadings**2 - (loadings**2).mean(axis=0)
        gradient = -rows.T @ (loadings * contrast)
        return -np.vdot(contrast, contrast) / 4, (gradient - t @ gradient.T @ t) / 2

    return _minimize(criterion, nearest_orthogonal, w.shape[1])


def promax(w: Array) -> Array:
    """Start from varimax, and let the factors correlate to approach its loadings to the power 4."""
    start = varimax(w)
    loadings = w @ start
    t = start @ np.linalg.lstsq(loadings, loadings * np.abs(loadings) ** 3)[0]
    return np.asarray(t * np.linalg.norm(np.linalg.inv(t), axis=1))  # each factor has variance 1


def oblimin(w: Array) -> Array:
    """The oblique T that minimises the products of squared loadings within each row of WT."""
    w = w / np.sqrt((w**2).sum(axis=1).mean())  # a common scale leaves the answer alone

    def criterion(axes: Array) -> tuple[float, Array]:
        t = np.linalg.inv(axes).T
        loadings = w @ t
        squares = loadings**2
        others = squares.sum(axis=1, keepdims=True) - squares
        gradient = -t @ ((loadings * others).T @ loadings)
        return np.vdot(squares, others) / 4, gradient - axes * (axes * gradient).sum(axis=0)

    axes = _minimize(criterion, lambda m: m / np.linalg.norm(m, axis=0), w.shape[1])
    return np.asarray(np.linalg.inv(axes).T, dtype=np.float64)


ROTATIONS: dict[str, Callable[[Array], Array]] = {
    "none": lambda w: np.eye(w.shape[1]),
    "varimax": varimax,
    "promax": promax,
    "oblimin": oblimin,
}


def rotate(w: Array, rotation: str) -> tuple[Array, Array]:
    """Rotated loadings L (d×k) and factor correlations Φ (k×k), with LΦLᵀ = WWᵀ.

    Factors come in order of falling sum of squared loadings, and each column's sum is positive.
    """
    check_rotation(rotation)
    t = np.eye(w.shape[1])
    strengths = (w**2).sum(axis=0)
    used = strengths > 1e-8 * strengths.max()  # a factor with no loadings has no direction
    if used.sum() > 1:
        t[np.ix_(used, used)] = ROTATIONS[rotation](w[:, used])
    t = t[:, np.argsort(-((w @ t) ** 2).sum(axis=0), kind="stable")]
    t = t * np.where((w @ t).sum(axis=0) < 0, -1, 1)
    oblique = rotation in ("promax", "oblimin")
    phi = np.linalg.inv(t.T @ t) if oblique else np.eye(len(t))
    return w @ t, np.asarray(phi, dtype=np.float64)


def check_rotation(rotation: str) -> None:
    """Refuse a name that is not one of `ROTATIONS`."""
    if not isinstance(rotation, str) or rotation not in ROTATIONS:
        raise InputError(f"There is no rotation {rotation!r}. Choose from {', '.join(ROTATIONS)}.")


def kaiser_normalize(w: Array) -> Array:
    """Scale each row to length 1, so that every variable has an equal say in the rotation."""
    lengths = np.linalg.norm(w, axis=1, keepdims=True)
    return np.asarray(w / np.maximum(lengths, 1e-6 * lengths.max()))


def nearest_orthogonal(m: Array) -> Array:
    """The orthogonal matrix closest to `m`."""
    left, _, right = np.linalg.svd(m)
    return np.asarray(left @ right)


def _minimize(criterion: Criterion, project: Callable[[Array], Array], k: int) -> Array:
    """The best of several descents: from no rotation, and from seeded random ones."""
    rng = np.random.default_rng(0)
    best_cost, best = _gradient_projection(criterion, project, np.eye(k))
    for _ in range(STARTS - 1):
        start = nearest_orthogonal(rng.standard_normal((k, k)))
        cost, t = _gradient_projection(criterion, project, start)
        if cost < best_cost - 1e-9:
            best_cost, best = cost, t
    return best


def _gradient_projection(
    criterion: Criterion, project: Callable[[Array], Array], t: Array
) -> tuple[float, Array]:
    """Jennrich's method: step against the gradient, and return to the allowed matrices."""
    cost, gradient = criterion(t)
    length = 1 / max(abs(cost), 1)
    for _ in range(2000):
        slope = np.vdot(gradient, gradient)
        if length * slope < 1e-16 * max(abs(cost), 1e-3):
            break
        trial = project(t - length * gradient)
        trial_cost, trial_gradient = criterion(trial)
        if trial_cost > cost - 1e-4 * length * slope:
            length /= 3
            continue
        # Barzilai and Borwein's length: the inverse of the curvature along the last step.
        change = trial_gradient - gradient
        curvature = np.vdot(trial - t, change)
        length = float(curvature / np.vdot(change, change)) if curvature > 0 else 3 * length
        t, cost, gradient = trial, trial_cost, trial_gradient
    return cost, t
