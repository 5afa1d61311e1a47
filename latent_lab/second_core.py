"""A second process for the lessons' slow sums.

Python runs one thread at a time, so one student's new sample would hold up everybody's drags.
Only bundled and random data go there, never a visitor's own.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from threadpoolctl import threadpool_limits

from latent_lab.course import COURSE, load_script

# Pages are files and cannot be imported by name, so both processes list their functions here.
_FUNCTIONS: dict[str, Callable[..., Any]] = {}
_pool: ProcessPoolExecutor | None = None


def start() -> None:
    """Returns when the process is ready. Until then, and without it, the work is done here."""
    global _pool
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
    pool.submit(int).result()
    _pool = pool


def stop() -> None:
    if _pool:
        _pool.shutdown(cancel_futures=True)


def on_second_core(function: Callable[..., Any]) -> Callable[..., Any]:
    """Its arguments and its result must survive pickling."""
    name = f"{function.__module__}.{function.__qualname__}"
    _FUNCTIONS[name] = function

    def call(*args: Any) -> Any:
        if _pool:
            with suppress(BrokenExecutor):
                return _pool.submit(_run, name, args).result()
        return function(*args)

    return call


def _run(name: str, args: tuple[Any, ...]) -> Any:
    return _FUNCTIONS[name](*args)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    for entry in COURSE:
        if not entry.address.startswith("your-"):
            load_script(entry)
    threadpool_limits(1)
    gc.freeze()


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
