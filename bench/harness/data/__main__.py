"""Runs the chosen workloads and prints a table."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info, threadpool_limits

from ..common import OURS, WORK
from ..markdown import figure, processor, ratio
from ..native import compiler_version
from . import arrays, command, learning, queries
from .race import Kernel, Workload

WORKLOADS = (*queries.WORKLOADS, *learning.WORKLOADS, *arrays.WORKLOADS)
HEADS = ("Workload", "Size", "Peer", "dslgen", "Peer's time", "Peer / dslgen")


def setting() -> str:
    blas = next(pool for pool in threadpool_info() if "numpy" in pool["filepath"])
    return (
        f"{processor()}; {compiler_version()}; DuckDB {version('duckdb')}; scikit-learn "
        f"{version('scikit-learn')}; numpy {version('numpy')}, with OpenBLAS {blas['version']} "
        f"({blas.get('architecture')})"
    )


def rows(workload: Workload, threads: int, given: argparse.Namespace) -> Sequence[Sequence[str]]:
    folder = WORK / "generated" / Path(given.platform).stem / "data"
    kernel = Kernel(command.generator(given), workload.spec, folder)
    race = workload.prepare(kernel, threads, given.scale)
    with threadpool_limits(threads):
        seconds = command.measure(race, threads, command.effort_of(given))
    best = min(race.variants, key=seconds.__getitem__)
    row = (
        workload.name + ", a step" * (race.steps > 1),
        race.size,
        workload.peer + f" ({best})" * (len(race.variants) > 1),
        figure(1000 * seconds[OURS]),
        figure(1000 * seconds[best]),
        ratio(seconds[best] / seconds[OURS]),
    )
    return [row]


def main() -> int:
    given = command.parse("data", "DuckDB, scikit-learn, OpenBLAS and numpy", WORKLOADS, 15)
    return command.report(given, setting(), HEADS, rows)


if __name__ == "__main__":
    command.run(main)
