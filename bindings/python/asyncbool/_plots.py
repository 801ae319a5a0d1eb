"""The plots of results. Each draws on the axes that it is given, or on a new figure."""

from __future__ import annotations

import math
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


def legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    ax.legend(
        handles, plain(labels), title=title, loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )


def swatches(ax: Axes, colours: dict[str, str], title: str = "") -> None:
    patches = [mpl.patches.Patch(color=colour) for colour in colours.values()]
    legend(ax, patches, list(colours), title)


def add_notes(ax: Axes, *notes: object) -> None:
    """A line above the plot for each note that is not empty."""
    ax.set_title("\n".join(str(note) for note in notes if note), loc="left", size="medium")


def labels_of(table: AttractorTable) -> list[str]:
    return [label or f"attractor {row}" for row, label in enumerate(table.labels())]


def wrapped(texts: Iterable[object]) -> tuple[list[str], float, float]:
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
    rows, margin, height = wrapped(labels_of(table))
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
    values, (labels, margin, height) = frame["probability"].to_numpy(), wrapped(frame.index)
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


def _curves(ax: Axes, x: Array, columns: Array, labels: Sequence[str], **style: Any) -> None:
    order, lines = np.argsort(x), []
    for k, column in enumerate(columns.T):
        turn, colour = divmod(k, len(COLOURS))
        dashes = ("-", "--", ":")[turn % 3]
        lines += ax.plot(x[order], column[order], dashes, color=COLOURS[colour], **style)
    ax.set_ylim(-0.02, 1.02)
    legend(ax, lines, labels)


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
    add_notes(
        ax,
        result.trajectories and f"sampled, give or take {result.error_bound:.2g}",
        left_out > 0 and f"{left_out:,} rarer states are not shown",
    )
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
