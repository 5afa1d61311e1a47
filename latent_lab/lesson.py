"""A page's prose, read from the Markdown file beside its script. See docs/experiments.md."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


@dataclass(frozen=True)
class Option:
    text: str
    reason: str
    right: bool


@dataclass(frozen=True)
class Prediction:
    question: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Lesson:
    """All text is HTML. `sections` maps each heading but "Predict" to what stands under it."""

    question: str
    try_this: str
    prediction: Prediction | None
    sections: Mapping[str, str]


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, allow_labels=False)
)


@cache
def read_lesson(path: Path) -> Lesson:
    opening, *rest = re.split(r"^## (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    question, _, try_this = opening.removeprefix("# ").partition("\n")
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    prediction = sections.pop("Predict", None)
    return Lesson(
        _inline(question),
        _inline(try_this),
        _prediction(prediction) if prediction else None,
        {heading: MARKDOWN.render(body) for heading, body in sections.items()},
    )


def _prediction(text: str) -> Prediction:
    question, *rest = re.split(r"^- \[([ x])\] (.+)\n", text, flags=re.MULTILINE)
    options = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return Prediction(
        _inline(question),
        tuple(Option(_inline(text), _inline(why), tick == "x") for tick, text, why in options),
    )


def _inline(text: str) -> str:
    return str(MARKDOWN.renderInline(" ".join(text.split())))
