"""The stage: Python describes a scene, and the browser draws it. See docs/experiments.md."""

from latent_lab.stage.controls import Controls, Scrubber
from latent_lab.stage.frames import Frames
from latent_lab.stage.marks import (
    Arrow,
    Bars,
    Brush,
    Handle,
    Image,
    Label,
    Mark,
    Path,
    Points,
    Rule,
    Segments,
    Surface,
)
from latent_lab.stage.panels import (
    Axis,
    Chart,
    Column,
    Figure,
    Panel,
    Picture,
    Plane,
    Row,
    Sounds,
    Space,
)
from latent_lab.stage.scene import Readout, Scene
from latent_lab.stage.sound import Sound, Track

__all__ = [
    "Arrow",
    "Axis",
    "Bars",
    "Brush",
    "Chart",
    "Column",
    "Controls",
    "Figure",
    "Frames",
    "Handle",
    "Image",
    "Label",
    "Mark",
    "Panel",
    "Path",
    "Picture",
    "Plane",
    "Points",
    "Readout",
    "Row",
    "Rule",
    "Scene",
    "Scrubber",
    "Segments",
    "Sound",
    "Sounds",
    "Space",
    "Surface",
    "Track",
]
