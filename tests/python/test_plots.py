"""Every plot renders, and shows the numbers of its result."""

import io
import pickle
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from models import EXPRESSION, OSCILLATION, ROOT, SURVIVAL, WIRING, random_network, wide_network

import asyncbool
import noisystate


def rendered(drawn):
    drawn.figure.savefig(io.BytesIO(), dpi=30)
    plt.close(drawn.figure)
    return drawn


def texts(labels):
    return [label.get_text() for label in labels]


def test_attractors_and_their_probabilities(network):
    result = network.analyze(engine="sampling")
    bars = rendered(result.plot())
    assert [bar.get_width() for bar in bars.patches] == result.attractors["probability"].tolist()
    assert texts(bars.get_yticklabels()) == ["TNF=1", "TNF=0, IAP=1", "TNF=0, IAP=0"]
    cells = rendered(result.attractors.plot()).collections[0].get_array().reshape(3, 12)
    assert "".join("0*1"[int(2 * cell)] for cell in cells[0].filled(0.5)) == OSCILLATION


def test_long_patterns_are_told_apart_and_the_rest_is_named():
    bars = rendered(wide_network(3, 30).analyze().plot(most=4, what="attractors"))
    assert len(set(texts(bars.get_yticklabels()))) == 4
    assert "0.5" in bars.get_title("left")


def test_a_dag_by_level(dag):
    points = rendered(dag.plot()).collections[1].get_offsets()
    assert points[:, 0].tolist() == dag.levels().tolist()
    assert len(np.unique(points, axis=0)) == 1472
    assert rendered(wide_network(13, 0).dag().plot()).get_ylabel() == "components"


def test_operational_graphs(dag):
    drawn = rendered(dag.operational(OSCILLATION).plot())
    assert len(drawn.lines) == 7
    assert texts(rendered(dag.operational(SURVIVAL).plot()).texts) == ["no interactions"]


def test_curves_go_on_the_axes_that_are_given(network):
    _, (left, right) = plt.subplots(1, 2)
    response, course = network.response("TNF=0"), network.course([2, 0, 1], {"dying": "C3a"})
    assert (
        response.plot(left).lines[0].get_ydata().tolist() == response.to_frame()[SURVIVAL].tolist()
    )
    (line,) = rendered(course.plot(ax=right)).lines
    assert line.get_ydata().tolist() == course.to_frame().dying.sort_index().tolist()
    assert len(rendered(random_network(10, 1).course([0, 1]).plot()).lines) == 8


@pytest.mark.parametrize("method", ["rules", "entropy"])
def test_noisy_data_beside_states(method):
    result = noisystate.infer(WIRING, EXPRESSION, method=method)
    measured, inferred = (ax.images[0].get_array() for ax in rendered(result.plot()).axes[:2])
    assert (inferred == result.states.to_numpy()[:200].T).all()
    assert np.mean((measured > 0.5) == inferred) > 0.7


def test_heat_maps_of_a_screen(network):
    screen = network.screen(["C3a", "NFkB"], targets=["IAP", "IkB", "TNF"], size=2)
    changes, drawn = screen.changes(), rendered(screen.plot(most=5))
    cells = drawn.collections[0].get_array().reshape(5, 2)
    assert cells.tolist() == changes.loc[texts(drawn.get_yticklabels())].values.tolist()
    drawn = rendered(screen.plot_pairs())
    assert texts(drawn.get_xticklabels())[:3] == ["IAP=0", "IAP=1", "IkB=0"]
    cells = drawn.collections[0].get_array().reshape(6, 6)
    assert (cells[0, 0], cells[0, 2]) == (changes.C3a["IAP=0"], changes.C3a["IkB=0,IAP=0"])


def test_plots_of_a_screen_name_stored_mutants_the_time_and_the_rest():
    network = asyncbool.load(ROOT / "bindings/r/tests/testthat/stored/names.zginml")
    screen = network.screen("y", stored=True, at=2)
    for plot in screen.plot, screen.plot_fates, screen.plot_pairs:
        drawn = rendered(plot())
        assert {"leaky", "deaf"} <= set(texts(drawn.get_yticklabels()))
        key = drawn.figure.axes[-1].get_ylabel()
        assert "at time 2" in drawn.get_title("left") + drawn.get_xlabel() + key
        assert "the strongest 2 of" in rendered(plot(most=2)).get_title("left")


def test_a_grid_of_doses_names_stored_mutants():
    network = asyncbool.load(ROOT / "bindings/r/tests/testthat/stored/names.zginml")
    screen = network.screen("y", ["@leaky", "p=1", "@leaky,p=1"], at=2)
    drawn = rendered(screen.doses("p=1", "@leaky").plot())
    assert (drawn.get_xlabel(), drawn.get_ylabel()) == ("dose of p=1", "dose of leaky")


def test_pairs_keep_ranges_and_conditions_whole_and_count_larger_perturbations():
    builder = asyncbool.Builder()
    for name, levels in {"p": 2, "a": 1, "b": 1, "c,d": 1}.items():
        builder.add_variable(name, max_level=levels)
    builder.set_rule("p", "a", level=1)
    builder.set_rule("p", "b", level=2)
    network, other = builder.finish(), "a=1 if b"
    parts = ["p=0..1", "p=2 if all(a, b)", "p=0..1,p=2 if b", "b:p=1", '"c,d"=1']
    tried = [*parts, *(f"{part},{other}" for part in parts), "p=0,a=1,b=1"]
    drawn = rendered(network.screen("p_b2", tried).plot_pairs())
    labels = texts(drawn.get_yticklabels())
    assert labels == sorted([*parts, other])
    cells = drawn.collections[0].get_array().reshape(6, 6)
    for part in parts:
        for partner, text in (part, part), (other, f"{part},{other}"):
            expected = network.screen("p_b2", [text]).to_frame().change.drop("").item()
            assert cells[labels.index(part), labels.index(partner)] == pytest.approx(expected)
    assert "not shown: 1 with three or more variables" in drawn.get_title("left")
    with pytest.raises(asyncbool.ArgumentError, match="one or two"):
        network.screen("a", tried[-1:]).plot_pairs()


def test_no_two_fates_look_alike(network):
    drawn = rendered(network.screen({f"fate {k}": "C3a" for k in range(60)}, []).plot_fates())
    bars, key = (
        [(patch.get_facecolor(), patch.get_hatch()) for patch in patches]
        for patches in (drawn.patches, drawn.get_legend().get_patches())
    )
    assert bars == key
    assert len(set(bars)) == 60


@pytest.mark.filterwarnings("ignore:.*failed")
def test_a_row_that_failed_is_not_drawn_as_probability_0():
    held = {f"x{v}": 0 for v in range(10, 40)}
    drawn = rendered(random_network(40, 1).screen("x1", [held], engine="explicit").plot_fates())
    assert [(text.get_text(), text.get_position()[1]) for text in drawn.texts] == [("not known", 0)]
    assert len(drawn.get_yticklabels()) == 2


def test_synergy_plots_and_only_what_is_not_exact_shows_bounds():
    network = asyncbool.Network({"a": "a", "b": "b", "grows": "a | b"})
    for engine, sampled in ("sampling", True), ("auto", False):
        screen = network.screen("grows", ["a=0", "b=0", "a=0,b=0"], engine=engine)
        for result in screen.doses("a=0", "b=0"), screen.synergy():
            assert ("upper" in repr(result)) == sampled
            assert max(map(len, repr(result).splitlines())) <= 100
            drawn = rendered(result.plot("bliss"))
            assert ("give or take" in drawn.get_title("left")) == sampled
    assert texts(drawn.texts) == ["+0.44"] * 2


def test_names_stay_text():
    name = r"<b>$\bad$"
    network = asyncbool.Network({name: f'"{name}"'})
    for result in network, network.analyze(), network.course([0, 1]), network.attractors():
        rendered(result.plot())
        assert "&lt;b&gt;" in result._repr_html_()
        assert name not in result._repr_html_()


@pytest.fixture
def fates():
    """A signal sets off a race, which a dose of two levels decides."""
    builder = asyncbool.Builder()
    builder.add_variable("signal")
    builder.add_variable("p", max_level=2, display_name="p53")
    rules = {"a": "signal & !b", "b": "signal & !a", "Death": "a", "Life": "b"}
    for name in rules:
        builder.add_variable(name)
    for name, rule in rules.items():
        builder.set_rule(name, rule)
    builder.set_rule("p", "a", level=2)
    builder.set_rule("p", "!a & b", level=1)
    return builder.finish()


def test_attractors_and_groups_go_by_their_outputs(fates):
    result = fates.analyze()
    assert result.attractors.labels() == ["no output on", "p53=1 + Life", "p53=2 + Death"]
    assert result.attractors.levels()["p53"].tolist() == [0, 1, 2]
    assert (
        pickle.loads(pickle.dumps(result)).attractors[1:].labels() == result.attractors.labels()[1:]
    )
    grouped = fates.analyze(group_by=["Death"])
    assert texts(rendered(grouped.plot()).get_yticklabels()) == ["none on", "Death"]
    bars = rendered(fates.analyze(phenotypes={"dying": "Death"}, group_by="a").plot())
    assert [bar.get_width() for bar in bars.patches] == pytest.approx([0.25])


def test_multi_level_variables_show_with_their_levels(fates):
    for result in fates.analyze(), fates.attractors():
        assert "signal p53=2 a Death" in repr(result)
    for result in fates.course([0, 1]), fates.activity(), fates.sensitivity(phenotype="Death"):
        assert "p53>=2" in repr(result)
        assert "p_b" not in repr(result) + result._repr_html_()


@pytest.mark.parametrize("seed", range(5))
def test_labels_tell_attractors_apart_and_are_true(seed):
    table = random_network(8, seed).dag().attractors()
    twice = wide_network(4, 3).attractors().table()
    for attractors in table, twice:
        labels = attractors.labels()
        assert len(set(labels)) == len(set(attractors["pattern"]))
        for attractor, label in zip(attractors, labels, strict=True):
            for name, value in re.findall(r"(\w+)=(\d)", label):
                assert attractor.values[name] == int(value)


def test_fates_are_stacked_only_if_they_exclude_each_other(fates):
    screen = fates.screen(["Death", "Life"], ["a=0"])
    assert "(unperturbed)" in repr(screen)
    bars = rendered(screen.plot_fates())
    assert texts(bars.get_yticklabels()) == ["(unperturbed)", "a=0"]
    spans = [(bar.get_x(), bar.get_width()) for bar in bars.patches]
    assert np.allclose(spans, [(0, 0.25), (0, 0), (0.25, 0.25), (0, 0.5)])
    overlapping = fates.screen(["signal", "!Death"], ["a=0"]).plot_fates()
    assert {bar.get_x() for bar in rendered(overlapping).patches} == {0}
    with pytest.raises(asyncbool.ArgumentError, match="perturbations="):
        fates.screen("Death", perturb="a=0")


def places(drawn):
    return {text.get_text(): text.get_position() for text in drawn.texts}


def test_a_network_keeps_its_authors_layout():
    text = "#position:a:0,0\n#position:b:90,0\n#position:c:0,40\na -> b\nb -| c\n$b: a\n$c: !b\n"
    found = places(rendered(asyncbool.parse(text, "aeon").plot()))
    assert found["b"][1] == found["a"][1]
    assert found["c"][0] == found["a"][0]
    assert found["c"][1] / found["b"][0] == pytest.approx(-4 / 9)


@pytest.mark.parametrize("graphviz", [True, False])
def test_a_network_is_coloured_by_levels_and_activity(fates, monkeypatch, graphviz):
    if not graphviz:
        monkeypatch.setenv("PATH", "")
    palette = plt.matplotlib.colors.LinearSegmentedColormap.from_list("", ["#EEEEEE", "#0072B2"])
    for colour, share in (fates.analyze().attractors[1], 0.5), (fates.activity(), 0.375):
        drawn = rendered(fates.plot(colour=colour))
        boxes = [
            box for box in drawn.patches if isinstance(box, plt.matplotlib.patches.FancyBboxPatch)
        ]
        assert boxes[texts(drawn.texts).index("p53")].get_facecolor() == pytest.approx(
            palette(share), abs=0.01
        )
        assert len(set(places(drawn).values())) == 6


@pytest.mark.parametrize("graphviz", [True, False])
def test_reprogramming_shows_each_way_out(fates, monkeypatch, graphviz):
    if not graphviz:
        monkeypatch.setenv("PATH", "")
    drawn = rendered(fates.reprogram(phenotypes=["Death", "Life"]).plot())
    assert sorted(texts(drawn.texts)) == [
        *("(other)", "Death", "Life"),
        *["signal=0 (1)"] * 2,
        *["signal=1 (0.5)"] * 2,
    ]


@pytest.mark.parametrize(
    ("shared", "labels"),
    [(1, ["on0", "Death + on0"]), (9, ["only the shared outputs on", "Death"])],
)
def test_a_label_denies_no_output_that_is_on(shared, labels):
    rules = "i, i\nDeath, i\n" + "".join(f"on{k}, i | !Lost\n" for k in range(shared))
    table = asyncbool.parse(rules + "Lost, 0\n").attractors().table()
    assert sorted(table.labels()) == sorted(labels)


def test_bars_are_of_reached_attractors_with_whole_labels():
    names = [f"a_rather_long_name_of_a_stimulus_{k}" for k in range(3)]
    network = asyncbool.parse("".join(f"{name}, {name}\n" for name in [*names, "absent"]))
    result = network.analyze(start="absent=0")
    labels = [" ".join(text.split()) for text in texts(rendered(result.plot()).get_yticklabels())]
    assert labels == result.attractors[:8].labels()
    assert repr(result).endswith("and 8 more")


def test_reprogramming_says_what_its_attractors_are(fates):
    names = [text for text in texts(rendered(fates.reprogram().plot()).texts) if ": " in text]
    assert sorted(name[4:] for name in names) == ["no output on", "p53=1 + Life", "p53=2 + Death"]


def test_a_course_owns_up_to_the_joint_states_that_it_leaves_out(fates):
    drawn = rendered(fates.course([0, 1], group_by=["a", "b", "p"]).plot())
    assert drawn.get_title("left") == "4 rarer states are not shown"


def test_only_what_is_not_exact_shows_bounds(fates):
    for engine, shown in ("auto", False), ("sampling", True):
        for result in fates.screen("Death", ["b=1"], engine=engine), fates.reprogram(engine=engine):
            assert ("upper" in repr(result)) == shown


def test_the_names_of_a_large_network_stay_legible():
    rules = "".join(f"gene{k}, gene{(k + 1) % 90} & !gene{k * k % 90}\n" for k in range(90))
    assert min(text.get_size() for text in rendered(asyncbool.parse(rules).plot()).texts) > 7
