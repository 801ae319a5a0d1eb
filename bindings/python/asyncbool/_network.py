"""Networks: reading, describing, changing and writing them."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

from _asyncbool_core.display import Shown
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import nx, pd
from _asyncbool_core.native import (
    Array,
    FilePath,
    Handle,
    Pointer,
    call,
    each,
    get,
    read_bytes,
)

from . import _builder, _wiring_plot
from ._arguments import (
    Values,
    WeightSpec,
    assignments,
    weight_table,
)
from ._attractors import Attractor
from ._export import Diagram, DiagramFormat, interaction_graph
from ._naming import Naming, digit_values
from ._operational import Operational
from ._questions import Questions
from ._result import Result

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
