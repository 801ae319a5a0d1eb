"""Components and probabilities of all states, against igraph and a SciPy analysis."""

from typing import Any

from harness import (
    ASYNCBOOL,
    PROGRAMS,
    SHARED,
    Bench,
    Ratio,
    agree,
    random_model,
    write_model,
)


def components(bench: Bench) -> None:
    table = bench.table(
        "Components",
        *["model", "variables", "igraph", "1 thread", "2 threads", "ratio, 1", "ratio, 2"],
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
        "Probabilities", "model", "variables", "SciPy", "1 thread", "2 threads", "ratio, 1"
    )
    if table is None:
        return
    python = bench.python("numpy", "scipy")
    for model in bench.published(18, 22):
        command = [ASYNCBOOL, "analyze", model.path, "--json"]
        one, two = (bench.time(*command, "--threads", threads) for threads in (1, 2))
        peer = bench.once(python, SHARED / "reference" / "oracle.py", model.path)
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
            run = bench.once(ASYNCBOOL, command, model.path, "--engine=explicit", "--json")
            memory = run.peak >> 20, run.peak / 2**model.variables
            table.add(model.name, model.variables, command, run, *memory)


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
    long_output(bench)
