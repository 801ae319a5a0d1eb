"""Single-knock-out screens against a loop over MaBoSS."""

import math
import re

from harness import ASYNCBOOL, ROOT, WORK, Bench, Cell, Model, Ratio, Run, agree, reference

from areas.sampling import AGREEMENT, MABOSS_MODELS, chosen

# MaBoSS runs about this many knock-outs, evenly spaced, and its time is scaled to all of them.
PEER_ROWS = 3
HEADINGS = ("model", "rows", "MaBoSS", "screen", "ratio", "bound")
# The trajectories of one of our rows, and the fewer that MaBoSS is timed on at a time.
SAMPLE, SHORT_SAMPLE = 40000, 2000
# The times for models that state none.
LONG_RUN, EARLY = 100, 10
PHENOTYPES = {"metastasis": "Metastasis", "prostate": "Proliferation"}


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


def command(model: Model, phenotype: str) -> list[object]:
    return [ASYNCBOOL, "screen", model.path, "--phenotype", phenotype, "--threads=1", "--json"]


def compare(
    bench: Bench, model: Model, phenotype: str, ours: Run, until: float, size: int = SAMPLE
) -> list[Cell]:
    """A table's row. MaBoSS runs `size` trajectories, and its time is scaled to those of ours."""
    rows = ours.json()["rows"][1:] if ours.finished else []
    values = {row["perturbation"].removesuffix("=0"): row["probability"] for row in rows}
    nodes = sorted(values)[:: max(math.ceil(len(values) / PEER_ROWS), 1)]
    path = WORK / "models" / f"{model.name}.bnd"
    path.parent.mkdir(exist_ok=True)
    bench.time(ASYNCBOOL, "convert", model.path, path)
    program = ROOT / "bench" / "programs" / "maboss_screen.py"
    python = bench.python("cmaboss", "numpy")
    peer = bench.time(python, program, path, phenotype, until, size, *nodes)
    seconds = math.inf
    if peer.finished and nodes:
        allowed = AGREEMENT * math.sqrt((1 + SAMPLE / size) / 2)
        agree(model.name, [values[node] for node in nodes], peer.json()["values"], allowed)
        seconds = peer.json()["seconds"] * len(rows) / len(nodes) * SAMPLE / size
    bound = max(((row["upper"] - row["lower"]) / 2 for row in rows), default=math.inf)
    return [model.name, len(rows), seconds, ours, Ratio(seconds, ours.seconds), bound]


def knock_outs(bench: Bench) -> None:
    table = bench.table("Single knock-outs", *HEADINGS)
    if table is None:
        return
    for model in chosen(bench):
        ours = bench.time(*command(model, output(model)), "--kind=knock-out")
        table.add(*compare(bench, model, output(model), ours, LONG_RUN))
    table.close()


def at_a_time(bench: Bench) -> None:
    table = bench.table("Knock-outs at a time", *HEADINGS)
    if table is None:
        return
    jobs = [(model, output(model), EARLY) for model in chosen(bench)]
    for name, phenotype in PHENOTYPES.items():
        file, variables, until = MABOSS_MODELS[name]
        if bench.wants(name) and (path := reference(f"models/{file}")):
            jobs.append((Model(name, path, variables), phenotype, until))
        else:
            table.lacks_rows = True
    for model, phenotype, until in jobs:
        ours = bench.time(*command(model, phenotype), "--kind=knock-out", f"--at={until}")
        table.add(*compare(bench, model, phenotype, ours, until, SHORT_SAMPLE))
    table.close()


def run(bench: Bench) -> None:
    knock_outs(bench)
    at_a_time(bench)
