"""Doses and synergy, against a model in which inputs say which cells a drug reaches."""

import math
from pathlib import Path
from typing import Any

import pytest
from support import APOPTOSIS, asyncbool, write_model

SCREEN = ("screen", APOPTOSIS, "--phenotype=C3a")
DRUGS = ("--drug=a=0", "--drug=b=0")
BOUNDS = ("lower", "upper")
RULES = {"a": "!c", "b": "a | !b", "c": "b & !c", "out": "a & !c | b"}


def holds(row: Any, name: str, truth: float) -> bool:
    prefix = "" if name == "probability" else f"{name}_"
    return bool(row[f"{prefix}lower"] - 1e-9 <= truth <= row[f"{prefix}upper"] + 1e-9)


def dosed(folder: Path, first: float, second: float) -> float:
    rules = {"a": "!c", "b": "a & !x | !b", "c": "b & !y & !c", "out": "a & !x & !c | b & !y"}
    model = write_model(folder, rules | {"x": "x", "y": "y"}, "dosed.bnet")
    options = (f"--start=x={first},y={second}", "--at=2", "--phenotype=out", "--tolerance=1e-10")
    return float(asyncbool.json("course", model, *options)["course"][0]["phenotypes"][0])


def test_a_grid_is_the_mixture_of_cells(tmp_path: Path) -> None:
    job = ("screen", write_model(tmp_path, RULES), "--phenotype=out", "--at=2", "--doses=0,0.3,1")
    result = asyncbool.json(*job, *DRUGS)
    assert (result["drugs"], result["exact"], len(result["doses"])) == (["a=0", "b=0"], True, 9)
    truths = {(x, y): dosed(tmp_path, x, y) for x in (0, 0.3, 1) for y in (0, 0.3, 1)}
    for row in result["doses"]:
        x, y = row["first_dose"], row["second_dose"]
        both, first, second, neither = truths[x, y], truths[x, 0], truths[0, y], truths[0, 0]
        removed = [1 - p / neither for p in (first, second, both)]
        expected = {
            "probability": both,
            "change": both - neither,
            "epistasis": (both - neither) - (first - neither) - (second - neither),
            "bliss": removed[2] - (removed[0] + removed[1] - removed[0] * removed[1]),
        }
        for name, truth in expected.items():
            assert row[name] == pytest.approx(truth, abs=1e-5)
            assert holds(row, name, truth)
    alone = [row["probability"] for row in asyncbool.json(*job, "--drug=b=0")["doses"]]
    assert alone == pytest.approx([truths[0, y] for y in (0, 0.3, 1)], abs=1e-5)


@pytest.mark.parametrize("when", [[], ["--at=1.5"]])
def test_sampled_intervals_hold(when: list[str]) -> None:
    job = (*SCREEN, *when, "--synergy", "--targets=TNF,CARP,C8a,FLIP", "--kind=knock-out")
    exact = asyncbool.json(*job)["pairs"]
    sizes = [round(abs(row["epistasis"]), 8) for row in exact]
    assert (len(sizes), sizes) == (6, sorted(sizes, reverse=True))
    truths = {(row["first"], row["second"]): row for row in exact}
    held = []
    for seed in range(20):
        result = asyncbool.json(*job, "--engine=sampling", "--tolerance=0.01", f"--seed={seed}")
        assert not result["exact"]
        for row in result["pairs"]:
            truth = truths[row["first"], row["second"]]
            held += [holds(row, name, truth[name]) for name in ("epistasis", "bliss")]
            assert row["epistasis_upper"] - row["epistasis_lower"] < 0.08
    assert sum(held) >= 0.95 * len(held)


def test_drugs_that_act_apart_have_no_bliss_excess(tmp_path: Path) -> None:
    model = write_model(tmp_path, {"a": "a", "b": "b", "p": "a | q", "r": "b | s"})
    options = ("--phenotype=grows=p & r", "--phenotype=never=a & !a", "--targets=a,b", "--at=1")
    grows, never = asyncbool.json("screen", model, *options, "--synergy", "--limit=1")["pairs"]
    assert holds(grows, "bliss", 0)
    assert abs(grows["epistasis"]) == pytest.approx(((1 - math.exp(-1)) / 4) ** 2, abs=1e-5)
    assert (never["epistasis"], never["bliss"]) == (0, None)


def test_a_named_pair_gets_its_parts() -> None:
    job = (*SCREEN, "--phenotype=NFkB", "--synergy", "--at=1")
    named = asyncbool.json(*job, "--perturb=IAP=0,TNF=0")["pairs"]
    assert named == asyncbool.json(*job, "--targets=IAP,TNF", "--kind=knock-out")["pairs"]
    assert "6 of 8 rows" in asyncbool.text(*job, "--targets=IAP,TNF", "--limit=1")


def test_a_pair_that_failed_is_marked() -> None:
    job = (*SCREEN, "--synergy", "--perturb=IAP=0,TNF=1")
    failed = asyncbool.run(*job, "--fix=TNF=0", "--csv", status=1)
    assert failed.stdout.splitlines()[1].endswith(',,,,,,"failed"')


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--drug=IAP=0", "--doses=50"], 1, "from 0 to 1"),
        (["--drug=IAP=0", "--doses=nan"], 1, "from 0 to 1"),
        (["--drug=IAP=0", "--doses=half"], 2, "'half'"),
        (["--drug=IAP=0", "--drug=IAP=1"], 1, "IAP"),
        (["--drug=IAP=0 if TNF", "--drug=IAP=1 if C8a"], 1, "different ways"),
        (["--drug="], 1, "needs a perturbation"),
        (["--drug=TNF=1", "--fix=TNF=0"], 1, "already fixed"),
        (["--drug=IAP=0", "--drug=TNF=0", "--drug=C8a=0"], 2, "at most two"),
        (["--doses=1"], 2, "needs --drug"),
        (["--synergy", "--size=1"], 1, "size of 2"),
    ],
)
def test_bad_requests_name_their_cause(options: list[str], status: int, words: str) -> None:
    assert words in asyncbool.error(*SCREEN, *options, status=status)


def test_a_bad_dose_is_refused_before_any_row_is_run(tmp_path: Path) -> None:
    saved = tmp_path / "rows.screen"
    job = (*SCREEN, "--drug=IAP=0", "--doses=0,50", f"--resume={saved}")
    assert "from 0 to 1, not 50" in asyncbool.error(*job)
    assert not saved.exists()


def test_no_phenotype_takes_the_name_of_another_column(tmp_path: Path) -> None:
    model = write_model(tmp_path, {"a": "a", "b": "b"})
    names = {"first": "a", "change": "a & b", "x": "a | b", "x_change": "!b"}
    job = ("screen", model, *(f"--phenotype={name}={rule}" for name, rule in names.items()))
    row = asyncbool.json(*job, "--perturb=a=1")["rows"][1]
    expected = {"change": 0.5, "change_change": 0.25, "x_change": 0.25, "x_change_change": 0}
    for bound in BOUNDS:
        assert [row[f"{name}_{bound}"] for name in expected] == pytest.approx(
            list(expected.values()), abs=1e-6
        )
    row = asyncbool.json(*job, "--perturb=b=0")["rows"][1]
    own = [row[f"{name}_{bound}_2"] for name in ("change", "x_change") for bound in BOUNDS]
    assert own == pytest.approx([0, 0, 1, 1], abs=1e-6)
    for more in (["--perturb=a=1"], DRUGS, ["--synergy"]):
        columns = asyncbool.text(*job, *more, "--csv").splitlines()[0].split(",")
        assert len(set(columns)) == len(columns)
