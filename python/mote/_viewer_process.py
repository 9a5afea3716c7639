"""The process that draws a view, and the two links to it: one for arrays, and one for requests."""

import ctypes
import json
import os
import socket
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from mote._array import Array
from mote._helper import Helper, HelperEndedError, Reply
from mote._library import MISSING_OPENGL, NativeArray, checked, library
from mote._native_array import keep_until_read, native_array

# The exit code of a program whose libraries cannot be found.
_CANNOT_LOAD = 127


class ViewClosedError(RuntimeError):
    """The view was closed in the ordinary way."""


class ViewerProcess:
    def __init__(
        self, arguments: Sequence[str], device: int | None, descriptors: Sequence[int] = ()
    ) -> None:
        """Starts it with these arguments, on a GPU, and with descriptors to inherit."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with ours, theirs:
            ours.settimeout(None)
            theirs.settimeout(None)
            self._helper = Helper(
                "mote",
                ["python-view", f"--updates={theirs.fileno()}", *arguments],
                [theirs.fileno(), *descriptors],
                _showing_only(device) if device else None,
            )
            self._socket = ours.detach()
        self._publisher = ctypes.c_void_p()
        checked(library().mote_python_start_publisher(self._socket, self._publisher))
        self._stop = weakref.finalize(self, library().mote_python_stop_publisher, self._publisher)
        self._last_update = ctypes.c_uint64()
        self._unread: list[Reply] = []
        _processes.add(self)

    @property
    def is_running(self) -> bool:
        return self._stop.alive and self._helper.is_running

    def publish(self, arrays: Mapping[str, Array], sets: Mapping[str, object] | None) -> None:
        """Copies arrays for the viewer. ``sets`` describes the sets, if they have changed."""
        if not self.is_running:
            raise self._reason_for_end()
        structs = [native_array(name, array) for name, array in arrays.items()]
        described = None if sets is None else json.dumps(sets).encode()
        in_a_row = (NativeArray * len(structs))(*structs)
        publish = library().mote_python_publish
        checked(publish(self._publisher, in_a_row, len(structs), described, self._last_update))
        for array in arrays.values():
            keep_until_read(array)

    def tell(self, command: str, members: Mapping[str, object]) -> None:
        """Makes a request about the last update, and leaves its answer for `catch_up`."""
        self._unread.append(self._request(command, members))

    def catch_up(self) -> None:
        """Waits until the viewer has done all that it was told."""
        while self._unread:
            self._read(self._unread.pop(0))

    def ask(self, command: str, members: Mapping[str, object]) -> dict[str, Any]:
        """Makes a request about the last update, and returns its answer."""
        self.catch_up()
        return self._read(self._request(command, members))

    def wait(self) -> None:
        """Waits until the viewer has ended."""
        self._helper.process.wait()
        if not isinstance(reason := self._reason_for_end(), ViewClosedError):
            raise reason

    def close(self) -> None:
        self._stop()
        self._helper.stop()
        self._unread.clear()

    def disown(self) -> None:
        """Leaves the viewer to the process that started it. A forked child calls this."""
        self._unread.clear()
        if self._stop.detach():
            os.close(self._socket)

    def _request(self, command: str, members: Mapping[str, object]) -> Reply:
        return self._helper.request({"do": command, "update": self._last_update.value, **members})

    def _read(self, reply: Reply) -> dict[str, Any]:
        try:
            answer = reply.read_answer()
            if "shape" in answer:
                height, width, channels = answer["shape"]
                pixels = reply.read_bytes(height * width * channels)
                answer["picture"] = pixels.reshape(height, width, channels)
            return answer
        except HelperEndedError:
            raise self._reason_for_end() from None
        finally:
            reply.close()

    def _reason_for_end(self) -> RuntimeError:
        code = self._helper.process.wait() if self._stop.alive else 0
        if code == 0:
            return ViewClosedError("the view is closed")
        if code == _CANNOT_LOAD:
            return RuntimeError(f"the viewer could not start. {MISSING_OPENGL}")
        how = f"signal {-code}" if code < 0 else f"exit code {code}, and has printed why"
        return RuntimeError(f"the viewer has ended with {how}")


def _showing_only(device: int) -> dict[str, str]:
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return {"CUDA_VISIBLE_DEVICES": visible.split(",")[device] if visible else str(device)}


_processes: weakref.WeakSet[ViewerProcess] = weakref.WeakSet()


def _disown_all() -> None:
    for process in _processes:
        process.disown()


os.register_at_fork(after_in_child=_disown_all)
