"""``mote.demo`` and ``mote.lesson``, which show the scenes and the lab of the command."""

import operator
import os
import subprocess

from mote._helper import Helper
from mote._library import NATIVE_FOLDER, PROGRAM_DEFAULTS
from mote._notebook import CellOutput, StillOutput, has_widgets, notebook_shell
from mote._notebook_link import NotebookLink
from mote._view import has_display, size_text

_BAD_INPUT = 2


class Demo:
    """A scene or a lesson in a notebook's cell."""

    def __init__(self, command: str, arguments: list[str], size: tuple[int, int]) -> None:
        link = NotebookLink()
        descriptor = link.their_socket.fileno()
        self._helper = Helper(
            "mote", [command, f"--notebook={descriptor}", *arguments], [descriptor]
        )
        self._output: CellOutput
        if has_widgets():
            from mote._live_output import LiveOutput

            self._output = LiveOutput(link, size, lambda: None, self.close)
        else:
            link.start(lambda _: None)
            self._output = StillOutput(
                lambda: still.image if (still := link.take_still("png")) else None, self.close
            )
        try:
            if link.take_still("jpeg") is None and link.has_ended.is_set():
                _require_success(self._helper.process.wait())
            self._output.display()
        except BaseException:
            self.close()
            raise
        if not has_widgets():
            self.close()

    @property
    def is_open(self) -> bool:
        return self._helper.is_running

    def close(self) -> None:
        """Ends it, and leaves its last picture in the cell."""
        self._output.close()
        self._helper.stop()

    def _ipython_display_(self) -> None:
        self._output.display()


def demo(
    scene: str = "flow",
    *,
    count: int | str | None = None,
    preset: str | None = None,
    size: tuple[int, int] = (1280, 720),
) -> Demo | None:
    """Shows one of mote's own scenes, as ``mote run`` does.

    In a notebook, it runs in the cell. Anywhere else this opens a window, or without a display
    prints a URL, and returns None when the user quits.
    """
    options = {"count": count, "preset": preset}
    arguments = [f"--{key}={value}" for key, value in options.items() if value is not None]
    return _start("run", [*arguments, "--", scene], size)


def lesson(
    number: int | str | os.PathLike[str], *, size: tuple[int, int] = (1280, 720)
) -> Demo | None:
    """Opens one of mote's lessons, or a teacher's file. It is shown in the same way as `demo`."""
    name = (
        os.fspath(number) if isinstance(number, (str, os.PathLike)) else str(operator.index(number))
    )
    return _start("lesson", ["--", name], size)


def _start(command: str, arguments: list[str], size: tuple[int, int]) -> Demo | None:
    arguments = [f"--size={size_text(size)}", *arguments]
    if notebook_shell() is not None:
        return Demo(command, arguments, size)
    words = [str(NATIVE_FOLDER / "mote"), command, *([] if has_display() else ["--serve"])]
    _require_success(subprocess.call([*words, *arguments], env={**PROGRAM_DEFAULTS, **os.environ}))
    return None


def _require_success(code: int) -> None:
    if code == _BAD_INPUT:
        raise ValueError("mote has refused an argument, and has printed why")
    if code not in (0, 1):  # with 1, a scene has stopped at a finding
        raise RuntimeError(f"mote has ended with exit code {code}, and has printed why")
