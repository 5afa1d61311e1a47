"""Shapes and small pictures that several pages draw."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array, Mask
from latent_lab.stage import Axis, Frames, Image, Label, Mark, Picture, Points
from latent_lab.stage.frames import Numbers, Text
from latent_lab.stage.marks import Shape
from latent_lab.theme import SOURCES, Role

GROUP_SHAPES: tuple[Shape, ...] = ("circle", "square", "diamond", "triangle")


def direction(degrees: ArrayLike) -> Array:
    """Unit vectors (…×2) at these angles from the first axis."""
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)


def line_angle(vector: Array) -> float:
    """The angle of the line along `vector`, from 0° up to 180°."""
    return float(np.degrees(np.arctan2(vector[1], vector[0])) % 180)


def line(through: ArrayLike, along: Array, reach: float = 30) -> Array:
    """The ends (…×2×d) of a line that runs `reach` times `along` to each side."""
    centre = np.asarray(through, dtype=np.float64)
    return np.stack([centre - reach * along, centre + reach * along], axis=-2)


def curve(x: ArrayLike, y: ArrayLike) -> Array:
    """Rows (x, y) for `Path` and `Points`. Either may have a leading axis of frames."""
    return np.stack(np.broadcast_arrays(x, y), axis=-1).astype(np.float64)


def _sphere_rings() -> Array:
    circle = np.vstack([direction(np.linspace(0, 360, 33)), [np.nan, np.nan]])
    return np.vstack([np.insert(circle, axis, 0, axis=1) for axis in range(3)])


_UNIT_OUTLINES = {2: direction(np.linspace(0, 360, 65)), 3: _sphere_rings()}


def ellipse(mean: ArrayLike, covariance: Array, deviations: float = 2) -> Array:
    """The outline of a Gaussian for a `Path`: an ellipse, or in 3-D an ellipsoid's three rings.

    A stack of covariances (…×d×d) gives a stack of outlines.
    """
    variances, axes = np.linalg.eigh(covariance)
    half_axes = deviations * axes * np.sqrt(np.maximum(variances, 0))[..., None, :]
    outline = _UNIT_OUTLINES[covariance.shape[-1]] @ np.swapaxes(half_axes, -1, -2)
    return np.asarray(outline + np.asarray(mean)[..., None, :], dtype=np.float64)


SHEET_FACES = np.array([[0, 1, 2], [0, 2, 3]])


def sheet(centre: ArrayLike, first: Array, second: Array) -> Array:
    """The corners of centre ± first ± second, for a `Surface` with `SHEET_FACES`."""
    corners = np.array([first + second, first - second, -first - second, second - first])
    return np.asarray(np.add(corners, centre), dtype=np.float64)


def grouped_points(
    at: Array | Frames, groups: ArrayLike, names: Sequence[str], *, size: float = 3.5
) -> list[Mark]:
    """Up to four groups of points, told apart by colour and by shape."""

    def members(chosen: Mask) -> Numbers:
        if isinstance(at, Frames):
            return Frames(at.over, np.compress(chosen, at.values, axis=-2))
        return np.compress(chosen, at, axis=0)

    return [
        Points(
            members(np.equal(groups, i)),
            role=SOURCES[i], shape=GROUP_SHAPES[i], size=size, opacity=0.8, legend=name,
        )
        for i, name in enumerate(names)
    ]  # fmt: skip


def matrix_picture(
    values: Array | Frames,
    title: Text,
    *,
    limit: float = 1,
    role: Role = "model",
    digits: int | None = 2,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    weight: float = 1,
) -> Picture:
    """A matrix as coloured cells with their values, and short names for its rows and columns."""
    height, width = np.shape(values.values if isinstance(values, Frames) else values)[-2:]
    marks: list[Mark] = [
        Image(values, (0, 0, width, height), limit=limit, role=role, digits=digits, name="matrix")
    ]
    for i, text in enumerate(rows):
        marks.append(Label((0, height - i - 0.5), text, side="left", role="muted"))
    for j, text in enumerate(columns):
        marks.append(Label((j + 0.5, height), text, side="above", role="muted"))
    margin = 0.12 * max(height, width) + 0.15
    x, y = Axis(-margin * bool(rows), width), Axis(0, height + margin * bool(columns))
    return Picture(marks, x, y, title=title, weight=weight)


def percent_axis(high: float) -> Axis:
    """An axis for shares, from 0 to `high`, marked in per cent."""
    return Axis(0, high, ticks=[(0, "0%"), (0.5, "50%"), (1, "100%")])
