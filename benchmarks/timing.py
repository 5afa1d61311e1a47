"""Time contenders side by side: interleaved, on one BLAS thread, in processor time."""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits

SHORTEST_SAMPLE = 0.02  # seconds; quicker calls are repeated to fill it


@dataclass(frozen=True)
class Timing:
    """The median time of one call, and what the call returned."""

    seconds: float
    result: Any


def race(
    contenders: Mapping[str, Callable[[], Any]], *, rounds: int = 5, budget: float = 6.0
) -> dict[str, Timing]:
    """Call each contender in turn, for `rounds` rounds or until `budget` seconds are spent."""
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    results = {}
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        start = time.process_time()
        for _ in range(rounds):
            for name, call in contenders.items():
                seconds, results[name] = _sample(call)
                samples[name].append(seconds)
            if time.process_time() - start > budget:
                break
    return {name: Timing(median(samples[name]), results[name]) for name in contenders}


def print_header(title: str) -> None:
    """Start a table of `print_row` lines."""
    print(f"\n{title}\n{'job':<34}{'ours':>11}{'peer':>11}{'ratio':>9}{'goal':>6}  accuracy")


def print_row(
    job: str, ours: Timing, peer: Timing, accuracy: str, goal: float | None = None
) -> None:
    """Print both times, how many times faster we are, the goal if any, and the accuracy."""
    ratio = peer.seconds / ours.seconds
    times = "".join(f"{1000 * timing.seconds:>9.2f}ms" for timing in (ours, peer))
    wanted = f"{goal:g}x" if goal else ""
    verdict = "  BELOW GOAL" if goal and ratio < goal else ""
    print(f"{job:<34}{times}{ratio:>8.1f}x{wanted:>6}  {accuracy}{verdict}", flush=True)


def peak_bytes(call: Callable[[], Any]) -> int:
    """The most memory that `call` holds at once, as numpy reports it to tracemalloc."""
    tracemalloc.start()
    try:
        with threadpool_limits(1):
            call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _sample(call: Callable[[], Any]) -> tuple[float, Any]:
    start, calls = time.process_time(), 0
    while True:
        result = call()
        calls += 1
        elapsed = time.process_time() - start
        if elapsed >= SHORTEST_SAMPLE:
            return elapsed / calls, result
