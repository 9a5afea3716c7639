"""The live view in a notebook's cell. Only this module needs the extra, anywidget."""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle

from mote._library import NATIVE_FOLDER
from mote._notebook import CellOutput, CellPicture
from mote._notebook_link import NotebookLink

# These are in seconds. The saved picture is replaced once the view has come to rest, and now and
# then while it moves.
_TICK = 0.25
_AT_REST = 1.5
_SAVING_INTERVAL = 10
# If the page has not answered for so long while a cell runs, its messages are waiting for the cell.
_UNANSWERED = 1
# The page may also have gone, and the notebook's server then stores all that is sent. So the time
# between pictures grows, to this share of the time since the page was last heard.
_SLOWING = 1 / 120


class MoteWidget(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = "\n".join(
        path.read_text("utf-8")
        for path in (NATIVE_FOLDER / "view.js", Path(__file__).with_name("_widget.js"))
    )
    size = traitlets.List().tag(sync=True)
    picture_class = traitlets.Unicode().tag(sync=True)


class LiveOutput(CellOutput):
    """Passes messages between the window and a widget, and keeps the saved picture up to date.

    The widget hides the saved picture for as long as it is live. If it is on the page twice, the
    copy that was opened or clicked last is the live one.
    """

    def __init__(
        self,
        link: NotebookLink,
        size: tuple[int, int],
        catch_up: Callable[[], object],
        close_view: Callable[[], None],
    ) -> None:
        """``catch_up`` waits until the window shows all that Python has given it."""
        super().__init__(CellPicture(), close_view)
        self._link = link
        self._catch_up = catch_up
        self._widget = MoteWidget(size=list(map(int, size)), picture_class=self.picture.name)
        self._widget.on_msg(self._take_message)
        self._handle = DisplayHandle()
        self._live_copy: object = None
        self._is_hidden = False
        self._size_message: str | None = None
        self._unanswered_since: float | None = time.monotonic() - _UNANSWERED
        self._unasked_image: bytes | None = None  # the last picture that was sent without pacing
        self._saved_at = self._updated_at = time.monotonic()
        link.start(self._pass_on)
        threading.Thread(target=self._look_after, name="mote", daemon=True).start()

    def _display_parts(self) -> None:
        if not self._link.has_ended.is_set():
            self._handle.display(self._widget)
        super()._display_parts()

    def _take_message(self, _widget: object, content: dict[str, Any], _buffers: object) -> None:
        self._cells.note_message()
        message = content.get("message")
        if message is None:
            self._live_copy, self._size_message = content.get("copy"), None
            self._widget.send({"live_copy": self._live_copy})
        elif content.get("copy") != self._live_copy:
            return
        self._unanswered_since = None
        # A new copy, or one that was sent pictures out of turn, needs the whole picture again.
        if message is None or self._unasked_image is not None:
            self._unasked_image = None
            self._link.send("open")
            if self._size_message is not None:
                self._link.send(self._size_message)
        if message is not None:
            self._link.send(line := json.dumps(message, ensure_ascii=False))
            if message.get("type") == "size":
                self._size_message, self._is_hidden = line, bool(message.get("hidden"))

    def _pass_on(self, update: bytes) -> None:
        self._updated_at = time.monotonic()
        self._unanswered_since = self._unanswered_since or self._updated_at
        self._widget.send({}, [update])

    def _save(self) -> None:
        self._catch_up()
        self._save_still(is_lossless=True)

    def _save_still(self, is_lossless: bool) -> None:
        self._saved_at = time.monotonic()
        if still := self._link.take_still("png" if is_lossless else "jpeg"):
            self.picture.replace(still.image, still.media_type)

    def _look_after(self) -> None:
        last_unasked = 0.0
        while not self._link.has_ended.wait(_TICK):
            now = time.monotonic()
            silence = now - (self._unanswered_since or now)
            is_unheard = self._cells.holds_messages_back and silence >= _UNANSWERED
            if is_unheard and not self._is_hidden and now - last_unasked > silence * _SLOWING:
                last_unasked = now
                self._send_unasked()
            is_at_rest = now - self._updated_at > _AT_REST
            is_due = is_at_rest or now - self._saved_at > _SAVING_INTERVAL
            if self._updated_at > self._saved_at and is_due:
                self._save_still(is_at_rest)
        self._handle.update({"text/html": "<div></div>", "text/plain": ""}, raw=True)
        self._widget.on_msg(self._take_message, remove=True)
        self._widget.layout.close()
        self._widget.close()

    def _send_unasked(self) -> None:
        """Keeps the view moving where a kernel takes no messages while a cell runs."""
        still = self._link.take_still("jpeg")
        if still and still.image != self._unasked_image and self._unanswered_since is not None:
            self._unasked_image = still.image
            self._pass_on(still.as_update)
