"""Making, reading and writing networks, and those of other packages."""

import pickle

import biodivine_aeon
import pytest
from colomoto import minibn
from models import APOPTOSIS, MODELS, needs_models, random_rules

import asyncbool


def outcomes(network):
    """Each attractor's probability, by its values, whatever the order of the variables."""
    attractors = network.analyze().attractors
    return pytest.approx({frozenset(a.values.items()): a.probability for a in attractors})


def test_priorities_survive_fixing_and_pickling():
    network = asyncbool.Network({"a": "!b", "b": "a", "late": "late | a & b"})
    ordered = pickle.loads(pickle.dumps(network.prioritize(["a", "b"], "late/up")))
    assert network.priorities == []
    assert ordered.priorities == ordered.fix(late=0).priorities == [["a", "b"], ["late/up"]]
    assert ordered.rules == network.rules
    assert sorted(found.pattern for found in ordered.analyze().attractors) == ["**0", "**1"]
    assert len(ordered.prioritize().analyze().attractors) == 1


def test_a_network_describes_itself(network):
    assert network.variables[:3] == ("TNF", "T2", "IKKa")
    assert network.inputs == ("TNF",)
    assert network.index("IKKa") == 2
    assert not network.has_rates
    assert not network.has_start
    assert "!IkB" in network.rules
    graph = network.to_networkx()
    assert graph.edges["IkB", "NFkB"] == {"sign": "-", "effect": "inhibits"}
    assert set(graph.predecessors("C8a")) == {"C3a", "T2", "CARP"}
    assert network.successor("0" * 12) == "000101010001"


def test_values_may_be_text_a_mapping_or_keywords(network):
    for fixed in network.fix("TNF=1,IAP=0"), network.fix({"TNF": True}, IAP=0):
        assert fixed.fixed == {"TNF": 1, "IAP": 0}
        assert fixed.inputs == ()
        assert fixed.to_frame().fixed.dropna().to_dict() == fixed.fixed
    assert network.fixed == {}


@pytest.mark.parametrize("name", ["a,b", "x=1", "NF-κB", "two words", "it's", "k: 1"])
def test_odd_names_stay_names(name):
    network = asyncbool.Network({name: "!z", "z": f'!"{name}"'})
    assert network.variables == (name, "z")
    assert network.fix({name: 1}).fixed == {name: 1}
    result = network.analyze(start={name: 0, "z": 0}, weights={name: 3}, group_by=[name])
    assert result.attractors[0].active == [name]
    assert result.attractors[0].probability == pytest.approx(0.75)
    assert list(result.groups.index) == ["1-", "0-"]


@pytest.mark.parametrize("suffix", ["bnet", "sbml", "aeon", "bnd"])
def test_saved_models_read_back(network, tmp_path, suffix):
    network.save(tmp_path / f"model.{suffix}")
    assert outcomes(asyncbool.load(tmp_path / f"model.{suffix}")) == outcomes(network).expected
    assert outcomes(asyncbool.parse(network.to_text(suffix))) == outcomes(network).expected


def test_maboss_takes_a_configuration(network, tmp_path):
    (tmp_path / "m.bnd").write_text(network.to_text("bnd"))
    (tmp_path / "other.cfg").write_text("TNF.istate = 1;")
    loaded = asyncbool.load(tmp_path / "m.bnd", config=tmp_path / "other.cfg")
    for model in loaded, asyncbool.parse(network.to_text("bnd"), config="TNF.istate = 1;"):
        assert model.has_start
        assert model.analyze().attractors[0].probability == pytest.approx(1)


def test_a_builder_makes_levels_tables_and_rates_that_survive_a_pickle():
    builder = asyncbool.Builder()
    builder.add_variable("p", max_level=2, display_name="p53")
    a, b = builder.expression("a"), builder.expression("b")
    builder.set_rule("a", ~b)
    builder.set_rule("b", builder.table([a], [1, 0]))
    builder.set_rule("p", a | b)
    builder.set_rule("p", a & (b ^ True), level=2)
    builder.add_rate("a", "up", 3)
    for network in builder.finish(), pickle.loads(pickle.dumps(builder.finish())):
        assert network.to_frame().display_name.tolist() == ["p53", "p53", "a", "b"]
        assert network.has_rates
        result = network.analyze(start="0000")
        assert result.attractors["pattern"].tolist() == ["1110", "1001"]
        assert result.attractors["probability"] == pytest.approx([0.75, 0.25])


def test_weights_show_as_they_are_understood(network, tmp_path):
    (tmp_path / "w.txt").write_text("fast: IkB, NFkB = 10\nC3a/up = 2\n")
    table = network.weights(tmp_path / "w.txt")
    assert table.loc["IkB"].tolist() == [10, 10, "fast", "fast"]
    same = network.weights({("IkB", "NFkB"): 10, "C3a/up": 2})
    assert same[["up", "down"]].equals(table[["up", "down"]])


@pytest.mark.parametrize("seed", range(4))
def test_networks_of_aeon_and_minibn_keep_their_meaning(seed):
    rules = random_rules(7, seed, inputs=1)
    text = "".join(f"{name}, {rule}\n" for name, rule in rules.items())
    expected = outcomes(asyncbool.Network(rules)).expected
    for model in biodivine_aeon.BooleanNetwork.from_bnet(text), minibn.BooleanNetwork(rules):
        assert outcomes(asyncbool.load(model)) == expected
        assert outcomes(pickle.loads(pickle.dumps(asyncbool.Network(model)))) == expected


def test_aeon_keeps_its_order_and_its_variables_without_rules():
    model = biodivine_aeon.BooleanNetwork(["z", "lone", "a"], ["z -> a"], None, [None, None, "z"])
    network = asyncbool.Network(model)
    assert network.variables == ("z", "lone", "a")
    assert network.inputs == ("z", "lone")


def test_aeons_operators_and_unknown_functions():
    wiring = "a -?? c\nb -?? c\n"
    for rule, truth in ("a => b", "1101"), ("a <=> b", "1001"), ("(a ^ b) & true", "0110"):
        network = asyncbool.load(biodivine_aeon.BooleanNetwork.from_aeon(f"{wiring}$c: {rule}"))
        assert "".join(network.successor(f"{k:02b}0")[2] for k in range(4)) == truth
    with pytest.raises(asyncbool.UnsupportedError):
        asyncbool.load(biodivine_aeon.BooleanNetwork.from_aeon(wiring))


def test_minibn_constants_names_and_levels():
    network = asyncbool.Network(minibn.BooleanNetwork({"NF-kB": True, "a.b": "!NF-kB | 0"}))
    assert network.analyze().attractors[0].values == {"NF-kB": 1, "a.b": 0}
    levels = asyncbool.Network(minibn.MultiValuedNetwork("p:1 <- s\np:2 <- s & t\nq <- p:2\n"))
    assert levels.fix(s=1, t=1).analyze().attractors[0].active == ["p_b1", "p_b2", "q", "s", "t"]
    assert levels.fix(s=1, t=0).analyze().attractors[0].active == ["p_b1", "s"]


@needs_models
@pytest.mark.filterwarnings("ignore:.*read as an input")
def test_a_published_model_is_the_same_through_each_package():
    path = MODELS / "bbm" / "003.bnet"
    expected = outcomes(asyncbool.load(path)).expected
    for model in (
        biodivine_aeon.BooleanNetwork.from_file(str(path)),
        minibn.BooleanNetwork(str(path)),
    ):
        assert outcomes(asyncbool.Network(model)) == expected


def test_a_file_in_an_old_encoding_still_shows(tmp_path):
    (tmp_path / "m.bnet").write_bytes("# café\n".encode("latin-1") + APOPTOSIS.read_bytes())
    assert "TNF" in repr(asyncbool.load(tmp_path / "m.bnet"))
