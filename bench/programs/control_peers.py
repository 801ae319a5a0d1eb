"""Usage: control_peers.py aeon|bonesis MODEL VARIABLE SIZE SECONDS

Times one peer's search for the minimal interventions that keep a variable on, after the model is
read. It prints nothing if the seconds do not suffice.
"""

import contextlib
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import biodivine_aeon as aeon  # type: ignore[import-not-found]
from attractor_peers import load, timed

Holds = frozenset[tuple[str, int]]


def as_lists(found: Iterable[Mapping[str, Any]]) -> list[list[str]]:
    """The minimal ones, each sorted. AEON.py also lists those that contain another."""
    sets = {frozenset((name, int(value)) for name, value in one.items()) for one in found}
    minimal: list[Holds] = []
    for holds in sorted(sets, key=len):
        if not any(smaller <= holds for smaller in minimal):
            minimal.append(holds)
    return sorted(sorted(f"{name}={value}" for name, value in holds) for holds in minimal)


def with_aeon(network: Any, variable: str, size: int) -> Callable[[], Any]:
    def find() -> Any:
        targets = [name for name in network.variable_names() if name != variable]
        graph = aeon.AsynchronousPerturbationGraph(network, targets)
        phenotype = graph.mk_subspace_vertices({variable: True})
        found = aeon.Control.phenotype_permanent(graph, phenotype, "forbidden", size)
        return as_lists(one.perturbed_named_dict() for one in found.perturbations())

    return find


def with_bonesis(network: Any, variable: str, size: int) -> Callable[[], Any]:
    from bonesis import BooleanNetwork  # type: ignore[import-not-found]
    from bonesis.reprogramming import trapspace_reprogramming  # type: ignore[import-not-found]

    rules = {
        name: str(network.get_update_function(name)).replace("true", "1").replace("false", "0")
        for name in network.variable_names()
    }
    model = BooleanNetwork(rules)

    def find() -> Any:
        with contextlib.redirect_stdout(sys.stderr):  # where it reports its progress
            return as_lists(trapspace_reprogramming(model, {variable: 1}, size, exclude=[variable]))

    return find


def main() -> None:
    peer, path, variable, size, seconds = sys.argv[1:]
    prepare = {"aeon": with_aeon, "bonesis": with_bonesis}[peer]
    timed(float(seconds), prepare(load(path), variable, int(size)))


main()
