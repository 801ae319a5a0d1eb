"""The parts of the manual that the benchmarks write.

Such a part lies between the lines `<!-- bench: KEY -->` and `<!-- end -->`. A table's key is
"AREA: TITLE". The pages are the only record, so a run of some tables keeps the figures of the rest.
"""

import re
from collections.abc import Mapping
from pathlib import Path

PAGES = ("doc/performance.md", "doc/measurements.md")
PART = re.compile(r"^(<!-- bench: (.+?) -->\n)((?:(?!<!--).*\n)*)(<!-- end -->)$", re.M)


def read(root: Path) -> dict[str, str]:
    texts = ((root / page).read_text() for page in PAGES)
    return {part[2]: part[3].strip() for text in texts for part in PART.finditer(text)}


def write(root: Path, parts: Mapping[str, str]) -> None:
    """Replaces those of these parts that a page shows."""

    def replaced(part: re.Match[str]) -> str:
        return f"{part[1]}\n{parts[part[2]]}\n\n{part[4]}" if part[2] in parts else part[0]

    for path in (root / page for page in PAGES):
        path.write_text(PART.sub(replaced, path.read_text()))


def markdown(rows: list[list[str]]) -> str:
    """A table, whose first row has the headings."""
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def rows_of(part: str) -> list[dict[str, str]]:
    """The rows of a part's table, by heading."""
    lines = [line[1:-1].split("|") for line in part.splitlines() if line.startswith("| ")]
    cells = [[cell.strip() for cell in line] for line in lines]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]
