"""Prints three tables: time, memory and bytes sent. Progress goes to stderr."""

import argparse
import math
import os
import shlex
from collections.abc import Iterator, Sequence

from .. import cores
from ..common import Failure, note
from ..data import command
from ..markdown import counted, figure, processor, ratio, section, table
from ..native import compiler_version, output_of
from .programs import MPIRUN, SETTINGS, WORKLOADS, Outcome, Program, Workload

TABLES = ("time", "memory", "bytes")
CALLS = 3
MEMORY_RANKS, FEW_STEPS = 4, 8

# The share of the side, and the ranks.
SPLITS = ((1 / 4, 2), (1 / 2, 2), (1, 2), (1 / 2, 3), (1 / 2, 4))

Row = Sequence[str]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run cluster",
        description="Runs heat in a cube on ranks of one thread each, and prints Markdown tables. "
        "MPICC and MPIRUN name the tools. The status is 1 if anything fails, if the ranks' answer "
        "is not the single process's, or if `dslgen explain` mispredicts the bytes.",
    )
    names = [workload.name for workload in WORKLOADS]
    add = parser.add_argument
    add("names", nargs="*", metavar="WORKLOAD", help=" or ".join(names))
    add("-q", "--quick", action="store_true", help="one round")
    add("--table", action="append", choices=TABLES, help="may be repeated; by default all")
    add("--ranks", type=command.numbers, metavar="LIST", help="to time beside 1; by default 2")
    add("--side", type=int, default=256, metavar="N", help="of the cube; by default 256")
    add("--steps", type=int, default=100, metavar="N", help="by default 100")
    add("--rounds", type=int, default=5, metavar="N", help=f"of {CALLS} calls; by default 5")
    add("--flags", default="", help="more options for dslgen, as in --flags='--disable RULE'")
    given = parser.parse_intermixed_args()
    for name in set(given.names) - set(names):
        parser.error(f"no workload is called {name!r}; --help lists them")
    given.ranks = sorted({1, *(given.ranks or [2])})
    given.rounds = 1 if given.quick else given.rounds
    if min(given.ranks[0], given.steps, given.rounds) < 1 or given.side < 4:
        parser.error("--ranks, --steps and --rounds must be at least 1, and --side at least 4")
    return given


class Subject:
    """A workload, built both ways. Each method named after a table gives its rows there."""

    def __init__(self, workload: Workload, given: argparse.Namespace) -> None:
        self.name, self.given = workload.name, given
        self.single = Program(workload, shlex.split(given.flags), on_ranks=False)
        self.split = Program(workload, shlex.split(given.flags), on_ranks=True)

    def check(self, outcome: Outcome, expected: Outcome) -> Outcome:
        if not math.isclose(outcome.checksum, expected.checksum, rel_tol=1e-7):
            raise Failure(f"the ranks' temperatures in {self.name} are not the single process's")
        return outcome

    def time(self) -> Iterator[Row]:
        """The contenders take turns, so that a busy moment cannot favour one."""
        given, rounds = self.given, []
        work = given.side, given.steps, CALLS
        for _ in range(given.rounds):
            alone = self.single.run(0, *work)
            split = [self.check(self.split.run(ranks, *work), alone) for ranks in given.ranks]
            rounds.append([outcome.seconds for outcome in (alone, *split)])
        single, one, *more = map(min, zip(*rounds, strict=True))
        times = [figure(1000 * seconds) for seconds in (single, one, *more)]
        yield self.name, *times, *(ratio(one / seconds) for seconds in more)

    def memory(self) -> Iterator[Row]:
        work = self.given.side, FEW_STEPS
        alone = self.single.run(0, *work)
        each = self.check(self.split.run(MEMORY_RANKS, *work), alone)
        peaks = [figure(outcome.peak / 2**20) for outcome in (alone, each)]
        yield self.name, *peaks, f"{each.peak / alone.peak:.0%}"

    def bytes(self) -> Iterator[Row]:
        steps = self.given.steps
        for share, ranks in SPLITS:
            side = round(share * self.given.side)
            sent = self.split.run(ranks, side, steps).sent
            predicted = self.split.predicted(ranks, side, steps)
            if sent != predicted:
                raise Failure(f"{self.name} sent {sent:,} bytes, and not {predicted:,}")
            surface = 2 * (ranks - 1) * side**2
            counts = [f"{count:,}" for count in (side, ranks, surface, sent, predicted)]
            yield self.name, *counts, f"{sent / surface / steps:.2f}"


def main() -> int:
    given = parse()
    for name, value in SETTINGS.items():
        os.environ.setdefault(name, value)
    if given.ranks[-1] > len(cores.ALLOWED):
        note(f"There are fewer cores than {given.ranks[-1]} ranks, so the times will say little.")
    mpi = output_of([*MPIRUN, "--version"]).splitlines()[0]
    print(f"{processor()}; {compiler_version()}; {mpi}.")
    print(f"Platforms `native` and `mpi` at `-O2`, one thread to a rank; a side of {given.side}.")
    subjects = [Subject(w, given) for w in WORKLOADS if w.name in given.names or not given.names]

    titles = {
        "time": f"Milliseconds for {counted(given.steps, 'step')}, the least of "
        + counted(CALLS * given.rounds, "call"),
        "memory": "Peak resident memory, in MiB",
        "bytes": f"Bytes sent in {counted(given.steps, 'step')}",
    }
    heads = {
        "time": [
            "Single process",
            *(counted(ranks, "rank") for ranks in given.ranks),
            *(f"Speed-up on {ranks}" for ranks in given.ranks[1:]),
        ],
        "memory": ["Single process", f"Largest of {MEMORY_RANKS} ranks", "Share"],
        "bytes": ["Side", "Ranks", "Surface", "Counted", "Predicted", "A step and surface cell"],
    }
    for name in given.table or TABLES:
        note(f"{name}...")
        rows = [row for subject in subjects for row in getattr(subject, name)()]
        section(titles[name], table(["Workload", *heads[name]], rows))
    return 0


if __name__ == "__main__":
    command.run(main)
