"""Mutants beyond a knock-out, and the states and mutants that a .zginml file stores."""

import dataclasses
import html
import itertools
import random
import re
import zipfile
from pathlib import Path

import pytest
from brute_force import Model, State, random_model
from support import MODELS, asyncbool, needs_models

GRAPH = """<gxl><graph class="regulatory" nodeorder="p x y">
<node id="p" maxvalue="3" input="true"/><node id="y"><value val="1"><exp str="!x"/></value></node>
<node id="x" maxvalue="2"><value val="2"><exp str="p:1"/></value></node>
<edge id="p:x" from="p" to="x" effects="1:positive 3:negative"/>
<edge id="x:y" from="x" to="y" minvalue="2"/><edge id="y:x" from="y" to="x"/></graph></gxl>"""
STATES = """<initialStates>
<initialState name=" calm, low " value="x;0;1 y;1"/><initialState name="calm" value="x;0 y;0"/>
<input name="calm" value="p;0"/><input name="mild" value="p;2"/>
<initialState name="calm" value="x;2"/></initialStates>"""
MUTANTS = """<perturbationConfig><listOfPerturbations>
<mutant name="x KO"><change target="x" min="0" max="0"/></mutant>
<mutant name="null">
<change target="x" min="2" max="2"/><change target="x" min="0" max="0"/></mutant>
<mutant name="x [0,1]"><change target="x" min="0" max="1"/></mutant>
<mutant name="y [x@0]"><regulatorChange regulator="x" target="y" value="0"/></mutant>
<mutant name="leaky"><change target="x" min="0" max="0"/>
<change target="x" min="1" max="1" condition="p:1 &amp; y"/></mutant>
</listOfPerturbations></perturbationConfig>"""
LISTED = [
    ("state", "calm, low", "x=0..1,y=1"),
    ("state", "calm", "x=0,y=0"),
    ("state", "calm (3)", "x=2"),
    ("inputs", "calm", "p=0"),
    ("inputs", "mild", "p=2"),
    ("mutant", "x KO", "x=0"),
    ("mutant", "null", "x=2,x=0"),
    ("mutant", "x [0,1]", "x=0..1"),
    ("mutant", "y [x@0]", "x:y=0"),
    ("mutant", "leaky", "x=0,x=1 if (p>=1 & p<=2) & y"),
]


def archive(folder: Path, graph: str = GRAPH, states: str = STATES, mutants: str = MUTANTS) -> Path:
    path = folder / "model.zginml"
    with zipfile.ZipFile(path, "w") as file:
        entries = {"regulatoryGraph.ginml": graph, "initialState": states, "mutant": mutants}
        for name, text in entries.items():
            file.writestr(f"GINsim-data/{name}", text)
    return path


def listed(model: Path) -> list[tuple[str, ...]]:
    return [tuple(row.values()) for row in asyncbool.json("info", model)["stored"]]


def started(*arguments: object) -> dict[str, float]:
    rows = asyncbool.json("distribution", *arguments, "--steps=0")["places"]
    return {row["pattern"]: row["probability"] for row in rows}


def evenly(*patterns: str) -> object:
    return pytest.approx(dict.fromkeys(patterns, 1 / len(patterns)))


@pytest.mark.parametrize(
    ("start", "patterns"),
    [
        ("*=0", ["000000"]),
        ("y=1,*=0", ["000001"]),
        ("*=1,p=3", ["111101"]),
        ("*=0,x_b1=1", ["000100"]),
        ("*=0,p=2..3,y=0..1", ["110000", "110001", "111000", "111001"]),
        ("@calm", ["000000"]),
        ("y=1,@calm", ["000001"]),
        ("@calm,@mild", ["110000"]),
        ("@calm, low,@mild", ["110001", "110101"]),
        ('"@calm (3)" *=0', ["000110"]),
    ],
)
def test_starts(tmp_path: Path, start: str, patterns: list[str]) -> None:
    assert started(archive(tmp_path), "--start", start) == evenly(*patterns)


def test_a_start_keeps_to_a_range(tmp_path: Path) -> None:
    model = archive(tmp_path)
    assert started(model, "--fix=p=1..2,x=0,y=0") == evenly("100000", "110000")
    assert started(model, "--fix=p=1..2,x=0..1", "--start=x=2,*=0") == evenly("100100")
    assert asyncbool.run("analyze", model, "--fix=y=1", "--start=*=0").stderr == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["--start=@clam"],
            "no state named 'clam'; did you mean calm? It has 'calm, low', 'calm',",
        ),
        (["--fix=@gone"], "It has 'x KO', 'null', 'x [0,1]', 'y [x@0]', 'leaky', 'calm, low'"),
        (["--phenotype=y & @gone"], "no state named 'gone'"),
        (["--start=@x KO"], "is a stored mutant, not a state"),
        (["--start=x:y=0"], "belongs in a mutant"),
        (["--start=*=0,*=1"], "two different values"),
        (["--start=*=0.5"], "p takes a level from 0 to 3"),
        (["--fix=*=0"], "belongs in a start"),
        (["--fix=x=2..1"], "x takes a level from 0 to 2"),
        (["--fix=@x [0,1],x=2"], "x is given two different values"),
        (["--fix=x:y=0..1"], "one level"),
        (["--fix=y=1 if z"], "there is no variable 'z'"),
    ],
)
def test_refusals(tmp_path: Path, arguments: list[str], message: str) -> None:
    assert message in asyncbool.error("analyze", archive(tmp_path), *arguments)


def test_no_question_leaves_a_range(tmp_path: Path) -> None:
    options = [archive(tmp_path), "--fix=x=0..1"]
    assert "out of its range" in asyncbool.error("response", *options, "--switch=x=2")
    assert "no state fits" in asyncbool.error("operational", *options, "--from=x=2")


def test_a_stored_state_is_a_phenotype(tmp_path: Path) -> None:
    conditions = ["@calm, low", 'both="@calm, low" & @mild', "typed=x<2 & y"]
    options = [f"--phenotype={text}" for text in conditions]
    rows = asyncbool.json("analyze", archive(tmp_path), *options)["phenotypes"]
    assert [row["probability"] for row in rows] == pytest.approx([0.5, 0, 0.5])


def test_a_screen_runs_the_stored_mutants(tmp_path: Path) -> None:
    options = ["screen", archive(tmp_path), "--phenotype=x", "--stored"]
    rows = asyncbool.json(*options)["rows"]
    expected = {None: 0.5, "x KO / null": 0, "x [0,1]": 0.5, "y [x@0]": 0.5, "leaky": 0.5}
    assert {row["name"]: row["probability"] for row in rows} == pytest.approx(expected)
    assert "'leaky' is left out: x is already fixed" in asyncbool.run(*options, "--fix=x=0").stderr


def test_a_saved_screen_follows_a_mutant_that_was_edited(tmp_path: Path) -> None:
    options = ["--phenotype=y", "--perturb=@x KO", "--resume", tmp_path / "rows.tsv"]
    assert asyncbool.json("screen", archive(tmp_path), *options)["rows"][1]["probability"] == 1
    edited = archive(tmp_path, mutants=MUTANTS.replace('min="0" max="0"', 'min="2" max="2"', 1))
    assert asyncbool.json("screen", edited, *options)["rows"][1]["probability"] == 0


def test_a_snapshot_keeps_them_and_other_formats_say_so(tmp_path: Path) -> None:
    model, copy = archive(tmp_path), tmp_path / "copy.absnap"
    asyncbool.run("convert", model, copy, "--fix=p=1..2,y=0,x=0")
    assert listed(model) == listed(copy) == LISTED
    assert started(copy) == evenly("100000", "110000")
    for name in ("bnet", "sbml", "aeon", "maboss"):
        assert "states and mutants are lost" in asyncbool.run("convert", model, "--to", name).stderr
    assert "[p_b1, p_b2, p_b3].istate = 1 [1, 0, 0], 1 [1, 1, 0];" in asyncbool.text(
        "convert", copy, "--to=cfg"
    )


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ('<initialState name="bad" value="z;1"/>', "'z' is not a node"),
        ('<initialState name="bad" value="x;0;2"/>', "not one range"),
        ('<initialState name="bad" value="x;3"/>', "only the levels from 0 to 2"),
        ('<mutant name="bad"><change target="y" min="1" max="1" condition="p"/></mutant>', "edge"),
        ("<initialState name=", "not valid XML"),
    ],
)
def test_a_faulty_entry_spoils_nothing_else(tmp_path: Path, entry: str, why: str) -> None:
    model = archive(tmp_path, states=STATES.replace("</init", f"{entry}</init"))
    assert why in asyncbool.run("info", model).stderr
    assert listed(model) == LISTED


@dataclasses.dataclass
class Mutant(Model):
    """A change is (target, low, high, a variable that must be on) or (target, source, level)."""

    changes: list[tuple[int, ...]] = dataclasses.field(default_factory=list)

    def target(self, state: State, v: int, upto: int | None = None) -> int:
        own = [change for change in self.changes if change[0] == v][:upto]
        if v in self.fixed or not own:
            return super().target(state, v)
        if len(own[-1]) == 3:
            _, source, level = own[-1]
            return self.target((*state[:source], level, *state[source + 1 :]), v, len(own) - 1)
        _, low, high, needs = own[-1]
        level = self.target(state, v, len(own) - 1)
        return min(max(level, low), high) if needs < 0 or state[needs] > 0 else level


def draw_change(draw: random.Random, model: Model, v: int) -> tuple[tuple[int, ...], str]:
    other = draw.randrange(len(model.tops))
    kind = draw.choice(["range", "if", "edge"] if model.tops[v] > 1 else ["if", "edge"])
    if kind == "edge":
        other = draw.choice([r for r, _ in model.regulators[v]] or [other])
        level = draw.randint(0, model.tops[other])
        return (v, other, level), f"g{other}:g{v}={level}"
    low = draw.randint(0, model.tops[v] - (kind == "range"))
    high = low + (kind == "range")
    if kind == "range":
        return (v, low, high, -1), f"g{v}={low}..{high}"
    return (v, low, high, other), f"g{v}={low} if g{other}"


@pytest.mark.parametrize("seed", range(30))
def test_mutants_against_brute_force(tmp_path: Path, seed: int) -> None:
    draw = random.Random(seed)
    plain = random_model(draw, 4, top=3, classes=seed % 3)
    free = [v for v in range(4) if v not in plain.fixed]
    drawn = [draw_change(draw, plain, v) for v in draw.sample(free, 3)]
    model = Mutant(**vars(plain), changes=[change for change, _ in drawn])
    arguments = [*plain.arguments(tmp_path), "--fix", ",".join(text for _, text in drawn)]
    if seed % 2:
        asyncbool.run("convert", *arguments, "-o", tmp_path / "copy.absnap")
        arguments = [tmp_path / "copy.absnap"]

    ranges = [change[:3] for change in model.changes if change[3:] == (-1,)]
    starts = [s for s in model.states() if all(low <= s[v] <= high for v, low, high in ranges)]
    expected: dict[str, float] = {}
    for states in model.attractors():
        chances, pattern = model.chances(states.__contains__), model.pattern(states)
        expected[pattern] = expected.get(pattern, 0) + sum(map(chances.get, starts)) / len(starts)
    for engine, error in [("explicit", 1e-9), ("reached", 1e-9), ("sampling", 0.04)]:
        found = dict.fromkeys(expected, 0.0)
        result = asyncbool.json("analyze", *arguments, "--engine", engine, "--tolerance=0.02")
        for row in result["attractors"]:
            found[row["pattern"]] += row["probability"]
        assert found == pytest.approx(expected, abs=error)


@pytest.mark.parametrize("engine", ["auto", "sampling"])
def test_screened_mutants_with_starts_and_attractors_of_their_own(
    tmp_path: Path, engine: str
) -> None:
    """The range changes no rule of p, and the condition leads where the wild type cannot go."""
    # p never rises to 2; but if it starts there, it may set the latch before it falls.
    nodes = """<node id="p" maxvalue="2"/><node id="z"><value val="1"><exp str="z"/></value></node>
    <node id="latch"><value val="1"><exp str="latch | p | z"/></value></node>"""
    edges = [("p", "latch", 2), ("latch", "latch", 1), ("z", "latch", 1), ("z", "z", 1)]
    chain = ["latch", *(f"v{i}" for i in range(24))]
    for source, target in itertools.pairwise(chain):
        nodes += f'<node id="{target}"><value val="1"><exp str="{source}"/></value></node>'
        edges.append((source, target, 1))
    nodes += "".join(
        f'<edge id="{a}:{b}" from="{a}" to="{b}" minvalue="{k}"/>' for a, b, k in edges
    )
    model = archive(tmp_path, f"<gxl><graph>{nodes}</graph></gxl>", "", "")
    options = ["--start=latch=0,z=0", "--phenotype=v23", "--engine", engine]
    perturbations = ["--perturb=p=0..1", "--perturb=z=1 if v23 & v22 & v21 & v20 & v19"]
    rows = asyncbool.json("screen", model, *options, *perturbations)["rows"]
    assert rows[0]["probability"] == pytest.approx(1 / 6, abs=0.01)
    for row in rows[1:]:
        alone = asyncbool.json("analyze", model, *options, "--fix", row["perturbation"])
        assert row["probability"] == pytest.approx(alone["phenotypes"][0]["probability"], abs=0.012)
    assert {row["perturbation"]: row["probability"] for row in rows}["p=0..1"] == 0


@needs_models
def test_every_published_name_is_read() -> None:
    paths = sorted(MODELS.glob("originals/*.zginml"))
    assert paths
    for path in paths:
        with zipfile.ZipFile(path) as file:
            entries = [name for name in file.namelist() if name.endswith(("State", "mutant"))]
            text = "".join(file.read(name).decode(errors="replace") for name in entries)
        names = re.findall(r'<(?:initialState|input|mutant) name="([^"]*)"', text)
        done = asyncbool.run("convert", path, "--to=cfg")
        assert "left out" not in done.stderr
        found = {name for _, name, _ in listed(path)} if names else set()
        assert {html.unescape(name).strip() or "unnamed" for name in names} <= found


@pytest.mark.parametrize("low", [0, 1, 2])
def test_an_input_in_a_range_is_still_an_input(tmp_path: Path, low: int) -> None:
    model = [archive(tmp_path, states="<initialStates/>"), f"--fix=p={low}..{low + 1}"]
    assert asyncbool.json("info", *model)["inputs"] == ["p"]
    result = asyncbool.json("reprogram", *model, "--pulse")
    assert result["changes"] == [f"p={low}", f"p={low + 1}"]
    assert result["attractor_count"] == 2
    assert all(row["from"] == row["to"] for row in result["transitions"])
