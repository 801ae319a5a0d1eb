"""Analyses and screens that gain from a decomposition, side by side with release 0.1.0.

Each table has a sample of models, which --models replaces: --models=. runs them all.
"""

from collections.abc import Sequence

from harness import ASYNCBOOL, Bench, BenchError, Model, Ratio, Run, release

from areas.screens import output

TOLERANCE = 0.002
QUICK_SECONDS = 2
EFFORT = 100
# Two 95% intervals for one probability overlap once they are made this many times wider.
WIDENING = 2

# Every so many of the models that suit a table, by their numbers.
EVERY_LARGE, EVERY_SAMPLED, EVERY_SCREENED = 3, 5, 12
SLOW_TO_LIST = ("027", "038", "061", "085", "262", "266", "279")
WITH_EFFORT = ("142", "178")


def sample(bench: Bench, models: list[Model], which: int | Sequence[str]) -> list[Model]:
    if bench.model_filter:
        return models
    return models[::which] if isinstance(which, int) else [m for m in models if m.name in which]


def run_ours(bench: Bench, command: str, model: Model, *options: str) -> Run:
    return bench.time(ASYNCBOOL, command, model.path, "--json", "--threads=1", *options)


def run_both(bench: Bench, command: str, model: Model, *options: str) -> tuple[Run, Run]:
    """The release's run and ours, once their intervals are seen to agree."""
    old = bench.time(release(), command, model.path, "--json", "--threads=1", *options)
    new = run_ours(bench, command, model, *options)
    if old.finished and new.finished:
        table, key = ("rows", "perturbation") if command == "screen" else ("attractors", "pattern")
        before = {row[key]: row for row in old.json()[table][:10]}
        for row in new.json()[table]:
            other = before.get(row[key], row)
            width = sum(r.get("upper", 0) - r.get("lower", 0) for r in (row, other))
            if abs(row["probability"] - other["probability"]) > WIDENING * width / 2 + 1e-6:
                raise BenchError(f"{model.name}: we give {row}, the release {other}")
    return old, new


def method(run: Run) -> str:
    return str(run.json()["method"]) if run.finished else "-"


def is_exact(run: Run) -> bool:
    return run.finished and bool(run.json()["exact"])


def compare(bench: Bench, title: str, models: list[Model], *options: str) -> list[Run]:
    table = bench.table(title, "model", "variables", "0.1.0", "now", "ratio", "method then", "now")
    runs: list[Run] = []
    if table is None:
        return runs
    for model in models:
        old, new = run_both(bench, "analyze", model, *options)
        ratio = Ratio(old.seconds, new.seconds)
        table.add(model.name, model.variables, old, new, ratio, method(old), method(new))
        runs.append(new)
    table.close()
    return runs


def beyond_28(bench: Bench) -> None:
    models = sample(bench, bench.published(29, 10_000), EVERY_LARGE)
    if runs := compare(bench, "Above 28 variables, with no options", models):
        quick = sum(is_exact(run) and run.seconds <= 1 for run in runs)
        print(f"\nExact: {sum(map(is_exact, runs))} of {len(runs)}; within a second: {quick}")


def is_sampled_whole(bench: Bench, model: Model) -> bool:
    """A partial answer takes as long as its effort allows, so it says nothing of speed."""
    words = ["analyze", model.path, "--json", "--threads=1", "--tolerance=0.02", "--limit=1"]
    run = bench.once(ASYNCBOOL, *words, timeout=QUICK_SECONDS)
    return run.finished and not (run.json()["exact"] or run.json()["partial"])


def to_a_tolerance(bench: Bench) -> None:
    title = f"Sampled to a tolerance of {TOLERANCE}"
    if not bench.wants_table(title):
        return
    models = sample(bench, bench.published(29, 150), EVERY_SAMPLED)
    sampled = [model for model in models if is_sampled_whole(bench, model)]
    compare(bench, title, sampled, f"--tolerance={TOLERANCE}", "--limit=40")


def screens(bench: Bench) -> None:
    table = bench.table("Knock-out screens", "model", "variables", "0.1.0", "now", "ratio")
    if table is None:
        return
    for model in sample(bench, bench.published(40, 150), EVERY_SCREENED):
        old, new = run_both(
            bench, "screen", model, "--kind=knock-out", "--phenotype", output(model)
        )
        table.add(model.name, model.variables, old, new, Ratio(old.seconds, new.seconds))
    table.close()


def with_effort(bench: Bench) -> None:
    table = bench.table(f"With an effort of {EFFORT}", "model", "seconds", "MiB", "method")
    if table is None:
        return
    for model in sample(bench, bench.published(29, 10_000), WITH_EFFORT):
        options = f"--effort={EFFORT}", "--memory=4G", "--json", "--threads=1"
        run = bench.once(ASYNCBOOL, "analyze", model.path, *options, timeout=60)
        table.add(model.name, run, run.peak >> 20, method(run))
    table.close()


def run(bench: Bench) -> None:
    beyond_28(bench)
    compare(bench, "23 to 28 variables", sample(bench, bench.published(23, 28), SLOW_TO_LIST))
    to_a_tolerance(bench)
    screens(bench)
    with_effort(bench)
