"""The questions to a network that the library answers with tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Unpack

import numpy as np

from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.native import NULL, Array, FilePath, Handle, call

from ._arguments import (
    ChainOptions,
    Phenotypes,
    Start,
    Values,
    WeightSpec,
    assignments,
    options_of,
    vector,
)
from ._attractors import Attractor
from ._operational import LISTED
from ._paths import Trajectory
from ._reprogramming import Reprogramming
from ._result import Result
from ._succession import Succession

NO_COMPONENT = 2**32 - 1


def attractor_name(attractor: Values | Attractor) -> str:
    return assignments(
        attractor.state or attractor.pattern if isinstance(attractor, Attractor) else attractor
    )


def component_number(component: int | None) -> int:
    if component == NO_COMPONENT:
        raise ArgumentError(f"there is no component {component}")
    return NO_COMPONENT if component is None else component


class Questions(Handle):
    """The methods of `Network` that give a `Result`."""

    def _ask(self, question: str, options: Any, *arguments: object, **own: Any) -> Result:
        settings = options_of(self, options, ChainOptions, **own)
        return Result(call(f"ab_ask_{question}", self, settings, *arguments))

    def info(self) -> Result:
        """The inputs, the signed `interactions`, the `species`, and what an analysis would cost.

        The table `stored` has the states and mutants that the model's file names.
        """
        return self._ask("info", {})

    def count_attractors(self, start: Start | None = None) -> Result:
        """The exact `attractor_count`, often far sooner than `attractors`, which finds the states.

        Args:
            start: Leaves out other values of the inputs.
        """
        return self._ask("attractor_count", {"start": start})

    def synchronous_attractors(
        self,
        start: Start | None = None,
        *,
        basins: bool = False,
        effort: float = 1,
        limit: int = 10_000,
        at_limit: Literal["fail", "keep"] = "fail",
    ) -> Result:
        """With all variables updated at once: the `cycle_lengths`, and each attractor's `cycle`.

        Args:
            start: Gives only the attractors that it leads to, with their probabilities.
            basins: Count them beyond 16 variables too, as the effort allows.
            limit: The most to list, the shortest first; 0 for all.
        """
        options = {"start": start, "effort": effort, "at_limit": at_limit}
        return self._ask("synchronous_attractors", options, basins=basins, row_limit=limit)

    def trap_spaces(
        self,
        kind: Literal["minimal", "maximal", "fixed"] = "minimal",
        *,
        limit: int = 10_000,
        at_limit: Literal["fail", "keep"] = "fail",
    ) -> Result:
        """The exact `trap_space_count`, and the `trap_spaces` as patterns with `*` where free.

        Args:
            kind: The smallest trap spaces, the largest, or the fixed points alone.
            limit: The most to list; 0 for all.
        """
        return self._ask("trap_spaces", {"at_limit": at_limit}, kind, row_limit=limit)

    def succession(
        self,
        *,
        probabilities: bool = False,
        interactions: bool = False,
        limit: int = 10_000,
        **options: Unpack[ChainOptions],
    ) -> Succession:
        """The succession diagram: trap spaces as `nodes`, and stable motifs on the `edges`.

        Args:
            probabilities: Add that of entering each node, and of each edge given its source.
            interactions: Add those `at_work` in each node.
            limit: The most nodes to list, with the edges between them; 0 for all.
            start: Also makes a trap space around it the root. `analyze` has the other options.
        """
        settings = options_of(self, options, ChainOptions, row_limit=limit)
        return Succession(call("ab_ask_succession", self, settings, probabilities, interactions))

    def reach(
        self,
        to: Values,
        *,
        avoid: Values | None = None,
        probability: bool = True,
        **options: Unpack[ChainOptions],
    ) -> Trajectory:
        """Whether the start can get somewhere: `reachable`, the fewest `flips`, and such a `path`.

        Args:
            to: A condition such as "C3a & !IAP", a pattern, or values such as `{"C3a": 1}`.
            avoid: The same, for what no state on the way may meet.
            probability: Add the `probability` of ever getting there, which usually takes longest.
        """
        conditions = assignments(to), NULL if avoid is None else assignments(avoid)
        settings = options_of(self, options, ChainOptions)
        return Trajectory(call("ab_ask_reach", self, settings, *conditions, probability))

    def reachable_states(self, start: Start | None = None, *, avoid: Values | None = None) -> int:
        """How many states a start reaches, its own included. `avoid` is as in `reach`."""
        avoided = NULL if avoid is None else assignments(avoid)
        return int(self._ask("reachable_states", {"start": start}, avoided).states)

    def trajectory(
        self,
        steps: int = 50,
        *,
        start: Start | None = None,
        weights: WeightSpec | None = None,
        seed: int = 0,
    ) -> Trajectory:
        """One random `trajectory` of so many flips, or fewer if it ends in a `fixed_point`."""
        settings = options_of(self, {"start": start, "weights": weights, "seed": seed})
        return Trajectory(call("ab_ask_trajectory", self, settings, steps))

    def cycle_order(
        self,
        attractor: Values | Attractor | None = None,
        *,
        marker: str | None = None,
        weights: WeightSpec | None = None,
        tolerance: float | None = None,
        seed: int = 0,
        effort: float = 1,
    ) -> Result:
        """The `events` around a cyclic attractor in their usual order, and its `period`.

        Args:
            attractor: Needed only if several are cyclic.
            marker: The flip that begins a turn, such as "CycD/up"; by default the most regular.
        """
        options = {"weights": weights, "tolerance": tolerance, "seed": seed, "effort": effort}
        which = NULL if attractor is None else attractor_name(attractor)
        return self._ask("cycle_order", options, which, NULL if marker is None else marker)

    def times(self, *, limit: int = 0, **options: Unpack[ChainOptions]) -> Result:
        """The `expected_steps` and `expected_time` to any attractor, and those to each.

        Args:
            limit: The most rows to list, here and in the next three; 0 for all.
        """
        return self._ask("times", options, row_limit=limit)

    def activity(
        self,
        phenotypes: Phenotypes | None = None,
        *,
        limit: int = 0,
        **options: Unpack[ChainOptions],
    ) -> Result:
        """The long-run share of time on, in each of the `attractors` and `overall`."""
        return self._ask("activity", options, row_limit=limit, phenotypes=phenotypes)

    def sensitivity(
        self,
        attractor: Values | Attractor | None = None,
        *,
        phenotype: Phenotypes | None = None,
        limit: int = 0,
        **options: Unpack[ChainOptions],
    ) -> Result:
        """w dP/dw for each weight w, and for `classes` of them.

        P is the probability of an attractor, or else that of one phenotype in the long run.
        """
        if (attractor is None) == (phenotype is None):
            raise TypeError("give either an attractor or a phenotype")
        which = NULL if attractor is None else attractor_name(attractor)
        return self._ask("sensitivity", options, which, row_limit=limit, phenotypes=phenotype)

    def distribution(
        self, steps: int, *, limit: int = 0, **options: Unpack[ChainOptions]
    ) -> Result:
        """The `places` where the network is after some flips, the most probable first."""
        return self._ask("distribution", options, steps, row_limit=limit)

    def response_at(
        self,
        switch: Values,
        times: Sequence[float] | Array,
        *,
        hold: bool = False,
        limit: int = 0,
        **options: Unpack[ChainOptions],
    ) -> Result:
        """The probability of each of the `attractors`, if a change is made at each of the `times`.

        Unlike `response`, this works at any size.
        """
        moments = vector(np.atleast_1d(times), "times")
        change = assignments(switch), hold, moments, len(moments)
        return self._ask("response_at", options, *change, row_limit=limit)

    def reprogram(
        self,
        changes: Iterable[Values] = (),
        phenotypes: Phenotypes | None = None,
        *,
        pulse: bool = False,
        limit: int = 0,
        **options: Unpack[ChainOptions],
    ) -> Reprogramming:
        """Where each attractor in reach goes under each change, and how likely that is.

        Args:
            changes: A list such as `[{"IL4": 1}, "@pro_Th1"]`. By default the inputs that the file
                stores, or else each level of each input, or else of each variable.
            phenotypes: Types of cells, into which the attractors are also summed.
            pulse: Hold each change until the network has settled, and then withdraw it.
        """
        if isinstance(changes, str) or hasattr(changes, "keys"):
            raise TypeError("give a list of changes")
        texts = [assignments(change) for change in changes]
        settings = options_of(self, options, ChainOptions, row_limit=limit, phenotypes=phenotypes)
        return Reprogramming(call("ab_ask_reprogramming", self, settings, texts, len(texts), pulse))

    def times_from_each(
        self,
        to: Values | Attractor | None = None,
        *,
        limit: int = 0,
        **options: Unpack[ChainOptions],
    ) -> Result:
        """The expected `steps` and `time` to an attractor, from each of the `places`.

        This and the next four need the whole graph, of all states or of those that `start` reaches.

        Args:
            to: An attractor, to add its probability and the times of the runs that end there.
        """
        attractor = NULL if to is None else attractor_name(to)
        return self._ask("times_from_each", options, attractor, row_limit=limit)

    def fundamental(
        self,
        *,
        row: int | None = None,
        column: int | None = None,
        dense: bool = False,
        limit: int = 0,
        **options: Unpack[ChainOptions],
    ) -> Result:
        """The mean and variance of the steps from each of the `components`, in their chain.

        Args:
            row, column: A component, to add its row or its column of the fundamental matrix.
            dense: Add the whole matrix.
        """
        lines = map(component_number, (row, column))
        return self._ask("fundamental", options, *lines, dense, row_limit=limit)

    def write_matrix(
        self, path: FilePath, *, limit: int = 0, **options: Unpack[ChainOptions]
    ) -> Result:
        """Write one step's probabilities as a Matrix Market file, and list what its `rows` are."""
        return self._ask("matrix", options, path, row_limit=limit)

    def interaction_map(
        self, *, by_component: bool = False, limit: int = 0, **options: Unpack[ChainOptions]
    ) -> Result:
        """Where each of the `interactions` is at work and, if asked, the same `by_component`."""
        return self._ask("map", options, by_component, row_limit=limit)

    def decision(
        self,
        first: Values | Attractor,
        second: Values | Attractor,
        *,
        limit: int = LISTED,
        **options: Unpack[ChainOptions],
    ) -> Result:
        """The last `points` from which both attractors can be reached, and the `loops` there."""
        names = map(attractor_name, (first, second))
        return self._ask("decision", options, *names, row_limit=limit)
