"""Hooks of mkdocs.yml, for pages that are written in GitHub's Markdown."""

import logging
import re
from pathlib import Path
from typing import Any

LOG = logging.getLogger("mkdocs.hooks")


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    # MkDocs checks only the pictures that are written as Markdown.
    for picture in re.findall(r'<img src="([^"]+)"', markdown):
        if not (Path(page.file.abs_src_path).parent / picture).is_file():
            LOG.warning("%s shows %s, which does not exist", page.file.src_uri, picture)
    return markdown


def on_page_content(html: str, **_: Any) -> str:
    """GitHub needs a backslash before a bar in a table's code, and MkDocs would show it."""
    return re.sub(r"<td>.*?</td>", lambda cell: cell[0].replace(r"\|", "|"), html)
