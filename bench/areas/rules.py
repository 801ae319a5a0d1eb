"""noisystate's rules on gradual series and single cells, beside the signs alone and a majority."""

import json
import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from harness import NOISYSTATE, ROOT, Bench, published_folder

from areas.states import CASES, simulated

SCORER = ROOT / "bench" / "programs" / "rule_scores.py"
COLUMNS = {
    "rules": "rules",
    "no data": "no data",
    "majority": "majority",
    "noisystate": "signed",
    "other: majority": "majority, other",
    "other: noisystate": "signed, other",
    "wrong signs: no data": "wrong, no data",
    "wrong signs": "wrong",
    "no signs": "unsigned",
    "decoys": "decoys",
    "decoys kept": "false edges",
    "confident": "confident",
    "and wrong": "confident and wrong",
}


def run(bench: Bench) -> None:
    table = bench.table("Exact rules on gradual expression", "case         ", *COLUMNS)
    if table is None:
        return
    roots, python = simulated(bench), bench.python("numpy")
    for case in CASES.split():
        counts: Counter[str] = Counter()
        commands = [
            [
                python,
                SCORER,
                NOISYSTATE,
                published_folder() / "bbm" / f"{root.name}.bnet",
                root,
                case,
            ]
            for root in roots
        ]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for output in pool.map(subprocess.check_output, commands):
                counts.update(json.loads(output))
        table.add(case, *(counts[key] for key in COLUMNS.values()))
