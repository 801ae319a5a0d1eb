"""The attractors command, and operational graphs of regions too large to list."""

import csv
import json
import os
import random

import pytest
from support import (
    APOPTOSIS,
    SHARED,
    asyncbool,
    needs_models,
    needs_shared,
    polled,
    published,
    write_model,
)

TOTALS = ("attractor_count", "fixed_point_count", "attractor_states")


def totals(result):
    return [result[key] for key in TOTALS]


def toggles(count):
    """Independent switches, with two fixed points each."""
    return {f"{x}{i}": f"!{y}{i}" for i in range(count) for x, y in ("ab", "ba")}


def pipeline(length):
    """A clock and a chain that follows it: one attractor, of all states."""
    return {"x0": "!x0"} | {f"x{i}": f"x{i - 1}" for i in range(1, length)}


def test_apoptosis():
    result = asyncbool.json("attractors", APOPTOSIS, "--basins")
    assert totals(result) == [3, 2, 58]
    assert result["exact"]
    rows = [
        (row["pattern"], row["states"], row["weak_basin"], row["strong_basin"])
        for row in result["attractors"]
    ]
    assert rows == [
        ("000001000110", 1, 1344, 16),
        ("000001010001", 1, 2032, 704),
        ("1*0****0*110", 56, 2048, 2048),
    ]


def test_fixing_and_starts_narrow_the_inputs():
    assert totals(asyncbool.json("attractors", APOPTOSIS, "--fix=TNF=0")) == [2, 2, 2]
    assert totals(asyncbool.json("attractors", APOPTOSIS, "--start=TNF=1,IAP=0")) == [1, 0, 56]


def test_groups():
    result = asyncbool.json("attractors", APOPTOSIS, "--group-by=TNF", "--phenotype=on=NFkB|C3a")
    assert result["grouped_by"] == ["TNF", "on"]
    rows = [(row["values"], *totals(row)) for row in result["groups"]]
    assert rows == [("00", 1, 1, 1), ("01", 1, 1, 1), ("11", 1, 0, 56)]
    assert "TNF" in asyncbool.error("attractors", APOPTOSIS, "--group-by=TNG")


def test_vast_counts_are_exact_and_never_cut_silently(tmp_path):
    model = write_model(tmp_path, toggles(200) | pipeline(70))
    result = asyncbool.json("attractors", model, "--group-by=a0,b0")
    assert totals(result) == [2**200, 0, 2**270]
    assert len({row["state"] for row in result["attractors"]}) == 1000
    assert result["attractors_left_out"] == 2**200 - 1000
    assert [totals(row) for row in result["groups"]] == [[2**199, 0, 2**269]] * 2
    assert "Left out" in asyncbool.text("attractors", model)
    assert "--group-by" in asyncbool.error("attractors", model, "--limit=0")
    every = ",".join(f"a{i}" for i in range(30))
    assert "fewer variables" in asyncbool.error("attractors", model, "--group-by", every)


def test_basins_of_wide_networks(tmp_path):
    model = write_model(tmp_path, toggles(40) | pipeline(2000))
    (row,) = asyncbool.json("attractors", model, "--basins", "--limit=1")["attractors"]
    assert (row["weak_basin"], row["strong_basin"]) == (3**40 * 2**2000, 2**2000)


def test_a_costly_basin_is_null(tmp_path):
    model = write_model(tmp_path, toggles(400))
    result = asyncbool.json("attractors", model, "--basins", "--limit=2", "--effort=1e-6")
    assert [row["weak_basin"] for row in result["attractors"]] == [None, None]


def tangle():
    """All off without `go`, and too hard to search with it."""
    return {
        f"x{v}": f"go & (x{(v + 1) % 60} ^ !x{(7 * v + 3) % 60} & x{(v * v + 11) % 60} ^ {v % 2})"
        for v in range(60)
    }


@pytest.mark.parametrize("first", [{}, {"go": "go"}], ids=["slow reach", "slow search"])
def test_a_start_does_not_lose_what_was_found_in_time(tmp_path, first):
    arguments = "--time-limit=0.5", "--start=x0=0", "--effort=1000", "--json"
    done = polled.run("attractors", write_model(tmp_path, first | tangle()), *arguments, status=1)
    result = json.loads(done.stdout)
    assert result["partial"]
    assert len(result["attractors"]) == result["attractor_count"]


def test_a_partial_result_keeps_its_groups_and_basins(tmp_path):
    arguments = "--memory=3M", "--basins", "--group-by=go", "--json"
    done = asyncbool.run("attractors", write_model(tmp_path, tangle()), *arguments, status=1)
    result = json.loads(done.stdout)
    assert result["partial"]
    assert (result["groups"][0]["values"], result["groups"][0]["attractor_count"]) == ("0", 1)
    assert result["attractors"][0]["strong_basin"] == 2**60


def test_a_long_list_need_not_fit_in_memory(tmp_path):
    model = write_model(tmp_path, toggles(18))
    done = asyncbool.run("attractors", model, "--limit=140000", "--memory=2M", "--csv")
    assert len(set(done.stdout.splitlines())) == 1 + 140000


def test_a_limit_gives_a_marked_partial_result(tmp_path):
    done = asyncbool.run(
        "attractors", write_model(tmp_path, tangle()), "--memory=3M", "--json", status=1
    )
    result = json.loads(done.stdout)
    assert result["partial"]
    assert {"pattern": "0" * 61, "states": 1, "state": "0" * 61} in result["attractors"]
    assert "fixing inputs" in done.stderr


def test_operational_graph_of_a_vast_region(tmp_path):
    model = write_model(tmp_path, pipeline(80) | {"x0": "!x0 & on", "y": "x79 & !on"})
    edges = [("x0", "x0", "-")] + [(f"x{i - 1}", f"x{i}", "+") for i in range(1, 80)]
    for region in ("--attractor=on=1", "--from=on=1,y=0"):
        result = asyncbool.json("operational", model, region)
        assert [(e["source"], e["target"], e["sign"]) for e in result["interactions"]] == edges


@needs_shared
def test_published_counts():
    table = (SHARED / "expected" / "attractors.tsv").read_text().splitlines()
    rows = [row for row in csv.DictReader(table, delimiter="\t") if row["source"] != "unsolved"]
    for row in rows:
        if os.environ.get("FULL_CHECK") or int(row["variables"]) <= 110:
            result = asyncbool.json("attractors", published(row["id"]), "--limit=1")
            assert totals(result) == [int(row[key]) for key in TOTALS], row["id"]


@needs_shared
def test_many_inputs_and_a_long_relay():
    many = asyncbool.json("attractors", SHARED / "cases" / "r19_many_inputs.bnet", "--limit=1")
    assert totals(many) == [3 * 2**39] * 3
    relay = asyncbool.json("attractors", SHARED / "cases" / "r20_long_relay.bnet", "--basins")
    assert [row["strong_basin"] for row in relay["attractors"]] == [2**2499] * 2


@needs_models
@pytest.mark.slow
def test_many_inputs_around_one_oscillating_module():
    """Groups come from the other strategy, so the two check each other."""
    name = asyncbool.json("info", published("195"))["inputs"][0]
    result = asyncbool.json("attractors", published("195"), "--group-by=" + name, "--limit=200")
    assert result["attractor_count"] == 1756170818332917760
    assert [sum(row[key] for row in result["groups"]) for key in TOTALS] == totals(result)
    assert len({row["state"] for row in result["attractors"]}) == 200


def sparse_rules(size, seed):
    """Two regulators each, as in random Boolean networks near the edge of chaos."""
    draw = random.Random(seed)
    rules = {}
    for target in range(size):
        sources = draw.sample([v for v in range(size) if v != target], 2)
        a, b = (f"{draw.choice(['', '!'])}x{source}" for source in sources)
        rules[f"x{target}"] = f"{a} {draw.choice('&|')} {b}"
    return rules


def constants(names, pattern):
    return ",".join(f"{n}={value}" for n, value in zip(names, pattern, strict=True) if value != "*")


@pytest.mark.parametrize("seed", [70, 119])
def test_vast_attractors_are_found_in_the_trap_spaces_around_them(tmp_path, seed):
    model = write_model(tmp_path, sparse_rules(120, seed))
    result = asyncbool.json("attractors", model)
    traps = asyncbool.json("trap-spaces", model)["trap_spaces"]
    inside = [
        row
        for trap in traps
        for row in asyncbool.json(
            "attractors", model, "--fix", constants(result["variables"], trap["pattern"])
        )["attractors"]
    ]
    assert asyncbool.json("attractors", model, "--count-only")["attractor_count"] == 2
    found = {row["pattern"]: row["states"] for row in result["attractors"]}
    assert found == {row["pattern"]: row["states"] for row in inside}
    assert len(found) == 2


def test_such_trap_spaces_do_not_multiply_across_modules(tmp_path):
    rules = {
        name.replace("x", f"m{copy}_"): rule.replace("x", f"m{copy}_")
        for copy in range(20)
        for name, rule in sparse_rules(85, 185).items()
    }
    result = polled.json(
        "attractors", write_model(tmp_path, rules), "--limit=1", "--time-limit=200"
    )
    assert (result["attractor_count"], result["partial"]) == (2**20, False)


def test_the_choice_between_such_trap_spaces_has_its_probability(tmp_path):
    model = write_model(tmp_path, sparse_rules(120, 70))
    planned, sampled = (
        asyncbool.json("analyze", model, "--tolerance=0.03", *engine)
        for engine in ([], ["--engine=sampling", "--seed=5"])
    )
    expected = {row["pattern"]: row["probability"] for row in sampled["attractors"]}
    found = {row["pattern"]: row["probability"] for row in planned["attractors"]}
    assert len(found) == 2
    assert not planned["partial"]
    assert found == pytest.approx(expected, abs=0.06)
