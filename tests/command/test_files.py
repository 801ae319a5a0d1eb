"""No command destroys a file that it reads, or one that the user never named."""

import csv
import random
import subprocess
from pathlib import Path

import pytest
from support import ROOT, asyncbool, noisystate, polled, write_model

MODEL = "node A { rate_up = $k; }\nnode B { logic = A; }\n"
CONFIG = "$k = 3; A.istate = 0; B.istate = 0; max_time = 7;\n"


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.chdir(tmp_path)
    for name in ("a.bnd", "c.bnd", "g.bnd", "a.txt"):
        Path(name).write_text(MODEL)
    for name in ("a.cfg", "b.cfg", "c.cfg", "g.bnd.cfg"):
        Path(name).write_text(CONFIG)
    Path("soft.cfg").symlink_to("a.cfg")
    Path("soft.bnd").write_text(MODEL)
    Path("hard.cfg").hardlink_to("a.cfg")
    Path("hard.bnd").write_text(MODEL)
    Path("plain.bnet").write_text("A, !A\n")
    return tmp_path


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "matrix a.bnd -o a.cfg",
        "matrix a.bnd -o soft.cfg",
        "matrix a.bnd -o hard.cfg",
        "matrix a.txt -o ./a.cfg",
        "matrix g.bnd -o g.bnd.cfg",
        "matrix a.bnd --config b.cfg --config c.cfg -o c.cfg",
        "export a.bnd --to dot -o a.cfg",
        "screen a.bnd --phenotype A --resume a.cfg",
        "convert a.bnd a.cfg",
        "convert a.bnd --config b.cfg b.bnd",
        "convert a.bnd --config c.cfg c.bnd",
        "convert a.bnd a.txt --to maboss",
        "convert a.bnd soft.bnd",
        "convert a.bnd hard.bnd",
        "operational a.bnd --from 00 -o hard.bnd",
    ],
)
def test_an_input_is_never_written(folder: Path, command: str) -> None:
    before = contents(folder)
    assert "which is an input" in asyncbool.error(*command.split())
    assert contents(folder) == before


@pytest.mark.parametrize("output", ["a.txt", "g.txt"])
def test_another_models_configuration_is_left_alone(folder: Path, output: str) -> None:
    before = contents(folder)
    assert "belongs to" in asyncbool.error("convert", "plain.bnet", output, "--to", "maboss")
    assert contents(folder) == before


def test_a_configuration_that_is_replaced_unnamed_is_kept(folder: Path) -> None:
    assert "kept as c.cfg.bak" in asyncbool.run("convert", "plain.bnet", "c.bnd").stderr
    assert Path("c.cfg.bak").read_text() == CONFIG

    names = set(contents(folder))
    asyncbool.run("convert", "a.bnd", "c.bnd")
    assert set(contents(folder)) == names

    edited = Path("c.cfg").read_text().replace("max_time = 7", "max_time = 5")
    Path("c.cfg").write_text(edited)
    asyncbool.run("convert", "a.bnd", "c.bnd")
    assert (Path("c.cfg.bak").read_text(), Path("c.cfg.bak2").read_text()) == (CONFIG, edited)


@pytest.mark.parametrize("output", ["soft.bnd", "hard.bnd"])
def test_a_shared_configuration_is_not_written_through_a_link(folder: Path, output: str) -> None:
    asyncbool.run("convert", "plain.bnet", output)
    assert (folder / "a.cfg").read_text() == CONFIG


def test_standard_output_is_guarded(folder: Path) -> None:
    with (folder / "a.cfg").open("a") as output:
        done = subprocess.run(asyncbool.command("info", "a.bnd"), stdout=output, check=False)
    assert (done.returncode, Path("a.cfg").read_text()) == (1, CONFIG)


def test_noisystate_keeps_its_inputs(folder: Path) -> None:
    data = (ROOT / "examples/noisy/expression.csv").read_bytes()
    Path("data.csv").write_bytes(data)
    (folder / "link.csv").hardlink_to("data.csv")
    wiring = ROOT / "examples/noisy/wiring.tsv"
    assert "an input" in noisystate.error("infer", wiring, "data.csv", "-o", "link.csv")
    assert Path("data.csv").read_bytes() == data


@pytest.fixture
def dense(tmp_path: Path) -> Path:
    """A network whose attractors take far longer than a second."""
    draw, names = random.Random(1), [f"g{i}" for i in range(100)]
    rules = {
        name: " ^ ".join(f"({' & '.join(draw.sample(names, 3))})" for _ in range(12))
        for name in names
    }
    return write_model(tmp_path, rules)


@pytest.mark.parametrize("command", ["attractors", "screen --phenotype g1"])
def test_a_partial_result_has_its_summary(dense: Path, command: str) -> None:
    options = ["--time-limit", "0.5", "--csv", "--table", "summary"]
    done = polled.run(*command.split(), dense, *options, status=1)
    assert dict(csv.reader(done.stdout.splitlines()))["partial"] == "true"


def test_a_partial_result_says_which_tables_it_has(dense: Path) -> None:
    options = ["--time-limit", "0.5", "--csv", "--table", "groups"]
    error = polled.error("attractors", dense, *options)
    assert "attractors, summary" in error.partition("no table 'groups', only: ")[2]
