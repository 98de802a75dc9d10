"""Runs the chosen workloads and prints a table. Progress goes to stderr."""

import argparse
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info, threadpool_limits

from .. import cores, timing
from ..common import OURS, WORK, Contender, Failure, note
from ..markdown import counted, figure, processor, ratio, section, table
from ..native import CC, compiler_version
from . import arrays, learning, queries
from .race import Kernel, Race, Run, Workload

WORKLOADS = (*queries.WORKLOADS, *learning.WORKLOADS, *arrays.WORKLOADS)
HEADS = ("Workload", "Size", "Peer", "dslgen", "Peer's time", "Peer / dslgen")


def numbers(text: str) -> list[int]:
    return [int(word) for word in text.split(",")]


def parse() -> argparse.Namespace:
    command = argparse.ArgumentParser(
        prog="bench/run data",
        description="Times generated code against DuckDB, scikit-learn, OpenBLAS and numpy, and "
        "prints Markdown tables. The status is 1 if anything fails or any answers disagree.",
        epilog=f"The workloads: {', '.join(workload.name for workload in WORKLOADS)}.",
    )
    add = command.add_argument
    add("patterns", nargs="*", metavar="WORKLOAD", help="names or patterns such as 'q*'")
    add("-q", "--quick", action="store_true", help="one thread and three rounds")
    add("--threads", type=numbers, metavar="LIST", help="by default 1 and all")
    add("--scale", type=float, default=1, metavar="S", help="of the work; by default 1")
    add("--spec", type=Path, help="another spec with the same parameters, for one workload")
    add("--platform", default="native", help="by default native")
    add("--flags", default="", help="more options for dslgen, as in --flags='--disable RULE'")
    add("--rounds", type=int, metavar="N", help="by default 15")
    add("--busy", action="store_true", help="for a busy machine: one thread uses processor time")
    add("--median", action="store_true", help="report the median time, not the least")
    given = command.parse_intermixed_args()

    patterns = given.patterns or ["*"]
    for pattern in patterns:
        if not any(fnmatchcase(workload.name, pattern) for workload in WORKLOADS):
            command.error(f"no workload is called {pattern!r}; --help lists them")
    given.workloads = [w for w in WORKLOADS if any(fnmatchcase(w.name, p) for p in patterns)]
    if given.spec and len(given.workloads) > 1:
        command.error("--spec takes the place of one workload's spec; name that workload")
    if given.spec:
        given.workloads = [replace(given.workloads[0], spec=given.spec)]
    given.threads = given.threads or sorted({1, 1 if given.quick else len(cores.ALLOWED)})
    if not 1 <= min(given.threads) <= max(given.threads) <= len(cores.ALLOWED):
        command.error(f"--threads must be from 1 to {len(cores.ALLOWED)}, the number of cores")
    given.rounds = (3 if given.quick else 15) if given.rounds is None else given.rounds
    if given.rounds < 1 or not given.scale >= 0.001:
        command.error("--rounds must be at least 1, and --scale at least 0.001")
    return given


def setting() -> str:
    blas = next(pool for pool in threadpool_info() if "numpy" in pool["filepath"])
    return (
        f"{processor()}; {compiler_version()}; DuckDB {version('duckdb')}; scikit-learn "
        f"{version('scikit-learn')}; numpy {version('numpy')}, with OpenBLAS {blas['version']} "
        f"({blas.get('architecture')})"
    )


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


def row(workload: Workload, threads: int, given: argparse.Namespace) -> Sequence[str]:
    command = [os.environ["DSLGEN"], given.platform, *shlex.split(given.flags)]
    kernel = Kernel(command, workload.spec, WORK / "generated" / Path(given.platform).stem / "data")
    race = workload.prepare(kernel, threads, given.scale)
    effort = timing.Effort(given.rounds, given.rounds * 0.5, given.median, given.busy)
    with threadpool_limits(threads):
        seconds = measure(race, threads, effort)
    best = min(race.variants, key=seconds.__getitem__)
    return (
        workload.name + ", a step" * (race.steps > 1),
        race.size,
        workload.peer + f" ({best})" * (len(race.variants) > 1),
        figure(1000 * seconds[OURS]),
        figure(1000 * seconds[best]),
        ratio(seconds[best] / seconds[OURS]),
    )


def main() -> int:
    given, failures = parse(), []
    # Otherwise scikit-learn counts only the core to which the calling thread is pinned.
    os.environ.update(OMP_NUM_THREADS=str(len(cores.ALLOWED)), CC=" ".join(CC), CFLAGS="-O2")
    cores.keep_heap()
    print(f"{setting()}.")
    effort = timing.Effort(given.rounds, 0, given.median, given.busy)
    print(f"Platform `{given.platform}` at `-O2`; {effort}.")
    for threads in given.threads:
        rows = []
        for workload in given.workloads:
            subject = f"{workload.name} on {counted(threads, 'thread')}"
            try:
                rows.append(row(workload, threads, given))
                if len(given.workloads) > 1:
                    note(f"{subject}: {rows[-1][3]} ms, {rows[-1][5]}")
            except (Failure, ImportError, MemoryError, TypeError, ValueError) as failure:
                failures.append(subject)
                note(f"{subject}: error: {failure}")
        if rows:
            print(f"\nOn {counted(threads, 'thread')}, in milliseconds:\n\n{table(HEADS, rows)}")
    if failures:
        section("Failed", "\n".join(f"- {subject}" for subject in failures))
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"bench/run: error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
