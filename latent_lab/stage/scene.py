"""Everything that the stage shows at one setting of the controls."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

from latent_lab.stage.frames import Frames, Number, Text
from latent_lab.stage.marks import Mark
from latent_lab.stage.panels import Chart, Panel, Row, Sounds, Space
from latent_lab.stage.sound import Track
from latent_lab.theme import Role


@dataclass(frozen=True)
class Readout:
    """A number beside the picture. `meter`, from 0 to 1, adds a bar."""

    label: Text
    value: Text
    role: Role | Frames = "ink"
    meter: Number | None = None


@dataclass(frozen=True)
class Scene:
    r"""`caption` says in words what the picture shows now, to everyone and to screen readers.

    `formula` is TeX, in which `\model{…}` and the other roles give colour. Each of its pieces
    stays whole when the line wraps. All other text is plain.
    """

    picture: Panel
    _: KW_ONLY
    caption: Text
    formula: Sequence[Text] = ()
    readouts: Sequence[Readout] = ()

    def parts(self) -> Iterator[Panel | Mark | Track]:
        """Every panel, mark and track, in reading order."""
        waiting = [self.picture]
        while waiting:
            panel = waiting.pop(0)
            yield panel
            if isinstance(panel, Row):
                waiting[:0] = panel.panels
            elif isinstance(panel, Chart | Space):
                yield from panel.marks
            elif isinstance(panel, Sounds):
                yield from panel.tracks
