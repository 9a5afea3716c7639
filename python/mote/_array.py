"""Describes an array's memory in the same terms, whichever library it comes from."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class ElementType(NamedTuple):
    layout: str  # as for the option --layout
    size: int
    is_number: bool  # a complex number and a struct have several fields, and so are not


@dataclass(slots=True)
class Array:
    pointer: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    element: ElementType
    owner: object  # the memory lasts as long as this does
    is_on_host: bool = False
    device: int | None = None
    stream: int = 0  # in which mote reads
    # At most one of these is needed to keep later work from overtaking that read.
    must_be_awaited: bool = False
    must_be_kept: bool = False


def _element_types() -> dict[str, ElementType]:
    types = {"bool": ElementType("u8", 1, True), "bfloat16": ElementType("bf16", 2, True)}
    for bits in (8, 16, 32, 64):
        types[f"int{bits}"] = ElementType(f"i{bits}", bits // 8, True)
        types[f"uint{bits}"] = ElementType(f"u{bits}", bits // 8, True)
    for bits in (16, 32, 64):
        types[f"float{bits}"] = ElementType(f"f{bits}", bits // 8, True)
        types[f"complex{2 * bits}"] = ElementType(f"real:f{bits},imag:f{bits}", bits // 4, False)
    return types


_ELEMENT_TYPES = _element_types()


def element_named(name: str) -> ElementType:
    """Returns the type that NumPy and PyTorch call by that name, or raises a TypeError."""
    if name not in _ELEMENT_TYPES:
        raise TypeError(
            f"mote cannot read the type {name}; it reads bool, the integers, float16, bfloat16, "
            "float32, float64 and complex numbers"
        )
    return _ELEMENT_TYPES[name]


@functools.lru_cache(maxsize=256)
def element_of(dtype: np.dtype[Any]) -> ElementType:
    """Returns the type for a NumPy dtype, which may be a struct."""
    if not dtype.isnative:
        raise TypeError(f"mote cannot read the type {dtype}, whose bytes are in the other order")
    if dtype.names is None:
        return element_named(dtype.name)
    items = []
    end = 0
    for offset, name, number in sorted(_numbers_in(dtype, "", 0)):
        if offset < end:
            raise TypeError(f"mote cannot read the type {dtype}, whose fields overlap")
        items += [f"pad:u8[{offset - end}]"] * (offset > end) + [f"{name}:{number.layout}"]
        end = offset + number.size
    items += [f"pad:u8[{dtype.itemsize - end}]"] * (dtype.itemsize > end)
    return ElementType(",".join(items), dtype.itemsize, False)


def _numbers_in(dtype: np.dtype[Any], name: str, at: int) -> list[tuple[int, str, ElementType]]:
    """Lists the offset, the full name and the type of each number in a part of a struct."""
    parts: list[tuple[np.dtype[Any], str, int]]
    if dtype.fields is not None:
        parts = [(dtype.fields[key][0], key, dtype.fields[key][1]) for key in dtype.names or ()]
    elif dtype.subdtype is not None:
        count = dtype.itemsize // dtype.base.itemsize
        labels = list("xyzw"[:count]) if count <= 4 else [str(i) for i in range(count)]
        parts = [(dtype.base, label, i * dtype.base.itemsize) for i, label in enumerate(labels)]
    elif dtype.kind == "c":
        half = np.dtype(f"f{dtype.itemsize // 2}")
        parts = [(half, "real", 0), (half, "imag", half.itemsize)]
    else:
        # In a layout, these marks separate the fields, and these two names mean padding.
        label = name.translate(str.maketrans(",;\0", "___"))
        is_taken = label.strip().lower() in ("pad", "_")
        return [(at, label + "_" * is_taken, element_of(dtype))]
    return [
        number
        for part, label, offset in parts
        for number in _numbers_in(part, f"{name}.{label}" if name else label, at + offset)
    ]


def packed_strides(shape: tuple[int, ...], size: int) -> tuple[int, ...]:
    """Returns the strides of an array without gaps, whose last axis is the fastest."""
    strides = []
    for length in reversed(shape):
        strides.append(size)
        size *= length
    return tuple(reversed(strides))
