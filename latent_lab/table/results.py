"""One visitor's recent results, so that going back to a setting does not fit it again."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from typing import Any, TypeAlias, TypeVar

import numpy as np

from latent_core import InputError
from latent_lab.work import heavy_work

T = TypeVar("T")
Progress: TypeAlias = Callable[[float], None]

MOST_RESULTS = 24
MOST_BYTES = 16 * 2**20


class Results:
    """The least recently used go first. A refusal is kept too, as it may have taken as long."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[Progress], T], label: str, *, slow: bool) -> T:
        """A `slow` job waits for its turn and shows its progress under `label`."""
        if key not in self._kept:
            with heavy_work(label) if slow else nullcontext(lambda done: None) as progress:
                try:
                    self._kept[key] = compute(progress)
                except InputError as error:
                    self._kept[key] = InputError(str(error))  # its traceback would hold the data
        self._kept[key] = found = self._kept.pop(key)
        while len(self._kept) > MOST_RESULTS or (len(self._kept) > 3 and self._size() > MOST_BYTES):
            del self._kept[next(iter(self._kept))]
        if isinstance(found, InputError):
            raise InputError(str(found))
        result: T = found
        return result

    def _size(self) -> int:
        return sum(map(_array_bytes, self._kept.values()))


def _array_bytes(result: object) -> int:
    if isinstance(result, np.ndarray):
        return result.nbytes
    return sum(map(_array_bytes, getattr(result, "__dict__", {}).values()))
