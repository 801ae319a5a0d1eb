"""The library's tables as Python objects: the one way in which any result is read."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from _asyncbool_core.display import Shown, whole
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import Array, Pointer, as_patterns, integer, library

from ._naming import Named, Naming

EXACT_BELOW = 2.0**53


def _text(pointer: Pointer) -> Any:
    return library("ab")[0].string(pointer).decode("utf-8", "surrogateescape") if pointer else None


def without_bounds(frame: pd.DataFrame) -> pd.DataFrame:
    """For display, where the figures are exact and their bounds would only repeat them."""
    figures = [name for name in ("change", "epistasis", "bliss") if name in frame]
    prefixes = [f"{name}_" for name in figures] + [""] * ("probability" in frame)
    bounds = [prefix + bound for prefix in prefixes for bound in ("lower", "upper")]
    return frame.loc[:, ~frame.columns.isin(bounds)]


class _Column:
    """A column that is still in the library's memory, which `result` keeps alive."""

    def __init__(self, result: Pointer, table: Pointer, number: int) -> None:
        self.ffi, self.lib = library("ab")
        self.result, self.place = result, (table, number)
        self.type = self.lib.ab_table_type(table, number)
        self.shape = self.lib.ab_table_shape(table, number)
        self.count = self.lib.ab_table_value_count(table, number)

    def _borrow(self, pointer: Pointer, dtype: Any, count: int) -> Array:
        if count == 0:
            return np.empty(0, dtype)
        owner = self.ffi.gc(pointer, lambda _, kept=self.result: None)
        return np.frombuffer(self.ffi.buffer(owner, count * np.dtype(dtype).itemsize), dtype)

    def _whole(self, number: float, at: int) -> int | None:
        if number < EXACT_BELOW:
            return int(number)
        return (
            None
            if math.isnan(number)
            else integer(_text(self.lib.ab_table_digits(*self.place, at)))
        )

    def _names(self, numbers: Array) -> Array:
        lib, network = self.lib, self.lib.ab_result_network(self.result)
        is_variable = self.type == lib.AB_TYPE_VARIABLE
        name = lib.ab_network_variable_name if is_variable else lib.ab_network_species_name
        names = [_text(name(network, v)) for v in range(lib.ab_network_variable_count(network))]
        places = np.nan_to_num(numbers, nan=len(names)).astype(int)
        return np.asarray(np.array([*names, None], object)[places])

    def _values(self) -> Array:
        lib = self.lib
        if self.type == lib.AB_TYPE_TEXT:
            texts = lib.ab_table_texts(*self.place)
            return np.array([_text(texts[at]) for at in range(self.count)], object)
        if self.type == lib.AB_TYPE_PATTERN:
            size = lib.ab_network_variable_count(lib.ab_result_network(self.result)) + 1
            rows = self._borrow(lib.ab_table_patterns(*self.place), np.uint8, self.count * size)
            return np.asarray(as_patterns(rows.reshape(self.count, size)))
        numbers = self._borrow(lib.ab_table_numbers(*self.place), float, self.count)
        if self.type == lib.AB_TYPE_NUMBER:
            return numbers
        if self.type in (lib.AB_TYPE_VARIABLE, lib.AB_TYPE_SPECIES):
            return self._names(numbers)
        kind = bool if self.type == lib.AB_TYPE_FLAG else int
        if numbers.max(initial=0) < EXACT_BELOW:
            return numbers.astype(kind)
        wholes = map(self._whole, numbers.tolist(), itertools.count())
        return np.array([None if whole is None else kind(whole) for whole in wholes], object)

    def _split(self, items: list[Any], depth: int, count: int) -> list[tuple[Any, ...]]:
        offsets = self.lib.ab_table_offsets(*self.place, depth)[0 : count + 1]
        return [tuple(items[first:end]) for first, end in itertools.pairwise(offsets)]

    def is_all_missing(self) -> bool:
        numbers = self.lib.ab_table_numbers(*self.place)
        if not numbers or self.count == 0 or not math.isnan(numbers[0]):
            return False
        return bool(np.isnan(self._borrow(numbers, float, self.count)).all())

    def labels(self) -> tuple[str, ...] | None:
        texts = self.lib.ab_table_labels(*self.place)
        width = self.lib.ab_table_width(*self.place)
        return tuple(_text(texts[i]) for i in range(width)) if texts or width == 0 else None

    def read(self) -> Array:
        """An entry for each row: a value, a row of a matrix, or a tuple."""
        lib, values = self.lib, self._values()
        rows = lib.ab_table_row_count(self.place[0])
        if self.shape == lib.AB_SHAPE_SINGLE:
            return values
        if self.shape == lib.AB_SHAPE_VECTOR:
            width, stride = lib.ab_table_width(*self.place), lib.ab_table_stride(*self.place)
            return np.lib.stride_tricks.as_strided(values, (rows, width), (8 * stride, 8))
        items = values.tolist()
        if self.shape == lib.AB_SHAPE_LISTS:
            items = self._split(items, 1, lib.ab_table_offsets(*self.place, 0)[rows])
        return np.fromiter(self._split(items, 0, rows), object, rows)

    def read_field(self) -> Any:
        """The one value of a summary's column. Most are numbers, which need no array."""
        lib = self.lib
        if self.shape != lib.AB_SHAPE_SINGLE or self.type > lib.AB_TYPE_FLAG:
            return self.read().item(0)
        if math.isnan(number := lib.ab_table_numbers(*self.place)[0]):
            return None
        if self.type == lib.AB_TYPE_FLAG:
            return bool(number)
        return number if self.type == lib.AB_TYPE_NUMBER else self._whole(number, 0)


class Table(Mapping[str, Array]):
    """Named columns as NumPy arrays. Those of numbers are the library's memory, not copies.

    Counts are int64 or, where one is missing or very large, Python integers and None.

    Attributes:
        rows: The number of rows.
        labels: For a column that is a matrix, what its own columns stand for.
    """

    def __init__(self, result: Pointer, table: Pointer) -> None:
        lib = library("ab")[1]
        columns = {
            _text(lib.ab_table_column_name(table, number)): _Column(result, table, number)
            for number in range(lib.ab_table_column_count(table))
        }
        self.rows: int = lib.ab_table_row_count(table)
        self.labels = {n: c.labels() for n, c in columns.items() if c.shape == lib.AB_SHAPE_VECTOR}
        self._columns: dict[str, Any] = columns

    def __getitem__(self, name: str) -> Array:
        if isinstance(column := self._columns[name], _Column):
            column = self._columns[name] = column.read()
        return np.asarray(column)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def has_any(self, name: str) -> bool:
        """Whether there is such a column, and not all of its numbers are missing."""
        if not isinstance(column := self._columns.get(name), _Column):
            return column is not None
        return not column.is_all_missing()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_columns": dict(self)}

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def _numbered(self, name: str) -> str:
        """With the first number that no other column has."""
        taken = set(self).union(*filter(None, self.labels.values()))
        return next(new for copy in itertools.count(2) if (new := f"{name}_{copy}") not in taken)

    def to_frame(self) -> pd.DataFrame:
        """The table, in which a matrix gives a column for each of its own.

        One whose name the table has taken gets a number, as in `time_2`.
        """
        single = {name: self[name] for name in self if name not in self.labels}
        frames = []
        for name, labels in self.labels.items():
            columns = labels and tuple(self._numbered(c) if c in single else c for c in labels)
            frames.append(pd.DataFrame(self[name], columns=columns))
        frame = pd.DataFrame(single, pd.RangeIndex(self.rows))
        return pd.concat([frame, *frames], axis="columns") if frames else frame


class Result(Shown, Named):
    """The answer to a question, under the names that the command's JSON has (doc/results.md).

    Each figure is also an attribute, and so is each table, as a data frame.

    Attributes:
        fields: The single figures, among them `method`, `exact` and `partial`.
        tables: Each `Table` by its name.
    """

    fields: Mapping[str, Any] = {}
    tables: Mapping[str, Table] = {}

    def __init__(self, result: Pointer) -> None:
        lib = library("ab")[1]
        pointers = [
            lib.ab_result_table(result, i) for i in range(lib.ab_result_table_count(result))
        ]
        self._naming = Naming(result)
        summary = Table(result, pointers[0])._columns
        self.fields = {name: column.read_field() for name, column in summary.items()}
        self.tables = {_text(lib.ab_table_name(t)): Table(result, t) for t in pointers[1:]}

    def __getattr__(self, name: str) -> Any:
        if name in self.fields:
            return self.fields[name]
        if name in self.tables:
            return self.tables[name].to_frame()
        raise AttributeError(f"{type(self).__name__} has no figure or table {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields, *self.tables]

    def to_frame(self) -> pd.DataFrame:
        """The first table or, without any, the figures as one row."""
        if not self.tables:
            return pd.DataFrame([self.fields])
        return next(iter(self.tables.values())).to_frame()

    def _figures(self) -> dict[str, object]:
        fields = self.fields.items()
        shown = {
            k: v for k, v in fields if not isinstance(v, tuple) and not k.endswith("_left_out")
        }
        return {name.replace("_", " "): v for name, v in shown.items() if name != "partial" or v}

    def _parts(self) -> tuple[str, pd.DataFrame | None, str]:
        line, frame, rest = super()._parts()
        if frame is not None and self._naming is not None:
            frame = self._naming.for_people(frame)
        return line, frame, rest

    def _preview(self) -> tuple[pd.DataFrame, int] | None:
        if not self.tables:
            return None
        frame = self.to_frame()
        # An exact table with a matrix has no bounds: its `lower` is a variable or a phenotype.
        drops_bounds = self.fields.get("exact") and not next(iter(self.tables.values())).labels
        return whole(without_bounds(frame) if drops_bounds else frame)
