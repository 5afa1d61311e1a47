"""The ends of a page's controls."""

import numpy as np

from latent_lab.stage import Brush, Handle
from latent_lab.stage.controls import as_text


def extremes(controls, scene):
    """Each way to push one control to an end."""
    for spec in controls.specs:
        name = spec["name"]
        if spec["kind"] == "slider":
            yield from ({name: as_text(spec["values"][end])} for end in (0, -1))
        elif spec["kind"] == "choice":
            yield from ({name: key} for key, _ in spec["options"] if key != spec["value"])
        elif spec["kind"] == "toggle":
            yield {name: str(1 - int(spec["value"]))}
        elif spec["kind"] == "matrix":
            yield from ({name: as_text(np.full_like(spec["cells"], v))} for v in (0, spec["limit"]))
        elif spec["kind"] == "button":
            yield {key: value for key, value in spec["sets"].items() if value is not None}
    parts = list(scene.parts())
    free = [part for part in parts if isinstance(part, Handle) and part.track is None]
    for place in (lambda h: h.low, lambda h: h.high, lambda h: np.clip(0, h.low, h.high)):
        yield from ({h.control: as_text(place(h))} for h in free if not h.small)
        if len(free) > 1:
            yield {h.control: as_text(place(h)) for h in free}
    for brush in (part for part in parts if isinstance(part, Brush)):
        yield from ({brush.control: cell * brush.mask.size} for cell in "01")
