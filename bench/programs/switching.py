"""Time series and steady states of Boolean networks that switch sharply, measured with noise.

The first scenarios are those of Karlebach (2013), and the others each break one assumption.
The figures in doc/performance.md depend on the order of the random draws.
"""

import importlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

np = importlib.import_module("numpy")

Array = Any
Random = Any  # numpy.random.RandomState, whose stream is the same in every version
Wiring = list[list[int]]

NOISE = 1.1  # the standard deviation, where off is -1 and on is 1
# The cell cycle of Li and others (2004). A gene that does not decay keeps its state at a tie.
YEAST = """
    Cln3
    MBF +Cln3 -Clb12 =MBF
    SBF +Cln3 -Clb12 =SBF
    Cln12 +SBF
    Cdh1 +Cdc20 -Cln12 -Clb56 -Clb12 =Cdh1
    Swi5 +Cdc20 +Mcm1 -Clb12
    Cdc20 +Clb12 +Mcm1
    Clb56 +MBF -Cdc20 -Sic1 =Clb56
    Sic1 +Swi5 +Cdc20 -Cln12 -Clb56 -Clb12 =Sic1
    Clb12 +Clb56 +Mcm1 -Cdh1 -Cdc20 -Sic1 =Clb12
    Mcm1 +Clb56 +Clb12
"""
VOTES = {"+": 2, "-": -2, "=": 1}


@dataclass
class Network:
    wiring: Wiring
    tables: list[Array]  # a gene's first regulator is the lowest bit of the row

    def successors(self, states: Array) -> Array:
        following = np.empty_like(states)
        for gene, (regulators, table) in enumerate(zip(self.wiring, self.tables, strict=True)):
            rows = sum(states[..., r] << bit for bit, r in enumerate(regulators))
            following[..., gene] = table[rows]
        return following

    def run(self, rng: Random, series: int, length: int, lag: float = 0, slip: float = 0) -> Array:
        """From random states. A gene keeps its state with chance `lag`, and errs with `slip`."""
        truth = np.empty((series, length, len(self.wiring)), int)
        truth[:, 0] = rng.randint(2, size=truth[:, 0].shape)
        for t in range(1, length):
            before, now = truth[:, t - 1], truth[:, t]
            now[:] = self.successors(before)
            if lag:
                np.copyto(now, before, where=rng.random_sample(now.shape) >= 1 - lag)
            if slip:
                now ^= rng.random_sample(now.shape) < slip
        return truth


@dataclass
class Case:
    genes: list[str]
    wiring: Wiring  # as the solver is told it, which may be wrong
    truth: Array  # series by time by gene
    data: Array = None

    def without_self_edges(self) -> "Case":
        wiring = [[r for r in each if r != gene] for gene, each in enumerate(self.wiring)]
        return replace(self, wiring=wiring)


def tabulate(width: int, rule: Callable[[Sequence[int]], bool]) -> Array:
    return np.array([rule(bits[::-1]) for bits in itertools.product((0, 1), repeat=width)], int)


def ring(rng: Random, xor: bool, told_of_a: Sequence[int] = (1, 4), slip: float = 0) -> Case:
    """Five genes that each take the exclusive or, or else the NOR, of their neighbours."""
    wiring = [[1, 4], [0, 2], [1, 3], [2, 4], [0, 3]]
    network = Network(wiring, [tabulate(2, lambda bits: sum(bits) == xor)] * 5)
    return Case(list("ABCDE"), [list(told_of_a), *wiring[1:]], network.run(rng, 1, 400, slip=slip))


def yeast(_: Random) -> Case:
    """Cln3 sets off a new cycle whenever the cell has come to rest."""
    lines = [line.split() for line in YEAST.strip().splitlines()]
    genes = [line[0] for line in lines]

    def wins(edges: list[str], bits: Sequence[int]) -> bool:
        return sum(VOTES[edge[0]] * bit for edge, bit in zip(edges, bits, strict=True)) > 0

    network = Network(
        [[genes.index(edge[1:]) for edge in line[1:]] for line in lines],
        [tabulate(len(line) - 1, partial(wins, line[1:])) for line in lines],
    )
    cycle = [np.isin(genes, ["Cln3", "Cdh1", "Sic1"]).astype(int)]
    while not np.array_equal(following := network.successors(cycle[-1]), cycle[-1]):
        cycle.append(following)
    return Case(genes, network.wiring, np.resize(cycle, (1, 400, len(genes))))


def life(rng: Random) -> Case:
    """Conway's game on 7 by 7 squares, from a board that survives and goes through 20 states."""
    squares = np.array(list(np.ndindex(7, 7)))
    wiring = [
        [*np.flatnonzero(abs(squares - square).max(axis=1) == 1).tolist(), gene]
        for gene, square in enumerate(squares)
    ]
    tables = [tabulate(len(each), lambda bits: 3 in (sum(bits), sum(bits[:-1]))) for each in wiring]
    boards = (Network(wiring, tables).run(rng, 1, 100) for _ in itertools.count())
    truth = next(b for b in boards if b[0, -1].any() and len(set(map(tuple, b[0]))) >= 20)
    return Case([f"r{row}c{column}" for row, column in squares], wiring, truth)


def random_table(rng: Random, width: int) -> Array:
    """One that depends on every regulator."""
    tables = (rng.randint(2, size=2**width) for _ in itertools.count())
    return next(
        table
        for table in tables
        if all(np.diff(table.reshape([2] * width), axis=axis).any() for axis in range(width))
    )


def choose(rng: Random, count: int, below: int, but: int = -1) -> list[int]:
    pool = np.arange(below)
    return sorted(map(int, rng.permutation(pool[pool != but])[:count]))


def numbered(wiring: Wiring, truth: Array) -> Case:
    return Case([f"g{gene}" for gene in range(len(wiring))], wiring, truth)


def random_case(
    rng: Random, genes: int = 50, width: int = 2, series: int = 40, length: int = 10, **errs: float
) -> Case:
    wiring = [choose(rng, width, genes, but=gene) for gene in range(genes)]
    network = Network(wiring, [random_table(rng, width) for _ in wiring])
    return numbered(wiring, network.run(rng, series, length, **errs))


def rewired(rng: Random) -> Case:
    """One gene in five has a wrong regulator in place of a right one."""
    case = random_case(rng)
    for gene in choose(rng, 10, 50):
        regulators = case.wiring[gene]
        wrong = rng.choice([other for other in range(50) if other not in (gene, *regulators)])
        regulators[rng.randint(2)] = int(wrong)
    return case


def steady(rng: Random, feedback: bool) -> Case:
    """400 fixed points of 10 inputs and 40 other genes."""
    inputs, others = range(10), range(10, 50)
    while True:
        wiring = [choose(rng, 2, 50 if feedback else gene, but=gene) for gene in others]
        network = Network(
            [[gene] for gene in inputs] + wiring,
            [np.arange(2) for _ in inputs] + [random_table(rng, 2) for _ in others],
        )
        ends = network.run(rng, 1600, 60)[:, -1:]
        ends = ends[(network.successors(ends) == ends).all(axis=(1, 2))]
        if len(ends) >= 400:
            return numbered(network.wiring, ends[:400]).without_self_edges()


NETWORKS: dict[str, Callable[[Random], Case]] = {
    "xor": partial(ring, xor=True),
    "xor_wrong": partial(ring, xor=True, told_of_a=[1, 2, 4]),
    "xor_flip": partial(ring, xor=True, slip=0.02),
    "nor_wrong": partial(ring, xor=False, told_of_a=[1, 2]),
    **dict.fromkeys(["nor", "nor*0.7+9"], partial(ring, xor=False)),
    "yeast": yeast,
    "yeast_noself": lambda rng: yeast(rng).without_self_edges(),
    "life_self": life,
    "life": lambda rng: life(rng).without_self_edges(),
    **dict.fromkeys(["rand50", "rand50+1", "scaled", "missing", "heavy"], random_case),
    **dict.fromkeys(["independent", "counts"], random_case),
    "rand200": partial(random_case, genes=200, width=3),
    "small": partial(random_case, genes=20, series=4, length=15),
    "flip": partial(random_case, slip=0.05),
    "async": partial(random_case, lag=0.5),
    "rewired": rewired,
    "steady": partial(steady, feedback=True),
    "steady_dag": partial(steady, feedback=False),
}


def measure(name: str, rng: Random, truth: Array) -> Array:
    shape = truth.shape
    noise = rng.standard_t(3, shape) / 3**0.5 if name == "heavy" else rng.standard_normal(shape)
    data = 2.0 * truth - 1 + NOISE * noise
    if name == "scaled":
        data *= 2 ** rng.uniform(-2, 2, shape[-1])
        data += rng.uniform(4, 12, shape[-1])
    elif name == "missing":
        data[rng.random_sample(shape) < 0.1] = np.nan
    return data.round(6)


def generate(name: str, seed: int) -> Case:
    """A name is one of NETWORKS, or GENESxROWS for a random network of that size."""
    rng, later = np.random.RandomState(seed), np.random.RandomState([seed, 1])
    if name in NETWORKS:
        case = NETWORKS[name](rng)
    else:
        genes, rows = map(int, name.split("x"))
        case = random_case(rng, genes, 3, rows // 10)
    case.data = measure(name, rng, case.truth)
    if name == "rand50+1":
        case.data += 1
    elif name == "nor*0.7+9":
        case.data = case.data * 0.7 + 9
    elif name == "independent":
        case.truth = later.randint(2, size=case.truth.shape)
        case.data = measure(name, later, case.truth)
    elif name == "counts":
        case.data = later.poisson(2 ** (case.data + later.uniform(2, 8, len(case.genes)))) * 1.0
    return case
