"""Readings and tables as HTML, for the page and the report alike. All text is escaped here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from latent_lab.course import BY_ADDRESS

MOST_LISTED = 100


@dataclass(frozen=True)
class Reading:
    """A few plain sentences, and the address of the lesson that explains them."""

    text: str
    lesson: str | None = None
    is_doubt: bool = False


@dataclass(frozen=True)
class Listing:
    """A table to print. Numbers of size `strong` or more are set in bold."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    strong: float = np.inf


def doubts(notes: Iterable[str]) -> list[Reading]:
    return [Reading(note, is_doubt=True) for note in notes]


def number(value: float, digits: int = 3) -> str:
    """With a true minus sign, and a dash for what does not exist."""
    if not np.isfinite(value):
        return "–"
    if abs(value) >= 1e9:
        return f"{value:.{digits}e}".replace("-", "−")
    return f"{value:z,.{digits}f}".replace("-", "−")


def precise(value: float) -> str:
    """For a number in the data's units, which may be of any size."""
    return number(value) if abs(value) >= 0.1 else f"{value:z.3g}".replace("-", "−")


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def readings_html(readings: Iterable[Reading], *, links: bool = True) -> str:
    def paragraph(reading: Reading) -> str:
        text = escape(reading.text)
        if reading.lesson and links:
            name = escape(BY_ADDRESS[reading.lesson].name)
            text += f' <a href="./{reading.lesson}">Lesson: {name}&nbsp;→</a>'
        return f'<p class="doubt">{text}</p>' if reading.is_doubt else f"<p>{text}</p>"

    return f'<div class="readings">{"".join(map(paragraph, readings))}</div>'


def listings_html(listings: Iterable[Listing]) -> str:
    return f'<div class="listings">{"".join(map(_listing_html, listings))}</div>'


def _listing_html(listing: Listing) -> str:
    def cell(value: str | float) -> str:
        if isinstance(value, str):
            return f"<td>{escape(value)}</td>"
        is_strong = abs(value) >= listing.strong
        return f"<td><b>{number(value)}</b></td>" if is_strong else f"<td>{number(value)}</td>"

    title = listing.title
    if len(listing.rows) > MOST_LISTED:
        title += f" (the first {MOST_LISTED} of {len(listing.rows):,})"
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in listing.header)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in listing.rows[:MOST_LISTED])
    return (
        f'<div class="listing" tabindex="0"><table><caption>{escape(title)}</caption>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )
