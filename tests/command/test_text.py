"""What people read: it fits the line, goes by names, and says what the JSON says."""

import math
import random
import re

import pytest
from reading import patterns_in_text
from support import APOPTOSIS, asyncbool, polled, write_model

QUESTIONS = [
    ["analyze", "--phenotype=gene_3", "--group-by=gene_3,gene_4", "--tolerance=0.05"],
    ["attractors", "--basins", "--effort=0.01"],
    ["trap-spaces", "--kind=maximal"],
    ["info"],
    ["course", "--tolerance=0.05"],
    ["activity", "--tolerance=0.05"],
    ["times", "--tolerance=0.05"],
    ["distribution", "--steps=1", "--tolerance=0.05"],
    ["response", "--switch=gene_0=1", "--at=1,2", "--tolerance=0.05"],
    ["sensitivity", "--phenotype=gene_3", "--tolerance=0.05"],
    ["operational", "--from=gene_0=1"],
    ["screen", *(f"--phenotype=gene_{i}" for i in (3, 4, 5)), "--perturb=gene_0=1"],
]


def cascade(folder, size, seed=0):
    """Three inputs, a toggle switch and a clock, and other genes that each read two before them."""
    draw = random.Random(seed)
    rules = ["gene_0", "gene_1", "gene_2", "!gene_4", "!gene_3 | gene_1", "gene_0 & !gene_5"]
    while len(rules) < size:
        first, second = draw.sample(range(6), 2)
        rules.append(f"{draw.choice(['', '!'])}gene_{first} {draw.choice('&|')} gene_{second}")
    return write_model(folder, {f"gene_{i}": rule for i, rule in enumerate(rules)})


@pytest.mark.parametrize(("size", "width"), [(12, 40), (110, None)])
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question[0])
def test_text_fits_the_line(tmp_path, monkeypatch, question, size, width):
    monkeypatch.setenv("COLUMNS", str(width or ""))
    text = asyncbool.text(question[0], cascade(tmp_path, size), *question[1:])
    assert 20 < max(map(len, text.splitlines())) <= (width or 100)
    assert not re.search(r"[01*]{25}", text)


@pytest.mark.parametrize("seed", range(4))
def test_the_names_give_back_the_patterns(tmp_path, monkeypatch, seed):
    monkeypatch.delenv("COLUMNS", raising=False)
    command = ["attractors", cascade(tmp_path, 40 + 30 * seed, seed), *["--fix=gene_2=1"][:seed]]
    result = asyncbool.json(*command)
    shown = patterns_in_text(asyncbool.text(*command), result)
    assert shown["Attractors"] == [row["pattern"] for row in result["attractors"]]


def test_a_narrow_line_loses_no_value(monkeypatch):
    def numbers(width):
        monkeypatch.setenv("COLUMNS", str(width))
        lines = asyncbool.text("course", APOPTOSIS, "--at=1,2").splitlines()
        rows = [line.split() for line in lines if re.match(r" +[12]  ", line)]
        return [[value for row in rows if row[0] == time for value in row[1:]] for time in "12"]

    assert numbers(30) == numbers(500)
    assert len(numbers(30)[0]) == 12


def test_the_answer_comes_first_and_zeros_do_not():
    command = ["analyze", APOPTOSIS, "--start=TNF=1", "--phenotype=dying=C3a", "--group-by=TNF,T2"]
    text = asyncbool.text(*command)
    assert text.startswith("Phenotypes, in the long run")
    assert re.search(r" 1  TNF; oscillating: T2\n", text)
    assert "000001010001" not in text
    assert "2 attractors of probability 0; give --limit to see them" in text
    assert "000001010001" in asyncbool.text(*command, "--limit=0")


def test_a_large_count_is_rounded_in_a_table(tmp_path):
    model = write_model(tmp_path, {f"x{i}": f"!x{i}" for i in range(1100)})
    assert re.search(r" 1 +1\.3583e\+331\n", asyncbool.text("attractors", model))


def test_a_long_course_shows_the_outputs(tmp_path):
    rules = {f"x{i}": f"x{i + 1}" for i in range(30)} | {"x30": "1"}
    text = asyncbool.text("course", write_model(tmp_path, rules), "--at=1", "--tolerance=0.1")
    assert re.search(r"Time +x0\n", text)


@pytest.mark.parametrize("engine", ["auto", "sampling"])
def test_outputs_lead_where_nothing_else_is_asked(tmp_path, engine):
    rules = {"i": "i", "a": "!b", "b": "!a", "Death": "a & i", "Life": "b"}
    command = ["analyze", write_model(tmp_path, rules), "--engine", engine]
    groups = asyncbool.text(*command).split("\n\n")[0].splitlines()[2:]
    shown = {line.split("  ")[-1]: float(line.split()[0]) for line in groups}
    result = asyncbool.json(*command)
    of = {row["pattern"]: row["probability"] for row in result["attractors"]}
    expected = {"Life": of["00101"] + of["10101"], "Death": of["11010"], "(none on)": of["01000"]}
    assert shown == pytest.approx(expected, abs=1e-6 if result["exact"] else 5e-4)
    assert "groups" not in result


def test_one_row_that_is_left_out_is_singular(tmp_path):
    model = write_model(tmp_path, {"a": "a"})
    text = asyncbool.text("analyze", model, "--start=a=1", "--engine=explicit")
    assert "1 attractor of probability 0; give --limit to see it." in text


@pytest.mark.parametrize(("tolerance", "places"), [(0.05, 2), (0.005, 3)])
def test_a_sample_shows_the_digits_that_it_knows(tolerance, places):
    command = ["analyze", APOPTOSIS, "--engine=sampling", f"--tolerance={tolerance}"]
    shown = re.search(r"000001010001 .* (\S+) +(\S+) +(\S+)\n", asyncbool.text(*command)).groups()
    row = asyncbool.json(*command)["attractors"][1]
    scale = 10**places
    outwards = math.floor(row["lower"] * scale) / scale, math.ceil(row["upper"] * scale) / scale
    assert shown == tuple(f"{x:.{places}f}" for x in (row["probability"], *outwards))


def test_a_sample_does_not_round_away_a_rare_input(tmp_path):
    model = write_model(tmp_path, {"i": "i", "a": "!b & !i", "b": "!a & !i"})
    text = asyncbool.text("analyze", model, "--start=i=1e-9", "--engine=sampling")
    assert re.search(r" 100 .* 1e-09 +1e-09 +1e-09\n", text)


def test_a_sampled_screen_shows_a_margin_for_each_change():
    readouts = ("--phenotype=C3a", "--phenotype=NFkB", "--at=2", "--engine=sampling")
    command = ["screen", APOPTOSIS, *readouts, "--perturb=IAP=0"]
    heading, _, shown = (line.split() for line in asyncbool.text(*command).splitlines()[-3:])
    row = asyncbool.json(*command)["rows"][1]
    assert heading == ["Perturbation", "C3a", "Change", "+-", "NFkB", "Change", "+-", "State"]
    for name, (value, change, margin) in {"": shown[1:4], "NFkB_": shown[4:7]}.items():
        truth = row[f"{name}change"]
        farther = max(truth - row[f"{name}change_lower"], row[f"{name}change_upper"] - truth)
        assert (value, change) == (f"{row[f'{name}probability']:.3f}", f"{truth:.3f}")
        assert farther <= float(margin) < farther + 1e-3


def test_a_kind_is_not_taken_for_a_perturbation():
    command = ["screen", APOPTOSIS, "--phenotype=C3a", "--perturb=knock-out"]
    assert "--kind" in asyncbool.error(*command, status=2)


@pytest.mark.parametrize(("width", "named_by"), [(70, ["Source", "Target"]), (24, ["Source"])])
def test_each_panel_names_both_ends_of_an_interaction(monkeypatch, width, named_by):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = asyncbool.text("succession", APOPTOSIS, "--interactions").splitlines()
    headings = [line.split() for line in lines if line.startswith("  Source")]
    assert len(headings) > 2
    assert all(heading[: len(named_by)] == named_by for heading in headings)
    assert max(map(len, lines)) <= max(width, 40)


def test_long_trap_spaces_are_tallied(tmp_path):
    rules = {f"x{i}": f"x{i}" for i in range(5)} | {f"y{i}": "x0 & !y0" for i in range(60)}
    model = write_model(tmp_path, rules)
    text = asyncbool.text("trap-spaces", model)
    tallies = re.findall(r"^ +\d+ +(\d+) +(\d+) +(\d+)$", text, re.MULTILINE)
    listed = asyncbool.json("trap-spaces", model, "--limit=40")["trap_spaces"][:20]
    assert tallies == [tuple(str(row["pattern"].count(x)) for x in "10*") for row in listed]
    assert "12 of 32 trap spaces" in text


def test_edges_and_cycles_are_of_the_rows_shown(tmp_path):
    rules = {f"x{i}": f"x{i}" for i in range(5)} | {f"y{i}": "!y0" for i in range(60)}
    model = write_model(tmp_path, rules)
    text = asyncbool.text("succession", model)
    assert "13 of 33 nodes" in text
    assert max(map(int, re.findall(r"^ +0 +(\d+)  x0=", text, re.MULTILINE))) == 19
    text = asyncbool.text("attractors", model, "--update=synchronous")
    assert "12 of 32 attractors" in text
    assert text.count("The cycle of attractor") == 20


@pytest.mark.parametrize(
    ("question", "last_words"),
    [
        (["attractors", "--update=synchronous"], "trap-spaces --kind"),
        (["succession"], "edges"),
    ],
)
def test_text_is_whole_after_the_time_limit(tmp_path, question, last_words):
    """The ring has a cycle for each necklace, and the switches give 3^30 nodes."""
    rules = {f"x{i}": f"x{(i + 1) % 89}" for i in range(89)}
    if question == ["succession"]:
        rules = {f"{a}{i}": f"{b}{i}" for i in range(30) for a, b in ("ab", "ba")}
    model = write_model(tmp_path, rules)
    done = polled.run(question[0], model, *question[1:], "--time-limit=1", status=1)
    assert "What tells them apart" in done.stdout
    assert last_words in done.stdout
    assert "the result is partial" in done.stderr


def test_a_map_lists_each_node_that_its_edges_name(tmp_path):
    rules = {f"x{i}": f"x{i}" for i in range(5)} | {f"y{i}": "!y0" for i in range(60)}
    text = asyncbool.text("map", write_model(tmp_path, rules), "--components")
    assert len(re.findall(r"^ +\d+ +2  yes", text, re.MULTILINE)) == 32


def test_a_long_state_with_nothing_on_says_so(tmp_path):
    model = write_model(tmp_path, {f"x{i}": f"x{i}" for i in range(30)})
    text = asyncbool.text("trajectory", model, "--start", "0" * 30)
    assert re.search(r"First state +all off\n", text)


def test_long_lists_of_interactions_are_counted(tmp_path):
    command = ["succession", cascade(tmp_path, 40), "--interactions"]
    counts = re.findall(r"^ +0 +\d+  gene\S+ +(\d+)$", asyncbool.text(*command), re.MULTILINE)
    edges = asyncbool.json(*command)["edges"]
    assert list(map(int, counts)) == [len(e["drop_outs"]) for e in edges if e["source"] == 0] != []


@pytest.mark.parametrize(("inputs", "shown", "more"), [(3, 24, False), (4, 40, True)])
def test_a_screenful_of_reprogramming_is_of_rows_that_show(tmp_path, inputs, shown, more):
    model = write_model(tmp_path, {f"x{i}": f"x{i}" for i in range(inputs)})
    text = asyncbool.text("reprogram", model)
    assert len(re.findall(r"^  A\d+ +A\d+ ", text, re.MULTILINE)) == shown
    assert ("transitions; raise --limit" in text) == more


def test_a_sampled_response_says_how_to_see_the_rest(tmp_path):
    model = write_model(tmp_path, {f"x{i}": f"x{i}" for i in range(4)})
    text = asyncbool.text("response", model, "--switch=x0=1", "--at=1", "--engine=sampling")
    assert "2 of 8 attractors; raise --limit" in text
