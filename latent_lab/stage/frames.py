"""Values that follow a scrubber. They are sent once, and the browser picks the current one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeAlias

from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Frames:
    """`values[i]` is the value at frame i of the scrubber named `over[0]`.

    With two scrubbers it is `values[i][j]`. Frames can stand for any field of any part of a scene.
    """

    over: tuple[str, ...]
    values: NDArray[Any] | Sequence[Any]


Numbers: TypeAlias = ArrayLike | Frames
Number: TypeAlias = float | Frames
Text: TypeAlias = str | Frames


def at_frame(part: Any, indices: Mapping[str, int]) -> Any:
    """A copy of `part` as the browser shows it with each scrubber at its index."""
    if isinstance(part, Frames):
        value: Any = part.values
        for name in part.over:
            value = value[indices[name]]
        return at_frame(value, indices)
    if isinstance(part, list | tuple):
        return type(part)(at_frame(item, indices) for item in part)
    if is_dataclass(part) and not isinstance(part, type):
        shown = {field.name: at_frame(getattr(part, field.name), indices) for field in fields(part)}
        return replace(part, **shown)
    return part
