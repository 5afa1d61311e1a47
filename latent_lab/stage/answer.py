"""Run a page's `draw` on a state, and gather what the browser needs."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from latent_core import InputError
from latent_lab.stage.controls import Controls
from latent_lab.stage.frames import at_frame
from latent_lab.stage.scene import Scene
from latent_lab.stage.sound import Sound, Track

Draw: TypeAlias = Callable[[Controls], Scene]

OUR_FAULT = "This picture could not be drawn. Change a control, or press Reset."


@dataclass(frozen=True)
class Answer:
    """A scene or, in `problem`, the reason why there is none. The controls work either way."""

    controls: Controls
    scene: Scene | None
    problem: str = ""

    def message(self) -> dict[str, Any]:
        return {
            "scene": self.scene,
            "problem": self.problem,
            "controls": self.controls.specs,
            "state": self.controls.state,
            "names": list(dict.fromkeys(self.controls.names)),
            "sampleNames": self.controls.sample_names,
            "awaitsRelease": self.controls.awaits_release,
        }

    def heard(self, title: str) -> Sound | None:
        """The track called `title`, mixed as the visitor hears it now."""
        for part in self.scene.parts() if self.scene else ():
            if isinstance(part, Track) and part.title == title:
                track: Track = at_frame(part, self.controls.frame)
                return track.mixed()
        return None


def answer(draw: Draw, state: Mapping[str, str], *, dragging: bool = False) -> Answer:
    controls = Controls(state, dragging=dragging)
    try:
        return Answer(controls, draw(controls))
    except InputError as error:
        return Answer(controls, None, str(error))
    except Exception:
        logging.getLogger(__name__).exception("A page failed to draw")
        return Answer(controls, None, OUR_FAULT)
