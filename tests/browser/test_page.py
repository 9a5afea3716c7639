"""Works the web page in Chromium."""

import functools
import http.server
import json
import signal
import sys
import threading

import numpy as np
import pytest
from serving import Tunnel, Window, wait_until, widget


@pytest.fixture
def scene(serve):
    return serve("run", "-n", "3000", "--serve", "0", "--json")


@pytest.fixture
def data(serve):
    """Serves 100 points on a line, whose x is their index."""
    np.save("line.npy", np.arange(100.0)[:, None] * [1, 0.5, 0.2])
    return serve("view", "line.npy", "--serve", "0")


def pause(window):
    window.wait_for_title("particles")
    window.page.keyboard.press("Space")
    window.wait_for_title("paused")
    return window.still_picture()


def test_a_scene_is_orbited_zoomed_switched_and_quit(scene, new_page):
    window = Window(page := new_page(scene.url))
    page.keyboard.press("h")
    page.keyboard.press("c")
    first = pause(window)
    window.drag((700, 300), (850, 360))
    orbited = window.still_picture()
    assert not np.array_equal(orbited, first)
    page.mouse.wheel(0, 300)
    assert (window.still_picture() > 80).sum() != (orbited > 80).sum()
    # Each of these pictures came as JPEG first, so they can be equal only if both were made exact.
    page.keyboard.press("c")
    assert np.array_equal(window.still_picture(), first)

    page.keyboard.press("h")
    window.click("galaxy")
    window.wait_for_title("mote: galaxy")
    window.still_picture()
    page.keyboard.press("q")
    page.get_by_text("mote has ended.").wait_for()
    assert json.loads(scene.process.communicate()[0])["scene"] == "galaxy"
    assert scene.process.returncode == 0


def test_a_filter_is_typed_pasted_and_copied_and_a_row_selected(data, new_page):
    window = Window(page := new_page(data.url, (1280, 720)))
    before = window.still_picture()[:, 450:800]
    if not widget("filter"):
        page.keyboard.press("d")
    window.click("filter")
    page.keyboard.type("x > 9 && é")
    page.keyboard.press("Backspace")
    page.evaluate("navigator.clipboard.writeText('y < 10')")
    page.keyboard.press("Control+v")
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+c")
    wait_until(lambda: page.evaluate("navigator.clipboard.readText()") == "x > 9 && y < 10")
    page.keyboard.press("Enter")
    assert not np.array_equal(window.still_picture()[:, 450:800], before)

    assert not widget("Let go")
    window.click("rows", down=50)
    wait_until(lambda: widget("Let go"))
    window.still_picture()


def test_the_picture_has_the_pixels_of_the_page(scene, new_page):
    window = Window(page := new_page(scene.url, (500, 400), density=2))
    wait_until(lambda: window.picture().shape == (800, 1000, 3))
    assert pause(window).shape == (800, 1000, 3)
    assert widget("Gallery")[3] > 30  # the panels are twice as large too
    page.set_viewport_size({"width": 611, "height": 333})
    wait_until(lambda: window.picture().shape == (666, 1222, 3))
    window.click("Step")
    window.still_picture()
    page.set_viewport_size({"width": 3000, "height": 150})
    wait_until(lambda: window.picture().shape == (205, 4096, 3))


def test_typing_goes_on_when_the_panels_change_their_size(data, new_page):
    window = Window(page := new_page(data.url))
    window.click("where")
    page.set_viewport_size({"width": 1200, "height": 1100})
    wait_until(lambda: len(window.picture()) == 1100)
    page.keyboard.type("sqrt(x) > 3")
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+c")
    wait_until(lambda: page.evaluate("navigator.clipboard.readText()") == "sqrt(x) > 3")
    data.process.send_signal(signal.SIGINT)
    page.get_by_text("mote has ended.").wait_for()
    assert data.process.wait() == -signal.SIGINT


def test_an_idle_page_sends_and_receives_nothing(data, new_page):
    page = new_page("about:blank")
    traffic, requests = [], []
    page.on("request", lambda request: requests.append(request.url))

    def listen(socket):
        socket.on("framesent", lambda message: traffic.append(message))
        socket.on("framereceived", lambda update: traffic.append(update))

    page.on("websocket", listen)
    page.goto(data.url)
    Window(page).still_picture()
    page.wait_for_timeout(1500)
    count = len(traffic)
    page.wait_for_timeout(3000)
    assert len(traffic) == count > 0
    assert [url for url in requests if not url.startswith("data:")] == [data.url]


def test_it_reconnects_and_closing_the_tab_loses_nothing(scene, new_page):
    tunnel = Tunnel(scene)
    window = Window(page := new_page(tunnel.url))
    picture, title = pause(window), page.title()
    tunnel.cut()
    page.get_by_text("Cut off").wait_for()
    tunnel.is_broken = False
    page.get_by_text("Cut off").wait_for(state="hidden")
    page.keyboard.press("n")
    wait_until(lambda: page.title() != title)
    page.keyboard.press("b")
    wait_until(lambda: page.title() == title)
    picture = window.still_picture()
    page.close()

    again = Window(new_page(scene.url))
    again.wait_for_title(title)
    assert np.array_equal(again.still_picture(), picture)


def test_a_watching_tab_sees_the_same_and_cannot_control(scene, new_page):
    window = Window(page := new_page(scene.url))
    picture = pause(window)
    link = page.get_by_text("Link for watching").evaluate("link => link.href")
    assert scene.token not in link
    watcher = Window(new_page(link, (600, 600)))
    watcher.page.get_by_text("can only watch").wait_for()
    watcher.page.keyboard.press("q")
    watcher.drag((700, 300), (800, 300))
    assert np.array_equal(watcher.still_picture(), picture)
    assert scene.token not in watcher.page.content()
    assert scene.process.poll() is None


def test_it_is_refused_without_the_token_and_from_another_origin(scene, new_page, tmp_path):
    page = new_page(scene.url.split("?")[0])
    assert page.response.status == 403
    assert "token" in page.inner_text("body")

    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        foreign = new_page(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    connect = """url => new Promise((resolve) => Object.assign(new WebSocket(url), {
        onopen: () => resolve("opened"), onerror: () => resolve("refused") }))"""
    address = scene.url.replace("http", "ws")
    assert foreign.evaluate(connect, address) == "refused"
    assert new_page(scene.url).evaluate(connect, address) == "opened"


def test_a_name_from_the_data_stays_text(serve, new_page):
    name = "<img src=x onerror=alert(1)>&amp;.npy"
    np.save(name, np.eye(3))
    window = Window(page := new_page(serve("view", name, "--serve", "0").url))
    window.wait_for_title(name)
    assert page.locator("img").count() == 0


def test_a_lesson_is_answered(serve, new_page):
    window = Window(new_page(serve("lesson", "2", "--serve", "0").url, (1280, 720)))
    window.click("they stand still")
    wait_until(lambda: not widget("they stand still"))


def test_python_prints_a_url_and_waits_until_the_user_quits(serve, new_page):
    code = """if True:
        import mote, numpy as np
        view = mote.show(np.eye(3), name="corners")
        print(view.url, view.picture((30, 20)).shape, flush=True)
        input()
        view.update(np.random.rand(77, 3))
        view.wait()
        print(view.is_open)"""
    server = serve(command=[sys.executable, "-c", code])
    assert server.process.stdout.readline() == f"{server.url} (20, 30, 3)\n"
    window = Window(page := new_page(server.url))
    window.wait_for_title("corners, 3 rows")
    print(file=server.process.stdin, flush=True)
    window.wait_for_title("corners, 77 rows")
    window.still_picture()
    page.keyboard.press("q")
    assert server.process.communicate()[0] == "False\n"


def test_the_demo_prints_a_url_outside_a_notebook(serve, new_page):
    server = serve(command=[sys.executable, "-c", "import mote; mote.demo('spheres', count=500)"])
    Window(page := new_page(server.url)).wait_for_title("spheres, 500 particles")
    page.keyboard.press("q")
    assert server.process.wait() == 0
