import numpy as np
import pytest

from latent_core import InputError
from latent_core.room import LATENCY, SPEED_OF_SOUND, Room, impulse_responses, record

RATE = 16_000


def test_without_echo_a_tone_is_delayed_and_falls_with_distance():
    times = np.arange(RATE) / RATE
    heard = record(Room(rt60=0), np.sin(6000 * times)[:, None], RATE, [(1, 1)], [(4, 1), (1, 2.5)])
    distances = np.array([3, 1.5])
    delays = distances / SPEED_OF_SOUND + LATENCY / RATE
    expected = np.sin(6000 * (times[:, None] - delays)) / distances
    np.testing.assert_allclose(heard.microphones[2000:], expected[2000:], atol=0.03)


def test_the_first_echo_is_the_mirror_image_in_the_floor():
    room = Room(20, 20, 20, rt60=1)
    response = impulse_responses(room, RATE, (10, 10, 1.715), (10, 10, 5.145))[:, 0, 0]
    direct, echo = LATENCY + 160, LATENCY + 320  # 3.43 m and 6.86 m
    assert response[:echo].argmax() == direct
    assert response[direct + 40 : echo + 200].argmax() + direct + 40 == echo
    assert response[echo] / response[direct] == pytest.approx(room.reflection / 2, rel=0.01)


@pytest.mark.parametrize("room", [Room(rt60=0.2), Room(rt60=0.6), Room(9, 4, 3, rt60=0.4)])
def test_the_echo_fades_in_the_time_asked_for(room):
    response = impulse_responses(room, RATE, (1, 3.3, 1.6), (4.1, 1.2, 1.1))[:, 0, 0]
    to_come = np.cumsum(response[::-1] ** 2)[::-1]
    start, end = np.searchsorted(-10 * np.log10(to_come / to_come[0]), [5, 25])
    assert 3 * (end - start) / RATE == pytest.approx(room.rt60, rel=0.2)


def test_swapping_talker_and_microphone_changes_nothing():
    a, b = (1, 3, 2), (5, 0.5, 1)
    np.testing.assert_allclose(
        impulse_responses(Room(), RATE, a, b), impulse_responses(Room(), RATE, b, a), atol=1e-6
    )


def test_a_recording_is_the_sum_of_convolutions():
    sounds = np.random.default_rng(0).normal(size=(3000, 2))
    places = [(1, 1), (5, 3)], [(2, 2), (3, 2), (0, 4.5)]
    heard, responses = (
        record(Room(), sounds, RATE, *places),
        impulse_responses(Room(), RATE, *places),
    )
    parts = [np.convolve(sounds[:, k], responses[:, 2, k])[:3000] for k in range(2)]
    np.testing.assert_allclose(heard.microphones[:, 2], sum(parts), atol=1e-9)
    np.testing.assert_allclose(heard.references.sum(axis=1), heard.microphones[:, 0])


def test_a_talker_on_a_microphone_stays_finite():
    assert 5 < np.abs(impulse_responses(Room(), RATE, (2, 2), (2, 2))).max() < 11


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Room(rt60=3), "between 0 and 1"),
        (lambda: Room(width=0), "at least 1 m"),
        (lambda: Room(1, 1, 1, rt60=1), "too many echoes"),
        (lambda: impulse_responses(Room(), RATE, (7, 1), (1, 1)), "talker is outside"),
        (lambda: record(Room(), np.ones((9, 2)), RATE, (2, 1), (1, 1)), "one column"),
    ],
)
def test_impossible_rooms_get_a_sentence(call, message):
    with pytest.raises(InputError, match=message):
        call()
