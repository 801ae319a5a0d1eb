"""The accuracy, speed and growth of noisystate, and its measures on real yeast data."""

import csv
import random
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from harness import (
    NOISYSTATE,
    PROGRAMS,
    ROOT,
    WORK,
    Bench,
    BenchError,
    Ratio,
    agree,
    reference,
    release,
)

SCRIPT = ROOT / "bench" / "programs" / "noisystate_numpy.py"
INFER = PROGRAMS / "noisystate-infer"
FIRST_SEED, SEEDS, TIMED_SEEDS = 5001, 20, 3
METHODS = ("threshold", "entropy", "rules")
SCENARIOS = """
    xor nor xor_wrong nor_wrong yeast yeast_noself life life_self xor_flip rand50 rand200 scaled
    missing heavy rewired flip async small steady_dag steady rand50+1 nor*0.7+9 independent counts
"""
TIMED = ("xor", "yeast", "life", "rand50", "rand200")

Matrix = list[list[float]]


def cases(bench: Bench, name: str, count: int = 1) -> list[Path]:
    root = WORK / "noisystate" / name
    folders = [root / str(FIRST_SEED + i) for i in range(count)]
    if not (folders[-1] / "truth.bin").exists():
        arguments = [bench.python("numpy"), SCRIPT, "write", root, name]
        subprocess.run([*map(str, arguments), str(FIRST_SEED), str(count)], check=True)
    return folders


def infer(bench: Bench, folder: Path, *words: str, threads: int = 1, program: Path = INFER) -> Any:
    """The fastest of several calls of ns_infer(), without reading or writing."""
    command = [program, folder / "structure.tsv", folder / "data.csv"]
    once = Bench("", "", 1, bench.timeout)
    runs: list[Any] = []
    while len(runs) < bench.repeat and sum(run["seconds"] for run in runs) < 2:
        runs.append(once.time(*command, threads, *words).json())
    return min(runs, key=lambda run: run["seconds"])


def percent(flags: Sequence[bool]) -> float:
    return 100 * sum(flags) / len(flags)


def error(folder: Path, probabilities: Sequence[float]) -> float:
    truth = (folder / "truth.bin").read_bytes()
    return percent([(p > 0.5) != state for p, state in zip(probabilities, truth, strict=True)])


def call(
    structure: Path, data: Path, method: str, *options: str, program: object = NOISYSTATE
) -> Matrix:
    """The states that the command gives, without the series and time columns."""
    command = [str(program), "infer", str(structure), str(data), "--method", method, *options]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [[float(cell) for cell in line.split(",")[2:]] for line in lines[1:]]


def mean_error(folders: list[Path], method: str, program: object = NOISYSTATE) -> float:
    options = ["--steady"] if folders[0].parent.name.startswith("steady") else []
    errors = []
    for folder in folders:
        files = folder / "structure.tsv", folder / "data.csv"
        states = call(*files, method, *options, program=program)
        errors.append(error(folder, [state for row in states for state in row]))
    return statistics.mean(errors)


def accuracy(bench: Bench) -> None:
    table = bench.table(
        f"Wrong states in percent, mean of {SEEDS} seeds",
        "scenario     ",
        *METHODS,
        "rules in 0.1.0",
    )
    if table is None:
        return
    for name in filter(bench.wants, SCENARIOS.split()):
        folders = cases(bench, name, SEEDS)
        before = mean_error(folders, "rules", release(NOISYSTATE))
        table.add(name, *(mean_error(folders, method) for method in METHODS), before)


def time_before(bench: Bench) -> None:
    table = bench.table(
        "Against version 0.1, 1 thread", "scenario     ", "0.1.0", "now", "now/0.1.0"
    )
    if table is None:
        return
    for name in filter(bench.wants, SCENARIOS.split()):
        words = ["steady"] if name.startswith("steady") else []
        then, now = (
            statistics.mean(
                infer(bench, folder, *words, program=program)["seconds"]
                for folder in cases(bench, name, TIMED_SEEDS)
            )
            for program in (release(INFER), INFER)
        )
        table.add(name, then, now, Ratio(now, then))
    table.close()


def entropy_speed(bench: Bench) -> None:
    table = bench.table("Entropy method, 1 thread", "scenario", "NumPy", "ours", "ratio")
    if table is None:
        return
    for name in filter(bench.wants, TIMED):
        ours = infer(bench, cases(bench, name)[0], "entropy", "print")
        theirs = bench.time(bench.python("numpy"), SCRIPT, "entropy", name, FIRST_SEED)
        agree(name, ours["probabilities"], theirs.json()["probabilities"], 1e-8)
        seconds = theirs.json()["seconds"], ours["seconds"]
        table.add(name, *seconds, Ratio(*seconds))
    table.close()


def rule_speed(bench: Bench) -> None:
    table = bench.table(
        "Rule learning against one sample at a time, 1 thread",
        *["scenario", "one at a time", "its error", "default", "error", "ratio"],
    )
    if table is None:
        return
    for name in filter(bench.wants, TIMED):
        folder = cases(bench, name)[0]
        slow = infer(bench, folder, "sequential", "centred", "print")
        fast = infer(bench, folder, "print")
        errors = [error(folder, run["probabilities"]) for run in (slow, fast)]
        if errors[1] > 1.1 * errors[0] + 0.1:
            raise BenchError(f"{name}: the orders differ in accuracy, {errors}")
        seconds = slow["seconds"], fast["seconds"]
        table.add(name, seconds[0], errors[0], seconds[1], errors[1], Ratio(*seconds))
    table.close()


def growth(bench: Bench) -> None:
    table = bench.table(
        "Rule learning by size, three regulators a gene",
        *["genes x rows", "sweeps", "1 thread", "2 threads", "gain", "ns/cell"],
        *["command", "bytes/cell"],
    )
    if table is None:
        return
    for name in filter(bench.wants, ("200x400", "200x4000", "200x40000", "2000x400", "20000x400")):
        folder = cases(bench, name)[0]
        cells = (folder / "truth.bin").stat().st_size
        one, two = (infer(bench, folder, threads=threads) for threads in (1, 2))
        files = [folder / "structure.tsv", folder / "data.csv", "-o", folder / "states.csv"]
        whole = bench.once(NOISYSTATE, "infer", *files, "--threads=2")
        seconds = one["seconds"], two["seconds"]
        per_cell = 1e9 * seconds[0] / cells
        memory = whole.peak // cells
        table.add(name, one["steps"], *seconds, Ratio(*seconds), per_cell, whole, memory)
    table.close()


def published_rules(state: Sequence[float]) -> list[bool]:
    """The next state under the rules of Orlando et al. (2008), in the order of the columns."""
    mbf, sbf, yox1, hcm1, yhp1, sff, ace2, swi5, cln3 = map(bool, state)
    free = not (yox1 and yhp1)
    late = [sbf and hcm1, sff, sff, ace2 and swi5 and free]
    return [cln3, (cln3 or mbf) and free, mbf and sbf, mbf and sbf, mbf or sbf, *late]


def interpolate(values: Matrix, length: int) -> Matrix:
    """Fills each gap along the line between its neighbours in the series."""
    filled = [row[:] for row in values]
    for t, g in ((t, g) for t, row in enumerate(values) for g, x in enumerate(row) if x != x):
        series = range(t - t % length, t - t % length + length)
        known = [u for u in series if values[u][g] == values[u][g]]
        before = max((u for u in known if u < t), default=known[0])
        after = min((u for u in known if u > t), default=known[-1])
        share = (t - before) / (after - before) if after != before else 0
        filled[t][g] = values[before][g] + share * (values[after][g] - values[before][g])
    return filled


def yeast_measures(
    values: Matrix, states_of: Callable[[Matrix], Matrix], draws: int
) -> list[float]:
    length, generator = 15, random.Random(FIRST_SEED)
    cells = [(t, g) for t in range(len(values)) for g in range(len(values[0]))]
    states = states_of(values)
    broken = [published_rules(states[t - 1])[g] != states[t][g] for t, g in cells if t % length]
    unlike = [states[t][g] != states[t + length][g] for t, g in cells if t // length % 2 == 0]
    lost, missed = [], []
    for _ in range(draws):
        states = states_of([[x + generator.gauss(0, 1) for x in row] for row in values])
        lost += [states[t][g] != (values[t][g] > 0) for t, g in cells]
        hidden = set(generator.sample(cells, len(cells) // 10))
        gappy = [row[:] for row in values]
        for t, g in hidden:
            gappy[t][g] = float("nan")
        states = states_of(gappy)
        missed += [states[t][g] != (values[t][g] > 0) for t, g in hidden]
    return [percent(flags) for flags in (broken, unlike, lost, missed)]


def yeast(bench: Bench) -> None:
    table = bench.table(
        "Yeast cell cycle in percent, 200 draws",
        *["method   ", "rules broken", "replicates differ", "lost to noise", "hidden missed"],
    )
    if table is None or (data := reference("noisystate/data")) is None:
        return
    with (data / "orlando_normalised.csv").open() as file:
        header, *rows = csv.reader(file)
    scratch = WORK / "orlando.csv"
    for method in METHODS:

        def states_of(values: Matrix, method: str = method) -> Matrix:
            given = interpolate(values, 15) if method == "threshold" else values
            lines = [header] + [r[:2] + list(map(str, x)) for r, x in zip(rows, given, strict=True)]
            scratch.write_text("".join(",".join(line) + "\n" for line in lines))
            return call(data / "orlando_structure.tsv", scratch, method)

        table.add(method, *yeast_measures([list(map(float, r[2:])) for r in rows], states_of, 200))


def run(bench: Bench) -> None:
    for part in (accuracy, time_before, entropy_speed, rule_speed, growth, yeast):
        part(bench)
