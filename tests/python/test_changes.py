"""Stored names, other rules and parameters, attractors as starts, and reprogramming."""

import math
import pickle
import zipfile
from pathlib import Path

import pytest

import asyncbool

ROOT = Path(__file__).resolve().parents[2]
RACE = "node a { rate_up = b ? 0 : $k; } node b { rate_up = a ? 0 : 1; }"
CONFIG = "$k = 1; max_time = 7; a.istate = 0; b.istate = 0; b.is_internal = 1;"


@pytest.fixture
def stored(tmp_path: Path) -> asyncbool.Network:
    with zipfile.ZipFile(tmp_path / "m.zginml", "w") as file:
        for name in ("regulatoryGraph.ginml", "initialState", "mutant"):
            file.write(ROOT / "tests" / "trust" / "inputs" / name, name)
    with pytest.warns(asyncbool.ModelWarning, match="'stale' is left out"):
        return asyncbool.load(tmp_path / "m.zginml")


def test_stored_names_survive_a_pickle(stored: asyncbool.Network) -> None:
    mutant = pickle.loads(pickle.dumps(stored.fix("@y KO, x [0,1]")))
    assert list(mutant.info().stored["name"]) == list(stored.info().stored["name"])
    places = mutant.distribution(0, start="@high").places
    assert sorted(places["pattern"]) == ["001110", "101110"]
    screen = pickle.loads(pickle.dumps(stored.screen("@at rest", stored=True)))
    assert set(screen.to_frame()["name"]) == {"", "y KO, x [0,1]", "leaky", "deaf"}
    assert "leaky" in [label.get_text() for label in screen.plot_fates().get_yticklabels()]


def test_parameters_outputs_and_rules(tmp_path: Path) -> None:
    (tmp_path / "m.bnd").write_text(RACE)
    (tmp_path / "m.cfg").write_text(CONFIG)
    loaded = asyncbool.load(tmp_path / "m.bnd", parameters={"$k": 3})
    assert loaded.to_bytes() == asyncbool.parse(RACE, config=CONFIG, parameters="k=3").to_bytes()
    assert loaded.max_time == 7
    with pytest.warns(asyncbool.ModelWarning, match="long run.* give at=7"):
        assert loaded.screen().to_frame("a")["probability"][""] == pytest.approx(0.75)
    replaced = loaded.replace_rule("a", "1").screen(at=float("inf"))
    assert replaced.to_frame()["probability"][""] == pytest.approx(1)
    course = loaded.course([0.5], group_by=["a", "b"])
    assert course.groups["{}"][0] == pytest.approx(math.exp(-2), abs=1e-6)
    assert len(course.plot().lines) == 3


def test_an_attractor_as_a_start_and_reprogramming() -> None:
    network = asyncbool.load(ROOT / "examples" / "apoptosis.bnet")
    cycle = network.analyze().attractors[0]
    assert network.course([0], start=cycle).to_frame()["NFkBnuc"][0] == pytest.approx(8 / 19)
    with pytest.raises(asyncbool.ArgumentError, match="attractor_start"):
        network.fix(TNF=0).analyze(start=cycle)

    start = pickle.loads(pickle.dumps(network.attractor_start(cycle)))
    withdrawn = network.fix(TNF=0).analyze(start=start, phenotypes="IAP")
    result = network.reprogram([{"TNF": 0}], {"alive": "IAP", "cycling": "TNF"}, start=cycle)
    edge = result.to_networkx()["cycling"]["alive"]["TNF=0"]
    assert edge["probability"] == pytest.approx(withdrawn.phenotypes["probability"]["IAP"])
    assert network.distribution(0, start={"*": 0, "TNF": 1}).places["pattern"][0] == "1" + "0" * 11
