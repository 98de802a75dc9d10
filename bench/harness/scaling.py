"""How dslgen's time follows the number of threads and of pixels."""

import math
from dataclasses import dataclass

from . import agreement, plain, timing
from .common import Size
from .ours import Kernel
from .workloads import UHD, Case, Workload

TINY = Size(64, 64)


@dataclass(frozen=True)
class Scaling:
    workload: Workload
    size: Size
    # One thread's time over two threads', on the large picture.
    gain: float
    # Two threads' time over one thread's, on the tiny one.
    cost: float
    # The time for each pixel of the large picture over that of a tenth of it.
    growth: float
    copy_growth: float


def large_size(workload: Workload) -> Size:
    return workload.sizes[-1] if workload.sizes[-1].pixels > 10**6 else UHD


def measure(kernel: Kernel, workload: Workload, size: Size, effort: timing.Effort) -> Scaling:
    tenth = Size(*(2 * max(round(extent / math.sqrt(10) / 2), 1) for extent in size))
    large, small, tiny = (Case(workload, each) for each in (size, tenth, TINY))
    plan = ((large, 1), (large, 2), (tiny, 1), (tiny, 2), (small, 1))
    ours = [kernel.contender(case, threads) for case, threads in plan]
    for case, one, two in ((large, ours[0], ours[1]), (tiny, ours[2], ours[3])):
        agreement.check(two, case, agreement.reference(one, case))

    times = timing.measure([*ours, plain.copy(large), plain.copy(small)], effort)
    large_one, large_two, tiny_one, tiny_two, small_one, large_copy, small_copy = times
    factor = size.pixels / tenth.pixels
    return Scaling(
        workload,
        size,
        gain=large_one / large_two,
        cost=tiny_two / tiny_one,
        growth=large_one / small_one / factor,
        copy_growth=large_copy / small_copy / factor,
    )
