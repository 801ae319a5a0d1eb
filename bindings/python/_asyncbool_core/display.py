"""How results look in terminals and notebooks, and what their plots share."""

from __future__ import annotations

import html
import shutil
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from .lazy import pd, plt

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROWS = 20
WIDTH = 100

# Okabe and Ito's, which readers with any colour vision can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, "#CC79A7", "#56B4E9", "#F0E442", "#000000")
GREY = "#999999"


def figure_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}" if value < 10**24 else f"{Decimal(value):.6g}"
    return str(value)


class Shown:
    """Shows as a line of figures over the first rows of a table."""

    def _figures(self) -> dict[str, object]:
        raise NotImplementedError

    def _preview(self) -> tuple[pd.DataFrame, int] | None:
        """At least the first ROWS rows, and how many there are in all."""
        return None

    def _parts(self) -> tuple[str, pd.DataFrame | None, str]:
        if getattr(self, "_recipe", True) is None:
            return "closed", None, ""
        figures = self._figures().items()
        line = ", ".join(f"{k}: {figure_text(v)}" for k, v in figures if v is not None)
        if (preview := self._preview()) is None or preview[0].empty:
            return line, None, ""
        frame = preview[0].head(ROWS)
        left_out = preview[1] - len(frame)
        return line, frame, f"and {figure_text(left_out)} more" if left_out else ""

    def __repr__(self) -> str:
        line, frame, rest = self._parts()
        width = shutil.get_terminal_size((WIDTH, ROWS)).columns
        limits: Any = {"max_cols": ROWS, "max_colwidth": WIDTH, "line_width": width}
        table = "" if frame is None else frame.to_string(**limits)
        return "\n".join(filter(None, [f"{type(self).__name__} ({line})", table, rest]))

    def _repr_html_(self) -> str:
        line, frame, rest = self._parts()
        table = "" if frame is None else frame.to_html(max_cols=2 * ROWS, border=0)
        # These classes keep MathJax from reading dollars in names as formulas.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{type(self).__name__}</b> {html.escape(line)}</p>{table}<p>{rest}</p></div>"
        )


def whole(frame: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    return frame, len(frame)


def axes(ax: Axes | None, width: float = 7, height: float = 4) -> Axes:
    """The user's axes, or else those of a new figure."""
    if ax is None:
        ax = plt.figure(figsize=(width, height), layout="constrained").add_subplot()
        ax.spines[["top", "right"]].set_visible(False)
    return ax


def plain(texts: Iterable[object], most: int = 60) -> list[str]:
    """Labels that fit, and in which matplotlib sees no formula."""
    short = (text if len(text) <= most else text[: most - 1] + "…" for text in map(str, texts))
    return [text.replace("$", r"\$") for text in short]
