"""Writes the scenarios of switching.py, and times the entropy method in plain NumPy on them.

noisystate_numpy.py write FOLDER NAME FIRST_SEED COUNT
noisystate_numpy.py entropy NAME SEED
"""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

np = importlib.import_module("numpy")
switching = importlib.import_module("switching")

MOST_STEPS = 20
TINY = 1e-300  # keeps a logarithm finite


def write(folder: Path, name: str, seed: int) -> None:
    case = switching.generate(name, seed)
    folder.mkdir(parents=True, exist_ok=True)
    edges = (f"{case.genes[r]}\t{case.genes[g]}\n" for g, rs in enumerate(case.wiring) for r in rs)
    (folder / "structure.tsv").write_text("".join(edges))
    with (folder / "data.csv").open("w") as file:
        file.write(",".join(["series", "time", *case.genes]) + "\n")
        for series, t in np.ndindex(case.data.shape[:2]):
            cells = ",".join(f"{value:.6f}" for value in case.data[series, t])
            file.write(f"{series},{t},{cells.replace('nan', '')}\n")
    (folder / "truth.bin").write_bytes(case.truth.astype(np.uint8).tobytes())


def probabilities(logits: Any) -> Any:
    return (1 + np.tanh(logits / 2)) / 2


def gene_entropy(on: list[Any]) -> tuple[float, list[Any]]:
    """The entropy of the last of these bits given the others, and each sample's slope in each."""
    joints = [np.ones((len(on[0]), 1))]
    for bit in on:
        joints.append(np.hstack([joints[-1] * (1 - bit[:, None]), joints[-1] * bit[:, None]]))
    table = joints.pop().mean(axis=0).reshape(2, -1)
    cost = (np.log(table.sum(axis=0).clip(TINY)) - np.log(table.clip(TINY))).reshape(1, -1)
    entropy, slopes = float(cost[0] @ table.ravel()), []
    for bit in reversed(on):
        if_off, if_on = np.hsplit(cost, 2)
        slopes.append((joints.pop() * (if_on - if_off)).sum(axis=1))
        cost = if_off + bit[:, None] * (if_on - if_off)
    return entropy, slopes[::-1]


def total_entropy(logits: Any, wiring: list[list[int]]) -> tuple[float, Any]:
    """Its gradient in the logits comes multiplied by the number of samples."""
    on, gradient, total = probabilities(logits), np.zeros_like(logits), 0.0
    for gene, regulators in enumerate(wiring):
        places = [np.s_[:, :-1, r] for r in regulators] + [np.s_[:, 1:, gene]]
        entropy, slopes = gene_entropy([on[place].ravel() for place in places])
        total += entropy
        for place, slope in zip(places, slopes, strict=True):
            gradient[place] += slope.reshape(len(on), -1)
    return total, gradient * on * (1 - on)


def descend(logits: Any, wiring: list[list[int]]) -> Any:
    """Steps down the gradient, until a step gains less than the one before."""
    (entropy, gradient), gains = total_entropy(logits, wiring), [0.0]
    while len(gains) <= MOST_STEPS and gains == sorted(gains):
        lower, following = total_entropy(logits - gradient, wiring)
        gains.append(entropy - lower)
        if lower <= entropy:
            logits, entropy, gradient = logits - gradient, lower, following
    return logits


def time_entropy(name: str, seed: int) -> None:
    case = switching.generate(name, seed)
    started = time.perf_counter()
    logits = descend(case.data, case.wiring)
    seconds = time.perf_counter() - started
    print(json.dumps({"seconds": seconds, "probabilities": probabilities(logits).ravel().tolist()}))


if sys.argv[1] == "write":
    first, count = int(sys.argv[4]), int(sys.argv[5])
    for number in range(first, first + count):
        write(Path(sys.argv[2]) / str(number), sys.argv[3], number)
else:
    time_entropy(sys.argv[2], int(sys.argv[3]))
