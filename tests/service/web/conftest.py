import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from support import needs

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def http(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as http:
        yield http


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop for as long as it runs.
def browser():
    needs(path := shutil.which("chromium"), "chromium on the PATH")
    names = "MAP rebound.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        arguments = [f"--host-resolver-rules={names}", "--no-proxy-server", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=path, args=arguments)


@pytest.fixture
def page(browser, url):
    """A tab that fails its test on an error, a breach of the policy or an outside request."""
    faults = []
    with browser.new_page(base_url=url) as page:
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda r: r.url.startswith((url, "file:")) or faults.append(r.url))
        yield page
    assert not faults
