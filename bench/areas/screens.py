"""Single-knock-out screens against a loop over MaBoSS."""

import math
import re

from harness import ASYNCBOOL, ROOT, WORK, Bench, Model, Ratio, agree

from areas.sampling import AGREEMENT, chosen

# MaBoSS runs about this many knock-outs, evenly spaced, and its time is scaled to all of them.
PEER_ROWS = 3


def output(model: Model) -> str:
    """The variable with the most others upstream; of several, the last."""
    lines = (line.partition(",") for line in model.path.read_text().splitlines()[1:])
    regulators = {name.strip(): set(re.findall(r"\w+", rule)) for name, _, rule in lines if rule}

    def upstream(name: str) -> int:
        seen, frontier = {name}, {name}
        while frontier:
            frontier = set().union(*(regulators.get(n, set()) for n in frontier)) - seen
            seen |= frontier
        return len(seen)

    return max(reversed(regulators), key=upstream)


def command(model: Model) -> list[object]:
    return [ASYNCBOOL, "screen", model.path, "--phenotype", output(model), "--threads=1", "--json"]


def run(bench: Bench) -> None:
    table = bench.table("Single knock-outs", "model", "rows", "MaBoSS", "screen", "ratio", "bound")
    if table is None:
        return
    for model in chosen(bench):
        ours = bench.time(*command(model), "--kind=knock-out")
        rows = ours.json()["rows"][1:] if ours.finished else []
        values = {row["perturbation"].removesuffix("=0"): row["probability"] for row in rows}
        nodes = sorted(values)[:: max(math.ceil(len(values) / PEER_ROWS), 1)]
        path = WORK / "models" / f"{model.name}.bnd"
        path.parent.mkdir(exist_ok=True)
        bench.time(ASYNCBOOL, "convert", model.path, path)
        program = ROOT / "bench" / "programs" / "maboss_screen.py"
        peer = bench.time(bench.python("cmaboss", "numpy"), program, path, output(model), *nodes)
        seconds = math.inf
        if peer.finished and nodes:
            agree(model.name, [values[node] for node in nodes], peer.json()["values"], AGREEMENT)
            seconds = peer.json()["seconds"] * len(rows) / len(nodes)
        bound = max(((row["upper"] - row["lower"]) / 2 for row in rows), default=math.inf)
        table.add(model.name, len(rows), seconds, ours, Ratio(seconds, ours.seconds), bound)
    table.close()
