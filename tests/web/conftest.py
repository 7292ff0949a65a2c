import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """The Chromium on PATH, or else Playwright's own."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(filter(None, found), None))
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A fresh tab. A script error or a breach of the page's security policy fails the test."""
    page = browser.new_page()
    page.set_default_timeout(15_000)
    problems = []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "console", lambda entry: "Security Policy" in entry.text and problems.append(entry.text)
    )
    yield page
    page.close()
    assert not problems
