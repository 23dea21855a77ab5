"""Draws docs/pictures/tour.svg from the table of statements in docs/performance.md, so the figures stand only there."""

import re

from matplotlib import rcParams
from matplotlib.figure import Figure
from workload import BENCH

DOCS = BENCH.parent / "docs"
ROW = re.compile(r"^\| `([\w-]+)` \|" + r" ([\d.]+)x \([\d.,]+\) \|" * 4, re.MULTILINE)
SERIES = {"100 agents": (2, "#b9c2cf"), "10,000": (3, "#1f6feb"), "1,000,000": (4, "#e8710a")}


def main() -> None:
    rows = sorted(ROW.finditer((DOCS / "performance.md").read_text(encoding="utf-8")), key=lambda row: -float(row[4]))
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "etho"})
    figure = Figure(figsize=(12, 4.6), layout="constrained")
    axes = figure.subplots()
    for label, (column, colour) in SERIES.items():
        axes.scatter([row[1] for row in rows], [float(row[column + 1]) for row in rows], s=22, c=colour, label=label)
    axes.axhline(1, color="black", linewidth=1)
    axes.set(yscale="log", ylabel="Etho's speed over that of C", xlim=(-1, len(rows)))
    axes.set_yticks([0.03, 0.1, 0.3, 1, 3, 10], ["0.03x", "0.1x", "0.3x", "1x", "3x", "10x"])
    axes.tick_params(axis="x", labelrotation=90, labelsize=9)
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    axes.legend()
    figure.savefig(DOCS / "pictures" / "tour.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
