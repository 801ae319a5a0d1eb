"""analyze and components, against results that were computed elsewhere."""

import csv
import json
import re
from fractions import Fraction

import pytest
from support import (
    APOPTOSIS,
    SANITIZED,
    SHARED,
    asyncbool,
    needs_models,
    needs_shared,
    published,
    write_model,
)

COUNTS = ["transitions", "components", "largest_component", "levels"]
QUICK_VARIABLES = 19 if SANITIZED else 24


def sized(value, variables, name):
    marks = [pytest.mark.slow] if variables > QUICK_VARIABLES else []
    return pytest.param(value, id=name, marks=marks)


def expected_analyses():
    for path in sorted((SHARED / "expected" / "analysis").glob("*.json")):
        expected = json.loads(path.read_text())
        model = APOPTOSIS if path.stem == "apoptosis" else published(path.stem)
        yield sized((model, expected), len(expected["variables"]), path.stem)


def expected_structures():
    for path in SHARED.glob("expected/structure.tsv"):
        for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
            yield sized(row, int(row["variables"]), row["id"])


def rows(result):
    keys = ["pattern", "states", "weak_basin", "strong_basin", "probability"]
    return sorted(tuple(attractor[key] for key in keys) for attractor in result["attractors"])


def assert_attractors(result, expected, tolerance=2e-9):
    found = rows(result)
    assert [row[:4] for row in found] == [row[:4] for row in expected]
    assert [row[4] for row in found] == pytest.approx([row[4] for row in expected], abs=tolerance)


def test_apoptosis():
    result = asyncbool.json("analyze", APOPTOSIS)
    assert [result[key] for key in ["states", *COUNTS]] == [4096, 22528, 1472, 1404, 38]
    assert result["expected_steps"] == pytest.approx(16.678113682, abs=2e-8)
    assert 0 <= result["error_bound"] <= 1e-9
    expected = [
        ("000001000110", 1, 1344, 16, 0.076821928768),
        ("000001010001", 1, 2032, 704, 0.423178071232),
        ("1*0****0*110", 56, 2048, 2048, 0.5),
    ]
    assert_attractors(result, expected, result["error_bound"] + 1e-12)


def test_the_table_names_active_and_oscillating_variables():
    table = asyncbool.text("analyze", APOPTOSIS, "--csv").splitlines()
    assert [line.split(",")[-2:] for line in table[1:]] == [
        ['"TNF C3a C8a"', '"T2 NFkB NFkBnuc IkB A20a FLIP"'],
        ['"IkB IAP CARP"', '""'],
        ['"IkB C3a C8a"', '""'],
    ]


@needs_shared
@pytest.mark.parametrize("case", list(expected_analyses()))
def test_published_analysis(case):
    model, expected = case
    result = asyncbool.json("analyze", model)
    for key in ["variables", "states", *COUNTS]:
        assert result[key] == expected[key], key
    assert result["expected_steps"] == pytest.approx(expected["expected_steps"], 2e-9, 1e-9)
    assert result["error_bound"] <= 1e-9
    assert_attractors(result, rows(expected), result["error_bound"] + 3e-12)


@needs_shared
@pytest.mark.parametrize("row", list(expected_structures()))
def test_published_structure(row):
    result = asyncbool.json("components", published(row["id"]))
    assert result["states"] == 2 ** int(row["variables"])
    for key in [*COUNTS, "attractor_count"]:
        assert result[key] == int(row[key]), key


def assert_as_described(result, description):
    """Compares with the first analysis that a .expect file spells out."""
    description, steps = re.split(r"expected flips .*start: (\S+)", description)[:2]
    counts = re.search(r"states: (\d+); transitions: (\d+); SCCs: (\d+)", description).groups()
    attractors = re.findall(
        r"(?:fixed point|cyclic, (\d+) states, enclosing cube) ([01*]+).*"
        r"weak basin (\d+); strong basin (\d+);.* (\S+)",
        description,
    )
    expected = [
        (pattern, int(size or 1), int(weak), int(strong), float(Fraction(probability)))
        for size, pattern, weak, strong, probability in attractors
    ]
    assert result["variables"] == re.search(r"below\): (.*)", description)[1].split()
    assert [result["states"], result["transitions"], result["components"]] == [*map(int, counts)]
    assert result["expected_steps"] == pytest.approx(float(Fraction(steps)), abs=1e-8)
    assert_attractors(result, sorted(expected))


@needs_shared
@pytest.mark.parametrize("case", ["r06", "r12", "r15", "r16", "r21", "r22"])
def test_small_case(case):
    (model,) = SHARED.glob(f"cases/{case}_*.bnet")
    assert_as_described(asyncbool.json("analyze", model), model.with_suffix(".expect").read_text())


@needs_shared
@pytest.mark.parametrize(
    ("case", "parts"),
    [
        ("r01_rule_twice", ["line 7", "valve", "line 3"]),
        ("r02_open_bracket", ["line 4, column 7", "("]),
    ],
)
def test_malformed_case(case, parts):
    message = asyncbool.error("analyze", SHARED / "cases" / f"{case}.bnet")
    assert [part for part in [case, *parts] if part not in message] == []


@needs_shared
@pytest.mark.parametrize(
    ("case", "options", "probabilities", "steps"),
    [
        ("r21_from_a_start", "--start 0010", {"0111": 1 / 4, "1010": 3 / 4}, 7 / 4),
        ("r21_from_a_start", "--start 0000", {"0000": 1}, 0),
        ("r22_one_at_a_time", "--start 010", {"110": 2 / 3, "111": 1 / 3}, 7 / 3),
        ("r12_knock_out", "--fix blight=0", {"0000": 1 / 2, "1101": 1 / 2}, None),
        (
            "r19_many_inputs",
            " ".join(f"--fix cue{i:02}=1" for i in range(1, 41)),
            {"01" + "1" * 40: 1 / 2, "10" + "1" * 40: 1 / 2},
            None,
        ),
    ],
)
def test_case_with_options(case, options, probabilities, steps):
    result = asyncbool.json("analyze", SHARED / "cases" / f"{case}.bnet", *options.split())
    found = {row[0]: row[4] for row in rows(result) if row[4] != 0}
    assert found == pytest.approx(probabilities, abs=1e-9)
    assert steps is None or result["expected_steps"] == pytest.approx(steps, abs=1e-8)


def test_a_start_counts_each_enabled_flip_once(tmp_path):
    """From 000, `win` or `arm` rises. After `arm`, `win` races `lose`: 1/2 + 1/4 against 1/4."""
    rules = {"win": "win | !lose", "arm": "arm | !win", "lose": "lose | arm & !win"}
    result = asyncbool.json("analyze", write_model(tmp_path, rules), "--start", "000")
    found = {row[0]: row[4] for row in rows(result) if row[4] != 0}
    assert found == pytest.approx({"100": 1 / 2, "110": 1 / 4, "011": 1 / 4}, abs=1e-9)
    assert result["expected_steps"] == pytest.approx(3 / 2, abs=1e-8)


def test_fixed_inputs_add_no_states(tmp_path):
    inputs = [f"in{i}" for i in range(50)]
    model = write_model(tmp_path, {"on": " & ".join(["!off", *inputs]), "off": "!on"})
    result = asyncbool.json("analyze", model, *(f"--fix={name}=1" for name in inputs))
    assert result["states"] == 4
    assert_attractors(result, [(pair + "1" * 50, 1, 3, 1, 1 / 2) for pair in ("01", "10")])


def test_a_malformed_file_is_named_with_the_place(tmp_path):
    model = write_model(tmp_path, {"a": "b", "b": "!(a | b"}, "unclosed.bnet")
    assert re.search(r"unclosed\.bnet.*line 2, column 5", asyncbool.error("analyze", model))


def test_fixing_an_input_keeps_half_of_the_states():
    result = asyncbool.json("analyze", APOPTOSIS, "--fix", "TNF=1")
    assert result["states"] == 2048
    assert_attractors(result, [("1*0****0*110", 56, 2048, 2048, 1)])


def test_a_start_weighs_the_inputs():
    result = asyncbool.json("analyze", APOPTOSIS, "--start", "TNF=0.25")
    assert rows(result)[2][4] == pytest.approx(0.25, abs=1e-9)


def assert_same_on_any_hardware(model):
    plain = asyncbool.text("analyze", model, "--json", "--threads=1", "--vector-bits=128")
    for threads, bits in [(2, 128), (1, 256), (1, 512), (3, 512)]:
        options = [f"--threads={threads}", f"--vector-bits={bits}"]
        assert asyncbool.text("analyze", model, "--json", *options) == plain, options


def test_threads_and_vectors_change_nothing(tmp_path):
    n = 16
    ring = {f"x{i}": f"x{(i + 1) % n} & !x{(i + 5) % n} | x{(i + 3) % n} & go" for i in range(n)}
    assert_same_on_any_hardware(write_model(tmp_path, ring))
    assert_same_on_any_hardware(APOPTOSIS)


@needs_models
@pytest.mark.parametrize("model", ["003", "074", "174"])
def test_threads_and_vectors_change_no_published_result(model):
    assert_same_on_any_hardware(published(model))
