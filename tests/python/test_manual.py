"""The examples of the manual and the tutorial print what the pages say."""

import doctest

import matplotlib.pyplot as plt
import pytest
from models import MODELS, ROOT, needs_models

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
