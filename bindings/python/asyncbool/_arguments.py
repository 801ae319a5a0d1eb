"""Python's ways to give values, starts, weights and options, in the forms that C takes."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import numpy as np

from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import Array, Handle, Pointer, call, get, words

if TYPE_CHECKING:
    from ._attractors import Attractor
    from ._network import Network

Values = str | Mapping[str, int]
Start: TypeAlias = (
    "str | Mapping[str, float] | Sequence[str | tuple[str, float]] | Sequence[float] | Array"
    " | Attractor | Handle"
)
WeightSpec = str | os.PathLike[str] | Mapping[str, float] | Mapping[tuple[str, ...], float]
Phenotypes = str | Sequence[str] | Mapping[str, str]
ChainKind = Literal["states", "components"]
Clock = Literal["steps", "time"]


def _quoted(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a variable's name must be text, not {type(name).__name__}")
    return f"'{name}'" if '"' in name else f'"{name}"'


def _number(name: object, value: Any) -> str:
    if not isinstance(value, numbers.Real | np.bool_):
        raise TypeError(f"the value of {name!r} must be a number, not {type(value).__name__}")
    return f"{float(value):.17g}"


def assignments(values: Any) -> str:
    """Text as it is, and a mapping or a Series as "A=1,B=0"."""
    if isinstance(values, str):
        return values
    if not hasattr(values, "items"):
        raise TypeError(f"expected text or a mapping of names, not {type(values).__name__}")
    return ",".join(f"{_quoted(name)}={_number(name, value)}" for name, value in values.items())


def vector(values: Any, what: str, length: int | None = None) -> Array:
    array = np.array(values, dtype=float)
    if array.ndim != 1 or length not in (None, len(array)):
        expected = "a list of" if length is None else length
        raise ArgumentError(f"{what} must be {expected} numbers, but has the shape {array.shape}")
    return array


def names_of(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def name_list(names: str | Iterable[str]) -> str:
    return names if isinstance(names, str) else ",".join(map(_quoted, names))


def named_conditions(phenotypes: Phenotypes | None) -> dict[str, str]:
    """A condition without a name is its own."""
    if isinstance(phenotypes, Mapping):
        return dict(phenotypes)
    return {} if phenotypes is None else {text: text for text in names_of(phenotypes)}


def _settle(network: Network, attractor: str, changes: str, options: Any) -> Pointer:
    return call(
        "ab_start_from_attractor", network, options_of(network, options), attractor, changes
    )


def attractor_start(network: Network, attractor: str, changes: Values, options: Any) -> Handle:
    own = type(network)(network)  # which stays open if the user closes theirs
    return Handle(_settle, own, attractor, assignments(changes), portable(network, options))


def _start_in(network: Network, attractor: Attractor, weights: Any) -> Handle:
    if attractor.variables != network.variables:
        raise ArgumentError("the attractor belongs to another network")
    if not attractor.oscillating:
        return Handle(call, "ab_start_parse", network, attractor.pattern)
    if any(attractor.values[name] != value for name, value in network.fixed.items()):
        raise ArgumentError(
            "this oscillation is not one of this mutant; "
            "give start=original.attractor_start(attractor)"
        )
    return attractor_start(network, attractor.state or attractor.pattern, "", {"weights": weights})


def start_of(network: Network, start: Any, weights: Any = None) -> Handle | None:
    if start is None or isinstance(start, Handle):
        return start
    if hasattr(start, "oscillating"):
        return _start_in(network, start, weights)
    if isinstance(start, str) or hasattr(start, "items"):
        return Handle(call, "ab_start_parse", network, assignments(start))
    entries = list(start)
    if not any(isinstance(entry, str | tuple) for entry in entries):
        probabilities = vector(entries, "a start", len(network.variables))
        return Handle(call, "ab_start_from_probabilities", network, probabilities)
    pairs = [entry if isinstance(entry, tuple) else (entry, 1) for entry in entries]
    patterns = [pattern for pattern, _ in pairs]
    weights = vector([weight for _, weight in pairs], "the weights of a start")
    return Handle(call, "ab_start_from_patterns", network, patterns, weights, len(pairs))


def _make_weights(network: Network, text: str | os.PathLike[str]) -> Pointer:
    weights = call("ab_weights_new", network)
    call("ab_weights_parse" if isinstance(text, str) else "ab_weights_load", weights, text)
    return weights


def weights_text(weights: Any) -> str | os.PathLike[str]:
    if isinstance(weights, str | os.PathLike):
        return weights
    if not hasattr(weights, "items"):
        raise TypeError(f"weights must be text, a Path or a mapping, not {type(weights).__name__}")
    return "\n".join(
        ",".join(map(_quoted, key if isinstance(key, tuple) else [key])) + f"={_number(key, value)}"
        for key, value in weights.items()
    )


def _self_contained(network: Network, spec: WeightSpec) -> str:
    """Weights as text, which needs no file where a pickle of them goes."""
    if isinstance(text := weights_text(spec), str):
        return text
    loaded, flips = _make_weights(network, text), words("ab_flip")
    places = [(v, name, flip) for v, name in enumerate(network.variables) for flip in flips]
    weights = {f"{name}/{flip}": get("ab_weights_get", loaded, v, flip) for v, name, flip in places}
    return _self_contained(network, weights)


def weights_of(network: Network, spec: WeightSpec | None) -> Handle | None:
    return None if spec is None else Handle(_make_weights, network, _self_contained(network, spec))


def weight_table(network: Network, spec: WeightSpec) -> pd.DataFrame:
    weights, columns = _make_weights(network, weights_text(spec)), {}
    variables = range(len(network.variables))
    for flip in words("ab_flip"):
        columns[flip] = [get("ab_weights_get", weights, v, flip) for v in variables]
    for flip in words("ab_flip"):
        classes = (get("ab_weights_class", weights, v, flip) for v in variables)
        columns[f"{flip}_class"] = [get("ab_weights_class_name", weights, k) for k in classes]
    return pd.DataFrame(columns, index=network._index())


class EngineOptions(TypedDict, total=False):
    """What every job that chooses an engine takes. `Network.analyze` explains each."""

    start: Start | None
    weights: WeightSpec | None
    engine: Literal["auto", "explicit", "reached", "sampling"]
    tolerance: float
    seed: int
    effort: float


class ScreenOptions(EngineOptions, total=False):
    """What a screen takes. `Network.analyze` explains each."""

    chain: ChainKind


class ChainOptions(ScreenOptions, total=False):
    """What a question to the chain takes. `Network.analyze` explains each."""

    at_limit: Literal["fail", "keep"]


class Options(ChainOptions, total=False):
    """What an analysis takes. `Network.analyze` explains each."""

    goal: Literal["probabilities", "components", "phenotypes"]
    phenotypes: Phenotypes | None
    group_by: str | Sequence[str]
    limit: int


def options_of(
    network: Any, given: Mapping[str, Any], allowed: Any = Options, **own: Any
) -> Pointer:
    """The user's options, which must be among those `allowed`, and the caller's `own`."""
    options = call("ab_options_new")
    for name in given.keys() - allowed.__optional_keys__:
        known = ", ".join(sorted(allowed.__optional_keys__))
        raise TypeError(f"unknown option {name!r}; choose from {known}")
    for name, value in {**given, **own}.items():
        if value is None:
            continue
        if name == "start":
            get("ab_options_set_start", options, start_of(network, value, given.get("weights")))
        elif name == "weights":
            get("ab_options_set_weights", options, weights_of(network, value))
        elif name == "limit":
            get("ab_options_set_list_limit", options, value)
        elif name == "group_by":
            call("ab_options_set_grouping", options, name_list(value))
        elif name == "phenotypes":
            for label, condition in named_conditions(value).items():
                call("ab_options_add_phenotype", options, None, str(label), condition)
        else:
            get(f"ab_options_set_{name}", options, value)
    return options


def portable(network: Network, options: Any, allowed: Any = Options) -> Any:
    """Checks options here, not once on each worker, and reads a file that workers may not see."""
    options_of(network, options, allowed)
    if (weights := options.get("weights")) is None:
        return options
    return options | {"weights": _self_contained(network, weights)}
