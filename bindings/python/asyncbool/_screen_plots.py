"""The plots of a screen: heat maps, fates, pairs and doses."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from _asyncbool_core.display import BLUE, COLOURS, GREY, axes, plain
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import mpl, pd
from _asyncbool_core.native import Array

from ._plots import add_notes, legend, on_off_palette, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_LABELLED_DOSES = 11
MOST_LABELLED_PHENOTYPES = 4
MOST_LABELLED_PARTS = 6
UNKNOWN = "#BBBBBB"
HATCHES = "/\\x.|-"
FIGURES = {
    "probability": "probability",
    "change": "change in probability",
    "epistasis": "epistasis",
    "bliss": "excess over Bliss independence",
}
QUOTED = re.compile(r"""(?<!\w)(?:"[^"]*"|'[^']*')""")


def _at(time: float | None) -> str:
    return "" if time is None else f" at time {time:g}"


def _some(shown: int, total: int) -> str:
    return f"the strongest {shown} of {total:,}" if shown < total else ""


def _strongest(changes: pd.DataFrame, most: int) -> tuple[list[str], str]:
    """The rows that change any phenotype most, with unknown ones last; and a note of the rest."""
    if len(changes) < 2:
        raise ArgumentError("this screen has no perturbations to plot")
    strength = changes.drop(index="").abs().max(axis="columns").fillna(-1).round(9)
    rows = list(strength.nlargest(most).index)
    return rows, _some(len(rows), len(strength))


def _fill(number: int) -> dict[str, Any]:
    """Once the colours are used up, they return with one hatching after another."""
    turn, colour = divmod(number, len(COLOURS))
    density, hatch = divmod(turn - 1, len(HATCHES))
    pattern = HATCHES[hatch] * (4 + 2 * density) if turn else None
    return {"facecolor": COLOURS[colour], "hatch": pattern, "edgecolor": "white", "linewidth": 0}


def _stacked(shares: pd.DataFrame, ax: Axes | None, slack: float) -> Axes:
    """A bar for each row, divided among the columns; side by side if they sum to more than 1."""
    (labels, margin, line), count = wrapped(shares.index), shares.shape[1]
    fits = bool((shares.sum(axis="columns") <= 1 + slack).all())
    height = 0.8 if fits else 0.8 / count
    rows = max(line, 0.12 / height) * len(shares)
    ax = axes(ax, 7 + margin, 1.2 + max(rows, 0.22 * count))
    starts = shares.cumsum(axis="columns") - shares
    for k, name in enumerate(shares.columns):
        places = np.arange(len(shares)) + (0 if fits else (k + 0.5) * height - 0.4)
        ax.barh(places, shares[name], height, starts[name] if fits else 0, **_fill(k))
    for row in np.flatnonzero(shares.isna().all(axis="columns")):
        ax.text(0.01, int(row), "not known", va="center", color=GREY)
    ax.set_yticks(range(len(shares)), labels)
    ax.set(xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
    legend(ax, [mpl.patches.Patch(**_fill(k)) for k in range(count)], list(shares.columns))
    return ax


def fates(
    frames: Mapping[str, pd.DataFrame],
    labels: Mapping[str, str],
    time: float | None,
    most: int,
    ax: Axes | None,
) -> Axes:
    """`frames` has the screen's rows for each phenotype."""
    table = pd.concat(frames, axis="columns", sort=False).swaplevel(axis="columns")
    rows, note = _strongest(pd.DataFrame(table["change"]), most) if len(table) > 1 else ([], "")
    table = table.loc[["", *rows]].rename(index=labels)
    slack = pd.DataFrame(table["upper"] - table["lower"]).max().sum()
    ax = _stacked(pd.DataFrame(table["probability"]), ax, slack + 1e-9)
    ax.set_xlabel(f"probability{_at(time)}")
    add_notes(ax, note)
    return ax


def _label_cells(ax: Axes, cells: Array, reach: float, sign: str, size: float) -> None:
    form = f"{sign}z.{2 if reach >= 0.1 else 3}f"
    for (row, column), value in np.ndenumerate(cells):
        if not math.isnan(value):
            ink = "white" if abs(value) > 0.6 * reach else "black"
            style: Any = {"ha": "center", "va": "center", "size": size, "color": ink}
            ax.text(column + 0.5, row + 0.5, format(value, form), **style)


def _heat_map(cells: Array, ax: Axes, key: str) -> float:
    """Gives the change that has the strongest colour."""
    reach = float(max(0.01, np.nanmax(np.abs(cells), initial=0)))
    palette = mpl.colormaps["RdBu_r"].with_extremes(bad=UNKNOWN)
    mesh = ax.pcolormesh(cells, cmap=palette, vmin=-reach, vmax=reach, ec="white", linewidth=0.5)
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    unknown = "\ngrey if not known" if np.isnan(cells).any() else ""
    ax.figure.colorbar(mesh, ax=ax, label=key + unknown)
    return reach


def changes(
    table: pd.DataFrame, labels: Mapping[str, str], time: float | None, most: int, ax: Axes | None
) -> Axes:
    rows, note = _strongest(table, most)
    # Rounded, so that noise does not part rows that look alike.
    order = table.loc[rows].round(2).sort_values(list(table.columns), ascending=False).index
    shown = table.loc[order]
    (names, margin, height), cells = (
        wrapped(shown.rename(index=labels).index),
        shown.to_numpy(float),
    )
    columns = plain(shown.columns, 30)
    few = len(columns) <= MOST_LABELLED_PHENOTYPES
    longest = 0.085 * max(map(len, columns))
    width, below = (max(0.8, longest + 0.2), 0) if few else (0.4, longest)
    ax = axes(ax, 2 + margin + width * len(columns), 0.7 + below + max(2.3, height * len(rows)))
    reach = _heat_map(cells, ax, f"change in probability{_at(time)}")
    if few:
        _label_cells(ax, cells, reach, "+", 9)
    ax.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=0 if few else 90)
    ax.set_yticks(np.arange(len(rows)) + 0.5, names)
    add_notes(ax, note)
    return ax


def _parts(perturbation: str) -> list[str]:
    """The changes to each variable. Those to one apply in order, so they stay together."""
    bare = QUOTED.sub(lambda name: "_" * len(name[0]), perturbation)
    parts: list[str] = []
    start, subject = 0, None
    for end in (comma.start() for comma in re.finditer(",|$", bare)):
        condition = bare[start:end].partition(" if ")[2]
        if condition.count("(") <= condition.count(")"):
            previous, subject = subject, perturbation[start : bare.index("=", start)]
            change, start = perturbation[start:end], end + 1
            parts.append(f"{parts.pop()},{change}" if subject == previous else change)
    return parts


def _pair_map(
    rows: Sequence[tuple[str, str, float]],
    labels: Mapping[str, str],
    key: str,
    most: int,
    ax: Axes | None,
) -> tuple[Axes, str]:
    """`rows` has two parts and their figure, the strongest first. Gives a note of the rest."""
    everything = list(dict.fromkeys(part for row in rows for part in row[:2]))
    parts = sorted(everything[:most], key=lambda part: labels.get(part, part))
    place, cells = {part: k for k, part in enumerate(parts)}, np.full((len(parts),) * 2, np.nan)
    for first, second, figure in rows:
        if first in place and second in place:
            cells[place[first], place[second]] = cells[place[second], place[first]] = figure
    names, margin, height = wrapped(labels.get(part, part) for part in parts)
    side = margin + max(3, 0.8 * height * len(parts))
    ax = axes(ax, 1.8 + side, 1 + side)
    reach = _heat_map(cells, ax, key)
    if len(parts) <= MOST_LABELLED_PARTS:
        _label_cells(ax, cells, reach, "+", 9)
    ax.set_xticks(np.arange(len(parts)) + 0.5, names, rotation=90)
    ax.set_yticks(np.arange(len(parts)) + 0.5, names)
    return ax, _some(len(parts), len(everything))


def pairs(
    ranked: pd.Series[float],
    labels: Mapping[str, str],
    time: float | None,
    most: int,
    ax: Axes | None,
) -> Axes:
    """`ranked` has the changes of the phenotype after which it is named."""
    split = [(_parts(str(text)), change) for text, change in ranked.items() if text]
    rows = [(parts[0], parts[-1], change) for parts, change in split if len(parts) <= 2]
    if not rows:
        raise ArgumentError("this screen has no perturbations of one or two variables to plot")
    ax, note = _pair_map(rows, labels, FIGURES["change"], most, ax)
    larger = len(split) - len(rows)
    left_out = larger and f"not shown: {larger:,} with three or more variables"
    add_notes(ax, plain([ranked.name])[0] + _at(time), note, left_out)
    return ax


def _check_figure(rows: pd.DataFrame, what: str, known: Sequence[str]) -> None:
    if what not in known:
        raise ArgumentError(f"there is no {what!r} to plot; choose from {', '.join(known)}")
    if what == "bliss" and rows[what].isna().all():
        raise ArgumentError("the unperturbed network may lack this phenotype, so it has no Bliss")


def _bounds(rows: pd.DataFrame, what: str) -> tuple[pd.Series[float], pd.Series[float]]:
    prefix = "" if what == "probability" else f"{what}_"
    return rows[f"{prefix}lower"], rows[f"{prefix}upper"]


def _heading(rows: pd.DataFrame, what: str, time: float | None) -> str:
    """The phenotype; and how far the figures may be off, if that would show."""
    widest = max((bound - rows[what]).abs().max() for bound in _bounds(rows, what))
    margin = f", give or take {widest:.2g}" if widest >= 0.0005 else ""
    return plain(rows["phenotype"][:1])[0] + _at(time) + margin


def synergy(rows: pd.DataFrame, what: str, time: float | None, most: int, ax: Axes | None) -> Axes:
    """`rows` are those of one phenotype."""
    _check_figure(rows, what, ["epistasis", "bliss"])
    rows = rows.sort_values(what, key=lambda figures: -figures.abs().round(9), kind="stable")
    cells = list(zip(rows["first"], rows["second"], rows[what], strict=True))
    ax, note = _pair_map(cells, {}, FIGURES[what], most, ax)
    add_notes(ax, _heading(rows, what, time), note)
    return ax


def _dose_curve(rows: pd.DataFrame, what: str, ax: Axes) -> None:
    rows = rows.sort_values("first_dose")
    bounds = _bounds(rows, what)
    ax.plot(rows["first_dose"].to_numpy(), rows[what].to_numpy(), "o-", color=BLUE)
    ax.fill_between(rows["first_dose"], *bounds, color=BLUE, alpha=0.25, linewidth=0)
    ax.set_ylabel(FIGURES[what])
    if what == "probability":
        ax.set_ylim(0, 1.05 * max(0.01, bounds[1].max()))


def _dose_grid(rows: pd.DataFrame, what: str, ax: Axes) -> None:
    grid = rows.pivot_table(what, "second_dose", "first_dose")
    cells = grid.to_numpy()
    reach = max(0.01, np.abs(cells).max())
    palette, least = (on_off_palette(), 0) if what == "probability" else ("RdBu_r", -reach)
    mesh = ax.pcolormesh(cells, cmap=palette, vmin=least, vmax=reach)
    if len(grid) <= MOST_LABELLED_DOSES:
        _label_cells(ax, cells, reach, "", min(10, (80 if reach >= 0.1 else 66) / len(grid)))
    marked = np.arange(len(grid))[:: math.ceil((len(grid) - 1) / (MOST_LABELLED_DOSES - 1)) or 1]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(marked + 0.5, [f"{dose:.3g}" for dose in grid.index[marked]])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(mesh, ax=ax, label=FIGURES[what])


def doses(
    rows: pd.DataFrame, what: str, drugs: Sequence[str], time: float | None, ax: Axes | None
) -> Axes:
    """`rows` are those of one phenotype."""
    _check_figure(rows, what, [name for name in FIGURES if name in rows])
    ax = axes(ax, 5.6, 4.4)
    (_dose_curve if len(drugs) == 1 else _dose_grid)(rows, what, ax)
    for axis, drug in zip((ax.xaxis, ax.yaxis), plain(drugs), strict=False):
        axis.set_label_text(f"dose of {drug}")
    add_notes(ax, _heading(rows, what, time))
    return ax
