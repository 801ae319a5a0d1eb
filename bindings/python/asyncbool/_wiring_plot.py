"""A wiring diagram, or a graph like one: in its author's layout, or else in that of Graphviz."""

from __future__ import annotations

import re
import shutil
import subprocess
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from _asyncbool_core.display import BLUE, GREY, ORANGE, VERMILION, axes, plain
from _asyncbool_core.lazy import mpl, nx, pd
from _asyncbool_core.native import Array

from ._plots import OFF, on_off_palette, swatches

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Lengths are in inches, at full size. Places are complex numbers.
FONT, CHARACTER, HEIGHT, CLEARANCE = 10, 0.085, 0.27, 0.03
LARGEST_FIGURE = 16
MOST_LAYERED = 60  # nodes; beyond, layers spread so far that no name can be read
SPACING = 'nodesep=0.2 ranksep=0.35 overlap=false sep="+6"'
ALONG = np.linspace(0, 1, 60)
HEADS = {"+": "-|>", "-": "|-|,widthA=0,widthB=0.35"}

Pair = tuple[int, int]


@dataclass
class Layout:
    widths: Array
    centres: Array
    routes: dict[Pair, Array] = field(default_factory=dict)
    caption_places: dict[Pair, complex] = field(default_factory=dict)

    def route(self, source: int, target: int) -> Array:
        """The points of an edge that lie outside both its nodes."""
        start, end = self.centres[[source, target]]
        if (source, target) in self.routes:
            points = self.routes[source, target]
        elif source == target:
            points = start + 0.17j - 0.17j * np.exp(2j * np.pi * ALONG)
        else:
            along = np.linspace(0, 1, 600)
            points = start + (end - start) * (along + 0.2j * along * (1 - along))
        for node in source, target:
            offsets = points - self.centres[node]
            beside = np.abs(offsets.real) > self.widths[node] / 2 + CLEARANCE
            points = points[beside | (np.abs(offsets.imag) > HEIGHT / 2 + CLEARANCE)]
        return np.asarray(points)


def _spread(places: Array, widths: Array) -> Layout:
    """Scales the places until nearly every node is clear of the others."""
    needs = []
    for place, width in zip(places, widths, strict=True):
        apart = places != place
        offsets, room = places[apart] - place, (widths[apart] + width) / 2
        closeness = np.maximum(np.abs(offsets.real) / room, np.abs(offsets.imag) / (1.6 * HEIGHT))
        needs.append(1 / closeness.min(initial=np.inf))
    return Layout(widths, places * 1.2 * np.quantile(needs, 0.9))


def _spline(controls: Array) -> Array:
    t = ALONG[:, np.newaxis]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.concatenate([weights @ controls[k : k + 4] for k in range(0, len(controls) - 1, 3)])


def _by_graphviz(widths: Array, pairs: dict[Pair, str]) -> Layout:
    """Nodes go by number, so that Graphviz sees no name."""
    lines = [f"{node} [width={width:.3f}]" for node, width in enumerate(widths)]
    for (source, target), caption in pairs.items():
        room = re.sub(".", "x", caption).replace("\n", r"\n")
        lines.append(
            f"{source} -> {target}" + (f' [label="{room}" fontsize={FONT}]' if room else "")
        )
    settings = f'{SPACING} node [shape=box label="" height={HEIGHT}]'
    graph = f"digraph {{ {settings} edge [dir=none]\n" + "\n".join(lines) + "}"
    command = ["dot", "-Tplain", "-Kdot" if len(widths) <= MOST_LAYERED else "-Ksfdp"]
    text = subprocess.run(command, input=graph, capture_output=True, text=True, check=True).stdout
    layout = Layout(widths, np.zeros(len(widths), complex))
    for kind, *words in map(str.split, text.splitlines()):
        if kind == "node":
            layout.centres[int(words[0])] = complex(float(words[1]), float(words[2]))
        elif kind == "edge":
            pair, end = (int(words[0]), int(words[1])), 3 + 2 * int(words[2])
            layout.routes[pair] = _spline(np.array(words[3:end], float).view(complex))
            if pairs[pair]:
                layout.caption_places[pair] = complex(float(words[end + 1]), float(words[end + 2]))
    return layout


def _lay_out(nodes: pd.DataFrame, labels: list[str], pairs: dict[Pair, str]) -> Layout:
    widths = np.array([CHARACTER * len(label) + 0.2 for label in labels])
    if "x" in nodes and len(set(places := (nodes["x"] - 1j * nodes["y"]).dropna())) == len(nodes):
        return _spread(places.to_numpy(), widths)
    if shutil.which("dot"):
        return _by_graphviz(widths, pairs)
    graph = nx.empty_graph(len(nodes))
    graph.add_edges_from(pairs)
    found = nx.spring_layout(graph, seed=0)
    return _spread(np.array([complex(*found[node]) for node in graph]), widths)


def _frame(ax: Axes | None, layout: Layout, routes: list[Array]) -> tuple[Axes, float]:
    """The axes, and the scale at which the layout fits them."""
    points = np.concatenate(
        [layout.centres - layout.widths / 2, layout.centres + layout.widths / 2, *routes]
    )
    low, high = (np.array([f(points.real), f(points.imag)]) for f in (np.min, np.max))
    extent = high - low + 2 * HEIGHT
    width, height = np.maximum(extent * min(1, LARGEST_FIGURE / extent.max()), 2)
    ax = axes(ax, width + 1.6, height + 0.2)
    ax.set(
        xlim=(low[0] - HEIGHT, high[0] + HEIGHT),
        ylim=(low[1] - HEIGHT, high[1] + HEIGHT),
        aspect="equal",
    )
    ax.set_axis_off()
    ax.figure.canvas.draw()
    return ax, min(1, ax.get_window_extent().width / ax.figure.dpi / extent[0])


def _draw_nodes(ax: Axes, layout: Layout, labels: list[str], shades: Array, scale: float) -> None:
    colours = on_off_palette()(shades)
    for k, (label, centre, width) in enumerate(
        zip(labels, layout.centres, layout.widths, strict=True)
    ):
        corner = centre.real - width / 2, centre.imag - HEIGHT / 2
        style = "round,pad=0,rounding_size=0.06"
        box = mpl.patches.FancyBboxPatch(corner, width, HEIGHT, boxstyle=style, zorder=3)
        box.set(facecolor=colours[k], edgecolor=GREY, linewidth=scale)
        ax.add_patch(box)
        ink = "white" if shades[k] > 0.55 else "black"
        ax.text(centre.real, centre.imag, label, ha="center", va="center", size=FONT * scale, c=ink)


def _draw_edge(ax: Axes, route: Array, sign: str, necessary: bool, scale: float) -> None:
    colour = {"+": BLUE, "-": VERMILION}.get(sign, GREY)
    ax.plot(route.real, route.imag, "-" if necessary else "--", color=colour, linewidth=1.1 * scale)
    before = route[np.abs(route - route[-1]) > 2 * CLEARANCE]
    if len(before) > 0:
        ends = [(point.real, point.imag) for point in (before[-1], route[-1])]
        head = mpl.patches.FancyArrowPatch(
            *ends, arrowstyle=HEADS.get(sign, "->"), shrinkA=0, shrinkB=0
        )
        head.set(color=colour, mutation_scale=11 * scale, linewidth=1.1 * scale, zorder=4)
        ax.add_patch(head)


def draw(nodes: pd.DataFrame, edges: pd.DataFrame, ax: Axes | None, longest: int = 30) -> Axes:
    """`nodes`, by label, has the `name` that edges use, and may have `x`, `y` and `shade`.

    `edges` has a `source`, `target` and `sign`, and may have `necessary` and a `caption`.
    """
    if nodes.empty:
        ax = axes(ax, 3, 1)
        ax.set_axis_off()
        ax.text(0.5, 0.5, "no interactions", ha="center")
        return ax
    number, labels = {name: k for k, name in enumerate(nodes["name"])}, plain(nodes.index, longest)
    rows = edges.to_dict("records")
    pairs = {(number[row["source"]], number[row["target"]]): row.get("caption", "") for row in rows}
    layout = _lay_out(nodes, labels, pairs)
    routes = [layout.route(*pair) for pair in pairs]
    reach = {pair: CHARACTER * max(map(len, text.split("\n"))) / 2 for pair, text in pairs.items()}
    sides = [
        place + np.array([-1, 1]) * reach[pair] for pair, place in layout.caption_places.items()
    ]
    ax, scale = _frame(ax, layout, routes + sides)
    for route, edge, (pair, caption) in zip(routes, rows, pairs.items(), strict=True):
        if len(route) > 1:
            _draw_edge(ax, route, edge["sign"], edge.get("necessary", True), scale)
        if len(route) > 1 and caption:
            place = layout.caption_places.get(pair, route[len(route) // 2])
            ax.text(
                place.real, place.imag, caption, ha="center", va="center", size=0.8 * FONT * scale
            )
    shades = nodes["shade"].to_numpy(float) if "shade" in nodes else np.zeros(len(nodes))
    _draw_nodes(ax, layout, labels, shades, scale)
    if "shade" in nodes:
        key = {"on": BLUE, "off": OFF} | ({"oscillating": ORANGE} if np.isnan(shades).any() else {})
        swatches(ax, key, "share of time" if ((shades > 0) & (shades < 1)).any() else "")
    return ax
