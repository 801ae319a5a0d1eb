"""Usage: attractor_peers.py aeon|biobalm|basins MODEL SECONDS [STATES]

Times one peer after the model is read. It prints nothing if the seconds do not suffice.
STATES is a JSON list with a state of each attractor, as {variable: value}.
"""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

import biodivine_aeon as aeon  # type: ignore[import-not-found]


def load(path: str) -> Any:
    """AEON takes an input without a rule for a parameter, so give each one the identity."""
    network = aeon.BooleanNetwork.from_file(path)
    for name in network.input_names():
        network.ensure_regulation(f"{name} -> {name}")
        network.set_update_function(name, name)
    return network.infer_valid_graph()


def timed(seconds: float, work: Callable[[], Any]) -> None:
    """The work runs in a child, because no Python handler can interrupt native code."""
    if os.fork() == 0:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        start = time.perf_counter()
        result = work()
        print(json.dumps({"seconds": time.perf_counter() - start, "result": result}), flush=True)
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) not in (0, -signal.SIGALRM):
        sys.exit("the peer failed")


def with_aeon(network: Any) -> list[int]:
    sizes = [a.cardinality() for a in aeon.Attractors.attractors(aeon.AsynchronousGraph(network))]
    return [len(sizes), sizes.count(1), sum(sizes)]


def with_biobalm(network: Any, diagram_type: Any) -> list[int] | None:
    """It finds one state of each attractor, and is not asked for their sizes."""
    try:
        diagram = diagram_type(network)
        diagram.build()
        return [sum(map(len, diagram.expanded_attractor_seeds().values()))]
    except RuntimeError:  # one of its limits
        return None


def basins(graph: Any, attractors: list[Any]) -> list[list[int]]:
    weak = [aeon.Reachability.backward_superset(graph, attractor) for attractor in attractors]
    return [
        [w.cardinality(), aeon.Reachability.forward_subset(graph, w).cardinality()] for w in weak
    ]


def main() -> None:
    peer, path, seconds = sys.argv[1], sys.argv[2], float(sys.argv[3])
    network = load(path)
    if peer == "aeon":
        timed(seconds, lambda: with_aeon(network))
    elif peer == "biobalm":
        from biobalm import SuccessionDiagram  # type: ignore[import-not-found]

        timed(seconds, lambda: with_biobalm(network, SuccessionDiagram))
    else:
        graph = aeon.AsynchronousGraph(network)
        states = [graph.mk_subspace(state) for state in json.loads(sys.argv[4])]
        attractors = [aeon.Reachability.forward_superset(graph, state) for state in states]
        timed(seconds, lambda: basins(graph, attractors))


if __name__ == "__main__":
    main()
