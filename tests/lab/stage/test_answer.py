import json

import numpy as np

from latent_core import InputError
from latent_lab.stage import Frames, Points, wire
from latent_lab.stage.answer import OUR_FAULT, answer
from latent_lab.stage.frames import at_frame


def failing_with(error):
    def draw(ui):
        ui.toggle("on", "On")
        raise error

    return answer(draw, {"on": "1"}).message()


def test_a_refusal_is_shown_and_the_controls_stay():
    message = failing_with(InputError("A is singular."))
    assert (message["scene"], message["problem"]) == (None, "A is singular.")
    assert [control["name"] for control in message["controls"]] == ["on"]
    assert message["state"] == {"on": "1"}


def test_a_fault_of_ours_shows_no_traceback():
    assert failing_with(KeyError("secret"))["problem"] == OUR_FAULT


def test_arrays_travel_as_aligned_bytes():
    flags, numbers = np.array([True, False, True]), np.arange(6.0).reshape(3, 2).T
    sent = wire.encode(["é", flags, Points(numbers)], str)
    end = 4 + int.from_bytes(sent[:4], "little")
    text, first, points = json.loads(sent[4:end])
    assert text == "é"
    assert list(sent[end + first["at"] :][:3]) == [1, 0, 1]
    start = end + points["at"]["at"]
    assert start % 4 == 0
    assert np.array_equal(np.frombuffer(sent[start:], "<f4").reshape(2, 3), numbers)


def test_frames_follow_two_scrubbers():
    mark = Points(Frames(("a", "b"), np.arange(12).reshape(2, 3, 2)))
    assert at_frame(mark, {"a": 1, "b": 2}).at.tolist() == [10, 11]
