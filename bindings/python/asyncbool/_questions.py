"""Every question that starts from a network."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast

import numpy as np

from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.native import NULL, Array, FilePath, Handle, Out, call

from . import _batch
from ._analysis import Analysis, Course
from ._arguments import (
    ChainKind,
    ChainOptions,
    EngineOptions,
    Options,
    Phenotypes,
    ScreenOptions,
    Start,
    Values,
    WeightSpec,
    assignments,
    attractor_start,
    options_of,
    start_of,
    vector,
)
from ._attractors import Attractor, AttractorSet
from ._batch import Batch
from ._chain import IN_THE_LIMIT, Chain, Response
from ._executor import AnyExecutor
from ._graph import Dag, Graph, Scope, find_graph
from ._operational import LISTED, Operational, find_operational
from ._paths import Trajectory
from ._reprogramming import Reprogramming
from ._result import Result
from ._screen import Interventions, Perturb, Screen, Targets, check_kind, note_long_run
from ._succession import Succession

if TYPE_CHECKING:
    from ._network import Network

ENGINES = {None: "auto", "all": "explicit", "reached": "reached"}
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
    """The methods of `Network` that ask how it behaves."""

    @property
    def _network(self) -> Network:
        """For the type checker, which cannot know that only `Network` inherits from this."""
        return cast("Network", self)

    def _ask(self, question: str, options: Any, *arguments: object, **own: Any) -> Result:
        settings = options_of(self, options, ChainOptions, **own)
        return Result(call(f"ab_ask_{question}", self, settings, *arguments))

    def analyze(self, **options: Unpack[Options]) -> Analysis:
        """Find where the network ends up, how likely each end is, and how long it takes.

        Args:
            start: A pattern; `{"TNF": 1, "IAP": 0.3}`, or that as text; a probability for each
                variable; a list of patterns or of (pattern, weight) pairs; or an `Attractor`.
                The name "*" sets the rest, and "@name" is a state that the file stores. By
                default the model's own start, or else all states alike.
            weights: How readily variables flip: `{"A": 2, ("B", "C"): 5, "D/up": 3}`, text such as
                "fast: A, B = 10", or the `Path` of a file.
            phenotypes: Conditions such as "C3a & !IAP", or a mapping of names to them, whose
                long-run probabilities are wanted.
            group_by: Also sum the probabilities of attractors that agree on these variables.
            goal: "components" for the counts of the graph alone; "phenotypes" for those alone.
            chain: "components" for the approximation of Tournier and Chaves.
            engine: Force "explicit", "reached" or "sampling".
            tolerance: The 95% half-width of a sample; 0.005 by default.
            seed: Another sample.
            effort: Multiplies the work that is allowed before an engine is passed over.
            limit: How many attractors a sampled result may list, beyond 131,072.
            at_limit: "keep" for a partial result at the time or memory limit, not an exception.
        """
        return Analysis(self._network, options)

    def attractors(
        self,
        start: Start | None = None,
        *,
        at_limit: Literal["fail", "keep"] = "fail",
        effort: float = 1,
    ) -> AttractorSet:
        """Find all attractors without listing states.

        Args:
            start: Leaves out other values of the inputs. The counts include the attractors that it
                cannot reach, and each attractor says whether it is `reachable`.
            effort: How long to try to decide that; 1 is about a second.
        """
        return AttractorSet(self._network, start, at_limit, effort)

    def course(
        self,
        times: Sequence[float] | Array,
        phenotypes: Phenotypes | None = None,
        *,
        group_by: str | Sequence[str] | None = None,
        **options: Unpack[EngineOptions],
    ) -> Course:
        """Follow the variables and phenotypes through time. `analyze` has the options.

        Args:
            group_by: Also follow the joint states of these variables, as the table `groups`.
        """
        return Course(self._network, times, phenotypes, options, group_by)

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

    def graph(self, start: Start | None = None, *, scope: Scope | None = None) -> Graph:
        """Build the transition graph: of all states or, given a start, of those that it reaches.

        Args:
            scope: "all"; "reached", also from the model's own start; or "enough", for the cheaper.
        """
        if scope == "enough":
            return Graph(call, "ab_graph_cover", self, start_of(self._network, start))
        if scope not in ENGINES:
            raise ArgumentError(f"unknown scope {scope!r}; choose from all, reached, enough")
        return Graph(find_graph, self, start_of(self._network, start), ENGINES[scope])

    def dag(self, start: Start | None = None, *, scope: Scope | None = None) -> Dag:
        """Find the components of the `graph`."""
        return self.graph(start, scope=scope).dag()

    def chain(self, weights: WeightSpec | None = None, kind: ChainKind = "states") -> Chain:
        """The Markov chain on all states, or the paper's approximation on the components."""
        return self.dag().chain(weights, kind)

    def operational(
        self,
        states: Values | None = None,
        *,
        attractor: Values | Attractor | None = None,
        component: int | None = None,
        start: Start | None = None,
        limit: int = LISTED,
    ) -> Operational:
        """The interactions at work in all that some states reach, or in an attractor.

        Args:
            states: A pattern, or values for some variables.
            attractor: An `Attractor`, its pattern, one of its states, or values that it keeps.
            component: A component's number in `interaction_map` or `decision`.
            start: For those two: only the states that it reaches count.
            limit: The most loops, and sets for each variable, to list; 0 for all.
        """
        if sum(way is not None for way in (states, attractor, component)) != 1:
            raise TypeError("give either states or an attractor or a component")
        region = (
            None if states is None else assignments(states),
            None if attractor is None else attractor_name(attractor),
            component_number(component),
        )
        return Operational(find_operational, self, start_of(self._network, start), limit, *region)

    def response(
        self,
        switch: Values,
        *,
        hold: bool = False,
        start: Start | None = None,
        weights: WeightSpec | None = None,
        chain: ChainKind = "states",
        steps: int | None = None,
    ) -> Response:
        """How the outcome of a sudden change depends on how far the network had got.

        Args:
            start: Only the states that it reaches count. By default the model's own, if it has one.
        """
        options = options_of(self, {"start": start, "weights": weights, "chain": chain})
        change = assignments(switch), hold, IN_THE_LIMIT if steps is None else steps
        return Response(call("ab_ask_response", self, options, *change))

    def screen(
        self,
        phenotypes: Phenotypes | None = None,
        perturbations: Iterable[Values] | os.PathLike[str] | None = None,
        *,
        at: float | None = None,
        stored: bool = False,
        targets: Targets = None,
        perturb: Perturb = "both",
        size: int = 1,
        executor: AnyExecutor | None = None,
        checkpoint: FilePath | None = None,
        **options: Unpack[ScreenOptions],
    ) -> Screen:
        """Find how knock-outs and over-expressions change the probability of phenotypes.

        If it is interrupted, the exception's `screen` has the finished rows and can `run()` on.

        Args:
            phenotypes: By default, the outputs that the model's file names.
            at: The time at which to read them; by default, in the long run.
            stored: Screen the mutants that the model's file stores, in place of all.
            perturbations: A list such as `[{"IAP": 0}, "IAP=0,TNF=1"]`, or the `Path` of a file.
                By default, all that `targets`, `perturb` and `size` describe.
            targets: The variables to perturb; by default all that are not fixed.
            perturb: "knock-out", "over-express", "both", or "every-level" of a multi-level one.
            size: The most variables to perturb at once.
            executor: A `concurrent.futures.Executor` or a Dask client to do the work.
            checkpoint: A file whose rows are taken as done, and to which each new one is added.
        """
        check_kind(perturb)
        screen = Screen(self._network, phenotypes, at=at, **options)
        if at is None:
            note_long_run(self._network)
        if perturbations is None and not stored:
            screen.add_all(targets, perturb=perturb, size=size)
        elif targets is None and (perturb, size) == ("both", 1):
            screen.add([] if perturbations is None else perturbations)
        else:
            raise TypeError("give either perturbations or stored, or targets, perturb and size")
        if stored:
            screen.add_stored()
        try:
            screen.run(executor, checkpoint=checkpoint)
        except BaseException as error:
            vars(error)["screen"] = screen
            error.add_note("This exception's .screen has the finished rows; its run() resumes.")
            raise
        return screen

    def interventions(
        self,
        phenotype: str,
        *,
        targets: Targets = None,
        perturb: Perturb = "both",
        size: int = 2,
        oscillating: bool = False,
        start: Start | None = None,
        effort: float = 1,
        at_limit: Literal["fail", "keep"] = "fail",
    ) -> Interventions:
        """Find the smallest perturbations that make a phenotype hold in all that can be reached.

        Args:
            targets: By default, all variables that are neither fixed nor in the phenotype.
            size: The most variables to perturb at once.
            oscillating: Make it keep switching on and off instead, in each of those attractors.
        """
        options = {"phenotypes": phenotype, "start": start, "effort": effort, "at_limit": at_limit}
        return Interventions(self._network, options, targets, perturb, size, oscillating)

    def sweep(
        self,
        cases: Iterable[WeightSpec] | Mapping[Any, WeightSpec],
        /,
        *,
        executor: AnyExecutor | None = None,
        **options: Unpack[Options],
    ) -> Batch:
        """Analyse under each of several weights: a list of them, or a mapping from labels.

        Args:
            executor: A `concurrent.futures.Executor` or a Dask client to do the work.
        """
        return _batch.sweep(self._network, cases, executor, options)

    def analyze_inputs(
        self,
        inputs: str | Sequence[str] | None = None,
        *,
        executor: AnyExecutor | None = None,
        **options: Unpack[Options],
    ) -> Batch:
        """Analyse with the inputs, or some variables, fixed in each combination of their values.

        Args:
            executor: A `concurrent.futures.Executor` or a Dask client to do the work.
        """
        return _batch.over_inputs(self._network, inputs, executor, options)

    def attractor_start(
        self,
        attractor: Values | Attractor,
        changes: Values = "",
        *,
        weights: WeightSpec | None = None,
        effort: float = 1,
    ) -> Handle:
        """A `start` in an attractor of this network, which also suits its mutants.

        Args:
            attractor: An `Attractor`, its pattern, one of its states, or values that it keeps.
            changes: Values that some variables then get.
            weights: Those under which each of its states counts by its share of time.
        """
        options = {"weights": weights, "effort": effort}
        return attractor_start(self._network, attractor_name(attractor), changes, options)

    def successor(self, state: Values) -> str:
        """The state in which every variable has taken its rule's value at once."""
        pattern = Out(len(self._network.variables) + 1)
        return str(call("ab_synchronous_successor", self, assignments(state), pattern))

    def memory_needed(
        self, goal: Literal["probabilities", "components"] = "probabilities"
    ) -> float:
        """The least bytes that enumerating all states takes; infinity if they are too many."""
        return float(call("ab_explicit_memory", self, goal))
