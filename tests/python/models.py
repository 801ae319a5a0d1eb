"""The networks and data that the tests of the Python packages share."""

import random
import runpy
from pathlib import Path

import pytest

import asyncbool

ROOT = Path(__file__).resolve().parents[2]
PLACES = runpy.run_path(str(ROOT / "tests" / "support" / "places.py"))
MODELS, SHARED = PLACES["MODELS"], PLACES["REFERENCE"]
APOPTOSIS = ROOT / "examples" / "apoptosis.bnet"
WIRING = ROOT / "examples" / "noisy" / "wiring.tsv"
EXPRESSION = ROOT / "examples" / "noisy" / "expression.csv"
SURVIVAL, DEATH, OSCILLATION = "000001010001", "000001000110", "1*0****0*110"

needs_models = pytest.mark.skipif(
    not (MODELS / "index.tsv").exists(), reason="no published models: see scripts/published.py"
)


def random_rules(size, seed, inputs=0):
    generator = random.Random(seed)
    rules = {f"x{v}": f"x{v}" for v in range(inputs)}
    for target in range(inputs, size):
        a, b, c = (generator.choice(["", "!"]) + f"x{v}" for v in generator.sample(range(size), 3))
        rules[f"x{target}"] = f"{a} {generator.choice('&|')} ({b} {generator.choice('&|')} {c})"
    return rules


def random_network(size, seed, inputs=0):
    return asyncbool.Network(random_rules(size, seed, inputs))


def wide_network(inputs, blinkers):
    """2^inputs attractors, each of 2^blinkers states."""
    rules = {f"i{v}": f"i{v}" for v in range(inputs)}
    return asyncbool.Network(rules | {f"b{v}": f"!b{v}" for v in range(blinkers)})
