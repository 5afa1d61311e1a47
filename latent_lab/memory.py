"""How much of the machine's memory all visitors' data together may take."""

import gc
import os

import psutil

from latent_core import InputError

FULL = (
    "This server's memory is full of other visitors' files. Try again in a few minutes, "
    "or run Latent Lab on your own computer."
)


def budget() -> int:
    """In bytes. The other half of the machine is for files that are arriving or being read."""
    megabytes = int(os.environ.get("LATENT_LAB_MEMORY_MB", "0"))
    return megabytes * 2**20 or psutil.virtual_memory().total // 2


def in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def require_room() -> None:
    """Call it before a visitor's file is read. What they already have is left alone."""
    if in_use() > budget():
        gc.collect()
        if in_use() > budget():
            raise InputError(FULL)


def is_overflowing() -> bool:
    """Even a file that is only going to be refused has to wait."""
    return in_use() > 1.5 * budget()
