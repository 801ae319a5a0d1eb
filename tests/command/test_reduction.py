"""Exact analyses of networks that are too large to enumerate."""

import csv
import math
from collections import defaultdict

import pytest
from support import SHARED, asyncbool, needs_shared, published, write_model

# The expected values are lower bounds, to ten digits, whose summed error each table gives.
DIGITS = 1e-9


def expected(name):
    path = SHARED / "expected" / f"reduction-{name}.tsv"
    lines = path.read_text().splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter="\t"))


def solved_models():
    return [
        pytest.param(
            row, id=row["model"], marks=[pytest.mark.slow] if float(row["cpu_seconds"]) > 1 else []
        )
        for row in expected("summary")
    ]


def entropy_given_inputs(attractors, inputs):
    totals = defaultdict(float)
    keys = ["".join(row["pattern"][v] for v in inputs) for row in attractors]
    for key, row in zip(keys, attractors, strict=True):
        totals[key] += row["probability"]
    pairs = zip(keys, (row["probability"] for row in attractors), strict=True)
    return -sum(p * math.log2(p / totals[key]) for key, p in pairs if p > 0)


def options_for(summary):
    return ["--effort=100"] if float(summary["cpu_seconds"]) > 1 else []


@needs_shared
@pytest.mark.parametrize("summary", solved_models())
def test_published_attractors(summary):
    model, count = summary["model"], int(summary["attractors"])
    listed = count <= 20_000
    limit = f"--limit={count if listed else 1}"
    result = asyncbool.json("analyze", published(model), limit, *options_for(summary))
    assert result["exact"]
    assert result["error_bound"] <= 1e-9
    assert int(result["attractor_count"]) == count
    if not listed:
        return
    error = float(summary["summed_error_bound"]) + DIGITS
    found = {row["pattern"]: row["probability"] for row in result["attractors"]}
    for row in expected("attractors"):
        if row["model"] == model:
            assert found[row["pattern"]] == pytest.approx(float(row["probability"]), abs=error)
    names = asyncbool.json("info", published(model))["inputs"]
    inputs = [result["variables"].index(name) for name in names]
    assert entropy_given_inputs(result["attractors"], inputs) == pytest.approx(
        float(summary["entropy_given_inputs_bits"]), abs=1e-6 + 100 * error
    )


@needs_shared
@pytest.mark.parametrize("summary", solved_models())
def test_published_marginals(summary):
    rows = [row for row in expected("marginals") if row["model"] == summary["model"]]
    error = float(summary["summed_error_bound"]) + DIGITS
    # The variables that are least often fixed at an input's value of one half.
    rows = sorted(rows, key=lambda row: row["fixed_on"].endswith("00000"))[:8]
    if not rows:
        return
    grouping = "--group-by=" + ",".join(row["variable"] for row in rows)
    result = asyncbool.json(
        "analyze", published(summary["model"]), grouping, "--limit=6561", *options_for(summary)
    )
    assert result["exact"]
    for row in rows:
        at = result["variables"].index(row["variable"])
        for symbol, column in ("1", "fixed_on"), ("*", "oscillating"):
            total = sum(g["probability"] for g in result["groups"] if g["pattern"][at] == symbol)
            assert total == pytest.approx(float(row[column]), abs=error)


def switch_behind_constants(folder, count):
    rules = {f"k{i}": "1" for i in range(count)}
    rules |= {"left": "!right & k0 & k1", "right": "!left"}
    return write_model(folder, rules | {"mark": " & ".join(["left", *rules][: count + 1])})


def test_constants_cost_nothing(tmp_path):
    path = switch_behind_constants(tmp_path, 30)
    result = asyncbool.json("analyze", path, "--phenotype=left")
    assert (result["method"], result["exact"]) == ("reduced", True)
    assert result["phenotypes"][0]["probability"] == pytest.approx(49 / 144, abs=1e-12)
    assert asyncbool.json("info", path)["engine"] == "reduced"


@pytest.mark.parametrize("constants", [21, 30])
def test_activities_gain_too(tmp_path, constants):
    result = asyncbool.json("activity", switch_behind_constants(tmp_path, constants))
    assert (result["method"], result["exact"]) == ("reduced", True)
    shares = dict(zip(result["variables"], result["overall"][0]["variables"], strict=True))
    assert (shares["left"], shares["k0"]) == pytest.approx((49 / 144, 1), abs=1e-9)


def test_component_counts_are_left_to_the_explicit_engine(tmp_path):
    path = switch_behind_constants(tmp_path, 20)
    reduced = asyncbool.json("analyze", path, "--tolerance=1e-8")
    explicit = asyncbool.json("analyze", path, "--engine=explicit")
    assert (reduced["method"], reduced["components"]) == ("reduced", None)
    assert explicit["components"] > 0
    for ours, theirs in zip(reduced["attractors"], explicit["attractors"], strict=True):
        assert ours["probability"] == pytest.approx(theirs["probability"], abs=1e-9)
        assert ours["weak_basin"] == theirs["weak_basin"]
        assert ours["strong_basin"] == theirs["strong_basin"]


def test_phenotypes_and_groups_need_only_their_ancestors(tmp_path):
    ring = {f"r{i}": f"r{(i + 1) % 40}" for i in range(40)}
    path = write_model(tmp_path, ring | {"on": "on", "a": "on & !b", "b": "!a"})
    result = asyncbool.json("analyze", path, "--phenotype=a", "--group-by=b", "--tolerance=0.05")
    assert not result["exact"]
    phenotype = result["phenotypes"][0]
    assert (phenotype["lower"], phenotype["upper"]) == pytest.approx((0.25, 0.25), abs=1e-9)
    bounds = [group[key] for group in result["groups"] for key in ("lower", "upper")]
    assert bounds == pytest.approx([0.75, 0.75, 0.25, 0.25], abs=1e-9)


def maboss_switch(folder, delay, settings):
    """A switch that a delayed signal tips, beside 30 variables that it does not read."""
    nodes = [f"node f{i} {{ logic = a; }}" for i in range(30)]
    nodes += [
        f"node s {{ rate_up = {delay}; rate_down = 0; }}",
        "node a { logic = s & !b; rate_up = @logic ? 2 : 0; rate_down = @logic ? 0 : 1; }",
        "node b { logic = !a; }",
    ]
    (folder / "m.bnd").write_text("\n".join(nodes))
    (folder / "m.cfg").write_text(settings)
    return folder / "m.bnd"


@pytest.mark.parametrize(
    ("delay", "settings", "exact"),
    [("0.5", "", True), ("0.5", "discrete_time = 1;", True), ("1e308", "", False)],
)
def test_maboss_models(tmp_path, delay, settings, exact):
    path = maboss_switch(tmp_path, delay, settings)
    fixed = ",".join(f"f{i}=0" for i in range(30))
    truth = asyncbool.json("analyze", path, "--phenotype=a", f"--fix={fixed}")
    result = asyncbool.json("analyze", path, "--group-by=a")
    assert (truth["method"], result["exact"]) == ("explicit", exact)
    at = result["variables"].index("a")
    (group,) = (g for g in result["groups"] if g["pattern"][at] == "1")
    assert group["probability"] == pytest.approx(
        truth["phenotypes"][0]["probability"], abs=2 * result["error_bound"] + 1e-9
    )


@pytest.mark.parametrize("length", [12, 30])
def test_rows_that_share_a_part_do_not_depend_on_their_order(tmp_path, length):
    ring = {f"r{i}": f"r{(i + 1) % length}" for i in range(length)}
    readers = {f"x{i}": f"r{i} | x{i + 1}" for i in range(9)} | {"x9": "!r5"}
    model = write_model(tmp_path, ring | readers | {"out": "x0 & r3"})
    job = ["screen", model, "--phenotype=out", "--kind=knock-out", "--tolerance=0.05"]
    rows = asyncbool.json(*job, "--threads=1")["rows"]
    assert asyncbool.json(*job, "--threads=2")["rows"] == rows
    for row in rows:
        # The ring ends all on half of the time, unless one of its variables is off.
        truth = 0 if row["perturbation"].startswith(("r", "x0", "out")) else 0.5
        assert row["probability"] == pytest.approx(truth, abs=0.1 if length > 20 else 1e-9)
