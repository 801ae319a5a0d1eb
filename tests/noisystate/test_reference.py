"""Against the NumPy oracles, the scenarios and the cases of the reference collection."""

import importlib
import json
import os
import statistics
from types import SimpleNamespace

import pytest
from simulation import infer, save
from support import SHARED, Program, needs_shared, noisystate, published

pytestmark = needs_shared
SEEDS = range(1, 21)

# Percent wrong: of the rule-learning oracle over these seeds, and in the paper.
ORACLE = {
    **{"xor": 0.05, "nor": 0.07, "xor_wrong": 0.06, "nor_wrong": 0.43, "yeast": 0.26},
    **{"yeast_noself": 1.54, "life": 2.83, "life_self": 2.88, "xor_flip": 1.61, "rand50": 1.18},
    **{"rand200": 0.85, "scaled": 1.32, "missing": 1.45, "heavy": 1.22, "rewired": 3.04},
    **{"flip": 5.57, "async": 6.05, "small": 1.74, "steady_dag": 2.75, "steady": 3.44},
}
PAPER = {"xor": 6.7, "nor": 2.2, "xor_wrong": 6.7, "nor_wrong": 3, "yeast_noself": 7.4, "life": 8.8}
PROFILES = {"noisy_series": 6.5, "uneven_series": 17.0}  # as the collection records them
QUICK = ("xor", "nor_wrong", "small")


@pytest.fixture
def reference(monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "noisystate")
    return importlib.import_module


def as_case(scenario):
    _, length, genes = scenario.data.shape
    values, truth = (a.reshape(-1, genes).tolist() for a in (scenario.data, scenario.truth))
    return SimpleNamespace(regulators=scenario.regs, values=values, truth=truth, length=length)


@pytest.mark.parametrize("method", ["centred", "per-gene", "entropy"])
@pytest.mark.parametrize("name", ["small", "yeast", "missing", "steady"])
def test_oracles_agree(tmp_path, reference, name, method):
    np, scenario = reference("numpy"), reference("scenarios").generate(name, 77)
    scenario.data = scenario.data[: 19 if scenario.steady else 2, :19]
    count, length, genes = scenario.data.shape
    x, rows = scenario.data.reshape(-1, genes), range(count * length)
    pairs = [
        (t, t) if scenario.steady else (t - 1, t) for t in rows if scenario.steady or t % length
    ]
    words = ["print", *["steady"] * scenario.steady]
    if method == "entropy":
        odds = reference("entropy_reference").descend(np.nan_to_num(x), scenario.regs, pairs)[0]
        words += ["entropy", "centred"]
    else:
        options = scenario.steady, method == "per-gene", 3
        odds = reference("bp_reference").infer(x, scenario.regs, pairs, *options)[0]
        words += ["sequential", method, 3]
    ours = Program("noisystate-infer").text(*save(as_case(scenario), tmp_path), 1, *words)
    expected = 1 / (1 + np.exp(-odds.ravel()))
    assert json.loads(ours)["probabilities"] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("name", ORACLE if os.environ.get("FULL_CHECK") else QUICK)
def test_scenarios_meet_their_targets(tmp_path, reference, name):
    cases = [as_case(reference("scenarios").generate(name, seed)) for seed in SEEDS]

    def mean(*options):
        steady = ["--steady"] * name.startswith("steady")
        results = [infer(case, tmp_path, *steady, *options) for case in cases]
        return [
            statistics.mean(vars(r)[key] for r in results) for key in ("error", "miscalibration")
        ]

    error, miscalibration = mean()
    assert error <= 1.1 * ORACLE[name] + 0.1
    assert miscalibration < 1.5
    assert error <= mean("--method=entropy")[0] / (1.4 if name.startswith("life") else 2)
    if name in PAPER:
        assert error <= PAPER[name] / 2
        excess = mean("--method=entropy", "--steps=8")[0] - PAPER[name]
        assert excess <= 0 if name == "life" else abs(excess) <= 1.5


@pytest.mark.parametrize("kind", PROFILES)
def test_noisy_gradual_series_have_half_the_errors_of_profiles(tmp_path, reference, kind):
    cells, errors = reference("cells"), []
    for name in ("007", "023", "057", "058", "063", "067", "074"):
        model = cells.load(published(name))
        sample = cells.generate(model, kind, 1)
        times = sorted(set(sample.labels["time"].tolist()))
        case = SimpleNamespace(
            regulators=model.regulators,
            values=sample.values.tolist(),
            truth=sample.truth.tolist(),
            length=len(times),
            times=times,
        )
        errors.append(infer(case, tmp_path).error)
    assert statistics.mean(errors) <= PROFILES[kind] / 2


@pytest.mark.parametrize(
    ("name", "wiring", "expected"),
    [
        ("r23_flat_genes", "riser\tgappy\n", ["00001111", "00000000", "00000000", "11110000"]),
        ("r24_raised_floor", "raised\tcentred\n", ["00001111"] * 3),
    ],
)
def test_cases(tmp_path, name, wiring, expected):
    (tmp_path / "wiring.tsv").write_text(wiring)
    text = noisystate.text("infer", tmp_path / "wiring.tsv", SHARED / "cases" / f"{name}.csv")
    assert ["".join(line.split(",")[1:]) for line in text.splitlines()[1:]] == expected
