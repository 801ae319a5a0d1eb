"""Minimal interventions, against BoNesis and AEON.py."""

import math
from typing import Any

from harness import PROGRAMS, ROOT, Bench, Model, Ratio, agree, run_once

SECONDS = 3.0
PEER_NAMES = {"bonesis": "BoNesis", "aeon": "AEON.py"}
PEERS = {3: ["bonesis", "aeon"], 12: ["bonesis"]}  # for each size
PHENOTYPES = {  # the variable to keep on
    "003": "v_pRB",
    "015": "v_Exocytosis",
    "025": "v_Proliferation",
    "026": "v_B",
    "046": "v_DP",
    "047": "v_Targets",
    "061": "v_Bcatenin_H",
    "086": "v_Metastasis",
    "099": "v_HAG_T",
    "111": "v_Apoptosis_phenotype",
    "133": "v_MGP",
    "181": "v_Cdc20",
    "183": "v_Apoptosis_b1",
    "199": "v_AKT",
    "206": "v_emt",
}
UNFINISHED = {"seconds": math.inf}


def ours(bench: Bench, model: Model, size: int) -> Any:
    run = bench.time(
        PROGRAMS / "time-control", model.path, PHENOTYPES[model.name], size, timeout=SECONDS
    )
    return run.json() if run.finished else UNFINISHED


def peer(bench: Bench, name: str, model: Model, size: int) -> Any:
    python = bench.python("biodivine-aeon", "bonesis")
    program = ROOT / "bench" / "programs" / "control_peers.py"
    command = [python, program, name, model.path, PHENOTYPES[model.name], size, SECONDS]
    run = run_once([str(word) for word in command], 5 * SECONDS)
    return run.json() if run.output else UNFINISHED


def run(bench: Bench) -> None:
    models = [model for model in bench.published(1, 10**6) if model.name in PHENOTYPES]
    for size, peers in PEERS.items():
        names = [PEER_NAMES[name] for name in peers]
        title = f"Interventions to size {size}"
        table = bench.table(title, "model", "variables", "found", *names, "ours", "ratio")
        if table is None:
            continue
        for model in models:
            our = ours(bench, model, size)
            found = sorted(sorted(filter(None, text.split(","))) for text in our.get("result", []))
            theirs = [peer(bench, name, model, size) for name in peers]
            for result in theirs:
                if "result" in our and "result" in result:
                    agree(model.name, found, result["result"])
            times = [result["seconds"] for result in theirs]
            ratio = Ratio(min(times), our["seconds"])
            count = len(found) if "result" in our else "-"
            table.add(model.name, model.variables, count, *times, our["seconds"], ratio)
        table.close()
