"""Times this project beside its peers, after checking that both give the same answers.

Each table that the manual shows is written there, unless an option other than --tables is given
or the manual names another machine. The tables that compare with version 0.1 build it from the
history, so they need a full git clone.
An area is a module in areas/, with a docstring and a function run(bench).
"""

import argparse
import importlib
import json
import signal
import subprocess
import sys
from pathlib import Path

import pages
import summary
from harness import ROOT, WORK, Bench, BenchError, describe_machine, peer_versions

REPEAT, TIMEOUT = 3, 600
PYTHON_PEERS = "biodivine_aeon biobalm bonesis boolforge cmaboss mpbn numpy scboolseq scipy stormpy"


def describe_peers() -> str:
    """The installed versions, and the known ones of the tools that this run did not need."""

    def output(*command: str | Path) -> str:
        return subprocess.check_output(command, text=True).strip()

    peers = peer_versions()
    for row in json.loads(output(WORK / "venv" / "bin" / "pip", "list", "--format=json")):
        if (name := row["name"].lower().replace("-", "_")) in PYTHON_PEERS.split():
            peers[name] = row["version"]
    peers["BoolNet"] = output("Rscript", "-e", 'cat(format(packageVersion("BoolNet")))')
    peers["igraph"] = output("pkg-config", "--modversion", "igraph")
    return pages.markdown([["Tool", "Version"], *map(list, peers.items())])


def with_machine(table: str, usual: str) -> str:
    """One line of the manual names the machine of all tables but those that name another."""
    machine = f"{describe_machine()}."
    return table if machine == usual else f"{table}\n\nMeasured on: {machine}"


def record(bench: Bench, area: str) -> None:
    """Writes an area's tables into the manual, and sums up anew all that it then shows."""
    parts = pages.read(ROOT)
    whole = [table for table in bench.tables if table.rows[1:] and not table.lacks_rows]
    tables = {
        f"{area}: {table.title}": with_machine(table.text(), parts["machine"]) for table in whole
    }
    for key in parts.keys() - tables.keys():
        if key.startswith(f"{area}: ") and bench.wants_table(key.removeprefix(f"{area}: ")):
            print(f'\nThe manual keeps its earlier figures for "{key}".', file=sys.stderr)
    if parts.keys().isdisjoint(tables):
        return
    plot = bench.python("matplotlib"), ROOT / "bench" / "programs" / "plot_ratios.py"
    parts |= tables | {"peers": describe_peers()}
    pages.write(ROOT, parts | summary.summaries(parts))
    if ratios := summary.plotted(parts):
        picture = ROOT / "doc" / "speed.svg"
        subprocess.run([*plot, picture], input=json.dumps(ratios), text=True, check=True)


def main() -> int:
    names = sorted(path.stem for path in Path(__file__).with_name("areas").glob("[a-z]*.py"))
    areas = {name: importlib.import_module(f"areas.{name}") for name in names}
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="areas:\n"
        + "\n".join(f"  {name:14}{str(areas[name].__doc__).splitlines()[0]}" for name in names),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("areas", nargs="*", metavar="AREA", help="default: all")
    parser.add_argument("--models", default="", metavar="REGEX", help="only inputs that match")
    parser.add_argument("--tables", default="", metavar="REGEX", help="only titles that match")
    parser.add_argument(
        "--repeat", type=int, default=REPEAT, help=f"most runs of each (default: {REPEAT})"
    )
    parser.add_argument(
        "--timeout", type=float, default=TIMEOUT, help=f"seconds a run (default: {TIMEOUT})"
    )
    options = parser.parse_args()
    if unknown := set(options.areas) - set(names):
        parser.error(f"no area {', '.join(sorted(unknown))}; choose from {', '.join(names)}")

    # Peers run in sessions of their own, and only unwinding stops them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(describe_machine())
    records = (options.models, options.repeat, options.timeout) == ("", REPEAT, TIMEOUT)
    failed = False
    for name in options.areas or names:
        bench = Bench(options.models, options.tables, options.repeat, options.timeout)
        try:
            areas[name].run(bench)
        except BenchError as error:
            print(f"\n{name} failed: {error}", file=sys.stderr)
            failed = True
            del bench.tables[-1:]  # the unfinished one
        if records:
            record(bench, name)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
