"""No timing: BoolNet, AEON.py, mpbn and MaBoSS read what we write, and find what we find."""

import json
import math
import re
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness import (
    ASYNCBOOL,
    ROOT,
    WORK,
    Bench,
    BenchError,
    Run,
    agree,
    published_folder,
    reference,
    run_once,
)

PROGRAMS = ROOT / "bench" / "programs"
SAMPLES = 5000
HORIZON = 1000
SHORT_HORIZON = 30  # for a model that oscillates for ever, and so never lets MaBoSS stop early

# Each peer's module, and the formats in which it gets every published model.
READERS = {
    "AEON.py": ("biodivine_aeon", ["bnet", "aeon", "sbml"]),
    "mpbn": ("mpbn", ["bnet"]),
    "pyMaBoSS": ("maboss", ["bnd", "sbml"]),
}
MABOSS_NODES = 1024
SECONDS_PER_READER = 1800

# These leave the metastasis model small enough for an exact result with several outcomes.
KNOCK_OUTS = "Metastasis=0,Migration=0,Invasion=0,CellCycleArrest=0,VIM=0,p63=0,p73=0,DKK1=0,p21=0"


def once(bench: Bench, *command: object) -> Run:
    return run_once([str(word) for word in command], bench.timeout)


def converted(bench: Bench, model: Path, extension: str, *options: str) -> Path:
    path = WORK / "models" / f"written-{model.name}.{extension}"
    path.parent.mkdir(exist_ok=True)
    once(bench, ASYNCBOOL, "convert", model, path, *options)
    return path


def in_order(points: Iterable[list[str]]) -> list[list[str]]:
    return sorted(sorted(point) for point in points)


def fixed_points(bench: Bench) -> None:
    table = bench.table("Fixed points that all find", "model", "variables", "fixed points")
    if table is None:
        return
    python = bench.python("biodivine-aeon")
    for model in bench.published(5, 16):
        result = once(bench, ASYNCBOOL, "analyze", model.path, "--json").json()
        ours = in_order(
            [
                name
                for name, on in zip(result["variables"], row["pattern"], strict=True)
                if on == "1"
            ]
            for row in result["attractors"]
            if row["states"] == 1
        )
        for extension in ("bnet", "sbml", "aeon"):
            path = converted(bench, model.path, extension)
            points = once(bench, python, PROGRAMS / "aeon_fixed_points.py", path).json()
            agree(f"AEON.py on {path.name}", ours, in_order(points))
            if extension != "aeon":
                lines = once(bench, "Rscript", PROGRAMS / "boolnet_fixed_points.R", path).output
                agree(f"BoolNet on {path.name}", ours, in_order(map(str.split, lines.splitlines())))
        table.add(model.name, model.variables, len(ours))


def deviation(bench: Bench, result: Any, given: Path) -> float:
    """MaBoSS's largest distance from a probability of ours, in standard errors of the two."""
    names = result["variables"]
    command = [bench.python("cmaboss", "numpy"), PROGRAMS / "maboss_final.py", given]
    horizon = SHORT_HORIZON if "ewing" in given.name else HORIZON
    peer = once(bench, *command, given.with_suffix(".cfg"), SAMPLES, horizon, *names)
    if not peer.finished:
        return math.inf
    # MaBoSS writes its own warnings to the same stream.
    finals = json.loads(next(line for line in peer.output.splitlines() if line.startswith("[[")))
    states = [("".join("01"[name in on] for name in names), share) for on, share in finals]
    worst, spread = 0.0, 1 / SAMPLES + 1 / (result.get("trajectories") or math.inf)
    for row in result["attractors"]:
        inside, ours = re.compile(row["pattern"].replace("*", ".")), row["probability"]
        estimate = sum(share for state, share in states if inside.fullmatch(state))
        error = math.sqrt(max(ours * (1 - ours), 1 / SAMPLES) * spread)
        worst = max(worst, abs(estimate - ours) / error)
    if worst > 4.5:
        raise BenchError(f"MaBoSS on {given.name} is {worst:.1f} standard errors from our result")
    return worst


def maboss(bench: Bench) -> None:
    table = bench.table(
        "MaBoSS's error, in standard errors", "model", "our method", "its file", "our copy"
    )
    if table is None or (examples := reference("models/maboss")) is None:
        return
    for model in sorted(examples.glob("*.bnd")):
        if not bench.wants(model.stem):
            continue
        result = once(bench, ASYNCBOOL, "analyze", model, "--json").json()
        files = model, converted(bench, model, "bnd")
        table.add(model.stem, result["method"], *(deviation(bench, result, f) for f in files))
        if model.stem == "metastasis":
            fix = f"--fix={KNOCK_OUTS}"
            result = once(bench, ASYNCBOOL, "analyze", model, fix, "--json").json()
            mutant = converted(bench, model, "bnd", fix)
            table.add("its mutant", result["method"], "", deviation(bench, result, mutant))


def is_within_reach(peer: str, extension: str, info: Any) -> bool:
    """AEON.py has no levels, and MaBoSS's engine has a limit on nodes."""
    if peer == "AEON.py" and extension == "sbml":
        return len(info["species"]) == len(info["variables"])
    return peer != "pyMaBoSS" or len(info["variables"]) <= MABOSS_NODES


def named_as(bench: Bench, given: Path, rules: dict[str, str]) -> dict[str, str]:
    """Each format has its own reserved words, and so may call a variable otherwise."""
    variables = once(bench, ASYNCBOOL, "info", given, "--json").json()["variables"]
    names = dict(zip(rules, variables, strict=True))
    return {
        names[name]: re.sub(r"\w+", lambda word: names.get(word[0], word[0]), rule)
        for name, rule in rules.items()
    }


def verdict(bench: Bench, oracle: dict[str, Any], bnet: Path, report: Path) -> str:
    text = report.read_text()
    if text.startswith("#"):
        outcome = "time-out" if text == "# time-out" else "refused"
    else:
        ours, theirs = (oracle["read_rules"](rules) for rules in (bnet.read_text(), text))
        if ours.keys() != theirs.keys():
            ours = named_as(bench, report.with_suffix(""), ours)
        same = ours.keys() == theirs.keys() and not oracle["differing"](ours, theirs)
        outcome = "same rules" if same else "misread"
    if outcome != "same rules":
        print(f"{outcome}: {report.name}: {text[:150]!r}", file=sys.stderr)
    return outcome


def every_model(bench: Bench) -> None:
    """A peer's rules must be ours on a sample of states, by the evaluator of the tests."""
    outcomes = ["same rules", "misread", "refused", "time-out"]
    table = bench.table("Published models that peers read", "peer", "format", "files", *outcomes)
    if table is None:
        return
    python = bench.python("biodivine-aeon", "mpbn", "maboss", "cmaboss")
    oracle = runpy.run_path(str(ROOT / "tests" / "command" / "rules.py"))
    originals = sorted((published_folder() / "originals").iterdir())
    models = [model.path for model in bench.published(0, sys.maxsize)]
    models += [path for path in originals if bench.wants(path.name)]
    infos = {model: once(bench, ASYNCBOOL, "info", model, "--json").json() for model in models}
    written = {
        (model, extension): converted(bench, model, extension)
        for model in models
        for extension in ("bnet", "aeon", "sbml", "bnd")
    }
    for peer, (module, extensions) in READERS.items():
        for extension in extensions:
            given = [m for m in models if is_within_reach(peer, extension, infos[m])]
            paths = [written[model, extension] for model in given]
            words = [python, PROGRAMS / "peer_rules.py", module, *paths]
            if not run_once([str(word) for word in words], SECONDS_PER_READER).finished:
                raise BenchError(f"{peer} did not get through the {extension} files")
            found = [
                verdict(bench, oracle, written[model, "bnet"], Path(f"{path}.{module}"))
                for model, path in zip(given, paths, strict=True)
            ]
            table.add(peer, extension, len(given), *map(found.count, outcomes))


def run(bench: Bench) -> None:
    every_model(bench)
    fixed_points(bench)
    maboss(bench)
