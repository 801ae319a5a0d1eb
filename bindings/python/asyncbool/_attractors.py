"""Attractors, one by one and as tables."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import TYPE_CHECKING, Any, Self, overload

from _asyncbool_core.display import ROWS, Shown
from _asyncbool_core.errors import ArgumentError, TooLargeError
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import Array, Handle, Pointer, call, count, get

from . import _plots
from ._arguments import Phenotypes, Start, options_of, start_of
from ._naming import Named, Naming, digit_values
from ._result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._network import Network

MOST_ROWS = 10_000_000
READABLE_PATTERN = 24
PAGE_DIGITS = 2**22  # of the patterns that iterating reads at once
TOTALS = {
    "attractors": "attractor_count",
    "fixed_points": "fixed_point_count",
    "states": "attractor_states",
}


@dataclass(frozen=True)
class Attractor:
    """A set of states that cannot be left. A figure that was not computed is None."""

    variables: tuple[str, ...] = field(repr=False)
    pattern: str
    """A digit for each variable, or `*` for one that oscillates."""
    states: int
    weak_basin: int | None = None
    strong_basin: int | None = None
    probability: float | None = None
    lower: float | None = None
    upper: float | None = None
    """Bounds on the probability: for a sample, its 95% interval."""
    component: int | None = None
    """Its number among the components, if it came from a `Dag`."""
    state: str | None = None
    """One of its states, if it came from an `AttractorSet`."""
    reachable: bool | None = None
    """Whether the start of its `AttractorSet` can reach it; None if that is not known."""

    @property
    def values(self) -> dict[str, int | None]:
        """Each variable's value; None if it oscillates."""
        pairs = zip(self.variables, self.pattern, strict=True)
        return {name: None if digit == "*" else int(digit) for name, digit in pairs}

    @property
    def active(self) -> list[str]:
        """The variables that stay on."""
        return [name for name, value in self.values.items() if value == 1]

    @property
    def oscillating(self) -> list[str]:
        """The variables that take both values."""
        return [name for name, value in self.values.items() if value is None]


def _active(levels: pd.Series[float], highest: pd.Series[int]) -> Iterator[str]:
    for (name, level), most in zip(levels.items(), highest, strict=True):
        if level > 0:
            yield f"{name}={level:g}" if most > 1 else str(name)


class AttractorTable(Shown, Named, Sequence[Attractor]):
    """A list of attractors. `table[0]` is one of them, and `table["probability"]` a column.

    Attributes:
        variables: The names, in the order of a pattern's digits.
        left_out: How many attractors are not in the list; None if that is unknown.
    """

    def __init__(
        self,
        variables: tuple[str, ...],
        length: int,
        columns: Mapping[str, Array | Callable[[], Array]],
        left_out: int | None = 0,
        naming: Naming | None = None,
    ) -> None:
        self._naming = naming
        self.variables = variables
        self.left_out = left_out
        self._length = length
        self._columns = dict(columns)  # a function reads its column from C when it is first used

    @classmethod
    def of(cls, result: Result, left_out: int | None) -> Self:
        """A result's table of attractors, without the figures that were computed for none."""
        table = result.tables["attractors"]
        known = [
            f.name for f in fields(Attractor) if f.name == "reachable" or table.has_any(f.name)
        ]
        columns = {name: partial(table.__getitem__, name) for name in table if name in known}
        return cls(result.variables, table.rows, columns, left_out, result._naming)

    @property
    def columns(self) -> list[str]:
        """The figures that were computed, named as in `Attractor`."""
        return list(self._columns)

    def __len__(self) -> int:
        return self._length

    def _column(self, name: str) -> Array:
        if name not in self._columns:
            raise KeyError(f"no column {name!r}; there are {', '.join(self._columns)}")
        if callable(column := self._columns[name]):
            column = self._columns[name] = column()
        return column

    @overload
    def __getitem__(self, key: int) -> Attractor: ...
    @overload
    def __getitem__(self, key: slice) -> Self: ...
    @overload
    def __getitem__(self, key: str) -> Array: ...
    def __getitem__(self, key: int | slice | str) -> Attractor | Self | Array:
        if isinstance(key, str):
            return self._column(key)
        if isinstance(key, slice):
            length = len(range(len(self))[key])
            left_out = None if self.left_out is None else self.left_out + len(self) - length
            columns = {name: self[name][key] for name in self._columns}
            return type(self)(self.variables, length, columns, left_out, self._naming)
        if not -len(self) <= (row := operator.index(key)) < len(self):
            raise IndexError(f"there is no attractor {row} in a list of {len(self)}")
        return Attractor(self.variables, **{name: self[name].item(row) for name in self._columns})

    def __iter__(self) -> Iterator[Attractor]:
        names = self.columns
        for row in zip(*(self[name].tolist() for name in names), strict=True):
            yield Attractor(self.variables, **dict(zip(names, row, strict=True)))

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_columns": {name: self[name] for name in self._columns}}

    def to_frame(self) -> pd.DataFrame:
        """A row for each attractor, and a column for each figure."""
        frame = pd.DataFrame({name: self[name] for name in self._columns})
        frame.index.name = "attractor"
        return frame

    def values(self) -> pd.DataFrame:
        """A row for each attractor, a column for each variable: 0, 1, or NaN if it oscillates."""
        values = digit_values(self["pattern"], len(self.variables))
        return pd.DataFrame(values, columns=list(self.variables)).rename_axis("attractor")

    def levels(self) -> pd.DataFrame:
        """The same by display name, with one column for a multi-level variable: its level."""
        return self._called().levels(self.values().to_numpy()).rename_axis("attractor")

    def labels(self) -> list[str]:
        """A short name for each: the outputs that are on, and values that tell it from the rest."""
        return self._called().labels(self["pattern"])

    def plot(self, ax: Axes | None = None, *, most: int = 30) -> Axes:
        """Draw the first attractors as a table of on, off and oscillating variables."""
        return _plots.attractor_table(self[:most], ax)

    def _figures(self) -> dict[str, object]:
        return {"listed": len(self), "left out": "unknown" if self.left_out is None else None}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        first = self[:ROWS]
        frame = first.to_frame().drop(columns="state", errors="ignore")
        if len(self.variables) > READABLE_PATTERN:
            frame = frame.drop(columns="pattern")
            frame.insert(0, "label", first.labels())
        else:
            levels, highest = first.levels(), self._called().species()["max_level"]
            rows = [row for _, row in levels.iterrows()]
            frame["active"] = [" ".join(_active(row, highest)) for row in rows]
            frame["oscillating"] = [" ".join(row.index[row.isna()]) for row in rows]
        return frame, len(self) + (self.left_out or 0)


class AttractorSet(Shown, Handle):
    """All attractors of a network, held symbolically, so that there may be any number of them.

    Iterating gives each `Attractor`, in an order that has no meaning.
    """

    _start: Handle | None = None
    _effort: float = 1

    def __init__(self, network: Network, start: Start | None, at_limit: str, effort: float) -> None:
        self.variables, self._start, self._effort = (
            network.variables,
            start_of(network, start),
            effort,
        )
        super().__init__(call, "ab_attractors_find", network, self._start, at_limit)

    def _options(self, **own: Any) -> Pointer:
        return options_of(None, {}, **{"start": self._start, "effort": self._effort, **own})

    def _total(self, total: str) -> int:
        return int(count("ab_attractors_total_digits", self, total))

    @property
    def count(self) -> int:
        """The number of attractors."""
        return self._total("attractors")

    @property
    def fixed_point_count(self) -> int:
        """The number of attractors that have one state."""
        return self._total("fixed_points")

    @property
    def state_count(self) -> int:
        """The states of all the attractors together."""
        return self._total("states")

    @property
    def partial(self) -> bool:
        """Whether a limit stopped the search. Each attractor is exact, but there may be others."""
        return bool(get("ab_attractors_status", self) != "ok")

    def __iter__(self) -> Iterator[Attractor]:
        cursor, most = call("ab_cursor_new", self), 1
        while page := AttractorTable.of(
            Result(call("ab_cursor_result", cursor, self._options(), most)), None
        ):
            yield from page
            most = min(PAGE_DIGITS // len(self.variables) + 1, 16 * most)

    def result(
        self,
        limit: int | None = None,
        *,
        by: str | Sequence[str] | None = None,
        phenotypes: Phenotypes | None = None,
        basins: bool = False,
    ) -> Result:
        """The counts, the `groups`, and at most `limit` attractors, as the command has them."""
        if limit is None and self.count > MOST_ROWS:
            raise TooLargeError(
                f"there are over {MOST_ROWS:,} attractors; give a limit, or iterate"
            )
        if (rows := MOST_ROWS if limit is None else min(operator.index(limit), self.count)) < 0:
            raise ArgumentError(f"limit cannot be {limit}")
        options = self._options(group_by=by, phenotypes=phenotypes, basins=basins)
        return Result(call("ab_cursor_result", call("ab_cursor_new", self), options, rows))

    def table(self, limit: int | None = None) -> AttractorTable:
        """List the attractors: all of them, or at most `limit`."""
        result = self.result(limit)
        return AttractorTable.of(result, None if self.partial else result.attractors_left_out)

    def to_frame(self, limit: int | None = None) -> pd.DataFrame:
        """The `table` as a data frame."""
        return self.table(limit).to_frame()

    def locate(self, state: str, *, basins: bool = False, effort: float = 1) -> Attractor | None:
        """The attractor that holds a state, if one does.

        Args:
            basins: Also count its basins. One that is too costly stays None.
            effort: How long to try that; 1 is about a second.
        """
        options = self._options(basins=basins, effort=effort)
        found = AttractorTable.of(
            Result(call("ab_attractors_locate", self, options, [state], 1)), 0
        )
        return found[0] if found else None

    def groups(
        self, by: str | Sequence[str] | None = None, phenotypes: Phenotypes | None = None
    ) -> pd.DataFrame:
        """Count the attractors by what some variables and phenotypes do in them.

        The index has a level for each: "1" if it always holds, "0" if never, and otherwise "*".
        """
        result = self.result(0, by=by, phenotypes=phenotypes)
        if (groups := result.tables.get("groups")) is None:
            raise ArgumentError("groups need variables or phenotypes")
        keys = pd.DataFrame(map(list, groups["values"]), columns=result.grouped_by)
        totals = {name: groups[column].tolist() for name, column in TOTALS.items()}
        return pd.DataFrame(totals, pd.MultiIndex.from_frame(keys), dtype=object)

    def plot(self, ax: Axes | None = None, *, most: int = 30) -> Axes:
        """Draw the first attractors as a table of on, off and oscillating variables."""
        return self.table(most).plot(ax, most=most)

    def _figures(self) -> dict[str, object]:
        return {
            "attractors": self.count,
            "fixed points": self.fixed_point_count,
            "partial": self.partial or None,
            "counted": self._start and "all with the start's inputs, reachable or not",
        }

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return self.table(ROWS)._preview()[0], self.count
