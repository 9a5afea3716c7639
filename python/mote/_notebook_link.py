"""The socket to a window that is shown in a notebook. app/remote/notebook_host.hpp is its end."""

import contextlib
import json
import queue
import socket
import struct
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

_STILL_SECONDS = 20


@dataclass(frozen=True)
class Still:
    """A whole picture of the window."""

    media_type: str
    image: bytes
    as_update: bytes


class NotebookLink:
    """Passes lines to the window, and its updates back, which a thread of its own waits for."""

    def __init__(self) -> None:
        self._socket, self.their_socket = socket.socketpair()
        self._socket.settimeout(None)
        self.their_socket.settimeout(None)
        self._sending = threading.Lock()
        self._taking_still = threading.Lock()
        self._stills: queue.SimpleQueue[Still | None] = queue.SimpleQueue()
        self.has_ended = threading.Event()

    def start(self, on_update: Callable[[bytes], None]) -> None:
        """Call this once the window's process has inherited `their_socket`."""
        self.their_socket.close()
        threading.Thread(target=self._read, args=[on_update], name="mote", daemon=True).start()

    def send(self, line: str) -> None:
        with self._sending, contextlib.suppress(OSError):  # the window may have closed
            self._socket.sendall(line.encode() + b"\n", socket.MSG_NOSIGNAL)

    def take_still(self, kind: Literal["png", "jpeg"]) -> Still | None:
        """Waits for a picture. Returns None if the window has closed, or is busy for long."""
        with self._taking_still:
            while not self._stills.empty():  # an earlier call was interrupted, or gave up
                self._stills.get()
            if self.has_ended.is_set():
                return None
            self.send(kind)
            try:
                return self._stills.get(timeout=_STILL_SECONDS)
            except queue.Empty:
                return None

    def _read(self, on_update: Callable[[bytes], None]) -> None:
        try:
            with self._socket, self._socket.makefile("rb") as file:
                while True:
                    (length,) = struct.unpack("<I", file.read(4))
                    if len(update := file.read(length)) < length:
                        break
                    end = 4 + struct.unpack_from("<I", update)[0]
                    header = json.loads(update[4:end])
                    if "still" in header:
                        self._stills.put(Still(header["patches"][0]["type"], update[end:], update))
                    else:
                        on_update(update)
        except (OSError, struct.error):  # the window has closed
            pass
        finally:
            self.has_ended.set()
            self._stills.put(None)
