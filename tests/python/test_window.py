"""Works the real window on a virtual display, with xdotool."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support import children_of, has_ended, wait_until

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="it needs Xvfb and xdotool"
)


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def xdotool(display):
    def call(*arguments):
        environment = {**os.environ, "DISPLAY": display}
        return subprocess.run(
            ["xdotool", *arguments], env=environment, capture_output=True, text=True, check=False
        ).stdout

    return call


def press(xdotool, title, key):
    window = wait_until(lambda: xdotool("search", "--name", title)).split()[0]
    xdotool("mousemove", "--window", window, "500", "300", "windowfocus", "--sync", window)
    xdotool("key", key)


def test_the_window_works_while_python_computes(start, display, xdotool):
    process = start(
        """
        mote.show(np.eye(3), name="corners", size=(640, 400))
        sum(range(10**13))  # this never lets go of Python's lock
        """,
        DISPLAY=display,
    )
    press(xdotool, "corners, 3 rows", "s")
    wait_until(Path("mote-001.png").exists)
    [viewer] = children_of(process.pid)
    process.kill()
    wait_until(lambda: has_ended(viewer))


def test_the_last_update_is_shown_and_wait_lasts_until_the_window_closes(start, display, xdotool):
    process = start(
        """
        view = mote.show(np.eye(3), size=(640, 400))
        for count in range(1, 778):
            view.update(np.random.rand(count, 3))
        print(view.picture((30, 20)).shape)
        view.wait()
        print(view.is_open)
        """,
        DISPLAY=display,
    )
    assert process.stdout.readline() == "(20, 30, 3)\n"
    wait_until(lambda: xdotool("search", "--name", "points, 777 rows"))
    assert process.poll() is None
    press(xdotool, "points, 777 rows", "q")
    assert process.stdout.read() == "False\n"
    assert process.wait(30) == 0


def test_the_program_goes_on_after_the_window_is_closed(start, display, xdotool):
    process = start(
        """
        import time
        view = mote.show(np.eye(3), name="looping", size=(640, 400))
        while view.is_open:
            view.update(np.random.rand(3, 3))
            time.sleep(0.001)
        view.update(np.eye(3), colour="x")
        print("went on")
        """,
        DISPLAY=display,
    )
    press(xdotool, "looping", "q")
    assert process.communicate(timeout=60)[0] == "went on\n"


def test_the_sets_come_back_with_their_look_after_a_scene(start, display, xdotool):
    process = start(
        """
        view = mote.show(np.eye(3), name="returning", colour="x", radius=0.2, size=(640, 400))
        view.set(background="#204080", camera=(70, 10), where="z < 1")
        before = view.picture((160, 100))
        print("shown")
        input()
        print(np.array_equal(view.picture((160, 100)), before))
        """,
        DISPLAY=display,
    )
    assert process.stdout.readline() == "shown\n"
    press(xdotool, "returning", "g")
    wait_until(lambda: xdotool("search", "--name", "particles"))
    assert process.communicate("\n", timeout=60)[0] == "True\n"


def test_ctrl_c_ends_wait_and_leaves_the_window(start, display):
    process = start(
        """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        view = mote.show(np.eye(3), size=(640, 400))
        try:
            print(view.source)
            view.wait()
        except KeyboardInterrupt:
            print(view.picture((30, 20)).shape)
        """,
        DISPLAY=display,
    )
    assert process.stdout.readline() == "host\n"
    process.send_signal(signal.SIGINT)
    assert process.stdout.read() == "(20, 30, 3)\n"


def test_a_display_that_does_not_work_is_reported(start):
    process = start("mote.show(np.eye(3)).wait()", DISPLAY="/no/such/display")
    assert "the viewer has ended with exit code 3" in process.communicate(timeout=60)[1]
