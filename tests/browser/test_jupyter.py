"""Runs cells in JupyterLab, and in a kernel that has no page."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from serving import Window, pixels_of, wait_until, widget

SHOW = """import mote, numpy as np, time
points = np.random.default_rng(1).normal(size=(400, 3))
view = mote.show(points, colour="red", size=(900, 520))
view"""


def notebook_of(*cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    return nbformat.v4.new_notebook(cells=cells, metadata=kernel)


def saved_pictures(cell):
    return [
        pixels_of(output["data"][kind])
        for output in cell["outputs"]
        for kind in ("image/png", "image/jpeg")
        if kind in output.get("data", {})
    ]


def count_of(picture, channel):
    """Counts the pixels that are clearly red (0) or green (1)."""
    others = np.delete(picture, channel, axis=2).max(axis=2)
    return (picture[..., channel].astype(int) > others + 70).sum()


def wait_for_kernel(page):
    """Waits until the page is connected. A cell that is run before that does nothing."""
    page.locator(".jp-StatusBar-Widget").get_by_text("| Idle").wait_for()


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")


@pytest.fixture
def lab(tmp_path, new_page):
    """Opens a notebook of some cells in JupyterLab."""
    servers = []

    def open_notebook(*cells, has_subshells=True):
        nbformat.write(notebook_of(*cells), "test.ipynb")
        settings = tmp_path / "settings/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        if not has_subshells:
            path = settings / "kernels-settings.jupyterlab-settings"
            path.write_text('{"commsOverSubshells": "disabled"}')
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--LabApp.news_url=None"]
        options += ["--LabApp.extension_manager=readonly"]
        servers.append(subprocess.Popen([sys.executable, "-m", "jupyterlab", *options]))
        runtime = tmp_path / "settings/runtime"
        wait_until(lambda: list(runtime.glob("jpserver-*.html")))
        server = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        url = f"{server['url']}doc/tree/test.ipynb?token={server['token']}"
        page = new_page(url, (1300, 1000))
        page.set_default_timeout(90_000)
        wait_for_kernel(page)
        return page

    yield open_notebook
    for server in servers:
        # JupyterLab can ignore SIGTERM while it restarts a kernel. Its kernels end with it.
        server.kill()
        server.wait()


def run_cell(page, index):
    page.locator(".jp-Cell .cm-content").nth(index).click()
    page.keyboard.press("Control+Enter")


def window_in(page):
    return Window(page, page.locator(".mote-view canvas"))


def save(page):
    page.locator("[data-command='docmanager:save']").first.click()
    page.wait_for_timeout(1000)
    return nbformat.read("test.ipynb", 4)


def test_a_cell_is_live_and_its_last_picture_is_saved(lab):
    page = lab(SHOW, "view.update(colour='#00ff00')", "view.close()")
    run_cell(page, 0)
    window = window_in(page)
    first = window.still_picture()
    assert first.shape == (520, 900, 3)
    assert count_of(first, 0) > 1000
    assert not page.locator(".jp-OutputArea img").is_visible()
    window.drag((600, 250), (700, 300))
    assert not np.array_equal(window.still_picture(), first)

    # These keys would delete the cell and add others, if JupyterLab took them.
    page.keyboard.type("ddabd")
    window.click("filter")
    page.keyboard.type("x > 0\n")
    window.click("rows", down=50)
    wait_until(lambda: widget("Let go"))
    assert page.locator(".jp-Cell").count() == 3

    run_cell(page, 1)
    window.canvas.scroll_into_view_if_needed()
    wait_until(lambda: count_of(window.picture(), 1) > count_of(window.picture(), 0) + 50)
    last = window.still_picture()
    wait_until(lambda: np.array_equal(saved_pictures(save(page).cells[0]), [last]))

    run_cell(page, 2)
    page.locator(".jp-OutputArea img").wait_for()
    assert page.locator(".mote-view").count() == 0
    wait_until(lambda: "widget-view" not in json.dumps(save(page).cells[0]))
    page.reload()
    page.locator(".jp-OutputArea img").wait_for()


def test_a_view_is_still_live_after_the_page_is_reloaded(lab):
    page = lab(SHOW, "view.close()")
    run_cell(page, 0)
    before = window_in(page).still_picture()
    wait_until(lambda: saved_pictures(save(page).cells[0]))
    page.reload()
    assert np.array_equal(window_in(page).still_picture(), before)
    wait_for_kernel(page)
    run_cell(page, 1)
    page.locator(".jp-OutputArea img").wait_for()
    assert page.locator(".mote-view").count() == 0


def test_ctrl_s_saves_and_the_picture_takes_over_when_the_kernel_goes(lab):
    page = lab(SHOW)
    run_cell(page, 0)
    window = window_in(page)
    window.still_picture()
    window.drag((600, 250), (610, 250))
    page.keyboard.press("Control+s")
    wait_until(lambda: "image/png" in Path("test.ipynb").read_text())
    page.locator("[data-command='notebook:restart-kernel']").first.click()
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    page.locator(".jp-OutputArea img").wait_for()


@pytest.mark.parametrize("has_subshells", [True, False])
def test_the_view_moves_while_its_cell_runs(lab, has_subshells):
    loop = """
import os
while not os.path.exists("stop"):
    view.update(points, colour="#00ff00" if os.path.exists("green") else "red")
    time.sleep(0.05)"""
    page = lab(SHOW + loop, has_subshells=has_subshells)
    run_cell(page, 0)
    window = window_in(page)
    wait_until(lambda: count_of(window.picture(), 0) > 1000)
    Path("green").touch()
    wait_until(lambda: count_of(window.picture(), 1) > 1000)
    Path("stop").touch()
    before = window.still_picture()
    window.drag((600, 250), (700, 300))
    assert not np.array_equal(window.still_picture(), before)


def test_the_demo_runs_in_a_cell_and_running_that_again_ends_it(lab):
    count = """import glob
lists = glob.glob("/proc/self/task/*/children")
f"{sum(len(open(each).read().split()) for each in lists)} processes\""""
    page = lab("import mote\nmote.demo(count=3000)", count)
    run_cell(page, 0)
    window_in(page)
    run_cell(page, 0)
    page.get_by_text("[2]:").wait_for()
    window = window_in(page)
    run_cell(page, 1)
    page.get_by_text("'1 processes'").wait_for()
    window.canvas.scroll_into_view_if_needed()
    window.click("Pause")
    wait_until(lambda: widget("Resume"))
    window.still_picture()


@pytest.mark.parametrize("has_extra", [True, False])
def test_a_notebook_that_is_run_without_a_page_keeps_its_pictures(has_extra):
    notebook = notebook_of(
        "" if has_extra else "import sys; sys.modules['anywidget'] = None",
        SHOW,
        "view.update(colour='#00ff00')",
        "with mote.show(points, colour='red'): pass",
        "mote.lesson(1, size=(800, 600))",
        "mote.demo('no such scene')",
        "for _ in range(17): mote.show(points, size=(64, 64))\nassert not view.is_open",
    )
    nbclient.NotebookClient(notebook, timeout=120, allow_errors=True).execute()
    ([updated], [closed], [lesson]) = (saved_pictures(notebook.cells[i]) for i in (1, 3, 4))
    assert count_of(updated, 1) > 1000
    assert count_of(closed, 0) > 1000
    assert lesson.shape == (600, 800, 3)
    errors = [[out.ename for out in cell.outputs if "ename" in out] for cell in notebook.cells]
    assert errors == [[], [], [], [], [], ["ValueError"], []]
    assert ("mote-viewer[notebook]" in json.dumps(notebook)) != has_extra
