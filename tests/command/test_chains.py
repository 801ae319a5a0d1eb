"""Weights, responses, times, activity, sensitivities, time courses and matrices."""

import csv
import json
import math
import os
import random
import re
import subprocess

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from support import (
    APOPTOSIS,
    EMULATOR,
    ROOT,
    asyncbool,
    needs_models,
    published,
    write_model,
)

SURVIVAL, DEATH, OSCILLATION = "000001010001", "000001000110", "1*0****0*110"

# Survival at level 38 and on average before it: the component chain, then the state chain.
TABLE_4 = {
    (1, 1, 1): (0.334290, 0.818166, 0.330855, 0.729525),
    (1, 1, 5): (0.379608, 0.781418, 0.368282, 0.688895),
    (1, 5, 1): (0.403028, 0.936171, 0.403327, 0.843311),
    (1, 5, 5): (0.483430, 0.920379, 0.482590, 0.848575),
    (5, 1, 1): (0.124224, 0.669185, 0.117794, 0.517813),
    (5, 1, 5): (0.186454, 0.598205, 0.157385, 0.440143),
    (5, 5, 1): (0.185881, 0.848967, 0.186798, 0.684271),
    (3, 1, 1): (0.181858, 0.712124, 0.175770, 0.579673),
    (10, 1, 1): (0.069392, 0.626580, 0.063893, 0.457305),
}


def by_pattern(rows):
    return {row["pattern"]: row for row in rows}


def read_csv(*arguments):
    return list(csv.DictReader(asyncbool.text(*arguments, "--csv").splitlines()))


@pytest.mark.parametrize("weights", TABLE_4)
def test_table_4(weights):
    classes = ("NFkB,NFkBnuc,IkB,IKKa", "C3a,C8a,T2", "A20a,FLIP,IAP,CARP")
    options = [f"--weight={names}={w}" for names, w in zip(classes, weights, strict=True)]
    found = []
    for chain in (["--chain=components", "--steps=50"], []):
        result = asyncbool.json("response", APOPTOSIS, "--switch=TNF=0", *options, *chain)
        column = [attractor["pattern"] for attractor in result["attractors"]].index(SURVIVAL)
        assert [level["level"] for level in result["levels"]] == list(range(1, 39))
        *earlier, last = (level["probabilities"][column] for level in result["levels"])
        found += [last, sum(earlier) / 37]
    assert found == pytest.approx(TABLE_4[weights], abs=1e-6)


def test_the_example_reproduces_the_paper():
    program = os.environ.get("PAPER", ROOT / "build" / "tests" / "dynamics" / "paper")
    output = subprocess.check_output([*EMULATOR, program, APOPTOSIS], text=True)
    third, fourth, table = ([line.strip() for line in p.splitlines()] for p in output.split("\n\n"))
    assert sorted(third[1:8]) == [
        *["FLIP -| T2", "IkB -| NFkB", "IkB -| NFkBnuc", "NFkB -> NFkBnuc"],
        *["NFkBnuc -> A20a", "NFkBnuc -> FLIP", "NFkBnuc -> IkB"],
    ]
    assert [line.split()[0] for line in third[8:]] == ["negative", "negative"]
    assert fourth[0].endswith("000001000100")
    assert sorted(fourth[1:]) == [
        *["C3a -> C8a", "C3a -| CARP", "C3a -| IAP", "C8a -> C3a"],
        "positive loop: C3a C8a",
    ]
    rows = [tuple(map(float, re.findall(r"[\d.]+", line))) for line in table[2:]]
    assert rows == [(*weights, *values) for weights, values in TABLE_4.items()]


def test_analyze_takes_the_component_chain():
    result = asyncbool.json("analyze", APOPTOSIS, "--chain=components")
    assert result["chain"] == "components"
    assert result["expected_steps"] == pytest.approx(13.202696495, abs=1e-9)
    probability = by_pattern(result["attractors"])[SURVIVAL]["probability"]
    assert probability == pytest.approx(0.430884109486, abs=1e-11)


@pytest.fixture
def race(tmp_path):
    """From 00, a and b race, and the winner blocks the other."""
    return write_model(tmp_path, {"a": "a | !b", "b": "b | !a"})


@pytest.mark.parametrize(
    "text",
    [
        "a = 3\nb = 2\n",
        "\ufeff# rates\r\n\r\nfast: a = 3 # a class\r\nb/up=2",
        "Weights of the race\n\nvariable,weight\na,3\n,\nb,2.0\n",
        '"name";"weight"\n"a";"3"\n"b";"2"\n',
        "a\t3\rb\t2e0\r",
        "a   3\nb 2",
        "sep=;\na;3\nb;2",
    ],
)
def test_a_file_of_weights_as_people_save_it(race, tmp_path, text):
    path = tmp_path / "weights.txt"
    path.write_bytes(text.encode())
    for more, expected in (([], 0.6), (["--weight=b=9"], 0.25)):
        result = asyncbool.json("analyze", race, "--start=00", "--weight-file", path, *more)
        assert by_pattern(result["attractors"])["10"]["probability"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a=1\n\nb=0\n", r"weights.txt: line 3,.*weight of b"),
        ("a,fast\n", r"weights.txt: line 1,.*'fast'"),
        ("a,1\nc,2\n", r"weights.txt: line 2,.*no variable 'c'"),
        ("a,1,5\n", r"weights.txt: line 1,.*decimal point"),
        ("just words\n", "no weight"),
    ],
)
def test_a_faulty_file_of_weights_names_the_line(race, tmp_path, text, words):
    path = tmp_path / "weights.txt"
    path.write_text(text)
    assert re.search(words, asyncbool.error("analyze", race, "--weight-file", path))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        *[(["times", f"--weight=IAP={w}"], "weight of IAP") for w in ("0", "-1", "inf", "nan", "")],
        (["times", "--weight=IAP=1e-200"], "between"),
        (["times", "--weight=IAP"], "NAME=WEIGHT"),
        (["times", "--weight=iap=2"], "did you mean IAP"),
        (["times", "--weight=IAP:up=2"], "IAP/up"),
        (["times", "--start=101"], "has 3 characters"),
        (["times", "--to=101"], "has 3 characters"),
        (["response", "--switch=TNF=2"], "TNF takes 0 or 1"),
        (["response", "--switch=TNF=0", "--fix=TNF=1"], "TNF is fixed"),
        (["response", "--switch=TNF=0", "--start=TNF=0"], "changes nothing"),
        (["course", "--phenotype=x=C3a &"], "phenotype 'C3a &'"),
        (["course", "--phenotype=IAP=C3a"], "IAP is taken"),
        (["course", "--at=1,-2"], "not -2"),
        (["distribution", "--steps=1000000000"], "take at most"),
        (["fundamental", "--row=1472"], "no component 1472"),
        (["fundamental", "--dense", "--memory=8M"], "memory limit"),
    ],
)
def test_bad_input_is_named(arguments, words):
    assert words in asyncbool.error(arguments[0], APOPTOSIS, *arguments[1:])


def test_a_race_has_closed_forms(race):
    options = ["--start=00", "--weight=a=3,slow:b=1"]
    times = asyncbool.json("times", race, *options)
    assert (times["expected_steps"], times["expected_time"]) == pytest.approx((1, 0.25))
    assert [(row["pattern"], row["probability"], row["time"]) for row in times["attractors"]] == [
        ("10", 0.75, 0.25),
        ("01", 0.25, 0.25),
    ]
    each = by_pattern(read_csv("times", race, *options, "--to=10"))
    assert [each[state]["probability"] for state in ("00", "10", "01")] == ["0.75", "1", "0"]
    assert each["01"]["time_given"] == ""

    result = asyncbool.json("sensitivity", race, "01", *options)
    rows = {row["variable"]: row for row in result["sensitivities"]}
    assert rows["a"]["derivative_up"] == pytest.approx(-1 / 16)
    assert rows["b"]["sensitivity"] == result["classes"][0]["sensitivity"] == pytest.approx(3 / 16)

    for row in read_csv("course", race, *options, "--at=0,0.1,3", "--phenotype=done=a | b"):
        done = 1 - math.exp(-4 * float(row["time"]))
        assert (float(row["a"]), float(row["done"])) == pytest.approx((0.75 * done, done), abs=1e-6)
    places = asyncbool.json("distribution", race, *options, "--steps=1")["places"]
    assert [(row["pattern"], row["probability"]) for row in places] == [("10", 0.75), ("01", 0.25)]


def test_sensitivities_are_ranked_and_sum_to_zero():
    rows = asyncbool.json("sensitivity", APOPTOSIS, DEATH)["sensitivities"]
    sizes = [abs(row["sensitivity"]) for row in rows]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > 0.01
    assert abs(sum(row["sensitivity"] for row in rows)) <= sum(row["error_bound"] for row in rows)


def test_activity_in_the_oscillation():
    result = asyncbool.json("activity", APOPTOSIS, "--phenotype=NFkBnuc | !NFkBnuc")
    row = by_pattern(result["attractors"])[OSCILLATION]
    column = result["variables"].index("NFkBnuc")
    assert row["variables"][column] == pytest.approx(8 / 19, abs=result["error_bound"])
    assert row["phenotypes"] == pytest.approx([1])
    assert result["overall"][0]["variables"][column] == pytest.approx(4 / 19, abs=1e-8)


def test_a_held_switch_differs_from_one_let_go(tmp_path):
    model = write_model(tmp_path, {"a": "1", "b": "a"})
    for options, pattern in (([], "11"), (["--hold"], "00")):
        result = asyncbool.json("response", model, "--switch=a=0", *options)
        assert [attractor["pattern"] for attractor in result["attractors"]] == [pattern]
        assert [level["probabilities"] for level in result["levels"]] == [[1], [1]]


def test_a_wide_network_is_studied_from_its_start(tmp_path):
    relay = {"x0": "x0"} | {f"x{i}": f"x{i - 1}" for i in range(1, 70)}
    arguments = [write_model(tmp_path, relay), "--start", "1" + "0" * 69]
    assert asyncbool.json("times", *arguments, "--weight=x1=0.5")["expected_time"] == 70
    result = asyncbool.json("response", *arguments, "--switch=x69=1", "--steps=68")
    assert len(result["levels"]) == 69
    assert result["levels"][0]["probabilities"][0] < 1


def test_the_matrix_file_and_the_fundamental_matrix_agree_with_scipy(tmp_path):
    path, model = tmp_path / "chain.mtx", [APOPTOSIS, "--fix=TNF=1"]
    key = asyncbool.json("matrix", *model, "--chain=components", "-o", path)["rows"]
    steps = scipy.io.mmread(path).toarray()
    assert steps.sum(axis=1) == pytest.approx(1)
    assert (key[-1]["pattern"], steps[-1, -1]) == (OSCILLATION, 1)

    steps[-1, -1] = 0
    inverse = np.linalg.inv(np.eye(len(steps)) - steps)
    rows = asyncbool.json("fundamental", *model, "--dense", "--row=1", "--column=5")["components"]
    assert [row["pattern"] for row in rows] == [row["pattern"] for row in key]
    np.testing.assert_allclose([row["visits"] for row in rows], inverse, atol=1e-10)
    np.testing.assert_allclose([row["row"] for row in rows], inverse[1], atol=1e-10)
    np.testing.assert_allclose([row["column"] for row in rows], inverse[:, 5], atol=1e-10)


def large_network(folder, inputs):
    """15 variables: more nodes than one thread takes at a time. Gives its generator too."""
    draw, states = random.Random(inputs), np.arange(1 << 15)
    rules, weights, generator = {}, [], scipy.sparse.csr_matrix((1 << 15, 1 << 15))
    for v in range(15):
        a, b, c = (v, v, v) if v < inputs else draw.sample(range(15), 3)
        rules[f"x{v}"] = f"x{v}" if v < inputs else f"x{a} & x{b} | !x{c}"
        value = states >> v if v < inputs else states >> a & states >> b | ~states >> c
        up, down = draw.randint(1, 8) / 4, draw.randint(1, 8) / 4
        weights.append(f"--weight=x{v}/up={up},x{v}/down={down}")
        rates = ((value ^ states >> v) & 1) * np.where(states >> v & 1, down, up)
        generator += scipy.sparse.csr_matrix((rates, (states, states ^ 1 << v)))
        generator -= scipy.sparse.diags(rates)
    return [write_model(folder, rules), *weights], generator


@pytest.mark.parametrize("inputs", [0, 2])
def test_a_large_time_course_matches_scipy(tmp_path, inputs):
    model, generator = large_network(tmp_path, inputs)
    phenotypes = [f"--phenotype=p{i}=x{i % 15} & !x{i % 7}" for i in range(34)]
    bits = np.arange(1 << 15)[:, None] >> np.arange(15) & 1
    columns = np.column_stack([bits, *(bits[:, i % 15] > bits[:, i % 7] for i in range(34))])
    start = np.where(bits[:, 14], 0.1, 0.9) / (1 << 14)
    expected = scipy.sparse.linalg.expm_multiply(generator.T, start, 0, 6, 3) @ columns
    arguments = ["course", *model, *phenotypes, "--start=x14=0.1", "--until=6", "--points=2"]
    for engine, tolerance in (("explicit", 1e-9), ("explicit", 0.005), ("reached", 1e-6)):
        options = [f"--engine={engine}", f"--tolerance={tolerance}"]
        result = asyncbool.json(*arguments, *options, "--threads=1")
        found = [row["variables"] + row["phenotypes"] for row in result["course"]]
        assert np.abs(found - expected).max() <= result["error_bound"] <= tolerance
        for bits in (128, 256):
            assert result == asyncbool.json(*arguments, *options, f"--vector-bits={bits}")


@needs_models
@pytest.mark.parametrize("model", [pytest.param("026", marks=pytest.mark.slow), "049"])
def test_a_long_time_course_ends_at_the_stationary_activity(model):
    output = asyncbool.text("activity", published(model), "--json", "--threads=1")
    assert output == asyncbool.text("activity", published(model), "--json", "--threads=2")
    course = asyncbool.json("course", published(model), "--at=500")
    expected = json.loads(output)["overall"][0]["variables"]
    assert course["course"][0]["variables"] == pytest.approx(expected, abs=2e-6)


def test_a_vast_reach_is_counted_and_not_listed(tmp_path):
    def refusal(count):
        model = write_model(tmp_path, {f"x{i}": "1" for i in range(count)})
        words = ["--start", "0" * count, "--memory", "1G", "--engine", "reached"]
        return asyncbool.error("times", model, *words)

    assert "too many states to list (at least 1.1e+12)" in refusal(40)
    assert "listing the 2.68e+08 or more states in reach needs" in refusal(28)


def test_a_certain_end_has_no_probability_above_one():
    for start in ("TNF=1", "TNF=1,C3a=0", "TNF=1,IkB=1", "TNF=1,IAP=0.3", "TNF=1,T2=0"):
        for engine in ("explicit", "reached"):
            found = asyncbool.json("analyze", APOPTOSIS, "--start", start, "--engine", engine)
            assert 1 - 1e-9 <= found["attractors"][0]["probability"] <= 1


def test_a_missed_tolerance_is_reported():
    done = asyncbool.run("analyze", APOPTOSIS, "--tolerance", 1e-12, "--json")
    missed = json.loads(done.stdout)["error_bound"] > 1e-12
    assert ("misses the tolerance" in done.stderr) == missed


@pytest.mark.parametrize("engine", ["auto", "sampling"])
def test_a_switch_by_time_has_its_closed_form(tmp_path, engine):
    """The signal latches `done` at a rate of 1, for as long as it is on."""
    model = tmp_path / "latch.bnet"
    model.write_text("signal, signal\ndone, done | signal\n")
    words = ["--start=10", "--switch=signal=0", "--at=2,0,0.5", f"--engine={engine}"]
    result = asyncbool.json("response", model, *words)
    column = [row["pattern"] for row in result["attractors"]].index("00")
    assert result["exact"] == (engine == "auto")
    for row in result["times"]:
        error = abs(row["probabilities"][column] - math.exp(-row["time"]))
        assert error <= (1 if result["exact"] else 2) * result["error_bound"]


def test_a_sensitivity_needs_one_outcome(tmp_path):
    model = tmp_path / "blinker.bnet"
    model.write_text("x, !x\n")
    result = asyncbool.json("sensitivity", model, "--phenotype=on=x", "--weight=x/up=3")
    [row] = result["sensitivities"]
    assert (result["phenotype"], result["probability"]) == ("on", pytest.approx(3 / 4))
    assert (row["up"], row["down"]) == pytest.approx((3 / 16, -3 / 16))
    assert "one phenotype" in asyncbool.error(
        "sensitivity", model, "--phenotype=x", "--phenotype=!x"
    )


def test_a_comparison_is_no_name_of_a_phenotype():
    model = ROOT / "tests" / "trust" / "inputs" / "model.sbml"

    def probability(condition):
        (row,) = asyncbool.json("analyze", model, "--phenotype", condition)["phenotypes"]
        return row["probability"]

    assert probability("p=1=>m") == probability("p=1 => m")
    assert probability("p=2^m") == probability("p=2 ^ m")
    assert "p is taken" in asyncbool.error("analyze", model, "--phenotype=p=m")
