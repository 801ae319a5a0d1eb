"""Each way to install works in a new environment, away from the checkout."""

import shutil
import subprocess
import sys

import pytest
from models import APOPTOSIS, EXPRESSION, OSCILLATION, ROOT, WIRING

pytestmark = pytest.mark.slow

JOB = """
import asyncbool, noisystate
print(asyncbool.load("apoptosis.bnet").analyze().attractors[0].pattern)
print(noisystate.infer("wiring.tsv", "expression.csv").states.shape)
"""


@pytest.mark.parametrize("way", ["folder", "wheel", "git"])
def test_an_installed_package_does_the_main_job(way, tmp_path):
    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    source, python = tmp_path / "source", tmp_path / "venv" / "bin" / "python"
    run("git", "clone", "--quiet", ROOT, source)
    run(sys.executable, "-m", "venv", "venv")
    what = f"git+file://{source}" if way == "git" else source
    if way == "wheel":
        run(python, "-m", "pip", "wheel", "--no-deps", source)
        (what,) = tmp_path.glob("asyncbool-*.whl")
    run(python, "-m", "pip", "install", "--no-compile", what)
    shutil.rmtree(source)
    for path in APOPTOSIS, WIRING, EXPRESSION:
        shutil.copy(path, tmp_path)
    assert run(python, "-I", "-c", JOB) == f"{OSCILLATION}\n(240, 6)\n"
    assert OSCILLATION in run(python.with_name("asyncbool"), "analyze", "apoptosis.bnet")
