"""The benchmark's results as a table and a plot, and their place in docs/performance.md."""

import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from interfaces import Row
from measure import Sample, mean_ratio

Results = dict[str, list[Sample]]  # by title

_PAGE = Path(__file__).resolve().parent.parent / "docs" / "performance.md"
_FIGURES = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.DOTALL)
_TICKS = (0.25, 0.5, 1, 2, 4, 8)


def summary(results: Results, notes: str, rustc_version: str) -> str:
    lines = [
        "| | limonite, median | rustc, median | Ratio, geometric mean | Worst ratio |",
        "| --- | --- | --- | --- | --- |",
    ]
    for title, samples in results.items():
        ours, rustc = median([x.ours for x in samples]), median([x.rustc for x in samples])
        worst = max([each.ratio for each in samples])
        cells = (title, f"{ours:.2f} s", f"{rustc:.2f} s", f"{mean_ratio(samples):.2f}")
        lines.append(f"| {' | '.join(cells)} | {worst:.2f} |")
    cores = len(os.sched_getaffinity(0))
    setting = f"Python {platform.python_version()} and {rustc_version}"
    table = [*lines, ""] if results else []
    return "\n".join([*table, notes, f"On {cores} cores of {_processor()}, {setting}.\n"])


def interfaces_table(rows: Iterable[tuple[Row, Sample, Sample]]) -> list[str]:
    lines = ["| Interface | Beside | Small crate | Large crate |", "| --- | --- | --- | --- |"]
    for row, *samples in rows:
        times = [f"{each.ours:.2f} s, {each.ratio:.1f} times as long" for each in samples]
        lines.append(f"| {' | '.join([row.title, row.peer_title, *times])} |")
    return lines


def _processor() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else platform.machine()


def write_docs(results: Results, text: str) -> None:
    _plot(results, _PAGE.with_suffix(".svg"))
    picture = "![The ratios, one dot for each program](performance.svg)\n"
    page = _PAGE.read_text(encoding="utf-8")
    _PAGE.write_text(_FIGURES.sub(lambda _: f"{text}\n{picture}", page), encoding="utf-8")


def _plot(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 0.5 * len(results) + 1), layout="constrained")
    axes = figure.subplots()
    for row, samples in enumerate(results.values()):
        mean = mean_ratio(samples)
        axes.scatter([each.ratio for each in samples], [row] * len(samples), c="#b5651d", alpha=0.5)
        axes.vlines(mean, row - 0.2, row + 0.2, colors="black")
        axes.text(mean, row - 0.22, f"{mean:.2f}", ha="center", va="bottom", size=8)
    axes.axvline(1, color="grey", linewidth=0.8, zorder=0)
    axes.set_xscale("log")
    axes.set_xticks(_TICKS, [f"{tick:g}" for tick in _TICKS])
    axes.minorticks_off()
    axes.set_xlabel("limonite's time divided by rustc's (the bar is the geometric mean)")
    axes.set_yticks(range(len(results)), list(results))
    axes.set_ylim(len(results) - 0.5, -0.7)
    figure.savefig(path, metadata={"Date": None})
