"""What the tests of `--serve` and of notebooks share. They test whichever mote is installed."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from serving import COMMAND, Server


@pytest.fixture(autouse=True)
def in_own_folder_without_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MOTE_TEST_WIDGETS", str(tmp_path / "widgets"))
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")  # the browser needs the cores too


@pytest.fixture
def serve():
    """Starts mote with some arguments, or else a whole command, and waits for its URL."""
    servers = []

    def start(*arguments, command=None):
        servers.append(Server(command or [COMMAND, *arguments]))
        return servers[-1]

    yield start
    for server in servers:
        with server.process:
            server.process.kill()


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def new_page(chromium, request):
    """Opens a tab. If MOTE_TEST_SCREENSHOTS names a folder, each leaves its last picture there."""
    pages, errors = [], []

    def open_page(url, size=(1100, 640), density=1):
        page = chromium.new_context(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=density,
            permissions=["clipboard-read", "clipboard-write"],
        ).new_page()
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.response = page.goto(url)
        return page

    yield open_page
    for number, page in enumerate(pages):
        if (folder := os.environ.get("MOTE_TEST_SCREENSHOTS")) and not page.is_closed():
            page.screenshot(path=f"{folder}/{request.node.name}-{number}.png")
        page.context.close()
    if "jupyter" not in request.node.nodeid:  # JupyterLab has errors of its own
        assert errors == []
