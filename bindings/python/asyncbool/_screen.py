"""Perturbation screens, and the smallest interventions that make a phenotype certain."""

from __future__ import annotations

import math
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from _asyncbool_core.display import Shown, whole
from _asyncbool_core.errors import ArgumentError, warn
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import (
    NULL,
    Array,
    FilePath,
    Handle,
    Out,
    Pointer,
    call,
    each,
    get,
    words,
)

from . import _executor, _screen_plots
from ._arguments import (
    Phenotypes,
    ScreenOptions,
    Values,
    assignments,
    named_conditions,
    names_of,
    options_of,
    portable,
    vector,
)
from ._result import Result, without_bounds

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._network import Network

Perturb = Literal["both", "knock-out", "over-express", "every-level"]
Rank = Literal["change", "increase", "decrease"]
DoseFigure = Literal["probability", "change", "epistasis", "bliss"]
Targets = str | Iterable[str] | None

UNPERTURBED = "(unperturbed)"


def _targets(targets: Targets) -> tuple[list[str] | None, int]:
    if targets is None:
        return None, 0
    names = names_of(targets)
    return names, len(names)


def _phenotype_number(names: Sequence[str], name: str | None) -> int:
    if name is not None and name not in names:
        raise ArgumentError(f"no phenotype {name!r}; there are {list(names)}")
    return 0 if name is None else names.index(name)


def _rounded(frame: pd.DataFrame) -> pd.DataFrame:
    """For display. Adding 0 takes the sign off a rounded 0."""
    figures = frame.select_dtypes(float).round(6) + 0.0
    return frame.assign(**{str(name): column for name, column in figures.items()})


def check_kind(perturb: object) -> None:
    """The command's --perturb takes a perturbation, so one may turn up here."""
    if not isinstance(perturb, str) or "=" in perturb:
        raise ArgumentError(
            'perturb= is the kind of perturbation, such as "knock-out". '
            'To screen certain ones, give perturbations=["A=0", "A=0,B=1"]'
        )


def note_long_run(network: Network) -> None:
    if time := network.max_time:
        warn(
            f"this is the long run; for the file's max_time, give at={time:g}, "
            "or at=math.inf to leave this out"
        )


def _new(network: Network, options: Any) -> Pointer:
    others = dict(options)
    time = others.pop("at", math.inf)
    return call("ab_screen_new_at", network, options_of(network, others), time)


def _run_elsewhere(network: Network, options: Any, perturbations: Sequence[str]) -> str:
    """A worker's task: some rows, as text for the whole screen to restore."""
    screen = _new(network, options)
    rows = [call("ab_screen_add", screen, perturbation) for perturbation in perturbations]
    call("ab_screen_run", screen, rows, len(rows))
    return _save(screen)


def _save(screen: Handle | Pointer) -> str:
    return str(call("ab_screen_save", screen))


def _revive(network: Network, options: Any, perturbations: list[str], rows: str) -> Screen:
    screen = Screen(network, **options)
    screen.add(perturbations)
    call("ab_screen_restore", screen, rows)
    return screen


class _Combinations(Result):
    """A table of perturbations that act together, with rows for each phenotype."""

    def _rows(self, phenotype: str | None) -> pd.DataFrame:
        name, rows = self.phenotypes[_phenotype_number(self.phenotypes, phenotype)], self.to_frame()
        return pd.DataFrame(rows[rows["phenotype"] == name])

    def _preview(self) -> tuple[pd.DataFrame, int]:
        frame = _rounded(self.to_frame())
        return whole(without_bounds(frame) if self.exact else frame)


class Doses(_Combinations):
    """The table `doses` of one or two `drugs`, from `Screen.doses`."""

    def plot(
        self, what: DoseFigure = "probability", phenotype: str | None = None, ax: Axes | None = None
    ) -> Axes:
        """Draw a grid for two drugs, or a curve for one; by default of the first phenotype."""
        names = self.fields.get("drug_names", self.drugs)
        return _screen_plots.doses(self._rows(phenotype), what, names, self.time, ax)

    def _figures(self) -> dict[str, object]:
        return {"drugs": " and ".join(self.drugs), "at": self.time, "exact": self.exact}


class Synergy(_Combinations):
    """The table `pairs`, from `Screen.synergy`."""

    def plot(
        self,
        what: Literal["epistasis", "bliss"] = "epistasis",
        phenotype: str | None = None,
        ax: Axes | None = None,
        *,
        most: int = 25,
    ) -> Axes:
        """Draw a heat map of the strongest pairs; by default of the first phenotype."""
        return _screen_plots.synergy(self._rows(phenotype), what, self.time, most, ax)

    def _figures(self) -> dict[str, object]:
        return {"pairs": self.pair_count, "at": self.time, "exact": self.exact}


class Screen(Shown, Handle):
    """The probability of phenotypes under many perturbations, at a time or in the long run.

    `Network.screen` makes and runs one. Made directly, it has only the unperturbed network, whose
    perturbation is "", and has run nothing. `Network.analyze` explains the options.

    Attributes:
        phenotypes: Their names.
    """

    def __init__(
        self,
        network: Network,
        phenotypes: Phenotypes | None = None,
        *,
        at: float | None = None,
        **options: Unpack[ScreenOptions],
    ) -> None:
        conditions = named_conditions(phenotypes)
        self._network = type(network)(network)  # which stays open if the user closes theirs
        self._options = portable(network, options, ScreenOptions) | {"phenotypes": conditions}
        if at is not None:
            self._options["at"] = float(at)
        self._lock = threading.Lock()
        super().__init__(_new, self._network, self._options)
        self.phenotypes: tuple[str, ...] = tuple(conditions) or self.result().phenotypes

    @contextmanager
    def _alone(self) -> Iterator[Pointer]:
        """Unlike other handles, a screen changes."""
        if not self._lock.acquire(blocking=False):
            raise ArgumentError("the screen is in use; it serves one call at a time")
        try:
            yield self._pointer
        finally:
            self._lock.release()

    def __reduce__(self) -> tuple[Any, ...]:
        with self._alone() as screen:
            return _revive, (self._network, self._options, self._names(screen), _save(screen))

    def add(self, perturbations: Iterable[Values] | os.PathLike[str]) -> None:
        """Add rows such as `{"IAP": 0}` or "IAP=0,TNF=1": a list, or the `Path` of a file."""
        if isinstance(perturbations, str) or hasattr(perturbations, "keys"):
            raise TypeError("give a list of perturbations, or the Path of a file")
        with self._alone() as screen:
            if isinstance(perturbations, os.PathLike):
                call("ab_screen_add_file", screen, perturbations)
                return
            for perturbation in perturbations:
                call("ab_screen_add", screen, assignments(perturbation))

    def add_stored(self) -> None:
        """Add each mutant that the model's file stores."""
        with self._alone() as screen:
            call("ab_screen_add_stored", screen)

    def add_all(self, targets: Targets = None, *, perturb: Perturb = "both", size: int = 1) -> None:
        """Add every perturbation of 1 to `size` targets, which are by default all variables."""
        with self._alone() as screen:
            call("ab_screen_add_all", screen, *_targets(targets), perturb, size)

    def run(
        self, executor: _executor.AnyExecutor | None = None, *, checkpoint: FilePath | None = None
    ) -> None:
        """Run the rows that are not finished. If it is interrupted, call it again for the rest.

        Args:
            executor: A `concurrent.futures.Executor` or a Dask client to do the work.
            checkpoint: A file whose rows are taken as done, and to which each new one is added.
        """
        with self._alone() as screen:
            if checkpoint is not None:
                call("ab_screen_resume", screen, checkpoint)
            if executor is None:
                call("ab_screen_run", screen, None, 0)
                return
            rows = zip(self._names(screen), self._states(screen), strict=True)
            left = [name for name, state in rows if state in ("pending", "failed")]
            task = partial(_run_elsewhere, self._network, self._options)

            def receive(_: int, finished: str) -> None:
                call("ab_screen_restore", screen, finished)

            _executor.run(task, _executor.split(left), executor, receive)

    def _names(self, screen: Pointer) -> list[str]:
        return each("ab_screen_perturbation", screen, count=get("ab_screen_row_count", screen))

    def _states(self, screen: Pointer) -> Array:
        numbers = get("ab_screen_states", screen, Out(get("ab_screen_row_count", screen)))
        return np.asarray(np.array(words("ab_row_state"))[numbers])

    @property
    def pending(self) -> int:
        """The number of rows that have not been run."""
        with self._alone() as screen:
            return int(np.sum(self._states(screen) == "pending"))

    def to_frame(self, phenotype: str | None = None, *, rank: Rank = "change") -> pd.DataFrame:
        """The perturbations, ranked by their effect on a phenotype: by default the first.

        The columns are `probability`, its bounds `lower` and `upper`, its `change` from the
        unperturbed network with the bounds `change_lower` and `change_upper`, the row's `state`
        ("exact", "sampled", "partial", "failed" or "pending"), and a `message` that explains a
        partial or failed one. A row that the model's file stores as a mutant also has its `name`.
        """
        number = _phenotype_number(self.phenotypes, phenotype)
        with self._alone() as screen:
            names = self._names(screen)
            rows = Out(len(names))
            columns = {
                c: get("ab_screen_column", screen, number, c, rows) for c in words("ab_column")
            }
            columns["state"] = self._states(screen)
            columns["message"] = each("ab_screen_message", screen, count=len(names))
            if any(stored := each("ab_screen_name", screen, count=len(names))):
                columns["name"] = stored
            order = call("ab_screen_rank", screen, number, rank, rows)
        return pd.DataFrame(columns, pd.Index(names, name="perturbation")).take(order.astype(int))

    def result(self, *, rank: Rank = "change") -> Result:
        """The unperturbed row and then the ranked ones, as the command has them."""
        with self._alone() as screen:
            return Result(call("ab_screen_result", screen, rank, 0))

    def doses(
        self, first: Values, second: Values | None = None, *, doses: Iterable[float] | None = None
    ) -> Doses:
        """The phenotypes at each dose of one drug, or of two, from the rows that were run.

        Args:
            first: A drug's perturbation, such as "A=0".
            second: Another. The screen must have each, and the two together.
            doses: Shares of the cells in which a drug acts; by default, steps of 0.2.
        """
        drugs = assignments(first), NULL if second is None else assignments(second)
        shares = None if doses is None else vector(list(doses), "the doses")
        count = 0 if shares is None else len(shares)
        with self._alone() as screen:
            return Doses(call("ab_screen_doses", screen, *drugs, shares, count))

    def synergy(self) -> Synergy:
        """The `epistasis` and the excess over `bliss` independence of each pair, with bounds.

        The single perturbations that a finished pair lacks are run first, and stay in the screen.
        """
        with self._alone() as screen:
            call("ab_screen_run_parts", screen)
            return Synergy(call("ab_screen_synergy", screen, 0))

    def changes(self) -> pd.DataFrame:
        """The change in each phenotype's probability, ranked by the first's."""
        columns = [self.to_frame(name)["change"].rename(name) for name in self.phenotypes]
        return pd.concat(columns, axis="columns", sort=False)

    def plot(self, ax: Axes | None = None, *, most: int = 25) -> Axes:
        """Draw a heat map of the perturbations that change any phenotype most."""
        return _screen_plots.changes(self.changes(), self._labels(), self._time(), most, ax)

    def plot_fates(self, ax: Axes | None = None, *, most: int = 25) -> Axes:
        """Draw the phenotypes as stacked bars: unperturbed, and then where they change most."""
        frames = {name: self.to_frame(name) for name in self.phenotypes}
        return _screen_plots.fates(frames, self._labels(), self._time(), most, ax)

    def _time(self) -> float | None:
        time: float = self._options.get("at", math.inf)
        return time if time < math.inf else None

    def _labels(self) -> dict[str, str]:
        stored: Any = self.to_frame().get("name", {})
        return {str(row): name for row, name in stored.items() if name} | {"": UNPERTURBED}

    def plot_pairs(
        self, phenotype: str | None = None, ax: Axes | None = None, *, most: int = 25
    ) -> Axes:
        """Draw a heat map of the strongest double perturbations; the diagonal has single ones."""
        name = self.phenotypes[_phenotype_number(self.phenotypes, phenotype)]
        ranked = self.to_frame(name)["change"].rename(name)
        return _screen_plots.pairs(ranked, self._labels(), self._time(), most, ax)

    def _figures(self) -> dict[str, object]:
        frame = self.to_frame()
        return {
            "phenotype": self.phenotypes[0],
            "at": self._time(),
            "unperturbed": float(frame["probability"][""]),
            **{f"{state} rows": int(rows) for state, rows in frame["state"].value_counts().items()},
        }

    def _preview(self) -> tuple[pd.DataFrame, int]:
        frame = _rounded(self.to_frame()).rename(index={"": UNPERTURBED})
        frame = without_bounds(frame) if (frame["state"] == "exact").all() else frame
        return whole(frame if (frame["message"] != "").any() else frame.drop(columns="message"))


class Interventions(Result):
    """The smallest perturbations that make a phenotype certain, from `Network.interventions`.

    Attributes:
        proved: Those that are proved to, the smaller first; [""] if it is certain already.
        partial: Whether a limit left some undecided or untried, which a warning explains.
    """

    def __init__(
        self,
        network: Network,
        options: Any,
        targets: Targets,
        perturb: Perturb,
        size: int,
        oscillating: bool = False,
    ) -> None:
        settings = options_of(network, options, oscillating=oscillating)
        super().__init__(
            call("ab_ask_interventions", network, settings, *_targets(targets), perturb, size)
        )
        table = self.tables["interventions"]
        columns = table["perturbation"], table["size"], table["verdict"] == "certain"
        self._rows = list(zip(*(column.tolist() for column in columns), strict=True))
        self.proved: list[str] = [text for text, _, is_proved in self._rows if is_proved]

    def to_frame(self) -> pd.DataFrame:
        """Each `perturbation`, its `size`, and whether it is `proved` or was left undecided."""
        return pd.DataFrame(self._rows, columns=["perturbation", "size", "proved"])

    def _figures(self) -> dict[str, object]:
        return {"proved": len(self.proved), "partial": self.partial or None}

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.to_frame())
