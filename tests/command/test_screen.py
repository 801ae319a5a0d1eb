"""Screens, their resume files, and interventions."""

import csv
import json
import signal
from pathlib import Path

import pytest
from support import APOPTOSIS, ROOT, asyncbool, polled, write_model

SCREEN = ("screen", APOPTOSIS, "--phenotype", "dying=C3a")


def column(result, key):
    return [row[key] for row in result["rows"]]


def interventions(*arguments):
    result = asyncbool.json("screen", *arguments, "--certain")
    assert not result["partial"]
    assert all(row["verdict"] == "certain" for row in result["interventions"])
    return [row["perturbation"] for row in result["interventions"]]


def test_rows_are_ranked_and_agree_with_analyze():
    options = ("--start", "C3a=0.1", "--weight", "IAP=3", "--phenotype", "alive=IAP & !C3a")
    result = asyncbool.json(*SCREEN, *options)
    assert (result["perturbation_count"], result["partial"]) == (24, False)
    assert result["rows"][0]["perturbation"] == ""
    changes = [round(abs(change), 8) for change in column(result, "change")[1:]]
    assert changes == sorted(changes, reverse=True)
    for row in result["rows"][1::5]:
        alone = asyncbool.json("analyze", *SCREEN[1:], *options, "--fix", row["perturbation"])
        expected = [phenotype["probability"] for phenotype in alone["phenotypes"]]
        assert [row["probability"], row["alive_probability"]] == pytest.approx(expected, abs=2e-6)


def test_pairs_of_chosen_targets_as_csv():
    options = ("--targets", "IAP, TNF,CARP", "--size=2", "--kind=knock-out", "--rank=decrease")
    rows = list(csv.DictReader(asyncbool.text(*SCREEN, *options, "--csv").splitlines()))
    assert len(rows) == 1 + 3 + 3
    assert rows[1]["perturbation"] == "TNF=0"


def test_a_list_is_read_as_people_save_it(tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes(b'\xef\xbb\xbf# drugs\r\nIAP=0, TNF=on # both\r\n\r\n"TNF=1,IAP=0"\rCARP=0,,')
    result = asyncbool.json(*SCREEN, "--list", path, "--perturb", "FLIP=1")
    assert sorted(column(result, "perturbation")) == ["", "CARP=0", "FLIP=1", "TNF=1,IAP=0"]
    path.write_text("IAP=0\nTNG=1\n")
    assert "list.txt:2: " in asyncbool.error(*SCREEN, "--list", path)


def test_a_row_that_fails_is_marked_and_comes_last():
    options = ("--fix", "TNF=0", "--perturb", "TNF=1", "--perturb", "IAP=0")
    done = asyncbool.run(*SCREEN, *options, "--csv", status=1)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [row["state"] for row in rows] == ["exact", "exact", "failed"]
    assert rows[2]["probability"] == ""
    assert "already fixed" in rows[2]["message"]


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_file_that_was_cut_off_resumes(tmp_path, share):
    path = tmp_path / "rows"
    whole = asyncbool.json(*SCREEN, "--resume", path)
    text = path.read_text()
    path.write_text(text[: int(share * len(text))])
    assert asyncbool.json(*SCREEN, "--resume", path) == whole
    assert sorted(path.read_text().splitlines()) == sorted(text.splitlines())


def test_stored_rows_are_not_run_again_and_others_stay(tmp_path):
    path = tmp_path / "rows"
    asyncbool.run(*SCREEN, "--perturb", "CARP=0", "--resume", path)
    path.write_text(path.read_text() + "IAP=0\tsampled\t0.25\t0.2\t0.3\tnan\tnan\t\n")
    result = asyncbool.json(*SCREEN, "--perturb", "IAP=0", "--resume", path)
    assert result["rows"][1]["probability"] == 0.25
    assert "CARP=0" in path.read_text()


def test_the_first_format_still_resumes(tmp_path):
    path = tmp_path / "rows"
    header = "asyncbool screen\t1\t891e49786297b004\t419fae9769905e5b\n"
    path.write_text(header + "\texact\t0.5\t0.5\t0.5\t\n")
    assert asyncbool.json(*SCREEN, "--resume", path)["rows"][0]["probability"] == 0.5


def test_a_sampled_screen_of_release_0_1_goes_on_in_its_own_format(tmp_path):
    saved = Path(__file__).with_name("screen-sampled-0.1.0.tsv").read_text()
    path = tmp_path / "rows"
    path.write_text(saved)
    job = (*SCREEN, "--fix=TNF=0", "--perturb=CARP=0", "--perturb=IAP=0")
    truths = {row["perturbation"]: row for row in asyncbool.json(*job)["rows"]}
    for _ in range(2):
        result = asyncbool.json(*job, "--engine=sampling", "--resume", path)
        rows = {row["perturbation"]: row for row in result["rows"]}
        for name, _, *figures in (line.split("\t")[:5] for line in saved.splitlines()[1:]):
            kept = [rows[name][key] for key in ("probability", "lower", "upper")]
            assert kept == pytest.approx([float(figure) for figure in figures], abs=1e-15)
        for name, row in rows.items():
            assert row["change_lower"] <= truths[name]["change"] <= row["change_upper"]
    assert path.read_text().startswith(saved)
    assert [line.count("\t") for line in path.read_text().splitlines()] == [3, 5, 5, 5]


def test_a_change_keeps_its_own_bounds_in_a_file(tmp_path):
    rules = {f"r{i}": f"r{(i + 1) % 30}" for i in range(30)}
    rules |= {"x": "x", "out": "r0 | x & r1 & !r2"}
    job = ("screen", write_model(tmp_path, rules), "--phenotype=out", "--targets=x,r5")
    result = asyncbool.json(*job, "--resume", tmp_path / "rows")
    assert asyncbool.json(*job, "--resume", tmp_path / "rows") == result
    rows = {row["perturbation"]: row for row in result["rows"]}
    widths = [rows[name]["upper"] - rows[name]["lower"] for name in ("", "x=0")]
    assert rows["x=0"]["change_lower"] < rows["x=0"]["change"] == 0 < rows["x=0"]["change_upper"]
    assert rows["x=0"]["change_upper"] - rows["x=0"]["change_lower"] < min(widths)
    assert rows["r5=0"]["state"] == "exact"
    assert rows["r5=0"]["change_lower"] == pytest.approx(-rows[""]["upper"])


@pytest.mark.parametrize(
    ("options", "edit", "words"),
    [
        (["--fix", "TNF=0"], None, "another model"),
        (["--seed", "1"], None, "other options"),
        (["--weight", "IAP=2"], None, "other options"),
        (["--start", "TNF=0.3"], None, "other options"),
        (["--phenotype", "IAP"], None, "other options"),
        ([], ("screen\t2", "screen\t3"), "another version"),
        ([], ("asyncbool", "my notes"), "not a saved screen"),
        ([], ("exact", "exakt"), "line 2"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_kept(tmp_path, options, edit, words):
    path = tmp_path / "rows"
    asyncbool.run(*SCREEN, "--resume", path)
    text = (path.read_text().replace(*edit) if edit else path.read_text()) + "cut"
    path.write_text(text)
    assert words in asyncbool.error(*SCREEN, *options, "--resume", path)
    assert path.read_text() == text


def test_a_changed_rule_is_another_model(tmp_path):
    arguments = ("--phenotype", "a", "--resume", tmp_path / "rows")
    asyncbool.run("screen", write_model(tmp_path, {"a": "a & b"}), *arguments)
    changed = write_model(tmp_path, {"a": "a | b"})
    assert "another model" in asyncbool.error("screen", changed, *arguments)


def test_an_interrupted_screen_writes_what_it_has(tmp_path, monkeypatch):
    monkeypatch.setenv("INTERRUPT_AT", "30000")
    path = tmp_path / "rows"
    done = polled.run(*SCREEN, "--size=3", "--resume", path, "--csv", status=-signal.SIGINT)
    states = [row["state"] for row in csv.DictReader(done.stdout.splitlines())]
    assert states.count("exact") > 1
    assert states.count("exact") == len(path.read_text().splitlines()) - 1
    assert "pending" in states


def test_interventions_are_minimal():
    assert interventions(APOPTOSIS, "--phenotype", "IAP", "--fix", "IAP=1") == [""]
    assert interventions(APOPTOSIS, "--phenotype", "C3a") == ["TNF=1", "IAP=0,C8a=1"]


def test_an_exception_too_rare_to_sample_is_found(tmp_path):
    cues = [f"cue{i}" for i in range(60)]
    model = write_model(tmp_path, {"safe": " | ".join(cues)})
    assert set(interventions(model, "--phenotype", "safe")) == {f"{cue}=1" for cue in cues}


def test_a_condition_may_hold_throughout_an_oscillation(tmp_path):
    # A ring of three repressors never has all three on.
    model = write_model(tmp_path, {"a": "!c", "b": "!a", "c": "!b"})
    assert interventions(model, "--phenotype", "p=!(a & b & c)") == [""]
    assert interventions(model, "--phenotype", "p=a | b") == ["c=0", "c=1"]


def test_what_too_little_effort_leaves_open_is_listed_as_undecided(tmp_path):
    """In the end, no three neighbours in a ring of repressors are on, whether it is cut or not."""
    model = write_model(tmp_path, {f"x{i}": f"!x{(i - 1) % 45}" for i in range(45)})
    arguments = (model, "--phenotype", "p=!(x0 & x1 & x2)", "--targets", "x9")
    assert interventions(*arguments) == [""]
    done = asyncbool.run("screen", *arguments, "--certain", "--effort", 1e-7, "--json")
    result = json.loads(done.stdout)
    verdicts = [(row["perturbation"], row["verdict"]) for row in result["interventions"]]
    assert verdicts == [("", "undecided"), ("x9=0", "certain"), ("x9=1", "certain")]
    assert result["partial"]
    assert "1 perturbation was left undecided" in done.stderr


def test_attractors_out_of_reach_do_not_count(tmp_path):
    model = write_model(tmp_path, {"a": "a | b & c", "b": "!c & !b", "c": "c & !b"})
    assert interventions(model, "--phenotype", "p=!a") == []
    assert interventions(model, "--phenotype", "p=!a", "--start", "001") == [""]


def test_bad_requests_name_their_cause(tmp_path):
    assert "--phenotype" in asyncbool.error("screen", APOPTOSIS, status=2)
    assert "--size" in asyncbool.error(*SCREEN, "--perturb=IAP=0", "--size=2", status=2)
    assert "did you mean" in asyncbool.error(*SCREEN, "--targets", "TNG")
    wide = write_model(tmp_path, {f"g{i}": f"g{i}" for i in range(200)})
    assert "2^24" in asyncbool.error("screen", wide, "--phenotype=g0", "--size=4")


def test_a_screen_holds_no_level_outside_a_range():
    model = ROOT / "tests" / "trust" / "inputs" / "model.sbml"
    arguments = "screen", model, "--phenotype=m", "--csv"
    assert "p=2" in asyncbool.text(*arguments)
    within = asyncbool.text(*arguments, "--fix=p=0..1")
    assert "p=0" in within
    assert "p=2" not in within
