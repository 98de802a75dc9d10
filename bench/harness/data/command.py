"""What `bench/run data` and `bench/run graphs` share. Progress goes to stderr."""

import argparse
import os
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from .. import cores, timing
from ..common import OURS, Contender, Failure, note
from ..markdown import counted, section, table
from ..native import CC
from .race import Race, Run

# A workload's rows, on so many threads. Column 3 has dslgen's time, and column 5 the ratio.
Rows = Callable[[Any, int, argparse.Namespace], Sequence[Sequence[str]]]


def numbers(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def parse(name: str, peers: str, workloads: Sequence[Any], rounds: int) -> argparse.Namespace:
    command = argparse.ArgumentParser(
        prog=f"bench/run {name}",
        description=f"Times generated code against {peers}, and prints Markdown tables. "
        "The status is 1 if anything fails or any answers disagree.",
        epilog=f"The workloads: {', '.join(workload.name for workload in workloads)}.",
    )
    add = command.add_argument
    add("patterns", nargs="*", metavar="WORKLOAD", help="names or patterns such as '*s'")
    add("-q", "--quick", action="store_true", help="one thread and three rounds")
    add("--threads", type=numbers, metavar="LIST", help="by default 1 and all")
    add("--scale", type=float, default=1, metavar="S", help="of the work; by default 1")
    add("--spec", type=Path, help="another spec with the same parameters, for one workload")
    add("--platform", default="native", help="by default native")
    add("--flags", default="", help="more options for dslgen, as in --flags='--disable RULE'")
    add("--rounds", type=int, metavar="N", help=f"by default {rounds}")
    add("--busy", action="store_true", help="for a busy machine: one thread uses processor time")
    add("--median", action="store_true", help="report the median time, not the least")
    given = command.parse_intermixed_args()

    patterns = given.patterns or ["*"]
    for pattern in patterns:
        if not any(fnmatchcase(workload.name, pattern) for workload in workloads):
            command.error(f"no workload is called {pattern!r}; --help lists them")
    given.workloads = [w for w in workloads if any(fnmatchcase(w.name, p) for p in patterns)]
    if given.spec and len(given.workloads) > 1:
        command.error("--spec takes the place of one workload's spec; name that workload")
    if given.spec:
        given.workloads = [replace(given.workloads[0], spec=given.spec)]
    given.threads = given.threads or sorted({1, 1 if given.quick else len(cores.ALLOWED)})
    if not 1 <= min(given.threads) <= max(given.threads) <= len(cores.ALLOWED):
        command.error(f"--threads must be from 1 to {len(cores.ALLOWED)}, the number of cores")
    given.rounds = (3 if given.quick else rounds) if given.rounds is None else given.rounds
    if given.rounds < 1 or not given.scale >= 0.001:
        command.error("--rounds must be at least 1, and --scale at least 0.001")
    return given


def generator(given: argparse.Namespace) -> list[str]:
    return [os.environ["DSLGEN"], given.platform, *shlex.split(given.flags)]


def effort_of(given: argparse.Namespace) -> timing.Effort:
    return timing.Effort(given.rounds, given.rounds * 0.5, given.median, given.busy)


def repeat(run: Run, steps: int, calls: int) -> None:
    for _ in range(calls):
        run(steps)


def measure(race: Race, threads: int, effort: timing.Effort) -> dict[str, float]:
    """The seconds for a step, by dslgen and by each of the peer's variants."""
    answer = race.ours(race.steps)
    for run in race.variants.values():
        race.check(answer, run(race.steps))
    runs = {OURS: race.ours, **race.variants}
    entries = [(name, steps) for name in runs for steps in sorted({1, race.steps})]
    contenders = [Contender(n, partial(repeat, runs[n], steps), threads) for n, steps in entries]
    try:
        seconds = dict(zip(entries, timing.measure(contenders, effort), strict=True))
    finally:
        cores.unpin()
    if race.steps == 1:
        return {name: seconds[name, 1] for name in runs}
    each = {
        name: (seconds[name, race.steps] - seconds[name, 1]) / (race.steps - 1) for name in runs
    }
    if min(each.values()) <= 0:
        raise Failure("one step took as long as many; the machine is too busy, or the work small")
    return each


def report(given: argparse.Namespace, setting: str, heads: Sequence[str], rows_of: Rows) -> int:
    """Prints a table for each number of threads, and returns the status."""
    failures = []
    # Otherwise scikit-learn counts only the core to which the calling thread is pinned.
    os.environ.update(OMP_NUM_THREADS=str(len(cores.ALLOWED)), CC=" ".join(CC), CFLAGS="-O2")
    cores.keep_heap()
    print(f"{setting}.")
    effort = timing.Effort(given.rounds, 0, given.median, given.busy)
    print(f"Platform `{given.platform}` at `-O2`; {effort}.")
    for threads in given.threads:
        rows = []
        for workload in given.workloads:
            subject = f"{workload.name} on {counted(threads, 'thread')}"
            try:
                for row in rows_of(workload, threads, given):
                    rows.append(row)
                    if len(given.workloads) > 1:
                        note(f"{subject}: {row[3]} ms, {row[5]}")
            except (Failure, ImportError, MemoryError, TypeError, ValueError) as failure:
                failures.append(subject)
                note(f"{subject}: error: {failure}")
        if rows:
            print(f"\nOn {counted(threads, 'thread')}, in milliseconds:\n\n{table(heads, rows)}")
    if failures:
        section("Failed", "\n".join(f"- {subject}" for subject in failures))
    return 1 if failures else 0


def run(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"bench/run: error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
