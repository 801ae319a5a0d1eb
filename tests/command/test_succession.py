"""The succession command, its picture, and its place in map and decision."""

import csv
import json
from xml.etree import ElementTree

import pytest
from support import ROOT, SHARED, asyncbool, needs_shared, polled, published, write_model

APOPTOSIS = ROOT / "examples" / "apoptosis.bnet"
SURVIVAL, DEATH, OSCILLATION = "000001010001", "000001000110", "1*0****0*110"

# From 000, 100 and 010 this never reaches the one motif, which is 111.
AVOIDING = {"a": "!a & !b | c", "b": "!a & !b | c", "c": "a & b"}


def switches(count):
    return {f"{x}{i}": f"{y}{i}" for i in range(count) for x, y in ["ab", "ba"]}


def counts(result):
    return [result[name] for name in ("node_count", "edge_count", "leaf_count")]


def by_pattern(result, column):
    return {node["pattern"]: node[column] for node in result["nodes"]}


@pytest.fixture
def long_apoptosis(tmp_path):
    """With a chain of 60 readers, its states are too many to list."""
    path = tmp_path / "long.bnet"
    chain = "".join(f"r{i}, {f'r{i - 1}' if i else 'C3a'}\n" for i in range(60))
    path.write_text(APOPTOSIS.read_text() + chain)
    return path


def test_the_leaves_have_the_probabilities_of_the_attractors():
    result = asyncbool.json("succession", APOPTOSIS, "--probabilities")
    assert counts(result) == [6, 5, 3]
    found = by_pattern(result, "probability")
    assert [found[SURVIVAL], found[DEATH], found[OSCILLATION]] == pytest.approx(
        [0.423178071232, 0.076821928768, 0.5], abs=1e-9
    )
    (edge,) = (edge for edge in result["edges"] if len(edge["motifs"]) > 1)
    assert sorted(edge["motifs"]) == ["C3a=0,C8a=0", "IAP=1,C3a=0"]
    assert edge["probability"] == pytest.approx(2 * found[SURVIVAL])


def test_a_start_gives_the_root_and_weights_count():
    arguments = [APOPTOSIS, "--start=TNF=0,C3a=0.9", "--weight=C3a,C8a=5"]
    result = asyncbool.json("succession", *arguments)
    assert counts(result) == [3, 2, 2]
    for row in asyncbool.json("analyze", *arguments)["attractors"]:
        expected = pytest.approx(row["probability"])
        assert by_pattern(result, "probability").get(row["pattern"], 0) == expected


def test_the_start_of_the_file_gives_the_root_only_for_probabilities(tmp_path):
    model = tmp_path / "model.bnd"
    model.write_text("node signal { logic = signal; }\nnode memory { logic = memory & signal; }\n")
    model.with_suffix(".cfg").write_text("signal.istate = 1;\n")
    assert asyncbool.json("succession", model)["nodes"][0]["pattern"] == "**"
    result = asyncbool.json("succession", model, "--probabilities")
    assert by_pattern(result, "probability") == pytest.approx({"1*": 1, "10": 0.5, "11": 0.5})


def test_a_large_network_is_solved_by_parts_or_sampled(long_apoptosis):
    exact = asyncbool.json("succession", long_apoptosis, "--probabilities")
    sampled = asyncbool.json("succession", long_apoptosis, "--engine=sampling", "--tolerance=0.02")
    assert (exact["exact"], sampled["exact"], sampled["partial"]) == (True, False, False)
    assert by_pattern(exact, "probability")[DEATH + "1" * 60] == pytest.approx(0.076821928768)
    expected = pytest.approx(by_pattern(exact, "probability"), abs=sampled["error_bound"])
    assert by_pattern(sampled, "probability") == expected


def test_runs_that_avoid_every_motif_widen_the_intervals(tmp_path):
    model = write_model(tmp_path, AVOIDING)
    truth = asyncbool.json("succession", model, "--probabilities")["nodes"][1]["probability"]
    result = asyncbool.json("succession", model, "--engine=sampling", "--effort=0.01")
    assert 0 < truth < 0.625
    assert result["partial"]
    assert result["unfinished"] > 0.3 * result["trajectories"]
    assert result["nodes"][1]["lower"] <= truth
    assert result["nodes"][1]["upper"] == 1


def test_a_cut_list_says_what_it_leaves_out(tmp_path):
    result = asyncbool.json("succession", write_model(tmp_path, switches(7)), "--limit=15")
    assert counts(result) == [3**7, 14 * 3**6, 2**7]
    assert (len(result["nodes"]), result["nodes_left_out"]) == (15, 3**7 - 15)
    assert (len(result["edges"]), result["edges_left_out"]) == (14, 14 * 3**6 - 14)


@pytest.mark.parametrize(
    ("limit", "status"), [("--effort=0.001", 0), ("--memory=2M", 1), ("--time-limit=0.5", 1)]
)
def test_a_limit_leaves_the_top_of_the_diagram(tmp_path, limit, status):
    model = write_model(tmp_path, switches(30))
    arguments = ["--json", "--limit=70", "--probabilities", limit]
    done = polled.run("succession", model, *arguments, status=status)
    result = json.loads(done.stdout)
    assert (result["partial"], result["exact"], result["leaf_count"]) == (True, False, 0)
    assert [node["level"] for node in result["nodes"]] == [1] + [2] * 60 + [3] * 9
    assert "need the whole diagram" in done.stderr


@pytest.mark.parametrize("command", ["succession", "map"])
def test_too_many_inputs_are_refused_at_once(tmp_path, command):
    model = write_model(tmp_path, {"x": " & ".join(f"i{i}" for i in range(69))})
    assert "69 inputs" in asyncbool.error(command, model)


def test_the_pictures():
    arguments = [APOPTOSIS, "--graph=succession", "--probabilities"]
    assert 'label=" IAP=0,C3a=1,C8a=1,CARP=0\\n0.154"' in asyncbool.text("export", *arguments)
    assert "the first 3 of 6 nodes" in asyncbool.text("export", *arguments, "--max-nodes=3")
    graph = ElementTree.fromstring(asyncbool.text("export", *arguments, "--to=graphml"))
    nodes = [{d.get("key"): d.text for d in node} for node in graph.iterfind(".//{*}node")]
    leaves = {node["n_pattern"]: float(node["n_probability"]) for node in nodes if "n_role" in node}
    assert leaves == pytest.approx({SURVIVAL: 0.4231781, DEATH: 0.07682193, OSCILLATION: 0.5})
    assert "succession" in asyncbool.error("export", APOPTOSIS, "--probabilities", status=2)


def test_a_decision_without_the_dag(long_apoptosis):
    result = asyncbool.json("decision", long_apoptosis, "TNF=0,C3a=0", DEATH + "1" * 60)
    assert result["method"] == "succession"
    assert result["between"] == [SURVIVAL + "0" * 60, DEATH + "1" * 60]
    assert [point["pattern"] for point in result["points"]] == ["0000010*0***" + "*" * 60]
    deciding = {frozenset(loop["variables"]) for loop in result["loops"] if loop["decides"]}
    assert deciding == set(map(frozenset, [("C3a", "C8a"), ("C3a", "IAP"), ("C3a", "C8a", "CARP")]))
    assert asyncbool.json("decision", long_apoptosis, "TNF=0,C3a=0", "TNF=1")["points"] == []
    assert "2 attractors fit" in asyncbool.error("decision", long_apoptosis, "TNF=0", "TNF=1")


def test_a_map_without_the_dag(long_apoptosis):
    result = asyncbool.json("map", long_apoptosis, "--components")
    assert (result["method"], counts(result)) == ("succession", [6, 5, 3])
    lasting = {(row["source"], row["target"]) for row in result["interactions"] if row["leaves"]}
    small = asyncbool.json("map", APOPTOSIS)["interactions"]
    assert lasting == {(row["source"], row["target"]) for row in small if row["attractors"]}
    at_work = [{tuple(pair) for pair in node["at_work"]} for node in result["nodes"]]
    for edge in result["edges"]:
        dropped = at_work[edge["source"]] - at_work[edge["target"]]
        assert {tuple(pair) for pair in edge["drop_outs"]} == dropped


@needs_shared
def test_published_counts():
    table = (SHARED / "expected" / "succession-diagrams.tsv").read_text().splitlines()
    for row in csv.DictReader(table, delimiter="\t"):
        # Model 239 has 69 inputs, and so 2^69 branches; its row has 2^(69 mod 64).
        if row["id"] != "239":
            result = asyncbool.json("succession", published(row["id"]), "--limit=1")
            assert counts(result) == [int(row[name]) for name in ("nodes", "edges", "leaves")]


def test_motifs_have_levels():
    stored = ROOT / "bindings/r/tests/testthat/stored/names.zginml"
    edges = asyncbool.json("succession", stored)["edges"]
    assert [edge["motifs"] for edge in edges] == [["p=0"], ["p=1"], ["p=2"], ["p=3"]]


def test_a_motif_can_be_given_to_fix_whatever_its_names(tmp_path):
    model = tmp_path / "switch.sif"
    model.write_text("NF kB\t1\tCdk4,6\nCdk4,6\t1\tNF kB\n")
    result = asyncbool.json("succession", model)
    assert len(result["edges"]) == 2
    for edge in result["edges"]:
        [fixed] = asyncbool.json("trap-spaces", model, "--fix", *edge["motifs"])["trap_spaces"]
        assert fixed["pattern"] == result["nodes"][edge["target"]]["pattern"]
