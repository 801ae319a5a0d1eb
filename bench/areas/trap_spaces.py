"""Counting trap spaces and what follows from them, against AEON.py, biobalm and mpbn."""

import math
from typing import Any

from harness import PROGRAMS, ROOT, Bench, Model, Ratio, agree, run_once

from areas.attractors import SECONDS, slowest

SAMPLE = 12  # models, evenly spaced by size
MOST_INPUTS = 10
PEER_NAMES = {"aeon": "AEON.py", "biobalm": "biobalm", "mpbn": "mpbn"}
KINDS = {  # in the order of their numbers in programs/trap_spaces.c
    "minimal": ("Minimal trap spaces", ["aeon", "biobalm", "mpbn"]),
    "maximal": ("Maximal trap spaces", ["biobalm"]),
    "fixed": ("Fixed points", ["aeon"]),
    "succession": ("Succession diagram", ["biobalm"]),
    "attractors": ("Attractors, counted only", ["biobalm"]),
}
UNFINISHED = {"seconds": math.inf}


def sample(bench: Bench, kind: str) -> list[Model]:
    """biobalm's diagram has a node for each combination of the inputs, so those must be few."""
    most_inputs = MOST_INPUTS if kind in ("succession", "attractors") else math.inf
    models = [model for model in bench.published(1, 10**6) if model.inputs <= most_inputs]
    models.sort(key=lambda model: model.variables)
    step = math.ceil(len(models) / SAMPLE) or 1
    return models[step // 2 :: step]


def ours(bench: Bench, kind: str, model: Model) -> Any:
    run = bench.time(PROGRAMS / "time-trap-spaces", model.path, list(KINDS).index(kind), SECONDS)
    return run.json() if run.finished and run.json()["result"] is not None else UNFINISHED


def peer(bench: Bench, name: str, kind: str, model: Model) -> Any:
    python = bench.python("biodivine-aeon", "biobalm", "mpbn")
    program = ROOT / "bench" / "programs" / "trap_space_peers.py"
    command = [python, program, name, kind, model.path, SECONDS]
    run = run_once([str(word) for word in command], 5 * SECONDS)
    return run.json() if run.output and run.json()["result"] is not None else UNFINISHED


def run(bench: Bench) -> None:
    for kind, (title, peers) in KINDS.items():
        names = [PEER_NAMES[name] for name in peers]
        table = bench.table(title, "model", "variables", *names, "ours", "ratio")
        if table is None:
            continue
        for model in sample(bench, kind):
            our = ours(bench, kind, model)
            theirs = [peer(bench, name, kind, model) for name in peers]
            for result in theirs:
                if "result" in our and "result" in result:
                    agree(model.name, our["result"], result["result"])
            times = [result["seconds"] for result in theirs]
            ratio = Ratio(min(times), our["seconds"])
            table.add(model.name, model.variables, *times, our["seconds"], ratio)
        table.close()
    slowest(bench, "Slowest", lambda model: ours(bench, "minimal", model)["seconds"])
