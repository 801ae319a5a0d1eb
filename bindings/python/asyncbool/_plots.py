"""The plots of results. Each draws on the axes that it is given, or on a new figure."""

from __future__ import annotations

import itertools
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from _asyncbool_core.display import BLUE, COLOURS, GREY, ORANGE, axes, figure_text, plain
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import mpl, pd
from _asyncbool_core.native import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

    from ._analysis import Course
    from ._attractors import AttractorTable
    from ._chain import Response
    from ._graph import Dag
    from ._succession import Succession

OFF = "#EEEEEE"
MOST_NODES = 5000
MOST_FATES = 7
MOST_LABELLED = 30
MOST_COLUMNS = 30
LABEL_WIDTH, MOST_LABEL_LINES = 55, 4
MOST_LABELLED_DOSES = 11
DOSE_FIGURES = {
    "probability": "probability",
    "change": "change in probability",
    "epistasis": "epistasis",
    "bliss": "excess over Bliss independence",
}


def _legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    ax.legend(
        handles, plain(labels), title=title, loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )


def swatches(ax: Axes, colours: dict[str, str], title: str = "") -> None:
    patches = [mpl.patches.Patch(color=colour) for colour in colours.values()]
    _legend(ax, patches, list(colours), title)


def labels_of(table: AttractorTable) -> list[str]:
    return [label or f"attractor {row}" for row, label in enumerate(table.labels())]


def _wrapped(texts: Iterable[object]) -> tuple[list[str], float, float]:
    """Labels of rows, whose ends may be all that differs; and the inches that one needs."""
    blocks = [textwrap.wrap(str(text), LABEL_WIDTH, max_lines=MOST_LABEL_LINES) for text in texts]
    width = max((len(line) for lines in blocks for line in lines), default=0)
    height = 0.12 + 0.17 * max([1, *map(len, blocks)])
    return ["\n".join(plain(lines)) for lines in blocks], 0.075 * width, height


def _telling(levels: pd.DataFrame, species: pd.DataFrame) -> pd.DataFrame:
    """Of many species, those that differ: first the inputs, then the outputs."""
    differs = levels.nunique(dropna=False).to_numpy() > 1
    if len(species) <= MOST_COLUMNS or not differs.any():
        return species
    order = {"input": 0, "output": 1, "other": 2}
    return species[differs].sort_values("role", key=lambda role: role.map(order), kind="stable")


def attractor_table(table: AttractorTable, ax: Axes | None) -> Axes:
    levels, everything = table.levels(), table._called().species()
    species = _telling(levels, everything)
    cells, highest = levels[species.index].to_numpy(), species["max_level"].to_numpy()
    rows, margin, height = _wrapped(labels_of(table))
    if "probability" in table.columns:
        rows = [f"{row}, P = {p:.3g}" for row, p in zip(rows, table["probability"], strict=True)]
    ax = axes(ax, 3 + margin + 0.22 * len(species), 2 + height * len(table))
    ax.pcolormesh(cells / highest, cmap=on_off_palette(), vmin=0, vmax=1, ec="white", linewidth=1)
    for row, column in np.argwhere((cells > 0) & (highest > 1)):
        ink = "white" if cells[row, column] > highest[column] / 2 else "black"
        ax.text(column + 0.5, row + 0.5, f"{cells[row, column]:g}", ha="center", va="center", c=ink)
    ax.set_xticks(np.arange(cells.shape[1]) + 0.5, plain(species.index, 24), rotation=90)
    ax.set_yticks(np.arange(len(table)) + 0.5, rows)
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    notes = [
        table.left_out and f"{figure_text(table.left_out)} more attractors are not shown",
        len(species) < len(everything)
        and f"{len(everything) - len(species)} variables are the same in all",
    ]
    ax.set_title("; ".join(note for note in notes if note), loc="left", size="medium")
    swatches(ax, {"on": BLUE, "off": OFF, "oscillating": ORANGE})
    return ax


def on_off_palette() -> Colormap:
    palette = mpl.colors.LinearSegmentedColormap.from_list("on_off", [OFF, BLUE])
    return palette.with_extremes(bad=ORANGE)


def bands(shares: pd.DataFrame, starts: Array, unit: str, ax: Axes | None) -> Axes:
    """A band for each column, in which each row lasts from its start to the next."""
    last = (starts[-1] - starts[0]) / max(1, len(starts) - 1) or 1
    edges, count = np.append(starts, starts[-1] + last), shares.shape[1]
    ax = axes(ax, 8, 1.2 + 0.24 * count)
    rows = np.arange(count + 1)
    ax.pcolormesh(edges, rows, shares.to_numpy().T, cmap=on_off_palette(), vmin=0, vmax=1)
    ax.hlines(rows, edges[0], edges[-1], colors="white", linewidth=2)
    ax.set_yticks(rows[:-1] + 0.5, plain(shares.columns, 24))
    ax.set(xlabel=unit, ylim=(count, 0))
    ax.locator_params("x", integer=unit == "step")
    ax.tick_params("y", length=0)
    ax.spines[:].set_visible(False)
    swatches(ax, {"on": BLUE, "off": OFF})
    return ax


def probabilities(
    frame: pd.DataFrame, intervals: bool, ax: Axes | None, rest: str | None = None
) -> Axes:
    """A bar for each row. `rest` is what to call those that are not shown."""
    if "probability" not in frame or frame.empty:
        raise ArgumentError("the result has no such probabilities to plot")
    values, (labels, margin, height) = frame["probability"].to_numpy(), _wrapped(frame.index)
    ax = axes(ax, 5 + margin, 1.3 + height * len(frame))
    spans = np.maximum([values - frame["lower"], frame["upper"] - values], 0) if intervals else None
    ax.bar_label(ax.barh(range(len(frame)), values, xerr=spans, color=BLUE), fmt="%.3g", padding=3)
    ax.set_yticks(range(len(frame)), labels)
    ax.set_xlabel("probability, with its 95% interval" if intervals else "probability")
    ax.margins(x=0.12, y=0.02)
    ax.invert_yaxis()
    if rest:
        title = f"the other {rest} have {max(0, 1 - values.sum()):.3g} together"
        title += " in the sample" if intervals else ""
        ax.set_title(title, loc="left", size="medium")
    return ax


def stacked(shares: pd.DataFrame, ax: Axes | None, *, slack: float = 0) -> Axes:
    """A bar for each row, divided among the columns; side by side if they sum to more than 1."""
    labels, count = plain(shares.index), shares.shape[1]
    fits = bool((shares.sum(axis="columns") <= 1 + slack).all())
    height = 0.8 if fits else 0.8 / count
    ax = axes(ax, 7 + 0.075 * max(map(len, labels)), 1.2 + 0.24 / height * len(shares))
    starts = shares.cumsum(axis="columns") - shares
    colours = dict(zip(shares.columns, itertools.cycle(COLOURS)))
    for k, name in enumerate(shares.columns):
        places = np.arange(len(shares)) + (0 if fits else (k + 0.5) * height - 0.4)
        ax.barh(places, shares[name], height, starts[name] if fits else 0, color=colours[name])
    ax.set_yticks(range(len(shares)), labels)
    ax.set(xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5), xlabel="probability")
    swatches(ax, colours)
    return ax


def _curves(ax: Axes, x: Array, columns: Array, labels: Sequence[str], **style: Any) -> None:
    order, lines = np.argsort(x), []
    for k, column in enumerate(columns.T):
        turn, colour = divmod(k, len(COLOURS))
        dashes = ("-", "--", ":")[turn % 3]
        lines += ax.plot(x[order], column[order], dashes, color=COLOURS[colour], **style)
    ax.set_ylim(-0.02, 1.02)
    _legend(ax, lines, labels)


def course(result: Course, names: Sequence[str] | None, ax: Axes | None) -> Axes:
    frame, left_out = result.to_frame(), 0
    if "groups" in result.tables:
        joint = zip(result.joint_states, result.tables["groups"]["probabilities"].T, strict=True)
        frame = frame.assign(**dict(joint))
        if names is None:
            names, left_out = (
                result.joint_states[: len(COLOURS)],
                len(result.joint_states) - len(COLOURS),
            )
    if names is None:
        moving = frame.max() - frame.min()
        outputs = [name for name in result._called().outputs() if moving[name] > 0]
        names = result.phenotypes or list(
            moving[outputs or moving.index].nlargest(len(COLOURS)).index
        )
    frame = frame[[names] if isinstance(names, str) else list(names)]
    ax = axes(ax)
    labels = result._called().variables()
    _curves(ax, result.times, frame.to_numpy(), [labels.get(name, name) for name in frame.columns])
    ax.set(xlabel="time", ylabel="probability")
    notes = [
        result.trajectories and f"sampled, give or take {result.error_bound:.2g}",
        left_out > 0 and f"{left_out:,} rarer states are not shown",
    ]
    ax.set_title("\n".join(note for note in notes if note), loc="left", size="medium")
    return ax


def response(result: Response, most: int, ax: Axes | None) -> Axes:
    peaks = result.probabilities.max(axis=0)
    chosen = [int(k) for k in np.argsort(-peaks, kind="stable")[:most] if peaks[k] > 0]
    labels = result._called().labels(result.attractors["pattern"][chosen])
    ax = axes(ax, 8)
    _curves(ax, result.levels, result.probabilities[:, chosen], labels, marker="o", markersize=3)
    when = "in the limit" if result.steps is None else f"after {result.steps} steps"
    ax.set(xlabel="level at the switch", ylabel=f"probability {when}")
    return ax


def _fates(result: Dag) -> tuple[Array, dict[str, str]]:
    """Each component's kind, by the attractors that it can reach, and a colour for each kind."""
    if result.attractor_count > MOST_FATES:
        return np.zeros(result.component_count, int), {f"some of {result.attractor_count:,}": GREY}
    table = result._table()
    reaches = np.array([result.attraction_set(component) for component in table["component"]])
    kinds = np.where(reaches.sum(axis=0) == 1, reaches.argmax(axis=0), len(table))
    names = [f"only {k}: {label}" for k, label in enumerate(table.labels())]
    return kinds, dict(zip(names, COLOURS, strict=False)) | {"several": GREY}


def dag(result: Dag, ax: Axes | None) -> Axes:
    frame, (kinds, colours) = result.to_frame(), _fates(result)
    levels, palette = frame["level"].to_numpy(int), np.array(list(colours.values()))
    ax = axes(ax, 10, 5)
    if len(frame) > MOST_NODES:
        bins = np.arange(levels.max() + 1) + 0.5
        groups = [levels[kinds == kind] for kind in range(len(colours))]
        ax.hist(groups, bins.tolist(), stacked=True, color=list(palette), histtype="stepfilled")
        ax.set_ylabel("components")
    else:
        order = frame.assign(kind=kinds).sort_values("kind", kind="stable").groupby("level")
        heights = (order.cumcount() - (order["kind"].transform("size") - 1) / 2).sort_index()
        places = np.column_stack([levels, heights])
        edges = places[np.column_stack(result.matrix().nonzero())]
        weight = min(1, 12 / math.sqrt(len(edges) + 1))
        style: Any = {"color": GREY, "linewidth": max(0.4, weight), "alpha": weight, "zorder": 1}
        ax.add_collection(mpl.collections.LineCollection(list(edges), **style))
        sizes = min(60, max(7, 3000 / len(frame))) * (1 + np.log2(frame["states"].to_numpy()))
        ax.scatter(levels, heights, s=sizes, c=palette[kinds], linewidths=0, zorder=2)
        ends = frame["attractor"].to_numpy()
        ax.scatter(levels[ends], heights[ends], s=sizes[ends] + 70, fc="none", ec="black")
        ax.set_yticks([])
        ax.spines["left"].set_visible(False)
    ax.set_xlabel("level")
    ax.xaxis.set_major_locator(mpl.ticker.MaxNLocator(integer=True))
    swatches(ax, colours, "can reach")
    return ax


def _stack_levels(levels: Array, sources: Array, targets: Array) -> Array:
    """Heights from 0 to 1, in each level by the mean of each node's sources."""
    heights, counts = np.zeros(len(levels)), np.bincount(targets, minlength=len(levels))
    for level in np.unique(levels):
        members = np.flatnonzero(levels == level)
        pull = np.bincount(targets, heights[sources], len(levels)) / np.maximum(counts, 1)
        order = members[np.argsort(pull[members], kind="stable")]
        heights[order] = (np.arange(len(members)) + 0.5) / len(members)
    return heights


def _with_probabilities(labels: list[str], table: pd.DataFrame) -> list[str]:
    shares = table["probability"] if "probability" in table else [math.nan] * len(table)
    pairs = zip(labels, shares, strict=True)
    return [label if math.isnan(share) else f"{label}\n{share:.3g}" for label, share in pairs]


def succession(result: Succession, ax: Axes | None) -> Axes:
    nodes, edges = result.nodes, result.edges
    levels, ends = nodes["level"].to_numpy(int), edges[["source", "target"]].to_numpy(int)
    places = np.column_stack([levels, _stack_levels(levels, ends[:, 0], ends[:, 1])])
    colours = np.where(nodes["leaf"].eq(True), ORANGE, BLUE)
    ax = axes(ax, 10, 5)
    weight = min(1, 12 / math.sqrt(len(ends) + 1))
    style: Any = {"color": GREY, "linewidth": max(0.4, weight), "alpha": weight, "zorder": 1}
    ax.add_collection(mpl.collections.LineCollection(list(places[ends]), **style))
    size = min(60, max(7, 3000 / len(nodes)))
    ax.scatter(places[:, 0], places[:, 1], s=size, c=colours, linewidths=0, zorder=2)
    if len(ends) <= MOST_LABELLED:
        names = _with_probabilities([f"node {node}" for node in nodes["node"]], nodes)
        for name, place in zip(names, places, strict=True):
            ax.annotate(name, tuple(place), (0, 7), textcoords="offset points", ha="center")
        motifs = _with_probabilities(plain(list(map(" or ".join, edges["motifs"])), 40), edges)
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
        for motif, (source, target) in zip(motifs, places[ends], strict=True):
            x, y = 0.4 * source + 0.6 * target
            ax.text(x, y, motif, ha="center", va="center", size=8, bbox=box)
    if result.nodes_left_out:
        ax.set_title(f"{result.nodes_left_out:,} more are not shown", loc="left", size="medium")
    ax.set(xlabel="level", yticks=[], ylim=(1.03, -0.03))
    ax.spines["left"].set_visible(False)
    ax.xaxis.set_major_locator(mpl.ticker.MaxNLocator(integer=True))
    swatches(ax, {"minimal": ORANGE, "other": BLUE}, "trap space")
    return ax


def _heat_map(changes: pd.DataFrame, ax: Axes) -> None:
    cells = changes.to_numpy(float)
    reach = max(0.01, np.nanmax(np.abs(cells), initial=0))
    palette = mpl.colormaps["RdBu_r"].with_extremes(bad=GREY)
    mesh = ax.pcolormesh(cells, cmap=palette, vmin=-reach, vmax=reach, ec="white", linewidth=0.5)
    ax.set_xticks(np.arange(cells.shape[1]) + 0.5, plain(changes.columns, 30), rotation=90)
    ax.set_yticks(np.arange(cells.shape[0]) + 0.5, plain(changes.index))
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    unknown = "; grey if not known" if np.isnan(cells).any() else ""
    ax.figure.colorbar(mesh, ax=ax, label=f"change in probability{unknown}")


def screen(changes: pd.DataFrame, most: int, ax: Axes | None) -> Axes:
    changes = changes.drop(index="")
    strength = changes.abs().max(axis="columns").fillna(-1).round(9)
    shown = changes.loc[strength.nlargest(most).index]
    shown = shown.sort_values(shown.columns[0], ascending=False, kind="stable")
    ax = axes(ax, 4 + 0.6 * shown.shape[1], 2.5 + 0.22 * len(shown))
    _heat_map(shown, ax)
    if len(shown) < len(changes):
        ax.set_title(f"the strongest {len(shown)} of {len(changes):,}", size="medium")
    return ax


def pairs(ranked: pd.Series[float], most: int, ax: Axes | None) -> Axes:
    parts = [re.findall(r",?(.+?=\d+)(?=,|$)", str(text)) for text in ranked.index]
    rows = [
        (p[0], p[-1], change) for p, change in zip(parts, ranked, strict=True) if 0 < len(p) < 3
    ]
    labels = sorted(list(dict.fromkeys(name for row in rows for name in row[:2]))[:most])
    place, cells = {name: k for k, name in enumerate(labels)}, np.full((len(labels),) * 2, np.nan)
    for first, second, change in rows:
        if first in place and second in place:
            cells[place[first], place[second]] = cells[place[second], place[first]] = change
    ax = axes(ax, 3.5 + 0.22 * len(labels), 2.5 + 0.22 * len(labels))
    _heat_map(pd.DataFrame(cells, labels, labels), ax)
    return ax


def _dose_curve(rows: pd.DataFrame, what: str, ax: Axes) -> None:
    rows, prefix = rows.sort_values("first_dose"), "" if what == "probability" else f"{what}_"
    bounds = rows[f"{prefix}lower"], rows[f"{prefix}upper"]
    ax.plot(rows["first_dose"].to_numpy(), rows[what].to_numpy(), "o-", color=BLUE)
    ax.fill_between(rows["first_dose"], *bounds, color=BLUE, alpha=0.25, linewidth=0)
    ax.set_ylabel(DOSE_FIGURES[what])
    if what == "probability":
        ax.set_ylim(0, 1.05 * max(0.01, bounds[1].max()))


def _dose_grid(rows: pd.DataFrame, what: str, ax: Axes) -> None:
    grid = rows.pivot_table(what, "second_dose", "first_dose")
    cells = grid.to_numpy()
    reach = max(0.01, np.abs(cells).max())
    palette, least = (on_off_palette(), 0) if what == "probability" else ("RdBu_r", -reach)
    mesh = ax.pcolormesh(cells, cmap=palette, vmin=least, vmax=reach)
    if len(grid) <= MOST_LABELLED_DOSES:
        for (row, column), value in np.ndenumerate(cells):
            ink = "white" if abs(value) > 0.6 * reach else "black"
            style: Any = {"ha": "center", "va": "center", "size": min(10, 80 / len(grid))}
            ax.text(column + 0.5, row + 0.5, f"{value:z.2f}", color=ink, **style)
    marked = np.arange(len(grid))[:: math.ceil((len(grid) - 1) / (MOST_LABELLED_DOSES - 1)) or 1]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(marked + 0.5, [f"{dose:.3g}" for dose in grid.index[marked]])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(mesh, ax=ax, label=DOSE_FIGURES[what])


def doses(rows: pd.DataFrame, what: str, drugs: Sequence[str], title: str, ax: Axes | None) -> Axes:
    if what not in (known := [name for name in DOSE_FIGURES if name in rows]):
        raise ArgumentError(f"there is no {what!r} to plot; choose from {', '.join(known)}")
    if rows[what].isna().any():
        raise ArgumentError("the unperturbed network may lack this phenotype, so it has no Bliss")
    ax = axes(ax, 5.6, 4.4)
    (_dose_curve if len(drugs) == 1 else _dose_grid)(rows, what, ax)
    for axis, drug in zip((ax.xaxis, ax.yaxis), plain(drugs), strict=False):
        axis.set_label_text(f"dose of {drug}")
    ax.set_title(plain([title])[0], loc="left", size="medium")
    return ax
