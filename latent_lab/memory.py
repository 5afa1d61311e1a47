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


def require_room(needed: int = 0) -> None:
    """Call it before a visitor's file is read, with the bytes that the job is expected to take.

    What they already have is left alone.
    """
    if in_use() + needed <= budget():
        return
    gc.collect()
    spare = budget() - in_use()
    if spare < 0:
        raise InputError(FULL)
    if spare < needed:
        raise InputError(
            f"This needs about {-(-needed // 2**20):,} MB of memory, and the server has "
            f"{spare // 2**20:,} MB to spare. Use a shorter part, or run Latent Lab on a computer "
            "with more memory."
        )


def is_overflowing() -> bool:
    """Even a file that is only going to be refused has to wait."""
    return in_use() > 1.5 * budget()
