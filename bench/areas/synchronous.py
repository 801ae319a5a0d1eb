"""Synchronous attractors with their cycles, against BoolNet."""

import math

from harness import PROGRAMS, ROOT, Bench, Ratio, agree, run_once

SECONDS = 3.0  # of a whole process
SAMPLE = 32  # models, evenly spaced by size
MOST_VARIABLES = 40


def run(bench: Bench) -> None:
    title = "Synchronous attractors"
    table = bench.table(title, "model", "variables", "attractors", "BoolNet", "ours", "ratio")
    if table is None:
        return
    models = sorted(bench.published(1, MOST_VARIABLES), key=lambda model: model.variables)
    step = math.ceil(len(models) / SAMPLE) or 1
    program = ROOT / "bench" / "programs" / "boolnet_synchronous.R"
    for model in models[step // 2 :: step]:
        ours = bench.time(PROGRAMS / "time-synchronous", model.path, timeout=SECONDS).self_timed()
        peer = run_once(["Rscript", str(program), str(model.path)], SECONDS).self_timed()
        if ours.finished and peer.finished:
            agree(model.name, ours.json()["result"], peer.json()["result"])
        count = sum(ours.json()["result"].values()) if ours.finished else "-"
        table.add(model.name, model.variables, count, peer, ours, Ratio(peer.seconds, ours.seconds))
    table.close()
