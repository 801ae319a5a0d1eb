"""The interactions that are at work in a region, and where they decide or drop out."""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from _asyncbool_core.display import Shown, whole
from _asyncbool_core.errors import ArgumentError, FileError
from _asyncbool_core.lazy import nx, pd, sparse
from _asyncbool_core.native import (
    NULL,
    Array,
    FilePath,
    Handle,
    Out,
    Pointer,
    call,
    get,
    integer,
    part,
)

from . import _wiring_plot
from ._arguments import options_of
from ._export import interaction_graph, matrix
from ._naming import Naming
from ._result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._graph import Dag
    from ._network import Network

LISTED = 10_000
EXTENTS = {"complete": "all", "incomplete": "some", "unproven": "unproven"}


def find_operational(
    network: Network, start: Handle | None, limit: int, *region: object
) -> Pointer:
    options = options_of(network, {"start": start}, row_limit=limit)
    return call(
        "ab_operational_find", network, options, *(NULL if r is None else r for r in region)
    )


class Operational(Shown, Handle):
    """The operational graph of a region: each variable's smallest sufficient set of regulators.

    Attributes:
        network: The reduced network, which makes the same transitions in the region.
        origin, pattern: The patterns that enclose the first states, and the whole region.
        states: The number of states in the region.
        loop_count: How many feedback loops were found; `loops` lists the shortest.
        all_loops_counted: False if `loop_count` is only a lower bound.
    """

    def __init__(self, *recipe: Any) -> None:
        from ._network import Network

        super().__init__(*recipe)
        self.network: Network = Network._copy(part("ab_operational_network", self))
        self.origin: str = get("ab_operational_origin", self)
        self.pattern: str = get("ab_operational_pattern", self)
        self.states = integer(get("ab_operational_state_digits", self))
        self.loop_count: int = get("ab_operational_loop_count", self)
        self.all_loops_counted: bool = get("ab_operational_loop_extent", self) == "all"

    def result(self) -> Result:
        """All its figures and tables, as the command has them."""
        return Result(call("ab_operational_result", self))

    @property
    def interactions(self) -> pd.DataFrame:
        """Each edge's `source`, `target` and `sign`, and whether it is `necessary`."""
        return self.result().tables["interactions"].to_frame()

    @property
    def loops(self) -> pd.DataFrame:
        """The `variables` and `sign` of each listed feedback loop, the shortest first."""
        return self.result().tables["loops"].to_frame()

    @property
    def sufficient_sets(self) -> pd.DataFrame:
        """For each variable, the `size` and `count` of its smallest sets, and the listed `sets`.

        `extent` is "all"; "some" if the count is a lower bound; or "unproven" if the one set
        suffices but a smaller one may exist.
        """
        table = self.result().tables["smallest_sets"]
        rows = [
            (len(sets[0]), len(sets) + int(left_out), EXTENTS[search], list(sets))
            for sets, left_out, search in zip(
                table["sets"], table["sets_left_out"], table["search"], strict=True
            )
        ]
        return pd.DataFrame(rows, self.network._index(), ["size", "count", "extent", "sets"])

    def to_networkx(self) -> nx.DiGraph[str]:
        """The graph over all variables. Each edge has its `sign`, and whether it is `necessary`."""
        return interaction_graph(self.network.variables, self.interactions)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the variables that interact: arrows activate, and bars inhibit."""
        edges, labels = self.interactions, Naming(network=self.network._pointer).variables()
        names = list(dict.fromkeys([*edges["source"], *edges["target"]]))
        nodes = pd.DataFrame({"name": names}, [labels[name] for name in names])
        return _wiring_plot.draw(nodes, edges, ax)

    def _figures(self) -> dict[str, object]:
        sets = self.sufficient_sets
        return {
            "region": self.pattern,
            "states": self.states,
            "loops" if self.all_loops_counted else "loops at least": self.loop_count,
            "other smallest sets exist for": " ".join(sets.index[sets["count"] > 1]) or None,
            "smaller sets may exist for": " ".join(sets.index[sets.extent == "unproven"]) or None,
        }

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.interactions)


def _bits(table: Any, what: str) -> Array:
    values = np.asarray(table, dtype=float)
    if values.ndim != 2:
        raise ArgumentError(f"{what} must be a table, but has the shape {values.shape}")
    for row, column in np.argwhere((values != 0) & (values != 1))[:1]:
        place = f"row {row + 1}, column {column + 1} of {what}"
        raise ArgumentError(f"{place} is {values[row, column]}, but must be 0 or 1")
    return values.astype(np.uint8)


def _checksum(path: Path) -> str | None:
    """None for a pipe, which reading would empty, and for a file that C will refuse."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _reveal_file(path: Path, checksum: str | None, limit: int) -> Pointer:
    """A pickle reads the file again, and must not become another network."""
    if _checksum(path) != checksum:
        raise FileError(f"this object was saved, and its file has since moved or changed: {path}")
    return call("ab_operational_from_file", path, limit)


def reveal(
    states: pd.DataFrame | Array | Sequence[Sequence[int]] | FilePath,
    successors: pd.DataFrame | Array | Sequence[Sequence[int]] | None = None,
    names: Sequence[str] | None = None,
    *,
    limit: int = LISTED,
) -> Operational:
    """Infer regulators and rules from states and their synchronous successors (REVEAL).

    Both tables have a row for each observation, and a 0 or 1 for each variable. The names are by
    default the columns of `states`. A frame of successors may have them in any order.

    `states` may instead be the path of a CSV file with both tables, as the command takes it.
    """
    if isinstance(states, str | os.PathLike):
        if successors is not None or names is not None:
            raise TypeError("a file holds its own successors and names")
        path = Path(os.fsdecode(states)).absolute()
        return Operational(_reveal_file, path, _checksum(path), limit)
    if successors is None:
        raise TypeError("give the successors of the states, or the path of a file with both")
    if names is None and not isinstance(states, pd.DataFrame):
        raise TypeError("give the names of the variables, or a data frame of states")
    names = list(names if names is not None else getattr(states, "columns", ()))
    if isinstance(states, pd.DataFrame) and isinstance(successors, pd.DataFrame):
        if set(states.columns) != set(successors.columns):
            raise ArgumentError("the states and their successors must have the same columns")
        successors = successors[states.columns]
    before, after = _bits(states, "the states"), _bits(successors, "the successors")
    if not before.shape == after.shape == (len(before), len(names)):
        raise ArgumentError(
            f"{len(names)} names do not fit states of shape {before.shape} "
            f"and successors of shape {after.shape}"
        )
    table = names, len(names), before, after, len(before), None
    return Operational(call, "ab_operational_from_table", *table, limit)


class OperationalMap(Shown, Handle):
    """Which interactions are at work in each component, from `Dag.operational_map`."""

    def __init__(self, dag: Dag) -> None:
        super().__init__(call, "ab_map_build", dag)
        self._components = dag.component_count

    def result(self) -> Result:
        """All its figures and tables, as the command has them."""
        return Result(call("ab_map_result", self))

    @property
    def interactions(self) -> pd.DataFrame:
        """In how many `components` and `attractors` each is at work, and at which levels.

        `last_level` is the highest at which it is at work, and `first_idle_level` the lowest at
        which it is not; 0 if there is none.
        """
        frame = self.result().to_frame()
        for level in ("last_level", "first_idle_level"):
            frame[level] = [number or 0 for number in frame.pop(level)]
        return frame

    def at_work(self, first: int = 0, count: int | None = None) -> Array:
        """A row for each component, or for `count` from `first`: which interactions are at work."""
        rows = self._components - first if count is None else count
        if not 0 <= first <= first + rows <= self._components:
            raise ArgumentError(f"there are only the components 0 to {self._components - 1}")
        flags = Out(rows, get("ab_map_interaction_count", self))
        return np.asarray(call("ab_map_at_work", self, first, rows, flags)).view(bool)

    def drop_outs(self) -> sparse.csr_array:
        """A row for each component, holding what is at work in a predecessor but not in it."""
        return matrix("ab_map_drop_outs", self)

    def _figures(self) -> dict[str, object]:
        return {"components": self._components}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.interactions)


@dataclass(frozen=True, eq=False)
class DecisionPoint:
    """A last component that can reach both attractors.

    Attributes:
        operational: The operational graph of the region that it reaches.
        loops: That graph's loops, and whether each `decides`: it can make the choice.
    """

    component: int
    operational: Operational
    loops: pd.DataFrame


class Decision(Result):
    """Where a network chooses between two attractors, from `Dag.decision`.

    Attributes:
        count: The number of decision points; 0 if no state can reach both attractors.
        level: Their level; None if there are none.
        points: The first of them, explained.
    """

    def __init__(self, dag: Dag, first: int, second: int, limit: int) -> None:
        decision = Handle(call, "ab_decision_find", dag, first, second, limit)
        super().__init__(call("ab_decision_result", decision))
        components = self.tables["points"]["component"].tolist()
        loops = self.tables["loops"].to_frame()
        rows_of = loops.groupby(loops.pop("component")).indices
        self.count: int = len(components) + self.points_left_out
        self.points = [
            DecisionPoint(
                component,
                Operational(part, "ab_decision_operational", decision, point),
                loops.take(list(rows_of.get(component, []))).reset_index(drop=True),
            )
            for point, component in enumerate(components)
        ]

    def _figures(self) -> dict[str, object]:
        return {"points": self.count, "level": self.level}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        rows = [
            (
                point.component,
                point.operational.origin,
                point.operational.states,
                "; ".join(map(" ".join, point.loops.variables[point.loops.decides.astype(bool)])),
            )
            for point in self.points
        ]
        columns = ["component", "pattern", "states reached", "deciding loops"]
        return pd.DataFrame(rows, columns=columns), self.count
