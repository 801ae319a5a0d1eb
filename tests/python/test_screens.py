"""Screens, against one analysis for each perturbation."""

import itertools
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import matplotlib.pyplot as plt
import pytest
from models import random_network

import asyncbool


@pytest.mark.filterwarnings("ignore:TNF is fixed")
def test_each_row_is_the_analysis_of_its_perturbation(network):
    phenotypes = {"dying": "C3a", "alarmed": "NFkBnuc"}
    screen = network.screen(phenotypes, weights={"IAP": 3}, start={"TNF": 0.2})
    frame, changes = screen.to_frame(), screen.changes()
    assert (len(frame), set(frame.state), screen.pending) == (25, {"exact"}, 0)
    assert frame.change.abs().round(9).is_monotonic_decreasing
    assert screen.to_frame("alarmed", rank="decrease").change.round(9).is_monotonic_increasing
    found = {
        text: network.fix(text)
        .analyze(phenotypes=phenotypes, weights="IAP=3", start="TNF=0.2")
        .phenotypes.probability
        for text in frame.index
    }
    for text, chances in found.items():
        assert frame.probability[text] == pytest.approx(chances["dying"], abs=1e-6)
        assert frame.change_lower[text] <= frame.change[text] <= frame.change_upper[text]
        assert changes.loc[text].tolist() == pytest.approx(list(chances - found[""]), abs=1e-6)


def test_perturbations_may_be_listed_or_described(network, tmp_path):
    (tmp_path / "list.txt").write_text("# three rows\nIAP=0\nCARP=0,IAP=0\nCARP=0\n")
    screens = [
        network.screen("C3a", [{"IAP": 0}, "IAP=0,CARP=0", {"CARP": 0}]),
        network.screen("C3a", tmp_path / "list.txt"),
        network.screen("C3a", targets=["IAP", "CARP"], perturb="knock-out", size=2),
    ]
    for screen in screens:
        assert sorted(screen.to_frame().index) == ["", "CARP=0", "IAP=0", "IAP=0,CARP=0"]


@pytest.mark.parametrize("threads", [0, 1])
def test_an_interrupted_screen_keeps_its_rows_and_resumes(threads, tmp_path):
    network, path = random_network(8, 2, inputs=2), tmp_path / "rows.txt"

    def run(**more):
        return network.screen("x4", perturb="knock-out", engine="sampling", tolerance=0.05, **more)

    def interrupt(_stage, _fraction):
        if path.exists() and len(path.read_text().splitlines()) > 2:
            raise KeyboardInterrupt
        time.sleep(0.06)  # reports are 50 ms apart at least, so now the next poll makes one

    with (
        ThreadPoolExecutor(1) as pool,
        asyncbool.settings(progress=interrupt, threads=1),
        pytest.raises(KeyboardInterrupt) as caught,
    ):
        run(checkpoint=path, executor=pool if threads else None)
    screen = caught.value.screen
    assert 0 < screen.pending < 8
    copy, expected = pickle.loads(pickle.dumps(screen)), run().to_frame()
    assert copy.pending == screen.pending
    copy.run()
    assert copy.to_frame().equals(expected)
    assert run(checkpoint=path).to_frame().equals(expected)


@pytest.mark.filterwarnings("ignore:.*failed")
def test_a_row_that_fails_is_marked():
    with ThreadPoolExecutor(1) as pool:
        for executor in None, pool:
            screen = asyncbool.Screen(random_network(40, 1), "x1", engine="explicit")
            screen.add([{f"x{v}": 0 for v in range(10, 40)}])
            screen.run(executor)
            frame = screen.to_frame()
            assert frame.state.tolist() == ["failed", "exact"]
            assert "can be enumerated" in frame.message[""]


def test_a_running_screen_is_not_read():
    screen = asyncbool.Screen(random_network(40, 2), "x1")
    screen.add_all()
    with (
        asyncbool.settings(progress=lambda *_: screen.to_frame()),
        pytest.raises(asyncbool.ArgumentError, match="in use"),
    ):
        screen.run()


def test_interventions_can_make_a_variable_oscillate():
    network = asyncbool.parse("clock, power & !clock\npower, power")
    result = network.interventions("clock", oscillating=True)
    assert (result.goal, result.proved) == ("oscillates", ["power=1"])


def test_interventions_are_those_that_the_attractors_show(network):
    def certain(*values):
        return all(a.values["C3a"] == 0 for a in network.fix(",".join(values)).attractors())

    held = [f"{name}={value}" for name in network.variables if name != "C3a" for value in (0, 1)]
    single = [text for text in held if certain(text)]
    pairs = itertools.combinations([text for text in held if text not in single], 2)
    double = [f"{a},{b}" for a, b in pairs if a[:-1] != b[:-1] and certain(a, b)]
    result = network.interventions("!C3a")
    assert single
    assert sorted(result.proved) == sorted(single + double)
    assert not result.partial


def test_a_screen_at_a_time_keeps_it_in_pickles_and_workers(network):
    with ThreadPoolExecutor(2) as pool:
        screen = network.screen("C3a", targets=["IAP", "TNF"], at=1.5, executor=pool)
    copy = pickle.loads(pickle.dumps(screen))
    copy.add(["CARP=0"])
    copy.run()
    assert copy.result().time == 1.5
    for text, probability in copy.to_frame().probability.items():
        expected = network.fix(text).course([1.5]).to_frame()["C3a"].item()
        assert probability == pytest.approx(expected, abs=2e-6)
    for time_ in (-1, float("nan")):
        with pytest.raises(asyncbool.ArgumentError, match="at least 0"):
            network.screen("C3a", at=time_)
    with pytest.raises(asyncbool.ArgumentError, match="no time"):
        network.screen("C3a", at=1, chain="components")


def test_doses_and_synergy_need_no_new_runs():
    network = asyncbool.Network({"a": "a", "b": "b", "grows": "a | b"})
    screen = network.screen("grows", targets=["a", "b"], perturb="knock-out", size=2)
    pair = screen.synergy().to_frame().iloc[0]
    assert (pair["first"], pair["second"]) == ("a=0", "b=0")
    assert (pair.epistasis, pair.bliss) == pytest.approx((-1 / 4, 4 / 9), abs=1e-5)
    grid = pickle.loads(pickle.dumps(screen.doses({"a": 0}, "b=0", doses=(0, 0.5))))
    assert list(grid.doses.probability) == pytest.approx([3 / 4, 5 / 8, 5 / 8, 7 / 16], abs=1e-5)
    ax = grid.plot("bliss")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("dose of a=0", "dose of b=0")
    assert [text.get_text() for text in ax.texts] == ["0.00", "0.00", "0.00", "0.11"]
    curve = screen.doses("b=0").plot().lines[0]
    assert curve.get_ydata() == pytest.approx([0.75 - 0.05 * k for k in range(6)], abs=1e-5)
    plt.close("all")
    with pytest.raises(asyncbool.ArgumentError, match="row of a=1"):
        screen.doses("a=1")
    with pytest.raises(asyncbool.ArgumentError, match="choose from probability, change"):
        screen.doses("a=0").plot("bliss")


def test_synergy_runs_the_parts_of_finished_pairs():
    network = asyncbool.Network({"a": "a", "b": "b", "grows": "a | b"})
    screen = network.screen("grows", ["a=0,b=0"])
    screen.add(["a=1,b=1"])
    done, waiting = screen.synergy().pairs.itertuples()
    assert (done.epistasis, done.bliss) == pytest.approx((-1 / 4, 4 / 9), abs=1e-5)
    assert (waiting.state, screen.pending) == ("pending", 3)
    with pytest.raises(asyncbool.ArgumentError, match="size of 2"):
        network.screen("grows", ["a=0"]).synergy()
