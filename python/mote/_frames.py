"""Turns the tables that mote reads into NumPy arrays."""

import collections
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A buffer as app/python/reader.cpp describes it.
Buffer = Mapping[str, Any]
# The fields of a complex number, as they are called when it comes from NumPy and from C++.
_COMPLEX_PARTS = (["real", "imag"], ["re", "im"])


class Frame(Mapping[str, NDArray[Any]]):
    """The arrays of one step, by name. docs/python.md says which names there are."""

    def __init__(
        self,
        step: int,
        buffers: Sequence[Buffer],
        rows: Sequence[NDArray[np.uint8]],
        is_recording: bool,
    ) -> None:
        self.step = step
        #: The simulation's time, if the file gives it.
        self.time: float | None = _first_given("time", buffers)
        cell = _first_given("cell", buffers)
        #: The simulation's box, if the file gives it: a row for its corner, and one for each edge.
        self.cell: NDArray[np.float64] | None = None if cell is None else np.reshape(cell, (4, 3))

        tables = [_Table(buffer, data) for buffer, data in zip(buffers, rows, strict=True)]
        self._arrays: dict[str, NDArray[Any]] = {}
        for table in tables:
            plain = table.as_plain_array(is_recording)
            if plain is not None:
                self._arrays[table.name or "values"] = plain
            elif table.name:
                self._arrays[table.name] = table.as_structs()
        with_columns = [table for table in tables if table.has_own_names]
        if len(with_columns) == 1 and not is_recording:
            self._arrays = with_columns[0].columns() | self._arrays
        self._add_vectors(tables)

    def _add_vectors(self, tables: Sequence["_Table"]) -> None:
        """Adds the positions and velocities, unless there are several sets of points."""
        with_points = [table for table in tables if table.buffer["position"]]
        named = [table for table in with_points if table.buffer["is_named_as_positions"]]
        if len(candidates := named or with_points) != 1:
            return
        for key, role in (("positions", "position"), ("velocities", "velocity")):
            if key not in self._arrays and (offsets := candidates[0].buffer[role]):
                self._arrays[key] = candidates[0].vector_at(offsets)
        apart = [
            self._arrays[each.name] for each in tables if each.buffer["is_named_as_velocities"]
        ]
        if len(apart) == 1 and apart[0].shape == self._arrays["positions"].shape:
            self._arrays.setdefault("velocities", apart[0])

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise KeyError(f"step {self.step} has no {name!r}; the choices are {', '.join(self)}")
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        arrays = ", ".join(f"{name} {array.shape}" for name, array in self.items())
        return f"<mote.Frame at step {self.step}: {arrays}>"


def _first_given(key: str, buffers: Sequence[Buffer]) -> Any:
    return next((buffer[key] for buffer in buffers if buffer[key] is not None), None)


def _dtype_of(field: Mapping[str, Any]) -> np.dtype[Any]:
    """Returns the type in which a field is stored. NumPy has no bf16, so that is a u16."""
    name = "u16" if field["type"] == "bf16" else field["type"]
    return np.dtype(f"{name[0]}{int(name[1:]) // 8}")


def _are_components(names: Sequence[str]) -> bool:
    """Whether these are the names that a layout such as f32x3 or f32[9] gives to its fields."""
    count = len(names)
    return count > 1 and list(names) in (list("xyzw"[:count]), [str(i) for i in range(count)])


class _Table:
    """The rows of one buffer. Its arrays share their memory wherever the types allow that."""

    def __init__(self, buffer: Buffer, rows: NDArray[np.uint8]) -> None:
        self.buffer = buffer
        self.name: str = buffer["name"]
        self._fields: list[Mapping[str, Any]] = buffer["fields"]
        self._names: list[str] = [field["name"] for field in self._fields]
        is_one_number = self._names in ([""], *_COMPLEX_PARTS)
        self.has_own_names = not buffer["are_fields_an_axis"] and not is_one_number
        stored = np.dtype(
            {
                "names": [str(i) for i in range(len(self._fields))],
                "formats": [_dtype_of(field) for field in self._fields],
                "offsets": [field["offset"] for field in self._fields],
                "itemsize": buffer["stride"],
            }
        )
        self._rows = rows.view(stored).reshape(buffer["shape"])

    def as_plain_array(self, is_recording: bool) -> NDArray[Any] | None:
        """Returns the buffer as numbers, unless its fields are different things."""
        everything = range(len(self._fields))
        if self._names == [""] and not self.buffer["are_fields_an_axis"]:
            return self._column(0)
        if len({field["type"] for field in self._fields}) > 1:
            return None
        if self._names in _COMPLEX_PARTS:
            return self._complex(0, 1)
        is_positions = self.buffer["position"] == [field["offset"] for field in self._fields]
        if (
            self.buffer["are_fields_an_axis"]
            or (is_recording and _are_components(self._names))
            or (is_positions and self.name)
        ):
            return self._vector(everything)
        return None

    def columns(self) -> dict[str, NDArray[Any]]:
        """Returns an array for each field. Fields such as v.x, v.y and v.z give one array v."""
        groups = collections.defaultdict(list)
        for i, name in enumerate(self._names):
            groups[name.rpartition(".")[0] or name].append(i)
        columns = {}
        for stem, members in groups.items():
            endings = [self._names[i].rpartition(".")[2] for i in members]
            if _are_components(endings):
                columns[stem] = self._vector(members)
            elif endings in _COMPLEX_PARTS:
                columns[stem] = self._complex(*members)
            else:
                columns |= {self._names[i]: self._column(i) for i in members}
        return columns

    def as_structs(self) -> NDArray[Any]:
        columns = self.columns()
        rank = self._rows.ndim
        dtype = [(name, column.dtype, column.shape[rank:]) for name, column in columns.items()]
        structs = np.empty(self._rows.shape, dtype)
        for name, column in columns.items():
            structs[name] = column
        return structs

    def vector_at(self, offsets: Sequence[int]) -> NDArray[Any]:
        all_offsets = [field["offset"] for field in self._fields]
        return self._vector([all_offsets.index(offset) for offset in offsets])

    def _column(self, index: int) -> NDArray[Any]:
        field = self._fields[index]
        column: NDArray[Any] = self._rows[str(index)]
        if field["type"] == "bf16":  # it is the upper half of a float32
            return (column.astype(np.uint32) << 16).view(np.float32)
        if "words" in field:
            codes = np.array([code for code, _ in field["words"]], np.int64)
            words: NDArray[Any] = np.array([word for _, word in field["words"]], str)
            return words[np.searchsorted(codes, column)]
        return column

    def _vector(self, members: Sequence[int]) -> NDArray[Any]:
        fields = [self._fields[i] for i in members]
        size = _dtype_of(fields[0]).itemsize
        is_whole_row = self._rows.itemsize == size * len(fields) and all(
            field["type"] == fields[0]["type"] != "bf16"
            and field["offset"] == place * size
            and "words" not in field
            for place, field in enumerate(fields)
        )
        if is_whole_row:
            return self._rows.view(_dtype_of(fields[0])).reshape(*self._rows.shape, len(fields))
        return np.stack([self._column(i) for i in members], axis=-1)

    def _complex(self, real: int, imaginary: int) -> NDArray[Any]:
        numbers = self._column(real).astype(np.result_type(self._column(real), np.complex64))
        numbers.imag = self._column(imaginary)
        return numbers
