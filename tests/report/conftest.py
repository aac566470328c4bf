import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    assert program, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def show(browser):
    """Opens a page, which must ask for nothing else and draw no complaint from the browser."""
    pages, complaints = [], []

    def opened(path, **context):
        page, address = browser.new_page(**context), f"file://{path}"
        pages.append(page)
        page.set_default_timeout(120_000)
        page.on("request", lambda sent: sent.url == address or complaints.append(sent.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda said: complaints.append(said))
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not complaints
