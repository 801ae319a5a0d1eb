"""Analyses and time courses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from _asyncbool_core.display import whole
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import Array, call

from . import _plots
from ._arguments import EngineOptions, Options, Phenotypes, options_of, vector
from ._attractors import AttractorTable
from ._result import Result, without_bounds

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._network import Network

ESTIMATES = ("probability", "lower", "upper")


class Analysis(Result):
    """A network's long-run behaviour. A figure that the method cannot give is None.

    Attributes:
        variables: The names, in the order of a pattern's digits.
        attractors: The most probable first.
        attractor_count: How many there are, listed or not.
        states, transitions, components, largest_component, levels: The size of the graph and of
            its DAG; with the method "reached", of the part that the start reaches.
        expected_steps: The mean number of flips before an attractor is entered.
        expected_steps_error: Its bound or, for a sample, its 95% half-width. Both are None if
            rare trajectories may be far longer than any in the sample.
        expected_steps_lower: A lower bound on `expected_steps`, even where that is None.
        method: "explicit", "reached", "symbolic", "reduced" or "sampling".
        chain: "states", or "components" for the approximation of Tournier and Chaves.
        exact: Whether the probabilities are certain to be within `error_bound`.
        error_bound: For a sample, the greatest 95% half-width of a probability.
        trajectories, unfinished: The size of the sample, and how many met no known attractor.
        partial: Whether a limit cut the work short, which a warning explains. Bounds still hold.
    """

    expected_steps_lower: float | None = None

    def __init__(self, network: Network, options: Options) -> None:
        super().__init__(call("ab_ask_analysis", network, options_of(network, options)))
        vars(self).update(self.fields)
        self.attractors = AttractorTable.of(self, self.attractors_left_out)
        self._group_patterns, self._groups = self._estimates("groups", "pattern")
        self._names, self._phenotypes = self._estimates("phenotypes", "name")

    def _estimates(self, name: str, key: str) -> tuple[list[str], dict[str, list[float]]]:
        table = self.tables.get(name)
        columns: dict[str, Any] = {
            column: table[column].tolist() if table else [] for column in (key, *ESTIMATES)
        }
        return columns.pop(key), columns

    @property
    def groups(self) -> pd.DataFrame:
        """The summed probability of each group of attractors. `-` marks an ignored variable.

        The `label` names the variables that are on in it.
        """
        frame = pd.DataFrame(self._groups, index=pd.Index(self._group_patterns, name="pattern"))
        return frame.assign(label=self._called().labels(self._group_patterns))

    @property
    def phenotypes(self) -> pd.DataFrame:
        """The long-run probability of each phenotype that was asked for, with its bounds."""
        return pd.DataFrame(self._phenotypes, index=pd.Index(self._names, name="phenotype"))

    def to_frame(self) -> pd.DataFrame:
        """A row for each listed attractor."""
        return self.attractors.to_frame()

    def plot(
        self,
        ax: Axes | None = None,
        *,
        most: int = 20,
        what: Literal["phenotypes", "groups", "attractors"] | None = None,
    ) -> Axes:
        """Draw probabilities as bars, with a sample's intervals.

        Args:
            what: By default the phenotypes, or else the groups, or else the attractors.
        """
        what = what or ("phenotypes" if self._names else "groups" if self._group_patterns else None)
        if what == "phenotypes":
            return _plots.probabilities(self.phenotypes[:most], not self.exact, ax)
        if what == "groups":
            groups = self.groups.set_index("label")
            rest = "groups" if len(groups) > most or self.fields.get("groups_left_out") else None
            return _plots.probabilities(groups[:most], not self.exact, ax, rest)
        if what not in (None, "attractors"):
            raise ArgumentError(f"cannot plot {what!r}; choose from phenotypes, groups, attractors")
        shown = self._reached()[:most]
        frame = shown.to_frame().set_axis(_plots.labels_of(shown))
        rest = "attractors" if shown.left_out != 0 else None
        return _plots.probabilities(frame, not self.exact, ax, rest)

    def _reached(self) -> AttractorTable:
        """Without the last attractors, whose probability is 0."""
        if "probability" not in self.attractors.columns:
            return self.attractors
        return self.attractors[: len(np.trim_zeros(self.attractors["probability"], "b")) or None]

    def _figures(self) -> dict[str, object]:
        return {
            "states": self.states,
            "components": self.components,
            "attractors": self.attractor_count,
            "expected steps": self.expected_steps,
            "expected steps, at least": (
                self.expected_steps_lower if self.expected_steps is None else None
            ),
            "method": self.method,
            "approximated by the chain of": self.chain if self.chain != "states" else None,
            "error bound" if self.exact else "95% half-width": self.error_bound,
            "partial": self.partial or None,
        } | {
            f"P({name})": probability
            for name, probability in zip(self._names, self._phenotypes["probability"], strict=True)
        }

    def _preview(self) -> tuple[pd.DataFrame, int]:
        if len(self._group_patterns) > 0:
            frame, rows = whole(self.groups.set_index("label").rename_axis("group"))
        else:
            frame, rows = self._reached()._preview()
        return without_bounds(frame) if self.exact else frame, rows


class Course(Result):
    """How likely each variable is to be on, and each phenotype to hold, as time passes.

    Attributes:
        times, variables, phenotypes: The labels of the rows, and of the columns in that order.
        values: The probabilities.
        method: Such as "uniformisation" or "sampling".
        trajectories: The size of the sample; None for an exact result.
        error_bound: A bound on the error of every value: for a sample, the greatest 95% half-width.
    """

    def __init__(
        self,
        network: Network,
        times: Sequence[float] | Array,
        phenotypes: Phenotypes | None,
        options: EngineOptions,
        group_by: str | Sequence[str] | None = None,
    ) -> None:
        self.times = vector(np.atleast_1d(times), "times")
        settings = options_of(
            network, options, EngineOptions, phenotypes=phenotypes, group_by=group_by
        )
        super().__init__(call("ab_ask_course", network, settings, self.times, len(self.times)))
        self.trajectories: int | None = self.fields["trajectories"] or None
        # In each row the phenotypes follow the variables, so one array spans both.
        first = self.tables["course"]["variables"]
        shape = len(self.times), len(self.variables) + len(self.phenotypes)
        self.values: Array = np.lib.stride_tricks.as_strided(first, shape, first.strides)

    def to_frame(self) -> pd.DataFrame:
        """The values with their labels, in the same memory."""
        index, columns = pd.Index(self.times, name="time"), [*self.variables, *self.phenotypes]
        return pd.DataFrame(self.values, index=index, columns=columns, copy=False)

    def plot(self, names: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
        """Draw some columns: by default the joint states, the phenotypes, or what moves most."""
        return _plots.course(self, names, ax)

    def _figures(self) -> dict[str, object]:
        bound = "95% half-width" if self.trajectories else "error bound"
        return {"method": self.method, "trajectories": self.trajectories, bound: self.error_bound}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.to_frame())
