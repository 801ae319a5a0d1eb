"""Where attractors and types of cells go under changes."""

from __future__ import annotations

from _asyncbool_core.lazy import nx

from ._result import Result


class Reprogramming(Result):
    """The `transitions` between `attractors` and, if phenotypes were given, between `types`.

    Attributes:
        dot: The graph, for Graphviz.
    """

    def to_networkx(self) -> nx.MultiDiGraph[str]:
        """The types or, without any, the attractors, with an edge for each change."""
        graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        graph.add_nodes_from(self.tables["attractors"]["type" if self.phenotypes else "name"])
        for row in self.to_frame().to_dict("records"):
            figures = {str(name): value for name, value in row.items()}
            graph.add_edge(figures.pop("from"), figures.pop("to"), figures["change"], **figures)
        return graph

    def _figures(self) -> dict[str, object]:
        return {name: value for name, value in super()._figures().items() if name != "dot"}
