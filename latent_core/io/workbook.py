"""Excel and OpenDocument workbooks, from bytes to a grid.

A few kilobytes can describe gigabytes: one far-away cell, or one long text repeated a million
times. Calamine builds all of it, and aborts its process when memory runs out. So it runs in a
child process, which is stopped as soon as it takes more than a file of that size can need.
"""

import contextlib
import io
import pickle
import re
import subprocess
import sys
import threading
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from latent_core.errors import InputError
from latent_core.io.grid import LIMITS, MAX_CELLS, Grid, check_bytes, check_shape, text_columns
from latent_core.io.table import NOT_A_TABLE

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKER = Path(__file__).with_name("workbook_worker.py")
DAMAGED = "This workbook cannot be opened: save it again as .xlsx or CSV, without a password."
TOO_LARGE = (
    f"This workbook unpacks to far more than its size suggests, and {LIMITS}: "
    "delete any far-away cells, or copy the table alone to a new workbook."
)


@dataclass(frozen=True)
class Sheet:
    """One sheet's cells, its name, and the names of all the sheets."""

    grid: Grid
    name: str
    names: tuple[str, ...]


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def read_sheet(data: bytes, wanted: str | None) -> Sheet:
    """The sheet named `wanted`, or else the first visible one that holds numbers."""
    size = _unpacked_size(data)
    check_bytes(size, "unpacks to")
    replies = io.BytesIO(_run_worker(pickle.dumps((data, wanted, MAX_CELLS)), size))
    names, name, height, width = pickle.load(replies)
    check_shape(height, width)

    rows = []
    stored = np.full((height, max(width, 1)), np.nan, order="F")
    for i in range(height):
        row = pickle.load(replies)
        stored[i, : len(row)] = [cell if type(cell) in (int, float) else np.nan for cell in row]
        rows.append([f"{cell:.15g}" if type(cell) is float else str(cell) for cell in row])
    width = len(rows[0]) if rows else 1
    grid = Grid(text_columns(rows, width), np.full(height, width), stored[:, :width])
    return Sheet(grid, name, tuple(names))


def _unpacked_size(data: bytes) -> int:
    if not data.startswith(ZIP):
        return len(data)
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(DAMAGED) from error
    if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        raise InputError(NOT_A_TABLE)
    return sum(member.file_size for member in members)


def _run_worker(request: bytes, size: int) -> bytes:
    """The worker's replies. Its allowance of memory and time grows with the unpacked `size`."""
    max_memory, max_seconds = 200 * 2**20 + 10 * size, 1.0 + size / 2**20
    stopped = threading.Event()

    def watch(worker: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(psutil.Error):  # it has ended
            process = psutil.Process(worker.pid)
            while worker.poll() is None:
                # On Windows a virtual environment's Python only launches the real one.
                family = [process, *(process.children() if sys.platform == "win32" else [])]
                busy = family[-1]
                if busy.memory_info().rss > max_memory or busy.cpu_times().user > max_seconds:
                    stopped.set()
                    busy.kill()
                time.sleep(0.01)

    pipe = subprocess.PIPE
    command = [sys.executable, "-P", str(WORKER)]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as worker:
        threading.Thread(target=watch, args=(worker,), daemon=True).start()
        replies, complaint = worker.communicate(request)
    if stopped.is_set() or re.search(rb"(?i)memory|limit exceeded", complaint):
        raise InputError(TOO_LARGE)
    if worker.returncode:
        raise InputError(DAMAGED)
    return replies
