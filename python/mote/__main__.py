"""The ``mote`` command, which replaces this Python process with the program."""

import ctypes
import os
import signal
import sys

from mote._library import MISSING_OPENGL, NATIVE_FOLDER, OPENGL_LIBRARIES, PROGRAM_DEFAULTS


def main() -> None:
    try:
        for name in OPENGL_LIBRARIES:
            ctypes.CDLL(name)
    except OSError as error:
        print(f"mote: {error}. {MISSING_OPENGL}", file=sys.stderr)
        sys.exit(3)
    # Python ignores these signals, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(NATIVE_FOLDER / "mote", ["mote", *sys.argv[1:]], {**PROGRAM_DEFAULTS, **os.environ})


if __name__ == "__main__":
    main()
