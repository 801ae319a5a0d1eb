"""Screens at a time, against a matrix exponential and a published screen."""

import csv
import math
import random
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from brute_force import Model, random_model
from support import APOPTOSIS, SHARED, asyncbool, write_model

PROSTATE = SHARED / "models" / "prostate"
SCREEN = ("screen", APOPTOSIS, "--phenotype=C3a", "--perturb=IAP=0")


def exponential(matrix: Any) -> Any:
    """By a Taylor series of a small multiple, which is then squared."""
    halvings = 12
    total = term = np.eye(len(matrix))
    for k in range(1, 10):
        term = term @ matrix / (k * 2**halvings)
        total = total + term
    return np.linalg.matrix_power(total, 2**halvings)


def probability(model: Model, perturbation: str, start: dict[int, int], time: float) -> float:
    """That g0 is above 0. A variable outside `start` begins at random."""
    held = (part.removeprefix("g").split("=") for part in perturbation.split(",") if part)
    mutant = replace(model, fixed=model.fixed | {int(v): int(level) for v, level in held})
    states = mutant.states()
    rates = np.zeros((len(states), len(states)))
    for i, state in enumerate(states):
        for after, rate in mutant.successors(state).items():
            rates[i, states.index(after)] = rate
    given = [(v, level) for v, level in start.items() if v not in mutant.fixed]
    first = np.array([all(state[v] == level for v, level in given) for state in states])
    last = first / first.sum() @ exponential(time * (rates - np.diag(rates.sum(axis=1))))
    return float(last @ [state[0] > 0 for state in states])


def screened(seed: int, folder: Path, *options: str) -> list[tuple[Any, float, float]]:
    """Each row of a random screen, with its true probability and change."""
    draw = random.Random(seed)
    model = random_model(draw, 5, classes=2 * (seed % 3 == 0))
    model.weights = {v: draw.choice([0.3, 4]) for v in draw.sample(range(5), 2)}
    free = [v for v in range(5) if v not in model.fixed]
    start = {v: draw.randint(0, model.tops[v]) for v in draw.sample(free, seed % 5)}
    time = draw.choice([0, 0.4, 1, 6])
    job = [*model.arguments(folder), *(f"--start=g{v}={level}" for v, level in start.items())]
    result = asyncbool.json(
        "screen", *job, "--phenotype=on=g0", "--kind=every-level", "--at", time, *options
    )
    assert result["time"] == time
    truths = [probability(model, row["perturbation"], start, time) for row in result["rows"]]
    return [(row, p, p - truths[0]) for row, p in zip(result["rows"], truths, strict=True)]


@pytest.mark.parametrize("seed", range(30))
def test_exact_rows_are_those_of_the_matrix_exponential(seed: int, tmp_path: Path) -> None:
    for row, truth, change in screened(seed, tmp_path):
        assert row["state"] == "exact"
        assert row["lower"] - 1e-9 <= truth <= row["upper"] + 1e-9
        assert row["change_lower"] - 1e-9 <= change <= row["change_upper"] + 1e-9
        assert row["change_upper"] - row["change_lower"] < 4e-6


def test_sampled_intervals_hold(tmp_path: Path) -> None:
    misses = []
    for seed in range(40):
        options = ("--engine=sampling", "--tolerance=0.02", f"--seed={seed}")
        for row, truth, change in screened(seed, tmp_path, *options):
            assert row["state"] == "sampled"
            assert row["probability"] == pytest.approx(truth, abs=0.04)
            assert row["change_upper"] - row["change_lower"] <= 2 * 0.0245
            if abs(change) > 1e-9:
                misses.append(not row["change_lower"] <= change <= row["change_upper"])
    assert len(misses) > 100
    assert np.mean(misses) < 0.09


def test_only_what_is_upstream_and_can_move_counts(tmp_path: Path) -> None:
    rules = {f"r{i}": f"!r{(i + 1) % 41}" for i in range(41)}
    rules |= {"gate": "gate", "out": "!gate | r0", "reader": "out"}
    job = ("screen", write_model(tmp_path, rules), "--phenotype=out", "--at=2", "--tolerance=0.02")
    rows = asyncbool.json(*job, "--start=gate=0,out=0", "--perturb=gate=1")["rows"]
    assert [row["state"] for row in rows] == ["exact", "sampled"]
    assert rows[0]["probability"] == pytest.approx(1 - math.exp(-2), abs=1e-6)
    rows = asyncbool.json(*job, "--start=gate=1", "--perturb=gate=1", "--perturb=reader=0")["rows"]
    assert {(row["state"], row["change_lower"], row["change_upper"]) for row in rows} == {
        ("sampled", 0, 0)
    }


@pytest.mark.parametrize("rate", [1e5, 1e13])
def test_rates_too_far_apart_are_sampled(rate: float, tmp_path: Path) -> None:
    model = write_model(tmp_path, {"fast": "1", "slow": "fast"})
    job = ("screen", model, "--phenotype=slow", "--start=00", f"--weight=fast={rate}", "--at=1")
    first = asyncbool.json(*job, "--effort=1e-3", "--tolerance=0.02")["rows"][0]
    assert first["state"] == "sampled"
    assert first["probability"] == pytest.approx(1 - math.exp(-1), abs=0.03)


def test_a_sample_that_is_cut_short_says_so() -> None:
    rows = asyncbool.json(*SCREEN, "--at=5", "--engine=sampling", "--effort=1e-4")["rows"]
    assert rows[0]["state"] == "partial"
    assert "raise the effort" in rows[0]["message"]


def test_a_saved_screen_suits_only_its_own_time(tmp_path: Path) -> None:
    times: list[list[str]] = [[], ["--at=0"], ["--at=2"], ["--at=2.0000001"]]
    for number, own in enumerate(times):
        path = tmp_path / str(number)
        whole = asyncbool.json(*SCREEN, *own, "--resume", path)
        saved = path.read_text()
        for other in times[:number] + times[number + 1 :]:
            assert "time" in asyncbool.error(*SCREEN, *other, "--resume", path)
        assert asyncbool.json(*SCREEN, *own, "--resume", path) == whole
        assert path.read_text() == saved


def test_the_long_run_of_a_file_with_a_max_time_names_the_option(tmp_path: Path) -> None:
    (tmp_path / "m.bnd").write_text("node a { rate_up = 2; }")
    (tmp_path / "m.cfg").write_text("a.istate = 0; max_time = 7; discrete_time = 1;")
    job = ("screen", tmp_path / "m.bnd", "--phenotype=a")
    assert "long run; for the file's max_time, give --at 7" in asyncbool.run(*job).stderr
    assert "long run" not in asyncbool.run(*job, "--at=7").stderr
    ticks = [asyncbool.json(*job, "--at", time)["rows"][0]["probability"] for time in (0.4, 0.5)]
    assert ticks == [0, 1]


def test_what_has_no_time_is_refused() -> None:
    assert "--at" in asyncbool.error(*SCREEN, "--at=-1", status=2)
    assert "--at" in asyncbool.error(*SCREEN[:3], "--at=1", "--certain", status=2)


@pytest.mark.skipif(not PROSTATE.is_dir(), reason="no reference data: see doc/development.md")
def test_the_prostate_screen_of_montagud_and_others() -> None:
    table = csv.DictReader((PROSTATE / "published.tsv").read_text().splitlines(), delimiter="\t")
    published = {f"{row['knock_out']}=0": float(row["change_in_proliferation"]) for row in table}
    job = ("screen", PROSTATE / "LNCAP_mutRNA_EGF.bnd", "--phenotype=Proliferation", "--at=50")
    rows = asyncbool.json(*job, *(f"--perturb={text}" for text in published))["rows"][1:]
    changes = {row["perturbation"]: row["change"] for row in rows}
    assert changes == pytest.approx(published, abs=0.025)
