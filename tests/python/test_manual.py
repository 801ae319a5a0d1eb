"""The examples of the manual and the tutorial print what the pages say."""

import doctest
import os
import re

import matplotlib.pyplot as plt
import nbclient
import nbformat
import pytest
from models import MODELS, ROOT, SHARED, needs_models

PUBLISHED = "\n## Which drug"


def run(page, text, folder, monkeypatch):
    (folder / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(folder)
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    plt.close("all")
    assert outcome.attempted > 3
    assert outcome.failed == 0


@pytest.mark.parametrize("page", ["python.md", "python-tutorial.md"])
def test_a_page(page, tmp_path, monkeypatch):
    run(page, (ROOT / "doc" / page).read_text().partition(PUBLISHED)[0], tmp_path, monkeypatch)


@needs_models
@pytest.mark.filterwarnings("ignore:.*read as inputs")
def test_the_tutorials_published_model(tmp_path, monkeypatch):
    (tmp_path / "mapk.bnet").symlink_to(MODELS / "bbm" / "070.bnet")
    text = (ROOT / "doc" / "python-tutorial.md").read_text().partition(PUBLISHED)[2]
    run("python-tutorial.md", text, tmp_path, monkeypatch)


STUDIES = (ROOT / "doc" / "case-studies.md").read_text().split("\n## ")[1:]
FILES_OF_STUDIES = {
    "invasion.zginml": MODELS / "originals" / "065.raw.zginml",
    "LNCAP_mutRNA_EGF.bnd": SHARED / "models" / "prostate" / "LNCAP_mutRNA_EGF.bnd",
    "LNCAP_mutRNA_EGF.cfg": SHARED / "models" / "prostate" / "LNCAP_mutRNA_EGF.cfg",
    "t-helper.zginml": MODELS / "originals" / "157.ginsim.zginml",
}


@pytest.mark.filterwarnings("ignore::asyncbool.ModelWarning")
@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.partition("\n")[0])
def test_a_case_study(study, tmp_path, monkeypatch):
    for name, path in FILES_OF_STUDIES.items():
        if name in study and not path.exists():
            pytest.skip(f"no {name}: see doc/development.md")
        (tmp_path / name).symlink_to(path)
    assert len(re.findall(r"^(>>>|\.\.\.) ", study, re.MULTILINE)) <= 15 * study.count(".plot")
    run("case-studies.md", study, tmp_path, monkeypatch)


def test_the_notebook_runs_and_shows_tables_and_figures():
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    client = nbclient.NotebookClient(notebook, resources={"metadata": {"path": ROOT / "examples"}})
    client.execute(env=environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert (kinds.count("text/html"), kinds.count("image/png")) == (4, 5)
    assert [output for output in outputs if output.get("name") == "stderr"] == []
