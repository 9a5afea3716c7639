"""Runs one of mote's programs, and makes requests of it. app/python/request.hpp is its end."""

import contextlib
import json
import os
import socket
import struct
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mote._library import NATIVE_FOLDER, PROGRAM_DEFAULTS

StrPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_EXCEPTIONS = {"ValueError": ValueError, "MemoryError": MemoryError, "RuntimeError": RuntimeError}


class HelperEndedError(RuntimeError):
    """The program has ended before it could answer."""


def path_bytes(path: StrPath) -> list[int]:
    """Returns a path as a request carries it. It is absolute, since Python may change folder."""
    whole = os.path.join(os.getcwdb(), os.fsencode(path))
    if b"\0" in whole:
        raise ValueError("a path must not contain a zero byte")
    return list(whole)


class Reply:
    """The answer to one request, which may not have come yet."""

    def __init__(self, channel: socket.socket) -> None:
        self._file = channel.makefile("rb")
        channel.close()  # the file keeps it open
        self.close = weakref.finalize(self, self._file.close)

    def read_answer(self) -> dict[str, Any]:
        """Waits for the answer, and raises the exception that it names, if any."""
        line = b""
        with contextlib.suppress(ConnectionError):
            line = self._file.readline()
        if not line.endswith(b"\n"):
            raise HelperEndedError("mote's helper process has ended")
        answer: dict[str, Any] = json.loads(line)
        if "error" in answer:
            raise _EXCEPTIONS[answer["kind"]](answer["error"])
        return answer

    def read_bytes(self, count: int) -> NDArray[np.uint8]:
        """Reads some of the bytes that follow the answer."""
        array = np.empty(count, np.uint8)
        with contextlib.suppress(ConnectionError):
            if self._file.readinto(array.data) == count:
                return array
        raise HelperEndedError("mote's helper process has ended")


class Helper:
    """A program that lasts until it is stopped, or until this object or this process is gone."""

    def __init__(
        self,
        program: str,
        arguments: Sequence[str] = (),
        descriptors: Sequence[int] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._requests, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._requests.settimeout(None)
        with theirs:
            theirs.settimeout(None)
            # In a session of its own, the program does not get the terminal's Ctrl+C. It ends
            # when this process does, because its standard input closes.
            self.process = subprocess.Popen(
                [str(NATIVE_FOLDER / program), *arguments],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                env={**PROGRAM_DEFAULTS, **os.environ, **(environment or {})},
                start_new_session=True,
            )
        self.stop = weakref.finalize(self, _stop, self._requests, self.process)
        _helpers.add(self)

    @property
    def is_running(self) -> bool:
        # Ctrl+C inside Popen.poll can leave its lock held, after which every wait hangs.
        if self.process.returncode is not None:
            return False
        try:
            only_looking = os.WEXITED | os.WNOHANG | os.WNOWAIT
            return os.waitid(os.P_PID, self.process.pid, only_looking) is None
        except ChildProcessError:  # the program ignores SIGCHLD, so the child has left no trace
            return False

    def request(self, members: Mapping[str, object]) -> Reply:
        """Sends a request, and does not wait for its answer."""
        ours, theirs = socket.socketpair()
        # Both ends must block, even if the program has set a default timeout for sockets.
        ours.settimeout(None)
        theirs.settimeout(None)
        # If the program has ended, reading the reply says so.
        with contextlib.suppress(OSError):
            with theirs:
                rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", theirs.fileno()))
                self._requests.sendmsg([b"?"], [rights], socket.MSG_NOSIGNAL)
            ours.sendall(json.dumps(members).encode() + b"\n", socket.MSG_NOSIGNAL)
        return Reply(ours)

    def disown(self) -> None:
        """Leaves the program to the process that started it. A forked child calls this."""
        self.stop.detach()
        self._requests.close()
        self.process.returncode = 0


def _stop(requests: socket.socket, process: subprocess.Popen[bytes]) -> None:
    requests.close()
    process.kill()
    process.wait()


_helpers: weakref.WeakSet[Helper] = weakref.WeakSet()


def _disown_all() -> None:
    for helper in _helpers:
        helper.disown()


os.register_at_fork(after_in_child=_disown_all)
