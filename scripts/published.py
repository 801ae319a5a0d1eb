"""Lays out the published models for the benchmarks, the tutorials and the larger tests.

Give it a clone or copy of github.com/sybila/biodivine-boolean-models at commit 314b2fe. It writes
to $ASYNCBOOL_MODELS, by default build-models/. With no argument, it prints the folder in use.
"""

import argparse
import os
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MODELS = Path(os.environ.get("ASYNCBOOL_MODELS") or ROOT / "build-models").absolute()

FOLDER = re.compile(r"\[id-(\d+)\]__\[var-(\d+)\]__\[in-(\d+)\]__\[(.+)\]")
FORMATS = ("bnet", "aeon", "sbml", "booleannet.txt")
ORIGINAL = re.compile(r"source\.(.+\.(?:sbml|z?ginml))")


def is_measured(number: int) -> bool:
    """Whether a model is among the 213 that the figures in doc/ and the tests cover."""
    return number % 4 != 0 and number != 253


def files_of(folder: Path, number: str) -> dict[str, Path]:
    """A model's files in the collection, by their paths in the layout."""
    files = {f"bbm/{number}.{form}": folder / f"model.{form}" for form in FORMATS}
    for path in folder.parents[1].glob(f"sources/{number}_*/source.*"):
        if original := ORIGINAL.fullmatch(path.name):
            files[f"originals/{number}.{original[1]}"] = path
    return {name: path for name, path in files.items() if path.is_file()}


def lay_out(collection: Path, target: Path, every: bool) -> int:
    """Gives the number of models. Nothing is written unless the collection is whole."""
    rows: list[str] = []
    files: dict[str, Path] = {}
    for folder in sorted(collection.glob("models/*")):
        fields = FOLDER.fullmatch(folder.name)
        if fields and (every or is_measured(int(fields[1]))):
            if not (folder / "model.bnet").is_file():
                raise ValueError(f"{folder} has no model.bnet")
            rows.append("\t".join(fields.groups()) + "\n")
            files |= files_of(folder, fields[1])
    if not rows:
        raise ValueError(f"{collection} has no models/[id-003]__[var-19]__[in-1]__[NAME]")
    if target.exists() and any(target.iterdir()):
        raise ValueError(f"{target} is not empty; remove it, or set ASYNCBOOL_MODELS")
    for name in "bbm", "originals":
        (target / name).mkdir(parents=True)
    for name, path in files.items():
        shutil.copyfile(path, target / name)
    # Last, since readers take it to mean that the models are there.
    (target / "index.tsv").write_text("id\tvariables\tinputs\tname\n" + "".join(rows), "utf-8")
    return len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", nargs="?", type=Path)
    parser.add_argument("--all", action="store_true", help="also those that no figure covers")
    options = parser.parse_args()
    if options.collection is None:
        print(MODELS)
        return
    try:
        print(f"{lay_out(options.collection, MODELS, options.all)} models are in {MODELS}")
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
