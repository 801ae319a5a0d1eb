"""Sampled probabilities and time courses against MaBoSS and release 0.1.0; large networks."""

import math
from pathlib import Path
from typing import Any

from harness import (
    ASYNCBOOL,
    ROOT,
    WORK,
    Bench,
    Model,
    Ratio,
    agree,
    random_model,
    reference,
    release,
)

# Every tenth model of 40 to 100 variables is compared with MaBoSS.
STRIDE = 10
OUTPUTS = 4
# Two samples of 40,000 differ by 0.0035 at one standard deviation.
AGREEMENT = 0.018
# Models in MaBoSS's format: the file, its variables, and the time that it is run to.
MABOSS_MODELS = {
    "sizek": ("maboss/sizek.bnd", 87, 100),
    "metastasis": ("maboss/metastasis.bnd", 32, 100),
    "prostate": ("prostate/LNCAP_mutRNA_EGF.bnd", 133, 50),
}
# Two samples of 160,000 differ by 0.0018 at one standard deviation, and a course has many values.
RELEASE_TOLERANCE, RELEASE_AGREEMENT = 0.0025, 0.01


def chosen(bench: Bench) -> list[Model]:
    models = bench.published(40, 100)
    return models if bench.model_filter else models[::STRIDE]


def watched(bench: Bench, model: Model) -> list[str]:
    """A few variables from across the model."""
    names: list[str] = bench.time(ASYNCBOOL, "course", model.path, "--at=0", "--json").json()[
        "variables"
    ]
    return names[:: len(names) // OUTPUTS][:OUTPUTS]


def maboss(bench: Bench, model: Model, *arguments: object) -> Any:
    """MaBoSS's seconds and values; None after a time-out."""
    path = WORK / "models" / f"{model.name}.bnd"
    path.parent.mkdir(exist_ok=True)
    bench.time(ASYNCBOOL, "convert", model.path, path)
    program = ROOT / "bench" / "programs" / "maboss_sample.py"
    run = bench.time(bench.python("cmaboss", "numpy"), program, path, *arguments)
    return run.json() if run.finished else None


def long_run(bench: Bench) -> None:
    table = bench.table(
        "Trajectories to an attractor", "model", "variables", "MaBoSS", "analyze", "ratio"
    )
    if table is None:
        return
    for model in chosen(bench):
        nodes = watched(bench, model)
        command = [ASYNCBOOL, "analyze", model.path, "--engine=sampling", "--threads=1"]
        phenotypes = [f"--phenotype=p{i}={node}" for i, node in enumerate(nodes)]
        ours = bench.time(*command, *phenotypes, "--limit=40", "--json")
        peer = maboss(bench, model, "final", 100, 100, *nodes)
        if peer:
            values = [[row["probability"]] for row in ours.json()["phenotypes"]]
            agree(model.name, values, peer["values"], AGREEMENT)
        seconds = peer["seconds"] if peer else math.inf
        table.add(model.name, model.variables, seconds, ours, Ratio(seconds, ours.seconds))
    table.close()


def courses(bench: Bench) -> None:
    table = bench.table("Sampled time courses", "model", "variables", "MaBoSS", "course", "ratio")
    if table is None:
        return
    # MaBoSS averages over each tick, which is close to the value at its middle.
    until, ticks = 20, 80
    middles = ",".join(str((tick + 0.5) * until / ticks) for tick in range(ticks))
    for model in chosen(bench):
        nodes = watched(bench, model)
        command = [ASYNCBOOL, "course", model.path, f"--at={middles}", "--tolerance=0.005"]
        ours = bench.time(*command, "--threads=1", "--json")
        peer = maboss(bench, model, "course", until, until / ticks, *nodes)
        if peer:
            result = ours.json()
            for node, theirs in zip(nodes, peer["values"], strict=True):
                column = result["variables"].index(node)
                values = [row["variables"][column] for row in result["course"]]
                agree(f"{model.name} {node}", values[: len(theirs)], theirs, AGREEMENT)
        seconds = peer["seconds"] if peer else math.inf
        table.add(model.name, model.variables, seconds, ours, Ratio(seconds, ours.seconds))
    table.close()


def uneven_weights(bench: Bench, model: Model) -> list[str]:
    """Options that give the variables seven different rates, from 1/8 to 8."""
    names = bench.time(ASYNCBOOL, "info", model.path, "--json").json()["variables"]
    return [f"--weight={name}={2 ** (i % 7 - 3)}" for i, name in enumerate(names)]


def against_release(bench: Bench, title: str, jobs: list[tuple[Model, int, list[str]]]) -> None:
    table = bench.table(title, "model     ", "variables", "0.1.0", "now", "ratio")
    if table is None:
        return
    for model, until, options in jobs:
        words = ["course", model.path, f"--until={until}", "--points=20", "--engine=sampling"]
        words += [f"--tolerance={RELEASE_TOLERANCE}", "--threads=1", "--json", *options]
        old, new = (bench.time(command, *words) for command in (release(), ASYNCBOOL))
        values = ([row["variables"] for row in run.json()["course"]] for run in (new, old))
        agree(model.name, next(values), next(values), RELEASE_AGREEMENT)
        table.add(model.name, model.variables, old, new, Ratio(old.seconds, new.seconds))
    table.close()


def release_courses(bench: Bench) -> None:
    models = chosen(bench)
    against_release(bench, "Release: courses at equal rates", [(m, 20, []) for m in models])
    weighted = [(m, 20, uneven_weights(bench, m)) for m in models]
    against_release(bench, "Release: courses with weights", weighted)
    files: list[tuple[Model, int, list[str]]] = [
        (Model(name, file, size), until, [])
        for name, (path, size, until) in MABOSS_MODELS.items()
        if bench.wants(name) and (file := reference(f"models/{path}"))
    ]
    against_release(bench, "Release: courses of MaBoSS models", files)


def flip_time(bench: Bench, command: Path, model: Model, options: list[str]) -> float:
    """The nanoseconds that a larger sample adds for each flip, all its other work included."""
    words = ["analyze", model.path, "--engine=sampling", "--limit=1", "--threads=1", "--json"]
    small = bench.time(command, *words, *options, "--tolerance=0.02")
    large = bench.time(command, *words, *options, "--tolerance=0.002")
    found = large.json()
    flips = (found["trajectories"] - small.json()["trajectories"]) * found["expected_steps"]
    return float(1e9 * (large.seconds - small.seconds) / flips)


def release_flips(bench: Bench) -> None:
    table = bench.table(
        "Release: nanoseconds a flip to an attractor", "model", "rates", "0.1.0", "now", "ratio"
    )
    if table is None:
        return
    for model in chosen(bench)[:: 1 if bench.model_filter else 2]:
        for rates, options in ("equal", []), ("weights", uneven_weights(bench, model)):
            old, new = (flip_time(bench, c, model, options) for c in (release(), ASYNCBOOL))
            table.add(model.name, rates, old, new, Ratio(old, new))
    table.close()


def defaults(bench: Bench) -> None:
    table = bench.table(
        "Analyze with no options", "model", "variables", "seconds", "method", "bound", "partial"
    )
    if table is None:
        return
    generated = [random_model(size, seed) for size in (40, 70, 100) for seed in (1, 2, 3)]
    for model in bench.published(40, 100) + [m for m in generated if bench.wants(m.name)]:
        run = bench.time(ASYNCBOOL, "analyze", model.path, "--json", "--threads=1")
        result = run.json() if run.finished else {}
        figures = [result.get(key, "-") for key in ("method", "error_bound", "partial")]
        table.add(model.name, model.variables, run, *figures)


def run(bench: Bench) -> None:
    long_run(bench)
    courses(bench)
    release_courses(bench)
    release_flips(bench)
    defaults(bench)
