"""Other rules, parameters and starts; joint states; and reprogramming."""

import json
import math
import random
from pathlib import Path

import pytest
from brute_force import Model, State, random_model
from support import APOPTOSIS, asyncbool, write_model

RACE = """node a { logic = !b; rate_up = @logic ? $k : 0; rate_down = 0; }
node b { logic = !a; rate_up = @logic ? $slow : 0; rate_down = 0; }
node seen { logic = a; }"""
CONFIG = """$k = 1; $half = 0.5; $slow = 2 * $half; max_time = 7;
a.istate = 0; b.istate = 0; seen.istate = 0; a.is_internal = TRUE; b.is_internal = 0;"""


@pytest.fixture
def race(tmp_path: Path) -> Path:
    (tmp_path / "race.cfg").write_text(CONFIG)
    (tmp_path / "race.bnd").write_text(RACE)
    return tmp_path / "race.bnd"


def chance(condition: str, *arguments: object) -> float:
    result = asyncbool.json("analyze", *arguments, "--phenotype", condition)
    return float(result["phenotypes"][0]["probability"])


def test_a_parameter_carries_over_to_those_derived_from_it(race: Path) -> None:
    assert chance("a", race, "--parameter=$k=3") == pytest.approx(3 / 4)
    assert chance("a", race, "--parameter=k = 3, half=3") == pytest.approx(3 / 9)
    assert chance("a", race, "--parameter=slow=0") == pytest.approx(1)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--parameter=slwo=1", "no parameter $slwo; did you mean $slow?"),
        ("--parameter=k=fast", "$k takes a number"),
        ("--parameter=k", "expected PARAMETER=VALUE"),
        ("--parameter=k=1,k=2", "two different values"),
        ("--rule=a=b &", "the rule of a:"),
        ("--rule=c=b", "there is no variable 'c'"),
        ("--start=attractor:a=1,b=1,seen=0", "no attractor fits"),
        ("--start=attractor:a=1", "2 attractors fit"),
    ],
)
def test_refusals(race: Path, option: str, message: str) -> None:
    assert message in asyncbool.error("analyze", race, option)


def test_only_maboss_has_parameters() -> None:
    assert "no MaBoSS model" in asyncbool.error("analyze", APOPTOSIS, "--parameter=k=1")


def test_a_new_rule_keeps_the_rates(race: Path) -> None:
    options = [race, "--parameter=k=3", "--rule=a = true"]
    assert chance("a", *options) == pytest.approx(1)
    assert chance("b", *options) == pytest.approx(1 / 4)


def test_a_new_rule_is_as_if_the_file_had_it(tmp_path: Path) -> None:
    rules = {"a": "!b", "b": "!a", "c": "a & c"}
    edited = asyncbool.json("analyze", write_model(tmp_path, rules), "--rule=b=c == a", "--fix=c=1")
    written = write_model(tmp_path, rules | {"b": "c & a | !c & !a"})
    assert edited == asyncbool.json("analyze", written, "--fix=c=1")


def test_a_new_rule_for_one_level(tmp_path: Path) -> None:
    model = Model([1, 2], [[], [(0, 1)]], [{}, {(False,): 0, (True,): 2}]).arguments(tmp_path)
    rows = asyncbool.json("attractors", *model, "--rule=g1_b2=!g0")["attractors"]
    assert {row["pattern"] for row in rows} == {"011", "110"}
    assert "name one, such as g1_b1" in asyncbool.error("attractors", *model, "--rule=g1=g0")


def test_the_files_outputs_and_max_time_are_kept(race: Path) -> None:
    for name in ("copy.absnap", "copy.bnd"):
        asyncbool.run("convert", race, race.with_name(name))
        info = asyncbool.json("info", race.with_name(name))
        assert (info["declared_outputs"], info["max_time"]) == (["b", "seen"], 7)
    assert "outputs and max_time are lost" in asyncbool.run("convert", race).stderr


def test_the_files_outputs_are_the_default_readouts(race: Path) -> None:
    rows = asyncbool.json("screen", race, "--perturb=a=0")["rows"]
    assert [(row["probability"], row["seen_probability"]) for row in rows] == [(0.5, 0.5), (1, 0)]
    assert "is missing" in asyncbool.error("screen", APOPTOSIS, status=2)


@pytest.mark.parametrize(("engine", "error"), [("explicit", 1e-6), ("sampling", 0.01)])
def test_joint_states_over_time(race: Path, engine: str, error: float) -> None:
    options = ["--parameter=k=3", "--at=0,0.5", "--phenotype=won=a | b", "--engine", engine]
    result = asyncbool.json("course", race, "--group-by=a,b", *options)
    waiting = math.exp(-2)
    assert result["joint_states"] == ["{}", "{a}", "{b}"]
    assert [row["probabilities"] for row in result["groups"]] == [
        pytest.approx([1, 0, 0], abs=error),
        pytest.approx([waiting, 0.75 * (1 - waiting), 0.25 * (1 - waiting)], abs=error),
    ]
    assert result["course"][1]["phenotypes"] == pytest.approx([1 - waiting], abs=error)


def test_an_oscillation_as_a_start_is_stationary() -> None:
    options = ["--start=attractor:TNF=1", "--at=0,3", "--phenotype=NFkBnuc"]
    rows = asyncbool.json("course", APOPTOSIS, *options)["course"]
    assert [row["phenotypes"] for row in rows] == [pytest.approx([8 / 19], abs=1e-6)] * 2


def test_the_attractor_is_that_before_fixing(tmp_path: Path) -> None:
    model = write_model(tmp_path, {"a": "!b", "b": "!a"})
    options = ["--start=attractor:a=1", "--fix=a=0", "--at=1", "--phenotype=b"]
    row = asyncbool.json("course", model, *options)["course"][0]
    assert row["phenotypes"] == pytest.approx([1 - math.exp(-1)], abs=1e-6)


def shares_of_time(model: Model, states: frozenset[State]) -> dict[State, float]:
    """By steps of the uniformised chain, which has the same stationary distribution."""
    shares, rows = dict.fromkeys(states, 1 / len(states)), {s: model.successors(s) for s in states}
    fastest = 1 + max(sum(row.values()) for row in rows.values())
    for _ in range(1000 if len(states) > 1 else 0):
        for state, share in list(shares.items()):
            for after, rate in rows[state].items():
                shares[state] -= share * rate / fastest
                shares[after] += share * rate / fastest
    return shares


def settle(model: Model, shares: dict[State, float], values: dict[int, int]) -> dict[State, float]:
    """The long-run distribution after some variables are set."""
    moved = [(tuple(values.get(v, x) for v, x in enumerate(s)), p) for s, p in shares.items()]
    result = {}
    for states in model.attractors():
        chances = model.chances(states.__contains__)
        if weight := sum(share * chances[state] for state, share in moved):
            result |= {s: weight * share for s, share in shares_of_time(model, states).items()}
    return result


@pytest.mark.parametrize("seed", range(16))
def test_reprogramming_against_brute_force(tmp_path: Path, seed: int) -> None:
    draw, pulse = random.Random(seed), seed % 2 == 1
    model = random_model(draw, 4)
    model.weights = {0: 3}
    free = [v for v in range(4) if v not in model.fixed]
    values = {v: draw.randint(0, model.tops[v]) for v in draw.sample(free, 2)}
    held = Model(model.tops, model.regulators, model.tables, model.fixed | values, [], {0: 3})

    expected = {}
    for origin in model.attractors():
        shares = settle(held if pulse else model, shares_of_time(model, origin), values)
        if pulse:
            inputs = {v: min(origin)[v] for v in values if not model.regulators[v]}
            shares = settle(model, shares, inputs)
        for states in model.attractors():
            if total := sum(shares.get(state, 0) for state in states):
                expected[model.pattern(origin), model.pattern(states)] = total

    change = ",".join(f"g{v}={level}" for v, level in values.items())
    options = [*model.arguments(tmp_path), "--change", change, *["--pulse"] * pulse]
    result = asyncbool.json("reprogram", *options)
    patterns = {row["name"]: row["pattern"] for row in result["attractors"]}
    rows = {(patterns[row["from"]], patterns[row["to"]]): row for row in result["transitions"]}
    assert result["exact"]
    assert not result["partial"]
    assert {key: row["probability"] for key, row in rows.items()} == pytest.approx(expected)
    assert all(rows[k]["lower"] - 1e-9 <= p <= rows[k]["upper"] + 1e-9 for k, p in expected.items())


def test_reprogramming_follows_what_it_finds_and_sums_types(tmp_path: Path) -> None:
    rules = {"go": "go", "a": "a | go & !b", "b": "b | go & !a"}
    options = [write_model(tmp_path, rules), "--start=*=0", "--weight=a=3", "--phenotype=A=a"]
    result = asyncbool.json("reprogram", *options)
    assert {row["pattern"]: row["probability"] for row in result["attractors"]} == {
        "000": 1,
        **dict.fromkeys(["110", "101", "010", "001"], 0),
    }
    figures = {
        (row["from"], row["change"], row["to"]): [row[k] for k in ("probability", "least", "most")]
        for row in result["types"]
    }
    assert figures["(other)", "go=1", "A"] == pytest.approx([0.25, 0, 0.75])
    assert figures["A", "go=0", "A"] == pytest.approx([1, 1, 1])
    assert 'n0 -> n1 [label=" go=1 (0.25)"]' in asyncbool.text("reprogram", *options, "--dot")


@pytest.mark.parametrize("targets", [2, 14, 60])
def test_a_change_is_exact_however_many_states_it_reaches(tmp_path: Path, targets: int) -> None:
    """The targets of `go` multiply the states, but have no say in the race between a and b."""
    rules = {"go": "go", "a": "go & !b", "b": "go & !a"} | {f"t{i}": "go" for i in range(targets)}
    model = write_model(tmp_path, rules)
    result = asyncbool.json("reprogram", model, "--start=*=0", "--weight=a=3")
    patterns = {row["name"]: row["pattern"] for row in result["attractors"]}
    off, a, b = "000" + "0" * targets, "110" + "1" * targets, "101" + "1" * targets
    moves = {
        (patterns[row["from"]], patterns[row["to"]]): row["probability"]
        for row in result["transitions"]
        if row["from"] != row["to"]
    }
    assert result["exact"]
    assert moves == pytest.approx({(off, a): 0.75, (off, b): 0.25, (a, off): 1, (b, off): 1})


def test_a_change_is_named_as_in_a_screen() -> None:
    changes = ['--change="IAP" = off, TNF=1', "--change=TNF=1,IAP=0"]
    assert asyncbool.json("reprogram", APOPTOSIS, *changes)["changes"] == ["TNF=1,IAP=0"]


def test_sampled_pulses_have_bounds_that_hold() -> None:
    options = ["reprogram", APOPTOSIS, "--pulse", "--change=TNF=1"]
    exact = asyncbool.json(*options)
    sampled = asyncbool.json(*options, "--engine=sampling", "--tolerance=0.02")

    def by_pattern(result: dict) -> dict:
        patterns = {row["name"]: row["pattern"] for row in result["attractors"]}
        return {(patterns[row["from"]], patterns[row["to"]]): row for row in result["transitions"]}

    assert not sampled["exact"]
    for key, row in by_pattern(sampled).items():
        assert row["lower"] - 1e-9 <= by_pattern(exact)[key]["probability"] <= row["upper"] + 1e-9
        assert row["upper"] - row["lower"] < 0.1


def test_the_error_bound_covers_a_sampled_start(tmp_path: Path) -> None:
    """Only the start has a choice to make, so every transition is certain."""
    model = write_model(tmp_path, {"a": "!b", "b": "!a", "i": "i"})
    options = ("--start=*=0", "--weight=a=3", "--engine=sampling", "--tolerance=0.02")
    misses = 0
    for seed in range(20):
        result = asyncbool.json("reprogram", model, *options, f"--seed={seed}")
        of = {row["pattern"]: row["probability"] for row in result["attractors"]}
        assert result["error_bound"] <= 0.02
        misses += abs(of["100"] - 0.75) > result["error_bound"]
    assert misses <= 2


def test_an_attractor_that_is_too_large_is_not_followed(tmp_path: Path) -> None:
    rules = {"go": "go"} | {f"v{i}": f"go & !v{i}" for i in range(20)}
    done = asyncbool.run("reprogram", write_model(tmp_path, rules), "--start=*=0", "--json")
    assert "1 of 2 attractors were not followed: the attractor has 1.05e+06 states" in done.stderr
    assert '"partial": true' in done.stdout


def races(count: int) -> dict[str, str]:
    """With `go` on, they end in any of 2^count fixed points."""
    rules = {"go": "go"}
    for i in range(count):
        rules |= {f"a{i}": f"go & !b{i}", f"b{i}": f"go & !a{i}"}
    return rules


@pytest.mark.parametrize(
    ("options", "advice"),
    [(["--change=go=0"], "narrower start"), (["--change=go=1", "--start=*=0"], "other changes")],
)
def test_attractors_that_are_too_many_to_list_leave_it_partial(
    tmp_path: Path, options: list[str], advice: str
) -> None:
    done = asyncbool.run("reprogram", write_model(tmp_path, races(30)), *options, "--json")
    result = json.loads(done.stdout)
    assert "the attractors are too many to list" in done.stderr
    assert advice in done.stderr
    assert result["partial"]
    assert result["error_bound"] > 0.49


def test_the_bound_covers_attractors_that_no_search_counted(tmp_path: Path) -> None:
    """Rivals inhibit each other at random. Whichever win, `go` stays on."""
    pairs = random.Random(1).sample([(i, j) for i in range(100) for j in range(i)], 250)
    rules = {"go": "go"} | {f"a{i}": "go" for i in range(100)}
    for i, j in pairs:
        rules[f"a{i}"] += f" & !a{j}"
        rules[f"a{j}"] += f" & !a{i}"
    options = ["--change=go=1", "--start=*=0", "--phenotype=on=go", "--tolerance=0.05"]
    done = asyncbool.run(
        "reprogram", write_model(tmp_path, rules), *options, "--effort=0.1", "--json"
    )
    result = json.loads(done.stdout)
    turned_on = sum(row["probability"] for row in result["types"] if row["from"] == "(other)")
    assert "the attractors are too many to list" in done.stderr
    assert turned_on + result["error_bound"] >= 1


def test_spare_memory_does_not_change_what_a_change_lists(tmp_path: Path) -> None:
    options = [write_model(tmp_path, races(18)), "--change=go=1", "--start=*=0", "--json"]
    small, large = (
        json.loads(asyncbool.run("reprogram", *options, f"--memory={size}").stdout)
        for size in ("100M", "2G")
    )
    assert small["attractor_count"] == large["attractor_count"]


def test_a_lack_of_memory_is_named_as_the_cause(tmp_path: Path) -> None:
    options = [write_model(tmp_path, races(15)), "--change=go=1", "--start=*=0", "--memory=8M"]
    assert "but the limit is 8 MiB" in asyncbool.run("reprogram", *options, status=1).stderr


def test_a_regulation_that_is_not_there_gets_a_warning() -> None:
    reversed_pair = asyncbool.run("analyze", APOPTOSIS, "--fix=C3a:C8a=0,T2:FLIP=0").stderr
    assert "T2:FLIP changes nothing, since the rule of FLIP does not read T2" in reversed_pair
    assert "C3a" not in reversed_pair
