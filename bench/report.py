"""The table and plots of a benchmark run."""

import json
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from comparison import Comparison


def row(result: Comparison) -> str:
    ours, theirs = result.glint, result.peer
    speed = theirs.seconds[-1] / ours.seconds[-1]
    noise = ours.errors[-1] / theirs.errors[-1]
    verdict = f"not counted: {result.problem}" if result.problem else f"{result.ratio:.2f}"
    scene = result.scene.replace("|", "\\|")
    return f"| {scene} | {theirs.name} | {theirs.seconds[-1]:.2f} | {speed:.2f} | {noise:.2f} | {verdict} |"


def table(results: list[Comparison], setup: list[str]) -> str:
    lines = [f"- {line}" for line in setup]
    lines += ["", "| Scene | Peer | Peer's seconds | Samples a second, to peer's | Error, to peer's | Times sooner |"]
    lines += ["| --- | --- | --- | --- | --- | --- |"]
    for peer in sorted({result.peer.name for result in results}):
        group = [result for result in results if result.peer.name == peer]
        lines += map(row, group)
        if ratios := [result.ratio for result in group if not result.problem]:
            lines.append(f"| geometric mean of {len(ratios)} | {peer} | | | | {geometric_mean(ratios):.2f} |")
    return "\n".join(lines) + "\n"


def plot(results: list[Comparison], path: Path) -> None:
    """A column for each comparison: error against time, then the two images."""
    figure = Figure(figsize=(3.6 * len(results), 8), layout="constrained")
    for column, result in enumerate(results, start=1):
        axes = figure.add_subplot(3, len(results), column)
        axes.set(xlabel="seconds", ylabel="relative mean squared error")
        axes.set_title(result.scene + (" (images disagree)" if result.problem else ""), parse_math=False)
        for number, curve in enumerate((result.glint, result.peer), start=1):
            axes.loglog(curve.seconds, curve.errors, marker="o", label=curve.name)
            picture = figure.add_subplot(3, len(results), number * len(results) + column)
            picture.imshow(curve.image.clip(0, 1) ** (1 / 2.2))
            picture.set_title(curve.name)
            picture.set_axis_off()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.legend()
    figure.savefig(path, dpi=90)


def write_report(results: list[Comparison], setup: list[str], folder: Path) -> None:
    (folder / "results.md").write_text(table(results, setup))
    curves = [
        {"scene": result.scene, "renderer": c.name, "spp": c.spp, "seconds": c.seconds, "errors": c.errors}
        for result in results
        for c in (result.glint, result.peer)
    ]
    (folder / "results.json").write_text(json.dumps({"version": 1, "setup": setup, "curves": curves}, indent=1))
    for peer in {result.peer.name for result in results}:
        plot([result for result in results if result.peer.name == peer], folder / f"{peer.lower()}.png")
