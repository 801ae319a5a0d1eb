"""What a start rules out, in the commands that do not weigh it."""

import random
from pathlib import Path

import pytest
from support import asyncbool, write_model


def test_response_takes_the_files_start(tmp_path: Path) -> None:
    model = tmp_path / "m.bnd"
    model.write_text("node x { logic = x; }\nnode y { logic = y; }\nnode z { logic = x | y; }\n")
    model.with_suffix(".cfg").write_text("x.istate = 0; y.istate = 0; z.istate = 0;")

    def outcome(*options: str) -> dict[str, float]:
        rows = asyncbool.json("response", model, "--switch", "y=1", *options)["attractors"]
        return {row["pattern"]: row["probability"] for row in rows if row["probability"] > 0}

    assert outcome() == pytest.approx({"011": 1})
    assert outcome("--start", "***") == pytest.approx({"011": 0.5, "111": 0.5})


@pytest.mark.parametrize("seed", range(20))
def test_reachable_attractors_are_those_of_the_listed_states(tmp_path: Path, seed: int) -> None:
    draw, names = random.Random(seed), [f"v{i}" for i in range(7)]

    def literal() -> str:
        return draw.choice(["", "", "!"]) + draw.choice(names)

    rules = {name: f"{name} & {literal()} | {literal()} & {literal()}" for name in names}
    model = write_model(tmp_path, rules | {"v0": "v0"})
    start = "".join(draw.choice("0011*") for _ in names)
    listed = asyncbool.json("attractors", model, "--start", start)["attractors"]
    reached = asyncbool.json("analyze", model, "--start", start, "--engine", "reached")
    assert all(row["reachable"] is not None for row in listed)
    assert sorted(row["pattern"] for row in listed if row["reachable"]) == sorted(
        row["pattern"] for row in reached["attractors"]
    )


def test_an_unreachable_attractor_is_marked_in_every_format(tmp_path: Path) -> None:
    command = ["attractors", write_model(tmp_path, {"a": "!b", "b": "!a"}), "--start", "10"]
    assert asyncbool.text(*command, "--csv").splitlines()[1:] == [
        '"01",1,"01",false',
        '"10",1,"10",true',
    ]
    assert "reachable or not" in asyncbool.json(*command)["counted"]
    lines = [line.split() for line in asyncbool.text(*command).splitlines()]
    assert ["1", "01", "1", "no"] in lines


def test_reachability_that_is_too_costly_is_unknown(tmp_path: Path) -> None:
    rules = {f"v{i}": f"!v{i ^ 1} & (v{(i + 7) % 40} | v{i})" for i in range(40)}
    options = ["--start", "1" * 40, "--effort", "1e-9", "--limit", "3"]
    listed = asyncbool.json("attractors", write_model(tmp_path, rules), *options)["attractors"]
    assert [row["reachable"] for row in listed] == [None] * 3
