"""Checks that contenders compute the same thing."""

import numpy as np

from . import cores
from .common import Array, Contender, Failure, Tolerance
from .workloads import Case


def result_of(contender: Contender, case: Case, filler: int = 0x5A) -> Array:
    """Fills the output first, so that an element left unwritten shows."""
    case.b.view(np.uint8).fill(filler)
    cores.unpin()
    contender.repeat(1)
    return contender.result() if contender.result else case.b


def reference(contender: Contender, case: Case) -> Array:
    return result_of(contender, case, 0xA5).copy()


def check(contender: Contender, case: Case, expected: Array) -> None:
    tolerance = contender.tolerance or case.workload.tolerance
    found = result_of(contender, case)
    if rim := tolerance.rim:
        found, expected = found[rim:-rim, rim:-rim], expected[rim:-rim, rim:-rim]
    if np.array_equal(found, expected):
        return
    wide = np.float64 if expected.dtype == np.int32 else np.float32
    error = np.abs(np.subtract(found, expected, dtype=wide))
    allowed = tolerance.levels + tolerance.relative * float(np.abs(expected).max())
    wrong = ~(error <= allowed)
    if wrong.any():
        at = tuple(int(k) for k in np.unravel_index(wrong.argmax(), wrong.shape))
        place = [k + rim * (axis < 2) for axis, k in enumerate(at)]
        raise Failure(
            f"{contender} disagrees at {wrong.sum()} of {wrong.size} elements, by up to "
            f"{error.max():g}; first at {place}, with {found[at]} for {expected[at]}"
        )


def describe(tolerance: Tolerance) -> str:
    if tolerance.rim:
        return f"exactly, but for a rim of {tolerance.rim}"
    if tolerance.relative:
        return f"within {tolerance.relative:g} of the greatest value"
    return f"within {tolerance.levels:g}"
