"""What can be drawn. Positions are in the panel's units; sizes and widths are in pixels.

`Points`, `Path`, `Segments`, `Arrow` and `Label` take two coordinates, or three in a `Space`.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from latent_core.arrays import Array, Mask
from latent_lab.stage.frames import Frames, Number, Numbers, Text
from latent_lab.theme import Role

Shape = Literal["circle", "ring", "square", "diamond", "triangle", "cross"]
Side = Literal["centre", "left", "right", "above", "below"]


@dataclass(frozen=True, kw_only=True)
class Mark:
    """`label` is written on the mark, `legend` above the panel, and `name` only helps tests.

    The browser multiplies a flat mark's positions by `matrix` (2×2), and then adds `shift`. One
    scrubber can then turn what another one shapes, with no frame for each pair.
    """

    role: Role | Frames = "data"
    opacity: Number = 1.0
    label: Text = ""
    legend: Text = ""
    name: str = ""
    matrix: Numbers | None = None
    shift: Numbers | None = None  # used only with `matrix`


@dataclass(frozen=True)
class Points(Mark):
    """One symbol for each row of `at`. `size` is a radius, or one for each point."""

    at: Numbers
    _: KW_ONLY
    size: Numbers = 3.5
    shape: Shape = "circle"


@dataclass(frozen=True)
class Path(Mark):
    """A line through the rows of `at`; a row of NaN breaks it. `fill` is the inside's opacity."""

    at: Numbers
    _: KW_ONLY
    width: Number = 2.5
    dashed: bool | Frames = False
    fill: Number = 0.0


@dataclass(frozen=True)
class Segments(Mark):
    """A stick from each row of `start` to the same row of `end`."""

    start: Numbers
    end: Numbers
    _: KW_ONLY
    width: Number = 1.25
    dashed: bool = False


@dataclass(frozen=True)
class Arrow(Mark):
    start: Numbers
    end: Numbers
    _: KW_ONLY
    width: Number = 3.0
    dashed: bool = False


@dataclass(frozen=True)
class Rule(Mark):
    """A line across the whole panel: upright at `x`, or level at `y`."""

    _: KW_ONLY
    x: Number | None = None
    y: Number | None = None
    width: Number = 1.5
    dashed: bool = True


@dataclass(frozen=True)
class Bars(Mark):
    """Upright bars from `base` to `top`, centred on `x`. `width` is in the axis's units."""

    x: Numbers
    top: Numbers
    _: KW_ONLY
    base: Numbers = 0.0
    width: float = 0.8


@dataclass(frozen=True)
class Label(Mark):
    """Plain text on one `side` of a position. `size` scales the usual type."""

    at: Numbers
    text: Text
    _: KW_ONLY
    side: Side = "centre"
    size: float = 1.0


@dataclass(frozen=True)
class Image(Mark):
    """A grid of `values`, first row on top, filling `box` = (left, bottom, right, top).

    A cell takes its role's full colour at `limit`, and the `negative` role's at −`limit`; 0 and
    NaN are clear. With `grey`, 0 is black and `limit` is white. `digits` prints each cell's value.
    """

    values: Numbers
    box: tuple[float, float, float, float]
    _: KW_ONLY
    limit: Number = 1.0
    negative: Role = "residual"
    grey: bool = False
    smooth: bool = False
    digits: int | None = None


@dataclass(frozen=True)
class Surface(Mark):
    """Triangles in a `Space`: each row of `faces` holds three row numbers of `at`."""

    at: Numbers
    faces: Numbers


@dataclass(frozen=True, kw_only=True)
class Handle(Mark):
    """Something to drag. `Controls.handle` and `Scrubber.handle` make them.

    A free handle stays between the corners `low` and `high`. A scrubber's handle runs along
    `track`, which holds its position at each frame.
    """

    control: str
    title: str
    at: Numbers
    low: Array | None = None
    high: Array | None = None
    track: Numbers | None = None
    small: bool = False


@dataclass(frozen=True, kw_only=True)
class Brush(Mark):
    """An invisible grid over `box` whose cells can be switched on and off by painting."""

    control: str
    title: str
    mask: Mask
    box: tuple[float, float, float, float]
