"""python -m benchmarks [SUITE]. Every suite checks its answers and prints Markdown."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import (
    choices,
    commands,
    features,
    functions,
    inputs,
    interfaces,
    paper,
    plots,
    ratios,
    scale,
    survival,
)
from .workloads import all_workloads

PLAIN_SUITES = {
    suite.__name__.removeprefix("benchmarks."): suite
    for suite in (functions, features, interfaces, inputs, choices, commands, scale, survival)
}
Suite = StrEnum("Suite", ["peers", "paper", *PLAIN_SUITES, "cluster"])


def main(
    suite: Annotated[Suite, typer.Argument()] = Suite.peers,
    only: Annotated[
        str, typer.Option(help="For peers: words that a workload's name must hold.")
    ] = "",
    repeats: Annotated[int, typer.Option(help="For peers: runs of each side.")] = 3,
    plot: Annotated[Path | None, typer.Option(help="For peers and paper: a PNG to draw.")] = None,
) -> None:
    """Set FPMSQL_DATASETS to the folder of public data sets to include them."""
    if suite == Suite.peers:
        chosen = [w for w in all_workloads() if all(word in w.name for word in only.split())]
        outcomes = ratios.report(chosen, repeats)
        if plot:
            plots.plot_ratios(outcomes, plot)
    elif suite == Suite.paper:
        table = paper.report()
        if plot:
            plots.plot_paper(table, plot)
    elif suite in PLAIN_SUITES:
        PLAIN_SUITES[suite].report()
    else:
        from . import cluster  # the other suites do without Dask

        cluster.report()


if __name__ == "__main__":
    typer.run(main)
