"""The plots of results. Each draws on the axes that it is given, or on a new figure."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from _asyncbool_core.display import BLUE, COLOURS, GREY, ORANGE, VERMILION, axes, figure_text, plain
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import mpl, nx, pd
from _asyncbool_core.native import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ._analysis import Course
    from ._attractors import Attractor, AttractorTable
    from ._chain import Response
    from ._graph import Dag
    from ._succession import Succession

OFF = "#EEEEEE"
MOST_NODES = 5000
MOST_FATES = 7
MOST_LABELLED = 30


def _legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    ax.legend(
        handles, plain(labels), title=title, loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )


def _swatches(ax: Axes, colours: dict[str, str], title: str = "") -> None:
    patches = [mpl.patches.Patch(color=colour) for colour in colours.values()]
    _legend(ax, patches, list(colours), title)


def _labels(attractors: Sequence[Attractor]) -> list[str]:
    """Short patterns as they are; for long ones, a few variables that tell them apart."""
    patterns = [attractor.pattern for attractor in attractors]
    if not patterns or len(patterns[0]) <= 24:
        return patterns
    telling: list[int] = []

    def kinds(*more: int) -> int:
        return len({tuple(pattern[v] for v in (*telling, *more)) for pattern in patterns})

    while not telling or kinds() < len(set(patterns)):
        telling.append(max(range(len(patterns[0])), key=kinds))
    return [" ".join(f"{a.variables[v]}={a.pattern[v]}" for v in telling) for a in attractors]


def attractor_table(table: AttractorTable, ax: Axes | None) -> Axes:
    ax = axes(ax, 3.5 + 0.22 * len(table.variables), 1.7 + 0.28 * len(table))
    colours = {"off": OFF, "oscillating": ORANGE, "on": BLUE}
    cells = table.values().fillna(0.5).to_numpy()
    palette = mpl.colors.ListedColormap(list(colours.values()))
    ax.pcolormesh(cells, cmap=palette, vmin=0, vmax=1, edgecolors="white", linewidth=1)
    ax.set_xticks(np.arange(cells.shape[1]) + 0.5, plain(table.variables, 24), rotation=90)
    rows = [
        str(row) if a.probability is None else f"{row}  ({a.probability:.3g})"
        for row, a in enumerate(table)
    ]
    ax.set_yticks(np.arange(len(table)) + 0.5, rows)
    ax.set_ylabel("attractor (probability)" if "probability" in table.columns else "attractor")
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if table.left_out:
        ax.set_title(f"{figure_text(table.left_out)} more are not shown", loc="left", size="medium")
    _swatches(ax, colours)
    return ax


def probabilities(table: AttractorTable, most: int, intervals: bool, ax: Axes | None) -> Axes:
    if "probability" not in table.columns:
        raise ArgumentError("the result has no probabilities of attractors to plot")
    shown = table[:most]
    values, labels = shown["probability"], _labels(list(shown))
    ax = axes(ax, 6 + 0.08 * min(80, max(map(len, labels), default=0)), 1.3 + 0.3 * len(shown))
    spans = np.maximum([values - shown["lower"], shown["upper"] - values], 0) if intervals else None
    ax.bar_label(ax.barh(range(len(shown)), values, xerr=spans, color=BLUE), fmt="%.3g", padding=3)
    ax.set_yticks(range(len(shown)), plain(labels, 80), family="monospace")
    ax.set_xlabel("probability, with its 95% interval" if intervals else "probability")
    ax.margins(x=0.12, y=0.02)
    ax.invert_yaxis()
    if shown.left_out != 0:
        rest = f"the other attractors have {max(0, 1 - values.sum()):.3g} together"
        ax.set_title(rest, loc="left", size="medium")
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
    frame = result.to_frame()
    if names is None:
        moving = (frame.max() - frame.min()).nlargest(len(COLOURS))
        names = result.phenotypes or list(moving.index)
    frame = frame[[names] if isinstance(names, str) else list(names)]
    ax = axes(ax)
    _curves(ax, result.times, frame.to_numpy(), list(frame.columns))
    ax.set(xlabel="time", ylabel="probability")
    if result.trajectories:
        ax.set_title(f"sampled, give or take {result.error_bound:.2g}", loc="left", size="medium")
    return ax


def response(result: Response, most: int, ax: Axes | None) -> Axes:
    peaks = result.probabilities.max(axis=0)
    chosen = [int(k) for k in np.argsort(-peaks, kind="stable")[:most] if peaks[k] > 0]
    labels = _labels([result.attractors[k] for k in chosen])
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
    names = [f"only {k}: {label}" for k, label in enumerate(_labels(list(table)))]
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
    _swatches(ax, colours, "can reach")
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
    ax.scatter(*places.T, s=min(60, max(7, 3000 / len(nodes))), c=colours, linewidths=0, zorder=2)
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
    _swatches(ax, {"minimal": ORANGE, "other": BLUE}, "trap space")
    return ax


def _edge_style(sign: str) -> dict[str, Any]:
    head = {"+": "-|>", "-": "|-|,widthA=0,widthB=0.4"}.get(sign, "->")
    return {"arrowstyle": head, "color": {"+": BLUE, "-": VERMILION}.get(sign, GREY), "lw": 1.3}


def interactions(table: pd.DataFrame, ax: Axes | None) -> Axes:
    pairs = list(zip(table["source"], table["target"], strict=True))
    ring = list(nx.dfs_preorder_nodes(nx.Graph(pairs)))  # which keeps most neighbours side by side
    side = max(4.5, min(14, 2.5 + 0.3 * len(ring)))
    ax = axes(ax, side, side)
    ax.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
    ax.set_axis_off()
    if not ring:
        ax.text(0, 0, "no interactions", ha="center")
    angles = math.pi / 2 - 2 * math.pi * np.arange(len(ring)) / max(1, len(ring))
    places = dict(zip(ring, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    box = {"boxstyle": "round,pad=0.35", "facecolor": "white", "edgecolor": GREY}
    size = 10 if len(ring) <= 24 else 7
    nodes = {
        name: ax.annotate(label, tuple(places[name]), ha="center", va="center", bbox=box, size=size)
        for name, label in zip(ring, plain(ring, 24), strict=True)
    }
    for edge in table.to_dict("records"):
        source, target = places[edge["source"]], places[edge["target"]]
        bend = 0.12 if (edge["target"], edge["source"]) in pairs else 0
        style = _edge_style(edge["sign"]) | {"connectionstyle": f"arc3,rad={bend}", "shrinkB": 4}
        style["patchA"] = nodes[edge["source"]].get_bbox_patch()
        style["patchB"] = nodes[edge["target"]].get_bbox_patch()
        style["linestyle"] = "-" if edge.get("necessary", True) else "--"
        if edge["source"] == edge["target"]:
            outside = source * (1.08 + 0.1 * abs(source[0]))
            across = np.array([-source[1], source[0]]) * 0.07
            source, target = outside + across, outside - across
            style |= {"connectionstyle": "arc3,rad=-2.5", "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(target), tuple(source), arrowprops=style, zorder=4)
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
