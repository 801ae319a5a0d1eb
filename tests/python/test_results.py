"""Results, against the paper's figures and against SciPy and NetworkX."""

import math
import pickle
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from models import DEATH, OSCILLATION, SURVIVAL, random_network, wide_network
from scipy import linalg

import asyncbool
from asyncbool._arguments import Options

approx = pytest.approx


def test_the_analysis_of_apoptosis(network):
    result = network.analyze(phenotypes={"nuclear": "NFkBnuc"}, group_by="TNF")
    assert (result.states, result.transitions, result.components) == (4096, 22528, 1472)
    assert (result.levels, result.attractor_count, result.method) == (38, 3, "explicit")
    assert result.expected_steps == approx(16.678113682)
    assert result.expected_steps_lower == approx(16.678113682)
    assert result.exact
    assert not result.partial
    assert result.error_bound < 1e-9
    survival = result.attractors[1]
    assert (survival.pattern, survival.weak_basin, survival.strong_basin) == (SURVIVAL, 2032, 704)
    assert (type(survival.pattern), type(survival.states)) == (str, int)
    assert survival.probability == approx(0.423178071232)
    assert survival.active == ["IkB", "IAP", "CARP"]
    assert list(result.attractors) == [result.attractors[k] for k in (0, 1, -1)]
    assert result.attractors[1:].left_out == 1
    assert result.to_frame().pattern.tolist() == [OSCILLATION, SURVIVAL, DEATH]
    assert result.attractors.values().IkB.fillna(-1).tolist() == [-1, 1, 1]
    assert result.phenotypes.probability["nuclear"] == approx(4 / 19)
    assert result.groups.probability.tolist() == approx([0.5, 0.5])
    assert network.analyze(chain="components").expected_steps == approx(13.202696495)
    assert network.analyze(goal="components").expected_steps is None


def test_every_form_of_start_gives_the_same(network):
    free = "*" * 11
    starts = [
        "TNF=0.25",
        {"TNF": 0.25},
        pd.Series({"TNF": 0.25}),
        np.array([0.25] + [0.5] * 11),
        [("1" + free, 1), ("0" + free, 3)],
        ["1" + free] + ["0" + free] * 3,
    ]
    for start in starts:
        found = {a.pattern: a.probability for a in network.analyze(start=start).attractors}
        assert found[SURVIVAL] == approx(1.5 * 0.423178071232)


def test_every_option_reaches_the_library(network):
    options = {
        **{"start": "TNF=0", "weights": "C3a=1", "engine": "explicit", "tolerance": 0.01},
        **{"seed": 1, "effort": 2, "goal": "probabilities", "chain": "states", "limit": 5},
        **{"phenotypes": "C3a", "group_by": "C3a", "at_limit": "keep"},
    }
    assert set(options) == Options.__optional_keys__
    assert network.analyze(**options).phenotypes.probability["C3a"] == approx(2 * 0.076821928768)


def test_a_partial_set_of_attractors_has_groups_and_basins():
    rules = {
        f"x{v}": f"go & (x{(v + 1) % 60} ^ !x{(7 * v + 3) % 60} & x{(v * v + 11) % 60} ^ {v % 2})"
        for v in range(60)
    }
    network = asyncbool.Network(rules | {"go": "go"})
    with asyncbool.settings(memory_limit=3 << 20):
        found = network.attractors(at_limit="keep")
    assert found.partial
    assert found.groups("go").attractors["0"] == 1
    assert found.locate("0" * 61, basins=True).strong_basin == 2**60


def test_a_sample_says_that_it_is_one(network):
    first, again, other = (network.analyze(engine="sampling", seed=seed) for seed in (1, 1, 2))
    assert not first.exact
    assert (first.method, first.components) == ("sampling", None)
    assert first.attractors[1].probability == approx(0.423178, abs=2 * first.error_bound)
    assert first.to_frame().equals(again.to_frame())
    assert not first.to_frame().equals(other.to_frame())


def test_counts_are_exact_integers_at_any_size():
    attractors = wide_network(70, 61).attractors()
    assert (attractors.count, attractors.fixed_point_count) == (2**70, 0)
    assert attractors.state_count == 2**131
    table = attractors.table(20)
    assert table["states"].tolist() == [2**61] * 20
    assert (len(set(table["pattern"])), table.left_out) == (20, 2**70 - 20)
    assert next(iter(attractors)) == table[0]
    with pytest.raises(asyncbool.TooLargeError, match="give a limit"):
        attractors.table()
    result = wide_network(1, 61).analyze()
    assert (result.states, result.attractors[0].states) == (2**62, 2**61)


def test_many_attractors_are_each_listed_once():
    network = wide_network(14, 1)
    expected = [f"{k:014b}*" for k in range(2**14)]
    for table in network.attractors().table(), network.analyze().attractors:
        assert sorted(table["pattern"]) == expected
    assert sorted(network.dag().attractors()["pattern"]) == expected
    assert sorted(attractor.pattern for attractor in network.attractors()) == expected
    assert len(network.attractors().table(0).to_frame()) == 0
    unread = pickle.loads(pickle.dumps(network.attractors().table()))
    assert sorted(state[:14] + "*" for state in unread["state"]) == expected


def test_a_state_finds_its_attractor(network):
    attractors = network.attractors()
    for attractor in attractors:
        assert attractors.locate(attractor.state) == attractor
    assert attractors.locate("0" * 12) is None
    assert network.attractors({"TNF": 1}).count == 1
    death = attractors.locate(DEATH, basins=True)
    assert (death.weak_basin, death.strong_basin) == (1344, 16)
    assert network.operational(attractor={"TNF": 1}).states == 56
    assert network.operational(attractor=death).pattern == DEATH


def test_attractors_are_counted_by_groups():
    groups = wide_network(70, 1).attractors().groups(["i0", "b0"], {"both": "i0 & i1"})
    assert groups.index.names == ["i0", "b0", "both"]
    counts = {("0", "*", "0"): 2**69, ("1", "*", "0"): 2**68, ("1", "*", "1"): 2**68}
    assert groups.attractors.to_dict() == counts
    odd = asyncbool.Network({"a,b": '"a,b"'}).attractors().groups(["a,b"])
    assert odd.fixed_points.tolist() == [1, 1]


@pytest.mark.parametrize("seed", range(3))
def test_the_dag_is_that_of_networkx(seed):
    dag = random_network(7, seed).dag()
    graph, components = dag.graph.to_networkx(), dag.state_components()
    members = [set(row.nonzero()[0].tolist()) for row in dag.members().toarray()]
    theirs = nx.condensation(graph, members)
    assert sorted(map(sorted, members)) == sorted(
        map(sorted, nx.strongly_connected_components(graph))
    )
    assert set(dag.to_networkx().edges) == set(theirs.edges)
    frame = dag.to_frame()
    assert frame.states.tolist() == list(map(len, members))
    assert frame.root.tolist() == [theirs.in_degree(c) == 0 for c in frame.index]
    assert frame.attractor.tolist() == [theirs.out_degree(c) == 0 for c in frame.index]
    assert frame.level.max() == dag.level_count == nx.dag_longest_path_length(theirs) + 1
    middle = int(components[40])
    assert set(dag.attraction_set(middle).nonzero()[0]) == nx.ancestors(theirs, middle) | {middle}
    assert set(dag.reachability_set(middle).nonzero()[0]) == {middle} | nx.descendants(
        theirs, middle
    )
    mask = int(dag.graph.flip_masks()[40])
    assert set(graph[40]) == {40 ^ 1 << i for i in range(7) if mask >> i & 1}
    assert dag.graph.index(graph.nodes[40]["state"]) == 40


def test_a_graph_may_hold_only_what_a_start_reaches(network):
    assert network.graph("000001000100").state_count == 6
    assert network.graph("000001000100", scope="enough").state_count >= 6
    assert network.memory_needed() > network.memory_needed("components") > 0
    assert wide_network(70, 1).memory_needed() == math.inf


def test_a_chain_agrees_with_linear_algebra_on_its_matrix(network):
    chain = network.fix(TNF=0, T2=0, IKKa=0, A20a=0).chain({"C3a": 3})
    steps = chain.matrix().toarray()
    ends = np.diag(steps) == 1
    passing = np.eye(chain.size) - steps * ~ends[:, None]
    target = np.arange(chain.size) == chain.dag.graph.index(DEATH)
    reach, times = linalg.solve(passing, target), linalg.solve(passing, ~ends)
    assert chain.probabilities(DEATH).value == approx(reach)
    assert chain.times().value == approx(times)
    assert chain.mean_time().value == chain.absorb().expected_steps == approx(times.mean())
    number = chain.dag.find_attractor({"C3a": 1})
    assert chain.absorb().attractors[number].probability == approx(reach.mean())
    weighted = linalg.solve(passing, reach * ~ends)
    some = reach > 1e-9
    assert chain.conditional_times(number).value[some] == approx(weighted[some] / reach[some])
    assert chain.arrival_times().value[number] == approx(weighted.sum() / reach.sum())
    assert chain.distribution(3).value == approx(np.linalg.matrix_power(steps, 3).mean(axis=0))
    assert chain.mean_time(clock="time").value < times.mean()


def test_sensitivities_and_activities(dag):
    def death(weight):
        return dag.chain({"IAP/up": weight}).probabilities(DEATH).value.mean()

    slope = (death(1.001) - death(0.999)) / 0.002
    assert dag.chain().sensitivities(DEATH).value.up["IAP"] == approx(slope, rel=1e-4)
    activity = dag.chain().activities({"absent": "!NFkBnuc"}).value
    assert activity.loc[dag.find_attractor(OSCILLATION), "absent"] == approx(11 / 19)


def test_the_fundamental_matrix(dag):
    fundamental = dag.chain(kind="components").fundamental()
    dense, sizes = fundamental.dense().value, dag.to_frame().states
    survival = dag.attractors()[dag.find_attractor(SURVIVAL)].component
    assert fundamental.row(5).value == approx(dense[5])
    assert fundamental.column(survival).value @ sizes / 4096 == approx(0.430884109486)
    assert fundamental.steps().value["mean"] @ sizes / 4096 == approx(13.202696495)


def test_the_response_of_the_papers_table(network):
    response = network.response({"TNF": 0}, chain="components", steps=50)
    assert response.to_frame().loc[38, SURVIVAL] == approx(0.334290, abs=1e-6)
    assert response.states.sum() == 2048
    components = network.dag().attractors()["component"]
    assert response.attractors["component"].tolist() == components.tolist()
    limit = network.response("TNF=0", weights="A20a,FLIP,IAP,CARP=5").to_frame()
    assert limit.loc[38, SURVIVAL] == approx(0.368282, abs=1e-6)
    assert network.dag().switch({"C3a": 0}, hold=True).dag.network.fixed == {"C3a": 0}


def test_a_course_follows_the_exponential():
    times = np.array([2, 0, 0.5])
    course = asyncbool.Network({"a": True}).course(times, {"off": "!a"}, start="0", weights="a=2")
    assert course.to_frame().off.tolist() == approx(np.exp(-2 * times), abs=course.error_bound)
    assert np.shares_memory(course.to_frame().to_numpy(), course.values)


def test_the_operational_graphs_of_the_paper(network, dag):
    result = dag.operational(OSCILLATION)
    assert (result.states, result.loops.sign.tolist()) == (56, ["-", "-"])
    assert result.to_networkx().edges["FLIP", "T2"] == {"sign": "-", "necessary": True}
    assert len(result.interactions) == 7
    assert result.sufficient_sets.sets["NFkBnuc"] == [("NFkB", "IkB")]
    assert result.network.interactions().shape[0] == 7

    decision = dag.decision(
        network.analyze().attractors[1], dag.attractors()[dag.find_attractor(DEATH)]
    )
    (point,) = decision.points
    assert (decision.level, point.operational.origin) == (35, "000001000100")
    assert point.loops.values.tolist() == [[("C3a", "C8a"), "+", True]]
    for same in network.operational("000001000100"), dag.operational(component=point.component):
        assert same.interactions.equals(point.operational.interactions)

    chart = dag.operational_map()
    at_work = chart.interactions[chart.at_work(point.component, 1)[0]]
    assert at_work.target.tolist() == point.operational.interactions.target.tolist()
    assert chart.at_work().sum(axis=0).tolist() == chart.interactions.components.tolist()
    assert not (chart.drop_outs().toarray() & chart.at_work()).any()


def test_reveal_takes_frames_with_columns_in_any_order():
    states = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    successors = pd.DataFrame({"b": states.a, "a": 1 - states.b})
    rows = asyncbool.reveal(states, successors).interactions
    assert rows[["source", "sign", "target"]].sum(axis=1).tolist() == ["b-a", "a+b"]


def test_reveal_takes_a_file(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a;b;a';b'\n0;0;1;0\n0;1;0;0\n1;0;1;1\n1;1;0;1\n")
    for given in (path, str(path)):
        rows = asyncbool.reveal(given).interactions
        assert rows[["source", "sign", "target"]].sum(axis=1).tolist() == ["b-a", "a+b"]
    with pytest.raises(TypeError, match="its own successors"):
        asyncbool.reveal(path, [[0, 1]])
    with pytest.raises(TypeError, match="give the successors"):
        asyncbool.reveal([[0, 1]], names="ab")


def test_a_pickle_of_reveal_checks_its_file(tmp_path, monkeypatch):
    path = tmp_path / "table.csv"
    path.write_text("a,a'\n0,1\n1,0\n")
    monkeypatch.chdir(tmp_path)
    saved = pickle.dumps(asyncbool.reveal("table.csv"))
    monkeypatch.chdir(tmp_path.parent)
    assert pickle.loads(saved).interactions.sign.tolist() == ["-"]
    path.write_text("a,a'\n0,0\n1,1\n")
    with pytest.raises(asyncbool.FileError, match="moved or changed"):
        pickle.loads(saved).result()
    path.unlink()
    with pytest.raises(asyncbool.FileError, match="moved or changed"):
        pickle.loads(saved).result()
    with pytest.raises(asyncbool.FileError, match="No such file"):
        asyncbool.reveal(path)


def test_diagrams(network, dag, tmp_path):
    assert str(network.diagram(marking=dag.operational(OSCILLATION))).startswith("digraph")
    assert dag.diagram(states=True, max_nodes=10).is_summary
    dag.diagram("graphml").save(tmp_path / "dag.graphml")
    assert len(ElementTree.parse(tmp_path / "dag.graphml").findall(".//{*}node")) == 1472


def test_trap_spaces(network):
    assert network.count_attractors({"TNF": 0}).attractor_count == 2
    found = network.trap_spaces()
    assert set(found.trap_spaces["pattern"]) == {DEATH, OSCILLATION, SURVIVAL}
    fixed = network.trap_spaces("fixed", limit=1)
    assert (fixed.trap_space_count, fixed.trap_spaces_left_out) == (2, 1)
    assert "0" + "*" * 11 in set(network.trap_spaces("maximal").trap_spaces["pattern"])
    with pytest.raises(asyncbool.ArgumentError, match="minimal"):
        network.trap_spaces("least")


def test_the_succession_diagram(network):
    found = network.succession(probabilities=True, interactions=True)
    leaves = found.nodes[found.nodes["leaf"]].set_index("pattern")
    assert leaves["probability"][DEATH] == pytest.approx(0.076821928768)
    assert leaves["at_work"][SURVIVAL] == ()
    assert found.to_networkx().edges[0, 1]["motifs"] == ("TNF=0",)
    assert "TNF=1" in str(found.diagram())
    assert "TNF=1\n0.5" in [text.get_text() for text in found.plot().texts]
    assert asyncbool.Network({"a": "!a"}).succession().plot().get_xlabel() == "level"
    copy = pickle.loads(pickle.dumps(found))
    assert copy.edges.equals(found.edges)
    with pytest.raises(asyncbool.ArgumentError, match="only the tables"):
        copy.diagram()


def test_a_motif_has_the_levels_that_are_left():
    builder = asyncbool.Builder()
    builder.add_variable("p", max_level=2)
    builder.add_variable("q")
    builder.set_rule("p", "q", level=2)
    builder.set_rule("q", "p>=2")
    found = builder.finish().succession(interactions=True)
    assert sorted(found.edges["motifs"]) == [("p=0..1,q=0",), ("p=2,q=1",)]
    assert "(p>=2, q)" in repr(found)
    assert ("p_b2", "q") in found.nodes["at_work"][0]
