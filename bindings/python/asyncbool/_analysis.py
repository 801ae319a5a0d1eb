"""The results of the jobs that choose their own engine: analyses and time courses."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from _asyncbool_core.display import Shown, whole
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import Array, Out, Pointer, call, count, each, get, view

from . import _plots
from ._arguments import EngineOptions, Options, Phenotypes, named_conditions, options_of, vector
from ._attractors import AttractorTable, exact_counts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._network import Network

COUNTS = ("states", "weak_basin", "strong_basin")
ESTIMATES = ("probability", "lower", "upper")


def _read_figures(analysis: Pointer, figure: str) -> Array:
    rows = Out(get("ab_analysis_listed", analysis))
    return np.asarray(get("ab_analysis_attractor_figures", analysis, figure, rows))


def _read_column(analysis: Pointer, figure: str) -> Array:
    values = _read_figures(analysis, figure)
    if figure not in COUNTS:
        return values
    return exact_counts(
        values, lambda i: count("ab_analysis_attractor_digits", analysis, i, figure)
    )


def _read_attractors(
    analysis: Pointer, variables: tuple[str, ...], total: int | None
) -> AttractorTable:
    listed = get("ab_analysis_listed", analysis)
    columns: dict[str, Callable[[], Array]] = {
        "pattern": partial(get, "ab_analysis_patterns", analysis, Out(listed, len(variables) + 1))
    }
    for figure in COUNTS + ESTIMATES:
        # Beside a sample, only some basins may be known.
        first = get("ab_analysis_attractor_figure", analysis, 0, figure)
        if not math.isnan(first) or not np.isnan(_read_figures(analysis, figure)).all():
            columns[figure] = partial(_read_column, analysis, figure)
    return AttractorTable(variables, listed, columns, None if total is None else total - listed)


def _read_estimates(name: str, analysis: Pointer, rows: int) -> dict[str, list[float]]:
    return {figure: [get(name, analysis, i, figure) for i in range(rows)] for figure in ESTIMATES}


class Analysis(Shown):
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
        method: "explicit", "reached", "symbolic" or "sampling".
        chain: "states", or "components" for the approximation of Tournier and Chaves.
        exact: Whether the probabilities are certain to be within `error_bound`.
        error_bound: For a sample, the greatest 95% half-width of a probability.
        trajectories, unfinished: The size of the sample, and how many met no known attractor.
        partial: Whether a limit cut the work short, which a warning explains. Bounds still hold.
    """

    def __init__(self, network: Network, options: Options) -> None:
        analysis = call("ab_analyze", network, options_of(network, options))
        counted: Callable[[str], int | None] = partial(count, "ab_analysis_digits", analysis)

        def measured(figure: str) -> float | None:
            value: float = get("ab_analysis_figure", analysis, figure)
            return None if math.isnan(value) else value

        self.variables = network.variables
        self.attractor_count = counted("attractors")
        self.attractors = _read_attractors(analysis, self.variables, self.attractor_count)
        self.states = counted("states")
        self.transitions = counted("transitions")
        self.components = counted("components")
        self.largest_component = counted("largest_component")
        self.levels = counted("levels")
        self.expected_steps = measured("expected_steps")
        self.expected_steps_error = measured("steps_error")
        self.expected_steps_lower = measured("steps_lower")
        self.method: str = get("ab_analysis_method", analysis)
        self.chain: str = options.get("chain") or "states"
        self.exact = bool(get("ab_analysis_is_exact", analysis))
        self.error_bound = measured("error_bound")
        self.trajectories = counted("trajectories")
        self.unfinished = counted("unfinished")
        self.partial: bool = get("ab_analysis_status", analysis) != "ok"

        groups = get("ab_analysis_group_count", analysis)
        self._group_patterns = each("ab_analysis_group_pattern", analysis, count=groups)
        self._groups = _read_estimates("ab_analysis_group_figure", analysis, groups)
        self._names = list(named_conditions(options.get("phenotypes")))
        self._phenotypes = _read_estimates(
            "ab_analysis_phenotype_figure", analysis, len(self._names)
        )

    @property
    def groups(self) -> pd.DataFrame:
        """The summed probability of each group of attractors. `-` marks an ignored variable."""
        return pd.DataFrame(self._groups, index=pd.Index(self._group_patterns, name="pattern"))

    @property
    def phenotypes(self) -> pd.DataFrame:
        """The long-run probability of each phenotype that was asked for, with its bounds."""
        return pd.DataFrame(self._phenotypes, index=pd.Index(self._names, name="phenotype"))

    def to_frame(self) -> pd.DataFrame:
        """A row for each listed attractor."""
        return self.attractors.to_frame()

    def plot(self, ax: Axes | None = None, *, most: int = 20) -> Axes:
        """Draw the probabilities of the first attractors as bars, with a sample's intervals."""
        return _plots.probabilities(self.attractors, most, not self.exact, ax)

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
        frame, rows = self.attractors._preview()
        return frame.drop(columns=["lower", "upper"] if self.exact else [], errors="ignore"), rows


class Course(Shown):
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
    ) -> None:
        conditions = named_conditions(phenotypes)
        self.times = vector(np.atleast_1d(times), "times")
        self.variables = network.variables
        self.phenotypes = tuple(conditions)
        settings = options_of(network, options, EngineOptions)
        call("ab_options_set_phenotypes", settings, list(conditions.values()), len(conditions))
        course = call("ab_course_run", network, settings, self.times, len(self.times))
        shape = get("ab_course_row_count", course), get("ab_course_column_count", course)
        self.values: Array = view("ab_course_values", course, shape=shape, writable=True)
        self.method: str = get("ab_course_method", course)
        self.trajectories: int | None = get("ab_course_trajectories", course) or None
        self.error_bound: float = get("ab_course_error_bound", course)

    def to_frame(self) -> pd.DataFrame:
        """The values with their labels, in the same memory."""
        index, columns = pd.Index(self.times, name="time"), [*self.variables, *self.phenotypes]
        return pd.DataFrame(self.values, index=index, columns=columns, copy=False)

    def plot(self, names: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
        """Draw some columns: by default the phenotypes, or else the variables that move most."""
        return _plots.course(self, names, ax)

    def _figures(self) -> dict[str, object]:
        bound = "95% half-width" if self.trajectories else "error bound"
        return {"method": self.method, "trajectories": self.trajectories, bound: self.error_bound}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.to_frame())
