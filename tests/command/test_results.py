"""The names in each result are those that the manual lists."""

import csv
import re

import pytest
from support import ROOT, asyncbool, write_model

APOPTOSIS = ROOT / "examples" / "apoptosis.bnet"
EVERY_RESULT = {"variables", "method", "exact", "partial"}
ARGUMENTS = {
    "screen": ["--phenotype=C3a", "--perturb=IAP=0"],
    "reach": ["--start=100001010001", "--to=C3a"],
    "distribution": ["--steps=1", "--limit=1"],
    "response": ["--switch=TNF=0"],
    "sensitivity": ["TNF=0,C3a=1", "--weight=fast:C3a=2"],
    "fundamental": ["--limit=1"],
    "operational": ["--attractor=TNF=1"],
    "decision": ["TNF=0,C3a=0", "TNF=0,C3a=1"],
}
PAGE = (ROOT / "doc" / "results.md").read_text().partition("## Each question")[2].split("\n## ")[0]
ROWS = re.findall(r"^\| `([\w-]+)` \|(.*)\|(.*)\|$", PAGE, re.MULTILINE)


def names(text):
    return re.findall(r"`(\w+)`", text)


def test_the_manual_lists_the_questions():
    assert {"analyze", "times", *ARGUMENTS} <= {command for command, _, _ in ROWS}


@pytest.mark.parametrize(("command", "figures", "tables"), ROWS, ids=[row[0] for row in ROWS])
def test_a_result_has_the_names_in_the_manual(command, figures, tables):
    result = asyncbool.json(command, APOPTOSIS, *ARGUMENTS.get(command, []))
    columns = {name: names(text) for name, text in re.findall(r"\*\*(\w+)\*\*:([^;]*)", tables)}
    found = {name for name in result if not name.endswith("_left_out")}
    assert found == EVERY_RESULT | set(names(figures)) | set(columns)
    for table, expected in columns.items():
        assert all(list(row) == expected for row in result[table])


def ring(path, width=40):
    """Every start reaches nearly all of its states."""
    path.write_text("".join(f"x{i}, !x{i} | x{(i + 1) % width} & !x0\n" for i in range(width)))
    return path


@pytest.mark.parametrize("command", ["components", "map", "fundamental"])
def test_a_start_keeps_to_what_it_reaches(command):
    result = asyncbool.json(command, APOPTOSIS, "--start=000001000100")
    assert result["method"] == "reached"
    count = result["components"]
    assert (len(count) if command == "fundamental" else count) == 6


@pytest.mark.parametrize(
    ("arguments", "nearest"),
    [
        (["components"], "`attractors`"),
        (["map", "--engine=explicit"], "`operational`"),
        (["times", "--engine=reached"], "the default engine"),
        (["analyze", "--chain=components"], "the default chain"),
        (["decision", "x0=0", "x0=1", "--engine=explicit"], "`operational`"),
        (["fundamental"], "`times`"),
        (["times", "--each"], "`times`"),
    ],
)
def test_a_refusal_names_the_nearest_question(tmp_path, arguments, nearest):
    command, *rest = arguments
    model = ring(tmp_path / "ring.bnet")
    assert nearest in asyncbool.error(command, model, *rest)
    error = asyncbool.error(command, model, *rest, "--start", "0" * 40)
    assert nearest in error
    assert "fewer states" not in error


def with_followers(path, rules, leader):
    """Too many variables for a graph, all downstream of the leader."""
    path.write_text(rules + "".join(f"x{i}, {leader}\n" for i in range(40)))
    return path


def test_a_phenotype_has_exact_sensitivities_if_few_variables_are_upstream(tmp_path):
    model = with_followers(tmp_path / "toggle.bnet", "a, !b\nb, !a\n", "a")
    options = ["--phenotype=a", "--start=a=0,b=0,x0=1", "--weight=a=3"]
    result = asyncbool.json("sensitivity", model, *options)
    assert (result["exact"], result["probability"]) == (True, pytest.approx(3 / 4))
    found = {row["variable"]: row["sensitivity"] for row in result["sensitivities"]}
    assert found == pytest.approx({f"x{i}": 0 for i in range(40)} | {"a": 3 / 16, "b": -3 / 16})


def test_a_tolerance_too_fine_for_a_sample_is_met_by_an_exact_answer(tmp_path):
    model = with_followers(tmp_path / "relay.bnet", "a, a\n", "a")
    result = asyncbool.json("activity", model, "--start=a=0.3", "--tolerance=1e-8")
    assert result["overall"][0]["variables"] == pytest.approx([0.3] * 41, abs=1e-8)
    model = with_followers(tmp_path / "toggle.bnet", "a, !b\nb, !a\n", "a")
    result = asyncbool.json("activity", model, "--tolerance=1e-8")
    assert result["overall"][0]["variables"] == pytest.approx([0.5] * 42, abs=1e-8)
    ring = "".join(f"r{i}, r{(i + 1) % 40}\n" for i in range(40))
    model = with_followers(tmp_path / "ring.bnet", ring, "r0")
    assert "needs a sample" in asyncbool.error("activity", model, "--tolerance=1e-8")


def test_a_csv_column_whose_name_is_taken_gets_a_number(tmp_path):
    model = write_model(tmp_path, {"probability": 0, "states": 0, "states_2": 1, "time": 1})

    def columns(*arguments):
        rows = csv.reader(asyncbool.text(*arguments, model, "--csv").splitlines())
        return " ".join(map("=".join, zip(*rows, strict=True)))

    assert columns("activity", "--phenotype=pattern=time") == (
        "pattern=0011 states=1 probability=1 "
        "probability_2=0 states_3=0 states_2=1 time=1 pattern_2=1"
    )
    assert columns("course", "--at=0", "--start=0011") == (
        "time=0 probability=0 states=0 states_2=1 time_2=1"
    )
