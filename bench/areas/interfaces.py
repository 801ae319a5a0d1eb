"""Each feature through C, the commands, Python and R; and two Dask workers against one."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from harness import (
    ASYNCBOOL,
    BUILD,
    NOISYSTATE,
    PROGRAMS,
    ROOT,
    WORK,
    Bench,
    BenchError,
    Ratio,
    agree,
    many_attractors,
    random_model,
)

from areas import noisystate

SCRIPTS = ROOT / "bench" / "programs"
EXAMPLES = ROOT / "examples"
SCREENED = "006"


def total(table: str, column: str, measure: Callable[[Any], float] = float) -> Any:
    return lambda found: sum(measure(row[column]) for row in found[table])


def both_clocks(found: Any) -> Any:
    return sum(place["steps"] + place["time"] for place in found["places"])


# For each feature of programs/feature.*: the command, and the same figure from its JSON.
COMMANDS: dict[str, tuple[str, Callable[[Any], float]]] = {
    "load": ("info FILE", lambda found: len(found["variables"])),
    "analyze": ("analyze FILE", lambda found: found["expected_steps"]),
    "patterns": ("analyze FILE", total("attractors", "pattern", len)),
    "frame": ("analyze FILE", total("attractors", "weak_basin")),
    "components": ("components FILE", lambda found: found["components"]),
    "attractors": ("attractors FILE", total("attractors", "states")),
    "course": ("course FILE --until 10 --points 20", total("course", "variables", sum)),
    "sample": ("analyze FILE --engine sampling", lambda found: found["expected_steps"]),
    "screen": ("screen FILE --phenotype ARGUMENT", total("rows", "probability")),
    "operational": ("operational FILE --from ARGUMENT", total("loops", "variables", len)),
    "map": ("map FILE", total("interactions", "components")),
    "times": ("times FILE --each --limit ARGUMENT", both_clocks),
    "analysis": ("analyze FILE --limit 40", lambda found: found["error_bound"]),
    "arrival": ("times FILE --limit 40", lambda found: found["error_bound"]),
    "activity": ("activity FILE --limit 40", lambda found: found["error_bound"]),
    "sensitivity": ("sensitivity FILE --phenotype ARGUMENT", lambda found: found["probability"]),
    "distribution": ("distribution FILE --steps 10 --limit 40", total("places", "probability")),
    "response": (
        "response FILE --switch SWITCH --at 0,1,5 --limit 40",
        total("attractors", "probability"),
    ),
    "infer": ("infer FILE ARGUMENT", total("genes", "fit")),
}


@dataclass(frozen=True)
class Case:
    feature: str
    name: str
    file: Path
    argument: str = "none"


def cases(bench: Bench) -> Iterator[Case]:
    """Each feature on a small input, and then on large ones."""
    small = EXAMPLES / "apoptosis.bnet"
    many = many_attractors(3)
    arguments = {"screen": ("C3a", "x0"), "operational": ("TNF=1", "x0=1"), "times": ("40", "40")}
    large = {
        "load": [random_model(50000, 1)],
        "analyze": [random_model(20, 1), many],
        "patterns": [many],
        "frame": [many],
        "components": [random_model(22, 1)],
        "attractors": [random_model(100, 1), many],
        "course": [random_model(100, 1)],
        "sample": [random_model(100, 1)],
        "screen": [random_model(20, 1)],
        "operational": [random_model(22, 1)],
        "map": [random_model(20, 1)],
        "times": [random_model(19, 1)],
    }
    for feature, models in large.items():
        for_small, for_large = arguments.get(feature, ("none", "none"))
        yield Case(feature, small.stem, small, for_small)
        yield from (Case(feature, model.name, model.path, for_large) for model in models)
    noisy = EXAMPLES / "noisy"
    yield Case("infer", noisy.name, noisy / "wiring.tsv", str(noisy / "expression.csv"))
    if bench.wants("infer rand200"):
        [folder] = noisystate.cases(bench, "rand200")
        yield Case("infer", "rand200", folder / "structure.tsv", str(folder / "data.csv"))


def install(what: str, *command: object) -> None:
    environment = os.environ | {"PKG_CONFIG_PATH": str(BUILD / "meson-uninstalled")}
    done = subprocess.run([*map(str, command)], env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(f"could not install {what}: {done.stderr[-2000:]}")


@cache
def python(bench: Bench) -> Path:
    """An interpreter that has this checkout's packages."""
    interpreter = bench.python("cffi", "dask[distributed]", "meson-python", "pandas")
    pip = [interpreter, "-m", "pip", "install", "--no-build-isolation", "--no-deps"]
    install("the Python packages", *pip, f"--config-settings=build-dir={WORK / 'python'}", ROOT)
    return interpreter


@cache
def r_library() -> Path:
    """A library of R packages that holds ours."""
    source, library = WORK / "r-source", WORK / "r-library"
    shutil.rmtree(source, ignore_errors=True)
    shutil.copytree(ROOT / "bindings" / "r", source)
    library.mkdir(exist_ok=True)
    install("R", ROOT / "scripts" / "setup", "r")
    options = ["--preclean", "--no-docs", f"--library={library}"]
    install("the R package", "R", "CMD", "INSTALL", *options, source)
    return library


def command_of(case: Case) -> list[object]:
    words = COMMANDS[case.feature][0].split()
    inputs = {"FILE": case.file, "ARGUMENT": case.argument, "SWITCH": f"{case.argument}=0"}
    tool = NOISYSTATE if case.feature == "infer" else ASYNCBOOL
    return [tool, *(inputs.get(word, word) for word in words), "--json", "--threads=1"]


def compare(bench: Bench, case: Case) -> list[float]:
    """The seconds of C, the command, Python and R, which must all give the same figure."""
    figure_of, inputs = COMMANDS[case.feature][1], (case.file, case.argument)
    command = bench.time(*command_of(case))
    # A count of states can have more digits than int() takes.
    figure = figure_of(json.loads(command.output, parse_int=float)) if command.finished else None
    programs: dict[str, list[object]] = {
        "C": [PROGRAMS / "time-feature"],
        "Python": [python(bench), SCRIPTS / "feature.py"],
        "R": ["Rscript", SCRIPTS / "feature.R", r_library()],
    }
    seconds = []
    for language, program in programs.items():
        # Each program does its own repeating, to start only once.
        run = replace(bench, repeat=1).time(*program, bench.repeat, case.feature, *inputs)
        if run.finished and command.finished:
            what = f"{case.feature} of {case.name}, {language} against the command"
            agree(what, run.json()["figure"], figure, 1e-12)
        seconds.append(run.self_timed().seconds)
    return [seconds[0], command.seconds, *seconds[1:]]


def features(bench: Bench) -> None:
    table = bench.table(
        "Each feature from its files, 1 thread: CPU time in process, and the whole command",
        *["feature    ", "input        ", "C", "command", "Python", "R", "Python/C", "R/C"],
    )
    if table is None:
        return
    for case in cases(bench):
        if bench.wants(f"{case.feature} {case.name}"):
            c, command, *bound = compare(bench, case)
            table.add(case.feature, case.name, c, command, *bound, *(Ratio(s, c) for s in bound))


def workers(bench: Bench) -> None:
    table = bench.table("A screen on Dask", "model", "variables", "1 worker", "2 workers", "ratio")
    if table is None:
        return
    for model in bench.published(20, 100):
        if model.name == SCREENED or bench.model_filter:
            command = [python(bench), SCRIPTS / "dask_screen.py", model.path]
            one, two = (bench.time(*command, count).self_timed() for count in (1, 2))
            if one.finished and two.finished:
                agree(f"{model.name} rows", one.json()["digest"], two.json()["digest"])
            table.add(model.name, model.variables, one, two, Ratio(one.seconds, two.seconds))


def run(bench: Bench) -> None:
    features(bench)
    workers(bench)
