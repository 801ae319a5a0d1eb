"""Synchronous attractors with their cycles, against BoolNet."""

import math

from harness import PROGRAMS, ROOT, SHARED, Bench, Model, Ratio, agree, run_once

SECONDS = 3.0  # of a whole process
SAMPLE = 35  # models, evenly spaced by size


def sample(bench: Bench) -> list[Model]:
    """Of the models whose attractors some other program has been able to list."""
    models = sorted(bench.published(1, 10**6), key=lambda model: model.variables)
    lines = (SHARED / "expected" / "synchronous-attractors.tsv").read_text().splitlines()
    listed = {line.split()[0] for line in lines}
    models = [model for model in models if model.name in listed]
    step = math.ceil(len(models) / SAMPLE) or 1
    return models[step // 2 :: step]


def run(bench: Bench) -> None:
    title = "Synchronous attractors"
    table = bench.table(title, "model", "variables", "attractors", "BoolNet", "ours", "ratio")
    if table is None:
        return
    program = ROOT / "bench" / "programs" / "boolnet_synchronous.R"
    for model in sample(bench):
        ours = bench.time(PROGRAMS / "time-synchronous", model.path, timeout=SECONDS).self_timed()
        peer = run_once(["Rscript", str(program), str(model.path)], SECONDS).self_timed()
        if ours.finished and peer.finished:
            agree(model.name, ours.json()["result"], peer.json()["result"])
        count = sum(ours.json()["result"].values()) if ours.finished else "-"
        table.add(model.name, model.variables, count, peer, ours, Ratio(peer.seconds, ours.seconds))
    table.close()
