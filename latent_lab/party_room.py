"""The floor plan of the cocktail party: speakers and microphones, and the A that they make."""

from dataclasses import dataclass

import numpy as np

from latent_core.arrays import Array
from latent_core.party import room_mixing
from latent_lab.stage import Axis, Controls, Handle, Mark, Path, Picture, Points
from latent_lab.theme import SOURCES

WIDTH, DEPTH = 6.0, 4.8  # metres
WALLS = np.array([[0, 0], [WIDTH, 0], [WIDTH, DEPTH], [0, DEPTH], [0, 0]])
SPEAKERS = np.array([[0.8, 3.6], [5.2, 3.7], [2.6, 0.5], [5.3, 0.8]])
MICROPHONES = np.array([[2.2, 2.8], [3.7, 3.2], [2.8, 1.7], [4.2, 1.8]])
LARGEST_GAIN = 2


@dataclass(frozen=True)
class Room:
    """Where everyone stands. There are no `handles` while A is typed."""

    speakers: Array
    microphones: Array
    A: Array
    handles: list[Handle]


def arrange_room(ui: Controls, k: int) -> Room:
    """k speakers and k microphones to drag, or boxes in which to type A."""
    low, high = (0.3, 0.3), (WIDTH - 0.3, DEPTH - 0.3)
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
        return Room(speakers, microphones, ui.matrix("A", "A", A.round(2), limit=LARGEST_GAIN), [])
    ui.button("Put two microphones together", m2=microphones[0])
    return Room(speakers, microphones, A, [handle for _, handle in placed])


def floor_plan(room: Room) -> Picture:
    """Each entry of A is a line, as wide as the entry is large."""
    marks: list[Mark] = [Path(WALLS, role="muted", width=2, fill=0.12, opacity=0.5)]
    marks += [
        Path(
            np.array([room.speakers[j], room.microphones[i]]),
            role=SOURCES[j], width=14 * min(abs(gain), 1) ** 1.5, opacity=0.45, dashed=bool(gain < 0),
        )
        for (i, j), gain in np.ndenumerate(room.A)
    ]  # fmt: skip
    for j, (speaker, microphone) in enumerate(zip(room.speakers, room.microphones, strict=True)):
        digit = "₁₂₃₄"[j]
        marks += [
            Points(speaker, role=SOURCES[j], size=[30], opacity=0.1),
            Points(speaker, role=SOURCES[j], size=9, label=f"s{digit}"),
            Points(microphone, role="ink", size=9, shape="square", label=f"x{digit}"),
        ]
    title = "Drag a speaker ● or a microphone ■" if room.handles else "The lines follow the typed A"
    return Picture([*marks, *room.handles], Axis(0, WIDTH), Axis(0, DEPTH), title=title)
