"""The tables and the plot that sum up the comparisons, made from the tables in the manual."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness import MEAN_LABEL, Ratio, format_cell
from pages import markdown, rows_of


@dataclass(frozen=True)
class Comparison:
    work: str
    peer: str
    table: str
    ours: str = "ours"  # the heading of our seconds


PEERS = [
    Comparison(
        "Exact probabilities and times",
        "Storm, BoolForge",
        "exact: Exact probabilities and times, 1 thread",
        "analyze",
    ),
    Comparison(
        "Exact probabilities and basins", "our SciPy script", "explicit: Probabilities", "1 thread"
    ),
    Comparison("All components", "igraph", "explicit: Components", "1 thread"),
    Comparison("All components", "AEON.py", "exact: All components, 1 thread", "components"),
    Comparison("All attractors", "AEON.py, biobalm", "attractors: All attractors"),
    Comparison("Basins", "AEON.py", "attractors: Basins"),
    Comparison("Minimal trap spaces", "AEON.py, biobalm, mpbn", "trap_spaces: Minimal trap spaces"),
    Comparison("Maximal trap spaces", "biobalm", "trap_spaces: Maximal trap spaces"),
    Comparison("Fixed points", "AEON.py", "trap_spaces: Fixed points"),
    Comparison("Succession diagram", "biobalm", "trap_spaces: Succession diagram"),
    Comparison("Shortest paths", "our AEON.py script", "reach: Shortest paths"),
    Comparison("Interventions to size 3", "BoNesis, AEON.py", "control: Interventions to size 3"),
    Comparison("Interventions to size 12", "BoNesis", "control: Interventions to size 12"),
    Comparison("Synchronous attractors", "BoolNet", "synchronous: Synchronous attractors"),
    Comparison(
        "Sampled probabilities", "MaBoSS", "sampling: Trajectories to an attractor", "analyze"
    ),
    Comparison("Sampled time courses", "MaBoSS", "sampling: Sampled time courses", "course"),
    Comparison("Knock-out screens", "MaBoSS", "screens: Single knock-outs", "screen"),
    Comparison("Knock-out screens at a time", "MaBoSS", "screens: Knock-outs at a time", "screen"),
    Comparison("Reading a `.bnet` file", "AEON.py", "loading: Loading bnet", "ours, ms"),
    Comparison("Reading an SBML-qual file", "AEON.py", "loading: Loading SBML", "ours, ms"),
    Comparison(
        "States of single cells",
        "scBoolSeq",
        "states: Log-normalised counts beside scBoolSeq, 1 thread",
        "noisystate",
    ),
]
RELEASE = [
    Comparison(work, "version 0.1", table, "now")
    for work, table in {
        "`analyze`, slow models of 23 to 28 variables": "reduction: 23 to 28 variables",
        "`analyze`, sampled to within 0.002": "reduction: Sampled to a tolerance of 0.002",
        "`screen`, 40 to 150 variables": "reduction: Knock-out screens",
        "`course`, sampled": "sampling: Release: courses at equal rates",
        "`course`, with weights": "sampling: Release: courses with weights",
        "`course`, MaBoSS models": "sampling: Release: courses of MaBoSS models",
    }.items()
]
HEADINGS = [
    "Work",
    "Compared with",
    "Cases",
    "Ratio",
    "Least ratio",
    "Only we finish",
    "We do not finish",
]
UNFINISHED = ("time-out", "no memory")


def measured(parts: Mapping[str, str], comparison: Comparison) -> list[dict[str, str]]:
    return [row for row in rows_of(parts[comparison.table]) if name_of(row) != MEAN_LABEL]


def name_of(row: dict[str, str]) -> str:
    return next(iter(row.values()))


def ratios_of(rows: list[dict[str, str]]) -> dict[str, float]:
    return {name_of(row): float(row["ratio"][:-1]) for row in rows if row["ratio"].endswith("x")}


def mean_of(part: str) -> str:
    """The table's own, which was taken before its ratios were rounded."""
    return next(row["ratio"] for row in rows_of(part) if name_of(row) == MEAN_LABEL)


def summary_row(parts: Mapping[str, str], comparison: Comparison) -> list[str]:
    rows = measured(parts, comparison)
    ratios = ratios_of(rows)
    least = min(ratios, key=ratios.__getitem__)
    unfinished = sum(row[comparison.ours] in UNFINISHED for row in rows)
    return [
        comparison.work,
        comparison.peer,
        str(len(ratios)),
        mean_of(parts[comparison.table]),
        f"{format_cell(Ratio(ratios[least], 1))} ({least})",
        str(len(rows) - len(ratios) - unfinished or ""),
        str(unfinished or ""),
    ]


def summary(parts: Mapping[str, str], comparisons: list[Comparison]) -> str:
    rows = [
        HEADINGS,
        *(summary_row(parts, c) for c in comparisons if ratios_of(measured(parts, c))),
    ]
    filled = [i for i in range(len(HEADINGS)) if i == 0 or any(row[i] for row in rows[1:])]
    return markdown([[row[i] for i in filled] for row in rows])


def summaries(parts: Mapping[str, str]) -> dict[str, str]:
    return {"against peers": summary(parts, PEERS), "against 0.1": summary(parts, RELEASE)}


def plotted(parts: Mapping[str, str]) -> list[tuple[str, str, list[float]]]:
    """The work, the peer and each case's ratio, for programs/plot_ratios.py."""
    rows = ((comparison, ratios_of(measured(parts, comparison))) for comparison in PEERS)
    return [
        (c.work.replace("`", ""), c.peer, list(ratios.values())) for c, ratios in rows if ratios
    ]
