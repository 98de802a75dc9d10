"""Runs one workload against its peers."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from time import thread_time

from . import agreement, opencv_peer, plain, timing
from .common import (
    ADAMS,
    COPY,
    EXPERT,
    OPENCV,
    OURS,
    PEERS,
    PLAIN,
    Contender,
    Failure,
    Size,
    Tolerance,
    note,
)
from .halide_peer import libraries
from .ours import Kernel
from .workloads import Case, Workload


@dataclass(frozen=True)
class Result:
    workload: Workload
    size: Size
    threads: int
    # Of each column's fastest variant.
    seconds: Mapping[str, float]
    variants: Mapping[str, str]
    # Those that were allowed to differ from dslgen, by the contender's name.
    tolerances: Mapping[str, Tolerance]

    @property
    def ratio(self) -> float | None:
        """How many times faster dslgen is than the best peer."""
        peers = [self.seconds[column] for column in PEERS if column in self.seconds]
        return min(peers) / self.seconds[OURS] if peers else None


def affordable(kernel: Kernel, workload: Workload, size: Size, limit: float) -> Size:
    """The size, with fewer rows if a call of dslgen's code would take more than `limit` seconds."""
    rows = 8
    while rows < size.height:
        strip = Size(size.width, rows)
        contender = kernel.contender(Case(workload, strip), 1)
        # The thread's clock, so that a busy machine does not cut a picture short.
        seconds = timing.seconds_each(contender, clock=thread_time)
        if seconds * size.height / rows <= limit:
            break
        # A thin strip is mostly border, which may be far slower than the rest, so go on doubling.
        if 2 * seconds > limit:
            return strip
        rows *= 2
    return size


def rivals(case: Case, threads: int, columns: Collection[str]) -> Iterator[Contender]:
    for column in (EXPERT, ADAMS):
        if column in columns:
            yield from libraries.contenders(column, case, threads)
    if OPENCV in columns:
        yield from opencv_peer.contenders(case, threads)
    if PLAIN in columns and threads == 1:
        yield plain.scalar(case)


def race(
    kernel: Kernel, case: Case, threads: int, columns: Collection[str], effort: timing.Effort
) -> Result:
    contenders = [kernel.contender(case, threads)]
    expected = agreement.reference(contenders[0], case)
    tolerances = {}
    for rival in rivals(case, threads, columns):
        try:
            agreement.check(rival, case, expected)
        except Failure as failure:
            if rival.column != ADAMS:
                raise
            # The other peers vouch for dslgen, so an autoscheduler's mistake is its own.
            note(f"{case.workload.name}: left out: {failure}")
            continue
        contenders.append(rival)
        if rival.tolerance:
            call = rival.variant.partition(",")[0]
            tolerances[f"{rival.column}'s {call}"] = rival.tolerance
    if COPY in columns and threads == 1:
        contenders.append(plain.copy(case))

    seconds: dict[str, float] = {}
    variants = {}
    for contender, time in zip(contenders, timing.measure(contenders, effort), strict=True):
        if time <= seconds.get(contender.column, time):
            seconds[contender.column], variants[contender.column] = time, contender.variant
    return Result(case.workload, case.size, threads, seconds, variants, tolerances)
