"""Open a page without a browser, and read what it draws."""

from dataclasses import dataclass

import numpy as np

from latent_lab.course import BY_ADDRESS, load_script
from latent_lab.stage import Controls, Scene
from latent_lab.stage.controls import as_text
from latent_lab.stage.frames import at_frame


@dataclass
class Shown:
    """`scene` is what is on screen, and `frames` the same scene with all its frames."""

    scene: Scene
    frames: Scene
    controls: Controls

    def find(self, text, *, every_frame=False):
        """The one panel, mark or track with this name, label, legend or title."""
        (part,) = self.find_all(text, every_frame=every_frame)
        return part

    def find_all(self, text, *, every_frame=False):
        fields = ("name", "label", "legend", "title")
        return [
            framed if every_frame else part
            for part, framed in zip(self.scene.parts(), self.frames.parts(), strict=True)
            if text in (getattr(part, field, None) for field in fields)
        ]

    def readout(self, label):
        (value,) = (each.value for each in self.scene.readouts if each.label == label)
        return value

    def number(self, label):
        """A readout as a number, without its unit."""
        return float(self.readout(label).replace("−", "-").rstrip("%°×dB "))

    def sets(self, label):
        """What a button would set, ready to pass to `show`."""
        (spec,) = (each for each in self.controls.specs if each["name"] == label)
        return {name: value for name, value in spec["sets"].items() if value is not None}

    def handles(self, prefix):
        """The positions of the handles whose controls' names start like this."""
        parts = self.scene.parts()
        return np.array([p.at for p in parts if getattr(p, "control", "-").startswith(prefix)])


def show(address, **state):
    controls = Controls({name: as_text(value) for name, value in state.items()})
    scene = load_script(BY_ADDRESS[address]).draw(controls)
    assert not controls.ignored(), f"{address} ignored {controls.ignored()}"
    return Shown(at_frame(scene, controls.frame), scene, controls)
