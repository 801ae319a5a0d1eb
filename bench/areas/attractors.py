"""All attractors and their basins on decision diagrams, against AEON.py and biobalm."""

import json
import math
from collections.abc import Callable
from typing import Any

from harness import PROGRAMS, ROOT, Bench, Model, Ratio, agree, random_model, run_once

SECONDS = 2.0
PATIENCE = 15.0  # of the search for the models that we do not finish
BASINS = 8  # attractors of each model
# The peers get every so many models, and those on which we know that our lead is least.
STRIDE = 5
CLOSEST = ("145", "189", "205", "209", "210")


def sample(bench: Bench, most_variables: int = 10**6) -> list[Model]:
    models = bench.published(1, most_variables)
    stride = 1 if bench.model_filter else STRIDE
    return [model for i, model in enumerate(models) if i % stride == 0 or model.name in CLOSEST]


def ours(bench: Bench, model: Model, *arguments: object, seconds: float = SECONDS) -> Any:
    limit = min(seconds, bench.timeout)
    run = bench.time(PROGRAMS / "time-attractors", model.path, *arguments, timeout=limit)
    return run.json() if run.finished else {"seconds": math.inf}


def peer(bench: Bench, name: str, model: Model, seconds: float, *arguments: str) -> Any:
    python = bench.python("biodivine-aeon", "biobalm")
    program = ROOT / "bench" / "programs" / "attractor_peers.py"
    command = [str(python), str(program), name, str(model.path), str(seconds), *arguments]
    run = run_once(command, seconds + 2 * SECONDS)
    result = run.json() if run.output else None
    return result if result and result["result"] else {"seconds": math.inf}


def attractors(bench: Bench, title: str, models: list[Model]) -> None:
    table = bench.table(title, "model", "variables", "AEON.py", "biobalm", "ours", "ratio")
    if table is None:
        return
    limit = min(SECONDS, bench.timeout)
    for model in models:
        our = ours(bench, model)
        aeon = peer(bench, "aeon", model, limit)
        # Only the faster peer counts, so the second need not outlast the first.
        biobalm = peer(bench, "biobalm", model, min(limit, aeon["seconds"]))
        for theirs in (aeon, biobalm):
            if "totals" in our and "result" in theirs:
                agree(model.name, our["totals"][: len(theirs["result"])], theirs["result"])
        times = [result["seconds"] for result in (aeon, biobalm, our)]
        second = "slower" if times[0] < times[1] == math.inf else times[1]
        ratio = Ratio(min(times[:2]), times[2])
        table.add(model.name, model.variables, times[0], second, times[2], ratio)
    table.close()


def basins(bench: Bench) -> None:
    table = bench.table("Basins", "model", "variables", "AEON.py", "ours", "ratio")
    if table is None:
        return
    for model in sample(bench, 100):
        our = ours(bench, model, BASINS)
        if "basins" not in our:
            table.add(model.name, model.variables, "-", math.inf, "-")
            continue
        states = [
            dict(zip(our["variables"], map(int, row[0]), strict=True)) for row in our["basins"]
        ]
        aeon = peer(bench, "basins", model, min(SECONDS, bench.timeout), json.dumps(states))
        if "result" in aeon:
            agree(model.name, [row[1:] for row in our["basins"]], aeon["result"])
        times = aeon["seconds"], our["seconds"]
        table.add(model.name, model.variables, *times, Ratio(*times))
    table.close()


def slowest(bench: Bench, title: str, seconds_of: Callable[[Model], float]) -> None:
    """Of all the published models, those that take us over half of the time that a peer gets."""
    table = bench.table(title, "model", "variables", "seconds")
    if table is None:
        return
    models, quick = bench.published(1, 10**6), 0
    for model in models:
        seconds = seconds_of(model)
        quick += seconds <= SECONDS
        if seconds > SECONDS / 2:
            table.add(model.name, model.variables, seconds)
    table.note(f"Of the {len(models)} published models, {quick} finish within {SECONDS:g} s.")


def run(bench: Bench) -> None:
    generated = [random_model(size, seed, 2) for size in (50, 100, 200) for seed in (1, 2, 3)]
    attractors(bench, "All attractors", sample(bench))
    attractors(bench, "Random networks", [model for model in generated if bench.wants(model.name)])
    basins(bench)
    slowest(bench, "Slowest", lambda model: ours(bench, model, seconds=PATIENCE)["seconds"])
