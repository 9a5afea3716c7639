"""Finds the notebook that Python is running in, and puts pictures into its cells."""

import base64
import contextlib
import functools
import html
import importlib.util
import secrets
import sys
from collections.abc import Callable
from typing import Any

EXTRA_HINT = "For a live view, run: %pip install 'mote-viewer[notebook]'"


def notebook_shell() -> Any:
    """Returns IPython's shell if it is a notebook's kernel, and otherwise None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


def has_widgets() -> bool:
    """Whether the extra that a live view needs is installed."""
    return importlib.util.find_spec("anywidget") is not None


class CellPicture:
    """An output whose picture can be replaced later. Unlike a widget, the notebook saves it."""

    def __init__(self, remark: str = "") -> None:
        self.name = f"mote-{secrets.token_hex(8)}"  # also the class of its element in the page
        self._remark = f"<br><small>{html.escape(remark)}</small>" if remark else ""
        self._bundle = {"text/plain": "<mote's picture>", "text/html": "<div></div>"}
        self._publish = functools.partial(
            notebook_shell().display_pub.publish, transient={"display_id": self.name}
        )

    def display(self) -> None:
        self._publish(self._bundle)

    def replace(self, image: bytes, media_type: str = "image/png") -> None:
        text = base64.b64encode(image).decode()
        element = f'<img alt="mote\'s picture" src="data:{media_type};base64,{text}">'
        self._bundle = {
            "text/plain": self._bundle["text/plain"],
            "text/html": f'<div class="{self.name}">{element}{self._remark}</div>',
            media_type: text,
        }
        self._publish(self._bundle, update=True)


class CellOutput:
    """What a view shows in a cell. After each cell that has changed the view, it is saved anew.

    It keeps its view open until that is closed, or until its cell is run again.
    """

    def __init__(self, picture: CellPicture, close_view: Callable[[], None]) -> None:
        self.picture = picture
        self.is_changed = True
        self.close_view = close_view
        self._cells = _cells_of(notebook_shell())
        self.cell = self._cells.present_run()[0]
        self._displayed_in: object = None

    @property
    def was_displayed(self) -> bool:
        return self._displayed_in is not None

    def display(self) -> None:
        """Shows it in the running cell, unless that shows it already."""
        if not self.was_displayed:
            self._cells.outputs.append(self)
        if self._displayed_in != self._cells.present_run():
            self._displayed_in = self._cells.present_run()
            self._display_parts()

    def save_if_changed(self) -> None:
        if self.is_changed and self in self._cells.outputs:
            self.is_changed = False
            # If the viewer has failed, the call that changed it has said so, or the next one will.
            with contextlib.suppress(RuntimeError):
                self._save()

    def close(self) -> None:
        """Leaves the last picture in the cell. Call it while the view is still open."""
        self.save_if_changed()
        if self in self._cells.outputs:
            self._cells.outputs.remove(self)

    def _display_parts(self) -> None:
        self.picture.display()

    def _save(self) -> None:
        raise NotImplementedError


class StillOutput(CellOutput):
    """Shows only a picture, for a notebook without the extra."""

    def __init__(
        self, take_png: Callable[[], bytes | None], close_view: Callable[[], None]
    ) -> None:
        super().__init__(CellPicture(EXTRA_HINT), close_view)
        self._take_png = take_png

    def _save(self) -> None:
        if (image := self._take_png()) is not None:
            self.picture.replace(image)


class _Cells:
    """Follows the cells that a kernel runs."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._runs = 0
        self._is_running = True  # only a running cell can have made this
        self._hears_while_running = False
        self.outputs: list[CellOutput] = []
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def present_run(self) -> tuple[str | None, int]:
        """Returns the running cell's identifier, if it has one, and a number for this run of it."""
        return self._shell.parent_header.get("metadata", {}).get("cellId"), self._runs

    @property
    def holds_messages_back(self) -> bool:
        """Whether a cell is running, in a kernel that is not known to take messages meanwhile."""
        return self._is_running and not self._hears_while_running

    def note_message(self) -> None:
        self._hears_while_running |= self._is_running

    def _before_cell(self, run: Any) -> None:
        self._runs += 1
        self._is_running = True
        for output in list(self.outputs):
            if output.cell is not None and output.cell == getattr(run, "cell_id", None):
                output.is_changed = False  # its place in the notebook has gone
                output.close_view()

    def _after_cell(self, _: object) -> None:
        self._is_running = False
        for output in list(self.outputs):
            output.save_if_changed()


_cells_of = functools.cache(_Cells)
