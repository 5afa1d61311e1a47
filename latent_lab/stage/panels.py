"""The rectangles that hold marks, and the rows and columns that arrange them."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from latent_lab.stage.frames import Number, Text
from latent_lab.stage.marks import Mark
from latent_lab.stage.sound import Track


@dataclass(frozen=True)
class Axis:
    """`ticks` pairs positions with their texts; None picks round numbers, and () shows none."""

    low: Number
    high: Number
    label: Text = ""
    _: KW_ONLY
    ticks: Sequence[tuple[float, str]] | None = None
    log: bool = False


@dataclass(frozen=True, kw_only=True)
class Panel:
    """`weight` is the panel's share of its row or column.

    A phone shows the `leading` panels above the controls; by default, the first.
    """

    title: Text = ""
    weight: float = 1.0
    leading: bool = False


@dataclass(frozen=True)
class Chart(Panel):
    """Marks on two unrelated axes."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis


@dataclass(frozen=True)
class Plane(Chart):
    """Geometry: both axes have one scale, and show at least the given ranges."""


@dataclass(frozen=True)
class Picture(Chart):
    """A `Plane` with no axes or grid, for images, matrices and diagrams."""


@dataclass(frozen=True)
class Space(Panel):
    """A 3-D scene from −`reach` to `reach` on every axis. The visitor's camera is kept."""

    marks: Sequence[Mark]
    reach: float
    _: KW_ONLY
    labels: tuple[str, str, str] = ("x₁", "x₂", "x₃")
    eye: tuple[float, float, float] = (1.05, -1.38, 0.5)


@dataclass(frozen=True)
class Figure(Panel):
    """A Plotly figure, for charts that need hovering and zooming.

    A role's colour is "var(--model)", or "var(--model)/0.3" to see through it.
    """

    data: Sequence[Mapping[str, Any]]
    layout: Mapping[str, Any]


@dataclass(frozen=True)
class Sounds(Panel):
    """Players. All of a page's tracks share one playhead, and one plays at a time."""

    tracks: Sequence[Track]


@dataclass(frozen=True)
class Row(Panel):
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Column(Row):
    pass
