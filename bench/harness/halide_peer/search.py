"""Looks for Halide's best schedules on this machine, and prints them for schedules.py.

    bench/python -m harness.halide_peer.search [WORKLOAD...]

It times the present schedules and some other structures on one thread, and then varies one choice
at a time in the best of them. The clock is the thread's own, so a busy machine matters less.
"""

import multiprocessing
import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .. import agreement, cores, opencv_peer
from ..common import EXPERT, Contender, Failure, note
from ..native import making
from ..workloads import FIRST, Case, Workload
from .compiler import compile_pipeline
from .libraries import Pipeline
from .schedules import EXPERT_SCHEDULES, Schedule

# place, form, sides
Structure = tuple[str, str, str]

SOBEL = [("v:row", "", "clamp"), ("", "", "clamp")]
SEPARABLE = [
    ("v:row", "", "fill"),
    ("pad:slide h:slide", "hv", "fill"),
    ("v:row", "", "split"),
    ("h:slide", "hv", "split"),
    ("", "hv", "split"),
]
STRUCTURES: Mapping[str, Sequence[Structure]] = {
    "sobel": SOBEL,
    "sobel-rgb": SOBEL,
    "average3": SEPARABLE,
    "gauss5": SEPARABLE,
    "unsharp": SEPARABLE,
    "wallis": [("log:slide", form, sides) for form in ("", "lut") for sides in ("fill", "split")]
    + [("log:strip", "", "fill")],
    "median3": [(place, "", "fill") for place in ("pad:strip", "pad:slide", "pad:strip sort:row")]
    + [(place, "", "split") for place in ("", "sort:row")],
    "open5": [("v:row eroded:slide", "", sides) for sides in ("fill", "split")],
    "harris": [
        ("pad:slide grad:slide v:row", "", "fill"),
        ("pad:slide prod:slide v:row", "", "fill"),
        ("grad:slide v:row", "", "split"),
        ("prod:slide v:row", "", "split"),
        ("grad:slide", "", "split"),
        ("grad:strip v:row", "", "split"),
    ],
    "box31": [("v:row h8:row", "", "fill"), ("v:row h8:row", "", "clamp")],
    "histeq": [("", ways, "clamp") for ways in ("2", "4", "8")],
    "jacobi": [("sweep:strip", n, sides) for n in ("5", "10") for sides in ("fill", "split")],
}
# These work on 32-bit values.
NARROW = ("wallis", "harris", "histeq", "jacobi")
CHOICES: Mapping[str, Sequence[Any]] = {
    "lanes": (32, 64, 128),
    "rows": (1, 2, 4),
    "align": (False, True),
    "strip": (16, 68, 136),
    "tile": (0, 256, 512),
}


def compile_quietly(pipeline: Pipeline) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    with making(pipeline.path) as new:
        compile_pipeline(str(new), *pipeline)


class Search:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.expected = agreement.reference(opencv_peer.contenders(case, 1)[0], case)
        self.contenders: dict[Schedule, Contender | None] = {}

    def build(self, schedule: Schedule) -> Contender | None:
        pipeline = Pipeline(self.case.workload.name, schedule)
        if not pipeline.path.exists():
            # A fork spares the loading of Halide, and survives its abort.
            child = multiprocessing.get_context("fork").Process(
                None, compile_quietly, args=[pipeline]
            )
            child.start()
            child.join()
        try:
            if not pipeline.path.exists():
                raise Failure(f"Halide refuses {schedule}")
            contender = pipeline.contender(EXPERT, self.case, 1)
            agreement.check(contender, self.case, self.expected)
        except Failure as failure:
            note(f"{pipeline.name}: {failure}")
            return None
        return contender

    def rank(self, schedules: Iterable[Schedule]) -> list[Schedule]:
        """Those that work, the fastest first."""
        runners = {}
        for schedule in schedules:
            if schedule not in self.contenders:
                self.contenders[schedule] = self.build(schedule)
            if contender := self.contenders[schedule]:
                runners[schedule] = contender
        cores.pin(1)
        least = dict.fromkeys(runners, float("inf"))
        rounds, deadline = 0, time.thread_time() + 0.05 * len(runners)
        while rounds < 4 or time.thread_time() < deadline:
            rounds += 1
            for schedule, contender in runners.items():
                calls, start = 1 if least[schedule] > 0.01 else 2, time.thread_time()
                contender.repeat(calls)
                least[schedule] = min(least[schedule], (time.thread_time() - start) / calls)
        cores.unpin()
        ranked = sorted(least, key=least.__getitem__)
        times = (f"{1000 * least[schedule]:.3g} ms {schedule}" for schedule in ranked)
        note(f"{self.case.workload.name} at {self.case.size}: {'; '.join(times)}")
        return ranked

    def improve(self, best: Schedule) -> Schedule:
        for choice, values in CHOICES.items():
            if choice == "tile" and best.sides == "fill":
                continue
            if choice == "lanes" and self.case.workload.name in NARROW:
                values = [lanes // 2 for lanes in values]
            best = self.rank({best, *(best._replace(**{choice: value}) for value in values)})[0]
        return best


def search(workload: Workload) -> tuple[Schedule, ...]:
    """The best for each of the workload's sizes."""
    first, *others = (Search(Case(workload, size)) for size in workload.sizes)
    present = EXPERT_SCHEDULES[workload.name]
    seeds = {
        present[0]._replace(place=place, form=form, sides=sides)
        for place, form, sides in STRUCTURES[workload.name]
    }
    leaders = first.rank({*present, *seeds})[:4]
    finalists = {*present, *leaders, first.improve(leaders[0])}
    winners = [each.rank(finalists)[0] for each in (first, *others)]
    return tuple(dict.fromkeys(winners))


if __name__ == "__main__":
    cores.keep_heap()
    for workload in FIRST:
        if workload.name in sys.argv[1:] or not sys.argv[1:]:
            print(f'"{workload.name}": {search(workload)!r},', flush=True)
