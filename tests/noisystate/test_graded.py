"""Single cells, gradual series and short series, against simulated truth."""

import math
import random

import pytest
from simulation import cells, infer, poisson, relax, save, simulate, transform
from support import noisystate


def count(state, gene, depth, rng):
    return poisson(rng, depth * (state + 0.01) * (1.5 + gene % 3))


def drop_out(state, gene, depth, rng):
    value = (1 + gene % 3) * (rng.gauss(2, 0.3) if state else rng.expovariate(20))
    return value * (rng.random() < (0.7 if state else 0.3))


def normalise(logarithm, scale):
    return lambda s, g, depth, rng: round(logarithm(scale * count(s, g, depth, rng) / depth), 4)


MEASURES = {
    "noise": ("continuous", lambda state, g, depth, rng: rng.gauss(5 + 2 * state, 0.8)),
    "dropout": ("dropout", drop_out),
    "counts": ("counts", count),
    "log1p": ("normalised counts", normalise(math.log1p, 1)),
    "log2": ("normalised counts", normalise(lambda x: math.log2(1 + x), 7)),
    "per million": ("normalised counts", normalise(float, 300)),
}


def column(result, gene):
    return result.states[gene :: len(result.genes)]


def set_gene(case, gene, draw):
    """Replaces a gene's values by draw(sample)."""
    for sample, row in enumerate(case.values):
        row[gene] = draw(sample)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", MEASURES)
def test_similar_cells_correct_one_another(tmp_path, name, seed):
    measurement, measure = MEASURES[name]
    case = cells(seed, measure)
    result = infer(case, tmp_path)
    assert (result.measurement, result.relation) == (measurement, "unrelated")
    assert result.shares_evidence
    assert result.error < infer(case, tmp_path, "--method=threshold").error / 2
    assert result.error < 4.5
    assert result.sure > 1000
    assert result.sure_and_wrong <= 0.015 * result.sure


@pytest.mark.parametrize("name", ["noise", "dropout", "counts"])
def test_missing_values_come_from_similar_cells(tmp_path, name):
    case = cells(3, MEASURES[name][1])
    transform(case, lambda x, g: math.nan if case.rng.random() < 0.1 else x)
    inferred = infer(case, tmp_path).inferred
    truth = [case.truth[cell["sample"] - 1][int(cell["gene"][1:])] for cell in inferred]
    wrong = sum(cell["state"] != state for cell, state in zip(inferred, truth, strict=True))
    assert wrong < 0.12 * len(inferred)


def test_a_hub_among_unrelated_samples_keeps_to_its_own_values(tmp_path):
    case = cells(4, lambda state, g, depth, rng: 0, genes=4, count=300)
    case.truth = [[row[0]] * 4 for row in case.truth]
    case.values = [[case.rng.gauss(2 * state, 0.2) for state in row] for row in case.truth]
    case.regulators = [[], [0], [0], [0]]
    result = infer(case, tmp_path)
    assert (result.error, result.relation, result.uses_structure) == (0, "unrelated", False)


def test_a_rare_marker_and_a_gene_that_is_always_on(tmp_path):
    case = cells(5, count)
    set_gene(case, 0, lambda sample: 2 + poisson(case.rng, 3) if sample % 50 == 0 else 0)
    set_gene(case, 1, lambda sample: poisson(case.rng, 12))
    set_gene(case, 2, lambda sample: 0)
    result = infer(case, tmp_path)
    assert column(result, 0) == [sample % 50 == 0 for sample in range(600)]
    assert all(column(result, 1))
    assert not any(column(result, 2))


def test_a_marker_is_on_in_a_type_with_a_fifth_of_the_top_count(tmp_path):
    case = cells(6, count, genes=60)
    rates = [(0, 8, 8, 40)[row[0] + 2 * row[2]] for row in case.truth]
    set_gene(case, 59, lambda sample: poisson(case.rng, rates[sample]))
    states = column(infer(case, tmp_path), 59)
    assert sum(state != (rate > 0) for state, rate in zip(states, rates, strict=True)) < 12


def test_one_huge_count_does_not_turn_a_gene_off(tmp_path):
    case = cells(8, lambda state, g, depth, rng: poisson(rng, depth * (0.05 + 8 * state)))
    case.values[3][0] = 5000
    states = column(infer(case, tmp_path), 0)
    assert sum(state != row[0] for state, row in zip(states, case.truth, strict=True)) < 12


@pytest.mark.parametrize("background", [0.5, 15])
def test_two_distant_levels_with_proportional_noise(tmp_path, background):
    def measure(state, gene, depth, rng):
        return round((800 if state else background) * rng.lognormvariate(0, 0.45))

    assert infer(cells(9, measure), tmp_path).error < 0.2


@pytest.fixture
def scores():
    """A gene with three modes, one with a rare second mode, and one skewed hump."""
    rng = random.Random(7)
    case = cells(7, lambda state, g, depth, rng: 0, genes=3)
    set_gene(case, 0, lambda sample: rng.gauss((0.02, 0.02, 0.12, 0.3)[sample % 4], 0.008))
    set_gene(case, 1, lambda sample: rng.gauss(0.2 if sample % 20 == 0 else 0.03, 0.012))
    set_gene(case, 2, lambda sample: rng.gammavariate(3, 0.015))
    return case


def test_one_skewed_hump_is_no_switch(tmp_path, scores):
    result = infer(scores, tmp_path, "--steady")
    assert [gene["call"] for gene in result.genes] == ["called", "called", "no switch"]
    assert column(result, 1) == [sample % 20 == 0 for sample in range(600)]


@pytest.mark.parametrize("method", ["rules", "entropy", "threshold"])
def test_a_threshold_changes_one_gene_alone(tmp_path, scores, method):
    options = ["--steady", "--method", method]
    before = infer(scores, tmp_path, *options)
    after = infer(scores, tmp_path, *options, "--threshold=g0=9", "--threshold", "g0=0.07")
    assert column(after, 0) == [row[0] > 0.07 for row in scores.values]
    assert after.genes[0]["boundary"] == 0.07
    assert [column(after, g) for g in (1, 2)] == [column(before, g) for g in (1, 2)]


def test_a_bad_threshold_is_refused(tmp_path, scores):
    command = ["infer", *save(scores, tmp_path), "--threshold"]
    assert "g7 has a threshold" in noisystate.error(*command, "g7=1")
    assert "must be a number" in noisystate.error(*command, "g0=nan")
    assert "a gene and a number" in noisystate.error(*command, "g0", status=2)


@pytest.mark.parametrize("seed", [1, 2])
def test_exact_gradual_values_are_cut_half_way(tmp_path, seed):
    result = infer(relax(seed, [0.5 * t for t in range(16)], 0), tmp_path)
    assert (result.scale, result.levels) == ("as given", "shared")
    assert result.error < 0.7


@pytest.mark.parametrize("seed", [1, 2])
def test_noisy_series_at_uneven_times(tmp_path, seed):
    case = relax(seed, [0.5, 1, 1.5, 2, 4, 8, 16], 0.35)
    result = infer(case, tmp_path)
    assert (result.relation, result.shares_evidence) == ("consecutive", True)
    assert result.error < infer(case, tmp_path, "--method=threshold").error / 4
    assert result.sure_and_wrong <= 0.015 * result.sure


def test_short_series_with_baselines_of_their_own_are_calibrated(tmp_path):
    sure = wrong = 0
    for seed in range(12):
        case = simulate(seed, genes=12, count=3, length=8)
        baselines = [case.rng.gauss(8, 1.3) for _ in range(12)]
        case.values = [
            [2 ** case.rng.gauss(b + 2 * s, 0.8) for b, s in zip(baselines, row, strict=True)]
            for row in case.truth
        ]
        result = infer(case, tmp_path)
        sure, wrong = sure + result.sure, wrong + result.sure_and_wrong
    assert sure > 1000
    assert wrong <= 0.015 * sure


@pytest.mark.parametrize(("count", "length"), [(1, 8), (1, 12), (2, 8), (2, 12)])
def test_very_short_noisy_series_are_calibrated(tmp_path, count, length):
    sure = wrong = 0
    for seed in range(30):
        case = simulate(seed, genes=10, count=count, length=length)
        baselines = [case.rng.gauss(8, 1.5) for _ in range(10)]
        transform(case, lambda x, g, baselines=baselines: x + baselines[g])
        result = infer(case, tmp_path)
        sure, wrong = sure + result.sure, wrong + result.sure_and_wrong
    assert sure > 100 or count * length < 24
    assert wrong <= 0.015 * sure
