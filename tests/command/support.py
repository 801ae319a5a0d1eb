"""What the command tests share. Meson names the programs in ASYNCBOOL and NOISYSTATE."""

import json
import os
import runpy
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PLACES = runpy.run_path(str(ROOT / "tests" / "support" / "places.py"))
MODELS, SHARED = PLACES["MODELS"], PLACES["REFERENCE"]
APOPTOSIS = ROOT / "examples" / "apoptosis.bnet"
SANITIZED = os.environ.get("SANITIZERS", "none") != "none"
EMULATOR = shlex.split(os.environ.get("EMULATOR", ""))  # what runs a cross build's programs

needs_models = pytest.mark.skipif(
    not (MODELS / "index.tsv").exists(), reason="no published models: see scripts/published.py"
)
needs_shared = pytest.mark.skipif(
    not (SHARED / "models").is_dir(), reason="no reference data: see doc/development.md"
)


class Program:
    def __init__(self, name):
        self.path = os.environ.get(name.upper(), str(ROOT / "build" / "tools" / name / name))

    def command(self, *arguments):
        return [*EMULATOR, self.path, *map(str, arguments)]

    def run(self, *arguments, status=0):
        done = subprocess.run(self.command(*arguments), capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        # A sanitizer also exits with 1, which must not pass for a refusal.
        assert "Sanitizer" not in done.stderr, done.stderr
        assert "runtime error" not in done.stderr, done.stderr
        return done

    def text(self, *arguments):
        return self.run(*arguments).stdout

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def error(self, *arguments, status=1):
        """The message of a run that must fail without writing a result."""
        done = self.run(*arguments, status=status)
        assert done.stdout == ""
        return done.stderr


class Polled(Program):
    """asyncbool on the clock of clock.c, where a second of --time-limit is a thousand polls."""

    def __init__(self):
        self.path = os.environ.get("POLLED", str(ROOT / "build" / "tests" / "asyncbool-polled"))

    def command(self, *arguments):
        return super().command(*arguments, "--threads=1")


polled = Polled()
asyncbool = Program("asyncbool")
noisystate = Program("noisystate")


def write_model(folder, rules, name="model.bnet"):
    """Saves {variable: rule} as a .bnet file."""
    path = folder / name
    path.write_text("".join(f"{target}, {rule}\n" for target, rule in rules.items()), "utf-8")
    return path


def published(model):
    return MODELS / "bbm" / f"{model}.bnet"
