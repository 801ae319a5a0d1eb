"""Synchronous attractors with their cycles, against BoolNet."""

from harness import PROGRAMS, ROOT, Bench, Model, Ratio, agree, run_once

SECONDS = 3.0  # of a whole process
# Evenly spaced by size, among the models whose attractors some other program has been able to list.
SAMPLE = """
    109 169 165 023 133 177 281 181 182 057 035 147 237 062 153 049 119 174 003 245 069 267 042 266
    005 193 094 065 150 073 238 190 206 046 059
"""


def sample(bench: Bench) -> list[Model]:
    models = {model.name: model for model in bench.published(1, 10**6)}
    return [models[name] for name in SAMPLE.split() if name in models]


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
