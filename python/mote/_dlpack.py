"""Reads arrays through DLPack, which is specified at https://dmlc.github.io/dlpack/."""

import ctypes
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any

from mote._array import Array, element_named, packed_strides

# The kinds of device whose memory mote can read.
CPU, CUDA, _PINNED, _MANAGED = 1, 2, 3, 13
# The number by which DLPack and the CUDA array interface name CUDA's default stream.
_DEFAULT_STREAM = 1

_FAMILIES = {0: "int", 1: "uint", 2: "float", 3: "opaque", 4: "bfloat", 5: "complex"}
_SMALL_FLOATS = dict.fromkeys(range(7, 15), "float8") | {15: "float6", 16: "float6", 17: "float4"}
_BOOL = 6


class _Tensor(ctypes.Structure):
    """``DLTensor``, with which the struct in an old capsule begins."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("type_code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    """``DLManagedTensorVersioned``."""

    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


# Other packages set the types of the functions in `ctypes.pythonapi`, so these are separate.
_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_in = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _tensor_in(capsule: object) -> _Tensor:
    name = _name_of(capsule)
    if name == b"dltensor":
        return _Tensor.from_address(_pointer_in(capsule, name))
    versioned = _VersionedTensor.from_address(_pointer_in(capsule, b"dltensor_versioned"))
    if versioned.major != 1:
        raise TypeError(f"mote reads version 1 of DLPack, and this array has {versioned.major}")
    tensor: _Tensor = versioned.tensor
    return tensor


def _type_name(tensor: _Tensor) -> str:
    code, bits = tensor.type_code, tensor.bits
    if code in _FAMILIES:
        name = f"{_FAMILIES[code]}{bits}"
    elif code == _BOOL:
        name = "bool" if bits == 8 else f"bool{bits}"
    else:
        name = _SMALL_FLOATS.get(code, f"with DLPack's code {code}")
    return name if tensor.lanes == 1 else f"{name}x{tensor.lanes}"


def from_dlpack(source: Any, stream: int | None) -> Array:
    """Describes an array, whose library makes ``stream`` wait for the work that it has queued.

    The capsule is never marked as used. It stays the owner, and frees the tensor when it goes.
    """
    kind, device = source.__dlpack_device__()
    if kind not in (CPU, CUDA, _PINNED, _MANAGED):
        raise TypeError(
            f"mote reads arrays on the CPU and on CUDA devices, and this {type(source).__name__} "
            f"is on DLPack's device type {int(kind)}"
        )
    asked = (stream or _DEFAULT_STREAM) if kind in (CUDA, _MANAGED) else None
    try:
        capsule = source.__dlpack__(stream=asked, max_version=(1, 0))
    except TypeError:  # the library is older than version 1
        capsule = source.__dlpack__(stream=asked)

    tensor = _tensor_in(capsule)
    element = element_named(_type_name(tensor))
    shape = tuple(tensor.shape[: tensor.rank])
    strides = packed_strides(shape, element.size)
    if tensor.strides:
        strides = tuple(stride * element.size for stride in tensor.strides[: tensor.rank])
    array = Array((tensor.data or 0) + tensor.byte_offset, shape, strides, element, capsule)
    array.is_on_host = kind == CPU
    array.device = device if kind == CUDA else None
    array.stream = stream or 0
    # DLPack does not say in which stream the library will write next.
    array.must_be_kept = kind == CUDA and stream is not None
    array.must_be_awaited = kind != CPU and not array.must_be_kept
    return array
