"""The floor plan of the cocktail party: speakers and microphones, and the A that they make."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.party import room_mixing
from latent_lab.figures import direction
from latent_lab.stage import Axis, Controls, Handle, Label, Mark, Path, Picture, Points
from latent_lab.theme import SOURCES

WIDTH, DEPTH = 6.0, 4.8  # metres
WALLS = np.array([[0, 0], [WIDTH, 0], [WIDTH, DEPTH], [0, DEPTH], [0, 0]])
SPEAKERS = np.array([[0.9, 3.6], [5.1, 3.7], [1.3, 0.7], [5.1, 0.8]])
MICROPHONES = np.array([[2.2, 2.9], [3.8, 3.2], [2.6, 1.6], [3.9, 1.8]])
LARGEST_GAIN = 2
RING = direction(np.linspace(0, 360, 33))
CRADLE = 0.27 * direction(np.linspace(180, 360, 13))
STAND = np.vstack([CRADLE, [[np.nan] * 2, [0, -0.27], [0, -0.42], [-0.16, -0.42], [0.16, -0.42]]])


@dataclass(frozen=True)
class Room:
    """Where everyone stands. There are no `handles` while A is typed."""

    speakers: Array
    microphones: Array
    A: Array
    handles: list[Handle]


def arrange_room(ui: Controls, k: int) -> Room:
    """k speakers and k microphones to drag, or boxes in which to type A."""
    low, high = (0.5, 0.5), (WIDTH - 0.5, DEPTH - 0.5)
    placed = [
        ui.handle(f"p{j + 1}", f"Speaker {j + 1}", at, low=low, high=high, role=SOURCES[j])
        for j, at in enumerate(SPEAKERS[:k])
    ] + [
        ui.handle(f"m{i + 1}", f"Microphone {i + 1}", at, low=low, high=high, role="ink")
        for i, at in enumerate(MICROPHONES[:k])
    ]
    speakers, microphones = np.split(np.array([at for at, _ in placed]), 2)
    A = room_mixing(speakers, microphones)
    if ui.toggle("typed", "Type A instead"):
        typed = ui.matrix("A", "A", A.round(2), limit=LARGEST_GAIN)
        return Room(speakers, microphones, typed.round(6), [])  # anything fainter is silence
    ui.button("Put x₂ on top of x₁", m2=microphones[0])
    return Room(speakers, microphones, A, [handle for _, handle in placed])


def floor_plan(room: Room, names: Sequence[str]) -> Picture:
    """Each entry of A is a line, as wide as the entry is large."""
    marks: list[Mark] = [Path(WALLS, role="muted", width=2, fill=0.12, opacity=0.5)]
    for (i, j), gain in np.ndenumerate(room.A):
        ends = np.array([room.speakers[j], room.microphones[i]])
        width = 14 * min(abs(gain), 1) ** 1.5
        marks.append(Path(ends, role=SOURCES[j], width=width, opacity=0.45, dashed=bool(gain < 0)))
    for j, (speaker, microphone) in enumerate(zip(room.speakers, room.microphones, strict=True)):
        digit, role = "₁₂₃₄"[j], SOURCES[j]
        marks += [
            Path(speaker + 0.36 * RING, role=role, width=2, opacity=0.6),
            Path(speaker + 0.48 * RING, role=role, width=1.5, opacity=0.3),
            Points(speaker, role=role, size=7),
            Label(
                speaker + np.array([0, 0.42]), f"s{digit} {names[j][:14]}", side="above", role=role
            ),
            Path(microphone + STAND, role="ink", width=2),
            Points(microphone, role="ink", size=7),
            Label(microphone + np.array([0, 0.2]), f"x{digit}", side="above", role="ink"),
        ]
    title = "Drag a speaker or a microphone" if room.handles else "The lines follow the typed A"
    return Picture([*marks, *room.handles], Axis(0, WIDTH), Axis(0, DEPTH), title=title)
