"""Noisy series and single cells with known states, and running the command on them."""

import csv
import math
import random
from types import SimpleNamespace

from support import noisystate


def simulate(seed, genes=30, count=30, length=10, tables=None, update=1.0, flip=0.0):
    """Each gene has two regulators, and a table that depends on both."""
    rng = random.Random(seed)
    regulators = [rng.sample([r for r in range(genes) if r != g], 2) for g in range(genes)]
    tables = tables or [rng.choice([1, 2, 4, 6, 7, 8, 9, 11, 13, 14]) for _ in range(genes)]
    truth = []
    for row in range(count * length):
        state = [rng.getrandbits(1) for _ in range(genes)]
        for g, (a, b) in enumerate(regulators if row % length else []):
            old = truth[-1]
            ruled = tables[g] >> (old[a] + 2 * old[b]) & 1
            state[g] = (ruled if rng.random() < update else old[g]) ^ (rng.random() < flip)
        truth.append(state)
    values = [[2 * s - 1 + rng.gauss(0, 1.1) for s in row] for row in truth]
    return SimpleNamespace(
        regulators=regulators, tables=tables, truth=truth, values=values, length=length, rng=rng
    )


def transform(case, function):
    """Replaces each value by function(value, gene)."""
    case.values = [[function(x, g) for g, x in enumerate(row)] for row in case.values]


def save(case, folder):
    names = [f"g{g}" for g in range(len(case.regulators))]
    edges = [f"g{r}\tg{g}\n" for g, sources in enumerate(case.regulators) for r in sources]
    rows = [["series", "time", *names]]
    times = vars(case).get("times", range(case.length))
    rows += [[i // case.length, times[i % case.length], *x] for i, x in enumerate(case.values)]
    (folder / "wiring.tsv").write_text("".join(edges))
    (folder / "data.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return folder / "wiring.tsv", folder / "data.csv"


def read_cells(path):
    with path.open() as file:
        return [float(cell) for row in list(csv.reader(file))[1:] for cell in row[2:]]


def infer(case, folder, *options):
    """The report, with the states, the percentage that is wrong and the calibration error."""
    outputs = ["-o", folder / "states.csv", "--probabilities", folder / "on.csv"]
    report = noisystate.json("infer", *save(case, folder), *outputs, *options)
    states, on = read_cells(folder / "states.csv"), read_cells(folder / "on.csv")
    truth = [state for row in case.truth for state in row]
    right = [a == b for a, b in zip(states, truth, strict=True)]
    gaps = [0.0] * 10
    for is_right, sureness in zip(right, (max(p, 1 - p) for p in on), strict=True):
        gaps[min(int(20 * sureness - 10), 9)] += sureness - is_right
    error, miscalibration = 100 - 100 * sum(right) / len(on), 100 * sum(map(abs, gaps)) / len(on)
    sure = [is_right for is_right, p in zip(right, on, strict=True) if max(p, 1 - p) > 0.99]
    return SimpleNamespace(
        **report,
        states=states,
        error=error,
        miscalibration=miscalibration,
        sure=len(sure),
        sure_and_wrong=sure.count(False),
    )


def poisson(rng, mean):
    count, elapsed = 0, rng.expovariate(1)
    while elapsed < mean:
        count, elapsed = count + 1, elapsed + rng.expovariate(1)
    return count


def cells(seed, measure, genes=12, count=600):
    """Unordered cells of four types. `measure` takes the state, gene, depth and generator."""
    rng = random.Random(seed)
    types = [[(g + 1) % 15 >> bit & 1 for g in range(genes)] for bit in range(4)]
    truth = [list(rng.choice(types)) for _ in range(count)]
    depths = [rng.lognormvariate(0, 0.4) for _ in truth]
    values = [
        [measure(state, g, depth, rng) for g, state in enumerate(row)]
        for row, depth in zip(truth, depths, strict=True)
    ]
    regulators = [[(g + 1) % genes] for g in range(genes)]
    return SimpleNamespace(regulators=regulators, truth=truth, values=values, length=count, rng=rng)


def relax(seed, times, noise, genes=10, count=20):
    """Series in which each gene approaches, from half way, a state that its culture decides."""
    rng = random.Random(seed)
    levels = []
    for _ in range(count):
        fate = rng.getrandbits(1)
        ends = [(0, 1, fate, 1 - fate, fate)[g % 5] for g in range(genes)]
        levels += [[end + (0.45 - end) * math.exp(-time) for end in ends] for time in times]
    values = [[abs(x + rng.gauss(0, 0.02 + 0.1 * x)) for x in row] for row in levels]
    return SimpleNamespace(
        regulators=[[(g + 5) % genes] for g in range(genes)],
        truth=[[int(x > 0.5) for x in row] for row in values],
        values=[[x + rng.gauss(0, noise) for x in row] for row in values],
        length=len(times),
        times=times,
    )
