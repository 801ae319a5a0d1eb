"""Where attractors and types of cells go under changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from _asyncbool_core.display import plain
from _asyncbool_core.lazy import nx, pd

from . import _wiring_plot
from ._result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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

    def plot(self, ax: Axes | None = None, *, least: float = 0.01) -> Axes:
        """Draw that graph: the changes that lead elsewhere with at least some probability."""
        graph = self.to_networkx()
        captions: dict[tuple[str, str], list[str]] = {}
        for source, target, edge in graph.edges(data=True):
            if source != target and edge["probability"] >= least:
                change = plain([edge["change"].removeprefix("@")], 30)[0]
                caption = f"{change} ({edge['probability']:.2g})"
                captions.setdefault((source, target), []).append(caption)
        rows = [(*ends, "+", "\n".join(lines)) for ends, lines in captions.items()]
        edges = pd.DataFrame(rows, columns=["source", "target", "sign", "caption"])
        labels = names = list(graph)
        if not self.phenotypes:
            meanings = self._called().labels(self.tables["attractors"]["pattern"])
            labels = [": ".join(filter(None, pair)) for pair in zip(names, meanings, strict=True)]
        return _wiring_plot.draw(pd.DataFrame({"name": names}, labels), edges, ax, longest=80)

    def _figures(self) -> dict[str, object]:
        return {name: value for name, value in super()._figures().items() if name != "dot"}
