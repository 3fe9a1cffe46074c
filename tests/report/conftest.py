import os
import shutil

import pytest

QUIET = ("background-networking", "component-update", "sync", "quic")


@pytest.fixture(scope="module")
def browser():
    """For one module only, as Playwright keeps an event loop running that other tests must not find."""
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    assert chromium, "CI must install chromium"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [*(f"--disable-{feature}" for feature in QUIET), "--no-first-run"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. The test fails if the page makes a request or logs anything."""
    faults, pages = [], []

    def open_page(html, fragment="", **options):
        path = tmp_path / f"page-{len(pages)}.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("request", lambda request: request.url.partition("#")[0] == path.as_uri() or faults.append(request.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(f"{path.as_uri()}#{fragment}" if fragment else path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
