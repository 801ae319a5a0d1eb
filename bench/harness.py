"""What every area uses: inputs, peers, timed processes and tables."""

import csv
import json
import math
import os
import random
import re
import runpy
import select
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import pages

ROOT = Path(__file__).resolve().parents[1]
PLACES = runpy.run_path(str(ROOT / "tests" / "support" / "places.py"))
WORK = ROOT / "build-bench"
BUILD = WORK / "release"
ASYNCBOOL = BUILD / "tools" / "asyncbool" / "asyncbool"
NOISYSTATE = BUILD / "tools" / "noisystate" / "noisystate"
PROGRAMS = BUILD / "bench"
RELEASE = "b65eb21"
MEAN_LABEL = "geo.mean"

# Runs are repeated only until they have taken this long together.
REPEAT_SECONDS = 2.0
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
# Our commands refuse a job that cannot fit. Other programs get this much address space.
PEER_BYTES = 6 << 30
NO_MEMORY = re.compile(r"MemoryError|bad_alloc|out of memory|memory allocation|cannot alloc", re.I)


class BenchError(Exception):
    """A program failed, or two disagreed, so there is nothing to compare."""


@dataclass(frozen=True)
class Run:
    """A whole process. One that ran out of time or memory has infinite seconds and no output."""

    seconds: float
    output: str
    out_of_memory: bool = False
    peak: int = 0  # the most resident bytes, where they were measured

    @property
    def finished(self) -> bool:
        return math.isfinite(self.seconds)

    def json(self) -> Any:
        return json.loads(self.output)

    def self_timed(self) -> "Run":
        """The same run, with the seconds that the program gave for its own work."""
        return replace(self, seconds=self.json()["seconds"]) if self.finished else self


@dataclass(frozen=True)
class Model:
    name: str
    path: Path
    variables: int
    inputs: int = 0  # of a published model


@dataclass(frozen=True)
class Ratio:
    """A table gives the geometric mean of each column of these. Time-outs make none."""

    numerator: float
    denominator: float

    @property
    def value(self) -> float | None:
        known = math.isfinite(self.numerator) and math.isfinite(self.denominator)
        return self.numerator / self.denominator if known else None


Cell = str | int | float | Ratio | Run


def format_cell(cell: Cell) -> str:
    if isinstance(cell, Run):
        return "no memory" if cell.out_of_memory else format_cell(cell.seconds)
    if isinstance(cell, Ratio):
        return "-" if cell.value is None else f"{format_cell(cell.value)}x"
    if isinstance(cell, float):
        return "time-out" if math.isinf(cell) else format_number(cell)
    return str(cell)


def format_number(number: float) -> str:
    if number >= 100:
        return f"{number:.0f}"
    return f"{number:.3g}" if number < 1e-6 else f"{Decimal(f'{number:.3g}'):f}"


class Table:
    """A Markdown table that prints each row as it comes. Times are in seconds."""

    def __init__(self, title: str, headings: Sequence[str]) -> None:
        self.title = title
        self.widths = [max(len(heading), 8) for heading in headings]
        self.ratios: list[list[float]] = [[] for _ in headings]
        self.rows: list[list[str]] = []
        self.notes: list[str] = []
        self.lacks_rows = False  # then it must not replace the manual's
        print(f"\n### {title}\n")
        self.add(*headings)
        self.print_row(["-" * width for width in self.widths])

    def print_row(self, texts: list[str]) -> None:
        padded = (text.rjust(width) for text, width in zip(texts, self.widths, strict=True))
        print("|", " | ".join(padded), "|", flush=True)

    def add(self, *cells: Cell) -> None:
        for ratios, cell in zip(self.ratios, cells, strict=True):
            if isinstance(cell, Ratio) and cell.value is not None:
                ratios.append(cell.value)
        texts = [format_cell(cell) for cell in cells]
        self.print_row(texts)
        self.rows.append([text.strip() for text in texts])

    def close(self) -> None:
        means = [Ratio(statistics.geometric_mean(r), 1) if r else "" for r in self.ratios]
        if any(means):
            self.add(MEAN_LABEL, *means[1:])

    def note(self, sentence: str) -> None:
        """Adds a finding below the table."""
        self.notes.append(sentence)
        print(f"\n{sentence}")

    def text(self) -> str:
        return "\n\n".join([pages.markdown(self.rows), *self.notes])


def run_once(command: Sequence[str], timeout: float) -> Run:
    capped = not {str(ASYNCBOOL), str(NOISYSTATE)} & set(command)
    if capped:
        command = ["prlimit", f"--as={PEER_BYTES}", *command]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        environment = os.environ | ONE_THREAD
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=output, stderr=errors, env=environment, start_new_session=True
        )
        # Popen.wait() with a timeout polls, which would blur short times.
        handle, finished = os.pidfd_open(process.pid), False
        try:
            finished = bool(select.select([handle], [], [], timeout)[0])
            seconds = time.perf_counter() - started
        finally:
            os.close(handle)
            if not finished:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if not finished:
            return Run(math.inf, "")
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            message = errors.read().decode(errors="replace")[-2000:]
            if capped and NO_MEMORY.search(message):
                print(f"out of memory: {' '.join(command):.200}", file=sys.stderr)
                return Run(math.inf, "", out_of_memory=True)
            raise BenchError(f"{' '.join(command)} ended with {process.returncode}: {message}")
        return Run(seconds, output.read().decode())


@dataclass(frozen=True)
class Bench:
    model_filter: str
    table_filter: str
    repeat: int
    timeout: float
    tables: list[Table] = field(default_factory=list, compare=False)  # those begun so far

    def wants(self, name: str) -> bool:
        """Whether --models picks this input."""
        return re.search(self.model_filter, name) is not None

    def wants_table(self, title: str) -> bool:
        """Whether --tables picks this title."""
        return re.search(self.table_filter, title) is not None

    def table(self, title: str, *headings: str) -> Table | None:
        """A new table, unless --tables leaves it out."""
        if not self.wants_table(title):
            return None
        self.tables.append(Table(title, headings))
        return self.tables[-1]

    def time(self, *command: object, timeout: float | None = None) -> Run:
        """The fastest of several runs of a command."""
        runs: list[Run] = []
        while not runs or (
            len(runs) < self.repeat and sum(run.seconds for run in runs) < REPEAT_SECONDS
        ):
            runs.append(run_once([str(word) for word in command], timeout or self.timeout))
        return min(runs, key=lambda run: run.seconds)

    def once(self, *command: object, timeout: float | None = None) -> Run:
        """One run, with its peak memory. A direct child would count Python's as its own."""
        with tempfile.NamedTemporaryFile("r") as report:
            words = ["time", "--format=%M", f"--output={report.name}", *map(str, command)]
            run = run_once(words, timeout or self.timeout)
            return replace(run, peak=1024 * int(report.read())) if run.finished else run

    def published(self, fewest: int, most: int) -> list[Model]:
        """The published models with that many variables, inputs included."""
        index = published_folder() / "index.tsv"
        rows = csv.DictReader(index.read_text().splitlines(), delimiter="\t")
        sizes = {row["id"]: (int(row["variables"]), int(row["inputs"])) for row in rows}
        return [
            Model(name, index.parent / "bbm" / f"{name}.bnet", others + inputs, inputs)
            for name, (others, inputs) in sizes.items()
            if fewest <= others + inputs <= most and self.wants(name)
        ]

    def python(self, *packages: str) -> Path:
        """The interpreter of the peers' environment, with these packages from PyPI in it."""
        environment = WORK / "venv"
        installed = environment / "installed.txt"
        if not installed.exists():
            subprocess.run([sys.executable, "-m", "venv", environment], check=True)
            installed.touch()
        if missing := sorted(set(packages) - set(installed.read_text().split())):
            pip = [str(environment / "bin" / "pip"), "install", "-q", "--disable-pip-version-check"]
            pins = environment / "constraints.txt"
            pins.write_text("".join(f"{tool}=={v}\n" for tool, v in peer_versions().items()))
            if subprocess.run([*pip, "--constraint", pins, *missing]).returncode != 0:
                raise BenchError(f"could not install {' '.join(missing)}")
            installed.write_text(" ".join([installed.read_text(), *missing]))
        return environment / "bin" / "python"


def peer_versions() -> dict[str, str]:
    """Those that the manual's figures come from."""
    return {row["Tool"]: row["Version"] for row in pages.rows_of(pages.read(ROOT)["peers"])}


@cache
def release(program: Path = ASYNCBOOL) -> Path:
    """Version 0.1's counterpart of one of our programs, built from the repository's history."""
    source = WORK / RELEASE
    if not (source / "meson.build").exists():
        source.mkdir(parents=True, exist_ok=True)
        command: list[str | Path] = ["git", "-C", ROOT, "archive", RELEASE]
        archive = subprocess.run(command, capture_output=True) if shutil.which("git") else None
        if archive is None or archive.returncode != 0:
            raise BenchError(
                f"this table needs version 0.1, which is built from the commit {RELEASE}. Run it "
                "in a full git clone, not a shallow one or a tarball; or skip it with --tables"
            )
        subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
    build, target = source / "build", program.relative_to(BUILD)
    if not (build / "build.ninja").exists():
        setup: list[str | Path] = ["meson", "setup", build, source, "-Dbenchmarks=true"]
        subprocess.run([*setup, "-Dtests=false"], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", build, target], check=True, stdout=subprocess.DEVNULL)
    return build / target


def published_folder() -> Path:
    """It has index.tsv, bbm/ and originals/."""
    folder: Path = PLACES["MODELS"]
    if not (folder / "index.tsv").exists():
        raise BenchError(f"{folder} has no models; lay them out with scripts/published.py")
    return folder


def reference(name: str) -> Path | None:
    """Other people's data that is not in the Biodivine collection. Its absence is reported."""
    path: Path = PLACES["REFERENCE"] / name
    if path.exists():
        return path
    print(f"\nLeft out: what needs {name} of the reference data (doc/development.md).")
    return None


def write_model(name: str, rules: dict[str, str]) -> Model:
    """Saves generated rules as a .bnet file."""
    path = WORK / "models" / f"{name}.bnet"
    path.parent.mkdir(exist_ok=True)
    lines = (f"{target}, {rule}\n" for target, rule in rules.items())
    path.write_text("targets, factors\n" + "".join(lines))
    return Model(name, path, len(rules))


def random_model(variables: int, seed: int, regulators: int = 3) -> Model:
    """A network without inputs, of nested canalising rules as in most published models."""
    generator = random.Random(seed)
    rules = {}
    for target in range(variables):
        sources = [v + (v >= target) for v in generator.sample(range(variables - 1), regulators)]
        rule, *rest = (f"{generator.choice(['', '!'])}x{source}" for source in sources)
        for literal in rest:
            rule = f"{literal} {generator.choice('&|')} ({rule})"
        rules[f"x{target}"] = rule
    return write_model(f"random{variables}-{seed}", rules)


def many_attractors(readers: int) -> Model:
    """17 inputs, and so 131,072 fixed points, with a chain of variables that read them."""
    rules = {f"in{i}": f"in{i}" for i in range(17)}
    for i in range(readers):
        rules[f"x{i}"] = f"in{i} & !{f'x{i - 1}' if i else 'in16'} | in{i + 5} & in{i + 9}"
    return write_model(f"inputs17+{readers}", rules)


def agree(what: str, ours: object, theirs: object, tolerance: float = 0) -> None:
    """Stops the area unless both sides gave the same. Floats may differ by the tolerance."""
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for our_item, their_item in zip(ours, theirs, strict=True):
            agree(what, our_item, their_item, tolerance)
    elif tolerance and isinstance(ours, int | float) and isinstance(theirs, int | float):
        if not math.isclose(ours, theirs, rel_tol=tolerance, abs_tol=tolerance):
            raise BenchError(f"{what}: we give {ours}, the peer {theirs}")
    elif ours != theirs:
        raise BenchError(f"{what}: we give {ours!s:.200}, the peer {theirs!s:.200}")


def describe_machine() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", facts)
    vectors = " with AVX-512" if " avx512f" in facts else ""
    kind = "virtual CPUs" if " hypervisor" in facts else "CPUs"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cpus = len(os.sched_getaffinity(0))
    return f"{name[1] if name else os.uname().machine}{vectors}, {cpus} {kind}, {memory:.0f} GiB"
