"""Usage: trap_space_peers.py aeon|biobalm|mpbn KIND MODEL SECONDS

KIND is minimal, maximal, fixed, succession or attractors.
Times one peer's count after the model is read. It prints nothing if the seconds do not suffice.
"""

import sys
from collections.abc import Callable
from typing import Any

import biodivine_aeon as aeon  # type: ignore[import-not-found]
from attractor_peers import load, timed
from attractor_peers import with_biobalm as attractor_totals


def with_aeon(network: Any, kind: str) -> Callable[[], int]:
    def fixed() -> int:
        return int(aeon.FixedPoints.symbolic(aeon.AsynchronousGraph(network)).cardinality())

    def minimal() -> int:
        context = aeon.SymbolicSpaceContext(network)
        graph = aeon.AsynchronousGraph(network, context)
        return int(aeon.TrapSpaces.minimal_symbolic(context, graph).cardinality())

    return {"fixed": fixed, "minimal": minimal}[kind]


def with_biobalm(network: Any, kind: str) -> Callable[[], int | None]:
    from biobalm import SuccessionDiagram  # type: ignore[import-not-found]
    from biobalm.trappist_core import trappist  # type: ignore[import-not-found]

    def nodes() -> int:
        diagram = SuccessionDiagram(network)
        diagram.expand_bfs()
        return len(diagram)

    def attractors() -> int | None:
        totals = attractor_totals(network, SuccessionDiagram)
        return totals[0] if totals else None

    if kind in ("succession", "attractors"):
        return nodes if kind == "succession" else attractors
    return lambda: len(trappist(network, problem=kind[:3], optimize_source_variables=[]))


def with_mpbn(network: Any, _kind: str) -> Callable[[], int]:
    from mpbn import MPBooleanNetwork  # type: ignore[import-not-found]

    rules = {
        name: str(network.get_update_function(name)).replace("true", "1").replace("false", "0")
        for name in network.variable_names()
    }
    model = MPBooleanNetwork(rules)
    return lambda: int(model.count_minimal_trapspaces())


def main() -> None:
    peer, kind, path, seconds = sys.argv[1:]
    prepare = {"aeon": with_aeon, "biobalm": with_biobalm, "mpbn": with_mpbn}[peer]
    timed(float(seconds), prepare(load(path), kind))


main()
