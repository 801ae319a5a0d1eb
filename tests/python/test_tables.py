"""The questions that give a `Result`, against the calls on a chain, which use no tables."""

import gc
import pickle

import numpy as np
import pytest
import scipy.io
from models import APOPTOSIS

import asyncbool

DEATH = {"TNF": 0, "C3a": 1}


@pytest.fixture(scope="module")
def model():
    return asyncbool.load(APOPTOSIS)


def test_times(model):
    result = model.times(limit=2)
    assert (result.method, result.exact, result.partial) == ("explicit", True, False)
    assert result.expected_steps == pytest.approx(16.678113682)
    assert result.attractors.pattern.tolist() == ["1*0****0*110", "000001010001"]
    assert result.attractors_left_out == 1
    assert "expected time" in repr(result)


def test_activity_has_a_column_for_each_name(model):
    result = model.activity({"free": "NFkB & !IkB"}, start={"TNF": 1})
    assert result.overall.columns.tolist() == [*model.variables, "free"]
    assert result.overall.NFkBnuc[0] == pytest.approx(8 / 19, abs=1e-6)
    with pytest.raises(asyncbool.ArgumentError, match="name C3a is taken"):
        model.activity({"C3a": "C3a & IAP"})


def test_sensitivities_sum_the_directions_and_classes(model):
    weights = "fast: C3a, C8a = 2"
    result = model.sensitivity(DEATH, weights=weights)
    flips = model.chain(weights).sensitivities(DEATH).value.sum(axis="columns")
    found = result.sensitivities.set_index("variable").sensitivity
    assert found[flips.index].tolist() == pytest.approx(flips.tolist(), abs=1e-9)
    assert result.classes.sensitivity[0] == pytest.approx(flips["C3a"] + flips["C8a"], abs=1e-9)


def test_distribution_after_one_flip():
    toggle = asyncbool.Network({"a": "!b", "b": "!a"})
    places = toggle.distribution(1, start="00", weights={"a": 3}).places
    assert dict(zip(places.pattern, places.probability, strict=True)) == {"10": 0.75, "01": 0.25}


def test_columns_outlive_their_result_and_pickle(model):
    result = model.times()
    copy = pickle.loads(pickle.dumps(result))
    steps = result.tables["attractors"]["steps"]
    assert not steps.flags.owndata
    del result
    gc.collect()
    assert np.array_equal(steps, copy.tables["attractors"]["steps"])


def test_info_counts_exactly():
    info = asyncbool.Network({f"x{i}": f"x{i}" for i in range(100)}).info()
    assert (info.states, info.engine, len(info.inputs)) == (2**100, "reduced", 100)
    with pytest.raises(AttributeError, match="no figure or table 'nothing'"):
        _ = info.nothing


@pytest.mark.parametrize("engine", ["auto", "sampling"])
def test_a_switch_by_time_and_a_phenotype_have_their_closed_forms(engine):
    network = asyncbool.parse("signal, signal\ndone, done | signal\nx, !x & done\n")
    found = network.response_at({"signal": 0}, [2, 0.5], start="100", engine=engine)
    column = found.attractors.pattern.tolist().index("000")
    assert found.tables["times"]["probabilities"][:, column] == pytest.approx(
        np.exp([-2, -0.5]), abs=2 * found.error_bound
    )
    ranked = network.sensitivity(phenotype="x", start="100", engine=engine)
    assert ranked.tables["sensitivities"]["up"].max() == pytest.approx(0.25)
    assert (ranked.trajectories > 0) == (engine == "sampling")


def test_tables_of_all_states_agree_with_the_arrays(model, tmp_path):
    chain, lumped = model.chain(), model.chain(kind="components")
    places = model.times_from_each(DEATH).places
    assert places.steps.tolist() == pytest.approx(chain.times().value)
    assert places.probability.tolist() == pytest.approx(chain.probabilities(DEATH).value)
    components = model.fundamental(row=0, limit=5).components
    assert components.row.tolist() == pytest.approx(lumped.fundamental().row(0).value[:5])
    written = model.write_matrix(tmp_path / "chain.mtx", start="000001000100")
    assert scipy.io.mmread(tmp_path / "chain.mtx").shape == (written.size, written.size)
    assert len(written.rows) == written.size


def test_regions_by_component_have_their_rules():
    toggle = asyncbool.Network({"a": "!b", "b": "!a", "c": "a"})
    choice = toggle.decision("101", "010", start="000")
    assert (choice.method, choice.points.pattern.tolist()) == ("reached", ["000"])
    rows = toggle.interaction_map(by_component=True, start="000").by_component.set_index("pattern")
    assert ("a", "b") in rows.at_work["000"]
    assert rows.at_work["010"] == ()
    region = toggle.operational(component=int(rows.component["100"]), start="000")
    assert region.result().rules.to_numpy().tolist() == [["a", "1"], ["b", "0"], ["c", "1"]]
    with pytest.raises(asyncbool.ArgumentError, match="takes no other"):
        toggle.operational("100", start="000")


def constants(folder, **values):
    path = folder / "model.bnet"
    path.write_text("".join(f"{name}, {value}\n" for name, value in values.items()))
    return asyncbool.load(path)


def test_a_column_whose_name_is_taken_gets_a_number(tmp_path):
    network = constants(tmp_path, probability=0, states=0, states_2=1, time=1)
    frame = network.activity({"pattern": "time"}).attractors
    assert frame.columns.is_unique
    assert frame.iloc[0].to_dict() == {
        **{"pattern": "0011", "states": 1, "probability": 1},
        **{"probability_2": 0, "states_3": 0, "states_2": 1, "time": 1, "pattern_2": 1},
    }
    course = network.course([0, 2], start="0011")
    assert course.course["time"].tolist() == [0, 2]
    assert course.course["time_2"].tolist() == pytest.approx([1, 1])


def test_variables_called_like_bounds_are_shown(tmp_path):
    heading, row = repr(constants(tmp_path, lower=0, upper=1).activity()).splitlines()[-2:]
    assert heading.split()[-2:] == ["lower", "upper"]
    assert row.split()[-2:] == ["0.0", "1.0"]
