"""Shortest paths to a condition, and counts of the states in reach, against AEON.py."""

import csv
import math
import re
import zlib

from harness import PROGRAMS, ROOT, SHARED, Bench, Model, Ratio, agree, run_once

SECONDS = 2.0
COUNTED_SHARE = 3  # one model in so many gets a count, which AEON.py often cannot finish


def start_of(model: Model) -> str:
    """Each variable starts at the lowest bit of its name's CRC-32."""
    names = set(re.findall(r"\bv_\w+", model.path.read_text()))
    return ",".join(f"{name}={zlib.crc32(name.encode()) & 1}" for name in sorted(names))


def compare(bench: Bench, title: str, questions: list[tuple[Model, list[str]]]) -> None:
    headings = ["AEON.py", "its search", "ours", "ratio", "to its search"]
    table = bench.table(title, "model", "variables", "answer", *headings)
    if table is None:
        return
    peer = [bench.python("biodivine-aeon"), ROOT / "bench" / "programs" / "aeon_reach.py"]
    for model, goal in questions:
        question = [start_of(model), *goal]
        our = bench.time(PROGRAMS / "time-reach", model.path, *question, timeout=SECONDS)
        answer = our.json()["result"] if our.finished else None
        ours = our.json()["seconds"] if answer is not None else math.inf
        their = run_once(
            [str(word) for word in (*peer, model.path, SECONDS, *question)], 5 * SECONDS
        )
        whole = search = math.inf
        if their.output:
            whole, (their_answer, search) = their.json()["seconds"], their.json()["result"]
            if answer is not None:
                agree(model.name, answer, their_answer)
        ratios = Ratio(whole, ours), Ratio(search, ours)
        table.add(model.name, model.variables, str(answer), whole, search, ours, *ratios)
    table.close()


def run(bench: Bench) -> None:
    models = bench.published(1, 10**6)
    rows = (SHARED / "expected" / "shortest-paths.tsv").read_text().splitlines()
    goals = {row["id"]: row["goal"] for row in csv.DictReader(rows, delimiter="\t")}
    chosen = sorted((m for m in models if m.name in goals), key=lambda model: model.variables)
    compare(bench, "Shortest paths", [(model, [goals[model.name]]) for model in chosen])
    compare(bench, "States in reach", [(model, []) for model in chosen[1::COUNTED_SHARE]])
