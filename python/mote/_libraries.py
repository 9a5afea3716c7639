"""Finds an array's memory, and the stream in which to read it, for each kind of library.

mote reads in the stream in which the array's library works. The read then comes after the work
that is queued already, and before any that follows, and nobody has to wait. If that stream is
not known, the call waits for the read.
"""

import contextlib
import operator
import sys
from typing import Any

import numpy as np

from mote._array import Array, element_named, element_of, packed_strides
from mote._dlpack import CUDA, from_dlpack

MAX_RANK = 8


def describe(source: Any, stream: object = None) -> Array:
    """Describes an array. One with too many axes for mote gets its first ones joined."""
    number = None if stream is None else _stream_number(stream)
    array = _describe(source, number)
    if len(array.shape) <= MAX_RANK:
        return array
    if not hasattr(source, "reshape"):
        raise ValueError(f"this {type(source).__name__} has more than {MAX_RANK} axes")
    return _describe(source.reshape((-1, *array.shape[1 - MAX_RANK :])), number)


def _describe(source: Any, stream: int | None) -> Array:
    if isinstance(source, np.ndarray | np.generic):
        array = _from_numpy(source)
        # A kernel may be writing to Numba's managed and mapped arrays, and to any pinned one.
        if stream is not None or hasattr(source, "__cuda_array_interface__"):
            interface = getattr(source, "__cuda_array_interface__", {})
            array.stream = (interface.get("stream") or 0) if stream is None else stream
            array.is_on_host, array.must_be_awaited = False, True
        return array
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(source, torch.Tensor):
        return _from_torch(torch, source, stream)
    jax = sys.modules.get("jax")
    if jax is not None and isinstance(source, jax.Array):
        return _from_jax(jax, source, stream)
    if hasattr(source, "__dlpack__"):
        # CuPy has both protocols, and only the other one names its stream. Libraries raise all
        # sorts of errors for an array that does not suit that one.
        with contextlib.suppress(AttributeError, TypeError, ValueError, RuntimeError):
            kind, device = source.__dlpack_device__()
            interface = source.__cuda_array_interface__ if kind == CUDA else {}
            if interface.get("stream") is not None:
                array = _from_cuda_interface(source, interface, stream)
                array.device = device
                return array
        return from_dlpack(source, stream)
    if (interface := getattr(source, "__cuda_array_interface__", None)) is not None:
        return _from_cuda_interface(source, interface, stream)
    if hasattr(source, "__array__") or isinstance(source, list | tuple | int | float | complex):
        return _from_numpy(np.asarray(source))
    try:
        view = memoryview(source)
    except TypeError:
        raise TypeError(
            f"mote cannot read a {type(source).__name__}; it takes arrays that have DLPack, the "
            "CUDA array interface or the buffer protocol"
        ) from None
    return _from_numpy(np.asarray(view))


def _from_numpy(source: Any) -> Array:
    if type(source) is not np.ndarray:
        if np.ma.is_masked(source):
            raise TypeError("mote cannot read a masked array; give it the result of filled()")
        source = np.asarray(source)
    if not source.dtype.isnative:
        source = source.astype(source.dtype.newbyteorder("="))
    element = element_of(source.dtype)
    return Array(source.ctypes.data, source.shape, source.strides, element, source, True)


def _from_torch(torch: Any, tensor: Any, stream: int | None) -> Array:
    """Asks PyTorch directly, since its DLPack names no stream and drops a pending negation."""
    is_cuda = tensor.is_cuda
    if not is_cuda and tensor.device.type != "cpu":
        raise TypeError(f"mote cannot read a tensor on the device '{tensor.device}'")
    if tensor.layout is not torch.strided or tensor.is_nested:
        kind = "nested" if tensor.is_nested else tensor.layout
        raise TypeError(f"mote cannot read a tensor that is {kind}; give it a dense one")
    element = element_named(str(tensor.dtype).removeprefix("torch."))
    tensor = tensor.detach()
    if tensor.is_conj() or tensor.is_neg():
        tensor = tensor.resolve_conj().resolve_neg()
    pointer = tensor.data_ptr()
    if pointer == 0 and tensor.numel() > 0:
        raise TypeError(f"mote cannot read this {type(tensor).__name__}, which has no memory")
    strides = tuple([stride * element.size for stride in tensor.stride()])
    array = Array(pointer, tuple(tensor.shape), strides, element, tensor, not is_cuda)
    if is_cuda:
        array.device = tensor.get_device()
        current = torch.cuda.current_stream(array.device)
        array.stream = current.cuda_stream if stream is None else stream
        # The allocator would otherwise reuse the memory at once, in the stream that allocated it.
        tensor.record_stream(current)
        array.must_be_kept = array.stream != current.cuda_stream
    elif torch.cuda.is_initialized() and tensor.is_pinned():  # a copy to it may still be queued
        array.stream = torch.cuda.current_stream().cuda_stream if stream is None else stream
        array.is_on_host, array.must_be_awaited = False, True
    return array


def _from_jax(jax: Any, source: Any, stream: int | None) -> Array:
    """Always has the call wait, since JAX cannot donate an array's memory while mote holds it."""
    if isinstance(source, jax.core.Tracer):
        raise TypeError(
            "mote cannot read an array that JAX is tracing; call it outside jit, grad and vmap"
        )
    array = from_dlpack(source, stream)
    array.must_be_awaited, array.must_be_kept = not array.is_on_host, False
    return array


def _from_cuda_interface(source: Any, interface: dict[str, Any], stream: int | None) -> Array:
    if interface.get("mask") is not None:
        raise TypeError(f"mote cannot read a {type(source).__name__} that has a mask")
    dtype = np.dtype(interface["typestr"])
    if dtype.kind == "V" and any(item[0] for item in interface.get("descr", ())):
        dtype = np.lib.format.descr_to_dtype(interface["descr"])
    element = element_of(dtype)
    shape = tuple(interface["shape"])
    strides = tuple(interface.get("strides") or packed_strides(shape, element.size))
    if hasattr(source, "__cuda_ndarray__"):  # Numba's interface calls a broadcast array packed
        strides = tuple(source.strides)
    stream = interface.get("stream") if stream is None else stream
    array = Array(interface["data"][0] or 0, shape, strides, element, source, stream=stream or 0)
    array.must_be_kept = stream is not None
    array.must_be_awaited = stream is None
    return array


def _stream_number(stream: Any) -> int:
    """Returns the handle of a stream of PyTorch, CuPy, Numba or Warp, or takes a handle."""
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    for attribute in ("cuda_stream", "ptr", "handle"):
        if hasattr(stream, attribute):
            handle = getattr(stream, attribute)
            return int(getattr(handle, "value", handle) or 0)
    if isinstance(stream, bool) or not hasattr(stream, "__index__"):
        raise TypeError(f"the stream must be a CUDA stream, and not {type(stream).__name__}")
    if operator.index(stream) < 0:
        raise ValueError("the handle of a stream cannot be negative")
    return operator.index(stream)
