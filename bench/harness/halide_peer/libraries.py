"""Halide pipelines as contenders: compiled ahead of time, cached, and called as C functions.

Halide compiles in a child process, since an autoscheduler can abort. A library has a runtime and a
thread pool of its own, and is used with one thread count.
"""

import ctypes
import json
import sys
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .. import cores, pictures
from ..common import ADAMS, EXPERT, Contender, Failure, Size, note
from ..native import Function, cached, making, output_of
from ..workloads import HD, Case, Workload
from .layout import describe, windows
from .schedules import EXPERT_SCHEDULES, SWEEPS, Schedule, automatic

HERE = Path(__file__).parent


@cache
def toolchain() -> list[str]:
    """All but the schedule that a compiled pipeline depends on."""
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    features = next((line for line in lines if line.startswith(("flags", "Features"))), "")
    sources = [(HERE / name).read_text() for name in ("algorithms.py", "compiler.py", "layout.py")]
    return [version("halide"), features, *sources]


def compile_in_child(path: Path, *arguments: str) -> Path:
    if not path.exists():
        with making(path) as new:
            output_of([sys.executable, "-m", f"{__package__}.compiler", new, *arguments], 300)
    return path


def runtime() -> Path:
    return compile_in_child(cached("runtime.o", toolchain()[:2]))


class Pipeline(NamedTuple):
    name: str
    schedule: Schedule
    # These two guide an autoscheduler.
    size: Size = HD
    threads: int = 1

    @property
    def path(self) -> Path:
        return cached(f"{self.name}.o", toolchain(), self)

    @property
    def complaint(self) -> Path:
        """Records an autoscheduler's failure, which would take as long to find again."""
        return self.path.with_suffix(".failed")

    def compile(self) -> Path:
        if self.complaint.exists():
            raise Failure(self.complaint.read_text())
        try:
            return compile_in_child(self.path, json.dumps(self))
        except Failure as failure:
            # Halide's own refusal lasts; a timeout or an interruption need not.
            if self.schedule.auto and "Error" in str(failure):
                self.complaint.write_text(str(failure))
            raise

    def contender(self, column: str, case: Case, threads: int) -> Contender:
        whole, *outputs = windows(self.name, self.schedule, case.size)
        names = [f"b{k}" for k in range(len(outputs))]
        function = Function(f"int pipeline(void *a, void *{', void *'.join(names)});", "pipeline")
        objects = [self.compile(), runtime(), HERE / "errors.c"]
        # The definition does nothing but give each thread count a library of its own.
        library = function.compile(objects, "-O2", f"-DTHREADS={threads}")
        ctypes.CDLL(str(library)).halide_set_num_threads(threads)

        chain = [case.a, case.b]
        if self.name == "jacobi":
            spare = pictures.allocate(case.b.shape, case.b.dtype, pictures.PAGE // 4)
            passes = SWEEPS // int(self.schedule.form)
            chain = [case.a] + [spare if k % 2 else case.b for k in reversed(range(passes))]
        steps = []
        for a, b in pairwise(chain):
            buffers = {name: describe(b, part) for name, part in zip(names, outputs, strict=True)}
            steps.append(function.bind(library, {"a": describe(a, whole), **buffers}))

        def repeat(calls: int) -> None:
            for step in steps * calls:
                step(1)

        return Contender(column, repeat if steps[1:] else steps[0], threads, str(self.schedule))


def pipelines(column: str, name: str, size: Size, threads: int) -> list[Pipeline]:
    if column == ADAMS:
        return [Pipeline(name, automatic(name), size, threads)]
    # A row must hold a vector, and a tile.
    return [
        Pipeline(name, s) for s in EXPERT_SCHEDULES[name] if max(s.lanes, s.tile) + 8 <= size.width
    ]


def prepare(
    plan: Sequence[tuple[Workload, Size]], threads: Sequence[int], columns: Collection[str]
) -> None:
    """Compiles on every core whatever `contenders` will need."""
    wanted = {
        pipeline
        for column in {EXPERT, ADAMS}.intersection(columns)
        for workload, size in plan
        for count in threads
        for pipeline in pipelines(column, workload.name, size, count)
    }
    missing = sorted(p for p in wanted if not p.path.exists() and not p.complaint.exists())

    def attempt(pipeline: Pipeline) -> None:
        with suppress(Failure):
            pipeline.compile()

    if missing:
        note(f"Compiling Halide pipelines, to be kept for later runs: {len(missing)}")
        with ThreadPoolExecutor(len(cores.ALLOWED)) as pool:
            list(pool.map(attempt, missing))


def contenders(column: str, case: Case, threads: int) -> Iterator[Contender]:
    for pipeline in pipelines(column, case.workload.name, case.size, threads):
        try:
            yield pipeline.contender(column, case, threads)
        except Failure as failure:
            if column != ADAMS:
                raise
            note(f"{pipeline.name}: left out: {column}: {str(failure).splitlines()[-1]}")
