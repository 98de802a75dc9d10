"""Verifies and times cupyx.scipy.ndimage's equivalents of the workloads, as bench.c does dslgen's.

    cupy_peer.py MEGABYTES SECONDS DIRECTORY...

Each directory is named after a workload, and holds its input a.npy and its result b.npy. Weights
are singles, since CuPy would sum in doubles for any others.
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from cupyx.scipy import ndimage

Array = Any

ROUNDS = 11
MOST_LAPS = 1000
TOLERANCE = 64 * 2.0**-24  # as a share of the largest float in the result


def weights(values: Array) -> Array:
    return cupy.asarray(np.asarray(values, np.float32))


GRADIENTS = [weights(np.outer([-1, 0, 1], [1, 2, 1])), weights(np.outer([1, 2, 1], [-1, 0, 1]))]
BINOMIAL3 = weights(np.outer([1, 2, 1], [1, 2, 1]) / 16)
BINOMIAL5 = weights(np.array([1, 4, 6, 4, 1]) / 16)
LAPLACIAN = weights(np.array([[0, -1, 0], [-1, 4, -1], [0, -1, 0]]) / 4)
BOX3 = weights(np.ones((3, 3)))
ONES31 = weights(np.ones(31))
# The store truncates, so a little more than a ninth gives the exact quotient in one pass.
NINTHS = weights(np.full((3, 3), 1.00001 / 9))


def correlate(a: Array, template: Array, output: Array = np.float32) -> Array:
    return ndimage.correlate(a, template, output=output, mode="nearest")


def correlate_both_ways(a: Array, line: Array) -> Array:
    down = ndimage.correlate1d(a, line, axis=0, output=np.float32, mode="nearest")
    return ndimage.correlate1d(down, line, axis=1, mode="nearest")


def sobel(a: Array, b: Array) -> None:
    gy, gx = (correlate(a, gradient) for gradient in GRADIENTS)
    b[...] = cupy.minimum(cupy.sqrt(gy * gy + gx * gx), 255)
    b[0] = b[-1] = b[:, 0] = b[:, -1] = 0


def average3(a: Array, b: Array) -> None:
    correlate(a, NINTHS, b)


def median(size: int, a: Array, b: Array) -> None:
    ndimage.median_filter(a, size=size, output=b, mode="nearest")


def binomial3(a: Array, b: Array) -> None:
    correlate(a, BINOMIAL3, b)


def wallis(a: Array, b: Array) -> None:
    correlate(cupy.log1p(a.astype(np.float32)), LAPLACIAN, b)


def gauss5(a: Array, b: Array) -> None:
    b[...] = correlate_both_ways(a, BINOMIAL5) + 0.5


def open5(a: Array, b: Array) -> None:
    ndimage.grey_opening(a, size=(5, 5), output=b, mode="nearest")


def box31(a: Array, b: Array) -> None:
    b[...] = (correlate_both_ways(a, ONES31) + 480) / 961


def dilate31(a: Array, b: Array) -> None:
    ndimage.maximum_filter(a, size=31, output=b, mode="nearest")


def gaussian(a: Array, b: Array) -> None:
    ndimage.gaussian_filter(a, sigma=2, truncate=3, output=b, mode="mirror")


def harris(a: Array, b: Array) -> None:
    gy, gx = (correlate(a, gradient) for gradient in GRADIENTS)
    xx, xy, yy = (correlate(product, BOX3) for product in (gx * gx, gx * gy, gy * gy))
    cupy.subtract(xx * yy - xy * xy, 0.04 * cupy.square(xx + yy), out=b)


EQUIVALENTS: dict[str, Callable[[Array, Array], None]] = {
    "sobel": sobel,
    "average3": average3,
    "median3": partial(median, 3),
    "binomial3-f32": binomial3,
    "wallis": wallis,
    "gauss5": gauss5,
    "median5": partial(median, 5),
    "open5": open5,
    "box31": box31,
    "dilate31": dilate31,
    "gaussian-f32": gaussian,
    "harris": harris,
}


def spoilt(wanted: Array) -> Array:
    return np.full_like(wanted, np.nan) if wanted.dtype.kind == "f" else wanted ^ 0x80


def agrees(found: Array, wanted: Array) -> bool:
    allowed = TOLERANCE * np.abs(wanted).max() if wanted.dtype.kind == "f" else 0
    return bool(np.all(np.abs(found.astype(np.float64) - wanted) <= allowed))


def time_laps(lap: Callable[[], None], laps: int) -> float:
    start = time.perf_counter()
    for _ in range(laps):
        lap()
    cupy.cuda.get_current_stream().synchronize()
    return time.perf_counter() - start


def median_lap(lap: Callable[[], None], seconds: float) -> float:
    laps = int(min(1 + seconds / ROUNDS / time_laps(lap, 1), MOST_LAPS))
    return statistics.median(time_laps(lap, laps) / laps for _ in range(ROUNDS))


def verify_and_time(directory: Path, megabytes: int, seconds: float) -> bool:
    """Prints the workload's line, or returns False if the result is wrong."""
    equivalent = EQUIVALENTS[directory.name]
    picture, wanted = np.load(directory / "a.npy"), np.load(directory / "b.npy")
    moved = picture.nbytes + wanted.nbytes
    first = cupy.asarray(picture), cupy.asarray(spoilt(wanted))
    pairs = [(first[0].copy(), first[1].copy()) for _ in range((megabytes << 20) // moved + 2)]

    def lap() -> None:
        for a, b in pairs:
            equivalent(a, b)

    lap()
    if not all(agrees(cupy.asnumpy(b), wanted) for _, b in (pairs[0], pairs[-1])):
        print(f"CuPy's {directory.name} gives another result, and is not timed", file=sys.stderr)
        return False
    print(f"{directory.name}\tCuPy\t{moved}\t{median_lap(lap, seconds) / len(pairs):.6e}")
    return True


def main(megabytes: str, seconds: str, *directories: str) -> int:
    verdicts = [
        verify_and_time(directory, int(megabytes), float(seconds))
        for directory in map(Path, directories)
        if directory.name in EQUIVALENTS and (directory / "b.npy").exists()
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
