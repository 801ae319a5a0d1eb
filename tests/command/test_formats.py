"""Model files through the command: info, convert, levels, and the published collection."""

import re
import zipfile

import pytest
from rules import ALL, differing, evaluate, names_in, read_rules, sample
from support import (
    APOPTOSIS,
    MODELS,
    SANITIZED,
    SHARED,
    asyncbool,
    needs_models,
    needs_shared,
    published,
    write_model,
)

CASES = SHARED / "cases"
EVERY = 8 if SANITIZED else 1

GINML = """<gxl><graph class="regulatory" nodeorder="dose p53">
<node id="dose" name="DNA damage" maxvalue="1" input="true"/>
<node id="p53" maxvalue="2"><value val="2"><exp str="dose &amp; !p53"/></value>
<value val="1"><exp str="!dose"/></value></node>
<edge id="a" from="dose" to="p53" minvalue="1"/><edge id="b" from="p53" to="p53" minvalue="2"/>
</graph></gxl>"""


@pytest.fixture
def archive(tmp_path):
    path = tmp_path / "model.zginml"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("GINsim-data/initialState", "<initialStates/>")
        file.writestr("GINsim-data/regulatoryGraph.ginml", GINML)
    return path


def probabilities(*arguments):
    result = asyncbool.json("analyze", *arguments)
    return {row["pattern"]: row["probability"] for row in result["attractors"]}


def rules_of(path):
    return read_rules(asyncbool.text("convert", path))


def test_levels_and_display_names_show(archive):
    text = asyncbool.text("analyze", archive)
    assert re.findall(r"^ +(\d) +(010|11\*) ", text, re.MULTILINE) == [("1", "010"), ("2", "11*")]
    assert re.search(r"Inputs:\n +DNA damage +\. +1\n +Outputs:\n +p53 +1 +1\.\.2\n", text)
    grouped = asyncbool.text("attractors", archive, "--group-by=dose", "--phenotype=high=p53>=2")
    assert re.search(r"Grouped by +DNA damage high", grouped)
    assert asyncbool.json("analyze", archive)["states"] == 6
    assert probabilities(archive, "--fix", "p53=2") == {"011": 0.5, "111": 0.5}
    start = asyncbool.json("analyze", archive, "--start", "DNA damage=0, p53=2")
    assert start["expected_steps"] == pytest.approx(1)


def test_an_archive_that_inflates_past_its_word_is_refused(archive):
    data = bytearray(archive.read_bytes())
    size = data.rindex(b"PK\1\2") + 24
    for claimed, words in [(10, "damaged"), (2**31, "limit of 512 MiB")]:
        data[size : size + 4] = claimed.to_bytes(4, "little")
        archive.write_bytes(data)
        assert words in asyncbool.error("info", archive)


def test_info(tmp_path):
    model = write_model(tmp_path, {"x": "a & !b | b & !a | c & !c", "y": "!x & (c | !c)"})
    result = asyncbool.json("info", model)
    assert (result["inputs"], result["states"], result["fits"]) == (["a", "b", "c"], 32, True)
    signs = [tuple(row.values()) for row in result["interactions"]]
    assert signs[:3] == [("a", "x", "+-"), ("b", "x", "+-"), ("x", "y", "-")]
    assert [tuple(row.values()) for row in result["idle_regulators"]] == [("c", "x"), ("c", "y")]

    wide = asyncbool.json("info", write_model(tmp_path, {f"x{i}": f"x{i}" for i in range(200)}))
    assert (wide["states"], wide["fits"]) == (2**200, False)
    assert (result["engine"], wide["engine"]) == ("explicit", "reduced")


def test_the_format_comes_from_option_extension_or_content(tmp_path):
    for name in ("model.txt", "model.aeon"):
        (tmp_path / name).write_text("a* = not b\nb* = a\n")
    assert asyncbool.json("info", tmp_path / "model.txt")["variables"] == ["a", "b"]
    assert "looks like BooleanNet" in asyncbool.error("info", tmp_path / "model.aeon")
    asyncbool.run("info", tmp_path / "model.aeon", "--format", "BooleanNet")
    assert "ginml" in asyncbool.error("info", APOPTOSIS, "--format", "gin", status=2)


def test_maboss_takes_its_configuration(tmp_path):
    model = tmp_path / "race.bnd"
    model.write_text("node a { rate_up = b ? 0 : $k; }\nnode b { rate_up = !a; }\n")
    assert "no .cfg file" in asyncbool.error("analyze", model)
    (tmp_path / "race.cfg").write_text("$k = 3; a.istate = 0; b.istate = 0;")
    (tmp_path / "other.cfg").write_text("$k = 9; [a, b].istate = 1 [0, 0];")
    assert "start values" in asyncbool.run("analyze", model).stderr
    assert probabilities(model)["10"] == pytest.approx(0.75)
    assert probabilities(model, "--config", tmp_path / "other.cfg")["10"] == pytest.approx(0.9)

    asyncbool.run("convert", model, tmp_path / "copy.bnd")
    assert probabilities(tmp_path / "copy.bnd") == probabilities(model)
    assert "rates are lost" in asyncbool.run("convert", model, tmp_path / "copy.xml").stderr


def test_a_failed_conversion_leaves_no_file_and_harms_none(tmp_path):
    (tmp_path / "kept.cfg").write_text("$mine = 1;")
    assert "kept.cfg" in asyncbool.error("convert", APOPTOSIS, tmp_path / "kept.bnd")
    assert "not written" in asyncbool.error("convert", APOPTOSIS, tmp_path / "model.ginml")
    assert "cannot tell" in asyncbool.error("convert", APOPTOSIS, tmp_path / "model.doc")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("kept.cfg", "$mine = 1;")
    ]


@needs_shared
@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("r04_start_values.booleannet", {"1110": 1 / 2, "0001": 5 / 16, "0111": 3 / 16}),
        ("r07_comparisons.sbml", {"010": 0.5, "101": 0.5}),
        ("r08_display_names.sbml", {"001": 1}),
        ("r09_plain_or.sbml", dict.fromkeys(["000", "011", "101", "111"], 0.25)),
        ("f07_no_max_level.sbml", dict.fromkeys(["000", "100", "111"], 1 / 3)),
        ("f08_no_threshold.sbml", {"00": 0.5, "11": 0.5}),
        ("f09_input_flag.ginml", {"00": 0.5, "11": 0.5}),
        ("f10_digit_name.aeon", {"**": 1}),
        ("r25_collective_expressions.txt", {"0100": 1 / 2, "1011": 5 / 16, "0101": 3 / 16}),
        ("r27_plus_in_names.bnet", {"0001": 1 / 2, "1001": 1 / 4, "1110": 1 / 4}),
        ("r28_cellnopt_export.sbml", {"0001": 1 / 2, "1101": 19 / 64, "1110": 13 / 64}),
        ("r29_and_gates.sif", {"001": 1 / 2, "101": 1 / 4, "110": 1 / 4}),
        ("r17_stiff.bnd", {"001": 3000000003 / 4000000003, "010": 1000000000 / 4000000003}),
    ],
)
def test_cases(case, expected):
    found = {pattern: p for pattern, p in probabilities(CASES / case).items() if p > 0}
    assert found == pytest.approx(expected, abs=1e-12)


@needs_shared
def test_cases_of_refusals_and_signs():
    assert re.search("line 3.*frog", asyncbool.error("info", CASES / "r05_unknown_rule.aeon"))
    message = asyncbool.error("info", CASES / "r10_not_qualitative.sbml")
    assert re.search("line 3.*not a logical model", message)
    assert rules_of(CASES / "r09_plain_or.sbml")["jug"] == " tap | well"
    idle = asyncbool.json("info", CASES / "r16_idle_regulator.bnet")["idle_regulators"]
    assert idle == [{"source": "ghost", "target": "bell"}]
    wide = asyncbool.json("info", CASES / "r18_wide_rule.bnet")["interactions"]
    assert sorted(row["source"][0] + row["sign"] for row in wide) == ["a+"] * 30 + ["b-"] * 10


@needs_models
def test_all_formats_of_a_published_model_agree(tmp_path):
    """Each model is also written in one other format, in turn, and read back."""
    for index, model in enumerate(sorted(MODELS.glob("bbm/*.bnet"))[::EVERY]):
        copy = tmp_path / f"{model.stem}.{['sbml', 'aeon', 'bnd'][index % 3]}"
        asyncbool.run("convert", model, copy)
        others = [rules_of(path) for path in [copy, *MODELS.glob(f"bbm/{model.stem}.*")]]
        assert differing(read_rules(model.read_text()), *others) == [], model


# The collection took these from another file, which is also there and does agree.
OTHER_VERSIONS = re.compile(
    r"(027|030|031|045|047)\.ginsim|062\.biomodels|065\.raw|073\.cell|142\.biomodels\.v1"
    r"|175\.biomodels"
)
RENAMED = {"Cyt_sign": "Cytoskeleton_signaling", "TLRs_H": "TLR_H", "TLRs_M": "TLR_M"} | {
    "CTLA4_out": "CTLA4_output",
    "PDCD1_out": "PDCD1_output",
}


def with_collection_names(path, known):
    """The collection names a variable by its id, its display name or both, cleaned."""
    rules, species = rules_of(path), asyncbool.json("info", path)["species"]
    loose = {re.sub("[^a-z0-9]", "", name[2:].lower()): name for name in known}

    def rename(ours, wanted):
        exact = [f"{ours}_{wanted}", wanted, RENAMED.get(ours, "")]
        guesses = ["v_" + re.sub(r"\W", "_", name) for name in exact]
        guesses += [loose.get(re.sub("[^a-z0-9]", "", wanted.lower())), f"v_{ours}"]
        return next((guess for guess in guesses if guess in known), ours)

    def mapping(field):
        wanted = [
            row[field] + (f"_b{level + 1}" if row["max_level"] > 1 else "")
            for row in species
            for level in range(row["max_level"])
        ]
        return {ours: rename(ours, name) for ours, name in zip(rules, wanted, strict=True)}

    names = max(map(mapping, ["name", "display_name"]), key=lambda m: len(known & set(m.values())))
    return {
        names[name]: re.sub(r"\w+", lambda word: names.get(word[0], word[0]), rule)
        for name, rule in rules.items()
    }


@needs_models
def test_original_files_agree_with_their_published_copies():
    for path in sorted(MODELS.glob("originals/*"))[::EVERY]:
        if OTHER_VERSIONS.match(path.name):
            asyncbool.run("info", path)
            continue
        theirs = read_rules(published(path.name[:3]).read_text())
        ours = with_collection_names(path, names_in(theirs))
        values = sample(names_in(ours) | names_in(theirs))
        # The collection turns constants into inputs, and in 014 reads IFN where the file has IFNg.
        unexplained = [
            name
            for name in differing(ours, theirs)
            if name in theirs or evaluate(ours[name], values) not in (0, ALL)
        ]
        assert unexplained == (["v_CREB"] if path.name.startswith("014") else []), path


@needs_shared
def test_maboss_examples_survive_conversion(tmp_path):
    for model in sorted(SHARED.glob("models/maboss/*.bnd")):
        asyncbool.run("convert", model, tmp_path / model.name)
        assert differing(rules_of(tmp_path / model.name), rules_of(model)) == []


def test_convert_keeps_its_input(tmp_path):
    model = write_model(tmp_path, {"a": "!a  # a comment"})
    for output in ([model], ["-o", model]):
        assert "is an input" in asyncbool.error("convert", model, *output)
    assert "a comment" in model.read_text()


def test_other_headings_are_not_variables(tmp_path):
    for left, right in (("Gene", "Rule"), ("nodes", "functions"), ("species", "formula")):
        model = write_model(tmp_path, {left: right, "a": "!a"})
        assert asyncbool.json("info", model)["variables"] == ["a"]
    model = write_model(tmp_path, {"gene": "factor"})
    assert asyncbool.json("info", model)["variables"] == ["gene", "factor"]


def attractors_of(path):
    result = asyncbool.json("attractors", path)
    return [result[key] for key in ("attractor_count", "fixed_point_count", "attractor_states")]


@pytest.mark.parametrize("extension", ["bnet", "aeon", "bnd"])
def test_a_multi_level_input_gains_no_attractor(tmp_path, extension):
    model, copy = tmp_path / "dial.ginml", tmp_path / f"dial.{extension}"
    model.write_text('<gxl><graph><node id="dose" maxvalue="3" input="true"/></graph></gxl>')
    asyncbool.run("convert", model, copy)
    assert attractors_of(copy) == [4, 4, 4]


@needs_models
def test_published_multi_level_models_keep_their_attractors_as_boolean(tmp_path):
    compared = 0
    for path in sorted(MODELS.glob("originals/*ginml"))[::EVERY]:
        info = asyncbool.json("info", path)
        if len(info["species"]) < len(info["variables"]) <= 50:
            copy = tmp_path / f"{path.stem}.{['bnet', 'aeon', 'bnd'][compared % 3]}"
            asyncbool.run("convert", path, copy)
            assert attractors_of(copy) == attractors_of(path), path
            compared += 1
    assert compared > 0


def test_a_number_names_a_variable_in_options_too(tmp_path):
    model = write_model(tmp_path, {"7157": "!4193", "4193": "!7157"})
    assert probabilities(model, "--fix", "7157=1") == {"10": 1}
    assert probabilities(model, "--start", "7157=0, 4193=1")["01"] == 1
