"""The HTML above and below the stage: menu, question, prediction, folded notes and neighbours."""

import inspect
import random
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from html import escape

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from latent_lab.course import CHAPTERS, COURSE, Entry, load_script, neighbours
from latent_lab.lesson import Prediction, read_lesson
from latent_lab.tools import DIALOGS, TOOL_BUTTONS

STEPS = (("prev", "Previous", "←"), ("next", "Next", "→"))


@cache
def above_stage(entry: Entry) -> str:
    lesson = read_lesson(entry.prose)
    return (
        f'{_menu(entry)}<header class="question"><h1>{lesson.question}</h1>'
        f"<p>{lesson.try_this}</p></header>{DIALOGS}"
    )


@cache
def below_stage(entry: Entry) -> str:
    """A page with a prediction folds its notes away, so that they do not give the answer."""
    lesson = read_lesson(entry.prose)
    sections = dict(lesson.sections)
    if code := getattr(load_script(entry), "CODE", ()):
        sections["The code"] = _source(code)
    if lesson.prediction:
        notes = _prediction(lesson.prediction) + "".join(
            f'<details class="fold"><summary>{escape(heading)}</summary>{body}</details>'
            for heading, body in sections.items()
        )
    else:
        notes = "".join(
            f"<section><h2>{escape(heading)}</h2>{body}</section>"
            for heading, body in sections.items()
        )
    return f'<article class="notes">{notes}</article>{_neighbours(entry)}'


def _link(entry: Entry, text: str, attributes: str = "") -> str:
    return f'<a href="./{entry.address}" {attributes}>{text}</a>'


def _menu(current: Entry) -> str:
    chapters = []
    for chapter, title in CHAPTERS.items():
        links = "".join(
            _link(entry, escape(entry.name), 'aria-current="page"' if entry == current else "")
            for entry in COURSE
            if entry.chapter == chapter
        )
        here = ' class="here"' if chapter == current.chapter else ""
        chapters.append(
            f'<details name="chapter"{here}><summary>{title}</summary><div>{links}</div></details>'
        )
    home = _link(COURSE[0], "Latent Lab", 'class="home"')
    steps = "".join(
        _link(entry, arrow, f'rel="{rel}" aria-label="{word}: {escape(entry.name)}"')
        for entry, (rel, word, arrow) in zip(neighbours(current), STEPS, strict=True)
        if entry
    )
    return (
        f'<nav class="menu" aria-label="Course">{home}<div class="chapters">{"".join(chapters)}'
        f'</div><div class="tools">{TOOL_BUTTONS}</div><div class="steps">{steps}</div></nav>'
    )


def _prediction(prediction: Prediction) -> str:
    # A fixed shuffle, so that the place of the right answer says nothing.
    options = random.Random(prediction.question).sample(prediction.options, len(prediction.options))
    items = "".join(
        f'<li data-right="{int(option.right)}"><button type="button" aria-pressed="false">'
        f'<span>{option.text}</span></button><p class="reason">'
        f"<strong>{'Right.' if option.right else 'Not so.'}</strong> {option.reason}</p></li>"
        for option in options
    )
    return (
        f'<section class="prediction" aria-live="polite"><h2>Predict</h2>'
        f"<p>{prediction.question}</p><ol>{items}</ol></section>"
    )


def _source(functions: Sequence[Callable[..., object]]) -> str:
    formatter = HtmlFormatter(nowrap=True)
    return "".join(
        f'<p class="module">{function.__module__}</p><pre tabindex="0"><code>'
        f"{highlight(textwrap.dedent(inspect.getsource(function)), PythonLexer(), formatter)}"
        "</code></pre>"
        for function in functions
    )


def _neighbours(current: Entry) -> str:
    links = "".join(
        _link(entry, f"<small>{word} {arrow}</small>{escape(entry.name)}", f'rel="{rel}"')
        for entry, (rel, word, arrow) in zip(neighbours(current), STEPS, strict=True)
        if entry
    )
    return f'<nav class="neighbours" aria-label="Previous and next">{links}</nav>'
