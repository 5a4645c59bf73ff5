"""Runs inrect and its peers on the same inputs, checks every answer, and prints tables and a chart.

usage: compare.py SCRATCH CHART [FOLDER]   (`scripts/benchmark` prepares the environment, and calls it)
"""

import gzip
import subprocess
import sys
from pathlib import Path

import commands
import layouts
import masks
import polygons
from matplotlib.figure import Figure
from measure import harness, table

MODULES = "node_modules/inrect/dist"
COLOURS = ["#e66100", "#0072b2", "#56b4e9", "#7f7f7f"]


def chart(groups: dict[str, dict[str, dict[str, float]]], path: Path) -> None:
    figure = Figure(figsize=(11, 1.8 + 0.5 * max(map(len, groups.values()))), layout="constrained")
    for axes, (title, inputs) in zip(figure.subplots(1, len(groups)), groups.items(), strict=True):
        tools = dict.fromkeys(tool for times in inputs.values() for tool in times)
        for tool, colour, marker in zip(tools, COLOURS, "os^D", strict=False):
            points = [(times[tool], name) for name, times in inputs.items() if tool in times]
            axes.scatter(*zip(*points, strict=True), label=tool, color=colour, marker=marker, zorder=2)
        axes.set(xscale="log", xlabel="seconds (less is better)", title=title)
        axes.invert_yaxis()
        axes.grid(color="#e4e4e4")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2, frameon=False)
    figure.savefig(path, dpi=90)


def main(scratch: Path, picture: Path, *real: Path) -> None:
    generated = scratch / "generated"
    generated.mkdir(exist_ok=True)
    harness("make", generated)
    files = [file for folder in (*real, generated) for file in sorted(folder.rglob("*"))]
    on_masks = masks.compare([file for file in files if file.suffix.lower() in (".png", ".pgm", ".pbm")])
    on_polygons = polygons.compare([file for file in files if file.suffix.lower() == ".geojson"], scratch)
    for module in sorted((scratch / MODULES).glob("*.js")):
        print(f"\n{module.name} has {len(gzip.compress(module.read_bytes())) / 1000:.0f} kB gzipped.")
    ours = "`largestRect`", "`find` at any angle", "`find` at one", "the small `largestRect`"
    table("in Node.js", "d3plus", *(f"÷ {name}" for name in ours))
    # One process for each file: d3plus gets slower in one that has seen other data.
    for file in files:
        if file.suffix.lower() == ".geojson" and "d3plus, default" in on_polygons.get(file.stem, ()):
            subprocess.run(["node", "javascript.mjs", file], cwd=scratch, check=True)
    layouts.compare()
    commands.compare(scratch, generated)
    commands.python_costs()
    chart({"One mask": on_masks, "One polygon, at any angle": on_polygons}, picture)
    print(f"\nThe chart is in {picture}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
