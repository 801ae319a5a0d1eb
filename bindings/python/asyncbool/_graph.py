"""The transition graph, and the DAG of its components."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Literal

import numpy as np

from _asyncbool_core.display import Shown
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import nx, pd, sparse
from _asyncbool_core.native import Array, Handle, Out, Pointer, call, get, part

from . import _plots
from ._arguments import ChainKind, Values, WeightSpec, assignments, options_of, weights_of
from ._attractors import Attractor, AttractorTable
from ._chain import Chain, Switch
from ._export import Diagram, DiagramFormat, add_edges, matrix
from ._naming import Naming
from ._operational import LISTED, Decision, Operational, OperationalMap

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._network import Network

Scope = Literal["all", "reached", "enough"]
WhichAttractor = int | Values | Attractor


def find_graph(network: Network, start: Handle | None, engine: str) -> Pointer:
    return call("ab_graph_find", network, options_of(network, {"start": start, "engine": engine}))


class Graph(Shown, Handle):
    """The asynchronous transition graph, from `Network.graph`. States are known by index.

    In the graph of all states, bit i of an index is the i-th variable that is not fixed. In a
    multi-level model some indices are no state, and have no edges.
    """

    @property
    def network(self) -> Network:
        from ._network import Network

        return Network._from(part, "ab_graph_network", self)

    @property
    def size(self) -> int:
        """The length of any array that is indexed by state."""
        return int(get("ab_graph_index_count", self))

    @property
    def state_count(self) -> int:
        return int(get("ab_graph_state_count", self))

    @property
    def transition_count(self) -> int:
        return int(get("ab_graph_transition_count", self))

    def _width(self) -> int:
        """The bytes of a pattern."""
        return int(get("ab_network_variable_count", part("ab_graph_network", self))) + 1

    def state(self, index: int) -> str:
        """The state with an index, as a pattern."""
        return str(call("ab_graph_state", self, index, Out(self._width())))

    def index(self, state: str) -> int:
        """The index of the state that a pattern without `*` names."""
        return int(call("ab_graph_lookup", self, state))

    def flip_masks(self) -> Array:
        """For each state, bit i is set if there is an edge to `index ^ (1 << i)`."""
        return np.asarray(call("ab_graph_flip_masks", self, Out(self.size)))

    def matrix(self) -> sparse.csr_array:
        """The adjacency matrix: a row for each state, holding its successors."""
        return matrix("ab_graph_edges", self)

    def to_networkx(self) -> nx.DiGraph[int]:
        """The graph over indices. Each node has its `state` and its `component`."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        for index, component in enumerate(self.dag().state_components().tolist()):
            if component != Dag.NO_COMPONENT:
                graph.add_node(index, state=self.state(index), component=component)
        return add_edges(graph, self.matrix())

    def dag(self) -> Dag:
        """Find the strongly connected components."""
        return Dag(call, "ab_dag_build", self)

    def _figures(self) -> dict[str, object]:
        return {"states": self.state_count, "transitions": self.transition_count}


class Dag(Shown, Handle):
    """The components of a transition graph, from `Network.dag`.

    Components are numbered so that every edge leads to a higher number, and attractors in the
    same order. Wherever an attractor is asked for, give that number, an `Attractor`, its pattern,
    one of its states, or values that it keeps.
    """

    NO_COMPONENT = 2**32 - 1
    """The component of an index that is no state."""

    @property
    def graph(self) -> Graph:
        return Graph(part, "ab_dag_graph", self)

    @property
    def network(self) -> Network:
        return self.graph.network

    @property
    def component_count(self) -> int:
        return int(get("ab_dag_component_count", self))

    @property
    def largest_component(self) -> int:
        """The number of states in the largest component."""
        return int(get("ab_dag_largest_component", self))

    @property
    def level_count(self) -> int:
        return int(get("ab_dag_level_count", self))

    @property
    def attractor_count(self) -> int:
        return int(get("ab_dag_attractor_count", self))

    def _by_component(self, name: str, *arguments: object) -> Array:
        return np.asarray(call(name, self, *arguments, Out(self.component_count)))

    def state_components(self) -> Array:
        """The component of each state."""
        return np.asarray(call("ab_dag_state_components", self, Out(self.graph.size)))

    def levels(self) -> Array:
        """Each component's level: 1 for a root, else 1 more than its highest predecessor."""
        return self._by_component("ab_dag_levels")

    def roots(self) -> Array:
        """For each component, whether it has no predecessors."""
        return self._by_component("ab_dag_roots").view(bool)

    def attraction_set(self, component: int) -> Array:
        """For each component, whether it can reach this one."""
        return self._by_component("ab_dag_attraction_set", component).view(bool)

    def reachability_set(self, component: int) -> Array:
        """For each component, whether this one can reach it."""
        return self._by_component("ab_dag_reachability_set", component).view(bool)

    def members(self) -> sparse.csr_array:
        """A row for each component, holding its states."""
        return matrix("ab_dag_members", self)

    def matrix(self) -> sparse.csr_array:
        """The adjacency matrix: a row for each component, holding its successors."""
        return matrix("ab_dag_edges", self)

    def _attractor_columns(self) -> dict[str, Array]:
        rows = self.attractor_count
        patterns, sizes = call("ab_dag_attractors", self, Out(rows, self.graph._width()), Out(rows))
        components = call("ab_dag_attractor_components", self, Out(rows))
        return {"pattern": patterns, "states": sizes.view(np.int64), "component": components}

    def _table(self, **columns: Array) -> AttractorTable:
        columns = self._attractor_columns() | columns
        naming = Naming(network=self.network._pointer)
        return AttractorTable(self.network.variables, self.attractor_count, columns, naming=naming)

    def attractors(self) -> AttractorTable:
        """The attractors in the DAG's order, with their components and basins."""
        rows = Out(self.attractor_count)
        weak, strong = call("ab_dag_basins", self, rows, rows)
        return self._table(weak_basin=weak.view(np.int64), strong_basin=strong.view(np.int64))

    def find_attractor(self, attractor: WhichAttractor) -> int:
        """An attractor's number. It is an error if none fits, or several fit equally well."""
        if isinstance(attractor, Attractor):
            if attractor.component is not None and (number := self._at(attractor)) is not None:
                return number
            attractor = attractor.state or attractor.pattern
        if not isinstance(attractor, int | np.integer):
            return int(call("ab_dag_lookup_attractor", self, assignments(attractor)))
        if not 0 <= attractor < self.attractor_count:
            raise ArgumentError(f"there is no attractor {attractor} among {self.attractor_count}")
        return operator.index(attractor)

    def _at(self, attractor: Attractor) -> int | None:
        """Two attractors may share a pattern, but not also a component."""
        columns = self._attractor_columns()
        same = (columns["component"] == attractor.component) & (
            columns["pattern"] == attractor.pattern
        )
        return int(same.argmax()) if same.any() else None

    def to_frame(self) -> pd.DataFrame:
        """Each component's `states` and `level`, and whether it is a `root` or an `attractor`."""
        components = self.state_components()
        is_attractor = np.zeros(self.component_count, bool)
        is_attractor[call("ab_dag_attractor_components", self, Out(self.attractor_count))] = True
        columns = {
            "states": np.bincount(components[components != self.NO_COMPONENT]),
            "level": self.levels(),
            "root": self.roots(),
            "attractor": is_attractor,
        }
        return pd.DataFrame(columns, copy=False).rename_axis("component")

    def to_networkx(self) -> nx.DiGraph[int]:
        """The DAG, whose nodes have the columns of `to_frame`."""
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(enumerate(self.to_frame().to_dict("records")))  # type: ignore[arg-type]
        return add_edges(graph, self.matrix())

    def chain(self, weights: WeightSpec | None = None, kind: ChainKind = "states") -> Chain:
        """The Markov chain on the states, or the paper's approximation on the components."""
        if kind not in ("states", "components"):
            raise ArgumentError(f"unknown chain kind {kind!r}; choose from states, components")
        chain = Chain(call, "ab_chain_new", self, weights_of(self.network, weights))
        return chain if kind == "states" else Chain(call, "ab_chain_lump", chain)

    def switch(self, values: Values, *, hold: bool = False) -> Switch:
        """Prepare a sudden change of some variables. Unless held, they follow their rules again."""
        return Switch(call, "ab_switch_new", self, assignments(values), hold)

    def operational(
        self,
        attractor: WhichAttractor | None = None,
        *,
        component: int | None = None,
        limit: int = LISTED,
    ) -> Operational:
        """The interactions at work in an attractor, or in all that a component reaches."""
        if attractor is None and component is not None:
            return Operational(call, "ab_operational_from_component", self, component, limit)
        if attractor is None or component is not None:
            raise TypeError("give either an attractor or a component")
        number = self.find_attractor(attractor)
        return Operational(call, "ab_operational_from_attractor", self, number, limit)

    def operational_map(self) -> OperationalMap:
        """Which interactions are at work in each component."""
        return OperationalMap(self)

    def decision(
        self, first: WhichAttractor, second: WhichAttractor, *, limit: int = LISTED
    ) -> Decision:
        """Where the choice between two attractors is made. At most `limit` points are explained."""
        return Decision(self, self.find_attractor(first), self.find_attractor(second), limit)

    def diagram(
        self, format: DiagramFormat = "dot", *, states: bool = False, max_nodes: int = 2000
    ) -> Diagram:
        """The components, or the states, for other programs. Past `max_nodes` it is a summary."""
        name = "ab_diagram_of_transitions" if states else "ab_diagram_of_components"
        return Diagram(call, name, self, max_nodes, format)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the components by level, coloured by the attractors that they can reach."""
        return _plots.dag(self, ax)

    def _figures(self) -> dict[str, object]:
        return self.graph._figures() | {
            "components": self.component_count,
            "levels": self.level_count,
            "attractors": self.attractor_count,
        }
