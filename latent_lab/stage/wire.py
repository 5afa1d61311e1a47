"""How an answer travels: the length of a JSON header, the header, then the arrays' raw bytes.

Arrays go as float32, or as they are if they hold bytes, because printing numbers as text would
cost more than computing them. web/wire.js reads this.
"""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from latent_lab.stage.frames import Frames
from latent_lab.stage.sound import Sound


def encode(answer: object, publish: Callable[[Sound], str]) -> bytes:
    """`publish` gives the address from which the browser can fetch a sound."""
    arrays = bytearray()

    def describe(part: Any) -> Any:
        if isinstance(part, np.ndarray) and part.ndim:
            is_bytes = part.dtype in (np.uint8, np.bool_)
            reference = {"kind": "Array", "shape": part.shape, "at": len(arrays), "bytes": is_bytes}
            arrays.extend(_padded(part.astype(np.uint8 if is_bytes else "<f4").tobytes()))
            return reference
        if isinstance(part, np.generic | np.ndarray):
            return part.item()
        if isinstance(part, Frames):
            return {"kind": "Frames", "over": part.over, "values": _stacked(part.values)}
        if isinstance(part, Sound):
            seconds = len(part.samples) / part.rate
            return {"url": publish(part), "rate": part.rate, "seconds": seconds}
        if is_dataclass(part):
            return {"kind": type(part).__name__, **vars(part)}
        raise TypeError(f"The stage cannot show a {type(part).__name__}.")

    text = json.dumps(answer, default=describe, allow_nan=False, separators=(",", ":"))
    header = _padded(text.encode())
    return len(header).to_bytes(4, "little") + header + arrays


def _stacked(values: Any) -> Any:
    """Arrays of one shape travel best as one."""
    if isinstance(values, list) and all(
        isinstance(value, np.ndarray) and value.shape == values[0].shape for value in values
    ):
        return np.array(values)
    return values


def _padded(chunk: bytes) -> bytes:
    # A Float32Array must start at a multiple of four bytes.
    return chunk + b" " * (-len(chunk) % 4)
