"""MaBoSS's configurations, and what a file's start rules out."""

import pickle
from pathlib import Path

import pytest

import asyncbool as ab

RACE = "node a { rate_up = b ? 0 : $k; }\nnode b { rate_up = !a; }\n"


@pytest.fixture
def model(tmp_path: Path) -> Path:
    (tmp_path / "race.bnd").write_text(RACE)
    (tmp_path / "race.cfg").write_text("$k = 3; a.istate = 0; b.istate = 0;")
    return tmp_path / "race.bnd"


def test_a_later_configuration_overrides_an_earlier_one(model: Path) -> None:
    (later := model.with_name("later.cfg")).write_text("$k = 9;")
    network = ab.load(model, config=[model.with_suffix(".cfg"), later])
    assert network.analyze().attractors[0].probability == pytest.approx(0.9)


def test_saving_over_a_model_keeps_its_configuration(model: Path) -> None:
    config = model.with_suffix(".cfg").read_text()
    with pytest.warns(UserWarning, match="kept as"):
        ab.load(model).save(model)
    assert model.with_name("race.cfg.bak").read_text() == config


def test_response_takes_the_files_start() -> None:
    network = ab.parse("node x {}\nnode y {}", config="x.istate = 0; y.istate = 0;")
    assert network.response({"y": 1}).to_frame().to_dict("records") == [{"01": 1}]
    assert network.response({"y": 1}, start="**").to_frame()["11"].item() == pytest.approx(0.5)


def test_attractors_say_whether_the_start_reaches_them() -> None:
    network = ab.Network({"a": "!b", "b": "!a"})
    found = pickle.loads(pickle.dumps(network.attractors("10")))
    assert {one.pattern: one.reachable for one in found} == {"10": True, "01": False}
    assert found.locate("01").reachable is False
    assert "reachable" in repr(found)
    assert "reachable" not in network.attractors().table().columns


def test_a_pickle_keeps_discrete_time_and_instant_rates() -> None:
    model = "node a { rate_up = 1e300; }\nnode b { rate_up = 1; }\nnode c { }"
    config = "discrete_time = 1; time_tick = 2; a.istate = 0; b.istate = 0;"
    network = pickle.loads(pickle.dumps(ab.parse(model, config=config).fix(c=0)))
    assert network.time_tick == 2
    values = network.course([1, 2, 4]).to_frame()[["a", "b"]].to_numpy()
    assert values.ravel() == pytest.approx([0, 0, 1, 0, 1, 1])
