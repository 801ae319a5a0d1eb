"""Strict priority classes."""

import dataclasses
import itertools
import random
import re
import zipfile

import pytest
from brute_force import Model, random_model
from support import MODELS, asyncbool, needs_models, write_model

CLOCK = {"a": "!b", "b": "a", "late": "late | a & b"}
FIRST = "--priority=a,b"
SETTINGS = """<simulationParameters nodeOrder="g0 g1 g2">
<priorityClassList id="clock first">
<class name="slow" mode="0" rank="7" content="g2,+ g2,- gone "/>
<class name="one" mode="1" rank="3" content="g0 "/>
<class name="two" mode="1" rank="3" content="g1"/>
</priorityClassList>
<priorityClassList id="together"><class name="all" mode="0" rank="1" content="g0 g1 g2"/>
</priorityClassList>
<parameter name="old"><priorityClassList>
<class name="rest" mode="1" rank="2" content=""/><class name="x" mode="1" rank="1" content="g2,+"/>
</priorityClassList></parameter></simulationParameters>"""


def probabilities(*arguments):
    rows = asyncbool.json("analyze", *arguments)["attractors"]
    return {row["pattern"]: row["probability"] for row in rows if row["probability"] > 0}


def edges(result):
    return {(row["source"], row["target"]) for row in result["interactions"]}


def test_a_class_that_never_rests_holds_up_the_rest(tmp_path):
    model = write_model(tmp_path, CLOCK)
    assert probabilities(model) == pytest.approx({"**1": 1})
    assert probabilities(model, FIRST) == pytest.approx({"**0": 0.5, "**1": 0.5})
    assert probabilities(model, FIRST, "--fix=a=1") == pytest.approx({"111": 1})
    assert probabilities(model, FIRST, "--priority=late") == probabilities(model, FIRST)
    assert probabilities(model, "--priority=late/up", FIRST) == pytest.approx({"**1": 1})


@pytest.mark.parametrize("seed", range(30))
def test_every_engine_against_brute_force(tmp_path, seed):
    model = random_model(random.Random(seed), 5, classes=1 + seed % 3)
    arguments, attractors = model.arguments(tmp_path), model.attractors()
    expected = sorted((model.pattern(states), len(states)) for states in attractors)
    for command in ("analyze", "attractors"):
        rows = asyncbool.json(command, *arguments)["attractors"]
        assert sorted((row["pattern"], row["states"]) for row in rows) == expected
    transitions = sum(len(model.flips(state)) for state in model.states())
    assert asyncbool.json("components", *arguments)["transitions"] == transitions

    chances: dict[str, float] = {}
    for states in attractors:
        each = model.chances(states.__contains__)
        pattern = model.pattern(states)
        chances[pattern] = chances.get(pattern, 0) + sum(each.values()) / len(each)
    for engine, error in (("explicit", 1e-8), ("reached", 1e-8), ("sampling", 0.05)):
        result = asyncbool.json("analyze", *arguments, "--engine", engine, "--tolerance=0.02")
        for pattern, chance in chances.items():
            found = sum(r["probability"] for r in result["attractors"] if r["pattern"] == pattern)
            assert found == pytest.approx(chance, abs=error)


def necessary_edges(model: Model, region):
    """Two states that differ, among the regulators, in the source alone."""
    found = set()
    for v, regulators in enumerate(model.regulators):
        sources = [r for r, _ in regulators] or [v]
        rows = {tuple(state[r] for r in sources): model.target(state, v) for state in region}
        for left, right in itertools.combinations(rows, 2):
            differing = [r for r, a, b in zip(sources, left, right, strict=True) if a != b]
            if len(differing) == 1 and rows[left] != rows[right]:
                found.add((f"g{differing[0]}", f"g{v}"))
    return found


@pytest.mark.parametrize("seed", range(15))
def test_interactions_are_those_of_the_rules(tmp_path, seed):
    draw = random.Random(seed)
    model = random_model(draw, 6, top=1, classes=2)
    arguments, start = model.arguments(tmp_path), draw.choice(model.states())
    plain = [word for word in arguments if not word.startswith("--priority")]
    assert edges(asyncbool.json("info", *arguments)) == edges(asyncbool.json("info", *plain))

    attractor = min(model.attractors(), key=lambda states: (-len(states), min(states)))
    for way, state in (("--from", start), ("--attractor", min(attractor))):
        region = model.distances([state])
        result = asyncbool.json("operational", *arguments, way, model.pattern([state]))
        assert result["states"] == len(region)
        found = {(r["source"], r["target"]) for r in result["interactions"] if r["necessary"]}
        assert found == necessary_edges(model, region)

    at_work = [necessary_edges(model, states) for states in model.attractors()]
    for row in asyncbool.json("map", *arguments)["interactions"]:
        assert row["attractors"] == sum((row["source"], row["target"]) in e for e in at_work)

    inputs = asyncbool.json("info", *arguments)["inputs"]
    for node in asyncbool.json("succession", *arguments, "--interactions")["nodes"]:
        fits = re.compile(node["pattern"].replace("*", ".")).match
        expected = necessary_edges(model, [s for s in model.states() if fits(model.pattern([s]))])
        assert set(map(tuple, node["at_work"])) == {e for e in expected if e[0] not in inputs}


@pytest.mark.parametrize("seed", range(15))
def test_interventions_against_brute_force(tmp_path, seed):
    model = random_model(random.Random(seed), 5, top=1, classes=2)
    model.fixed = {}

    def is_certain(holds):
        attractors = dataclasses.replace(model, fixed=dict(holds)).attractors()
        return all(state[0] for states in attractors for state in states)

    expected: list[set[tuple[int, int]]] = []
    for size in range(3):
        for targets in itertools.combinations(range(1, 5), size):
            for values in itertools.product((0, 1), repeat=size):
                holds = set(zip(targets, values, strict=True))
                if not any(smaller <= holds for smaller in expected) and is_certain(holds):
                    expected.append(holds)
    arguments = [*model.arguments(tmp_path), "--phenotype=g0", "--certain", "--size=2"]
    rows = asyncbool.json("screen", *arguments)["interventions"]
    assert {row["perturbation"] for row in rows} == {
        ",".join(f"g{v}={value}" for v, value in sorted(holds)) for holds in expected
    }


def test_a_large_network_is_not_split_into_parts(tmp_path):
    """`late` does not read the clock, but waits for it unless `go` is off."""
    rules = {"go": "go", "clock": "go & !clock", "late": "1", "x0": "late"}
    model = write_model(tmp_path, rules | {f"x{i}": f"x{i - 1}" for i in range(1, 40)})
    start = "--start=" + "*0" + "0" * 41
    result = asyncbool.json("analyze", model, "--priority=clock", start, "--phenotype=late")
    assert result["phenotypes"][0]["probability"] == pytest.approx(0.5, abs=0.01)
    screen = ["screen", model, "--priority=clock", start, "--phenotype=late"]
    rows = asyncbool.json(*screen, "--perturb=clock=0", "--perturb=go=1")["rows"]
    found = {row["perturbation"]: row["probability"] for row in rows}
    assert (found["clock=0"], found["go=1"]) == pytest.approx((1, 0), abs=0.01)


def test_only_a_snapshot_is_written(tmp_path):
    model, saved = write_model(tmp_path, CLOCK), tmp_path / "saved.absnap"
    for name in ("bnet", "sbml", "aeon", "maboss"):
        assert "cannot hold priority" in asyncbool.error("convert", model, FIRST, "--to", name)
    asyncbool.run("convert", model, saved, FIRST, "--priority=late/down")
    assert probabilities(saved) == probabilities(model, FIRST)
    assert asyncbool.json("info", saved)["priorities"] == [
        {"variable": "a", "up": 1, "down": 1},
        {"variable": "b", "up": 1, "down": 1},
        {"variable": "late", "up": None, "down": 2},
    ]
    assert probabilities(saved, "--priority=late") == pytest.approx({"**1": 1})


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        (["a", "b,a/up"], "a is in two priority classes"),
        (["a,lat"], "no variable 'lat'"),
        ([","], "at least one variable"),
        (["@fast"], "stores no priority classes named 'fast'"),
        (["@fast", "a"], "give no others"),
    ],
)
def test_bad_classes(tmp_path, classes, message):
    options = [f"--priority={text}" for text in classes]
    assert message in asyncbool.error("analyze", write_model(tmp_path, CLOCK), *options)


def test_rates_that_mean_at_once_take_no_classes(tmp_path):
    path = tmp_path / "model.bnd"
    path.write_text("node a { rate_up = 1e308; rate_down = 0; }\nnode b { logic = a; }\n")
    assert "at once" in asyncbool.error("analyze", path, "--priority=b")


def archive(folder, settings):
    both = {key: int(all(key)) for key in itertools.product([False, True], repeat=2)}
    model = Model(
        [1, 1, 1],
        [[(1, 1)], [(0, 1)], [(0, 1), (1, 1)]],
        [{(False,): 1, (True,): 0}, {(False,): 0, (True,): 1}, both],
    )
    path = folder / "model.zginml"
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("GINsim-data/regulatoryGraph.ginml", model.ginml())
        file.writestr("GINsim-data/reg2dyn_parameters", settings)
    return path


def classes_of(*arguments):
    return [(row["up"], row["down"]) for row in asyncbool.json("info", *arguments)["priorities"]]


def test_classes_that_ginsim_stored(tmp_path):
    model, saved = archive(tmp_path, SETTINGS), tmp_path / "saved.absnap"
    asyncbool.run("convert", model, saved)
    for path in (model, saved):
        info = asyncbool.json("info", path)
        assert info["stored_priorities"] == ["clock first", "together", "old"]
        assert "priorities" not in info
        assert classes_of(path, "--priority=@clock first") == [(1, 1), (1, 1), (2, 2)]
    assert classes_of(model, "--priority=@old") == [(2, 2), (2, 2), (1, 2)]
    assert "synchronous" in asyncbool.error("info", model, "--priority=@together")
    assert "'clock first', 'together'" in asyncbool.error("info", model, "--priority=@none")


def test_damaged_settings_leave_the_model_whole(tmp_path):
    model = archive(tmp_path, SETTINGS[:200])
    assert probabilities(model) == pytest.approx({"***": 1})
    assert "reg2dyn_parameters" in asyncbool.run("info", model).stderr
    assert "reg2dyn_parameters" in asyncbool.error("info", model, "--priority=@old")


@needs_models
def test_published_classes_keep_the_fixed_points():
    model = MODELS / "originals" / "186.ginsim.zginml"
    plain = asyncbool.json("analyze", model)
    assert asyncbool.json("info", model)["stored_priorities"] == ["PC1", "PC2"]
    for name in ("@PC1", "@PC2"):
        result = asyncbool.json("analyze", model, "--priority", name)
        assert result["transitions"] < plain["transitions"]
        assert {row["pattern"] for row in result["attractors"] if row["states"] == 1} == {
            row["pattern"] for row in plain["attractors"] if row["states"] == 1
        }


@pytest.mark.parametrize("levels", ["0..1", "2..3"])
def test_no_attractor_lies_outside_a_range(tmp_path, levels):
    model = tmp_path / "clock.ginml"
    model.write_text("""<gxl><graph class="regulatory" nodeorder="a b p">
        <node id="a"><value val="1"><exp str="!b"/></value></node>
        <node id="b"><value val="1"><exp str="a"/></value></node>
        <node id="p" maxvalue="3"><value val="3"><exp str="a"/></value></node>
        <edge id="a:b" from="a" to="b"/><edge id="b:a" from="b" to="a"/>
        <edge id="a:p" from="a" to="p"/></graph></gxl>""")
    mutant = [model, FIRST, f"--fix=p={levels}"]
    inside = {"0..1": {"**000", "**100"}, "2..3": {"**110", "**111"}}[levels]
    assert {row["pattern"] for row in asyncbool.json("attractors", *mutant)["attractors"]} == inside
    for engine in "explicit", "sampling":
        result = asyncbool.json("analyze", *mutant, "--phenotype=a", f"--engine={engine}")
        assert result["phenotypes"][0]["probability"] == pytest.approx(0.5, abs=1e-6)


def test_waiting_for_an_output_makes_it_no_regulator(tmp_path):
    model = write_model(tmp_path, {"a": "!b", "b": "!a", "Live": "a", "Die": "b"})
    for options in [], ["--priority=Live,Die"]:
        text = asyncbool.text("analyze", model, *options)
        outputs = text.partition("Outputs:")[2].partition("Others:")[0]
        assert sorted(re.findall("[a-zA-Z]+", outputs)) == ["Die", "Live"]
