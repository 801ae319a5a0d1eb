"""The learned rules, against those that made the data."""

import csv
import io
import itertools
import random
import re

import pytest
from support import SHARED, needs_shared, noisystate

INPUTS = ["a", "b", "c", "d"]


def truth_table(rule, names):
    code = rule.replace("!", "not ").replace("&", "and").replace("|", "or")
    rows = itertools.product([0, 1], repeat=len(names))
    return [bool(eval(code, dict(zip(names, row, strict=True)))) for row in rows]


def responses(rule, inputs=INPUTS, count=300, seed=1):
    """Rows of a series, a time, the inputs and y, which follows them a step later."""
    rng, rows = random.Random(seed), []
    for series in range(count):
        state = {name: rng.getrandbits(1) for name in inputs}
        code = rule.replace("!", "not ").replace("&", "and").replace("|", "or")
        for time, y in enumerate([rng.getrandbits(1), int(eval(code, dict(state)))]):
            rows.append([series, time, *(4 * x + rng.gauss(0, 0.5) for x in [*state.values(), y])])
    return [["series", "time", *inputs, "y"], *rows]


@pytest.fixture
def learn(tmp_path):
    def run(edges, rows, *options):
        for name, table in ("wiring", [["source", "target", "sign"], *edges]), ("data", rows):
            with (tmp_path / f"{name}.csv").open("w") as file:
                csv.writer(file).writerows(table)
        return ["infer", tmp_path / "wiring.csv", tmp_path / "data.csv", *options]

    return run


def into_y(signs, inputs=INPUTS):
    return [(name, "y", sign) for name, sign in zip(inputs, signs, strict=True)]


@pytest.mark.parametrize(
    ("signs", "rule"),
    [
        ("++--", "(a | b) & !c & !d"),
        ("++--", "a & b & !c | !d"),
        ("++--", "a & b | !c & !d"),
        ("??--", "(a & !b | !a & b) & !c & !d"),
    ],
)
def test_data_decide_the_form(learn, signs, rule):
    gene = noisystate.json(*learn(into_y(signs), responses(rule)))["genes"][-1]
    assert truth_table(gene["rule"], INPUTS) == truth_table(rule, INPUTS)
    assert gene["open_rows"] == 0
    assert gene["confidence"] > 0.95


def test_without_data_the_signs_give_the_rule_but_settle_nothing(learn):
    rows = [row[:-1] + [""] * (i > 0) + ["y"] * (i == 0) for i, row in enumerate(responses("a"))]
    arguments = learn(into_y("++--"), rows)
    report = noisystate.json(*arguments)
    gene = report["genes"][-1]
    assert truth_table(gene["rule"], INPUTS) == truth_table("(a | b) & !c & !d", INPUTS)
    assert gene["confidence"] is None or gene["confidence"] < 0.95
    assert [edge["support"] for edge in report["edges"]] == pytest.approx([0.5] * 4, abs=0.15)
    assert noisystate.json(*learn(into_y("????"), rows))["genes"][-1]["rule"] == "y"


def test_data_overrule_a_sign_and_an_edge(learn):
    arguments = learn(into_y("+-++"), responses("a & b & !c"))
    done = noisystate.run(*arguments, "--edges", "-")
    assert "overrule signs of the wiring, 2 in all: b activates y" in done.stderr
    edges = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [edge["given_sign"] for edge in edges] == ["1", "-1", "1", "1"]
    assert [edge["sign"] for edge in edges[:3]] == ["1", "1", "-1"]
    for figure in "probability", "support":
        assert [float(edge[figure]) for edge in edges] == pytest.approx([1, 1, 1, 0], abs=0.05)


@pytest.mark.parametrize("candidates", [12, 13, 60])
def test_regulators_are_found_among_candidates(learn, candidates):
    names = [f"x{i}" for i in range(candidates)]
    rule, needed = f"x2 & !x7 | {names[-1]}", ["x2", "x7", names[-1]]
    report = noisystate.json(*learn(into_y("?" * candidates, names), responses(rule, names)))
    learned = report["genes"][-1]["rule"]
    assert set(re.findall(r"\w+", learned)) == set(needed)
    assert truth_table(learned, needed) == truth_table(rule, needed)
    assert len(report["edges"]) == candidates
    assert [edge["regulator"] for edge in report["edges"] if edge["probability"] > 0.5] == needed


@pytest.mark.parametrize("turn", [list, lambda rows: list(zip(*rows, strict=True))])
@pytest.mark.parametrize(("label", "state"), [("knockout", 0), ("overexpression", 1)])
def test_a_held_gene_acts_as_held_and_teaches_nothing_of_its_rule(learn, turn, label, state):
    """The RNA of a is measured as usual, as after a frameshift, but y sees the held state."""
    header, *free = responses("a & !b", INPUTS[:2], count=60)
    rows = [[*header[:2], label, *header[2:]]] + [[*row[:2], "wt", *row[2:]] for row in free]
    for gene, rule in ("A", f"{state} & !b"), ("y", str(state)):
        rows += [[*row[:2], gene, *row[2:]] for row in responses(rule, INPUTS[:2], 150, 2)[1:]]
    arguments = learn(into_y("??", INPUTS[:2]), turn(rows))
    report = noisystate.json(*arguments)
    assert report["genes"][-1]["rule"] == "a & !b"
    assert report["genes"][-1]["fit"] > 0.95
    states = turn(list(csv.reader(io.StringIO(noisystate.text(*arguments)))))
    assert {row[3] for row in states if row[2] == "A"} == {str(state)}


def test_a_knock_out_must_name_a_gene(learn):
    rows = [[*row, "knockout" if i == 0 else "yy"] for i, row in enumerate(responses("a"))]
    assert "such as yy" in noisystate.run(*learn(into_y("????"), rows)).stderr


def test_a_slow_product_is_allowed_for(learn):
    """Each regulator acts through a protein that follows its RNA over several samples."""
    rng, rows = random.Random(3), [["series", "time", "a", "b", "y"]]
    for series in range(12):
        rna, protein = [rng.getrandbits(1) for _ in "ab"], [0.5, 0.5]
        for time in range(80):
            rna = [x ^ (rng.random() < 0.1) for x in rna]
            protein = [p + (x - p) / 6 for p, x in zip(protein, rna, strict=True)]
            y = protein[0] > 0.5 and protein[1] < 0.5
            rows.append([series, time, *(4 * x + rng.gauss(0, 0.3) for x in [*rna, y])])
    gene = noisystate.json(*learn(into_y("??", "ab"), rows))["genes"][-1]
    assert (gene["rule"], gene["open_rows"]) == ("a & !b", 0)


def test_a_regulator_that_is_barely_on_makes_little_product(learn):
    """In most series b is above half of its level more often than not, but below on average."""
    rng, rows = random.Random(4), [["series", "time", "a", "b", "y"]]
    for series in range(40):
        a, protein, mode = series % 2, 0.5, series // 2 % 5
        for time in range(20):
            b = mode if mode < 2 else rng.choice([0.56, 0.56, 0.56, 0.56, 0.02])
            protein += (b - protein) / 8
            y = a and protein > 0.5 and mode == 1
            rows.append([series, time, *(abs(x + rng.gauss(0, 0.02)) for x in (a, b, y))])
    gene = noisystate.json(*learn(into_y("++", "ab"), rows))["genes"][-1]
    assert gene["rule"] == "a & b"
    assert gene["table"][3] > 0.9


def test_cells_give_rules_but_no_confidence_until_they_are_declared_steady(learn):
    header, *rows = responses("a & b & !c | !d")
    cells = [header[2:], *(row[2:] for row in rows if row[1] == 1)]
    for options in [], ["--steady"]:
        gene = noisystate.json(*learn(into_y("++--"), cells, *options))["genes"][-1]
        assert truth_table(gene["rule"], INPUTS) == truth_table("a & b & !c | !d", INPUTS)
        assert (gene["confidence"] > 0.95) == bool(options)


@needs_shared
def test_signs_of_genenetweaver(learn):
    folder, right = SHARED / "noisystate" / "data" / "gnw", 0
    for gold, data in zip(*(sorted(folder.glob(p)) for p in ("*gold*", "*series*")), strict=True):
        signs = {(a, b): s for a, b, s in map(str.split, gold.read_text().splitlines())}
        arguments = learn([(*edge, "?") for edge in signs], [])
        for edge in noisystate.json(*arguments[:2], data)["edges"]:
            right += edge["sign"] == int(signs[edge["regulator"], edge["target"]] + "1")
    assert right >= 24
