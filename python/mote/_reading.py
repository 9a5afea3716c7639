"""``mote.open``, which reads files and recordings through the program ``mote_reader``."""

import itertools
import math
import operator
import os
import threading
import uuid
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload

from mote._frames import Frame
from mote._helper import Helper, HelperEndedError, Reply, StrPath, path_bytes


class _Reader:
    """The one reading process of this Python process, which is started when it is needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._helper: Helper | None = None

    def request(self, members: Mapping[str, object]) -> Reply:
        with self._lock:
            if self._helper is None or not self._helper.is_running:
                self._helper = Helper("mote_reader")
            return self._helper.request(members)

    def start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._helper = None


_reader = _Reader()
os.register_at_fork(after_in_child=_reader.start_afresh)


class Frames(Sequence[Frame]):
    """The frames of a file or a recording. Each is read when it is asked for."""

    def __init__(self, members: Mapping[str, object], steps: Iterable[int], format: str) -> None:
        self._members = members
        #: The number of each frame's step. If the data has no such numbers, they count from 0.
        self.steps = tuple(steps)
        #: The format's name, as ``mote info`` gives it.
        self.format = format

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> "Frames": ...
    def __getitem__(self, index: int | slice) -> "Frame | Frames":
        if isinstance(index, slice):
            return Frames(self._members, self.steps[index], self.format)
        if isinstance(index, str):
            raise TypeError(f"choose a frame before an array, as in [0][{index!r}]")
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no frame {index}; the number of frames is {len(self)}")
        step = self.steps[index]
        reply = _reader.request({**self._members, "step": step})
        try:
            buffers = _answer_in(reply)["buffers"]
            rows = [reply.read_bytes(math.prod(each["shape"]) * each["stride"]) for each in buffers]
        finally:
            reply.close()
        # The remarks on a plain array are about how to draw it.
        _warn_of(itertools.chain(*(b["remarks"] for b in buffers if not b["are_fields_an_axis"])))
        return Frame(step, buffers, rows, self.format == "recording")

    def __repr__(self) -> str:
        return f"<mote.Frames: {len(self)} of the format {self.format!r}>"


def open(
    path: StrPath | Iterable[StrPath],
    *,
    time_axis: int | None = None,
    transpose: bool = False,
    position: str | None = None,
    layout: str | None = None,
    offset: int | None = None,
    shape: Sequence[int] | None = None,
    pitch: int | None = None,
) -> Frames:
    """Opens a file, a folder, a recording or a list of numbered files.

    The options mean what those of the command line do. The last three describe a raw file, and
    need ``layout``.
    """
    paths = [path] if isinstance(path, str | bytes | os.PathLike) else list(path)
    if not paths:
        raise ValueError("the list of files is empty")
    for each in paths:
        os.stat(each)  # this raises Python's own error for a missing file
    if layout is None and (offset, shape, pitch) != (None, None, None):
        raise ValueError("offset, shape and pitch describe raw files, and need a layout")
    members: dict[str, object] = {
        "id": uuid.uuid4().int >> 64,
        "paths": [path_bytes(each) for each in paths],
        "transpose": bool(transpose),
    }
    for key, text in (("position", position), ("layout", layout)):
        if not isinstance(text, str | None):
            raise TypeError(f"{key} must be a string, and not {type(text).__name__}")
        if text is not None:
            members[key] = text
    for key, number, least in (
        ("time_axis", time_axis, 0),
        ("offset", offset, 0),
        ("pitch", pitch, 1),
    ):
        if number is not None:
            members[key] = _whole(key, number, least)
    if shape is not None:
        members["shape"] = [_whole("a side of the shape", side, 1) for side in shape]

    reply = _reader.request(members)
    try:
        answer = _answer_in(reply)
    finally:
        reply.close()
    _warn_of(answer["remarks"])
    return Frames(members, answer["steps"], answer["format"])


def _whole(what: str, number: int, least: int) -> int:
    if not least <= operator.index(number) <= 10**15:
        raise ValueError(f"{what} cannot be {number}; it must be from {least} to 10**15")
    return operator.index(number)


def _answer_in(reply: Reply) -> dict[str, Any]:
    try:
        return reply.read_answer()
    except HelperEndedError:
        raise RuntimeError("mote's reader has ended before it could answer") from None


def _warn_of(remarks: Iterable[str]) -> None:
    for remark in remarks:
        warnings.warn(f"mote: {remark}", stacklevel=3)
