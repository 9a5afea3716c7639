"""Shows and watches the arrays of a Python program, on the GPU that they are on.

``show`` draws points in a window or into pictures. ``watch`` finds the step at which an array
first holds a NaN, and records it. ``open`` reads files and recordings into NumPy arrays.
``demo`` and ``lesson`` show mote's own scenes and lessons. docs/python.md is the manual.
"""

import importlib.metadata

from mote._demo import Demo, demo, lesson
from mote._frames import Frame
from mote._reading import Frames
from mote._reading import open as open
from mote._view import Video, View, show
from mote._watching import Finding, FindingError, flush, recording_folder, watch

__version__ = importlib.metadata.version("mote-viewer")

# `open` is left out, so that `from mote import *` does not hide Python's own.
__all__ = [
    "Demo",
    "Finding",
    "FindingError",
    "Frame",
    "Frames",
    "Video",
    "View",
    "demo",
    "flush",
    "lesson",
    "recording_folder",
    "show",
    "watch",
]
