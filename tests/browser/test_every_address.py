"""Each page from a deep link, with outside hosts blocked: on a desk, a projector and a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from latent_lab.course import COURSE

# Whatever sticks out of the screen, or has to be scrolled to be seen whole.
CLIPPED = """(selectors) => [...document.querySelectorAll(selectors)].filter((part) =>
    part.scrollWidth > part.clientWidth + 2 || part.scrollHeight > part.clientHeight + 2
).map((part) => part.className)"""
WIDER_THAN_SCREEN = """() => [...document.querySelectorAll('.stage *, .menu > *, .question')]
    .filter((part) => !part.closest('.formula, .graph'))
    .filter((part) => part.getBoundingClientRect().right > innerWidth + 8)
    .map((part) => part.className || part.tagName)"""


@pytest.mark.parametrize("entry", COURSE, ids=lambda entry: entry.address or "start")
def test_page_opens_fits_and_is_accessible(visit, entry):
    dark = COURSE.index(entry) % 2
    page = visit(entry.address, color_scheme="dark" if dark else "light")
    assert page.locator("[data-painted]").count()
    assert not page.locator(".problem:not(:empty)").count()
    assert page.locator(".caption").first.inner_text()

    page.evaluate("document.querySelectorAll('.fold').forEach((fold) => (fold.open = true))")
    page.wait_for_function("!document.querySelector('.math:not(.set)')")
    assert not page.locator(".katex-error").count()
    # Formulas are KaTeX's own markup, and checking their thousands of parts takes seconds.
    ours = {"include": [".prose", ".stage"], "exclude": [".katex"]}
    found = Axe().run(page, ours).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], each["nodes"][0]["html"]) for each in serious]

    if not entry.address.startswith("your-"):
        page.keyboard.press("f")
        page.wait_for_timeout(150)
        stage = page.locator("[data-stage]").bounding_box()
        assert stage["y"] + stage["height"] <= 720
        assert not page.evaluate(CLIPPED, ".side, .formula")
        page.evaluate("document.documentElement.dataset.slide = 'reveal'")
        page.evaluate("document.querySelector('.prediction')?.classList.add('revealed')")
        assert not page.evaluate(CLIPPED, ".prediction")
        page.keyboard.press("f")

    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_timeout(150)
    assert not page.evaluate(WIDER_THAN_SCREEN)
    assert page.evaluate("document.querySelector('.stMain').scrollWidth") <= 390
