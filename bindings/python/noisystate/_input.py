"""Wiring diagrams and expression data, from files, frames, graphs and arrays."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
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


def _graph_edges(graph: Any) -> list[tuple[Any, ...]]:
    if not graph.is_directed():
        raise ArgumentError("the graph must be directed, from regulators to their targets")
    return [*graph.edges(data="sign"), *((gene, None) for gene in graph if not graph.degree(gene))]


def _edge_recipe(edges: Any) -> tuple[Any, ...]:
    if hasattr(edges, "to_networkx"):
        edges = edges.to_networkx()
    if hasattr(edges, "is_directed"):
        edges = _graph_edges(edges)
    if not isinstance(edges, Iterable):
        raise TypeError(f"expected a path, a frame, a graph or edges, not {type(edges).__name__}")
    rows = []
    for edge in edges:
        if isinstance(edge, str) or len(edge) not in (2, 3) or pd.isna(edge[0]):
            raise ArgumentError(f"an edge must be a regulator, a target and any sign, not {edge!r}")
        rows.append([NULL if pd.isna(cell) else str(cell) for cell in (*edge, None)[:3]])
    columns = ([row[k] for row in rows] for k in range(3))
    return "ns_structure_new_signed", *columns, len(rows)


def _has_weights(frame: pd.DataFrame) -> bool:
    """Whether all cells are numbers, and the first column is not one of numbered genes."""
    if frame.empty or any(dtype.kind not in "biuf" for dtype in frame.dtypes):
        return False
    first = frame.iloc[:, 0].to_numpy(float, na_value=np.nan)
    return not ((first >= 1).all() and (first > 1).any() and (first % 1 == 0).all())


def _as_adjacency(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The frame as a matrix, if it is one. Its index or first column names the regulators."""
    named_rows = frame.index.dtype.kind == "O" and frame.index.nlevels == 1
    if named_rows and (frame.index.isin(frame.columns).all() or _has_weights(frame)):
        return frame
    if frame.shape[1] > 2 and frame.dtypes.iloc[0].kind == "O" and _has_weights(frame.iloc[:, 1:]):
        return frame.iloc[:, 1:].set_axis(pd.Index(frame.iloc[:, 0]))
    return None


def _with_regulators(matrix: pd.DataFrame) -> pd.DataFrame:
    """An adjacency matrix as a file has it: numbers, after a column of names without a header."""
    if matrix.shape[1] == 1:
        raise ArgumentError(
            "an adjacency matrix needs at least two targets; give the edges as a list"
        )
    flags = {name: "Int8" for name, dtype in matrix.dtypes.items() if dtype.kind == "b"}
    return matrix.astype(flags).reset_index(names="")


class Structure(Shown, Handle):
    """A wiring diagram: which gene regulates which.

    Args:
        source: The path of an edge list, a SIF file or a matrix; a data frame of edges, or of
            numbers with a row for each regulator and a column for each target; a directed
            NetworkX graph, whose edges may have a `sign`; an `asyncbool.Network`; or tuples of a
            regulator, a target and any sign, such as "+" or -1.
    """

    def __init__(self, source: Any) -> None:
        if isinstance(source, str | os.PathLike):
            super().__init__(call, "ns_structure_load", source)
        elif isinstance(source, pd.DataFrame):
            if (matrix := _as_adjacency(source)) is not None:
                source = _with_regulators(matrix)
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


def _read_frame(frame: pd.DataFrame, structure: Structure | None) -> Pointer:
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


def is_annotated(data: Any) -> bool:
    """Whether it is an AnnData, which this package does not have to import."""
    return hasattr(data, "obs_names") and hasattr(data, "layers")


def _matrix_parts(matrix: Any) -> tuple[Array, Array | None, Array | None]:
    """The values, and for a sparse matrix the starts of its rows and the values' columns."""
    if hasattr(matrix, "to_memory"):  # backed by its file
        matrix = matrix.to_memory()
    if not hasattr(matrix, "tocsr"):
        return np.asarray(matrix), None, None
    if matrix.nnz > np.iinfo(np.int32).max:
        return matrix.toarray(), None, None
    rows = matrix.tocsr()
    return rows.data, rows.indptr, rows.indices


def read_annotated(
    data: Any, structure: Structure | None, layer: str | None, labels: Mapping[str, str] | None
) -> Pointer:
    if layer is not None and layer not in data.layers:
        known = ", ".join(filter(None, data.layers)) or "none"
        raise ArgumentError(f"the AnnData has no layer {layer!r}; it has {known}")
    matrix = data.X if layer is None else data.layers[layer]
    if matrix is None:
        raise ArgumentError("the AnnData has no X; name one of its layers")
    if labels is None:
        labels = {name: name for name in data.obs.columns}
    elif strange := set(labels) - {"series", "time", "pseudotime", "knockout", "overexpression"}:
        raise ArgumentError(
            f"unknown label {strange.pop()!r}; choose from series, time, pseudotime, knockout, "
            "overexpression"
        )
    if absent := [name for name in labels.values() if name not in data.obs.columns]:
        raise ArgumentError(f"the AnnData's obs has no column {absent[0]!r}")
    names = _cells(data.obs_names), _cells(data.var_names)
    texts = [_cells(data.obs[name]) for name in labels.values()]
    annotations = len(texts), list(map(str, labels)), texts
    parts = _matrix_parts(matrix)
    return call("ns_data_from_matrix", *data.shape, *parts, *names, *annotations, structure)


def read_data(data: Any, structure: Structure | None) -> Pointer:
    if is_annotated(data):
        return read_annotated(data, structure, None, None)
    if isinstance(data, Data):
        return data._pointer
    if isinstance(data, str | os.PathLike):
        return call("ns_data_load", data, structure)
    if isinstance(data, pd.DataFrame):
        return _read_frame(data, structure)
    raise TypeError(
        "expected a path, a data frame, an AnnData or Data(values, genes), "
        f"not {type(data).__name__}"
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
        if is_annotated(source):
            self._samples = source.var_names if self.genes_in_rows else source.obs_names
        elif getattr(source, "shape", None) == shape:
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
