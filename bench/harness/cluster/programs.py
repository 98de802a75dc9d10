"""Builds main.c around a spec's kernel, and runs it as one process or on ranks."""

import math
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..common import BENCH, WORK, Failure
from ..native import CC, cached, compiler_version, making, output_of

MAIN = Path(__file__).with_name("main.c")
MPICC = shlex.split(os.environ.get("MPICC", "mpicc"))
MPIRUN = shlex.split(os.environ.get("MPIRUN", "mpirun"))

# Open MPI's, as for `dslgen run`: each rank pins itself, there may be more of them than cores, and
# a container's only user is often root.
SETTINGS = {
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


@dataclass(frozen=True)
class Workload:
    name: str
    spec: Path
    # What main.c must be told of its parameters.
    defines: tuple[str, ...] = ()


WORKLOADS = (
    Workload("heat-3d", BENCH.parent / "specs" / "mesh" / "heat-3d.ins", ("-DPICTURE",)),
    Workload("heat-stencil", BENCH / "specs" / "cluster" / "heat-stencil.ins"),
)


class Outcome(NamedTuple):
    seconds: float
    peak: int  # bytes, on the rank that needs most
    sent: int  # bytes, by all ranks
    checksum: float


class Program:
    """A workload for a single process, or for a cluster. Its C is left in build/bench/generated."""

    def __init__(self, workload: Workload, flags: Sequence[str], on_ranks: bool) -> None:
        platform, compiler = ("mpi", MPICC) if on_ranks else ("native", CC)
        self.operands: list[str | Path] = [workload.spec, platform, *flags]
        folder = WORK / "generated" / platform / "cluster" / workload.name
        folder.mkdir(parents=True, exist_ok=True)
        source = folder / "heat.c"
        output_of([os.environ["DSLGEN"], *self.operands, "--name", "heat", "-o", source])
        command = [*compiler, "-O2", *workload.defines, f"-I{folder}"]
        texts = source.read_text(), MAIN.read_text()
        self.path = cached(workload.name, compiler_version(), command, texts)
        if not self.path.exists():
            with making(self.path) as new:
                output_of([*command, MAIN, source, "-o", new, "-pthread", "-lm"])

    def run(self, ranks: int, side: int, steps: int, calls: int = 1) -> Outcome:
        """With no ranks, it is not started through MPI. The time is the least of the calls'."""
        launcher = [*MPIRUN, "-n", str(ranks)] if ranks else []
        text = output_of([*launcher, self.path, str(side), str(steps), str(calls)], timeout=3600)
        lines = [line.split() for line in text.splitlines()]
        if len(lines) != max(ranks, 1):
            raise Failure(f"{self.path} printed {text!r}")
        peaks, sent, sums, *times = zip(*lines, strict=True)
        seconds = min(max(map(float, call)) for call in times)
        checksum = math.fsum(map(float, sums))
        return Outcome(seconds, max(map(int, peaks)), sum(map(int, sent)), checksum)

    def predicted(self, ranks: int, side: int, steps: int) -> int:
        """The bytes that `dslgen explain` expects all ranks together to send."""
        values = [f"{size}={side}" for size in "lmn"] + [f"steps={steps}", "--ranks", str(ranks)]
        report = output_of([os.environ["DSLGEN"], "explain", *self.operands, *values])
        found = re.search(r"^Sent in a call: ([\d,]+) bytes", report, re.MULTILINE)
        if not found:
            raise Failure("dslgen explain predicts no number of bytes")
        return int(found[1].replace(",", ""))
