"""Controls, and the state behind them.

A page's state is a few named strings. The same strings are the page's link and the browser's
request, so one parser serves both, and a value that makes no sense falls back to its default.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latent_core.arrays import Array, Mask
from latent_lab.stage.frames import Frames, Text
from latent_lab.stage.marks import Brush, Handle
from latent_lab.theme import Role

T = TypeVar("T")
TickText = str | Sequence[str]
LARGEST_SEED = 2**63 - 1
_HYPHEN_AS_SIGN = re.compile(r"(?<![A-Za-z])-(?=\d)")


@dataclass(frozen=True)
class Scrubber:
    """A slider that the browser answers alone, from frames computed for all its `values`."""

    name: str
    values: Array

    def each(self, values: NDArray[Any] | Sequence[Any]) -> Frames:
        """Frames from one value for each position."""
        assert len(values) == len(self.values), f"{self.name} has {len(self.values)} frames"
        return Frames((self.name,), values)

    def text(self, pattern: str, *values: ArrayLike) -> Frames:
        """`pattern.format` at each position, with one number from each of `values`."""
        columns = np.broadcast_arrays(self.values, *values)[1:]
        return self.each(_formatted(pattern, *(column.tolist() for column in columns)))

    def handle(self, track: ArrayLike, title: str, *, role: Role = "model") -> Handle:
        """A handle that works this scrubber, and sits at `track[i]` in frame i."""
        path = np.asarray(track, dtype=np.float64)
        return Handle(control=self.name, title=title, at=self.each(path), track=path, role=role)


class Controls:
    """Each method puts a control on the page and returns its value.

    `name` is the control's key in the link. Sliders show their value through `text`: a format
    such as "{:.0f}°", or one string for each value.
    """

    def __init__(self, state: Mapping[str, str], *, dragging: bool = False) -> None:
        self._given = state
        self._dragging = dragging
        self.awaits_release = False
        self.specs: list[dict[str, Any]] = []
        self.state: dict[str, str] = {}  # what was given and made sense
        self.names: list[str] = []  # everything that the page reads
        self.frame: dict[str, int] = {}  # each scrubber's index
        self.sample_names: list[str] = []  # what a new sample forgets

    @property
    def seed(self) -> int:
        """The seed of the page's random data. Reading it adds the "New sample" button."""
        return self._read("seed", 0, _seed)

    @property
    def dragging(self) -> bool:
        """The hand is still down. A page that reads this is asked again when it lets go."""
        self.awaits_release = self._dragging
        return self._dragging

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def homework(self) -> None:
        """A box for the seed, so that each student can type in a problem of their own."""
        self._show("seed", "seed", "Your number", value=str(self.seed))

    def slider(
        self, name: str, label: str, values: ArrayLike, default: float, *, text: TickText = "{:g}"
    ) -> float:
        """A slider that Python answers while it moves."""
        stops, index = self._stops("slider", name, label, values, default, text)
        return float(stops[index])

    def scrubber(
        self,
        name: str,
        label: str,
        values: ArrayLike,
        default: float,
        *,
        text: TickText = "{:g}",
        fps: float = 0,
    ) -> Scrubber:
        """A slider over frames. With `fps` it can also rewind, step and play."""
        stops, self.frame[name] = self._stops("scrubber", name, label, values, default, text)
        self.specs[-1]["fps"] = fps
        return Scrubber(name, stops)

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        default: str | None = None,
        *,
        menu: bool = False,
    ) -> str:
        """One key of `options`, whose values are shown. The default is the first.

        A few short options are buttons, unless `menu` asks for a drop-down list.
        """
        keys = list(options)
        value = self._read(name, default or keys[0], lambda text: keys[keys.index(text)])
        self._show("choice", name, label, value=value, options=list(options.items()), menu=menu)
        return value

    def toggle(self, name: str, label: str, default: bool = False) -> bool:
        value = self._read(name, default, lambda text: bool(("0", "1").index(text)))
        self._show("toggle", name, label, value=str(int(value)))
        return value

    def matrix(self, name: str, label: str, default: Array, *, limit: float) -> Array:
        """A grid of boxes for typing numbers between −`limit` and `limit`."""
        value = self._numbers(name, default, -limit, limit)
        self._show("matrix", name, label, cells=value.tolist(), limit=limit)
        return value

    def button(self, label: str, **sets: str | ArrayLike | None) -> None:
        """A button that gives other controls these values; None is a control's default."""
        texts = {name: None if value is None else as_text(value) for name, value in sets.items()}
        self._show("button", label, label, sets=texts)

    def handle(
        self,
        name: str,
        title: str,
        default: ArrayLike,
        *,
        low: ArrayLike,
        high: ArrayLike,
        role: Role = "model",
        label: Text = "",
        small: bool = False,
    ) -> tuple[Array, Handle]:
        """A position between the corners `low` and `high`, and the mark that drags it."""
        corners = np.full(2, low, dtype=np.float64), np.full(2, high, dtype=np.float64)
        at = self._numbers(name, np.asarray(default, dtype=np.float64), *corners)
        return at, Handle(
            control=name, title=title, at=at, low=corners[0], high=corners[1],
            role=role, label=label, small=small,
        )  # fmt: skip

    def points(
        self, name: str, default: Array, *, low: ArrayLike, high: ArrayLike
    ) -> tuple[Array, list[Handle]]:
        """Data points (n×2) that can each be dragged, and their marks."""
        dragged = [
            self.handle(f"{name}{i}", f"Point {i}", at, low=low, high=high, role="data", small=True)
            for i, at in enumerate(default, start=1)
        ]
        self.sample_names += [handle.control for _, handle in dragged]
        return np.array([at for at, _ in dragged]), [handle for _, handle in dragged]

    def brush(
        self, name: str, title: str, default: Mask, box: tuple[float, float, float, float]
    ) -> tuple[Mask, Brush]:
        """A grid of switches, first row on top, and the mark that paints them."""

        def parse(text: str) -> Mask:
            return np.array(["01".index(cell) for cell in text], dtype=bool).reshape(default.shape)

        mask = self._read(name, default, parse)
        return mask, Brush(control=name, title=title, mask=mask, box=box)

    def ignored(self) -> list[str]:
        """The given names that the page does not read, or whose values made no sense."""
        return [name for name in self._given if name not in self.state]

    def _read(self, name: str, default: T, parse: Callable[[str], T]) -> T:
        self.names.append(name)
        if name not in self._given:
            return default
        try:
            value = parse(self._given[name])
        except ValueError:
            return default
        self.state[name] = self._given[name]
        return value

    def _numbers(self, name: str, default: Array, low: Array | float, high: Array | float) -> Array:
        def parse(text: str) -> Array:
            value = np.array([float(part) for part in text.split(",")]).reshape(default.shape)
            # Links round their numbers, so a value on a limit may come back just beyond it.
            slack = 1e-3 * np.maximum(np.abs(low), np.abs(high))
            if not np.all((low - slack <= value) & (value <= high + slack)):
                raise ValueError(text)
            return np.asarray(np.clip(value, low, high))

        return self._read(name, default, parse)

    def _stops(
        self, kind: str, name: str, label: str, values: ArrayLike, default: float, text: TickText
    ) -> tuple[Array, int]:
        stops = np.asarray(values, dtype=np.float64)
        wanted = self._numbers(name, np.array([default]), stops.min(), stops.max())
        index, start = (int(np.abs(stops - value).argmin()) for value in (wanted, default))
        texts = _formatted(text, stops.tolist()) if isinstance(text, str) else list(text)
        self._show(
            kind, name, label, values=stops, texts=texts, default=start, value=as_text(stops[index])
        )
        return stops, index

    def _show(self, kind: str, name: str, label: str, **details: Any) -> None:
        self.specs.append({"kind": kind, "name": name, "label": label, **details})


def as_text(value: str | ArrayLike) -> str:
    """A control's value as it stands in a link."""
    if isinstance(value, str):
        return value
    array = np.ravel(value)
    if array.dtype == bool:
        return "".join(str(int(cell)) for cell in array)
    return ",".join(f"{cell:.6g}" if array.dtype.kind == "f" else str(cell) for cell in array)


def _formatted(pattern: str, *columns: Iterable[float]) -> list[str]:
    texts = (pattern.format(*values) for values in zip(*columns, strict=True))
    return [_HYPHEN_AS_SIGN.sub("−", text) if "-" in text else text for text in texts]


def _seed(text: str) -> int:
    seed = int(text)
    if not 0 <= seed <= LARGEST_SEED:
        raise ValueError(text)
    return seed
