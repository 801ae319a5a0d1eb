"""Results that are a sequence of states."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import pd

from . import _plots
from ._naming import digit_values
from ._result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Trajectory(Result):
    """A random run or a shortest path. Its table has a row for the first state and each flip."""

    def levels(self) -> pd.DataFrame:
        """A row for each step, and a column for each variable, with its value or level."""
        patterns = next(iter(self.tables.values()))["pattern"]
        levels = self._called().levels(digit_values(patterns, len(self.variables)))
        return levels.astype(int).rename_axis("step")

    def plot(
        self,
        names: Sequence[str] | None = None,
        ax: Axes | None = None,
        *,
        by: Literal["step", "time"] = "step",
    ) -> Axes:
        """Draw a band for each of some variables; by default, of those that flip."""
        table, levels = next(iter(self.tables.values())), self.levels()
        if levels.empty:
            raise ArgumentError("there is no path to plot")
        if by not in {"step", "time"} & set(table):
            raise ArgumentError(f"this cannot be plotted by {by!r}")
        if names is None:
            names = list(levels.columns[levels.nunique() > 1]) or list(levels.columns)
        shares = levels.div(self._called().species()["max_level"])
        shown = shares[[names] if isinstance(names, str) else list(names)]
        return _plots.bands(shown, table[by], by, ax)
