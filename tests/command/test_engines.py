"""The choice of engine, and networks past enumeration."""

import csv
import json
import math

import pytest
from support import (
    APOPTOSIS,
    SANITIZED,
    SHARED,
    asyncbool,
    needs_shared,
    polled,
    published,
    write_model,
)

BASINS = ["weak_basin", "strong_basin"]


def relay(folder, length):
    return write_model(folder, {f"g{i}": f"g{max(i - 1, 0)}" for i in range(length)})


def switch_with_inputs(folder, inputs):
    rules = {"left": "!right & cue0", "right": "!left"}
    return write_model(folder, rules | {f"cue{i}": f"cue{i}" for i in range(inputs)})


def probabilities(rows):
    sums = {}
    for row in rows:
        sums[row["pattern"]] = sums.get(row["pattern"], 0) + row["probability"]
    return sums


def test_a_start_that_reaches_little_is_exact_at_any_width(tmp_path):
    result = asyncbool.json("analyze", relay(tmp_path, 2500), "--start", "1" + "0" * 2499)
    assert (result["method"], result["exact"], result["states"]) == ("reached", True, 2500)
    assert result["expected_steps"] == pytest.approx(2499, abs=1e-6)
    assert probabilities(result["attractors"]) == pytest.approx({"1" * 2500: 1})


def test_inputs_that_decide_the_attractor_give_exact_probabilities(tmp_path):
    result = asyncbool.json("analyze", relay(tmp_path, 100), "--start=g0=0.3", "--phenotype=p=g99")
    assert (result["method"], result["exact"], result["partial"]) == ("symbolic", True, False)
    assert (result["states"], result["components"], result["levels"]) == (2**100, None, None)
    assert {row[key] for row in result["attractors"] for key in BASINS} == {2**99}
    expected = {"0" * 100: 0.7, "1" * 100: 0.3}
    assert probabilities(result["attractors"]) == pytest.approx(expected, abs=1e-12)
    assert result["phenotypes"][0]["probability"] == pytest.approx(0.3, abs=1e-12)


def test_billions_of_attractors_are_counted_and_grouped(tmp_path):
    job = ["analyze", switch_with_inputs(tmp_path, 70), "--limit=5"]
    exact, result = asyncbool.json(*job), asyncbool.json(*job, "--engine=sampling")
    assert (exact["method"], exact["exact"]) == ("reduced", True)
    assert (result["method"], result["exact"]) == ("sampling", False)
    assert result["attractor_count"] == result["attractors_left_out"] + 5 == 3 * 2**69
    assert result["grouped_by"] == ["left", "right"]
    expected = {"01" + "-" * 70: 0.75, "10" + "-" * 70: 0.25}
    assert probabilities(result["groups"]) == pytest.approx(expected, abs=0.01)
    assert probabilities(exact["groups"]) == pytest.approx(expected, abs=1e-12)
    assert result["error_bound"] <= 0.005
    assert all(row["upper"] <= 2**-70 for row in result["attractors"])


@pytest.mark.parametrize(("engine", "upper"), [("sampling", 1e-4), ("auto", 1e-3)])
def test_an_attractor_that_no_trajectory_meets_is_listed(tmp_path, engine, upper):
    model = write_model(tmp_path, {f"a{i}": every("a", 40) for i in range(40)})
    rare = asyncbool.json("analyze", model, f"--engine={engine}")["attractors"][1]
    assert (rare["pattern"], rare["probability"], rare["lower"]) == ("1" * 40, 0, 0)
    assert 0 < rare["upper"] < upper


@pytest.mark.parametrize("engine", ["explicit", "reached", "sampling"])
def test_every_engine_heeds_the_options(engine):
    options = ["--weight=C3a,C8a=5", "--weight=IAP/up=0.5", "--fix=FLIP=0", "--start=TNF=0.2"]
    options += ["--group-by=C3a, TNF", "--phenotype=alive=IAP | NFkBnuc"]
    exact = asyncbool.json("analyze", APOPTOSIS, *options)
    result = asyncbool.json("analyze", APOPTOSIS, *options, "--engine", engine)
    assert result["method"] == engine
    margin = 2 * result["error_bound"] + 1e-8
    for table in ["attractors", "groups"]:
        expected = probabilities(exact[table])
        assert probabilities(result[table]) == pytest.approx(expected, abs=margin)
    expected = exact["phenotypes"][0]["probability"]
    assert result["phenotypes"][0]["probability"] == pytest.approx(expected, abs=margin)


def test_a_phenotype_counts_by_time_in_a_cycle():
    result = asyncbool.json("analyze", APOPTOSIS, "--phenotype=p=NFkBnuc", "--group-by=C3a")
    assert result["phenotypes"][0]["probability"] == pytest.approx(4 / 19, abs=1e-9)
    assert result["groups"][0]["pattern"] == "---------1--"
    assert result["groups"][0]["probability"] == pytest.approx(0.576821928768, abs=1e-9)


@pytest.mark.parametrize("command", ["analyze", "course"])
def test_a_seed_gives_one_result_on_any_hardware(command):
    def run(*options):
        fixed = ["--engine=sampling", "--tolerance=0.003", "--phenotype=p=IkB", "--json"]
        return asyncbool.text(command, APOPTOSIS, *fixed, *options)

    plain = run("--threads=1", "--vector-bits=128")
    assert run("--threads=2", "--vector-bits=256") == run("--threads=3") == plain
    assert run("--seed=1") != plain


def test_a_wide_time_course_is_sampled(tmp_path):
    result = asyncbool.json("course", relay(tmp_path, 70), "--start=g0=1", "--at=1")
    assert (result["method"], result["exact"], result["trajectories"]) == ("sampling", False, 40000)
    expected = [1, 1 - math.exp(-1) / 2, 1 - math.exp(-1)]
    assert result["course"][0]["variables"][:3] == pytest.approx(expected, abs=0.01)


def test_too_little_memory_for_all_states_leaves_a_sample(tmp_path):
    ring = write_model(tmp_path, {f"r{i}": f"r{(i + 1) % 26}" for i in range(26)})
    job = ["analyze", ring, "--memory=100M", "--limit=1", "--threads=1"]
    assert asyncbool.json(*job)["method"] == "sampling"
    assert "needs" in asyncbool.error(*job, "--engine=explicit")


def test_too_little_time_for_all_states_leaves_a_sample(tmp_path):
    ring = {f"x{i}": f"x{(i + 1) % 28}" for i in range(28)}
    model = write_model(tmp_path, ring)
    if not asyncbool.json("info", model)["fits"]:
        pytest.skip("2^28 states do not fit this machine, so time is not what rules them out")
    done = polled.run("analyze", model, "--tolerance=0.001", "--time-limit=2", "--json", status=1)
    result = json.loads(done.stdout)
    assert (result["method"], result["partial"]) == ("sampling", True)
    assert "too short to enumerate" in done.stderr


def test_the_time_limit_leaves_a_partial_result(tmp_path):
    rules = {"west": "!east", "east": "!west"} | {f"f{i}": f"!f{i}" for i in range(40)}
    options = ["--weight=west/up,east/up=1e-12", "--effort=1000", "--time-limit=2", "--json"]
    done = polled.run("analyze", write_model(tmp_path, rules), *options, status=1)
    assert "time limit" in done.stderr
    assert '"partial": true' in done.stdout
    assert '"attractor_count": 2' in done.stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--engine=explicit", "30"),
        ("--engine=reached", "too many states"),
        ("--chain=components", "30"),
        ("--chain=components --engine=sampling", "no components"),
        ("--tolerance=1e-7", "at least 0.0001"),
        ("--tolerance=2", "from 1e-12 to 0.5"),
        ("--group-by=lft", "left"),
        ("--phenotype=p=left&", "phenotype"),
    ],
)
def test_an_impossible_request_says_why(tmp_path, options, message):
    ring = {f"r{i}": f"r{i + 1}" for i in range(40)}
    model = write_model(tmp_path, ring | {"r40": "left", "left": "r0"})
    assert message in asyncbool.error("analyze", model, *options.split())


def published_rows(fewest, most):
    for path in SHARED.glob("expected/attractors.tsv"):
        for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
            if fewest <= int(row["variables"]) <= most and row["source"] != "unsolved":
                yield row


@needs_shared
def test_the_engines_agree_on_published_models():
    for row in published_rows(1, 12 if SANITIZED else 20):
        model = published(row["id"])
        exact = asyncbool.json("analyze", model)
        sampled = asyncbool.json("analyze", model, "--engine=sampling")
        expected = probabilities(exact["attractors"])
        assert probabilities(sampled["attractors"]) == pytest.approx(expected, abs=0.011), row
        basins = [[a[key] for key in ["pattern", *BASINS]] for a in exact["attractors"]]
        for a in sampled["attractors"]:
            assert a["weak_basin"] is None or [a[key] for key in ["pattern", *BASINS]] in basins
        margin = 2.2 * sampled["expected_steps_error"] + 1e-8
        assert sampled["expected_steps"] == pytest.approx(exact["expected_steps"], abs=margin), row


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("row", [pytest.param(r, id=r["id"]) for r in published_rows(29, 100)])
def test_published_models_get_a_whole_answer(row):
    result = asyncbool.json("analyze", published(row["id"]), "--limit=1")
    assert result["attractor_count"] == int(row["attractor_count"])
    assert not result["partial"]
    assert result["error_bound"] <= 0.005


def test_unknown_steps_beside_exact_probabilities_are_explained(tmp_path):
    """The one fixed point waits for 40 blinkers to be on together."""
    blinkers = {f"x{i}": f"done | !x{i}" for i in range(40)}
    model = write_model(tmp_path, blinkers | {"done": f"done | {' & '.join(blinkers)}"})
    done = asyncbool.run("analyze", model, "--effort", 0.01, "--json")
    result = json.loads(done.stdout)
    assert (result["method"], result["expected_steps"]) == ("symbolic", None)
    assert "the expected flips are unknown" in done.stderr


def test_equally_probable_attractors_are_in_the_order_of_their_patterns(tmp_path):
    """Forty variables tell only two kinds of attractor apart, and the last ones all the rest."""
    rules = {f"g{i}": "g0" for i in range(40)} | {"blink": "!blink & g0 & cue0"}
    model = write_model(tmp_path, rules | {f"cue{i}": f"cue{i}" for i in range(9)})
    rows = asyncbool.json("analyze", model, "--start", "cue8=0.25,cue3=0.125")["attractors"]
    assert len(rows) == 1024
    assert rows == sorted(rows, key=lambda row: (-row["probability"], row["pattern"]))


def every(prefix, count):
    return "(" + " & ".join(f"{prefix}{i}" for i in range(count)) + ")"


def blinking(count):
    return {f"x{i}": f"!x{i}" for i in range(count)}


def latch(count):
    """On half of the time, by symmetry. It changes once in about 2^count flips."""
    return blinking(count) | {"m": f"{every('x', count)} | m & !{every('!x', count)}"}


def test_a_slow_latch_widens_the_bounds_of_its_own_phenotypes(tmp_path):
    model = write_model(tmp_path, latch(30))
    other = f"--phenotype=other=x0 | {every('x', 30)}"
    done = asyncbool.run("analyze", model, "--phenotype=p=m", other, "--effort=0.2", "--json")
    result = json.loads(done.stdout)
    slow, fast = result["phenotypes"]
    assert (slow["lower"], slow["upper"], result["partial"]) == (0, 1, True)
    assert 0.485 < fast["lower"] < fast["upper"] < 0.515
    assert "changes too slowly" in done.stderr


def test_a_slow_latch_leaves_the_rows_of_a_screen_partial(tmp_path):
    job = ["screen", write_model(tmp_path, latch(30)), "--phenotype=p=m", "--perturb=m=1"]
    rows = asyncbool.json(*job, "--effort=0.05")["rows"]
    assert [(row["state"], row["lower"], row["upper"]) for row in rows[:1]] == [("partial", 0, 1)]
    assert rows[1]["probability"] == pytest.approx(1)


def test_a_slow_attractor_widens_the_bounds_by_its_own_probability_alone(tmp_path):
    """In three quarters of the attractors m blinks. It is on half of the time in all."""
    rules = latch(30) | {name: name for name in "abcdij"}
    rules["m"] = f"i & j & ({rules['m']}) | !(i & j) & !m"
    job = ["analyze", write_model(tmp_path, rules), "--phenotype=p=m", "--engine=sampling"]
    (found,) = asyncbool.json(*job, "--effort=0.2")["phenotypes"]
    assert 0.35 < found["lower"] < 3 / 8 + 0.002
    assert 5 / 8 - 0.002 < found["upper"] < 0.65


def test_fewer_and_longer_runs_do_not_overlook_a_rare_slow_attractor(tmp_path):
    """In 1 attractor of 32, m is set 256 times as readily as reset. Elsewhere it is on 1 in 64."""
    rare, slow = every("i", 5), f"({every('x', 20)} | m & !{every('!x', 28)})"
    rules = blinking(28) | {f"i{i}": f"i{i}" for i in range(5)}
    model = write_model(tmp_path, rules | {"m": f"{rare} & {slow} | !{rare} & {every('x', 6)}"})
    job = ["analyze", model, "--phenotype=p=m", "--engine=sampling", "--effort=0.05"]
    for seed in range(12):
        (found,) = asyncbool.json(*job, f"--seed={seed}")["phenotypes"]
        assert found["lower"] < 0.0463 < found["upper"] + 0.002


def test_a_slow_latch_is_solved_where_runs_are_too_noisy(tmp_path):
    pairs = {f"x{i}": f"!y{i}" for i in range(8)} | {f"y{i}": f"x{i}" for i in range(8)}
    model = write_model(tmp_path, latch(8) | pairs)
    result = asyncbool.json("analyze", model, "--phenotype=p=m", "--engine=sampling")
    assert not result["partial"]
    assert result["phenotypes"][0]["probability"] == pytest.approx(0.5, abs=1e-6)


def test_a_slow_latch_is_solved_where_runs_fail(tmp_path):
    job = ["analyze", write_model(tmp_path, latch(14)), "--phenotype=p=m", "--engine=sampling"]
    result = asyncbool.json(*job, "--effort=0.05")
    assert not result["partial"]
    assert result["phenotypes"][0]["probability"] == pytest.approx(0.5, abs=1e-6)


def test_a_latch_that_needs_rare_inputs_is_found(tmp_path):
    rules = blinking(24) | {f"i{k}": f"i{k}" for k in range(8)}
    rare = every("i", 8)
    rules["m"] = f"{rare} & ({every('x', 14)} | m & !{every('!x', 24)}) | !{rare} & {every('x', 9)}"
    job = ["analyze", write_model(tmp_path, rules), "--phenotype=p=m", "--effort=0.2"]
    (found,) = asyncbool.json(*job)["phenotypes"]
    assert found["lower"] < 2**-8 + 2**-9 < found["upper"]


def test_sums_hold_where_most_inputs_have_no_trajectory(tmp_path):
    """The fate is off only if it starts so, and the pulse is off or ends first: 1/2 * 3/4."""
    rules = {"pulse": "0", "fate": "fate | pulse"} | {f"i{k}": f"i{k}" for k in range(14)}
    job = ["analyze", write_model(tmp_path, rules), "--engine=sampling", "--tolerance=0.01"]
    result = asyncbool.json(*job)
    assert result["error_bound"] <= 0.01
    total = sum(row["probability"] for row in result["attractors"] if row["pattern"][1] == "1")
    assert total == pytest.approx(5 / 8, abs=result["error_bound"])


@pytest.mark.parametrize("switches", [18, 30])
def test_attractors_are_not_overrated_for_being_met(tmp_path, switches):
    rules = {f"{a}{i}": f"!{b}{i}" for i in range(switches) for a, b in ["ab", "ba"]}
    result = asyncbool.json("analyze", write_model(tmp_path, rules), "--engine=sampling")
    rows, each = result["attractors"], 2**-switches
    assert not result["partial"]
    assert result["error_bound"] <= 0.005
    assert sum(row["probability"] for row in rows) == pytest.approx(len(rows) * each, abs=0.005)
    assert sum(row["lower"] <= each <= row["upper"] for row in rows) > 0.95 * len(rows)


def test_rare_long_runs_leave_only_a_lower_bound(tmp_path):
    """One set of inputs in 2^20 waits some 2^30 flips. Without it, the mean is a half."""
    rare = every("i", 20)
    rules = {f"x{i}": f"x{i} & !{rare} | !x{i} & {rare} & !done" for i in range(30)}
    rules |= {f"i{k}": f"i{k}" for k in range(20)} | {"done": f"done | !{rare} | {every('x', 30)}"}
    done = asyncbool.run("analyze", write_model(tmp_path, rules), "--limit=1", "--json")
    result = json.loads(done.stdout)
    assert (result["expected_steps"], result["expected_steps_error"]) == (None, None)
    assert result["expected_steps_lower"] == pytest.approx(0.5, abs=0.02)
    assert "may be far more" in done.stderr
