"""Usage: aeon_reach.py MODEL SECONDS START [GOAL]

Times a shortest path, or else the count of states in reach, after the model is read. The result
also has the seconds of the search alone. It prints nothing if the seconds do not suffice.
"""

import sys
import time
from typing import Any

import biodivine_aeon as aeon  # type: ignore[import-not-found]
from attractor_peers import load, timed


def subspace(graph: Any, text: str) -> Any:
    pairs = (setting.split("=") for setting in text.split(","))
    return graph.mk_subspace({name: value == "1" for name, value in pairs})


def shortest_path(graph: Any, start: Any, goal: Any) -> int | str:
    layers, seen = [start], start
    while layers[-1].intersect(goal).is_empty():
        layers.append(graph.post(layers[-1]).minus(seen))
        if layers[-1].is_empty():
            return "none"
        seen = seen.union(layers[-1])
    path = [layers.pop().intersect(goal).pick_vertex()]
    while layers:
        path.append(graph.pre(path[-1]).intersect(layers.pop()).pick_vertex())
    return len(path) - 1


def answer(network: Any, start: str, goal: str | None = None) -> tuple[int | str, float]:
    graph = aeon.AsynchronousGraph(network)
    began, first = time.perf_counter(), subspace(graph, start)
    if goal is None:
        result: int | str = int(aeon.Reachability.forward_superset(graph, first).cardinality())
    else:
        result = shortest_path(graph, first, subspace(graph, goal))
    return result, time.perf_counter() - began


def main() -> None:
    path, seconds, *question = sys.argv[1:]
    network = load(path)
    timed(float(seconds), lambda: answer(network, *question))


main()
