"""noisystate's states on gradual series and single cells: errors, calibration, speed and growth."""

import csv
import gzip
import json
import statistics
import subprocess
from pathlib import Path

from harness import NOISYSTATE, ROOT, WORK, Bench, Ratio, Run, reference, release

from areas.noisystate import INFER, percent

GENERATOR = ROOT / "bench" / "programs" / "expression.py"
PEER = ROOT / "bench" / "programs" / "scboolseq_binarise.py"
CASES = "series noisy_series uneven_series branches dropout counts log_counts unordered"
SEED, SURE = 5001, 0.99

# Markers of blood cells, and a part of the names of the cell types that express each.
T_CELLS, MYELOID = ("CD4+", "CD8+"), ("Monocyte", "Dendritic")
MARKERS = {
    **dict.fromkeys(("CD3D", "CD3E"), T_CELLS),
    **dict.fromkeys(("CD8A", "CD8B"), ("CD8+",)),
    **dict.fromkeys(("CD79A", "CD79B", "MS4A1"), ("CD19+",)),
    **dict.fromkeys(("LYZ", "CST3", "AIF1", "LST1"), MYELOID),
    **{"GNLY": ("NK",), "FCER1A": ("Dendritic",), "FCGR3A": ("Monocyte", "NK")},
}


def probabilities(command: object, *files: Path) -> list[list[str]]:
    words = [str(command), "infer", *map(str, files), "--probabilities", "-"]
    text = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return list(csv.reader(text.splitlines()))


def score(command: object, folder: Path) -> tuple[float, list[bool]]:
    """The percentage of wrong states, and whether each sure call is wrong."""
    truth = json.loads((folder / "known.json").read_text())["truth"]
    rows = probabilities(command, folder / "wiring.csv", folder / "data.csv")[1:]
    calls = [
        (float(cell), state)
        for row, states in zip(rows, truth, strict=True)
        for cell, state in zip(row[-len(states) :], states, strict=True)
    ]
    sure = [(on > 0.5) != state for on, state in calls if max(on, 1 - on) > SURE]
    return percent([(on > 0.5) != state for on, state in calls]), sure


def simulated(bench: Bench) -> list[Path]:
    """A folder of cases for every third published model of 5 to 20 variables."""
    roots = []
    for model in bench.published(5, 20)[::3]:
        roots.append(WORK / "states" / model.name)
        if not (roots[-1] / CASES.split()[-1] / "known.json").exists():
            words = [bench.python("numpy"), GENERATOR, "simulate", model.path, SEED, roots[-1]]
            subprocess.run(list(map(str, words)), check=True)
    return roots


def accuracy(bench: Bench) -> None:
    table = bench.table(
        "Wrong states in percent on gradual expression",
        *["case         ", "mixture", "profiles", "0.1.0", "noisystate", "sure", "sure and wrong"],
    )
    if table is None:
        return
    roots = simulated(bench)
    for case in CASES.split():
        folders = [root / case for root in roots]
        baselines = [json.loads((f / "known.json").read_text())["baselines"] for f in folders]
        cells = sum(
            sum(map(len, json.loads((f / "known.json").read_text())["truth"])) for f in folders
        )
        scores = [score(NOISYSTATE, folder) for folder in folders]
        sure = [is_wrong for _, calls in scores for is_wrong in calls]
        table.add(
            case,
            *map(statistics.mean, zip(*baselines, strict=True)),
            statistics.mean(score(release(NOISYSTATE), folder)[0] for folder in folders),
            statistics.mean(error for error, _ in scores),
            100 * len(sure) / cells,
            percent(sure),
        )


def blood(bench: Bench) -> None:
    table = bench.table(
        "Markers against the cell types of 700 blood cells, percent that disagree",
        *["markers", "count above 0", "noisystate"],
    )
    if table is None or (folder := reference("noisystate/data/pbmc")) is None:
        return
    with (folder / "labels.csv").open() as file:
        types = [row["bulk_labels"] for row in csv.DictReader(file)]
    with gzip.open(folder / "counts.csv.gz", "rt") as counts:
        tables = list(csv.reader(counts)), probabilities(NOISYSTATE, folder / "counts.csv.gz")
    errors = [
        percent(
            [
                (float(row[header.index(gene)]) > 0.5) != any(part in name for part in parts)
                for gene, parts in MARKERS.items()
                for row, name in zip(rows, types, strict=True)
            ]
        )
        for header, *rows in tables
    ]
    table.add(len(MARKERS), *errors)


def atlas(bench: Bench, name: str) -> Path:
    folder = WORK / "states" / name
    if not (folder / "wiring.csv").exists():
        words = [bench.python("numpy"), GENERATOR, "atlas", *name.split("x"), folder]
        subprocess.run(list(map(str, words)), check=True)
    return folder


def infer(bench: Bench, folder: Path) -> Run:
    """ns_infer() alone, on one thread."""
    files = folder / "wiring.csv", folder / "data.csv"
    return bench.time(INFER, *files, 1, "steady").self_timed()


def beside_scboolseq(bench: Bench) -> None:
    table = bench.table(
        "Log-normalised counts beside scBoolSeq, 1 thread",
        *["cells x genes", "scBoolSeq", "noisystate", "ratio"],
    )
    if table is None:
        return
    for name in filter(bench.wants, ("1000x200", "5000x200", "50000x20")):
        folder = atlas(bench, name)
        peer = bench.python("scboolseq"), PEER, folder / "data.csv"
        theirs, ours = bench.once(*peer, timeout=600).self_timed(), infer(bench, folder)
        table.add(name, theirs, ours, Ratio(theirs.seconds, ours.seconds))
    table.close()


def growth(bench: Bench) -> None:
    table = bench.table(
        "Log-normalised counts by size",
        *["cells x genes", "1 thread", "command, 2 threads", "peak MiB"],
    )
    if table is None:
        return
    for name in filter(bench.wants, ("5000x200", "50000x200", "5000x2000", "50000x2000")):
        folder = atlas(bench, name)
        files = folder / "wiring.csv", folder / "data.csv", "-o", folder / "states.csv"
        whole = bench.once(NOISYSTATE, "infer", *files, "--steady", "--threads=2")
        table.add(name, infer(bench, folder), whole, whole.peak >> 20)


def run(bench: Bench) -> None:
    for part in (accuracy, blood, beside_scboolseq, growth):
        part(bench)
