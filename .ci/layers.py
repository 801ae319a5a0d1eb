"""Fails if a folder of libasyncbool links to one that doc/architecture.md lists after it.

Usage: layers.py BUILD_DIRECTORY

It reads the objects, since a call through a public header shows in no #include.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def symbols(objects: list[Path], option: str) -> set[str]:
    command = ["nm", "--format=just-symbols", "--extern-only", option, *map(str, objects)]
    return set(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split())


def faults(build: Path) -> list[str]:
    page = (ROOT / "doc" / "architecture.md").read_text("utf-8").partition("## libasyncbool")[2]
    folders = re.findall(r"^\| `(\w+)/` \|", page, re.MULTILINE)
    present = {path.name for path in (ROOT / "lib" / "asyncbool").iterdir() if path.is_dir()}
    if set(folders) != present:
        return [f"the page and the tree differ in {sorted(present ^ set(folders))}"]
    found: list[str] = []
    later: dict[str, str] = {}
    for folder in reversed(folders):
        sources = (ROOT / "lib" / "asyncbool" / folder).glob("*.c")
        names = [f"libasyncbool-*.a.p/asyncbool_{folder}_{source.name}.o" for source in sources]
        objects = [path for name in names for path in (build / "lib").glob(name)]
        if not objects:
            return [f"{build} has no objects of {folder}/"]
        used = sorted(symbols(objects, "--undefined-only") & later.keys())
        found += [f"{folder}/ uses {name} of {later[name]}/, which comes later" for name in used]
        later |= dict.fromkeys(symbols(objects, "--defined-only"), folder)
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
