"""Wiring diagrams and expression data, from files, frames, graphs and arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from _asyncbool_core.display import Shown
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import NULL, Array, Handle, Pointer, call, each, get, view


def _cells(column: Any) -> list[object]:
    missing = np.asarray(pd.isna(column))
    return [NULL if gap else str(cell) for cell, gap in zip(column, missing, strict=True)]


def _columns(frame: pd.DataFrame) -> list[Any]:
    return [column for _, column in frame.items()]


def _graph_edges(graph: Any) -> list[tuple[Any, Any]]:
    if not graph.is_directed():
        raise ArgumentError("the graph must be directed, from regulators to their targets")
    return [*graph.edges(), *((gene, None) for gene in graph if not graph.degree(gene))]


def _edge_recipe(edges: Any) -> tuple[Any, ...]:
    if hasattr(edges, "to_networkx"):
        edges = edges.to_networkx()
    if hasattr(edges, "is_directed"):
        edges = _graph_edges(edges)
    if not isinstance(edges, Iterable):
        raise TypeError(f"expected a path, a frame, a graph or edges, not {type(edges).__name__}")
    pairs = list(edges)
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or pd.isna(pair[0]):
            raise ArgumentError(f"an edge must be a regulator and a target, not {pair!r}")
    regulators = [str(regulator) for regulator, _ in pairs]
    targets = [NULL if pd.isna(target) else str(target) for _, target in pairs]
    return "ns_structure_new", regulators, targets, len(pairs)


class Structure(Shown, Handle):
    """A wiring diagram: which gene regulates which.

    Args:
        source: The path of an edge list or SIF file; a data frame of edges; a directed NetworkX
            graph; an `asyncbool.Network`; or (regulator, target) pairs.
    """

    def __init__(self, source: Any) -> None:
        if isinstance(source, str | os.PathLike):
            super().__init__(call, "ns_structure_load", source)
        elif isinstance(source, pd.DataFrame):
            headers, cells = list(map(str, source.columns)), list(map(_cells, _columns(source)))
            super().__init__(call, "ns_structure_from_frame", *source.shape, headers, cells)
        else:
            super().__init__(call, *_edge_recipe(source))

    @property
    def edge_count(self) -> int:
        return int(get("ns_structure_edge_count", self))

    def _figures(self) -> dict[str, object]:
        return {"edges": self.edge_count}


def _by_sample(values: Any, what: str, samples: int, kind: type) -> Array:
    array: Array = np.array(values, dtype=kind)
    if array.shape != (samples,):
        raise ArgumentError(f"there are {samples} samples, but {what} has the shape {array.shape}")
    return array


class Data(Shown, Handle):
    """Expression values in a known layout. `infer` takes files and data frames as they are.

    Args:
        values: A row for each sample and a column for each gene; NaN if a value is missing.
        genes: The names of the columns.
        series: The series of each sample; by default all belong to one.
        times: The time of each sample; by default each series is in time order.
    """

    def __init__(
        self,
        values: ArrayLike,
        genes: Sequence[str],
        *,
        series: ArrayLike | None = None,
        times: ArrayLike | None = None,
    ) -> None:
        table, names = np.array(values, dtype=float), list(genes)
        if table.ndim != 2 or table.shape[1] != len(names):
            raise ArgumentError(f"{len(names)} genes do not fit values of shape {table.shape}")
        self._shape = samples, _ = table.shape
        labels = None if series is None else _cells(_by_sample(series, "series", samples, object))
        if labels is not None and NULL in labels:
            raise ArgumentError(f"sample {labels.index(NULL) + 1} has no series")
        moments = None if times is None else _by_sample(times, "times", samples, float)
        super().__init__(call, "ns_data_new", *table.shape, table, names, labels, moments)

    def _figures(self) -> dict[str, object]:
        return {"samples": self._shape[0], "genes": self._shape[1]}


def _read_frame(frame: pd.DataFrame, structure: Structure) -> Pointer:
    """Passes the index as first columns, unless it only numbers the rows."""
    index = frame.index
    numbered = index.names == [None] and pd.api.types.is_integer_dtype(index.dtype)
    levels = [] if numbered else [index.get_level_values(k) for k in range(index.nlevels)]
    if frame.columns.nlevels > 1:
        raise ArgumentError("the columns have several levels; transpose the frame")
    headers = ["" if level.name is None else str(level.name) for level in levels]
    numbers, texts = [], []
    for column in [*levels, *_columns(frame)]:
        is_number = column.dtype.kind in "biuf"
        numbers.append(column.to_numpy(float, na_value=np.nan) if is_number else None)
        texts.append(None if is_number else _cells(column))
    headers += map(str, frame.columns)
    return call("ns_data_from_frame", len(frame), len(headers), headers, numbers, texts, structure)


def read_data(data: Any, structure: Structure) -> Pointer:
    if isinstance(data, Data):
        return data._pointer
    if isinstance(data, str | os.PathLike):
        return call("ns_data_load", data, structure)
    if isinstance(data, pd.DataFrame):
        return _read_frame(data, structure)
    raise TypeError(
        f"expected a path, a data frame or Data(values, genes), not {type(data).__name__}"
    )


def _typed(texts: list[str]) -> pd.Index[Any]:
    """Labels come back as text. They are numbers again if that loses nothing, such as a zero."""
    numbers = pd.Index(pd.to_numeric(texts, errors="coerce"))
    padded = any(text[:1] == "0" and text[1:2].isdigit() for text in texts)
    return pd.Index(texts) if padded or numbers.nunique() < len(set(texts)) else numbers


class Layout:
    """The names around the values of an ns_data, for tables that look like the user's."""

    def __init__(self, data: Pointer, source: Any) -> None:
        self.shape = get("ns_data_sample_count", data), get("ns_data_gene_count", data)
        self.genes: list[str] = each("ns_data_gene", data, count=self.shape[1])
        self.genes_in_rows = bool(get("ns_data_genes_in_rows", data))
        self.series_count: int = get("ns_data_series_count", data)
        self.values: Array = view("ns_data_values", data, shape=self.shape)
        self.labels = [
            (
                get("ns_data_label_name", data, k),
                each("ns_data_label", data, k, count=self.shape[0]),
            )
            for k in range(get("ns_data_label_count", data))
        ]
        # A frame that has only genes along one axis keeps its other axis as it is.
        shape = self.shape[::-1] if self.genes_in_rows else self.shape
        self._samples: pd.Index[Any] | None = None
        if getattr(source, "shape", None) == shape:
            self._samples = source.columns if self.genes_in_rows else source.index

    def samples(self) -> pd.Index[Any]:
        if self._samples is None:
            names = [name or None for name, _ in self.labels]
            levels = [_typed(labels) for _, labels in self.labels] or [pd.RangeIndex(self.shape[0])]
            if len(levels) > 1:
                self._samples = pd.MultiIndex.from_arrays(levels, names=names)
            else:
                self._samples = levels[0].rename(names[0] if names else None)
        return self._samples

    def frame(self, values: Array) -> pd.DataFrame:
        frame = pd.DataFrame(values, self.samples(), self.genes, copy=False)
        return frame.T if self.genes_in_rows else frame
