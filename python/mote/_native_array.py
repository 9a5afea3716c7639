"""Hands an array to the native library, and keeps its memory until that has been read."""

import ctypes
import functools
import os
import queue
import threading

from mote._array import Array, ElementType
from mote._library import NativeArray, c_string, checked, library

# A last axis of up to this length becomes the fields of an element, as it does in an .npy file.
_MAX_FIELDS = 16


@functools.lru_cache(maxsize=1024)
def _template(
    name: str,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    element: ElementType,
    condition: str | None,
) -> NativeArray:
    """Fills in and validates all that stays the same from step to step."""
    template = NativeArray(name=c_string("the name", name))
    layout = element.layout
    if element.is_number and len(shape) >= 2 and 2 <= shape[-1] <= _MAX_FIELDS:
        layout += f"x{shape[-1]}" if shape[-1] <= 4 else f"[{shape[-1]}]"
        template.has_field_stride = strides[-1] != element.size
        template.field_stride = strides[-1]
        shape, strides = shape[:-1], strides[:-1]
    template.layout = layout.encode()
    template.rank = len(shape)
    template.shape = (ctypes.c_size_t * len(shape))(*shape)
    template.strides = (ctypes.c_ssize_t * len(shape))(*strides)
    text = None if condition is None else c_string("the condition", condition)
    checked(library().mote_python_validate(template, text))
    return template


def native_array(name: str, array: Array, condition: str | None = None) -> NativeArray:
    """Returns the struct for an array. Raises a ValueError if the condition does not suit it."""
    template = _template(name, array.shape, array.strides, array.element, condition)
    native = NativeArray.from_buffer_copy(template)
    native.template = template  # it owns the strings and the lists
    native.data = array.pointer
    native.stream = array.stream
    native.is_on_host = array.is_on_host
    native.must_be_awaited = array.must_be_awaited
    return native


class _Keeper:
    """Holds each array on a thread of its own, until its stream has got past mote's read.

    A pool of GPU memory would otherwise hand the memory to work in another stream.
    """

    # With more than this waiting, a call waits too, so that the arrays cannot fill the GPU.
    _MOST_ARRAYS = 4

    def __init__(self) -> None:
        self._arrays: queue.Queue[tuple[ctypes.c_void_p, Array]] = queue.Queue(self._MOST_ARRAYS)
        threading.Thread(target=self._release, name="mote", daemon=True).start()

    def keep(self, array: Array) -> None:
        mark = ctypes.c_void_p()
        checked(library().mote_python_mark_stream(array.pointer, array.stream, mark))
        self._arrays.put((mark, array))

    def _release(self) -> None:
        while True:
            mark, array = self._arrays.get()
            library().mote_python_wait_for_mark(mark)  # the program's next call reports a fault
            del array


_keeper = functools.cache(_Keeper)
os.register_at_fork(after_in_child=_keeper.cache_clear)


def keep_until_read(array: Array) -> None:
    """Lets the caller free an array whose read has just been queued."""
    if array.must_be_kept and array.pointer != 0:
        _keeper().keep(array)
