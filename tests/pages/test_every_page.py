"""What must hold on every page of the course."""

import re

import pytest

from latent_core import InputError
from latent_lab import markup
from latent_lab.course import BY_ADDRESS, COURSE, load_script
from latent_lab.lesson import read_lesson
from latent_lab.stage import Controls, wire
from latent_lab.stage.frames import at_frame
from tests.support.extremes import extremes

NOT_LESSONS = ("", "your-table", "your-audio")
LESSONS = [entry for entry in COURSE if entry.address not in NOT_LESSONS]
STAGES = [COURSE[0], *LESSONS]


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.address or "start")


def drawn(entry, state):
    """Draw and send a page. A refusal is allowed; a number that is not a number is not."""
    controls = Controls(state)
    try:
        scene = load_script(entry).draw(controls)
    except InputError:
        assert state, "the page must open with a picture"
        return controls, None
    wire.encode([scene, controls.specs], lambda sound: "")
    for end in (0, -1):
        shown = at_frame(scene, dict.fromkeys(controls.frame, end))
        texts = [shown.caption, *shown.formula, *(readout.value for readout in shown.readouts)]
        assert shown.caption
        assert not re.search(r"\b(nan|inf)\b", " ".join(texts)), (state, texts)
    return controls, scene


@each(STAGES)
def test_survives_both_ends_of_every_control(entry):
    for state in extremes(*drawn(entry, {})):
        controls, _ = drawn(entry, state)
        assert controls.state or not state


@each(LESSONS)
def test_lesson_has_a_prediction_a_derivation_and_code(entry):
    lesson = read_lesson(entry.prose)
    assert lesson.question.endswith("?")
    assert lesson.try_this
    options = lesson.prediction.options
    assert len(options) >= 3
    assert sum(option.right for option in options) == 1
    assert all(option.reason for option in options)
    assert list(lesson.sections) == ["Explanation", "Derivation"]
    assert all(
        function.__module__.startswith("latent_core") for function in load_script(entry).CODE
    )
    assert "The code" in markup.below_stage(entry)


@each(COURSE)
def test_links_lead_to_pages_of_the_course(entry):
    html = markup.above_stage(entry) + markup.below_stage(entry)
    addresses = re.findall(r'href="(?:\./)?([^"?]*)', html)
    assert addresses
    assert set(addresses) <= set(BY_ADDRESS)
