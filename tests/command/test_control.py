"""Interventions of any size, and those that make a phenotype oscillate."""

import csv
import json

import pytest
from support import SHARED, asyncbool, needs_shared, polled, published, write_model

PUMP = {"power": "power", "brake": "brake", "valve": "power & !brake & !level", "level": "valve"}


def interventions(*arguments):
    result = asyncbool.json("screen", *arguments, "--certain")
    assert not result["partial"]
    return [row["perturbation"] for row in result["interventions"]]


def test_a_variable_can_be_made_to_rest_or_to_oscillate(tmp_path):
    model = write_model(tmp_path, PUMP)
    assert interventions(model, "--phenotype=off=!valve") == ["power=0", "brake=1", "level=1"]
    oscillating = (model, "--phenotype=valve", "--oscillating")
    assert interventions(*oscillating) == ["power=1,brake=0"]
    assert interventions(*oscillating, "--fix=brake=0") == ["power=1"]
    assert interventions(*oscillating, "--start=power=1") == ["brake=0"]
    assert asyncbool.json("screen", *oscillating, "--certain")["goal"] == "oscillates"
    assert "oscillate" in asyncbool.text("screen", *oscillating, "--certain", "--size=1")
    assert "needs --certain" in asyncbool.error("screen", *oscillating, status=2)


def test_an_intervention_may_have_any_size(tmp_path):
    cues = [f"cue{i:03}" for i in range(150)]
    model = write_model(tmp_path, {"safe": " & ".join(cues)})
    assert interventions(model, "--phenotype=safe", "--size=149") == []
    assert interventions(model, "--phenotype=safe", "--size=1000") == ["=1,".join(cues) + "=1"]
    assert "at least 1" in asyncbool.error(
        "screen", model, "--phenotype=safe", "--certain", "--size=0"
    )


def test_a_start_that_misses_attractors_allows_any_size_too(tmp_path):
    """Each latch stays off unless its cue is on, and none is a target."""
    rules = {f"latch{i}": f"latch{i} | cue{i}" for i in range(30)}
    model = write_model(tmp_path, rules | {"alarm": " | ".join(rules)})
    cues = [f"cue{i}" for i in range(30)]
    arguments = (model, "--phenotype=calm=!alarm", "--size=30", "--targets", ",".join(cues))
    assert interventions(*arguments) == []
    [found] = interventions(*arguments, "--start", ",".join(f"{name}=0" for name in rules))
    assert set(found.split(",")) == {f"{cue}=0" for cue in cues}


def test_a_search_past_its_time_limit_is_partial_and_fails(tmp_path):
    """It takes two of each three cues, and the size allows one fewer than that."""
    pairs = (f"({x}{i} | {y}{i})" for i in range(40) for x, y in ("ab", "bc", "ca"))
    model = write_model(tmp_path, {"safe": " & ".join(pairs)})
    arguments = ("--phenotype", "safe", "--certain", "--size", 79, "--time-limit", 0.3, "--json")
    done = polled.run("screen", model, *arguments, status=1)
    result = json.loads(done.stdout)
    assert (result["partial"], result["interventions"]) == (True, [])
    assert "raise --time-limit" in done.stderr


@needs_shared
@pytest.mark.parametrize(
    ("name", "size"), [("control-sets.tsv", 3), ("control-sets-to-12.tsv", 12)]
)
def test_published_models_agree_with_the_peers(name, size):
    lines = (SHARED / "expected" / name).read_text().splitlines()
    for row in csv.DictReader(lines, delimiter="\t"):
        phenotype = row["phenotype"].removesuffix("=1")
        found = interventions(published(row["id"]), "--phenotype", phenotype, "--size", size)
        ours = sorted(sorted((text or "(none)").split(",")) for text in found)
        assert ours == sorted(sorted(text.split(",")) for text in row["sets"].split()), row["id"]


def test_too_many_to_try_in_turn_are_refused_at_once(tmp_path):
    cues = [f"cue{i}" for i in range(40)]
    model = write_model(tmp_path, {"alarm": " | ".join(cues)})
    arguments = (model, "--phenotype=alarm", "--priority=alarm")
    assert len(interventions(*arguments, "--size=1")) == 40
    assert len(interventions(*arguments, "--size=30", "--targets=cue0,cue1")) == 2
    for size in (6, 100):
        assert "2^24" in asyncbool.error("screen", *arguments, "--certain", "--size", size)
