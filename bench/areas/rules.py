"""noisystate's rules on gradual series and single cells, beside the signs alone and a majority."""

import json
import subprocess
from collections import Counter

from harness import NOISYSTATE, ROOT, SHARED, Bench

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
    roots = simulated(bench)
    for case in CASES.split():
        counts: Counter[str] = Counter()
        for root in roots:
            model = SHARED / "models" / "bbm" / f"{root.name}.bnet"
            words = map(str, [bench.python("numpy"), SCORER, NOISYSTATE, model, root, case])
            counts.update(json.loads(subprocess.check_output(list(words))))
        table.add(case, *(counts[key] for key in COLUMNS.values()))
