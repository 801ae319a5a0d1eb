"""Attractors under synchronous update."""

import csv
import json
import math

import pytest
from support import APOPTOSIS, SHARED, asyncbool, needs_shared, polled, published, write_model

TOGGLE = {"north": "!south", "south": "!north"}


def attractors(model, *arguments):
    return asyncbool.json("attractors", model, "--update=synchronous", *arguments)


def ring(name, length):
    return {f"{name}{i}": f"{name}{(i - 1) % length}" for i in range(length)}


def test_a_toggle_also_has_a_cycle(tmp_path):
    result = attractors(write_model(tmp_path, TOGGLE))
    assert (result["attractor_count"], result["cycle_lengths"]) == (3, {"1": 2, "2": 1})
    assert [(row["cycle"], row["basin"], row["probability"]) for row in result["attractors"]] == [
        (["01"], 1, 0.25),
        (["10"], 1, 0.25),
        (["00", "11"], 2, 0.5),
    ]


def test_a_cycle_follows_the_successor_command():
    cycle = attractors(APOPTOSIS)["attractors"][-1]["cycle"]
    assert len(cycle) > 2
    successors = [asyncbool.json("successor", APOPTOSIS, state)["successor"] for state in cycle]
    assert successors == cycle[1:] + cycle[:1]


def test_people_and_spreadsheets_get_the_cycles(tmp_path):
    arguments = ("attractors", write_model(tmp_path, TOGGLE), "--update=synchronous")
    assert "north south" in asyncbool.text(*arguments).partition("The cycle of attractor 3")[2]
    assert '"00 11"' in asyncbool.text(*arguments, "--csv")
    lengths = asyncbool.text(*arguments, "--csv", "--table=cycle_lengths")
    assert lengths.splitlines()[1:] == ["1,2", "2,1"]


def test_a_start_gives_what_it_reaches(tmp_path):
    rules = TOGGLE | {f"x{i}": "north" for i in range(80)}
    model = write_model(tmp_path, rules)
    start = ",".join(f"{name}={0.25 if name == 'north' else 0}" for name in rules)
    rows = attractors(model, "--start", start)["attractors"]
    assert [(row["states"], row["probability"]) for row in rows] == [(1, 0.25), (2, 0.75)]
    arguments = ("attractors", model, "--update=synchronous", "--start=north=1")
    assert "each state of a start" in asyncbool.error(*arguments)


def test_modules_do_not_simply_multiply(tmp_path):
    """Cycles of lengths a and b make gcd(a, b) attractors."""
    result = attractors(write_model(tmp_path, ring("a", 2) | ring("b", 4)))
    assert result["cycle_lengths"] == {"1": 4, "2": 6, "4": 12}


def test_vast_counts_are_exact(tmp_path):
    """Each input either holds its clock or lets it run, and the idle ones double the count."""
    rules = {f"clock{i}": f"in{i} & !clock{i}" for i in range(60)}
    model = write_model(tmp_path, rules | {f"idle{i}": f"idle{i}" for i in range(10)})
    result = attractors(model, "--limit=1500")
    assert result["cycle_lengths"] == {"1": 2**10, "2": (3**60 - 1) // 2 * 2**10}
    assert result["attractor_states"] == 3**60 * 2**10
    assert result["attractors_left_out"] == result["attractor_count"] - 1500
    assert len({tuple(row["cycle"]) for row in result["attractors"]}) == 1500
    assert "set a limit" in asyncbool.error(
        "attractors", model, "--update=synchronous", "--limit=0"
    )


def test_basins_of_a_large_network_are_counted_on_request(tmp_path):
    model = write_model(tmp_path, TOGGLE | {f"x{i}": "north" for i in range(1100)})
    assert {row["basin"] for row in attractors(model)["attractors"]} == {None}
    rows = attractors(model, "--basins")["attractors"]
    assert [(row["basin"], row["probability"]) for row in rows] == [
        (2**1100, 0.25),
        (2**1100, 0.25),
        (2**1101, 0.5),
    ]


def test_a_time_limit_leaves_the_cycles_found(tmp_path):
    """A ring that only turns has a cycle for each necklace."""
    model = write_model(tmp_path, ring("x", 89))
    arguments = ("--update=synchronous", "--time-limit=1", "--limit=3", "--json")
    done = polled.run("attractors", model, *arguments, status=1)
    result = json.loads(done.stdout)
    assert (result["partial"], result["exact"]) == (True, False)
    assert set(result["cycle_lengths"]) == {"1", "89"}
    assert (result["fixed_point_count"], result["all_fixed_points_found"]) == (2, True)
    assert result["attractor_count"] < math.ceil(2**89 / 89)
    assert "there may be more" in done.stderr


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--phenotype=C3a", "not grouped"),
        ("--group-by=TNF", "not grouped"),
        ("--priority=C3a,C8a", "priority classes"),
    ],
)
def test_what_does_not_go_with_it_is_refused(option, words):
    assert words in asyncbool.error("attractors", APOPTOSIS, "--update=synchronous", option)


@needs_shared
def test_published_models_agree_with_the_peers():
    lines = (SHARED / "expected" / "synchronous-attractors.tsv").read_text().splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        result = attractors(published(row["id"]), "--limit=1")
        lengths = ",".join(f"{length}:{count}" for length, count in result["cycle_lengths"].items())
        assert (result["attractor_count"], lengths) == (int(row["count"]), row["length:count"])
