"""Run each fuzz target in turn, from seeds that the tests supply. Findings stay in BUILD/fuzz."""

import argparse
import ast
import gzip
import io
import os
import re
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
INPUTS = TESTS / "trust" / "inputs"
STRING = r'"(?:[^"\\\n]|\\.)*"'

# Which of the tests' strings seed each target.
LOOKS = {
    "bnet": r"^\W*\w+\W?\s*(,|<-|=|\t)",
    "aeon": r"\$\w+:|\w ?-[>|?]",
    "booleannet": r"\* ?=",
    "maboss": r"(?i)node \w+ \{|istate|\$\w+ =",
    "sif": r"\w\s-?1\s\w",
    "sbml": r"<sbml",
    "ginml": r"<gxl",
    "zginml": r"<gxl",
    "snapshot": r"(?!)",
    "expression": r"^[^,\n]*[&|!][^\n]*$",
    "settings": r"^([01*]+|([\w:*]+ ?= ?[\w.]+( if [^,]+)?,? ?)+)$",
    "arguments": r"(?!)",
    "stored": r"<initialState|<mutant",
    "parameters": r"^\$?(k|slow) ?=",
    "weights": r"^[\w:/, ]+[=\t] ?[\d.]",
    "priorities": r"<priorityClassList|^\w+(/up|/down)?(,\w+)+$",
    "structure": r"\w[\t,;]\w.*\n",
    "data": r"\d[\t,;].*\n",
    "data_alone": r"\d[\t,;].*\n",
    "data_frame": r"\w[\t,]\w.*\n",
    "screen": r"^(\w+=\d,?\n?)+$",
    "observations": r"^[01]+([\t,; |][01]+)+$",
}
# Texts about the targets' own small models, behind each byte that chooses a question.
ARGUMENTS = [b"p53=0,B=1", b"TNF=0, p53=2", b"A=1 if TNF", b"p53=0..1", b"00101*", b"C/down"]
QUESTIONS = 6
INFLATING = ("structure", "data", "data_alone", "observations")


def strings_of_tests():
    """In C, after preprocessing, since the tests put their XML together with macros."""
    found = set()
    for path in TESTS.glob("*/*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        found |= {n.value for n in nodes if isinstance(getattr(n, "value", None), str)}
    texts = {text.encode(errors="replace") for text in found}
    for path in TESTS.glob("*/*.c"):
        code = re.sub(r'#include (?!"suites.h").*', "", path.read_text())
        header = path.with_name("suites.h")
        if header.exists():
            code = re.sub(r"#include .*", "", header.read_text() + code)
        code = subprocess.run(["cpp", "-P"], input=code.encode(), capture_output=True).stdout
        for run in re.findall(rf"(?<!')(?:{STRING}\s*)+".encode(), code):
            joined = b"".join(part[1:-1] for part in re.findall(STRING.encode(), run))
            texts.add(joined.decode("unicode_escape", "replace").encode("latin-1", "replace"))
    return sorted(texts)


def zipped(text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(zipfile.ZipInfo("GINsim-data/regulatoryGraph.ginml"), text)
    return archive.getvalue()


def snapshot(build, model):
    command = [build / "tools/asyncbool/asyncbool", "convert", model, "--to", "snapshot"]
    return subprocess.run(command, capture_output=True, check=True).stdout


def seeds(build, target, strings):
    texts = strings + [path.read_bytes() for path in sorted(INPUTS.iterdir())]
    chosen = [text for text in texts if re.search(LOOKS[target].encode(), text, re.MULTILINE)]
    if target == "maboss":
        model = b"\f".join((INPUTS / f"model.{e}").read_bytes() for e in ("bnd", "cfg"))
        chosen += [model, model + b"\f$fast = 3; A.istate = 1;\f$fast = 4;"]
    if target == "expression":
        chosen += [b"alive=A & !B", b"high = p53 >= 2", b"A=B"]
    if target == "arguments":
        return [bytes([question]) + text for question in range(QUESTIONS) for text in ARGUMENTS]
    if target in INFLATING:
        chosen += [gzip.compress(text, mtime=0) for text in chosen[-3:]]
    if target == "stored":
        chosen += [text + b'\f@leaky, "@at rest", *=0, x=0..1, y:x=1' for text in chosen]
    if target == "snapshot":
        return [snapshot(build, INPUTS / f"model.{e}") for e in ("bnet", "bnd", "sbml")]
    return [zipped(text) for text in chosen] if target == "zginml" else chosen


def fuzz(program, target, folder, budget):
    """Returns whether nothing was found."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    options = ["-max_len=4096", "-timeout=60", "-print_final_stats=1", "-reload=0", *budget]
    done = subprocess.run(
        [program, *options, f"-artifact_prefix={folder}-", folder],
        env=os.environ | {"FUZZ_TARGET": target},
        capture_output=True,
        text=True,
        errors="replace",
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    runs = re.findall(r"number_of_executed_units: (\d+)", done.stderr)
    if done.returncode != 0:
        print(re.sub(r"(?m)^(#\d+\t|INFO:).*\n", "", done.stderr))
    print(f"{target}: {runs[-1] if runs else 0} inputs in {seconds:.0f} s of CPU time", flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("targets", nargs="*", help="by default, all")
    parser.add_argument("--seconds", type=int, help="for each; by default a short, seeded run")
    arguments = parser.parse_args()
    build, seconds = arguments.build.resolve(), arguments.seconds
    budget = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", "-runs=10000"]

    strings, results = strings_of_tests(), []
    for library in ("asyncbool", "noisystate"):
        program = build / "tests" / "fuzz" / f"fuzz-{library}"
        listed = subprocess.run([program], capture_output=True, text=True, check=True).stdout
        for target in listed.split():
            if arguments.targets and target not in arguments.targets:
                continue
            folder = build / "fuzz" / target
            folder.mkdir(parents=True, exist_ok=True)
            for number, seed in enumerate(seeds(build, target, strings)):
                (folder / f"seed-{number}").write_bytes(seed)
            results.append(fuzz(program, target, folder, budget))
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return not (results and all(results))


if __name__ == "__main__":
    sys.exit(main())
