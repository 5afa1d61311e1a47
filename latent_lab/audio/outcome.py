"""A finished separation, ready to be played, and the small store that keeps a visitor's."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from latent_core.separation.separator import Method
from latent_lab.stage import Track
from latent_lab.work import heavy_work

Progress: TypeAlias = Callable[[float], object]

KEPT_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Outcome:
    """`sounds` and `scores` (mean SDR in dB, before and after) exist only if the truth is known."""

    microphones: Sequence[Track]
    outputs: Sequence[Track]
    method: Method
    reason: str
    still_mixed: bool
    notes: Sequence[str]
    sounds: Sequence[Track] = ()
    scores: tuple[float, float] | None = None

    @property
    def size(self) -> int:
        return sum(len(track.sounds[0].wav) for track in self.outputs)


def once(
    results: dict[Any, Outcome], key: Hashable, work: Callable[[Progress], Outcome]
) -> Outcome:
    """Do the work unless its outcome is kept. The oldest make way when they grow large."""
    if key not in results:
        with heavy_work("Separating") as report:
            results[key] = work(report)
        while len(results) > 2 and sum(each.size for each in results.values()) > KEPT_BYTES:
            del results[next(iter(results))]
    return results[key]


def stretch(progress: Progress, start: float, end: float) -> Progress:
    """Progress for one part of a job, which fills the bar from `start` to `end`."""
    return lambda done: progress(start + (end - start) * done)
