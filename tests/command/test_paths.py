"""reach, trajectory and cycle-order."""

import collections
import csv
import itertools
import json
import math
import random
import zlib

import pytest
from brute_force import random_model
from rules import ALL, evaluate, names_in, read_rules
from support import APOPTOSIS, SHARED, asyncbool, needs_shared, polled, published, write_model

RING = {"x": "!z", "y": "x", "z": "y"}


def random_condition(draw, model, most):
    """Its text, and its test."""
    chosen = draw.sample(range(len(model.tops)), draw.randint(1, most))
    wanted = {v: draw.randint(0, model.tops[v]) for v in chosen}
    joint, combine = draw.choice([(" & ", all), (",", all), (" | ", any)])
    text = joint.join(f"g{v}{'=' if joint == ',' else '=='}{level}" for v, level in wanted.items())
    return text, lambda state: combine(state[v] == level for v, level in wanted.items())


def states_of(model, rows):
    """Those of a path, whose every step must be a transition and be named rightly."""
    states = [model.state(row["pattern"]) for row in rows]
    assert [row["pattern"] for row in rows] == [model.pattern([state]) for state in states]
    assert [row["step"] for row in rows] == list(range(len(rows)))
    for (before, after), row in zip(itertools.pairwise(states), rows[1:], strict=True):
        v = int(row["variable"][1:])
        assert after in model.successors(before)
        assert before[v] != after[v] == row["level"]
    return states


@pytest.mark.parametrize("seed", range(150))
def test_reach_against_brute_force(tmp_path, seed):
    draw = random.Random(seed)
    model = random_model(draw, 6, classes=seed % 3 == 0)
    model.weights = {draw.randrange(6): 3.5}
    first = draw.choice(model.states())
    given = draw.sample(range(6), draw.choice([6, 6, 4, 2]))
    starts = [state for state in model.states() if all(state[v] == first[v] for v in given)]
    arguments = [*model.arguments(tmp_path), "--start", ",".join(f"g{v}={first[v]}" for v in given)]
    text, is_goal = random_condition(draw, model, 4)
    avoided, is_avoided = random_condition(draw, model, 2) if seed % 2 else ("0", lambda _: False)
    arguments += ["--avoid", avoided]

    def allowed(state):
        return not is_avoided(state)

    distances = model.distances(starts, allowed)
    fewest = min((flips for state, flips in distances.items() if is_goal(state)), default=None)
    chances = model.chances(is_goal, allowed)
    chance = sum(chances[state] for state in starts) / len(starts)
    assert asyncbool.json("reach", *arguments)["states"] == len(distances)
    for engine in ("auto", "explicit", "reached", "sampling"):
        result = asyncbool.json("reach", *arguments, "--to", text, "--engine", engine)
        assert (result["reachable"], result["flips"]) == (fewest is not None, fewest)
        assert not result["partial"]
        assert abs(result["probability"] - chance) <= 2 * result["error_bound"] + 1e-12

    path = states_of(model, result["path"])
    assert len(path) == (0 if fewest is None else fewest + 1)
    assert not path or (path[0] in starts and is_goal(path[-1]) and all(map(allowed, path)))
    if result["proof"] == "trap space":
        pattern = result["trap_space"]
        inside = [
            state
            for state in model.states()
            if all(
                p in ("*", digit) for p, digit in zip(pattern, model.pattern([state]), strict=True)
            )
        ]
        assert set(starts) <= set(inside)
        assert all(s in inside and not is_goal(s) for s in model.distances(inside, allowed))


def test_ways_to_give_the_goal():
    start = ["reach", APOPTOSIS, "--start=100001010001", "--path-only", "--to"]
    results = [
        asyncbool.json(*start, goal)
        for goal in ("C3a & !IAP", "C3a=1, IAP=0", "*******0*1**", "C3a=1 & IAP=0")
    ]
    assert all(result == results[0] for result in results)
    assert (results[0]["flips"], results[0]["probability"]) == (5, None)
    assert "the condition to reach" in asyncbool.error(*start, "C3b")
    assert "has 3 characters" in asyncbool.error(*start, "101")
    assert "the condition to avoid" in asyncbool.error(*start, "C3a", "--avoid=(IAP")
    assert not asyncbool.json(*start, "C3a=1,IAP=0", "--fix=IAP=1")["reachable"]
    assert asyncbool.json(*start, "C3a", "--limit=2")["path_left_out"] == 4


def test_a_path_begins_at_a_state_of_the_start(tmp_path):
    """`tag` has no say in the goal, but is drawn together with `go`."""
    model = tmp_path / "model.bnd"
    model.write_text("node go { logic = go; } node tag { logic = tag; } node end { logic = go; }")
    model.with_suffix(".cfg").write_text("[go, tag].istate = 3 [0, 0], 1 [1, 1]; end.istate = 0;")
    result = asyncbool.json("reach", model, "--to=end")
    assert [row["pattern"] for row in result["path"]] == ["110", "111"]
    assert result["probability"] == pytest.approx(0.25)


def test_a_flip_that_happens_at_once_goes_first(tmp_path):
    model = tmp_path / "model.bnd"
    model.write_text("node a { rate_up = 1e308; rate_down = 0; }\nnode b { logic = 1; }\n")
    result = asyncbool.json("reach", model, "--start=00", "--to=b")
    assert [row["pattern"] for row in result["path"]] == ["00", "10", "11"]


def test_a_long_path_among_many_distractions(tmp_path):
    """Ten relays of 30 must all arrive, and each step of them may also be helped by a flicker."""
    rules = {"end": " & ".join(f"r{k}_29" for k in range(10))}
    for k in range(10):
        rules |= {f"r{k}_0": "1", f"f{k}": f"!f{k}"}
        rules |= {f"r{k}_{i}": f"r{k}_{i - 1} & (!f{k} | r{k}_0)" for i in range(1, 30)}
    result = asyncbool.json("reach", write_model(tmp_path, rules), "--start", "0" * 311, "--to=end")
    assert (result["flips"], result["probability"], result["exact"]) == (301, 1, True)


@pytest.mark.parametrize("clause_count", [1, 300])
def test_a_sample_with_diagrams_and_without(tmp_path, clause_count):
    """`win` must follow 60 others, and precede `lose`. Many clauses are too much for diagrams."""
    draw, rules = random.Random(0), {f"a{i}": "1" for i in range(60)}
    clauses = [f"({' | '.join(draw.sample(list(rules), 3))})" for _ in range(clause_count)]
    rules |= {"lose": "1", "win": f"win | {' & '.join([*clauses, *rules])} & !lose"}
    arguments = ["reach", write_model(tmp_path, rules), "--start", "0" * 62, "--to=win"]
    arguments += ["--engine=sampling", "--effort=0.2"]
    result = asyncbool.json(*arguments)
    assert abs(result["probability"] - 1 / 122) < 2 * result["error_bound"] < 0.003
    assert (result["flips"], result["method"], result["unfinished"]) == (61, "sampling", 0)
    assert asyncbool.json(*arguments, "--threads=1") == result
    assert asyncbool.json(*arguments, "--seed=1") != result


def counter(bits):
    """A Gray code, whose one path to the top bit has 2^(bits - 1) flips."""
    odd = " ^ ".join(f"c{i}" for i in range(bits))
    rules = {"c0": f"c0 ^ !({odd})"}
    for i in range(1, bits):
        lowest = " & ".join([f"c{i - 1}", *(f"!c{k}" for k in range(i - 1))])
        rules[f"c{i}"] = f"c{i} ^ (({odd}) & {lowest})"
    return rules


def test_a_search_that_is_given_up_says_what_it_knows(tmp_path):
    arguments = ["reach", write_model(tmp_path, counter(12)), "--start", "0" * 12, "--to=c11"]
    assert asyncbool.json(*arguments, "--limit=1")["flips"] == 2048
    done = asyncbool.run(*arguments, "--effort=1e-4", "--path-only", "--json")
    result = json.loads(done.stdout)
    assert (result["partial"], result["flips"], result["path"]) == (True, None, [])
    assert result["reachable"] is not False
    assert 12 <= result["flips_lower"] < 2048
    assert "raise the effort" in done.stderr


def test_the_time_limit_leaves_a_partial_result(tmp_path):
    model = write_model(tmp_path, counter(40))
    arguments = ["--start", "0" * 40, "--to=c39", "--effort=1e6", "--time-limit=1", "--json"]
    result = json.loads(polled.run("reach", model, *arguments, status=1).stdout)
    assert (result["partial"], result["flips"], result["probability"]) == (True, None, None)


def expected(name):
    """Each row, with its model's rules and its start."""
    table = (SHARED / "expected" / name).read_text().splitlines()
    for row in csv.DictReader(table, delimiter="\t"):
        rules = read_rules(published(row["id"]).read_text())
        start = {name: zlib.crc32(name.encode()) & 1 for name in sorted(names_in(rules))}
        text = ",".join(f"{name}={value}" for name, value in start.items())
        yield row, rules, start, ["reach", published(row["id"]), "--start", text]


@needs_shared
def test_published_shortest_paths():
    for row, rules, state, arguments in expected("shortest-paths.tsv"):
        result = asyncbool.json(*arguments, "--to", row["goal"], "--path-only")
        assert result["flips"] == (None if row["flips"] == "none" else int(row["flips"])), row["id"]
        for step in result["path"][1:]:
            name, values = step["variable"], {name: ALL * on for name, on in state.items()}
            assert evaluate(rules[name], values) & 1 == step["level"] != state[name]
            state[name] = step["level"]
        name, value = row["goal"].split("=")
        assert result["reachable"] == (state[name] == int(value))


@needs_shared
def test_published_counts_of_states():
    for row, _, _, arguments in expected("reachable-states.tsv"):
        assert asyncbool.json(*arguments)["states"] == int(row["states"]), row["id"]


@pytest.mark.parametrize("seed", range(20))
def test_a_trajectory_follows_the_transitions(tmp_path, seed):
    model = random_model(random.Random(seed), 6, classes=seed % 2)
    arguments = ["trajectory", *model.arguments(tmp_path), f"--seed={seed}"]
    result = asyncbool.json(*arguments, "--steps=30")
    states = states_of(model, result["trajectory"])
    assert result["fixed_point"] == (not model.successors(states[-1]))
    assert result["steps"] == len(states) - 1
    assert result["fixed_point"] or result["steps"] == 30
    assert all(a["time"] < b["time"] for a, b in itertools.pairwise(result["trajectory"]))
    assert asyncbool.json(*arguments, "--steps=4")["trajectory"] == result["trajectory"][:5]


def test_a_trajectory_has_the_rates(tmp_path):
    model = write_model(tmp_path, {"a": "!a", "b": "!b"})
    rows = asyncbool.json("trajectory", model, "--weight=a=3", "--steps=10000")["trajectory"]
    assert collections.Counter(row["variable"] for row in rows)["a"] == pytest.approx(7500, abs=200)
    assert rows[-1]["time"] == pytest.approx(2500, abs=100)
    assert rows[:9] != asyncbool.json("trajectory", model, "--steps=8", "--seed=1")["trajectory"]
    assert len(asyncbool.json("trajectory", model, "--steps=0")["trajectory"]) == 1
    assert "ask for fewer" in asyncbool.error("trajectory", model, f"--steps={10**15}")


def test_a_trajectory_takes_memory_only_for_its_flips(tmp_path):
    job = ("trajectory", write_model(tmp_path, {"a": "1", "b": "a"}), "--start=00")
    result = asyncbool.json(*job, f"--steps={10**15}")
    assert result["fixed_point"]
    assert [row["pattern"] for row in result["trajectory"]] == ["00", "10", "11"]


def events_of(result):
    return [f"{row['variable']}/{row['direction']}" for row in result["events"]]


def test_the_order_of_a_ring(tmp_path):
    model = write_model(tmp_path, RING)
    result = asyncbool.json("cycle-order", model, "--weight=y=4")
    assert events_of(result) == ["x/up", "y/up", "z/up", "x/down", "y/down", "z/down"]
    assert [row["time"] for row in result["events"]] == pytest.approx(
        [0, 0.25, 1.25, 2.25, 2.5, 3.5]
    )
    assert [row["in_order"] for row in result["events"]] == [None, 1, 1, 1, 1, 1]
    assert (result["period"], result["period_steps"]) == pytest.approx((4.5, 6))
    assert events_of(asyncbool.json("cycle-order", model, "--marker=z/down"))[:2] == [
        "z/down",
        "x/up",
    ]


def test_a_race_within_a_cycle(tmp_path):
    """Both followers must arrive before `go` turns, and `fast` is first in three turns of four."""
    rules = {"go": "!slow & !fast | go & !(slow & fast)", "slow": "go", "fast": "go"}
    model = write_model(tmp_path, rules)
    result = asyncbool.json("cycle-order", model, "--weight=fast=3", "--marker=go")
    assert events_of(result) == ["go/up", "fast/up", "slow/up", "go/down", "fast/down", "slow/down"]
    slow = result["events"][2]
    assert abs(slow["in_order"] - 0.75) < 2 * slow["in_order_error"] < 0.02
    assert abs(slow["time"] - 1) < 2 * slow["time_error"] < 0.03
    assert abs(result["period"] - 2 * (2 + 1 / 3 - 1 / 4)) < 2 * result["period_error"] < 0.05


@pytest.mark.parametrize("seed", range(40))
def test_events_come_as_often_as_the_chain_says(tmp_path, seed):
    """In the long run, a flip's count in a turn is its frequency over that of the marker."""
    model = random_model(random.Random(seed), 5, classes=seed % 2)
    states = max(model.attractors(), key=lambda states: (len(states), min(states)))
    arguments = ["cycle-order", *model.arguments(tmp_path), model.pattern([min(states)])]
    if len(states) == 1:
        assert "fixed point" in asyncbool.error(*arguments)
        return
    shares = dict.fromkeys(states, 1 / len(states))
    for _ in range(500):
        moved = {state: share / 2 for state, share in shares.items()}
        flows: dict[tuple[str, int, bool], float] = collections.defaultdict(float)
        for state, share in shares.items():
            flips = model.flips(state)
            for (v, way), after in zip(flips, model.successors(state), strict=True):
                moved[after] += share / 2 / len(flips)
                flows[f"g{v}", after[v], way > 0] += share / len(flips)
        shares = moved
    result = asyncbool.json(*arguments, "--tolerance=0.01")
    counts = {
        (r["variable"], r["level"], r["direction"] == "up"): r["count"] for r in result["events"]
    }
    marker = flows[next(iter(counts))]
    assert math.isclose(result["period_steps"], 1 / marker, rel_tol=0.05)
    for flip, flow in flows.items():
        assert counts.get(flip, 0) == pytest.approx(flow / marker, rel=0.05, abs=0.03)


@pytest.mark.parametrize(
    ("rules", "arguments", "message"),
    [
        ({"a": "a"}, [], "every attractor is a fixed point"),
        (RING | {"on": "on"}, [], "2 attractors are cyclic"),
        (RING | {"on": "on"}, ["on=1", "--marker=on"], "does not oscillate"),
        (RING, ["--marker=x,y"], "one variable"),
    ],
)
def test_cycle_order_refusals(tmp_path, rules, arguments, message):
    assert message in asyncbool.error("cycle-order", write_model(tmp_path, rules), *arguments)
