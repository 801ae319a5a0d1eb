"""Scores noisystate's rules and two baselines against the model that made the data.

rule_scores.py NOISYSTATE MODEL.bnet FOLDER CASE      FOLDER is from `expression.py simulate`
"""

import importlib
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from expression import Array, Generator, mixture, read_rules, regulators

np = importlib.import_module("numpy")

WRONG_SIGNS, SETTLED = 0.1, 0.95
DECOYS, FEW_REGULATORS = 2, 4  # false edges for each gene with that few true ones

Wiring = dict[str, dict[str, int]]  # each gene's regulators, with their signs


def table_of(rule: str, names: list[str]) -> Array:
    """Regulator j is bit j of a row's number."""
    rows = np.arange(1 << len(names))
    values = {name: rows >> j & 1 == 1 for j, name in enumerate(names)}
    constants = {"true": np.True_, "false": np.False_}
    return np.broadcast_to(eval(rule.replace("!", "~"), constants, values), rows.shape) != 0


def signs_of(rule: str) -> dict[str, int]:
    """0 for a regulator that acts both ways, or not at all."""
    names = regulators(rule)
    table, signs = table_of(rule, names).astype(int), {}
    for j, name in enumerate(names):
        changes = np.diff(table.reshape(-1, 2, 1 << j), axis=1)
        signs[name] = int(changes.max() + changes.min())
    return signs


def default_rule(signs: dict[str, int]) -> str:
    """On if any activator and no inhibitor is."""
    activators = " | ".join(name for name, sign in signs.items() if sign > 0) or "true"
    return " & ".join([f"({activators})", *(f"!{name}" for name in signs if signs[name] < 0)])


def majority_tables(path: Path, wiring: Wiring) -> dict[str, Array]:
    """A mixture's states, then each row's commoner outcome: a step later, if there are series."""
    header, values = path.open().readline().strip().split(","), np.loadtxt(path, str, None, ",")[1:]
    columns = dict(zip(header, values.astype(float).T, strict=True))
    states = dict(
        zip(wiring, mixture(np.array([columns[g] for g in wiring]).T).T > 0.5, strict=True)
    )
    lag = int("series" in columns)
    before = np.flatnonzero(np.diff(columns["series"]) == 0) if lag else np.arange(len(values))
    tables = {}
    for gene, names in wiring.items():
        rows = sum((states[name][before] << j for j, name in enumerate(names)), 0 * before)
        tables[gene] = np.bincount(rows, states[gene][before + lag] - 0.5, 1 << len(names)) > 0
    return tables


def vary(wiring: Wiring, rng: Generator) -> dict[str, Wiring]:
    variants: dict[str, Wiring] = {"signed": wiring, "wrong": {}, "unsigned": {}, "decoys": {}}
    for gene, signs in wiring.items():
        flips = rng.random(len(signs)) < WRONG_SIGNS
        decoys = DECOYS * (len(signs) <= FEW_REGULATORS)
        others = rng.permutation([name for name in wiring if name not in signs and name != gene])
        variants["wrong"][gene] = {
            name: -signs[name] if flip else signs[name]
            for name, flip in zip(signs, flips, strict=True)
        }
        variants["unsigned"][gene] = dict.fromkeys(signs, 0)
        variants["decoys"][gene] = signs | {
            str(x): int(rng.choice([-1, 1])) for x in others[:decoys]
        }
    return variants


def learn(command: str, wiring: Wiring, folder: Path) -> list[dict[str, Any]]:
    edges = (f"{name},{gene},{sign}\n" for gene in wiring for name, sign in wiring[gene].items())
    text = "source,target,sign\n" + "".join(edges)
    words = [command, "infer", "-", str(folder / "data.csv"), "--json", "--threads=1"]
    done = subprocess.run(words, input=text, capture_output=True, text=True, check=True)
    return list(json.loads(done.stdout)["genes"])


def is_same(first: str, second: str) -> bool:
    names = regulators(f"{first} {second}")
    return bool((table_of(first, names) == table_of(second, names)).all())


def score(command: str, model: Path, folder: Path) -> Counter[str]:
    rules = read_rules(model)
    wiring = {gene: signs_of(rule) for gene, rule in rules.items()}
    is_default = {gene: is_same(default_rule(wiring[gene]), rules[gene]) for gene in rules}
    counts = Counter({"rules": len(rules), "no data": sum(is_default.values())})
    for gene, table in majority_tables(folder / "data.csv", wiring).items():
        is_exact = bool((table == table_of(rules[gene], list(wiring[gene]))).all())
        counts.update({"majority": is_exact, "majority, other": is_exact and not is_default[gene]})
    for kind, given in vary(wiring, np.random.default_rng(int(model.stem))).items():
        for found in learn(command, given, folder):
            gene, rule = found["gene"], rules[found["gene"]]
            is_exact = is_same(found["rule"], rule)
            decoys = set(re.findall(r"\w+", found["rule"])) & set(given[gene]) - set(wiring[gene])
            counts[kind] += is_exact
            counts[f"{kind}, other"] += is_exact and not is_default[gene]
            counts[f"{kind}, no data"] += is_same(default_rule(given[gene]), rule)
            counts["false edges"] += len(decoys)
            if kind == "signed" and (found["confidence"] or 0) >= SETTLED:
                on, truth = np.array(found["table"]), table_of(rule, found["regulators"])
                counts["confident"] += 1
                counts["confident and wrong"] += bool((abs(on - truth) >= SETTLED).any())
    return counts


if __name__ == "__main__":
    print(json.dumps(score(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]) / sys.argv[4])))
