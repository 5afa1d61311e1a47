"""Slow work: shared results are computed once, and heavy jobs take turns."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from latent_lab.second_core import on_second_core

P = ParamSpec("P")
T = TypeVar("T")

_TURN = threading.Semaphore(1)


def shared(size: int, *, slow: bool = False) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep the last `size` results for all visitors. Never use it on a visitor's own data.

    When a class opens one link together, the first student computes and the rest wait for that.
    A `slow` function, of more than about 10 ms, is computed in a second process.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        compute = on_second_core(function) if slow else function
        cached = cast(Callable[P, T], lru_cache(size)(compute))
        lock_for = lru_cache(size)(lambda *key: threading.Lock())
        choosing = threading.Lock()

        @wraps(function)
        def once(*args: P.args, **kwargs: P.kwargs) -> T:
            with choosing:
                lock = lock_for(*args, *kwargs.items())
            with lock:
                return cached(*args, **kwargs)

        return once

    return decorate


@contextmanager
def heavy_work(label: str) -> Iterator[Callable[[float], None]]:
    """Wait in sight for a turn, then yield a function that takes progress from 0 to 1.

    One heavy job runs at a time, which leaves a core for everyone else. Do not nest them.
    """
    if get_script_run_ctx(suppress_warning=True) is None:
        yield lambda done: None
        return
    bar = st.progress(0.0, label)
    try:
        while not _TURN.acquire(timeout=0.25):
            bar.progress(0.0, f"{label} (waiting for another visitor's job)")

        def report(done: float) -> None:
            bar.progress(min(max(done, 0.0), 1.0), label)

        try:
            report(0.0)
            yield report
        finally:
            _TURN.release()
            gc.collect()
    finally:
        bar.empty()
