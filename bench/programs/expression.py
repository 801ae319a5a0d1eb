"""Expression data with known states, which no model of noisystate's made, and two baselines.

expression.py simulate MODEL.bnet SEED FOLDER     a folder in FOLDER for each of CASES
expression.py atlas CELLS GENES FOLDER            log-normalised counts of many cell types

A network becomes a piecewise-linear system (Glass and Kauffman) with noise: a gene's mRNA relaxes
towards what its rule gives for the proteins, and its protein follows more slowly. A gene is on
while its mRNA is above half of the full level.
"""

import importlib
import json
import re
import sys
from pathlib import Path
from typing import Any

np = importlib.import_module("numpy")
Array = Any
Generator = Any

STEP, STEPS = 0.02, 500
CULTURES, CELLS = 20, 1500
EVEN = np.arange(10, STEPS, 32)
UNEVEN = np.array([8, 16, 30, 60, 120, 250, 499])
CASES = {
    "series": (EVEN, "exact"),
    "noisy_series": (EVEN, "noise"),
    "uneven_series": (UNEVEN, "noise"),
    "branches": ("branches", "exact"),
    "dropout": ("branches", "dropout"),
    "counts": ("branches", "counts"),
    "log_counts": ("branches", "log_counts"),
    "unordered": ("unordered", "noise"),
}


def read_rules(path: Path) -> dict[str, str]:
    """An input keeps its state."""
    rows = [line.partition("#")[0].partition(",") for line in path.read_text().splitlines()]
    rules = {name.strip(): rule.strip() for name, _, rule in rows if rule and name != "targets"}
    inputs = {name for rule in rules.values() for name in regulators(rule)} - set(rules)
    return rules | {name: name for name in sorted(inputs)}


def regulators(rule: str) -> list[str]:
    return sorted(set(re.findall(r"[A-Za-z_]\w*", rule)) - {"true", "false"})


def integrate(rules: dict[str, str], count: int, rng: Generator) -> Array:
    """mRNA by step, copy and gene. The copies start near one random state."""
    codes = [compile(rule.replace("!", "~"), "rule", "eval") for rule in rules.values()]
    turnover, folding = rng.uniform(4, 10, len(rules)), rng.uniform(0.7, 1.4, len(rules))
    start = rng.uniform(0.3, 0.7, len(rules)) + rng.normal(0, 0.15, (count, len(rules)))
    mrna, protein, course = start.clip(0), start, []
    for _ in range(STEPS):
        active = dict(zip(rules, (protein > 0.5).T, strict=True))
        active |= {"true": np.ones(count, bool), "false": np.zeros(count, bool)}
        target = np.stack([eval(code, active) for code in codes], axis=1) * 0.98 + 0.02
        jitter = 0.15 * np.sqrt(2 * turnover * STEP * mrna) * rng.normal(size=mrna.shape)
        mrna = np.abs(mrna + turnover * STEP * (target - mrna) + jitter)
        protein = protein + folding * STEP * (mrna - protein)
        course.append(mrna)
    return np.array(course)


def measure(mrna: Array, kind: str, depths: Array, rng: Generator) -> Array:
    if kind == "exact":
        return mrna
    if kind == "noise":
        return 6 + 3 * mrna + rng.normal(0, 1, mrna.shape)
    if kind == "dropout":
        values = mrna * rng.uniform(2, 6, mrna.shape[1]) * rng.lognormal(0, 0.1, mrna.shape)
        return values * (rng.random(mrna.shape) > 0.15 + 0.7 * np.exp(-values))
    rates = depths * mrna * np.exp(rng.uniform(0, np.log(10), mrna.shape[1]))
    counts = rng.poisson(rates * rng.gamma(20, 1 / 20, mrna.shape))
    return counts if kind == "counts" else np.log1p(counts / depths)


def gaussian_logs(values: Array, on: Array, seen: Array) -> Array:
    """Log-densities when off and when on, for two Gaussians of one width that fit `on`."""
    shares = np.array([1 - on, on]) * seen + 1e-12
    levels = (shares * values).sum(axis=1) / shares.sum(axis=1)
    squares = (values - levels[:, None]) ** 2
    return -squares / (2 * (shares * squares).sum(axis=(0, 1)) / seen.sum(axis=0).clip(1) + 1e-9)


def sigmoid(odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def mixture(values: Array) -> Array:
    """Each gene alone, as two Gaussians."""
    on = 1.0 * (values > values.mean(axis=0))
    for _ in range(100):
        off_log, on_log = gaussian_logs(values, on, np.ones(values.shape))
        share = on.mean(axis=0).clip(1e-9, 1 - 1e-9)
        on = sigmoid(on_log - off_log + np.log(share / (1 - share)))
    return on


def evidence(values: Array, on: Array, depths: Array | None) -> Array:
    """The log-odds of on from each value: Poisson counts with `depths`, else Gaussian or zero."""
    shares = np.array([1 - on, on])
    if depths is not None:
        low, high = ((shares * values).sum(axis=1) + 0.01) / ((shares * depths).sum(axis=1) + 0.01)
        low = np.minimum(low, high / 10)
        return values * np.log(high / low) - depths * (high - low)
    off_log, on_log = gaussian_logs(values, on, values != 0)
    off_zeros, on_zeros = ((shares * (values == 0)).sum(axis=1) + 1) / (shares.sum(axis=1) + 2)
    detected = on_log - off_log + np.log((1 - on_zeros) / (1 - off_zeros))
    return np.where(values == 0, np.log(on_zeros / off_zeros), detected)


def profiles(values: Array, depths: Array | None, count: int = 12) -> Array:
    """Samples share a few on/off profiles. It has no wiring or time, but the true depths."""
    on = 0.1 + 0.8 * (values > 0 if depths is not None else mixture(values) > 0.5)
    seeds = [0]
    while len(seeds) < count:  # each as far as can be from those before
        seeds.append(int(np.abs(on[:, None] - on[seeds]).sum(axis=2).min(axis=1).argmax()))
    chances, sizes = on[seeds], np.ones(count)
    for _ in range(60):
        alone = sigmoid(evidence(values, on, depths))[:, None]
        fits = alone * chances + (1 - alone) * (1 - chances)
        logs = np.log(fits).sum(axis=2) + np.log(sizes)
        members = np.exp(logs - logs.max(axis=1, keepdims=True))
        members /= members.sum(axis=1, keepdims=True)
        joint = members[:, :, None] * alone * chances / fits
        on, sizes = joint.sum(axis=1), members.sum(axis=0) + 0.5
        chances = (joint.sum(axis=0) + 0.25) / sizes[:, None]
    return on


def pick_samples(design: Array, course: Array, rng: Generator) -> tuple[Array, Array]:
    """The mRNA of each sample, and its labels."""
    if not isinstance(design, str):
        culture, step = np.repeat(range(CULTURES), len(design)), np.tile(design, CULTURES)
        return course[step, culture], {"series": culture, "time": step * STEP}
    step = rng.integers(STEPS, size=CELLS)
    fates = course[-50:].mean(axis=0) > 0.5
    split = np.abs(fates.mean(axis=0) - 0.5).argmin()  # the gene that divides the fates best
    labels = {"branch": fates[:, split], "pseudotime": (step + rng.random(CELLS)) * STEP}
    return course[step, range(CELLS)], labels if design == "branches" else {}


def simulate(model: Path, seed: int, root: Path) -> None:
    rules, rng = read_rules(model), np.random.default_rng(seed)
    course = integrate(rules, CELLS, rng)
    edges = [f"{source},{gene}\n" for gene, rule in rules.items() for source in regulators(rule)]
    for case, (design, kind) in CASES.items():
        mrna, labels = pick_samples(design, course, rng)
        depths = rng.lognormal(0, 0.4, (len(mrna), 1))
        values = measure(mrna, kind, depths, rng)
        counts = (np.expm1(values) * depths).round() if kind == "log_counts" else values
        calls = mixture(values), profiles(counts, depths if kind.endswith("counts") else None)
        folder = root / case
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "wiring.csv").write_text("source,target\n" + "".join(edges))
        table, header = np.column_stack([*labels.values(), values]), ",".join([*labels, *rules])
        np.savetxt(folder / "data.csv", table, "%.10g", ",", header=header, comments="")
        known = {
            "truth": (mrna > 0.5).astype(int).tolist(),
            "baselines": [100 * ((on > 0.5) != (mrna > 0.5)).mean() for on in calls],
        }
        (folder / "known.json").write_text(json.dumps(known))


def atlas(cells: int, genes: int, folder: Path) -> None:
    """Twelve cell types, each with a third of the genes on; two regulators a gene, at random."""
    rng = np.random.default_rng(1)
    types = (rng.random((12, genes)) < 1 / 3) + 0.01
    rates = types * np.exp(rng.uniform(0, np.log(10), genes))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "data.csv").open("w") as file:
        print(*(f"g{g}" for g in range(genes)), sep=",", file=file)
        for depth in rng.lognormal(0, 0.4, cells):
            counts = rng.poisson(depth * rates[rng.integers(len(rates))])
            texts = [f"{value:.5g}" for value in np.log1p(np.arange(counts.max() + 1) / depth)]
            print(",".join([texts[count] for count in counts.tolist()]), file=file)
    edges = (f"g{r},g{g}\n" for g in range(genes) for r in rng.choice(genes, 2, replace=False))
    (folder / "wiring.csv").write_text("source,target\n" + "".join(edges))


if __name__ == "__main__":
    if sys.argv[1] == "simulate":
        simulate(Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
    else:
        atlas(int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
