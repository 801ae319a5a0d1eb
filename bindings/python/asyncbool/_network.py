"""Networks: reading and writing them, and the questions that start from one."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from _asyncbool_core.display import Shown
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import nx, pd
from _asyncbool_core.native import (
    NULL,
    Array,
    FilePath,
    Handle,
    Out,
    Pointer,
    call,
    each,
    get,
    read_bytes,
)

from . import _batch, _builder, _wiring_plot
from ._analysis import Analysis, Course
from ._arguments import (
    ChainKind,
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
    weight_table,
)
from ._attractors import Attractor, AttractorSet
from ._batch import Batch
from ._chain import IN_THE_LIMIT, Chain, Response
from ._executor import AnyExecutor
from ._export import Diagram, DiagramFormat, interaction_graph
from ._graph import Dag, Graph, Scope
from ._naming import Naming, digit_values
from ._operational import LISTED, Operational
from ._questions import Questions, attractor_name, component_number
from ._result import Result
from ._screen import Interventions, Perturb, Screen, Targets, check_kind, note_long_run

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIGNS_AND_EFFECTS = {
    "none": ("0", "none"),
    "positive": ("+", "activates"),
    "negative": ("-", "inhibits"),
    "both": ("+-", "dual"),
    "rate": ("0", "rate"),
    "unknown": ("?", "unknown"),
}


ENGINES = {None: "auto", "all": "explicit", "reached": "reached"}


def _find_graph(network: Network, start: Handle | None, engine: str) -> Pointer:
    return call("ab_graph_find", network, options_of(network, {"start": start, "engine": engine}))


def _find_operational(
    network: Network, start: Handle | None, limit: int, *region: object
) -> Pointer:
    options = options_of(network, {"start": start}, row_limit=limit)
    return call(
        "ab_operational_find", network, options, *(NULL if r is None else r for r in region)
    )


def _format(name: str | None) -> str:
    return "auto" if name is None else str(call("ab_format_lookup", name))


def _sized(data: str | bytes) -> tuple[bytes, int]:
    if not isinstance(data, str | bytes):
        raise TypeError(f"expected text or bytes, not {type(data).__name__}")
    content = data.encode("utf-8", "surrogateescape") if isinstance(data, str) else data
    return content, len(content)


def _parameters(values: str | Mapping[str, float] | None) -> str:
    return "" if values is None else assignments(values)


def _parse(data: str | bytes, format: str) -> Pointer:
    return call("ab_network_parse", *_sized(data), format)


def _snapshot(network: Handle | Pointer) -> bytes:
    return read_bytes(call("ab_network_write", network, "snapshot"))


def _convert(model: Any) -> Pointer:
    """Other packages are recognised without importing them."""
    packages = {kind.__module__ for kind in type(model).__mro__}
    if isinstance(model, Network):
        return model._pointer
    if "colomoto.minibn" in packages:
        return _builder.from_minibn(model)
    if "biodivine_aeon" in packages and hasattr(model, "to_aeon"):
        return _builder.from_aeon(model) or _parse(model.to_aeon(), "aeon")
    if isinstance(model, Mapping):
        return _builder.from_rules(model)
    raise TypeError(
        f"cannot make a network from {type(model).__name__}; give a mapping of rules, or a network "
        "of AEON.py or minibn. For a file use load(), and for text parse()"
    )


class Network(Shown, Questions):
    """A Boolean network, which never changes.

    Make one by `load`, `parse` or a `Builder`; from a mapping of rules, as in
    `Network({"a": "!b", "b": "!a"})`; or from a network of AEON.py or minibn.

    A *pattern* has one of 0, 1 and * for each of `variables`. A multi-level variable p53 appears
    there as p53_b1, p53_b2 and so on, which mean "at least 1" and "at least 2".
    """

    def __init__(self, model: Mapping[str, str | bool | int] | Any) -> None:
        super().__init__(_convert, model)

    @classmethod
    def _from(cls, make: Callable[..., Pointer], *arguments: object) -> Self:
        network = cls.__new__(cls)
        Handle.__init__(network, make, *arguments)
        return network

    @classmethod
    def _copy(cls, network: Pointer) -> Self:
        return cls._from(_parse, _snapshot(network), "snapshot")

    def __reduce__(self) -> tuple[Any, ...]:
        return parse, (_snapshot(self), "snapshot")

    def _each(self, name: str) -> list[Any]:
        return each(name, self, count=get("ab_network_variable_count", self))

    @functools.cached_property
    def _variables(self) -> tuple[str, ...]:
        return tuple(self._each("ab_network_variable_name"))

    @property
    def variables(self) -> tuple[str, ...]:
        """The names, in the order of a pattern's digits."""
        return self._variables

    def _index(self) -> pd.Index[str]:
        return pd.Index(self.variables, name="variable")

    @property
    def inputs(self) -> tuple[str, ...]:
        """The variables that keep their value and are not fixed; a multi-level one appears once."""
        columns = ("ab_network_species_name", "ab_network_is_input", "ab_network_fixed_value")
        rows = zip(*map(self._each, columns), strict=True)
        return tuple({name: None for name, is_input, fixed in rows if is_input and fixed < 0})

    @property
    def fixed(self) -> dict[str, int]:
        """The value of each fixed variable."""
        pairs = zip(self.variables, self._each("ab_network_fixed_value"), strict=True)
        return {name: value for name, value in pairs if value >= 0}

    @property
    def has_rates(self) -> bool:
        """Whether the model gives any flip a rate other than 1."""
        return bool(get("ab_network_has_rates", self))

    @property
    def has_start(self) -> bool:
        """Whether the model declares start values, which are then the default start."""
        return bool(get("ab_network_has_start", self))

    @property
    def time_tick(self) -> float | None:
        """How long every flip takes in a model of discrete time; None if time is continuous."""
        return float(get("ab_network_time_tick", self)) or None

    @property
    def max_time(self) -> float | None:
        """The time at which the model's file ends a run; None if it gives none."""
        return float(get("ab_network_max_time", self)) or None

    @property
    def rules(self) -> str:
        """The rules, for people to read: on each line a variable, a comma and its rule."""
        text = read_bytes(call("ab_network_write_rules", self)).decode("utf-8", "replace")
        pairs = zip(self.variables, text.split("\n"), strict=False)
        return "".join(f"{name}, {rule}\n" for name, rule in pairs)

    def index(self, name: str) -> int:
        """A variable's place in a pattern, by its name, species name or display name."""
        return int(call("ab_network_lookup", self, name))

    def to_frame(self) -> pd.DataFrame:
        """Each variable's other names and levels, whether it is an input, and its fixed value."""
        columns = {
            "species": self._each("ab_network_species_name"),
            "display_name": self._each("ab_network_display_name"),
            "label": self._each("ab_network_label"),
            "threshold": self._each("ab_network_threshold"),
            "max_level": self._each("ab_network_max_level"),
            "input": [bool(flag) for flag in self._each("ab_network_is_input")],
        }
        frame = pd.DataFrame(columns, index=self._index())
        return frame.assign(fixed=pd.Series(self.fixed, dtype="Int64"))

    def interactions(self) -> pd.DataFrame:
        """Each regulation's `source`, `target`, `sign` and `effect`, as the rules really behave."""
        wiring, names = call("ab_wiring_find", self), self._each("ab_network_species_name")
        rows = []
        for i in range(get("ab_wiring_count", wiring)):
            ends = [names[get(end, wiring, i)] for end in ("ab_wiring_source", "ab_wiring_target")]
            rows.append([*ends, *SIGNS_AND_EFFECTS[get("ab_wiring_sign", wiring, i)]])
        return pd.DataFrame(rows, columns=["source", "target", "sign", "effect"])

    def to_networkx(self) -> nx.DiGraph[str]:
        """The wiring diagram. Each edge has its `sign` and `effect`."""
        return interaction_graph(self._each("ab_network_species_name"), self.interactions())

    def diagram(
        self, format: DiagramFormat = "dot", *, marking: Operational | None = None
    ) -> Diagram:
        """The wiring diagram for other programs, with the edges of an operational graph marked."""
        if not isinstance(marking, Operational | None):
            raise TypeError(f"marking must be an Operational, not {type(marking).__name__}")
        return Diagram(call, "ab_diagram_of_interactions", self, marking, format)

    def plot(
        self, ax: Axes | None = None, *, colour: str | Attractor | Result | None = None
    ) -> Axes:
        """Draw the wiring diagram: arrows activate, and bars inhibit.

        The layout is that of the model's file, or else that of Graphviz if it is installed.

        Args:
            colour: A state or pattern, an `Attractor`, or the result of `activity`.
        """
        naming, edges = Naming(network=self._pointer), self.interactions()
        nodes = naming.species()
        if colour is not None:
            levels = naming.levels(self._shares(colour)).iloc[0].to_numpy()
            nodes = nodes.assign(shade=levels / nodes["max_level"].to_numpy())
        is_input = edges["source"].isin(self.inputs) & (edges["source"] == edges["target"])
        return _wiring_plot.draw(nodes, edges[~is_input], ax)

    def _shares(self, colour: str | Attractor | Result) -> Array:
        if isinstance(colour, str):
            if len(colour) != len(self.variables) or set(colour) - set("01*"):
                raise ArgumentError(
                    f"a pattern has one of 0, 1 and * for each of {len(self.variables)} variables"
                )
            return digit_values([colour], len(colour))
        if getattr(colour, "variables", None) != self.variables:
            raise ArgumentError(
                "colour takes a pattern, or an attractor or activity of this network"
            )
        if isinstance(colour, Attractor):
            return self._shares(colour.pattern)
        if "overall" not in colour.tables:
            raise ArgumentError("of results, colour takes that of activity()")
        return colour.tables["overall"]["variables"]

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write a model file, by default in the format of its extension. Warns of what is lost."""
        call("ab_network_save", self, path, _format(format))

    def to_bytes(self, format: str = "snapshot") -> bytes:
        """The content of a model file. A snapshot keeps everything."""
        return read_bytes(call("ab_network_write", self, _format(format)))

    def to_text(self, format: str = "bnet") -> str:
        """A model file as text: "bnet", "sbml", "aeon", or MaBoSS's "bnd" and "cfg"."""
        return self.to_bytes(format).decode("utf-8", "surrogateescape")

    def fix(self, values: Values = "", /, **more: int) -> Network:
        """A network with some variables held at a value or level, as in `fix(IAP=0, p53=2)`.

        Text may also hold a range, "p53=0..1", or "@name" for a mutant that the file stores.
        """
        text = ",".join(filter(None, [assignments(values), assignments(more)]))
        return Network._from(call, "ab_network_fix", self, text)

    def replace_rule(self, name: str, rule: str) -> Network:
        """A network in which one variable has another rule, such as "B & !C", at the same rates.

        For a multi-level variable, name a part such as p53_b2.
        """
        return Network._from(call, "ab_network_replace_rule", self, name, rule)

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
        return attractor_start(self, attractor_name(attractor), changes, options)

    def prioritize(self, *classes: str | Iterable[str]) -> Network:
        """A network in which a variable flips only while none of an earlier class can.

        Args:
            classes: The earliest first, each as text such as "A,B/up" or as a list of names. The
                variables in none come last. "@name" takes a set that a .zginml file stores. They
                replace any classes that the network had.
        """
        texts = [names if isinstance(names, str) else ",".join(names) for names in classes]
        return Network._from(call, "ab_network_prioritize", self, texts, len(texts))

    @property
    def priorities(self) -> list[list[str]]:
        """The priority classes, the earliest first, as `prioritize` takes them."""
        classes: dict[int, list[str]] = {}
        for index, name in enumerate(self.variables):
            up, down = (get("ab_network_priority", self, index, way) for way in ("up", "down"))
            flips = [(up, name)] if up == down else [(up, f"{name}/up"), (down, f"{name}/down")]
            for number, flip in flips:
                classes.setdefault(number, []).append(flip)
        return [classes[number] for number in sorted(classes) if number > 0]

    def weights(self, weights: WeightSpec = "") -> pd.DataFrame:
        """Each variable's weight and class, up and down, as `weights=` would be understood."""
        return weight_table(self, weights)

    def successor(self, state: Values) -> str:
        """The state in which every variable has taken its rule's value at once."""
        pattern = Out(len(self.variables) + 1)
        return str(call("ab_synchronous_successor", self, assignments(state), pattern))

    def memory_needed(
        self, goal: Literal["probabilities", "components"] = "probabilities"
    ) -> float:
        """The least bytes that enumerating all states takes; infinity if they are too many."""
        return float(call("ab_explicit_memory", self, goal))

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
        return Analysis(self, options)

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
        return AttractorSet(self, start, at_limit, effort)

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
        return Course(self, times, phenotypes, options, group_by)

    def graph(self, start: Start | None = None, *, scope: Scope | None = None) -> Graph:
        """Build the transition graph: of all states or, given a start, of those that it reaches.

        Args:
            scope: "all"; "reached", also from the model's own start; or "enough", for the cheaper.
        """
        if scope == "enough":
            return Graph(call, "ab_graph_cover", self, start_of(self, start))
        if scope not in ENGINES:
            raise ArgumentError(f"unknown scope {scope!r}; choose from all, reached, enough")
        return Graph(_find_graph, self, start_of(self, start), ENGINES[scope])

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
        return Operational(_find_operational, self, start_of(self, start), limit, *region)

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
        screen = Screen(self, phenotypes, at=at, **options)
        if at is None:
            note_long_run(self)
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
        return Interventions(self, options, targets, perturb, size, oscillating)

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
        return _batch.sweep(self, cases, executor, options)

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
        return _batch.over_inputs(self, inputs, executor, options)

    def _figures(self) -> dict[str, object]:
        return {
            "variables": len(self.variables),
            "inputs": " ".join(self.inputs) or None,
            "fixed": " ".join(f"{name}={value}" for name, value in self.fixed.items()) or None,
            "priority classes": len(self.priorities) or None,
            "own rates": self.has_rates or None,
            "own start": self.has_start or None,
            "time tick": self.time_tick,
        }


def load(
    source: FilePath | Any,
    format: str | None = None,
    *,
    config: FilePath | Iterable[FilePath] | None = None,
    parameters: str | Mapping[str, float] | None = None,
) -> Network:
    """Read a model file: .bnet, SBML-qual, GINML, .aeon, BooleanNet, SIF or MaBoSS.

    Args:
        source: The path. A network of AEON.py or minibn is converted.
        format: Such as "bnet" or "sbml"; by default, from the extension or else the content.
        config: A MaBoSS model's .cfg file, or several of which later ones override earlier ones.
            By default, the one beside the model.
        parameters: Other values for a MaBoSS model's parameters, such as `{"u_p53": 2}`.
    """
    if config is not None or parameters is not None:
        if isinstance(config, str | bytes | os.PathLike):
            config = [config]
        paths = None if config is None else list(config)
        given = paths, len(paths or []), _parameters(parameters)
        return Network._from(call, "ab_network_load_maboss_with", source, *given)
    if isinstance(source, str | bytes | os.PathLike):
        return Network._from(call, "ab_network_load", source, _format(format))
    return Network(source)


def parse(
    content: str | bytes,
    format: str | None = None,
    *,
    config: str | bytes | None = None,
    parameters: str | Mapping[str, float] | None = None,
) -> Network:
    """Read a model from the content of a file, and for MaBoSS that of its .cfg file."""
    if config is not None or parameters is not None:
        given = *_sized(content), *_sized(config or ""), _parameters(parameters)
        return Network._from(call, "ab_network_parse_maboss_with", *given)
    return Network._from(_parse, content, _format(format))
