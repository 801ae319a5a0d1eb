"""Markov chains on a transition graph, and the response to a switch."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from _asyncbool_core.display import Shown, whole
from _asyncbool_core.lazy import pd, sparse
from _asyncbool_core.native import Array, Handle, Out, Pointer, call, get, part, words

from . import _plots
from ._arguments import (
    ChainKind,
    Clock,
    Phenotypes,
    Start,
    WeightSpec,
    named_conditions,
    options_of,
    start_of,
)
from ._attractors import AttractorTable
from ._export import matrix
from ._result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._graph import Dag, WhichAttractor

T = TypeVar("T")
IN_THE_LIMIT = 2**64 - 1


class Bounded(NamedTuple, Generic[T]):
    """A result and a bound on its error: one number, or an array with a bound for each value."""

    value: T
    error_bound: Any


@dataclass(frozen=True, repr=False, eq=False)
class Absorption(Shown):
    """Where a chain ends up. The attractors are in the DAG's order."""

    attractors: AttractorTable
    expected_steps: float
    error_bound: float

    def _figures(self) -> dict[str, object]:
        return {"expected steps": self.expected_steps, "error bound": self.error_bound}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return self.attractors._preview()


def _dag(name: str, owner: Handle) -> Dag:
    from ._graph import Dag

    return Dag(part, name, owner)


class Chain(Shown, Handle):
    """A Markov chain, from `Network.chain` or `Dag.chain`.

    A *place* is a state index in the state chain, and a component in the component chain. An array
    that goes by place has NaN for an index that is no state. The `clock` counts "steps", which are
    flips, or "time".
    """

    @property
    def dag(self) -> Dag:
        return _dag("ab_chain_dag", self)

    @property
    def size(self) -> int:
        """The number of places."""
        return int(get("ab_chain_size", self))

    def _start(self, start: Start | None) -> Handle | None:
        return start_of(self.dag.network, start)

    def absorb(self, start: Start | None = None) -> Absorption:
        """Each attractor's probability, and the mean number of flips before one is entered."""
        dag = self.dag
        probabilities, steps, bound = call(
            "ab_chain_absorb", self, self._start(start), Out(dag.attractor_count)
        )
        return Absorption(dag._table(probability=probabilities), steps, bound)

    def probabilities(self, attractor: WhichAttractor) -> Bounded[Array]:
        """The probability of one attractor from every place."""
        number = self.dag.find_attractor(attractor)
        return Bounded(*call("ab_chain_probabilities", self, number, Out(self.size)))

    def times(self, *, clock: Clock = "steps") -> Bounded[Array]:
        """The expected time until any attractor, from every place. The bound is relative."""
        return Bounded(*call("ab_chain_times", self, clock, Out(self.size)))

    def mean_time(self, start: Start | None = None, *, clock: Clock = "steps") -> Bounded[float]:
        """The expected time until any attractor, from a start. The bound is relative."""
        return Bounded(*call("ab_chain_mean_time", self, self._start(start), clock))

    def conditional_times(
        self, attractor: WhichAttractor, *, clock: Clock = "steps"
    ) -> Bounded[Array]:
        """The expected time from every place among the runs that end in one attractor, or NaN."""
        number, places = self.dag.find_attractor(attractor), Out(self.size)
        return Bounded(*call("ab_chain_conditional_times", self, number, clock, places, places))

    def arrival_times(
        self, start: Start | None = None, *, clock: Clock = "steps"
    ) -> Bounded[Array]:
        """For each attractor, the expected time among the runs from a start that end in it."""
        rows = Out(self.dag.attractor_count)
        return Bounded(*call("ab_chain_arrival_times", self, self._start(start), clock, rows, rows))

    def distribution(self, steps: int, start: Start | None = None) -> Bounded[Array]:
        """The probability of every place after some flips. The bound is on the summed error."""
        places = Out(self.size)
        return Bounded(*call("ab_chain_distribution", self, self._start(start), steps, places))

    def sensitivities(
        self, attractor: WhichAttractor, start: Start | None = None
    ) -> Bounded[pd.DataFrame]:
        """w dP/dw for an attractor's probability P, and each variable's weights w, up and down."""
        number, index = self.dag.find_attractor(attractor), self.dag.network._index()
        flips = Out(len(index), 2)
        values, bounds = call(
            "ab_chain_sensitivities", self, self._start(start), number, flips, flips
        )
        return Bounded(pd.DataFrame(values, index, words("ab_flip"), copy=False), bounds)

    def activities(self, phenotypes: Phenotypes | None = None) -> Bounded[pd.DataFrame]:
        """In each attractor, the share of time for which each variable and phenotype holds."""
        conditions = named_conditions(phenotypes)
        columns = [*self.dag.network.variables, *conditions]
        values, bound = call(
            "ab_chain_activities",
            self,
            *(list(conditions.values()), len(conditions)),
            Out(self.dag.attractor_count, len(columns)),
        )
        frame = pd.DataFrame(values, columns=columns, copy=False)
        return Bounded(frame.rename_axis("attractor"), bound)

    def matrix(self) -> sparse.csr_array:
        """One step's probabilities. A place that cannot be left has a 1 on the diagonal."""
        return matrix("ab_chain_matrix", self)

    def fundamental(self) -> Fundamental:
        """Factorise the fundamental matrix. This needs the component chain."""
        return Fundamental(self)

    def _figures(self) -> dict[str, object]:
        return {"places": self.size, "attractors": self.dag.attractor_count}


class Fundamental(Shown, Handle):
    """(I - Q)^-1 of a component chain: entry (c, d) is the expected steps spent in d, from c.

    An attractor counts once, on arrival, so its column holds its probability from each component.
    Error bounds are relative.
    """

    def __init__(self, chain: Chain) -> None:
        super().__init__(call, "ab_fundamental_new", chain)
        self._size = chain.size

    def row(self, component: int) -> Bounded[Array]:
        """The steps spent in every component, from one."""
        return Bounded(*call("ab_fundamental_row", self, component, Out(self._size)))

    def column(self, component: int) -> Bounded[Array]:
        """The steps spent in one component, from every one."""
        return Bounded(*call("ab_fundamental_column", self, component, Out(self._size)))

    def steps(self) -> Bounded[pd.DataFrame]:
        """The `mean` and `variance` of the steps before an attractor, from every component."""
        rows = Out(self._size)
        mean, variance, bound = call("ab_fundamental_steps", self, rows, rows)
        frame = pd.DataFrame({"mean": mean, "variance": variance}, copy=False)
        return Bounded(frame.rename_axis("component"), bound)

    def dense(self) -> Bounded[Array]:
        """The whole matrix."""
        return Bounded(*call("ab_fundamental_dense", self, Out(self._size, self._size)))

    def _figures(self) -> dict[str, object]:
        return {"components": self._size}


class Response(Result):
    """The probability of each attractor after a switch, by the level at which it was made.

    Attributes:
        levels, states: The levels that have states which the switch changes, and how many.
        attractors: Those after the switch, in the DAG's order, with their mean `probability`.
        probabilities: A row for each level, and a column for each attractor.
        chain, steps: What was asked for. No steps means in the limit.
    """

    def __init__(self, result: Pointer) -> None:
        super().__init__(result)
        levels, found = self.tables["levels"], self.tables["attractors"]
        order = np.argsort(found["component"])
        names = "pattern", "states", "component", "probability"
        columns = {name: found[name][order] for name in names}
        self.attractors = AttractorTable(self.variables, found.rows, columns, naming=self._naming)
        self.levels, self.states = levels["level"], levels["states"]
        self.probabilities = levels["probabilities"].take(order, axis=1)

    def to_frame(self) -> pd.DataFrame:
        """The probabilities, by level and pattern."""
        index = pd.Index(self.levels.astype(int), name="level")
        return pd.DataFrame(self.probabilities, index, self.attractors["pattern"], copy=False)

    def plot(self, ax: Axes | None = None, *, most: int = 8) -> Axes:
        """Draw the most probable attractors against the level, as the paper's Figure 5 does."""
        return _plots.response(self, most, ax)

    def _figures(self) -> dict[str, object]:
        steps = "in the limit" if self.steps is None else self.steps
        return {"chain": self.chain, "steps": steps, "error bound": self.error_bound}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.to_frame())


class Switch(Shown, Handle):
    """A sudden change of some variables, from `Dag.switch`, prepared once for any weights."""

    @property
    def dag(self) -> Dag:
        """The DAG of what follows the switch."""
        return _dag("ab_switch_dag", self)

    def respond(
        self,
        weights: WeightSpec | None = None,
        *,
        chain: ChainKind = "states",
        steps: int | None = None,
    ) -> Response:
        """The probability of being in each attractor some flips later, or in the limit."""
        options = options_of(self.dag.network, {"weights": weights, "chain": chain})
        return Response(
            call("ab_switch_result", self, options, IN_THE_LIMIT if steps is None else steps)
        )

    def _figures(self) -> dict[str, object]:
        return {"levels": get("ab_switch_level_count", self)}
