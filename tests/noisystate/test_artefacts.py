"""Codes for missing values, library sizes and linear scales, against simulated truth."""

import math

import pytest
from simulation import cells, infer, poisson, save, transform
from support import noisystate

AMOUNTS = {
    "counts": lambda state, g, depth, rng: poisson(rng, depth * (0.03 + 3 * state)),
    "log1p": lambda state, g, depth, rng: math.log1p(poisson(rng, depth * 3 * state) / depth),
    "intensities": lambda state, g, depth, rng: 2 ** rng.gauss(7 + 3 * state, 0.6),
    "logarithms": lambda state, g, depth, rng: rng.gauss(7 + 3 * state, 0.6),
}


def warnings(case, folder, *options):
    return noisystate.run("infer", *save(case, folder), "--steady", *options).stderr


@pytest.mark.parametrize("code", [-1, -999])
@pytest.mark.parametrize("kind", AMOUNTS)
def test_a_negative_code_is_a_missing_value(tmp_path, kind, code):
    case = cells(1, AMOUNTS[kind], count=100)
    case.values[6][2] = case.values[50][0] = math.nan
    clean = infer(case, tmp_path)
    case.values[6][2] = case.values[50][0] = code
    assert infer(case, tmp_path) == clean
    assert f"g2 is {code} in sample 7" in warnings(case, tmp_path)


def test_a_value_just_below_the_zeros_is_one_of_them(tmp_path):
    case = cells(2, AMOUNTS["log1p"], count=100)
    case.values[6][2] = 0
    clean = infer(case, tmp_path)
    case.values[6][2] = -0.003
    assert infer(case, tmp_path) == clean


def test_a_distant_code_among_log_ratios_is_a_missing_value(tmp_path):
    case = cells(1, lambda state, g, depth, rng: rng.gauss(2 * state - 1, 0.4), count=100)
    case.values[6][2] = case.values[50][0] = math.nan
    clean = infer(case, tmp_path)
    case.values[6][2] = case.values[50][0] = -999
    assert infer(case, tmp_path) == clean
    assert "-999 lies far below" in warnings(case, tmp_path)


def test_what_a_subtracted_background_leaves_is_no_code(tmp_path):
    case = cells(2, lambda state, g, depth, rng: round(rng.gauss(40 + 900 * state, 20)), count=100)
    assert "were taken for 0" in warnings(case, tmp_path)


def test_falls_among_unchanged_ratios_are_kept(tmp_path):
    def measure(state, gene, depth, rng):
        return rng.gauss(3, 0.5) if state else rng.gauss(-2, 0.3) * (rng.random() < 0.05)

    assert "negative" not in warnings(cells(2, measure, count=100), tmp_path)


def test_a_frequent_code_may_mean_no_expression(tmp_path):
    case = cells(3, lambda state, g, depth, rng: rng.gauss(9, 1) if state else -1, count=40)
    assert "write NA if that stands for" in noisystate.error("infer", *save(case, tmp_path))


@pytest.mark.parametrize(
    "measure",
    [
        lambda state, g, depth, rng: 2 * state - 1,
        lambda state, g, depth, rng: state or -(rng.random() < 0.5),
        lambda state, g, depth, rng: math.log2(poisson(rng, 0.3 + 30 * state) + 0.5),
        lambda state, g, depth, rng: round(rng.gauss(6 * state - 3, 1)),
    ],
)
def test_negative_values_with_a_meaning_are_kept(tmp_path, measure):
    case = cells(4, measure, count=100)
    assert "negative" not in warnings(case, tmp_path)


def bulk(seed, genes, count, scale, spread=0.7):
    """A third of the genes switch by a factor of 8, and each sample has a library size."""
    case = cells(seed, lambda state, g, depth, rng: 0, genes, count)
    bases = [case.rng.uniform(7, 11) for _ in range(genes)]
    for truth, values in zip(case.truth, case.values, strict=True):
        size = case.rng.gauss(0, spread)
        truth[:] = [g % 3 == 0 and case.rng.random() < 0.5 for g in range(genes)]
        values[:] = [
            case.rng.gauss(b + 3 * s + size, 0.3) for b, s in zip(bases, truth, strict=True)
        ]
    transform(case, lambda x, g: scale(x))
    return case


@pytest.mark.parametrize("scale", [lambda x: round(2**x), float], ids=["counts", "logarithms"])
@pytest.mark.parametrize(("genes", "count"), [(12, 200), (24, 30), (90, 24)])
def test_library_size_is_no_switch(tmp_path, genes, count, scale):
    case = bulk(5, genes, count, scale)
    result = infer(case, tmp_path, "--steady")
    assert all(gene["call"] == "called" for gene in result.genes[::3])
    assert sum(gene["call"] == "called" for gene in result.genes) <= genes / 3 + genes // 20
    assert result.error < 2
    assert "as with library size" in warnings(case, tmp_path)
    assert "library size" not in warnings(case, tmp_path, "--levels=per-gene")
    assert "library size" not in warnings(bulk(5, genes, count, scale, 0), tmp_path)


@pytest.mark.parametrize(("genes", "count"), [(10, 80), (200, 12), (60, 80)])
def test_a_list_of_genes_may_all_switch_together(tmp_path, genes, count):
    case = cells(6, lambda state, g, depth, rng: 0, genes, count)
    case.truth = [[row[0]] * genes for row in case.truth]
    case.values = [[case.rng.gauss(6 + 3 * state, 0.4) for state in row] for row in case.truth]
    assert infer(case, tmp_path, "--steady").error == 0
    assert "rise and fall together" in warnings(case, tmp_path)


@pytest.mark.parametrize("count", [24, 300])
@pytest.mark.parametrize("off", [0, 0.02])
@pytest.mark.parametrize("on", [0.05, 4])
def test_small_linear_values_are_cut_between_their_groups(tmp_path, on, off, count):
    def measure(state, gene, depth, rng):
        return on * (state or off) * rng.lognormvariate(0, 0.45)

    assert infer(cells(7, measure, count=count), tmp_path, "--steady").error < 0.5


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("off", "noise"), [(0.02, 0.7), (0.1, 0.6)])
def test_few_small_values_in_groups_that_overlap(tmp_path, off, noise, seed):
    def measure(state, gene, depth, rng):
        return 4 * (state or off) * rng.lognormvariate(0, noise)

    result = infer(cells(seed, measure, count=24), tmp_path, "--steady")
    assert result.error < 5
    assert result.sure_and_wrong == 0


def test_few_values_with_a_floor_of_noise_stay_linear(tmp_path):
    case = cells(
        1, lambda state, g, depth, rng: abs(rng.gauss(2 * state, 0.02 + 0.2 * state)), count=24
    )
    result = infer(case, tmp_path)
    assert (result.scale, result.error) == ("as given", 0)


@pytest.mark.parametrize("share", [0.5, 0.7])
def test_intensities_that_are_mostly_on_are_taken_as_logarithms(tmp_path, share):
    case = cells(8, lambda state, g, depth, rng: 0, count=200)
    case.truth = [[case.rng.random() < share for _ in row] for row in case.truth]
    case.values = [
        [2 ** case.rng.gauss(6 + g / 3 + 3 * state, 0.3) for g, state in enumerate(row)]
        for row in case.truth
    ]
    result = infer(case, tmp_path, "--steady")
    assert (result.scale, result.error) == ("logarithmic", 0)


@pytest.mark.parametrize(("fold", "most"), [(8, 1), (4, 3)])
def test_intensities_under_a_detection_limit_leave_the_levels_above_it(tmp_path, fold, most):
    def measure(state, gene, depth, rng):
        value = 2 ** rng.gauss(6.7 + gene % 4 + math.log2(fold) * state, 0.6)
        return value * (value >= 200)

    result = infer(cells(9, measure, count=200), tmp_path, "--steady")
    assert (result.measurement, result.scale) == ("continuous", "logarithmic")
    assert result.error < most
