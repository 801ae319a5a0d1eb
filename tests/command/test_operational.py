"""operational, map, decision, reveal and successor."""

import csv
import io
import itertools
import math
import random

import pytest
from support import APOPTOSIS, ROOT, SHARED, asyncbool, needs_shared, polled, write_model

OBSERVATIONS = ROOT / "examples" / "observations.csv"
SURVIVAL, DEATH, OSCILLATION = "000001010001", "000001000110", "1*0****0*110"
FIGURE_3 = {
    ("IkB", "NFkB", "-"),
    ("IkB", "NFkBnuc", "-"),
    ("NFkB", "NFkBnuc", "+"),
    ("NFkBnuc", "IkB", "+"),
    ("NFkBnuc", "A20a", "+"),
    ("NFkBnuc", "FLIP", "+"),
    ("FLIP", "T2", "-"),
}
FIGURE_4 = {("C3a", "C8a", "+"), ("C8a", "C3a", "+"), ("C3a", "IAP", "-"), ("C3a", "CARP", "-")}


def edges(result):
    return {(edge["source"], edge["target"], edge["sign"]) for edge in result["interactions"]}


def sets_of(result, variable):
    return next(row for row in result["smallest_sets"] if row["variable"] == variable)


def write_table(folder, names, rows):
    path = folder / "table.csv"
    lines = [[*names, *(f"{name}'" for name in names)], *rows]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return path


@pytest.mark.parametrize(
    "region",
    [
        ["--attractor", OSCILLATION],
        ["--attractor", "TNF=1"],
        ["--attractor", "100001000110"],
        ["--from", "100001000110"],
        ["--attractor", "C3a=1", "--fix", "TNF=1"],
        ["--attractor", "C3a=1", "--within", "TNF=1"],
    ],
)
def test_figure_3(region):
    result = asyncbool.json("operational", APOPTOSIS, *region)
    assert (result["pattern"], result["states"], result["unique"]) == (OSCILLATION, 56, True)
    assert edges(result) == FIGURE_3
    assert all(edge["necessary"] for edge in result["interactions"])
    assert result["loops"] == [
        {"variables": ["NFkBnuc", "IkB"], "sign": "-"},
        {"variables": ["NFkB", "NFkBnuc", "IkB"], "sign": "-"},
    ]


def test_figure_4():
    result = asyncbool.json("decision", APOPTOSIS, SURVIVAL, DEATH)
    (point,) = result["points"]
    assert (result["level"], point["pattern"], point["reached_states"]) == (35, "000001000100", 6)
    assert edges(result) == FIGURE_4
    (loop,) = result["loops"]
    assert (loop["variables"], loop["sign"], loop["decides"]) == (["C3a", "C8a"], "+", True)
    for region in [["--from", point["pattern"]], ["--component", point["component"]]]:
        assert edges(asyncbool.json("operational", APOPTOSIS, *region)) == FIGURE_4


def test_attractors_without_a_common_ancestor_have_no_decision():
    result = asyncbool.json("decision", APOPTOSIS, SURVIVAL, OSCILLATION)
    assert (result["level"], result["points"]) == (None, [])


def test_the_map_ends_in_the_figures():
    result = asyncbool.json("map", APOPTOSIS, "--components")
    rows = {row["pattern"]: row for row in result["by_component"]}
    assert len(result["by_component"]) == 1472
    for pattern, figure in [(OSCILLATION, FIGURE_3), ("000001000100", FIGURE_4), (DEATH, [])]:
        assert set(map(tuple, rows[pattern]["at_work"])) == {edge[:2] for edge in figure}
    assert ["C8a", "C3a"] not in rows["000001000100"]["drop_outs"]
    assert ["IKKa", "IkB"] in rows[OSCILLATION]["drop_outs"]
    lasting = {
        (row["source"], row["target"]) for row in result["interactions"] if row["attractors"]
    }
    assert lasting == {edge[:2] for edge in FIGURE_3}


def test_the_reduced_network_has_the_same_transitions(tmp_path):
    reduced = tmp_path / "reduced.bnet"
    result = asyncbool.json("operational", APOPTOSIS, "--attractor", "TNF=1", "-o", reduced)
    rules = {row["variable"]: row["rule"] for row in result["rules"]}
    assert [rules[name] for name in ["TNF", "T2", "IKKa", "IkB"]] == ["1", "!FLIP", "0", "NFkBnuc"]
    drawing = ["--graph", "transitions", "--within", "100001000110"]
    whole, less = (asyncbool.text("export", model, *drawing) for model in [APOPTOSIS, reduced])
    assert whole.count(" -> ") > 56
    assert whole == less


def test_an_output_never_replaces_the_model(tmp_path):
    model = write_model(tmp_path, {"a": "!a & b"})
    (tmp_path / "link.bnet").symlink_to(model)
    message = asyncbool.error("operational", model, "--from", "00", "-o", tmp_path / "link.bnet")
    assert "would overwrite" in message
    assert model.read_text() == "a, !a & b\n"


def test_reveal_finds_the_rules(tmp_path):
    result = asyncbool.json("reveal", OBSERVATIONS, "-o", tmp_path / "found.bnet")
    assert [row["rule"] for row in result["rules"]] == [
        "signal",
        "signal & !brake",
        "gene",
        "kinase",
    ]
    for line in OBSERVATIONS.read_text().replace(",", "").splitlines()[1:]:
        assert (
            asyncbool.json("successor", tmp_path / "found.bnet", line[:4])["successor"] == line[4:]
        )


def test_a_note_below_the_header_does_not_replace_it(tmp_path):
    values = "0,0,1,0\n0,1,1,1\n1,0,0,0\n1,1,0,1\n"
    (tmp_path / "t.csv").write_text("A,B,A',B'\nmeasured in May\n" + values)
    rules = asyncbool.json("reveal", tmp_path / "t.csv")["rules"]
    assert [row["rule"] for row in rules] == ["!A", "B"]


def test_successor():
    assert asyncbool.json("successor", APOPTOSIS, SURVIVAL)["successor"] == SURVIVAL
    assert asyncbool.json("successor", APOPTOSIS, "100001010001")["successor"] == "111000000000"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("operational --from 0101", "'0101' has 4 characters, but there are 12"),
        ("operational --from TNF=0.5", "TNF"),
        ("operational --from tnf=1", "did you mean TNF"),
        ("operational --from TNF=1 --fix TNF=0", "no state fits 'TNF=1', because TNF is fixed"),
        ("operational --component 1472", "no component 1472"),
        ("operational --component 4294967296", "no component 4294967296"),
        ("operational --attractor TNF=0", "2 attractors fit 'TNF=0'"),
        ("operational --attractor IKKa=1", "no attractor fits 'IKKa=1'"),
        ("operational --attractor T2=1", "no attractor fits 'T2=1'"),
        ("operational --attractor T2=1 --within TNF=1", "no attractor fits 'T2=1'"),
        (f"decision {DEATH} TNF=0,C3a=1", f"both are {DEATH}"),
        ("successor TNF=1", "a value for T2"),
    ],
)
def test_bad_input(arguments, message):
    command, *rest = arguments.split()
    assert message in asyncbool.error(command, APOPTOSIS, *rest)


def test_one_region_must_be_named():
    assert "--from" in asyncbool.error("operational", APOPTOSIS, status=2)
    both = ["--from", "TNF=1", "--component", 0]
    assert "choose one" in asyncbool.error("operational", APOPTOSIS, *both, status=2)


@needs_shared
def test_signs_follow_the_region():
    model = SHARED / "cases" / "r15_signs.bnet"
    whole = edges(asyncbool.json("operational", model, "--from", "****"))
    assert whole == {
        *[("up", "up", "+"), ("down", "down", "+"), ("up", "out", "+"), ("down", "out", "-")],
        *[("up", "mix", "+-"), ("down", "mix", "+-")],
    }
    half = edges(asyncbool.json("operational", model, "--from", "down=1"))
    assert half == {("up", "up", "+"), ("up", "mix", "-")}


@needs_shared
def test_an_idle_regulator_is_left_out():
    model = SHARED / "cases" / "r16_idle_regulator.bnet"
    found = edges(asyncbool.json("operational", model, "--from", "***"))
    assert found == {("rope", "bell", "+"), ("bell", "rope", "-"), ("ghost", "ghost", "+")}


@needs_shared
def test_a_rule_of_40_regulators():
    model = SHARED / "cases" / "r18_wide_rule.bnet"
    start = "0" + "1" * 30 + "1" * 10
    result = asyncbool.json("operational", model, "--from", start)
    assert edges(result) == {(f"b{i:02}", "hub", "-") for i in range(1, 11)}
    mapped = asyncbool.json("map", model, "--within", start)["interactions"]
    assert [row["source"] for row in mapped if row["components"]] == [
        f"b{i:02}" for i in range(1, 11)
    ]


def test_a_region_decides_which_regulators_act_and_how(tmp_path):
    model = write_model(tmp_path, {"x": "a ^ b | idle & !idle"})

    def into_x(region):
        found = edges(asyncbool.json("operational", model, "--from", region))
        return {source + sign for source, target, sign in found if target == "x"}

    assert into_x("****") == {"a+-", "b+-"}
    assert (into_x("b=0"), into_x("b=1")) == ({"a+"}, {"a-"})


def test_only_the_moving_regulators_of_a_wide_rule_are_at_work(tmp_path):
    rules = {f"r{i}": "0" for i in range(45)}
    model = write_model(tmp_path, rules | {"any": " | ".join(rules)})
    start, moving = "1" * 4 + "0" * 41 + "1", ["r0", "r1", "r2", "r3"]
    found = edges(asyncbool.json("operational", model, "--from", start))
    assert found == {(name, "any", "+") for name in moving}
    mapped = asyncbool.json("map", model, "--within", start)["interactions"]
    assert [row["source"] for row in mapped if row["components"]] == moving


def test_the_cost_of_a_wide_rule_follows_the_region(tmp_path):
    relay = {"g0": "1"} | {f"g{i}": f"g{i - 1}" for i in range(1, 200)}
    model = write_model(tmp_path, relay | {"hub": f"maj({', '.join(relay)})"})
    result = asyncbool.json("operational", model, "--from", "0" * 201)
    assert result["states"] == 301
    assert sets_of(result, "hub")["sets"] == [["g100"]]


def test_loops_left_out_are_counted(tmp_path):
    def complete(n):
        names = [f"x{i}" for i in range(n)]
        model = write_model(tmp_path, {x: " | ".join(y for y in names if y != x) for x in names})
        return asyncbool.json("operational", model, "--from", "*" * n, "--limit", 30)

    counted = complete(8)
    total = sum(math.comb(8, k) * math.factorial(k - 1) for k in range(2, 9))
    assert [len(loop["variables"]) for loop in counted["loops"]] == [2] * 28 + [3] * 2
    assert (counted["loops_left_out"], counted["loops_all_counted"]) == (total - 30, True)
    assert not complete(15)["loops_all_counted"]


def test_sets_left_out_are_counted(tmp_path):
    """The rule is the AND of 8 signals, each of which was measured three times."""
    names = [f"s{i}_{copy}" for i in range(8) for copy in range(3)]
    states = [[int(i // 3 != off) for i in range(24)] for off in range(9)]
    table = write_table(tmp_path, names, [[*s, int(all(s)), *[0] * 23] for s in states])
    result = asyncbool.json("reveal", table, "--limit", 2)
    first = [f"s{i}_0" for i in range(8)]
    assert sets_of(result, "s0_0") == {
        "variable": "s0_0",
        "sets": [first, [*first[:7], "s7_1"]],
        "sets_left_out": 3**8 - 2,
        "search": "complete",
    }
    assert not any(edge["necessary"] for edge in result["interactions"])
    assert not result["unique"]


def test_a_search_that_is_given_up_says_so(tmp_path):
    bit = random.Random(1).getrandbits
    rows = [[bit(1) for _ in range(61)] + [0] * 59 for _ in range(300)]
    table = write_table(tmp_path, [f"g{i}" for i in range(60)], rows)
    assert "such as g0" in asyncbool.run("reveal", table).stderr
    found = sets_of(asyncbool.json("reveal", table), "g0")
    columns = [int(name[1:]) for name in found["sets"][0]]
    assert found["search"] == "unproven"
    for a, b in itertools.combinations(rows, 2):
        assert a[60] == b[60] or any(a[column] != b[column] for column in columns)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace(",", "\t"),
        lambda text: text.replace(",", "  "),
        lambda text: text.replace(",", " | "),
        lambda text: '"A title whose quote stays open\n' + text + "# A comment, below\n",
        lambda text: "A long title. " * 5000 + "\n" + text,
        lambda text: "Experiment 7, second run\n,,\n" + text.replace("\n", ",\n\n"),
        lambda text: text.replace("0", "FALSE").replace("1", "TRUE"),
        lambda text: text.replace("'", " (t+1)"),
        lambda text: text + text.splitlines()[3],
    ],
)
def test_a_table_as_people_save_it(tmp_path, change):
    path = tmp_path / "table.txt"
    path.write_bytes(change(OBSERVATIONS.read_text()).encode())
    assert asyncbool.json("reveal", path) == asyncbool.json("reveal", OBSERVATIONS)


def test_a_table_of_whole_states(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("state,next\n00,01\n01,11\n11,10\n10,00\n")
    assert edges(asyncbool.json("reveal", path)) == {("x2", "x1", "+"), ("x1", "x2", "-")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,a',b'\n0,1,1,1\n\n1,1,0,0\n0,1,1,0\n", "rows 2 and 5 contradict each other"),
        ("a,b,a',b'\n0,2,1,1\n", ":2: '2' is not 0 or 1"),
        ("a,b,a',b'\nNA,NA,NA,1\n0,0,1,1\n", ":2: 'NA' is not 0 or 1"),
        ("a,b,a',b'\n0,1,1,1\n0,,1,1\n", ":3: column 2 is empty"),
        ("a,b,a',b'\n0,1,1,1\n0,1\n", ":3: there are 2 values, but 4"),
        ("a,a',b,b'\n0,1,1,1\n", "the column 'b' should be the successor of 'a'"),
        ("a,b,b',a'\n0,1,1,1\n", "should be the successor of 'a'"),
        ("a',b',a,b\n0,1,1,1\n", "states' columns first"),
        ("a,a'\n#N/A,1\n0,1\n", ":2: '#N/A' is not"),
        ("a,b,c\n0,1,1,1\n", "3 headings"),
        ("state,next\n101,1\n", "of one length"),
        ("a,a'\n", "no rows"),
    ],
)
def test_bad_table(tmp_path, text, message):
    path = tmp_path / "table.csv"
    path.write_text(text)
    assert message in asyncbool.error("reveal", path)


def test_names_stay_text(tmp_path):
    names = ["=SUM(A1)", 'say "\\n"', "@κB"]
    path = tmp_path / "table.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [[*state, *state] for state in itertools.product([0, 1], repeat=3)]
        csv.writer(file).writerows([names * 2, *rows])
    assert asyncbool.json("reveal", path)["variables"] == names
    table = csv.DictReader(io.StringIO(asyncbool.text("reveal", path, "--csv")))
    assert [(row["source"], row["sign"]) for row in table] == [
        ("'=SUM(A1)", "+"),
        ('say "\\n"', "+"),
        ("'@κB", "+"),
    ]


def wide_rule(tmp_path, extra=""):
    rules = {f"a{i}": "1" for i in range(30)} | {f"b{i}": "0" for i in range(10)}
    hub = " & ".join(name if rule == "1" else "!" + name for name, rule in rules.items())
    return write_model(tmp_path, rules | {"m": "!m", "hub": f"(({hub}) ^ m) {extra}"})


def test_a_wide_rule_in_a_vast_region_is_not_listed(tmp_path):
    options = "--from", "hub=1", "--time-limit", 5
    found = polled.json("operational", wide_rule(tmp_path, "& a0 & !b0"), *options)
    signs = {e["source"]: e["sign"] for e in found["interactions"] if e["target"] == "hub"}
    assert len(signs) == 41
    assert (signs.pop("a0"), signs.pop("b0"), set(signs.values())) == ("+", "-", {"+-"})

    idle = wide_rule(tmp_path, "| (c & a0 & d) & (!c & a1)")
    assert "regulators of hub have" in polled.error("operational", idle, *options)


def test_reveal_gives_up_sooner_after_hopeless_searches(tmp_path):
    draw = random.Random(1)
    rows = [f"{draw.getrandbits(999):0999b},{draw.getrandbits(999):0999b}\n" for _ in range(80)]
    (tmp_path / "noise.csv").write_text("".join(rows))
    done = polled.run("reveal", tmp_path / "noise.csv", "--time-limit", 100)
    assert "given up for 999 of the variables" in done.stderr


def test_reveal_finds_three_regulators_among_many(tmp_path):
    """Parity hides each regulator until all three are known. Every seventh column is constant."""
    draw, width = random.Random(2), 150
    varying = [v for v in range(width) if v % 7]
    planted = [sorted(draw.sample(varying, 3)) for _ in range(width)]
    with (tmp_path / "table.csv").open("w") as table:
        for _ in range(120):
            state = [draw.getrandbits(1) if v % 7 else 1 for v in range(width)]
            successor = [sum(state[v] for v in regulators) % 2 for regulators in planted]
            print("".join(map(str, state)), "".join(map(str, successor)), sep=",", file=table)
    found = asyncbool.json("reveal", tmp_path / "table.csv")["smallest_sets"]
    assert [row["sets"] for row in found] == [[[f"x{v + 1}" for v in each]] for each in planted]
    assert {row["search"] for row in found} == {"complete"}
