"""``mote.show``, and the view that it returns."""

from __future__ import annotations

import atexit
import collections
import contextlib
import enum
import operator
import os
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mote._helper import StrPath, path_bytes
from mote._notebook import CellOutput, StillOutput, has_widgets, notebook_shell
from mote._notebook_link import NotebookLink
from mote._point_set import Change, PointSet, change_set, hex_colour, require_name
from mote._viewer_process import ViewClosedError, ViewerProcess

_MAX_WINDOWS = 16
_NO_LOOK = dict.fromkeys(("colour", "radius", "arrows", "where", "scale"), "")

# A window stays open even if nothing else refers to its view, as at Python's prompt.
_windows: list[View] = []
# So do the newest web pages. A script on a server may make any number, only for their pictures.
_web_pages: collections.deque[View] = collections.deque(maxlen=_MAX_WINDOWS)


class _Place(enum.Enum):
    """Where a view is shown."""

    DESKTOP = enum.auto()
    NOTEBOOK = enum.auto()
    WEB_PAGE = enum.auto()
    NOWHERE = enum.auto()


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _choose_place(window: bool | None) -> _Place:
    if window and not has_display():
        raise RuntimeError(
            "there is no display for a window; without window=True, the view is shown in the "
            "notebook or in a browser"
        )
    if window is not None:
        return _Place.DESKTOP if window else _Place.NOWHERE
    if notebook_shell() is not None:
        return _Place.NOTEBOOK
    return _Place.DESKTOP if has_display() else _Place.WEB_PAGE


def show(
    points: Any,
    *,
    name: str = "points",
    colour: Any = None,
    color: Any = None,
    radius: Any = None,
    arrows: Any = None,
    fields: Mapping[str, Any] | None = None,
    stream: object = None,
    window: bool | None = None,
    size: tuple[int, int] = (1280, 720),
    **options: Any,
) -> View:
    """Opens a view of some points, and returns while it is still starting.

    The view appears in the notebook's cell, or else in a window. Without a display, it prints the
    URL of a web page. ``window=True`` insists on a window, and ``window=False`` gives only
    pictures. ``size`` is that of the window, and the default for pictures. `View.show` explains
    the arrays, and ``options`` are those of `View.set`.
    """
    view = View(window=window, size=size)
    try:
        looks = {"colour": colour, "color": color, "radius": radius, "arrows": arrows}
        view.show(points, name=name, fields=fields, stream=stream, **looks)
        if options:
            view.set(**options)
    except BaseException:
        view.close()
        raise
    return view


class View:
    """Sets of points that another process draws, in a window or only into pictures.

    It lasts until it is closed or Python ends. As a context manager, it closes at the end.
    """

    def __init__(self, *, window: bool | None = None, size: tuple[int, int] = (1280, 720)) -> None:
        self._place = _choose_place(window)
        self._size = size_text(size)
        self._pixels = size
        self._output: CellOutput | None = None
        self._lock = threading.RLock()
        self._process: ViewerProcess | None = None
        self._is_closed = False
        self._sets: dict[str, PointSet] = {}
        self._video: Video | None = None

    @property
    def is_open(self) -> bool:
        """Whether neither `close` nor the user has closed the view."""
        return not self._is_closed and (self._process is None or self._process.is_running)

    @property
    def source(self) -> str:
        """How the newest arrays have reached the viewer: ``"gpu"`` or ``"host"``."""
        return str(self._ask("report", {})["source"])

    @property
    def url(self) -> str | None:
        """The address of the view's web page, if it has one."""
        return self._ask("report", {})["url"] or None

    def show(
        self,
        points: Any,
        *,
        name: str = "points",
        colour: Any = None,
        color: Any = None,
        radius: Any = None,
        arrows: Any = None,
        fields: Mapping[str, Any] | None = None,
        stream: object = None,
    ) -> None:
        """Adds a set of points, or replaces the one of that name, and fits the view to all sets.

        ``points`` has the shape (N, 2), (N, 3) or (N, 4). ``colour``, ``radius`` and ``arrows``
        each take an array with a row for each point, or an expression such as ``"length(x, y)"``.
        ``fields`` gives further arrays, by the names that expressions and legends use. One colour
        for all points is a name, ``"#rrggbb"`` or a tuple, and one radius is a number.
        """
        require_name("a set's name", name)
        if points is None:
            raise TypeError("the points must be an array, and not None")
        looks = _looks(colour, color, radius, arrows)
        with self._lock:
            change = change_set(PointSet(name), points, looks, fields, stream)
            if self._process is None:
                self._start(change.arrays[name].device)
            self._send(change, {**_NO_LOOK, "range": ":", "visible": True, "fit": True})
            if self._output is not None and not self._output.was_displayed:
                self._output.display()

    def update(
        self,
        points: Any = None,
        *,
        name: str | None = None,
        colour: Any = None,
        color: Any = None,
        radius: Any = None,
        arrows: Any = None,
        fields: Mapping[str, Any] | None = None,
        stream: object = None,
    ) -> None:
        """Gives a set new values. What is left out stays, and so does the camera.

        ``name`` is by default that of the first set. Once the user has closed the window, this
        does nothing, so that the program goes on.
        """
        looks = _looks(colour, color, radius, arrows)
        with self._lock:
            process = self._started()
            change = change_set(self._set_named(name), points, looks, fields, stream)
            with contextlib.suppress(ViewClosedError):
                process.catch_up()  # the view must be fitted to the values that `show` was given
                self._send(change, {})

    def set(
        self,
        *,
        name: str | None = None,
        where: str | None = None,
        range: tuple[float | None, float | None] | str | None = None,
        scale: str | None = None,
        visible: bool | None = None,
        camera: str | tuple[float, float] | None = None,
        ortho: bool | None = None,
        up: str | None = None,
        bounds: tuple[Sequence[float], Sequence[float]] | None = None,
        clip: str | None = None,
        background: str | tuple[float, float, float] | None = None,
        legend: bool | None = None,
        axes: bool | None = None,
        style: str | None = None,
        palette: str | None = None,
    ) -> None:
        """Changes how the data is shown. The options mean what those of ``mote view`` do.

        ``where``, ``range``, ``scale`` and ``visible`` apply to the set that is named, or else to
        the first. An empty string ends ``where``, ``range``, ``scale`` or ``clip``.
        """
        of_set = _texts(where=where, scale=scale) | _switches(visible=visible)
        if isinstance(range, str):
            of_set["range"] = range or ":"
        elif range is not None:
            of_set["range"] = ":".join("" if end is None else _numbers([end]) for end in range)
        if camera is not None and not isinstance(camera, str):
            camera = _numbers(camera)
        if isinstance(background, tuple):
            background = hex_colour(background)
        of_picture = _texts(camera=camera, up=up, clip=clip, background=background)
        of_picture |= _texts(style=style, palette=palette)
        of_picture |= _switches(ortho=ortho, legend=legend, axes=axes)
        if bounds is not None:
            of_picture["bounds"] = ":".join(_numbers(corner) for corner in bounds)
        with self._lock:
            self._started()
            set_name = self._set_named(name).name
            self._note_change()
            if of_set:
                self._ask("change_set", {"name": set_name, **of_set})
            if of_picture:
                self._ask("change_picture", of_picture)

    def fit(self) -> None:
        """Fits the camera and the colour ranges to the present values."""
        self._ask("report", {"fit": True})
        self._note_change()

    def picture(
        self, size: tuple[int, int] | None = None, *, smooth: bool = False
    ) -> NDArray[np.uint8]:
        """Returns a picture of the newest values, as an array of shape (height, width, 3).

        ``size`` is the width and the height. With ``smooth``, a pixel is the mean of 8 samples.
        """
        members = {"size": self._size_or_own(size), "smooth": bool(smooth)}
        picture: NDArray[np.uint8] = self._ask("picture", members)["picture"]
        return picture

    def save(self, path: StrPath, size: tuple[int, int] | None = None) -> None:
        """Saves a smooth picture as a PNG file."""
        if not os.fsdecode(path).lower().endswith(".png"):
            raise ValueError(f"cannot save '{os.fsdecode(path)}': the name must end in .png")
        members = {"size": self._size_or_own(size), "path": path_bytes(path)}
        self._ask("picture", members)

    def video(self, path: StrPath, size: tuple[int, int] | None = None, *, fps: int = 30) -> Video:
        """Starts a video, such as ``run.mp4`` through ffmpeg, or ``frames/%04d.png``."""
        members = {"size": self._size_or_own(size), "fps": str(fps), "path": path_bytes(path)}
        with self._lock:
            self._ask("start_video", members)
            self._video = Video(self)
            return self._video

    def wait(self) -> None:
        """Waits until the user closes the window, or quits on the web page.

        In a notebook, and with ``window=False``, it returns at once.
        """
        is_awaited = self._place in (_Place.DESKTOP, _Place.WEB_PAGE)
        if is_awaited and self._process is not None and not self._is_closed:
            self._process.wait()
            self.close()

    def close(self) -> None:
        """Saves any video, closes the window, and frees the copies of the arrays."""
        with self._lock:
            try:
                if self._video is not None:
                    self._video.close()
                if self._output is not None:
                    self._output.close()
            finally:
                self._is_closed = True
                if self._process is not None:
                    self._process.close()
                for views in (_windows, _web_pages):
                    if self in views:
                        views.remove(self)

    def __enter__(self) -> View:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        sets = ", ".join(f"{each.count} {each.name!r}" for each in self._sets.values())
        return f"<{'' if self.is_open else 'closed '}mote.View of {sets or 'nothing'}>"

    def _ipython_display_(self) -> None:
        if self._output is not None:
            self._output.display()
        else:
            print(repr(self))

    def _start(self, device: int | None) -> None:
        if self._is_closed:
            raise RuntimeError("the view is closed")
        _windows[:] = [view for view in _windows if view.is_open]
        has_window = self._place in (_Place.DESKTOP, _Place.NOTEBOOK)
        in_cells = [view for view in _windows if view._place is _Place.NOTEBOOK]
        if has_window and in_cells and len(_windows) == _MAX_WINDOWS:
            in_cells[0].close()  # its cell keeps its picture
        if has_window and len(_windows) == _MAX_WINDOWS:
            raise RuntimeError(
                f"{_MAX_WINDOWS} windows are open, which is the limit; in a loop, call show once, "
                "and then the view's update"
            )
        size = f"--size={self._size}"
        if self._place is _Place.DESKTOP:
            # A window is on the display's GPU, but all others can be drawn where the data is.
            self._process = ViewerProcess([size], None)
        elif self._place is _Place.WEB_PAGE:
            self._process = ViewerProcess([size, "--serve"], device)
            _web_pages.append(self)
        elif self._place is _Place.NOTEBOOK and has_widgets():
            from mote._live_output import LiveOutput

            link = NotebookLink()
            descriptor = link.their_socket.fileno()
            self._process = ViewerProcess([size, f"--notebook={descriptor}"], device, [descriptor])
            self._output = LiveOutput(link, self._pixels, self._catch_up, self.close)
        else:
            self._process = ViewerProcess([size, "--headless"], device)
            if self._place is _Place.NOTEBOOK:
                self._output = StillOutput(self._take_png, self.close)
        if has_window:
            _windows.append(self)

    def _catch_up(self) -> None:
        with self._lock, contextlib.suppress(ViewClosedError):
            self._started().ask("report", {})

    def _take_png(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder) / "picture.png")
            return path.read_bytes()

    def _note_change(self) -> None:
        if self._output is not None:
            self._output.is_changed = True

    def _started(self) -> ViewerProcess:
        if self._is_closed:
            raise RuntimeError("the view is closed")
        if self._process is None or not self._sets:
            raise RuntimeError("the view has no points yet; its show gives it some")
        return self._process

    def _set_named(self, name: str | None) -> PointSet:
        if name is not None and name not in self._sets:
            known = ", ".join(self._sets)
            raise KeyError(f"there is no set {name!r}; the choices are {known}, and show adds one")
        return self._sets[next(iter(self._sets)) if name is None else name]

    def _send(self, change: Change, defaults: Mapping[str, object]) -> None:
        """Publishes a change's arrays, and then gives the set its look."""
        assert self._process is not None
        name = change.result.name
        before = self._sets.get(name)
        # The new look counts only once the viewer has accepted it.
        kept_looks = before.looks if before and not defaults else {}
        sets = {**self._sets, name: replace(change.result, looks=kept_looks)}
        is_same = before is not None and before.description() == change.result.description()
        described = None if is_same else {key: each.description() for key, each in sets.items()}
        self._process.publish(change.arrays, described)
        self._sets = sets
        self._note_change()
        if members := {**defaults, **change.looks}:
            send = self._process.ask if change.has_users_text else self._process.tell
            send("change_set", {"name": name, **members})
        sets[name] = change.result

    def _ask(self, command: str, members: Mapping[str, object]) -> dict[str, Any]:
        with self._lock:
            return self._started().ask(command, members)

    def _size_or_own(self, size: tuple[int, int] | None) -> str:
        return self._size if size is None else size_text(size)


class Video:
    """A video that a view is recording. It is saved when it is closed, or when Python ends."""

    def __init__(self, view: View) -> None:
        self._view = view
        atexit.register(self.close)

    def add_frame(self) -> None:
        """Adds a picture of the newest values."""
        if self._view._video is not self:
            raise RuntimeError("the video is closed")
        self._view._ask("add_frame", {})

    def close(self) -> None:
        atexit.unregister(self.close)
        if self._view._video is self:
            self._view._video = None
            # If the user has closed the window, the viewer has saved the video.
            with contextlib.suppress(ViewClosedError):
                self._view._ask("finish_video", {})

    def __enter__(self) -> Video:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _looks(colour: Any, color: Any, radius: Any, arrows: Any) -> dict[str, Any]:
    if colour is not None and color is not None:
        raise TypeError("colour and color are the same option, so give only one")
    return {"colour": color if colour is None else colour, "radius": radius, "arrows": arrows}


def size_text(size: tuple[int, int]) -> str:
    if len(size) != 2 or min(map(operator.index, size)) < 1:
        raise ValueError(f"the size cannot be {size}; give a width and a height, in pixels")
    return f"{size[0]}x{size[1]}"


def _numbers(values: Sequence[float]) -> str:
    return ",".join(repr(float(value)) for value in values)


def _texts(**options: str | None) -> dict[str, object]:
    for key, value in options.items():
        if not isinstance(value, str | None):
            raise TypeError(f"{key} must be a string, and not {type(value).__name__}")
    return {key: value for key, value in options.items() if value is not None}


def _switches(**options: bool | None) -> dict[str, object]:
    return {key: bool(value) for key, value in options.items() if value is not None}
