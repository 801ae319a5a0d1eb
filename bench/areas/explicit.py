"""Components and probabilities of all states, against igraph and a SciPy analysis."""

import random
import re
from typing import Any

from harness import (
    ASYNCBOOL,
    PROGRAMS,
    ROOT,
    Bench,
    Model,
    Ratio,
    agree,
    random_model,
    release,
    write_model,
)

# Published models with large feedback modules, to cut down.
CUT_MODELS = ("142", "150", "199", "202")
SCIPY_STRIDE = 2


def components(bench: Bench) -> None:
    table = bench.table(
        "Components",
        *["model", "variables", "igraph", "1 thread", "2 threads", "ratio", "ratio, 2 threads"],
        "bytes a state",
    )
    if table is None:
        return
    for model in bench.published(18, 22):
        command = [ASYNCBOOL, "components", model.path, "--json"]
        one, two = (bench.time(*command, "--threads", threads) for threads in (1, 2))
        peer = bench.once(PROGRAMS / "igraph-components", model.path).self_timed()
        agree(model.name, one.output, two.output)
        if peer.finished:
            for key in ("transitions", "components", "largest_component"):
                agree(f"{model.name} {key}", one.json()[key], peer.json()[key])
        ratios = Ratio(peer.seconds, one.seconds), Ratio(peer.seconds, two.seconds)
        memory = bench.once(*command).peak / 2**model.variables
        table.add(model.name, model.variables, peer, one, two, *ratios, memory)
    table.close()


def attractor_rows(result: Any) -> list[list[object]]:
    keys = ["pattern", "states", "weak_basin", "strong_basin", "probability"]
    return sorted([attractor[key] for key in keys] for attractor in result["attractors"])


def probabilities(bench: Bench) -> None:
    table = bench.table(
        "Probabilities", "model", "variables", "SciPy", "1 thread", "2 threads", "ratio"
    )
    if table is None:
        return
    python = bench.python("numpy", "scipy")
    for model in bench.published(18, 22)[:: 1 if bench.model_filter else SCIPY_STRIDE]:
        command = [ASYNCBOOL, "analyze", model.path, "--json"]
        one, two = (bench.time(*command, "--threads", threads) for threads in (1, 2))
        peer = bench.once(python, ROOT / "bench" / "programs" / "scipy_analysis.py", model.path)
        agree(model.name, one.output, two.output)
        if peer.finished:
            ours, theirs = one.json(), peer.json()
            agree(model.name, attractor_rows(ours), attractor_rows(theirs), 2e-9)
            agree(model.name, ours["expected_steps"], theirs["expected_steps"], 2e-9)
        table.add(model.name, model.variables, peer, one, two, Ratio(peer.seconds, one.seconds))
    table.close()


def sizes(bench: Bench) -> None:
    table = bench.table(
        "Memory and size", "model", "variables", "command", "seconds", "MiB", "bytes a state"
    )
    if table is None:
        return
    published = [model for model in bench.published(22, 28) if model.name in ("069", "061", "005")]
    jobs = [(model, command) for model in published for command in ("components", "analyze")]
    jobs += [(random_model(28, 1), "analyze"), (random_model(30, 1), "components")]
    for model, command in jobs:
        if bench.wants(model.name):
            run = bench.once(
                ASYNCBOOL, command, model.path, "--engine=explicit", "--json", "--threads=1"
            )
            memory = run.peak >> 20, run.peak / 2**model.variables
            table.add(model.name, model.variables, command, run, *memory)


def cut_down(model: Model, size: int) -> Model:
    """Sets the inputs at random, and then the variables with the fewest targets."""
    lines = (line.partition(",") for line in model.path.read_text().splitlines()[1:])
    rules = {name.strip(): rule.strip() for name, _, rule in lines if rule}
    generator = random.Random(1)

    def targets(name: str) -> int:
        return sum(name in re.findall(r"\w+", rules[other]) for other in rules if other != name)

    def fix(name: str) -> None:
        rules.pop(name, None)
        value = generator.choice("01")
        for other, rule in rules.items():
            rules[other] = re.sub(rf"\b{name}\b", value, rule)

    for name in sorted(set(re.findall(r"[A-Za-z_]\w*", " ".join(rules.values())))):
        if rules.get(name, name) == name:
            fix(name)
    while len(rules) > size:
        fix(min(rules, key=targets))
    return write_model(f"{model.name}-{size}", rules)


def growth(bench: Bench) -> None:
    table = bench.table(
        "Growth of a transition's ns, in published models cut to 21 and 26 variables",
        *["model", "0.1.0: 21", "0.1.0: 26", "0.1.0: growth", "now: 21", "now: 26", "now: growth"],
    )
    if table is None:
        return
    for model in (m for m in bench.published(29, 40) if m.name in CUT_MODELS):
        cuts = [cut_down(model, size) for size in (21, 26)]
        cells: list[float | Ratio] = []
        for program in (release(), ASYNCBOOL):
            runs = [
                bench.time(program, "components", m.path, "--json", "--threads=1") for m in cuts
            ]
            small, large = (
                1e9 * run.seconds / run.json()["transitions"] if run.finished else run.seconds
                for run in runs
            )
            cells += [small, large, Ratio(large, small)]
        table.add(model.name, *cells)
    table.close()


def long_output(bench: Bench) -> None:
    table = bench.table("A million attractors", "format", "seconds", "MiB written")
    if table is None:
        return
    model = write_model("inputs20", {f"x{i}": f"x{i}" for i in range(20)})
    for option in ("--limit=1", "--limit=0", "--json", "--csv"):
        run = bench.time(ASYNCBOOL, "analyze", model.path, option, "--threads=1")
        table.add(option, run, len(run.output) >> 20)


def run(bench: Bench) -> None:
    components(bench)
    probabilities(bench)
    sizes(bench)
    growth(bench)
    long_output(bench)
