"""Times, activities, sensitivities, distributions and responses, against a model's analysis."""

from dataclasses import replace

from harness import ASYNCBOOL, Bench, Cell, Model, Ratio, random_model, release

from areas import interfaces

# Without --models, every so many of the published ones are taken.
STRIDE, COMMAND_STRIDE = 14, 6
RELEASE_TIMEOUT = 15
SPARSE_SIZES = (1000, 2500, 10000)
SPARSE_TOLERANCE = 0.05
QUESTIONS = ("analysis", "arrival", "activity", "sensitivity", "distribution", "response")


def models(bench: Bench, stride: int = STRIDE) -> list[Model]:
    return bench.published(40, 100)[:: 1 if bench.model_filter else stride]


def subject(bench: Bench, model: Model) -> str:
    """A variable that oscillates in the likeliest attractor, which is the harder case, if any."""
    found = bench.once(ASYNCBOOL, "analyze", model.path, "--json", "--limit=1").json()
    return str(found["variables"][max(found["attractors"][0]["pattern"].find("*"), 0)])


def questions(bench: Bench) -> None:
    table = bench.table(
        "Questions at any size, 1 thread: each against the analysis in the same interface",
        *["model", "question    ", "C", "command", "Python", "R", "MiB"],
        *["C/analysis", "command/", "Python/", "R/"],
    )
    if table is None:
        return
    for model in models(bench):
        variable, analysis = subject(bench, model), list[float]()
        for question in QUESTIONS:
            case = interfaces.Case(question, model.name, model.path, variable)
            seconds = interfaces.compare(replace(bench, repeat=1), case)
            peak = bench.once(*interfaces.command_of(case)).peak
            ratios: list[Cell] = [Ratio(*pair) for pair in zip(seconds, analysis, strict=False)]
            table.add(model.name, question, *seconds, peak >> 20, *(ratios or [""] * len(seconds)))
            analysis = analysis or seconds
    table.close()


def commands(bench: Bench) -> None:
    table = bench.table(
        "Commands at any size, 1 thread: each against the analysis",
        *["model", "analysis", *QUESTIONS[1:]],
    )
    if table is None:
        return
    for model in models(bench, COMMAND_STRIDE):
        variable = subject(bench, model)
        cases = (interfaces.Case(name, model.name, model.path, variable) for name in QUESTIONS)
        analysis, *others = (bench.time(*interfaces.command_of(case)) for case in cases)
        table.add(model.name, analysis, *(Ratio(run.seconds, analysis.seconds) for run in others))
    table.close()


def sparse(bench: Bench) -> None:
    table = bench.table(
        f"Sparse random networks, 1 thread, a tolerance of {SPARSE_TOLERANCE}",
        *["variables", "0.1.0 course", "course", "ns/variable/trajectory", "analyze", "ns/flip"],
        *["trajectories", "unfinished"],
    )
    if table is None:
        return
    for size in SPARSE_SIZES:
        words = [random_model(size, 1, 2).path, f"--tolerance={SPARSE_TOLERANCE}", "--json"]
        old = bench.once(release(), "course", *words, "--threads=1", timeout=RELEASE_TIMEOUT)
        course = bench.once(ASYNCBOOL, "course", *words, "--threads=1")
        analysis = bench.once(ASYNCBOOL, "analyze", *words, "--threads=1", "--limit=1")
        # A course's flips are in proportion to its variables and trajectories.
        each = 1e9 * course.seconds / size * SPARSE_TOLERANCE**2
        found = analysis.json() if analysis.finished else {}
        counts = [found.get(name, "-") for name in ("trajectories", "unfinished")]
        flips = found.get("trajectories", 0) * (found.get("expected_steps_lower") or 0)
        per_flip = 1e9 * analysis.seconds / flips if flips else "-"
        table.add(size, old, course, each, analysis, per_flip, *counts)


def run(bench: Bench) -> None:
    commands(bench)
    questions(bench)
    sparse(bench)
