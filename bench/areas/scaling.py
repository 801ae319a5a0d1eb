"""How the explicit engine grows, and how it fares on networks unlike the published ones."""

import random
import tempfile
from collections.abc import Iterator

from harness import (
    ASYNCBOOL,
    PROGRAMS,
    Bench,
    BenchError,
    Model,
    Ratio,
    Run,
    random_model,
    run_once,
    write_model,
)

COMMANDS = ("components", "analyze")
SECONDS = 60
GROWTH_SEEDS = (301, 302, 303, 304)


def once(bench: Bench, command: str, model: Model, *options: str, threads: int = 1) -> Run:
    words = [ASYNCBOOL, command, model.path, "--json", f"--threads={threads}", *options]
    if command == "analyze" and 23 <= model.variables <= 28:  # or it may list no states
        words.append("--engine=explicit")
    return bench.once(*words, timeout=min(SECONDS, bench.timeout))


def line(name: str, variables: int, first_rule: str) -> Model:
    """Each variable but the first copies the one before it."""
    rules = {"x0": first_rule} | {f"x{i}": f"x{i - 1}" for i in range(1, variables)}
    return write_model(f"{name}{variables}", rules)


def parity(variables: int, escape: bool) -> Model:
    """Nearly all states form one component: an attractor, or one left through a single state."""
    rules = {}
    for i in range(variables - escape):
        a, b = (f"x{(i + step) % (variables - escape)}" for step in (1, 3))
        rules[f"x{i}"] = f"({a} & {b}) | (!{a} & !{b})" if i else "!x0"
    if escape:
        rules["out"] = f"out | ({' & '.join(rules)})"
    return write_model(f"{'leaky' if escape else 'giant'}{variables}", rules)


def fixed_points(count: int, variables: int = 20) -> Model:
    """The states below a number are fixed, and all others decay, so the basins overlap."""
    below = "0"
    for i in range(variables):
        below = f"!x{i} {'|' if count >> i & 1 else '&'} ({below})"
    return write_model(f"fixed{count}", {f"x{i}": f"x{i} & ({below})" for i in range(variables)})


def wide(terms: int, variables: int = 18) -> Model:
    """Each rule is a sum of random products, long enough that about half of its values are 1."""
    generator, length = random.Random(terms), terms.bit_length()

    def product() -> str:
        sources = generator.sample(range(variables), length)
        return " & ".join(f"{generator.choice(['', '!'])}x{source}" for source in sources)

    rules = {f"x{i}": " | ".join(f"({product()})" for _ in range(terms)) for i in range(variables)}
    return write_model(f"wide{terms}", rules)


def transitions(bench: Bench) -> None:
    table = bench.table(
        "Time a transition",
        *["model      ", "command   ", "1 thread", "ns each", "2 threads", "gain", "bytes a state"],
    )
    if table is None:
        return
    models = [m for m in bench.published(21, 26) if m.name in ("154", "245", "061", "266")]
    models += [line("chain", size, "x0") for size in (21, 26)]
    models += [random_model(24, 101)]
    for model in (m for m in models if bench.wants(m.name)):
        for command in COMMANDS:
            one = once(bench, command, model)
            if not one.finished:
                table.add(model.name, command, one, "-", "-", "-", "-")
                continue
            two = once(bench, command, model, threads=2)
            each = 1e9 * one.seconds / one.json()["transitions"]
            gain = Ratio(one.seconds, two.seconds) if one.seconds > 1 else "-"
            table.add(model.name, command, one, each, two, gain, one.peak / 2**model.variables)
    table.close()


def growth(bench: Bench) -> None:
    """One random network may have ten times the components of the next, so this takes several."""
    table = bench.table(
        "Growth from 21 to 26 variables, ns a transition on random networks, 1 thread",
        *["seed", "command   ", "21", "26", "growth"],
    )
    if table is None:
        return
    for command in COMMANDS:
        for seed in GROWTH_SEEDS:
            runs = [once(bench, command, random_model(size, seed)) for size in (21, 26)]
            small, large = (
                1e9 * run.seconds / run.json()["transitions"] if run.finished else run.seconds
                for run in runs
            )
            table.add(seed, command, small, large, Ratio(large, small))
    table.close()


def unusual_jobs() -> Iterator[tuple[str, Model, list[str]]]:
    models = [random_model(22, seed, regulators) for seed, regulators in ((201, 2), (202, 5))]
    models += [line("chain", 22, "x0"), line("switch", 22, "x21"), line("ring", 22, "!x21")]
    models += [parity(22, escape=False), parity(18, escape=True), fixed_points(100_000), wide(300)]
    for model in models:
        yield model.name, model, []
    for model in (random_model(20, 203), random_model(20, 204), parity(18, escape=True)):
        fast = ",".join(f"x{i}" for i in range(0, model.variables - 1, 2))
        for weight in ("1", "1e3", "1e6"):
            yield f"{model.name} {weight}", model, [f"--weight={fast}={weight}"]


def unusual(bench: Bench) -> None:
    table = bench.table(
        "Unusual networks and weights, 1 thread",
        *["model           ", "components", "analyze", "ns a transition", "MiB", "attractors"],
        "largest component",
    )
    if table is None:
        return
    for name, model, options in unusual_jobs():
        if bench.wants(name):
            graph, run = once(bench, "components", model), once(bench, "analyze", model, *options)
            facts = graph.json()
            each = 1e9 * run.seconds / facts["transitions"]
            counts = facts["attractor_count"], facts["largest_component"]
            table.add(name, graph, run, each, run.peak >> 20, *counts)


def tenfold(bench: Bench) -> None:
    table = bench.table(
        "Ten times the size, 1 thread",
        *["what grows", "to", "seconds", "MiB", "time grew", "memory grew"],
    )
    if table is None:
        return
    inputs = write_model("inputs20", {f"x{i}": f"x{i}" for i in range(20)})
    series = {
        "attractors": [(n, "analyze", fixed_points(n), "-q") for n in (1000, 10_000, 100_000)],
        "rows": [(n, "analyze", inputs, f"--limit={n}") for n in (100_000, 1_000_000)],
        "rule terms": [(n, "components", wide(n), "-q") for n in (30, 300, 3000)],
        "variables": [(n, "info", random_model(n, 1), "-q") for n in (1000, 10_000)],
    }
    for name in filter(bench.wants, series):
        before = None
        for size, command, model, option in series[name]:
            run = once(bench, command, model, option)
            grew: list[Ratio | str] = ["", ""]
            if before and before.finished and run.finished:
                grew = [Ratio(run.seconds, before.seconds), Ratio(run.peak, before.peak)]
            table.add(name, size, run, run.peak >> 20, *grew)
            before = run


def missed_bytes(command: str, model: Model) -> float:
    """The lines that miss a simulated last cache of 32 MiB, as bytes."""
    with tempfile.NamedTemporaryFile("r") as report:
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", f"--LL={32 << 20},16,64"]
        ours = [str(ASYNCBOOL), command, str(model.path), "--threads=1"]
        run = run_once([*valgrind, f"--cachegrind-out-file={report.name}", *ours], 20 * SECONDS)
        lines = dict(line.split(":", 1) for line in report if ":" in line)
    if not run.finished:
        raise BenchError(f"cachegrind did not finish {command} on {model.name}")
    counts = dict(zip(lines["events"].split(), map(int, lines["summary"].split()), strict=True))
    return 64 * (counts["DLmr"] + counts["DLmw"])


def bandwidth(bench: Bench) -> None:
    """Virtual machines have no counters of memory traffic, so Cachegrind stands in for them."""
    table = bench.table(
        "Bytes read from memory, 1 thread",
        *[
            "model       ",
            "command   ",
            "GB",
            "seconds",
            "GB/s",
            "copying GB/s",
            "fresh pages GB/s",
        ],
    )
    if table is None:
        return
    limits = bench.once(PROGRAMS / "bandwidth").json()
    models = [m for m in bench.published(26, 26) if m.name == "266"] + [random_model(24, 101)]
    for model in (m for m in models if bench.wants(m.name)):
        for command in COMMANDS:
            run = bench.time(ASYNCBOOL, command, model.path, "--threads=1")
            moved = missed_bytes(command, model) / 1e9
            speeds = moved / run.seconds, limits["copy"] / 1e9, limits["fresh"] / 1e9
            table.add(model.name, command, moved, run, *speeds)


def run(bench: Bench) -> None:
    for part in (transitions, growth, unusual, tenfold, bandwidth):
        part(bench)
