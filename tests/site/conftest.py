import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no browser to try the site in: install Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, sites):
    """No page may ask for anything outside its site, open a dialog, or have an error."""
    page, wrongs = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.on("request", lambda request: request.url.startswith(sites.as_uri()) or wrongs.append(request.url))
    for event in ("dialog", "pageerror", "requestfailed"):
        page.on(event, lambda wrong: wrongs.append(wrong))
    yield page
    page.close()
    assert wrongs == []
