"""Usage: plot_ratios.py PICTURE. Reads a JSON list of [work, peer, ratios], and plots them."""

import json
import statistics
import sys

import matplotlib.pyplot as plt  # type: ignore[import-not-found]

COLOUR = "#0072b2"


def main() -> None:
    rows = json.load(sys.stdin)
    # With a fixed salt and no date, the same figures give the same file.
    plt.rcParams.update({"font.size": 9, "svg.hashsalt": "ratios", "svg.fonttype": "none"})
    figure, axes = plt.subplots(figsize=(8.5, 0.9 + 0.24 * len(rows)), layout="constrained")
    means = [statistics.geometric_mean(ratios) for _, _, ratios in rows]
    points = [(ratio, y) for y, (_, _, ratios) in enumerate(rows) for ratio in ratios]
    xs, ys = zip(*points, strict=True)
    axes.scatter(xs, ys, s=12, c=COLOUR, alpha=0.4, lw=0, label="One model")
    axes.scatter(means, range(len(rows)), s=110, c="black", marker="|", label="Geometric mean")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.set_xlabel("The other tool's time over ours, on one thread")
    axes.set_yticks(range(len(rows)), [f"{work} ({peer})" for work, peer, _ in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    labels = [f"{mean:,.0f}x" if mean >= 10 else f"{mean:.1f}x" for mean in means]
    axes.secondary_yaxis("right").set_yticks(range(len(rows)), labels)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(sys.argv[1], metadata={"Date": None})


main()
