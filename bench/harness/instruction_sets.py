"""Each instruction set against scalar code, and the cost of choosing between them at run time."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from . import agreement, timing
from .common import Size
from .ours import Generator, Kernel
from .workloads import Case, Workload

SCALAR, ALL = "c", "x86-64"

# The platform for each set, the best last, with the flag by which Linux lists it.
FLAGS = {"sse2": "sse2", "sse4": "sse4_1", "avx2": "avx2", "avx512": "avx512vl"}


@dataclass(frozen=True)
class Speeds:
    workload: Workload
    size: Size
    scalar_seconds: float
    # The scalar code's time over each set's.
    gains: Mapping[str, float]
    # The time of a file with every set, over that of the best set's with no test of the processor.
    dispatch: float


def available() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text().split()
    return [name for name, flag in FLAGS.items() if flag in flags]


def without_tests(source: str) -> str:
    return re.sub(r"\bhas_\w+\(\)", "1", source)


def build(generator: Generator, workload: Workload) -> dict[str, Kernel]:
    names = [SCALAR, *available(), ALL]
    return {
        name: Kernel(
            replace(generator, platform=name), workload, without_tests if name == names[-2] else str
        )
        for name in names
    }


def measure(
    kernels: Mapping[str, Kernel], workload: Workload, size: Size, effort: timing.Effort
) -> Speeds:
    case = Case(workload, size)
    contenders = [kernel.contender(case, 1) for kernel in kernels.values()]
    reference = agreement.reference(contenders[0], case)
    for contender in contenders[1:]:
        agreement.check(contender, case, reference)
    scalar, *each, together = timing.measure(contenders, effort)
    gains = {name: scalar / seconds for name, seconds in zip(available(), each, strict=True)}
    return Speeds(workload, size, scalar, gains, together / each[-1])
