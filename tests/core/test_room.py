import numpy as np
import pytest

from latent_core import InputError
from latent_core.room import (
    LATENCY,
    SPEED_OF_SOUND,
    Room,
    impulse_responses,
    record,
    record_at_once,
    wall_bounces,
)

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


def test_a_bounce_is_as_long_as_the_straight_path_from_the_mirror_image():
    talker, microphone = np.array([1.0, 3.0]), np.array([4.0, 1.0])
    bounces = wall_bounces(Room(6, 4.5), talker, microphone)
    images = np.array([(-1, 3), (11, 3), (1, -3), (1, 6)])
    lengths = sum(np.linalg.norm(bounces - end, axis=1) for end in (talker, microphone))
    np.testing.assert_allclose(lengths, np.linalg.norm(images - microphone, axis=1))


def test_without_delay_the_mixing_is_a_matrix_of_inverse_distances():
    talkers, microphones = np.array([(0.0, 0.0), (4.0, 0.0)]), np.array([(1.0, 0.0), (4.0, 3.0)])
    heard = record_at_once(np.eye(2), talkers, microphones)
    np.testing.assert_allclose(heard.microphones.T, [[1, 1 / 3], [1 / 5, 1 / 3]])


def test_a_voice_that_is_clean_at_any_microphone_scores_as_clean():
    sounds = np.random.default_rng(0).normal(size=(8000, 2))
    heard = record(Room(), sounds, RATE, [(1, 1), (5, 3)], [(1.5, 1), (4.5, 3)])
    nearest = np.column_stack([heard.voices[:, 1, 1], heard.voices[:, 0, 0]])
    (by_both,), (by_first,) = (heard.scores([nearest], listeners=n, taps=32) for n in (2, 1))
    assert list(by_both.order) == [1, 0]
    assert by_both.sdr.min() > 60 > 10 > by_first.sdr[1]
