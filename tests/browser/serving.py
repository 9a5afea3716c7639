"""Helpers that need no fixture."""

import base64
import contextlib
import io
import json
import re
import socket
import subprocess
import sysconfig
import threading
import time
from pathlib import Path

import numpy as np
from PIL import Image

COMMAND = Path(sysconfig.get_path("scripts")) / "mote"


class Server:
    """A process that has printed the URL of its window."""

    def __init__(self, command):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        self.messages = ""
        while not (found := re.search(r"http://\S+:(\d+)/\?token=(\w+)\n.*\n", self.messages)):
            line = self.process.stderr.readline()
            assert line, self.messages
            self.messages += line
        self.url, self.port, self.token = found[0].split()[0], int(found[1]), found[2]


class Tunnel:
    """Forwards a local port to a server's, as ssh does, and can break."""

    def __init__(self, server):
        self.is_broken = False
        self._sockets = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/?token={server.token}"
        threading.Thread(target=self._accept, args=[server.port], daemon=True).start()

    def cut(self):
        self.is_broken = True
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self, port):
        while True:
            client, _ = self._listener.accept()
            if self.is_broken:
                client.close()
                continue
            pair = [client, socket.create_connection(("127.0.0.1", port))]
            self._sockets += pair
            for ends in (pair, pair[::-1]):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    @staticmethod
    def _copy(source, destination):
        with contextlib.suppress(OSError):
            while piece := source.recv(65536):
                destination.sendall(piece)
            destination.shutdown(socket.SHUT_WR)


def wait_until(test, seconds=60):
    end = time.monotonic() + seconds
    while not (result := test()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.05)
    return result


def header_of(update):
    return json.loads(update[4 : 4 + int.from_bytes(update[:4], "little")])


def pixels_of(encoded):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("RGB"))


def widget(label):
    """Returns the left, top, width and height of a widget of the window, or None."""
    path = Path("widgets")
    for line in path.read_text().splitlines() if path.exists() else []:
        *numbers, name = line.split(" ", 4)
        if name == label:
            return tuple(map(int, numbers))
    return None


class Window:
    """mote's window in a page."""

    def __init__(self, page, canvas=None):
        self.page = page
        self.canvas = canvas or page.locator("canvas")
        wait_until(lambda: self.picture().any())

    def picture(self):
        return pixels_of(self.canvas.evaluate("canvas => canvas.toDataURL()").split(",")[1])

    def still_picture(self):
        """Waits until the picture has stopped changing, and returns it."""
        pictures = []

        def is_still():
            pictures.append(self.picture())
            self.page.wait_for_timeout(400)
            return len(pictures) > 3 and all(np.array_equal(pictures[-1], p) for p in pictures[-4:])

        wait_until(is_still)
        return pictures[-1]

    def point_at(self, x, y):
        """Moves the mouse to a pixel of the window. Hovering takes a frame to be seen."""
        box = self.canvas.bounding_box()
        scale = box["width"] / self.canvas.evaluate("canvas => canvas.width")
        self.page.mouse.move(box["x"] + x * scale, box["y"] + y * scale)
        self.page.wait_for_timeout(300)

    def click(self, label, down=None):
        """Clicks the middle of a widget, or so many pixels below its top."""
        wait_until(lambda: widget(label))
        self.page.wait_for_timeout(300)  # a new panel takes a few frames to find its place
        left, top, width, height = widget(label)
        self.point_at(left + width / 2, top + (height / 2 if down is None else down))
        self.page.mouse.down()
        self.page.mouse.up()
        self.page.wait_for_timeout(300)

    def drag(self, start, end):
        self.point_at(*start)
        self.page.mouse.down()
        self.page.wait_for_timeout(300)
        self.point_at(*end)
        self.page.mouse.up()

    def wait_for_title(self, words):
        wait_until(lambda: words in self.page.title())
