"""The attractors, basins and probabilities of a .bnet file, as one would find them with SciPy.

scipy_analysis.py MODEL
"""

import importlib
import json
import re
import sys
from pathlib import Path
from typing import Any

np = importlib.import_module("numpy")
sparse = importlib.import_module("scipy.sparse")
csgraph = importlib.import_module("scipy.sparse.csgraph")
linalg = importlib.import_module("scipy.sparse.linalg")

WORD = re.compile(r"\w+")
CONSTANTS = {"0": np.False_, "false": np.False_, "1": np.True_, "true": np.True_}
# Plain steps settle the acyclic part, on which BiCGSTAB alone breaks down.
PLAIN_STEPS, RESTARTS, RESIDUAL = 200, 20, 1e-12


def read(path: Path) -> dict[str, str]:
    """The rules in their order, and then those of the inputs, which keep their values."""
    lines = (line.partition("#")[0].partition(",") for line in path.read_text().splitlines())
    rules = {name.strip(): rule.strip() for name, _, rule in lines if rule and name != "targets"}
    inputs = set(WORD.findall(" ".join(rules.values()))) - set(rules) - set(CONSTANTS)
    return rules | {name: name for name in sorted(inputs)}


def state_graph(rules: dict[str, str]) -> Any:
    states = np.arange(2 ** len(rules), dtype=np.int32)
    columns = {name: states & (1 << bit) != 0 for bit, name in enumerate(rules)}
    tails, heads = [], []
    for bit, (name, rule) in enumerate(rules.items()):
        expression = WORD.sub(r"of['\g<0>']", rule.replace("!", "~"))
        tails.append(states[eval(expression, {"of": CONSTANTS | columns}) != columns[name]])
        heads.append(tails[-1] ^ (1 << bit))
    edges = np.concatenate(tails), np.concatenate(heads)
    return sparse.coo_array((np.ones(len(edges[0])), edges), shape=(len(states), len(states)))


def visits_from_all(graph: Any, transient: Any) -> Any:
    """The expected visits to each state from a uniform start, until an attractor is entered."""
    count = len(transient)
    shares = transient[graph.row] / np.bincount(graph.row, minlength=count)[graph.row]
    inflow = sparse.csr_array((shares, (graph.col, graph.row)), shape=graph.shape)
    system = linalg.LinearOperator(graph.shape, lambda x: x - inflow @ x, dtype=float)
    visits = start = np.full(count, 1 / count)
    for _ in range(PLAIN_STEPS):
        visits = inflow @ visits + start
    for _ in range(RESTARTS):
        missing = start - system @ visits
        if (size := np.linalg.norm(missing, 1)) < RESIDUAL:
            return visits
        visits = visits + size * linalg.bicgstab(system, missing / size, maxiter=500)[0]
    raise ArithmeticError("BiCGSTAB does not converge")


def pattern(states: Any, width: int) -> str:
    on_in_all, on_in_any = np.bitwise_and.reduce(states), np.bitwise_or.reduce(states)
    return "".join("0*1"[(on_in_all >> bit & 1) + (on_in_any >> bit & 1)] for bit in range(width))


def analyse(rules: dict[str, str]) -> dict[str, Any]:
    graph = state_graph(rules)
    count, labels = csgraph.connected_components(graph.tocsr(), connection="strong")
    tails, heads = labels[graph.row], labels[graph.col]
    tails, heads = tails[between := tails != heads], heads[between]
    backwards = sparse.csr_array((np.ones(len(tails)), (heads, tails)), shape=(count, count))
    has_exit = np.bincount(tails, minlength=count) > 0
    sizes, transient = np.bincount(labels), has_exit[labels]
    visits = visits_from_all(graph, transient)

    ends = np.flatnonzero(~has_exit)
    basins = [csgraph.breadth_first_order(backwards, end, True, False) for end in ends]
    decided = np.bincount(np.concatenate(basins)) == 1
    recurrent = np.flatnonzero(~transient)
    members = np.split(recurrent[np.argsort(labels[recurrent])], np.cumsum(sizes[ends])[:-1])
    attractors = [
        {
            "pattern": pattern(states, len(rules)),
            "states": len(states),
            "weak_basin": int(sizes[basin].sum()),
            "strong_basin": int(sizes[basin] @ decided[basin]),
            "probability": visits[states].sum(),
        }
        for states, basin in zip(members, basins, strict=True)
    ]
    return {"attractors": attractors, "expected_steps": visits[transient].sum()}


print(json.dumps(analyse(read(Path(sys.argv[1])))))
