"""Loads mote's native library, and declares the functions of app/python/library.cpp."""

import ctypes
import functools
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_ssize_t, c_void_p
from pathlib import Path

NATIVE_FOLDER = Path(__file__).with_name("native")

# A wheel must not carry these, since they have to match the machine's graphics driver.
OPENGL_LIBRARIES = ("libGL.so.1", "libOpenGL.so.0", "libEGL.so.1")
MISSING_OPENGL = (
    "Drawing needs the system's OpenGL libraries, which come with a graphics driver. On Debian and "
    "Ubuntu, the packages are libgl1, libopengl0 and libegl1, and without a GPU also libegl-mesa0 "
    "and libgl1-mesa-dri."
)

# A wheel's own fontconfig would look for its settings in the folder that it was built in.
PROGRAM_DEFAULTS = {"FONTCONFIG_PATH": "/etc/fonts", "FONTCONFIG_FILE": "fonts.conf"}

# What the functions return.
DONE, HAS_FINDINGS, IS_PAUSED, MUST_BE_REPEATED, WRONG_VALUE, NO_MEMORY, FAILED = range(7)
_EXCEPTIONS = {WRONG_VALUE: ValueError, NO_MEMORY: MemoryError, FAILED: RuntimeError}


class NativeArray(ctypes.Structure):
    """The struct ``PythonArray``."""

    _fields_ = (
        ("name", c_char_p),
        ("data", c_void_p),
        ("layout", c_char_p),
        ("shape", POINTER(c_size_t)),
        ("strides", POINTER(c_ssize_t)),
        ("stream", c_void_p),
        ("field_stride", c_ssize_t),
        ("rank", c_int),
        ("has_field_stride", c_bool),
        ("is_on_host", c_bool),
        ("must_be_awaited", c_bool),
    )


@functools.cache
def library() -> ctypes.CDLL:
    """Returns the library, which the first call loads. Other threads run during its functions."""
    loaded = ctypes.CDLL(str(NATIVE_FOLDER / "libmote_python.so"))
    array = POINTER(NativeArray)
    loaded.mote_python_text.restype = c_char_p
    loaded.mote_python_watch.argtypes = [array, c_int64, c_char_p, c_int, c_bool]
    loaded.mote_python_validate.argtypes = [array, c_char_p]
    loaded.mote_python_wait_in_pause.argtypes = [c_int]
    loaded.mote_python_start_publisher.argtypes = [c_int, POINTER(c_void_p)]
    loaded.mote_python_publish.argtypes = [
        c_void_p,
        array,
        c_size_t,
        c_char_p,
        POINTER(ctypes.c_uint64),
    ]
    loaded.mote_python_stop_publisher.argtypes = [c_void_p]
    loaded.mote_python_stop_publisher.restype = None
    loaded.mote_python_mark_stream.argtypes = [c_void_p, c_void_p, POINTER(c_void_p)]
    loaded.mote_python_wait_for_mark.argtypes = [c_void_p]
    return loaded


def last_text() -> bytes:
    """Returns the message or the answer that this thread's last function has left."""
    text: bytes = library().mote_python_text()
    return text


def checked(result: int) -> int:
    """Returns a function's result, or raises the exception that it stands for."""
    if result >= WRONG_VALUE:
        raise _EXCEPTIONS[result](last_text().decode(errors="replace"))
    return result


def c_string(what: str, text: object) -> bytes:
    """Encodes a user's text for the library, where a zero byte would cut it short."""
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a string, and not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{what} must not contain a zero byte")
    return text.encode()
