"""One server and one Chromium for all browser tests, and a new visitor for each."""

from contextlib import ExitStack

import pytest

from tests.support.browser import NoChromiumError, chromium, open_tab, settle
from tests.support.server import serving


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            launched = stack.enter_context(chromium())
        except NoChromiumError as reason:
            pytest.skip(str(reason))
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serving() as running:
        yield running


@pytest.fixture
def faults():
    """A test fails on any script error or outside request that it leaves in this list."""
    found = []
    yield found
    assert not found


@pytest.fixture
def visit(browser, server, faults):
    """`visit("fa-em?step=3")` opens a page as a new visitor. Options go to the browser context."""
    pages = []

    def open_page(address, *, root=server.url, **options):
        page = open_tab(browser, faults, **options)
        pages.append(page)
        page.goto(f"{root}/{address}")
        settle(page)
        return page

    yield open_page
    for page in pages:
        assert not page.locator(".stException").count()
        page.context.close()
