"""Reachability, trajectories and the order of events."""

import pickle

import matplotlib.pyplot as plt
import pytest

import asyncbool

RACE = {"a": "!b", "b": "!a", "late": "a"}
RING = {"x": "!z", "y": "x", "z": "y"}


def test_reach():
    network = asyncbool.Network(RACE)
    result = pickle.loads(pickle.dumps(network.reach({"late": 1}, start="000", weights="a=3")))
    assert (result.reachable, result.flips, result.probability) == (True, 2, pytest.approx(0.75))
    assert result.tables["path"]["variable"].tolist() == [None, "a", "late"]
    assert result.levels().to_numpy().tolist() == [[0, 0, 0], [1, 0, 0], [1, 0, 1]]
    assert network.reach("late", start="000", probability=False).probability is None
    assert network.reachable_states("000") == 4
    assert network.reachable_states("000", avoid="b") == 3

    barred = network.reach({"late": 1, "b": 0}, start="000", avoid="a")
    assert (barred.reachable, barred.flips, barred.trap_space) == (False, None, "0*0")
    with pytest.raises(asyncbool.ArgumentError, match="no path"):
        barred.plot()


@pytest.mark.parametrize("by", ["step", "time"])
def test_a_trajectory_and_its_plot(by):
    run = asyncbool.Network(RING | {"idle": "idle"}).trajectory(3, start="0001")
    assert run.trajectory["pattern"].tolist() == ["0001", "1001", "1101", "1111"]
    ax = run.plot(by=by)
    mesh = ax.collections[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["x", "y", "z"]
    assert mesh.get_array().reshape(3, 4).tolist() == [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 0, 1]]
    assert mesh.get_coordinates()[0, :4, 0].tolist() == run.trajectory[by].tolist()
    plt.close(ax.figure)


def test_cycle_order():
    result = asyncbool.Network(RING).cycle_order(marker="y/down", tolerance=0.05)
    assert result.events["variable"].tolist() == ["y", "z", "x", "y", "z", "x"]
    assert result.period == pytest.approx(6)
