"""Analyses and screens that gain from a decomposition, side by side with release 0.1.0.

Most tables have a sample of models, which --models replaces: --models=. runs them all.
"""

from collections.abc import Sequence

from harness import ASYNCBOOL, Bench, BenchError, Model, Ratio, Run, release

from areas.screens import output

TOLERANCE = 0.002
QUICK_SECONDS = 2
EFFORT = 200
# Two 95% intervals for one probability overlap once they are made this many times wider.
WIDENING = 2
# The seconds after which a run that should take one is stopped.
PATIENCE = 1.5

# Every so many of the models that suit a table, by their numbers.
EVERY_SAMPLED = 4
# Every fifth of the models of 40 to 150 variables that the release analyses within 0.15 s.
SCREENED = ("006", "025", "059", "103", "121", "130", "155", "175", "203", "215", "226", "235")
SLOW_TO_LIST = ("027", "038", "061", "085", "262", "266", "279")
# The models that the effort is known to make exact.
WITH_EFFORT = ("073", "098", "107", "114", "142", "150", "178", "183", "202", "219", "238")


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


def compare(bench: Bench, title: str, models: list[Model], *options: str) -> None:
    table = bench.table(
        title, "model", "variables", "0.1.0", "now", "ratio", "method then", "method now"
    )
    if table is None:
        return
    for model in models:
        old, new = run_both(bench, "analyze", model, *options)
        ratio = Ratio(old.seconds, new.seconds)
        table.add(model.name, model.variables, old, new, ratio, method(old), method(new))
    table.close()


def beyond_28(bench: Bench) -> None:
    table = bench.table("Exact above 28 variables", "model", "variables", "0.1.0", "now", "method")
    if table is None:
        return
    models = bench.published(29, 10_000)
    quick = [0, 0]
    for model in models:
        job = "analyze", model.path, "--json", "--threads=1"
        runs = [bench.once(program, *job, timeout=PATIENCE) for program in (release(), ASYNCBOOL)]
        for side, run in enumerate(runs):
            quick[side] += is_exact(run) and run.seconds <= 1
        if any(map(is_exact, runs)):
            old = runs[0] if is_exact(runs[0]) else "-"
            table.add(model.name, model.variables, old, runs[1], method(runs[1]))
    table.note(
        f"Of these {len(models)} published models, {quick[1]} are exact within a second;"
        f" in version 0.1, {quick[0]} are."
    )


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


def count_coupled(run: Run) -> str:
    """How many of the sampled changes have a narrower interval than both of their rows."""
    if not run.finished:
        return "-"
    first, *rows = run.json()["rows"]
    rows = [row for row in rows if row["state"] == "sampled"]
    narrower = sum(
        row["change_upper"] - row["change_lower"]
        < min(side["upper"] - side["lower"] for side in (first, row))
        for row in rows
    )
    return f"{narrower} of {len(rows)}"


def screens(bench: Bench) -> None:
    table = bench.table(
        "Knock-out screens", "model", "variables", "0.1.0", "now", "ratio", "narrower changes"
    )
    if table is None:
        return
    for model in sample(bench, bench.published(40, 150), SCREENED):
        old, new = run_both(
            bench, "screen", model, "--kind=knock-out", "--phenotype", output(model)
        )
        ratio = Ratio(old.seconds, new.seconds)
        table.add(model.name, model.variables, old, new, ratio, count_coupled(new))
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
