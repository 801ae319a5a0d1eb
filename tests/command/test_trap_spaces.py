"""The trap-spaces command, and the trap spaces in a partial list of attractors."""

import csv
import json
import random

import pytest
from reading import patterns_in_text
from support import SHARED, asyncbool, needs_shared, published, write_model

SWITCH = {"a": "b", "b": "a", "clock": "a & !clock"}
EXPECTED = {
    "minimal": "minimal-trap-spaces.tsv",
    "maximal": "maximal-trap-spaces.tsv",
    "fixed": "fixed-points.tsv",
}


def patterns(result, table="trap_spaces"):
    return [row["pattern"] for row in result[table]]


def dense(count):
    """Each gene needs one of many activators and none of many inhibitors, so all-off is fixed."""
    draw = random.Random(1)

    def some():
        return " | ".join(f"g{i}" for i in draw.sample(range(count), count // 4))

    return {f"g{i}": f"({some()}) & !({some()})" for i in range(count)}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], {"000", "11*"}),
        (["--kind=maximal"], {"00*", "11*"}),
        (["--kind=fixed"], {"000"}),
        (["--fix=b=1"], {"11*"}),
        (["--fix=a=1,b=1", "--kind=maximal"], set()),
        (["--fix=a=1,b=0,clock=1"], {"101"}),
    ],
)
def test_kinds(tmp_path, arguments, expected):
    result = asyncbool.json("trap-spaces", write_model(tmp_path, SWITCH), *arguments)
    assert set(patterns(result)) == expected
    assert result["trap_space_count"] == len(expected)
    assert result["exact"]


def test_vast_counts_are_exact_and_never_cut_silently(tmp_path):
    rules = {"clock": "!clock"}
    for i in range(150):
        rules |= {f"a{i}": f"b{i} & (clock | a{i})", f"b{i}": f"a{i}"}
    model = write_model(tmp_path, rules)
    result = asyncbool.json("trap-spaces", model)
    assert result["trap_space_count"] == 2**150
    assert len(set(patterns(result))) == 10000
    assert result["trap_spaces_left_out"] == 2**150 - 10000
    assert "Left out" in asyncbool.text("trap-spaces", model)
    assert "set a limit" in asyncbool.error("trap-spaces", model, "--limit=0")


def test_a_long_ring(tmp_path):
    model = write_model(tmp_path, {f"x{i}": f"x{(i + 1) % 20000}" for i in range(20000)})
    for kind in EXPECTED:
        result = asyncbool.json("trap-spaces", model, "--kind", kind)
        assert patterns(result) == ["0" * 20000, "1" * 20000]


def test_a_limit_gives_a_marked_partial_result(tmp_path):
    """Each choice of one variable from every pair is a maximal trap space."""
    rules = {"held": " & ".join(["held", *(f"(a{i} | b{i})" for i in range(40))])}
    rules |= {f"{x}{i}": f"{x}{i} & held | !{x}{i} & !held" for i in range(40) for x in "ab"}
    rules["held"] += " | !held"
    model = write_model(tmp_path, rules)
    done = asyncbool.run(
        "trap-spaces", model, "--kind=maximal", "--memory=1M", "--json", "--limit=5", status=1
    )
    result = json.loads(done.stdout)
    assert result["partial"]
    assert not result["exact"]
    assert [pattern.count("1") for pattern in patterns(result)] == [41] * 5


@pytest.mark.parametrize(
    ("command", "limit", "status", "table"),
    [
        ("attractors", "--memory=4M", 1, "attractors"),
        ("analyze", "--effort=0.02", 0, "fixed_points"),
    ],
)
def test_unfinished_attractors_leave_fixed_points_and_trap_spaces(
    tmp_path, command, limit, status, table
):
    rules = dense(60)
    model = write_model(tmp_path, rules | {"clock": "go & !clock"})
    result = json.loads(asyncbool.run(command, model, limit, "--json", status=status).stdout)
    assert result["partial"]
    assert result["all_fixed_points_found"]
    assert result["all_trap_spaces_found"]
    assert "0" * 62 in patterns(result, table)
    assert patterns(result, table) == patterns(asyncbool.json("trap-spaces", model, "--kind=fixed"))
    assert patterns(result) == patterns(asyncbool.json("trap-spaces", model))
    shown = patterns_in_text(asyncbool.run(command, model, limit, status=status).stdout, result)
    assert "0" * 60 + "*1" in shown["Minimal trap spaces, each with at least one attractor"]


def oscillator(length):
    """A negative loop whose many readers make the attractor's diagram vast."""
    draw = random.Random(1)
    rules = {f"g{i}": f"g{i - 1}" if i else f"!g{length - 1} & input" for i in range(length)}
    for i in range(10 * length):
        a, b, c = draw.sample(sorted(rules), 3)
        rules[f"r{i}"] = f"{a} & !{b} | {c}"
    return rules


def test_attractors_are_counted_without_their_states(tmp_path):
    model = write_model(tmp_path, oscillator(40))
    count = asyncbool.json("attractors", model, "--count-only")
    assert (count["attractor_count"], count["fixed_point_count"]) == (2, 1)
    half = asyncbool.json("attractors", model, "--count-only", "--start=input=1")
    assert (half["attractor_count"], half["fixed_point_count"]) == (1, 0)
    done = asyncbool.run("attractors", model, "--memory=2M", "--json", status=1)
    assert json.loads(done.stdout)["total_attractor_count"] == 2
    assert "--count-only" in asyncbool.error(
        "attractors", model, "--count-only", "--basins", status=2
    )


def test_the_count_has_attractors_outside_all_minimal_trap_spaces(tmp_path):
    model = write_model(tmp_path, {"a": "!a & !b | c", "b": "!a & !b | c", "c": "a & b"})
    result = asyncbool.json("attractors", model, "--count-only")
    names = ["attractor_count", "fixed_point_count", "trap_space_count"]
    assert [result[name] for name in names] == [2, 1, 1]


@needs_shared
def test_published_counts_of_attractors():
    table = (SHARED / "expected" / "attractors.tsv").read_text().splitlines()
    for row in csv.DictReader(table, delimiter="\t"):
        if int(row["variables"]) <= 100 and row["attractor_count"] != "NA":
            result = asyncbool.json("attractors", published(row["id"]), "--count-only")
            for name in ("attractor_count", "fixed_point_count"):
                assert result[name] == int(row[name]), row["id"]


def check_published(kind, wanted):
    table = (SHARED / "expected" / EXPECTED[kind]).read_text().splitlines()
    for row in csv.DictReader(table, delimiter="\t"):
        if wanted(int(row["variables"])):
            result = asyncbool.json(
                "trap-spaces", published(row["id"]), "--kind", kind, "--limit=1"
            )
            assert result["trap_space_count"] == int(row["count"]), row["id"]


@needs_shared
@pytest.mark.parametrize("kind", EXPECTED)
def test_small_published_counts(kind):
    check_published(kind, lambda variables: variables <= 100)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("kind", EXPECTED)
def test_large_published_counts(kind):
    check_published(kind, lambda variables: variables > 100)
