"""The two figures of the manual."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from .paper import Table
from .ratios import Outcome

INK, FAINT = "#1f5f8b", "#e08a3c"


def plot_ratios(outcomes: list[Outcome], path: Path) -> None:
    outcomes = sorted(outcomes, key=lambda outcome: (outcome.workload.group, outcome.ratio))[::-1]
    figure = Figure(figsize=(8, 1 + 0.22 * len(outcomes)), layout="constrained")
    axes = figure.subplots()
    names = [f"{o.workload.name} ({o.ours.seconds:.2f} s; {o.peer_name})" for o in outcomes]
    axes.plot([o.ratio for o in outcomes], names, "o", color=INK, label="all threads")
    axes.plot(
        [o.one_thread_ratio for o in outcomes], names, "|", color=FAINT, mew=2, label="one thread"
    )
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlabel="times as fast as the fastest peer", ymargin=0.02)
    axes.set_xticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
    axes.legend(loc="upper right")
    _save(figure, path)


def plot_paper(table: Table, path: Path) -> None:
    workloads = list(table["auto"])
    figure = Figure(figsize=(2.2 + 1.7 * len(workloads), 4.2), layout="constrained")
    for axes, workload in zip(
        figure.subplots(1, len(workloads), sharey=True, squeeze=False)[0], workloads, strict=True
    ):
        variants = list(table)[::-1]
        colours = [
            INK if name.startswith(("lookup", "merge", "auto")) else FAINT for name in variants
        ]
        axes.barh(variants, [table[name][workload].seconds for name in variants], color=colours)
        axes.set(title=workload, xlabel="seconds")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(axis="x", alpha=0.3)
        axes.tick_params(labelsize=8)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
