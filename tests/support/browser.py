"""Drive Chromium as a visitor would, and keep what went wrong."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

ARGUMENTS = (
    "--enable-unsafe-swiftshader",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
)
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


class NoChromiumError(Exception):
    pass


@contextmanager
def chromium():
    """The system's Chromium or Chrome, or else the one from `playwright install chromium`."""
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            raise NoChromiumError("no Chromium: install it, or run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path, args=ARGUMENTS)


def open_tab(browser, faults, *, guarded=True, **options):
    """A new visitor's tab. Errors, and requests to other hosts, are appended to `faults`.

    Guarding slows every request, so a benchmark goes without.
    """
    context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
    context.set_default_timeout(60_000)

    def is_outside(url):
        return urlsplit(url).hostname not in (None, "127.0.0.1")

    def block(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def note(message):
        # Streamlit looks for its own root by trying the address of a deep link first.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            faults.append(f"console: {message.text} {message.location['url']}")

    if guarded:
        context.route(is_outside, block)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"script: {error}"))
    page.on("console", note)
    return page


def settle(page):
    """Wait until the page has run and every stage shows Python's latest answer."""
    page.wait_for_selector(".neighbours", state="attached")
    page.wait_for_function(
        """() => document.querySelector('[data-test-script-state=notRunning]')
            && !document.querySelector('[data-stage]:is(:not([data-painted]), [data-waiting])')"""
    )


def drag(page, handle, dx, dy, steps=8):
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=steps)
    page.mouse.up()
    settle(page)


def readout(page, label):
    return page.locator(".readouts > div", has_text=label).first.locator("dd").inner_text()


def link_of(page):
    """The page's address as Share would take it, without the server's part."""
    page.evaluate("dispatchEvent(new Event('link-wanted'))")
    return page.evaluate("location.href").split("/", 3)[3]
