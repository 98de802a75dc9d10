"""Runs the chosen workloads and prints a table."""

import argparse
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ..common import OURS, WORK
from ..data import command
from ..markdown import figure, processor, ratio
from ..native import compiler_version
from . import meshes, networks
from .kernels import Kernel, Workload

WORKLOADS = (*networks.WORKLOADS, *meshes.WORKLOADS)
HEADS = ("Workload", "Size", "Peer", "dslgen", "Peer's time", "Peer / dslgen")
HEADS_OF_PREPARATION = ("dslgen prepares", "Peer prepares")


def rows(workload: Workload, threads: int, given: argparse.Namespace) -> Sequence[Sequence[str]]:
    folder = WORK / "generated" / Path(given.platform).stem / "graphs"
    kernel = Kernel(command.generator(given), workload.spec, folder)
    try:
        race, preparation = workload.prepare(kernel, threads, given.scale)
        seconds = command.measure(race, threads, command.effort_of(given))
    finally:
        kernel.release()
    best = min(race.variants, key=seconds.__getitem__)
    row = (
        workload.name + ", a step" * (race.steps > 1),
        race.size,
        workload.peer + f" ({best})" * (len(race.variants) > 1),
        figure(1000 * seconds[OURS]),
        figure(1000 * seconds[best]),
        ratio(seconds[best] / seconds[OURS]),
        figure(1000 * kernel.preparation if kernel.preparation else None),
        figure(1000 * preparation[best] if best in preparation else None),
    )
    return [row]


def main() -> int:
    given = command.parse("graphs", "NetworKit and hand-written C", WORKLOADS, 7)
    setting = f"{processor()}; {compiler_version()}; NetworKit {version('networkit')}"
    return command.report(given, setting, HEADS + HEADS_OF_PREPARATION, rows)


if __name__ == "__main__":
    command.run(main)
