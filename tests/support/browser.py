"""Real Chromium for tests: the `browser` and `page` fixtures."""

import pytest
from playwright.sync_api import sync_playwright

from testbed import needs


@pytest.fixture(scope="module")
def browser():
    # Not for the whole session: while Playwright runs, its event loop breaks asyncio.run() in other tests.
    chromium = needs.program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A fresh visitor. A script error or a breach of the content security policy fails the test."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults
