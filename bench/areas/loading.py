"""Reading a model file inside a running process, against AEON.py."""

import math
from pathlib import Path

from harness import PROGRAMS, ROOT, Bench, BenchError, Ratio, agree, published_folder, run_once

FORMATS = {"bnet": "*.bnet", "aeon": "*.aeon", "BooleanNet": "*.txt", "SBML": "*.sbml"}
PEER = ROOT / "bench" / "programs" / "aeon_load.py"


def pick(pattern: str) -> list[Path]:
    """Files spread evenly over the sizes from the smallest on, and the three largest."""
    files = sorted((published_folder() / "bbm").glob(pattern), key=lambda path: path.stat().st_size)
    return files[: -3 : len(files) // 5] + files[-3:]


def run(bench: Bench) -> None:
    for name, pattern in FORMATS.items():
        table = bench.table(f"Loading {name}", "model", "KiB", "AEON.py, ms", "ours, ms", "ratio")
        if table is None:
            continue
        python = bench.python("biodivine-aeon")
        for path in filter(lambda path: bench.wants(path.name), pick(pattern)):
            ours = run_once([str(PROGRAMS / "load-model"), str(path)], bench.timeout).json()
            try:
                peer = run_once([str(python), str(PEER), str(path)], bench.timeout)
            except BenchError:  # It overflows its stack on the deepest rules.
                table.add(path.name, path.stat().st_size >> 10, "fails", 1e3 * ours["seconds"], "")
                continue
            seconds = math.inf
            if peer.finished:
                agree(path.name, ours["variables"], peer.json()["variables"])
                seconds = peer.json()["seconds"]
            times = 1e3 * seconds, 1e3 * ours["seconds"]
            table.add(path.name, path.stat().st_size >> 10, *times, Ratio(*times))
        table.close()
