"""The summaries in the manual follow from the tables that the benchmarks wrote there."""

import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    return importlib.import_module


def test_writing_a_part_changes_nothing_else(module, tmp_path):
    pages = module("pages")
    text = "Above\n<!-- bench: a: A -->\n{}<!-- end -->\n<!-- bench: a: B -->\nkept\n<!-- end -->\n"
    (tmp_path / "doc").mkdir()
    for page in pages.PAGES:
        (tmp_path / page).write_text(text.format("old\n"))
    pages.write(tmp_path, {"a: A": r"new \1", "a: C": "not shown"})
    assert (tmp_path / pages.PAGES[0]).read_text() == text.format("\nnew \\1\n\n")
    assert pages.read(tmp_path) == {"a: A": r"new \1", "a: B": "kept"}


def test_a_summary_counts_what_either_side_does_not_finish(module):
    harness, pages, summary = map(module, ("harness", "pages", "summary"))
    table, never = harness.Table("A", ["model", "peer", "ours", "ratio"]), float("inf")
    for name, *times in ("a", 8.0, 1.0), ("b", 1.0, 2.0), ("c", never, 1.0), ("d", 1.0, never):
        table.add(name, *times, harness.Ratio(*times))
    table.close()
    text = summary.summary({"a: A": table.text()}, [summary.Comparison("Work", "Peer", "a: A")])
    [row] = pages.rows_of(text)
    assert list(row.values()) == ["Work", "Peer", "2", "2x", "0.5x (b)", "1", "1"]


def test_a_summary_has_the_mean_of_unrounded_ratios(module):
    harness, pages, summary = map(module, ("harness", "pages", "summary"))
    table = harness.Table("A", ["model", "ours", "ratio"])
    for name, ratio in ("a", 100.49), ("b", 8100.0):
        table.add(name, 1.0, harness.Ratio(ratio, 1))
    table.close()
    text = summary.summary({"a: A": table.text()}, [summary.Comparison("Work", "Peer", "a: A")])
    assert pages.rows_of(text)[0]["Ratio"] == "902x"


def test_a_table_from_another_machine_names_it(module, monkeypatch):
    main = module("main")
    monkeypatch.setattr(main, "describe_machine", lambda: "A laptop")
    assert main.with_machine("| a |", "A laptop.") == "| a |"
    assert main.with_machine("| a |", "A server.") == "| a |\n\nMeasured on: A laptop."


def test_the_manual_has_every_table_and_its_summaries_are_current(module):
    parts = module("pages").read(ROOT)
    assert [key for key, text in parts.items() if not text] == []
    assert module("summary").summaries(parts).items() <= parts.items()
