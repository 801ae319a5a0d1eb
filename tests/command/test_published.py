"""scripts/published.py, on a small collection in the layout of Biodivine's."""

import os
import subprocess
import sys

import pytest
from support import ROOT

FILES = [
    "models/[id-003]__[var-2]__[in-1]__[A-SWITCH]/model.bnet",
    "models/[id-003]__[var-2]__[in-1]__[A-SWITCH]/model.booleannet.txt",
    "models/[id-003]__[var-2]__[in-1]__[A-SWITCH]/metadata.json",
    "models/[id-004]__[var-5]__[in-0]__[A-RING]/model.bnet",
    "models/summary.csv",
    "sources/003_A-SWITCH/source.raw.sbml",
    "sources/003_A-SWITCH/source.ginsim.zginml",
    "sources/003_A-SWITCH/source.sbml",
]


@pytest.fixture
def collection(tmp_path):
    for name in FILES:
        path = tmp_path / "a [clone]" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "a [clone]"


def script(target, *arguments):
    command = [sys.executable, ROOT / "scripts" / "published.py", *arguments]
    environment = os.environ | {"ASYNCBOOL_MODELS": str(target)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.*")}


def test_the_measured_models_are_laid_out_and_found(collection, tmp_path):
    target = tmp_path / "out"
    assert script(target, collection).returncode == 0
    assert contents(target) == {
        "bbm/003.bnet": FILES[0],
        "bbm/003.booleannet.txt": FILES[1],
        "originals/003.raw.sbml": FILES[5],
        "originals/003.ginsim.zginml": FILES[6],
        "index.tsv": "id\tvariables\tinputs\tname\n003\t2\t1\tA-SWITCH\n",
    }
    assert script(target).stdout == f"{target}\n"


def test_all_adds_the_others(collection, tmp_path):
    assert script(tmp_path / "out", collection, "--all").returncode == 0
    assert contents(tmp_path / "out")["bbm/004.bnet"] == FILES[3]


def test_a_folder_in_use_is_left_alone(collection):
    before = contents(collection)
    assert "is not empty" in script(collection, collection).stderr
    assert contents(collection) == before


def test_a_wrong_or_broken_collection_writes_nothing(collection, tmp_path):
    assert "has no models/" in script(tmp_path / "out", collection / "models").stderr
    (collection / FILES[0]).unlink()
    assert "has no model.bnet" in script(tmp_path / "out", collection).stderr
    assert not (tmp_path / "out").exists()
