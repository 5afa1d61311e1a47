"""What microphones hear in a rectangular room, by the image-source method.

A wall acts as a mirror: an echo is the direct sound of the talker's image behind it, weakened once
for each wall that it met (Allen and Berkley, 1979).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from latent_core.arrays import Array
from latent_core.errors import InputError
from latent_core.separation.bss_eval import BssEval, BssScores

SPEED_OF_SOUND = 343.0  # metres a second
MAX_RT60 = 1.0
MAX_IMAGES = 5_000_000
NEAREST = 0.1  # metres; a talker dragged on to a microphone is no louder than at this distance
LATENCY = 40  # samples of silence before every response, so that a pulse can ring before its peak
OVERSAMPLING = 16
RUMBLE = 20.0  # hertz


@dataclass(frozen=True)
class Room:
    """A box, in metres, whose echo takes `rt60` seconds to fade by 60 dB. 0 means no echo."""

    width: float = 6.0
    depth: float = 4.5
    height: float = 2.8
    rt60: float = 0.3

    def __post_init__(self) -> None:
        if not (np.isfinite(self.size).all() and self.size.min() >= 1):
            raise InputError("A room must measure at least 1 m each way.")
        if not 0 <= self.rt60 <= MAX_RT60:
            raise InputError(f"The echo time must be between 0 and {MAX_RT60:g} s.")
        if (2 * SPEED_OF_SOUND * self.rt60) ** 3 / self.size.prod() > MAX_IMAGES:
            raise InputError("This room has too many echoes. Enlarge it, or shorten the echo time.")

    @property
    def size(self) -> Array:
        return np.array([self.width, self.depth, self.height], dtype=np.float64)

    @property
    def reflection(self) -> float:
        """The share of a wave's amplitude that each wall returns.

        Sabine's and Eyring's formulas assume that sound meets walls equally often in every
        direction, which is untrue of a box. So average the decay over directions, and match the
        time that it takes from −5 to −25 dB.
        """
        if self.rt60 == 0:
            return 0.0
        steps = (np.arange(16) + 0.5) / 16
        up, turn = np.meshgrid(steps, steps * np.pi / 2)
        flat = np.sqrt(1 - up**2)
        directions = np.stack([flat * np.cos(turn), flat * np.sin(turn), up], axis=-1)
        walls_a_second = SPEED_OF_SOUND * (directions / self.size).sum(axis=-1).ravel()
        # The energy still to come if each wall kept 1/e of it; other walls only rescale time.
        times = np.linspace(0, 8 / walls_a_second.min(), 200)
        to_come = (np.exp(-np.outer(times, walls_a_second)) / walls_a_second).sum(axis=1)
        start, end = np.interp([5, 25], -10 * np.log10(to_come / to_come[0]), times)
        return float(np.exp(-1.5 * (end - start) / self.rt60))


@dataclass(frozen=True)
class RoomRecording:
    """`voices[:, m, k]` is talker k alone at microphone m; `microphones` (n×m) is their sum."""

    microphones: Array
    voices: Array

    @property
    def references(self) -> Array:
        """Each talker at the first microphone (n×k): what a perfect separation would return."""
        return self.voices[:, 0]

    def scores(
        self, estimates: Sequence[Array], *, listeners: int = 1, taps: int = 512
    ) -> list[BssScores]:
        """Score each set of estimates against the talkers at the first `listeners` microphones.

        A voice is as clean at one microphone as at another, so the one that fits best counts.
        """
        judges = [BssEval(self.voices[:, m], taps) for m in range(listeners)]
        return [_best_of([judge.score(each) for judge in judges]) for each in estimates]


def _best_of(scores: Sequence[BssScores]) -> BssScores:
    order = max(scores, key=lambda each: each.sdr.sum()).order
    agreeing = [each for each in scores if np.array_equal(each.order, order)]
    sdr, sir = np.max([(each.sdr, each.sir) for each in agreeing], axis=0)
    return BssScores(sdr=sdr, sir=sir, order=order)


def direct_paths(talkers: Array, microphones: Array) -> tuple[Array, Array]:
    """The gain, and the delay in seconds, of the straight path: microphones × talkers."""
    distances = np.linalg.norm(microphones[:, None] - talkers, axis=2)
    return 1 / np.maximum(distances, NEAREST), distances / SPEED_OF_SOUND


def wall_bounces(room: Room, talker: Array, microphone: Array) -> Array:
    """Where on the floor plan each of the four walls reflects the talker to the microphone."""
    points = []
    for axis, wall in ((0, 0.0), (0, room.width), (1, 0.0), (1, room.depth)):
        before, after = abs(talker[axis] - wall), abs(microphone[axis] - wall)
        point = talker + (microphone - talker) * before / (before + after or 1.0)
        point[axis] = wall
        points.append(point)
    return np.array(points)


def record_at_once(sounds: Array, talkers: Array, microphones: Array) -> RoomRecording:
    """The recording if sound took no time to travel: x = As, and A depends on distance alone."""
    voices = sounds[:, None] * direct_paths(talkers, microphones)[0]
    return RoomRecording(microphones=voices.sum(axis=2), voices=voices)


def record(
    room: Room, sounds: ArrayLike, rate: int, talkers: ArrayLike, microphones: ArrayLike
) -> RoomRecording:
    """Play each column of `sounds` (n×k) at its row of `talkers`, and listen for n samples."""
    dry = np.asarray(sounds, dtype=np.float64)
    responses = impulse_responses(room, rate, talkers, microphones)
    if dry.ndim != 2 or dry.shape[1] != responses.shape[2]:
        raise InputError(f"Give one column of sound for each of the {responses.shape[2]} talkers.")
    length = fft.next_fast_len(len(dry) + len(responses), real=True)
    spectra = fft.rfft(responses.T, length) * fft.rfft(dry.T, length)[:, None]
    voices = fft.irfft(spectra, length)[..., : len(dry)].T
    return RoomRecording(microphones=voices.sum(axis=2), voices=voices)


def impulse_responses(room: Room, rate: int, talkers: ArrayLike, microphones: ArrayLike) -> Array:
    """What each microphone hears of a click from each talker: taps × microphones × talkers.

    Positions are rows (x, y, z) in metres from a corner, or (x, y) on the floor plan, at a height
    of two fifths of the room's. Sound that travels 1 m has gain 1.
    """
    mouths, ears = _positions(room, talkers, "talker"), _positions(room, microphones, "microphone")
    reach = max(SPEED_OF_SOUND * room.rt60, float(np.linalg.norm(room.size)) + NEAREST)
    taps = int(reach / SPEED_OF_SOUND * rate) + 2 * LATENCY
    length = fft.next_fast_len(taps + rate // 10, real=True)
    reflection = room.reflection

    # Each echo falls between two samples. Place it on a finer grid, then drop the high frequencies.
    clicks = np.empty((len(mouths), len(ears), length * OVERSAMPLING), dtype=np.float32)
    for k, m in np.ndindex(clicks.shape[:2]):
        distances, gains = _images(room.size, reflection, mouths[k], ears[m], reach)
        arrivals = (distances * (rate / SPEED_OF_SOUND) + LATENCY) * OVERSAMPLING
        before = arrivals.astype(np.intp)
        late = gains * (arrivals - before)
        clicks[k, m] = np.bincount(before, gains - late, clicks.shape[2])
        clicks[k, m, 1:] += np.bincount(before, late, clicks.shape[2] - 1)
    spectra = fft.rfft(clicks)[..., : length // 2 + 1] * _passband(length, rate)
    responses: Array = fft.irfft(spectra, length)[..., :taps].T
    return responses


def _images(
    size: Array, reflection: float, mouth: Array, ear: Array, reach: float
) -> tuple[Array, Array]:
    """The distance and gain of every image of `mouth` within `reach` of `ear`."""
    squares, gains = np.zeros(1), np.ones(1)
    for side, source, listener in zip(size, mouth, ear, strict=True):
        most = int(reach / side) + 1
        walls = np.arange(-most, most + 1)
        images = walls * side + np.where(walls % 2, side - source, source)
        squares = np.add.outer(squares, (images - listener) ** 2)
        near = squares <= reach**2
        squares, gains = squares[near], np.outer(gains, reflection ** np.abs(walls))[near]
    distances = np.sqrt(squares)
    return distances, gains / np.maximum(distances, NEAREST)


def _passband(length: int, rate: int) -> np.ndarray:
    """Remove the constant pressure that mirror images pile up, and soften the top of the band."""
    hertz = fft.rfftfreq(length, 1 / rate)
    s = 1j * hertz / RUMBLE
    high_pass = s**2 / (s**2 + np.sqrt(2) * s + 1)
    low_pass = np.sin(np.pi / 2 * np.clip((0.5 - hertz / rate) / 0.05, 0, 1)) ** 2
    return np.asarray(high_pass * low_pass)


def _positions(room: Room, points: ArrayLike, role: str) -> Array:
    positions = np.atleast_2d(np.asarray(points, dtype=np.float64))
    if positions.ndim != 2 or positions.shape[1] not in (2, 3) or not len(positions):
        raise InputError(f"Give each {role} a position (x, y) or (x, y, z), in metres.")
    if positions.shape[1] == 2:
        positions = np.column_stack([positions, np.full(len(positions), 0.4 * room.height)])
    if not ((positions >= 0) & (positions <= room.size)).all():
        raise InputError(f"A {role} is outside the room. Move it inside the walls.")
    return positions
