"""Checks the arrays and the choices for one set of points, before any of them is sent."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mote._array import Array
from mote._libraries import describe
from mote._library import c_string

# The lengths that a row may have. An array with one axis has rows of length 1.
_WIDTHS = {"colour": (1, 3, 4), "radius": (1,), "arrows": (2, 3)}
_POINT_WIDTHS = (2, 3, 4)
_FIELD_WIDTHS = tuple(range(1, 17))
_CHANNEL_TYPES = ("u8", "f16", "bf16", "f32", "f64")
_MAX_WORDS = 256
_MAX_WORD_LENGTH = 40


@dataclass(frozen=True)
class PointSet:
    """What the viewer has been given for a set."""

    name: str
    count: int = 0
    fields: tuple[str, ...] = ()
    # The expression for each of colour, radius and arrows.
    looks: Mapping[str, str] = field(default_factory=dict)
    # For each field of strings, those that it has had so far. The viewer gets their indices.
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def description(self) -> dict[str, object]:
        """Returns what the viewer needs to put the set together from its buffers."""
        return {"fields": self.fields, "words": self.words}


@dataclass(frozen=True)
class Change:
    result: PointSet
    arrays: dict[str, Array]  # by the names of their buffers
    looks: dict[str, str]  # only those that are new
    has_users_text: bool  # which only the viewer can judge


def require_name(what: str, name: str) -> None:
    c_string(what, name)
    if not name.strip() or "/" in name or "`" in name:
        raise ValueError(f"{what} cannot be {name!r}; it must have letters, and neither / nor `")


def change_set(
    before: PointSet,
    points: Any,
    looks: Mapping[str, Any],
    fields: Mapping[str, Any] | None,
    stream: object,
) -> Change:
    """Works out what to send. Whatever is None stays as it was."""
    values = {} if fields is None else dict(fields)
    for key in values:
        require_name("a field's name", key)
        if key.lower() in ("x", "y", "z", "colour", "arrows"):
            raise ValueError(f"a field cannot be called {key!r}, which has a meaning of its own")
    texts = {}
    dropped = set()
    for role, value in looks.items():
        text = None if value is None else _text_for(role, value)
        if text is not None:
            texts[role] = text
            if role not in text:  # an expression such as "2 * radius" needs the array
                dropped.add(role)
        elif value is not None:
            if role in values:
                raise ValueError(f"{role} is an array, and so a field cannot have that name too")
            texts[role] = role
            values[role] = value

    arrays = {}
    count = before.count
    if points is not None:
        arrays[before.name] = _rows("points", points, _POINT_WIDTHS, stream)
        count = arrays[before.name].shape[0]
    words = {key: each for key, each in before.words.items() if key not in {*dropped, *values}}
    for key, value in values.items():
        if (strings := _strings_in(value)) is not None:
            value, words[key] = _indices_for(key, strings, before.words.get(key, ()))
        array = _rows(key, value, _WIDTHS.get(key, _FIELD_WIDTHS), stream)
        if array.shape[0] != count:
            raise ValueError(f"{key} has {array.shape[0]} rows, and there are {count} points")
        arrays[f"{before.name}/{key}"] = array
    if "colour" in values and len((colours := arrays[f"{before.name}/colour"]).shape) == 2:
        if colours.element.layout not in _CHANNEL_TYPES:
            raise TypeError("red, green and blue must be floats from 0 to 1, or uint8")
        texts["colour"] = ""  # the viewer takes the channels unless it has an expression

    kept = [key for key in before.fields if key not in dropped]
    stale = [key for key in kept if key not in values]
    if count != before.count and stale:
        raise ValueError(
            f"the number of points changes from {before.count} to {count}, so give "
            f"{', '.join(stale)} again too"
        )
    new = {role: text for role, text in texts.items() if text != before.looks.get(role, "")}
    names = tuple(dict.fromkeys([*kept, *values]))
    result = PointSet(before.name, count, names, {**before.looks, **new}, words)
    return Change(result, arrays, new, any(isinstance(looks[role], str) for role in new))


def _text_for(role: str, value: Any) -> str | None:
    """Returns the expression for a choice that is the same for all points, or None for an array."""
    if isinstance(value, str):
        return value
    if role == "radius" and isinstance(value, numbers.Real):
        if not 0 < float(value) < math.inf:
            raise ValueError(f"the radius cannot be {value}; it must be finite and above zero")
        return repr(float(value))
    is_one_colour = role == "colour" and isinstance(value, tuple) and len(value) == 3
    if is_one_colour and all(isinstance(channel, numbers.Real) for channel in value):
        return hex_colour(value)
    return None


def hex_colour(channels: tuple[float, ...]) -> str:
    """Returns red, green and blue as ``#rrggbb``."""
    if len(channels) != 3 or not all(0 <= channel <= 1 for channel in channels):
        raise ValueError(f"the colour cannot be {channels}; give three channels from 0 to 1")
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def _strings_in(source: Any) -> NDArray[np.str_] | None:
    """Returns the source as an array of strings, or None if it holds anything else."""
    kind = getattr(getattr(source, "dtype", None), "kind", None)
    may_hold_strings = kind in ("O", "T") or isinstance(source, list | tuple)
    if may_hold_strings and len(source) > 0 and all(isinstance(each, str) for each in source):
        return np.array(list(source), str)
    return np.asarray(source).astype(str) if kind in ("U", "S") else None


def _indices_for(
    what: str, strings: NDArray[np.str_], known: tuple[str, ...]
) -> tuple[NDArray[np.uint8], tuple[str, ...]]:
    """Numbers some strings. The known ones keep their numbers, and so their colours."""
    distinct, places = np.unique(strings, return_inverse=True)
    words = tuple(dict.fromkeys([*known, *distinct.tolist()]))
    if len(words) > _MAX_WORDS or any(len(word) > _MAX_WORD_LENGTH for word in words):
        raise ValueError(
            f"{what} may have {_MAX_WORDS} different strings, of up to {_MAX_WORD_LENGTH} letters"
        )
    indices = np.array([words.index(word) for word in distinct], np.uint8)
    return indices[places].reshape(strings.shape), words


def _rows(what: str, source: Any, widths: tuple[int, ...], stream: object) -> Array:
    """Describes an array that has a row for each point."""
    array = describe(source, stream)
    if not array.element.is_number:
        raise TypeError(f"{what} must have plain numbers, and its type is {array.element.layout}")
    width = array.shape[1] if len(array.shape) == 2 else 1
    if len(array.shape) not in (1, 2) or width not in widths:
        shapes = ["(N,)" if each == 1 else f"(N, {each})" for each in widths]
        choices = " or ".join(shapes) if len(shapes) < 4 else f"{shapes[0]} up to {shapes[-1]}"
        raise ValueError(f"the shape of {what} must be {choices}, and it is {array.shape}")
    return replace(array, shape=array.shape[:1], strides=array.strides[:1]) if width == 1 else array
