"""The succession diagram, and its pictures."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import nx
from _asyncbool_core.native import Pointer, call

from . import _plots
from ._export import Diagram, DiagramFormat
from ._result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Succession(Result):
    """The trap spaces that stable motifs lead to, as the tables `nodes` and `edges`."""

    def __init__(self, result: Pointer) -> None:
        super().__init__(result)
        self._result: Pointer | None = result

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_result": None}

    def diagram(self, format: DiagramFormat = "dot") -> Diagram:
        """The listed nodes and edges for other programs."""
        if self._result is None:
            raise ArgumentError("a copy has only the tables; use the original, or to_networkx()")
        return Diagram(call, "ab_diagram_of_succession", self._result, format)

    def to_networkx(self) -> nx.DiGraph[int]:
        """The listed nodes and edges, with their columns as attributes."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from((row.pop("node"), row) for row in self.nodes.to_dict("records"))
        edges = self.edges.to_dict("records")
        graph.add_edges_from((row.pop("source"), row.pop("target"), row) for row in edges)
        return graph

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the nodes by level. A small diagram also shows the motifs and probabilities."""
        return _plots.succession(self, ax)
