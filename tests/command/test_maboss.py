"""MaBoSS's configurations, discrete time, and rates that mean "at once"."""

import itertools
import math
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from support import asyncbool, write_model

RACE = "node a { rate_up = b ? 0 : $k; }\nnode b { rate_up = !a; }\n"


def save(folder: Path, model: str, config: str = "", config_name: str = "m.cfg") -> Path:
    (folder / config_name).write_text(config)
    (folder / "m.bnd").write_text(model)
    return folder / "m.bnd"


def outcome(*arguments: object) -> dict[str, float]:
    rows = asyncbool.json("analyze", *arguments)["attractors"]
    return {row["pattern"]: row["probability"] for row in rows if row["probability"] > 0}


def course(model: Path, times: list[float], *options: str) -> tuple[np.ndarray, float]:
    result = asyncbool.json("course", model, "--at", ",".join(map(str, times)), *options)
    return np.array([row["variables"] for row in result["course"]]), result["error_bound"]


def test_a_configuration_named_after_the_whole_file(tmp_path: Path) -> None:
    model = save(tmp_path, RACE, "$k = 3; a.istate = 0; b.istate = 0;", "m.bnd.cfg")
    assert outcome(model)["10"] == pytest.approx(0.75)
    (tmp_path / "m.cfg").write_text("$k = 1;")
    assert "not " + str(tmp_path / "m.bnd.cfg") in asyncbool.run("info", model).stderr


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("$k = $k * 3;", {"10": 0.45, "01": 0.05, "11": 0.5}),
        ("b.istate = 0;", {"10": 0.875, "01": 0.125}),
        ("b.istate = 0; a.istate = 0; b.istate = 1;", {"01": 1}),
        ("[b, a].istate = 1 [0, 1];", {"10": 1}),
    ],
)
def test_a_later_configuration_overrides(
    tmp_path: Path, later: str, expected: dict[str, float]
) -> None:
    model = save(tmp_path, RACE, "$k = 3; [a, b].istate = 1 [0, 0], 1 [1, 1];")
    (tmp_path / "later.cfg").write_text(later)
    configs = ["--config", tmp_path / "m.cfg", "--config", tmp_path / "later.cfg"]
    assert outcome(model, *configs) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("k = 0;", ["line 2", "$k"]),
        ("a = 0;", ["line 2", "a.istate"]),
        ("discret_time = 1;", ["line 2", "discrete_time"]),
        ("discrete_time = 1; time_tick = 0;", ["time_tick is 0"]),
    ],
)
def test_a_faulty_setting_is_refused(tmp_path: Path, line: str, words: list[str]) -> None:
    message = asyncbool.error("info", save(tmp_path, RACE, f"$k = 1;\n{line}"))
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    "text",
    [
        "a;0,5",
        "name;weight;note\na;0,5;from Table 2, k=3\nb;1;",
        "a\t0,5\t2019 paper",
        'a,0.5,"slow, see ref. 3"',
        'a,"0,5"',
        "a 0.5 slow",
        "Table 1 of weights\na = 0,5",
        "a=5,0e-1,b=1",
        "Note;Weight;Year;Gene\nref #2;0,5;2019;a",
        '"","name","weight"\n"1","a",0.5',
        'b,1,"two\nlines"\na,0.5,5" gel',
        "a/up;5,0E-01;x",
    ],
)
def test_weight_files_as_people_save_them(tmp_path: Path, text: str) -> None:
    (tmp_path / "w.csv").write_text(text)
    options = ["--start", "00", "--weight-file", tmp_path / "w.csv"]
    assert outcome(save(tmp_path, RACE, "$k = 1;"), *options)["10"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("text", ["a,1,5", "a\t1,500", "a = 1,500", "a;2;3", "x;2;note\nb;1"])
def test_a_doubtful_weight_is_refused(tmp_path: Path, text: str) -> None:
    (tmp_path / "w.csv").write_text(text)
    model = save(tmp_path, RACE, "$k = 1;")
    assert "line 1" in asyncbool.error("analyze", model, "--weight-file", tmp_path / "w.csv")


def test_what_is_written_suits_pymaboss(tmp_path: Path) -> None:
    start = "a.istate = 1; [b].istate = 1 [0], 2 [1], 1 [0]; $k = 1;"
    config = asyncbool.text("convert", save(tmp_path, RACE, start), "--to", "cfg")
    assert "[a].istate = 1 [1], 0 [0];\n[b].istate = 0.5 [0], 0.5 [1];" in config

    model = write_model(tmp_path, {"_x": "!2y", "2y": "_x"})
    lines = asyncbool.text("convert", model, "--to", "maboss").splitlines()
    assert [line.split()[1] for line in lines if line.startswith("node")] == ["n_x", "n2y"]


def test_instant_flips_race_by_their_rates(tmp_path: Path) -> None:
    model = (
        "node a { rate_up = b | c ? 0 : 1.5e308; }\nnode b { rate_up = a | c ? 0 : 1.5e308 / 3; }\n"
        "node c { rate_up = a | b ? 0 : 1e99; }\nnode d { rate_up = a ? 1e120 : 0; }\n"
    )
    path = save(tmp_path, model, "[a, b, c, d].istate = 1 [0, 0, 0, 0];")
    assert outcome(path) == pytest.approx({"1001": 0.75, "0100": 0.25})
    assert outcome(path, "--weight", "b=3") == pytest.approx({"1001": 0.5, "0100": 0.5})
    assert outcome(path, "--fix", "a=0") == {"0100": pytest.approx(1)}
    assert asyncbool.json("times", path)["expected_time"] == 0
    assert asyncbool.json("times", path, "--chain", "components")["expected_time"] == 0
    rows = asyncbool.json("sensitivity", path, "1001")["sensitivities"]
    assert {row["variable"]: row["up"] for row in rows}["a"] == pytest.approx(0.75 * 0.25)


@pytest.mark.parametrize("rate", ["1E+100", "1e300", "1.7976931348623157E+308/1"])
def test_each_published_spelling_of_at_once_has_a_course(tmp_path: Path, rate: str) -> None:
    model = f"node a {{ rate_down = $Low ? @max_rate : 0; max_rate = {rate}; }}\n"
    path = save(tmp_path, model + "node b { rate_up = !a; }", "$Low=1; a.istate=1; b.istate=0;")
    assert course(path, [1])[0][0] == pytest.approx([0, 1 - math.exp(-1)], abs=1e-6)


def test_a_screen_that_version_0_1_saved_is_resumed(tmp_path: Path) -> None:
    """Its rate of 1e100 was an ordinary one then."""
    saved = (Path(__file__).parent / "screen-0.1.0.tsv").read_text()
    (tmp_path / "rows").write_text(saved)
    model = "node a { rate_down = 1e100; }\nnode b { rate_up = !a; rate_down = 3; }"
    job = ["screen", save(tmp_path, model), "--phenotype=on=b", "--targets=a"]
    rows = asyncbool.json(*job, "--resume", tmp_path / "rows")["rows"]
    assert sorted(row["probability"] for row in rows) == pytest.approx([0, 0.25, 0.25])
    assert (tmp_path / "rows").read_text() == saved


def test_a_mutant_keeps_its_wiring_and_rules(tmp_path: Path) -> None:
    model = "node a { rate_up = 0; rate_down = 1E308 / 2; }\nnode b { logic = !b; }\n"
    path = save(tmp_path, model)
    wires = asyncbool.json("info", path)["interactions"]
    assert [(wire["source"], wire["target"]) for wire in wires] == [("b", "b")]
    done = asyncbool.run("convert", path, "--to", "bnet")
    assert done.stdout.splitlines()[1:] == ["a, 0", "b, !b"]
    assert "at once" in done.stderr


def test_a_course_of_endless_instant_flips_is_refused(tmp_path: Path) -> None:
    path = save(tmp_path, "node a { rate_up = 3e300; rate_down = 1e300; }")
    assert "no time passes" in asyncbool.error("course", path)
    assert asyncbool.json("activity", path)["overall"][0]["variables"] == pytest.approx([0.75])


@pytest.mark.parametrize(("rate", "cause"), [("1e300", "no time passes"), ("1e12", "takes over")])
@pytest.mark.parametrize("chance", [0.5, 2e-4])
def test_a_sampled_course_gives_up_an_endless_loop(
    tmp_path: Path, rate: str, cause: str, chance: float
) -> None:
    model = f"node i {{}}\nnode a {{ rate_up = i ? {rate} : 0; rate_down = i ? {rate} : 0; }}"
    path = save(tmp_path, model, f"[i].istate = {chance} [1], {1 - chance} [0];")
    assert cause in asyncbool.error("course", path, "--at=1", "--engine=sampling", "--effort=0.01")


def test_a_sampled_course_allows_any_number_of_instant_flips_between_waits(tmp_path: Path) -> None:
    model = "node a { logic = !a; }\nnode b { rate_up = a * 1e300; rate_down = !a * 1e300; }"
    options = "--engine=sampling", "--effort=0.01", "--tolerance=0.1"
    values, bound = course(save(tmp_path, model), [1000], *options)
    assert values[0][0] == values[0][1] == pytest.approx(0.5, abs=2 * bound)


@pytest.mark.parametrize("command", ["matrix -o -", "fundamental", "times --each"])
def test_a_list_of_all_states_says_that_the_start_is_unused(tmp_path: Path, command: str) -> None:
    name, *options = command.split()
    job = [name, save(tmp_path, RACE, "$k = 1; a.istate = 1;"), *options]
    assert "cannot reach" in asyncbool.run(*job).stderr
    for scope in "--engine=reached", "--start=00":
        assert "cannot reach" not in asyncbool.run(*job, scope).stderr


def test_in_discrete_time_every_variable_takes_ticks(tmp_path: Path) -> None:
    """The share of a depends on b, which it does not read, since b flips only while a is on."""
    model = "node a { rate_up = 1; rate_down = 1; }\nnode b { rate_up = 2 * a; rate_down = 2 * a; }"
    path = save(tmp_path, model, "DISCRETE_TIME = TRUE;")
    assert asyncbool.json("info", path)["time_tick"] == 0.5
    assert "discrete time is lost" in asyncbool.run("convert", path, "--to", "sbml").stderr
    command = ["screen", path, "--phenotype", "on=a", "--targets", "b"]
    resume = ["--resume", tmp_path / "rows"]
    shares = [row["probability"] for row in asyncbool.json(*command, *resume)["rows"]]
    assert shares == pytest.approx([0.75, 0.5, 0.5])
    (tmp_path / "m.cfg").write_text("discrete_time = 0;")
    assert "model" in asyncbool.error(*command, *resume)


@dataclass
class Process:
    """A random model, and its process as dense matrices."""

    path: Path
    bits: np.ndarray  # a row for each state
    jumps: np.ndarray  # the chance of each flip; a fixed point stays
    waits: np.ndarray  # the mean time in each state
    moving: np.ndarray
    tick: float

    def limit(self) -> np.ndarray:
        """The long-run share of the flips in each state, from each."""
        power = (np.eye(len(self.jumps)) + self.jumps) / 2
        for _ in range(30):
            power = power @ power
            power /= power.sum(axis=1, keepdims=True)
        return power

    def at(self, time: float) -> np.ndarray:
        size = len(self.jumps)
        start = np.full(size, 1 / size)
        if self.tick or time == 0:
            flips = round(time / self.tick - 0.49) if time else 0
            return start @ np.linalg.matrix_power(self.jumps, flips) @ self.bits
        instant = self.waits == 0
        settle = np.linalg.inv(np.eye(size) - instant[:, None] * self.jumps) * ~instant
        rates = np.divide(self.moving, self.waits, out=np.zeros(size), where=~instant)
        small = rates[:, None] * (self.jumps @ settle - np.eye(size)) * time / 2**10
        step = sum(np.linalg.matrix_power(small, k) / math.factorial(k) for k in range(10))
        return start @ settle @ np.linalg.matrix_power(step, 2**10) @ self.bits


def make_process(folder: Path, seed: int) -> Process:
    """Even seeds are in discrete time. Flips at once only ever go down, so that they end."""
    draw, width = random.Random(seed), 4 if seed % 3 == 0 else 7
    bits = np.array(list(itertools.product([0, 1], repeat=width)))
    rates, lines = np.zeros((len(bits), len(bits))), []
    for v in range(width):
        a, b, c, d = (draw.randrange(width) for _ in range(4))
        up, slow = draw.choice([0.5, 1, 4]), draw.choice([1, 3])
        fast = draw.choice([2, 1e300, 3e300]) if v else 2e300
        lines.append(
            f"node v{v} {{ logic = (v{a} ^ v{b}) | !v{c} & !v{d}; rate_up = @logic ? {up} : 0;"
            f" rate_down = @logic ? 0 : (v{d} ? {fast} : {slow}); }}"
        )
        for i, x in enumerate(bits):
            if x[v] != (x[a] != x[b] or not (x[c] or x[d])):
                rates[i, i ^ 1 << width - 1 - v] = (fast if x[d] else slow) if x[v] else up
    instant = (rates >= 1e100).any(axis=1)
    rates[instant] *= rates[instant] > 1e100
    moving, tick = rates.any(axis=1), 0 if seed % 2 else 0.1
    rates += np.diag(~moving)
    waits = np.full(len(bits), tick) if tick else ~instant / rates.sum(axis=1)
    path = save(folder, "\n".join(lines), f"discrete_time = {tick}; time_tick = 0.1;")
    return Process(path, bits, rates / rates.sum(axis=1, keepdims=True), waits, moving, tick)


@pytest.fixture(params=range(12))
def process(request: pytest.FixtureRequest, tmp_path: Path) -> Process:
    return make_process(tmp_path, request.param)


@pytest.mark.parametrize("engine", ["explicit", "reached", "sampling"])
def test_courses(process: Process, engine: str) -> None:
    sampled = engine == "sampling"
    times = [0, 0.05, 0.3, 1, 2.5] + ([] if sampled else [30])
    values, bound = course(process.path, times, "--engine", engine, *["--tolerance=0.02"] * sampled)
    expected = np.array([process.at(time) for time in times])
    assert np.abs(values - expected).max() <= (2 * bound if sampled else bound + 1e-10)


def test_long_run_shares(process: Process) -> None:
    times = process.limit() * process.waits
    recurrent = process.limit().diagonal() > 1e-12
    entered = process.limit().mean(axis=0) * recurrent
    expected = entered @ (times / times.sum(axis=1, keepdims=True)) @ process.bits
    found = asyncbool.json("activity", process.path)["overall"][0]["variables"]
    assert found == pytest.approx(expected, abs=1e-6)

    command = ["analyze", process.path, "--phenotype", "on=v1"]
    assert asyncbool.json(*command)["phenotypes"][0]["probability"] == pytest.approx(
        expected[1], abs=1e-6
    )
    sampled = asyncbool.json(*command, "--engine=sampling", "--tolerance=0.02")["phenotypes"][0]
    assert sampled["upper"] - sampled["lower"] < 0.1
    assert sampled["probability"] == pytest.approx(expected[1], abs=0.04)
    screened = asyncbool.json("screen", *command[1:], "--targets", "v0")["rows"][0]
    assert screened["probability"] == pytest.approx(expected[1], abs=1e-6)


def test_times(process: Process) -> None:
    transient = process.limit().diagonal() < 1e-12
    inner = np.eye(len(transient)) - transient[:, None] * process.jumps
    found = asyncbool.json("times", process.path)
    assert found["expected_steps"] == pytest.approx(np.linalg.solve(inner, transient).mean())
    expected = np.linalg.solve(inner, transient * process.waits).mean()
    assert found["expected_time"] == pytest.approx(expected)
    parts = [row["probability"] * row["time"] for row in found["attractors"]]
    assert sum(parts) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["copy.bnd", "copy.absnap"])
def test_a_copy_is_the_same_process(process: Process, name: str) -> None:
    copy = process.path.with_name(name)
    asyncbool.run("convert", process.path, copy)
    values, bound = course(copy, [0.3, 2])
    assert np.abs(values - [process.at(0.3), process.at(2)]).max() <= bound + 1e-10


@pytest.mark.parametrize("length", [499, 500, 501, 1000, 1001, 6000])
def test_long_chains_are_written_in_groups(tmp_path: Path, length: int) -> None:
    """MaBoSS cannot read 5,000 operands in a row."""
    chain = " | ".join(f"x{i} & !y" for i in range(length))
    model = write_model(tmp_path, {"a": chain, "b": f"a & ({chain})"})
    asyncbool.run("convert", model, tmp_path / "copy.bnd")
    text = (tmp_path / "copy.bnd").read_text()
    counts = [0]
    for letter in text.partition("node x")[0]:
        counts[-1] += letter == "|"
        assert counts[-1] < 600
        counts = {"(": [*counts, 0], ")": counts[:-1], ";": [0]}.get(letter, counts)
    rules = [asyncbool.text("convert", path) for path in (model, tmp_path / "copy.bnd")]
    assert rules[0] == rules[1]


def test_endless_instant_flips_hold_up_a_screen_too(tmp_path: Path) -> None:
    model = "node a { rate_up = 1e300; rate_down = 1e300; }\nnode b { logic = 1; }\nnode c { }"
    command = [save(tmp_path, model), "--phenotype", "on=b"]
    whole = asyncbool.json("analyze", *command)["phenotypes"][0]
    screened = asyncbool.json("screen", *command, "--targets", "c")["rows"][0]
    assert (whole["probability"], screened["probability"]) == pytest.approx((0.5, 0.5))


@pytest.mark.parametrize("engine", ["explicit", "sampling"])
def test_a_course_follows_a_cycle_of_instant_flips_to_its_exit(tmp_path: Path, engine: str) -> None:
    model = "node a { rate_up = b ? 0 : 1e300; rate_down = @rate_up; }\nnode b { rate_up = 1e300; }"
    path = save(tmp_path, model, "a.istate = 0; b.istate = 0;")
    values, bound = course(path, [0, 1e-6], "--engine", engine)
    assert np.abs(values - [[0, 0], [1 / 3, 1]]).max() <= 2 * bound
