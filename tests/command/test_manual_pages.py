"""The manual's commands run, and print what its pages show."""

import re
import shlex
import shutil
import subprocess

import pytest
from support import ROOT, asyncbool, noisystate

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    """Each block of code, with the output that is shown right below it, if any."""
    found = BLOCK.findall((ROOT / "doc" / page).read_text("utf-8"))
    return [(code, shown) for kind, code, shown in found if kind == language]


def check(code, shown, folder):
    script = f"""export COLUMNS=100
        asyncbool() {{ {shlex.join(asyncbool.command())} "$@"; }}
        noisystate() {{ {shlex.join(noisystate.command())} "$@"; }}
        {code}"""
    done = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for excerpt in shown.split("...\n"):
        assert excerpt in done.stdout, code


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is absent")
def test_the_tutorial(tmp_path):
    [(model, _)] = blocks("tutorial.md", "text")
    (tmp_path / "model.bnet").write_text(model)
    steps = blocks("tutorial.md", "sh")
    assert sum(bool(shown) for _, shown in steps) == 8
    for code, shown in steps:
        check(code, shown, tmp_path)
    assert "Caspase" in (tmp_path / "wiring.svg").read_text()
    assert (tmp_path / "attractors.csv").read_text().startswith('"pattern"')
    assert asyncbool.json("attractors", tmp_path / "model.sbml")["attractor_count"] == 7


@pytest.mark.parametrize(
    "page",
    [
        "large-networks.md",
        "noisystate.md",
        "operational.md",
        "paths.md",
        "succession.md",
        "synchronous.md",
        "time-and-weights.md",
        "trap-spaces.md",
    ],
)
def test_a_page_shows_what_its_examples_print(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    examples = [(code, shown) for code, shown in blocks(page, "sh") if shown]
    assert examples
    for code, shown in examples:
        check(code, shown, tmp_path)


def test_the_readme_links_to_every_page_and_to_no_missing_one():
    linked = set(re.findall(r"\]\((doc/[^)#]+)", (ROOT / "README.md").read_text("utf-8")))
    pages = {str(page.relative_to(ROOT)) for page in (ROOT / "doc").rglob("*.md")}
    assert {link for link in linked if link.endswith(".md")} == pages - {"doc/index.md"}
