"""OpenCV's ways to compute each workload, with every array preallocated.

Which way wins depends on the build and the thread count, so all are timed, each both with
Intel's IPP and without.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import cv2
import numpy as np

from .common import OPENCV, Array, Contender, Tolerance
from .pictures import allocate
from .workloads import ONE_LEVEL, Case

CLAMP = cv2.BORDER_REPLICATE


@dataclass(frozen=True)
class Way:
    name: str
    call: Callable[[], object]
    tolerance: Tolerance | None = None
    result: Callable[[], Array] | None = None


Ways = Iterator[Way]


def like(a: Array, dtype: str, count: int) -> list[Array]:
    return [allocate(a.shape, dtype, 320 * (k + 1)) for k in range(count)]


# The first table


def sobel(a: Array, b: Array) -> Ways:
    gx, gy = like(a, "float32", 2)
    ix, iy = like(a, "int16", 2)

    def finish() -> None:
        cv2.magnitude(gx, gy, gx)
        cv2.convertScaleAbs(gx, b, 1, -0.4995)  # the offset turns rounding into truncation
        b[0] = b[-1] = b[:, 0] = b[:, -1] = 0

    def widen_and_finish() -> None:
        np.copyto(gx, ix)  # Python has no Mat::convertTo
        np.copyto(gy, iy)
        finish()

    def floats() -> None:
        cv2.Sobel(a, cv2.CV_32F, 1, 0, gx)
        cv2.Sobel(a, cv2.CV_32F, 0, 1, gy)
        finish()

    def integers() -> None:
        cv2.Sobel(a, cv2.CV_16S, 1, 0, ix)
        cv2.Sobel(a, cv2.CV_16S, 0, 1, iy)
        widen_and_finish()

    def both_at_once() -> None:
        cv2.spatialGradient(a, ix, iy)
        widen_and_finish()

    yield Way("Sobel 32F", floats)
    yield Way("Sobel 16S", integers)
    if a.ndim == 2:
        yield Way("spatialGradient", both_at_once)


def average3(a: Array, b: Array) -> Ways:
    (total,) = like(a, "uint16", 1)

    def exact() -> None:
        cv2.boxFilter(a, cv2.CV_16U, (3, 3), total, normalize=False, borderType=CLAMP)
        cv2.convertScaleAbs(total, b, 1 / 9, -4 / 9)

    yield Way("boxFilter", exact)
    # This rounds to the nearest.
    yield Way("blur", lambda: cv2.blur(a, (3, 3), b, borderType=CLAMP), ONE_LEVEL)


def gauss5(a: Array, b: Array) -> Ways:
    yield Way("GaussianBlur", lambda: cv2.GaussianBlur(a, (5, 5), 0, b, borderType=CLAMP))


def unsharp(a: Array, b: Array) -> Ways:
    blurred, excess = like(a, "uint8", 2)

    def weighted() -> None:
        cv2.GaussianBlur(a, (5, 5), 0, blurred, borderType=CLAMP)
        cv2.addWeighted(a, 2, blurred, -1, 0, b)

    def saturating() -> None:
        cv2.GaussianBlur(a, (5, 5), 0, blurred, borderType=CLAMP)
        cv2.subtract(a, blurred, excess)
        cv2.subtract(blurred, a, blurred)
        cv2.add(a, excess, b)
        cv2.subtract(b, blurred, b)

    yield Way("addWeighted", weighted)
    yield Way("saturating", saturating)


def wallis(a: Array, b: Array) -> Ways:
    table = np.log(np.arange(1, 257)).astype(np.float32)
    kernel = np.array([[0, -0.25, 0], [-0.25, 1, -0.25], [0, -0.25, 0]], np.float32)
    (logs,) = like(a, "float32", 1)
    yield Way("LUT", lambda: cv2.filter2D(cv2.LUT(a, table, logs), -1, kernel, b, borderType=CLAMP))


def median(side: int) -> Callable[[Array, Array], Ways]:
    return lambda a, b: iter([Way("medianBlur", lambda: cv2.medianBlur(a, side, b))])


def open5(a: Array, b: Array) -> Ways:
    square = np.ones((5, 5), np.uint8)  # for a square, the default border is the same as clamping
    yield Way("morphologyEx", lambda: cv2.morphologyEx(a, cv2.MORPH_OPEN, square, b))


def harris(a: Array, b: Array) -> Ways:
    gx, gy, product, xx, xy, yy = like(a, "float32", 6)
    ones = np.ones(3, np.float32)

    def steps() -> None:
        cv2.Sobel(a, -1, 1, 0, gx, borderType=CLAMP)
        cv2.Sobel(a, -1, 0, 1, gy, borderType=CLAMP)
        for p, q, total in ((gx, gx, xx), (gx, gy, xy), (gy, gy, yy)):
            cv2.multiply(p, q, product)
            cv2.sepFilter2D(product, -1, ones, ones, total, borderType=CLAMP)
        cv2.multiply(xx, yy, b)
        cv2.multiply(xy, xy, xy)
        cv2.subtract(b, xy, b)
        cv2.add(xx, yy, xx)
        cv2.multiply(xx, xx, xx)
        cv2.scaleAdd(xx, -0.04, b, b)

    yield Way("steps", steps)
    # This scales its gradients by 1/12.
    yield Way(
        "cornerHarris",
        lambda: cv2.cornerHarris(a, 3, 3, 0.04, b, CLAMP),
        result=lambda: b * 12**4,
    )


def box31(a: Array, b: Array) -> Ways:
    yield Way("blur", lambda: cv2.blur(a, (31, 31), b, borderType=CLAMP))


def histeq(a: Array, b: Array) -> Ways:
    yield Way("equalizeHist", lambda: cv2.equalizeHist(a, b))


def jacobi(a: Array, b: Array) -> Ways:
    kernel = np.array([[0, 0.25, 0], [0.25, 0, 0.25], [0, 0.25, 0]], np.float32)
    chain = [a] + [*like(a, "float32", 1), b] * 25

    def sweeps() -> None:
        for old, new in pairwise(chain):
            cv2.filter2D(old, -1, kernel, new, borderType=CLAMP)

    yield Way("filter2D", sweeps)


# The second table


def gaussian(a: Array, b: Array, sigma: float) -> Ways:
    side = 2 * math.ceil(3 * sigma) + 1
    bell = cv2.getGaussianKernel(side, sigma, cv2.CV_32F)
    # On integers GaussianBlur rounds its weights to as many bits as the pixels have.
    fixed = Tolerance(levels=2) if a.dtype.kind == "u" else None
    for name, hint in (("accurate", cv2.ALGO_HINT_ACCURATE), ("approximate", cv2.ALGO_HINT_APPROX)):
        call = partial(cv2.GaussianBlur, a, (side, side), sigma, b, hint=hint)
        yield Way(f"GaussianBlur, {name}", call, fixed)
    yield Way("sepFilter2D", lambda: cv2.sepFilter2D(a, -1, bell, bell, b))


def filter7(a: Array, b: Array, weights: Array) -> Ways:
    yield Way("filter2D", lambda: cv2.filter2D(a, -1, weights, b))


def dilate(footprint: Array) -> Callable[[Array, Array], Ways]:
    return lambda a, b: iter([Way("dilate", lambda: cv2.dilate(a, footprint, b))])


def disk(radius: int) -> Array:
    p, q = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.asarray(p * p + q * q <= radius * radius, np.uint8)


def convert(code: int, tolerance: Tolerance | None = None) -> Callable[[Array, Array], Ways]:
    return lambda a, b: iter([Way("cvtColor", lambda: cv2.cvtColor(a, code, b), tolerance)])


def pyr_down(a: Array, b: Array) -> Ways:
    yield Way("pyrDown", lambda: cv2.pyrDown(a, b))


def resize(a: Array, b: Array) -> Ways:
    for name, method in (("linear", cv2.INTER_LINEAR), ("exact", cv2.INTER_LINEAR_EXACT)):
        yield Way(name, partial(cv2.resize, a, b.shape[::-1], b, interpolation=method))


def affine_warp(a: Array, b: Array, matrix: Array) -> Ways:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    yield Way("warpAffine", lambda: cv2.warpAffine(a, matrix, b.shape[::-1], b, flags))


def bilateral(a: Array, b: Array, sigma_level: float, sigma_space: float) -> Ways:
    yield Way("bilateralFilter", lambda: cv2.bilateralFilter(a, 9, sigma_level, sigma_space, b))


def adaptive_threshold(a: Array, b: Array, margin: int) -> Ways:
    mean, above = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY
    yield Way("mean", lambda: cv2.adaptiveThreshold(a, 255, mean, above, 15, margin, b))


def integral(a: Array, b: Array) -> Ways:
    table = allocate((a.shape[0] + 1, a.shape[1] + 1), "int32", 2048)  # zeros above and to the left
    yield Way("integral", lambda: cv2.integral(a, table, cv2.CV_32S), result=lambda: table[1:, 1:])


def canny(a: Array, b: Array, low: int, high: int) -> Ways:
    yield Way("Canny", lambda: cv2.Canny(a, low, high, b))


def transpose(a: Array, b: Array) -> Ways:
    yield Way("transpose", lambda: cv2.transpose(a, b))


WAYS: Mapping[str, Callable[..., Ways]] = {
    "sobel": sobel,
    "sobel-rgb": sobel,
    "average3": average3,
    "gauss5": gauss5,
    "unsharp": unsharp,
    "wallis": wallis,
    "median3": median(3),
    "open5": open5,
    "harris": harris,
    "box31": box31,
    "histeq": histeq,
    "jacobi": jacobi,
    "gaussian-u8": gaussian,
    "gaussian-u16": gaussian,
    "gaussian-f32": gaussian,
    "filter7": filter7,
    "median5": median(5),
    "median15": median(15),
    "dilate31": dilate(np.ones((31, 31), np.uint8)),
    "dilate-disk": dilate(disk(7)),
    "rgb-to-grey": convert(cv2.COLOR_RGB2GRAY),
    "nv12-to-rgb": convert(cv2.COLOR_YUV2RGB_NV12),
    # OpenCV copies the outermost pixels from their neighbours.
    "demosaic": convert(cv2.COLOR_BayerRGGB2RGB, Tolerance(rim=1)),
    "pyr-down": pyr_down,
    "resize": resize,
    "affine-warp": affine_warp,
    "bilateral": bilateral,
    "adaptive-threshold": adaptive_threshold,
    "integral": integral,
    "canny": canny,
    "transpose": transpose,
}


def contenders(case: Case, threads: int) -> list[Contender]:
    """OpenCV's thread count is global: these hold until the next call."""
    cv2.setNumThreads(threads)

    def contender(way: Way, ipp: bool) -> Contender:
        def repeat(calls: int) -> None:
            cv2.ipp.setUseIPP(ipp)
            for _ in range(calls):
                way.call()

        name = way.name if ipp else f"{way.name}, no IPP"
        return Contender(OPENCV, repeat, threads, name, way.tolerance, way.result)

    ways = WAYS[case.workload.name](case.a, case.b, **case.workload.inputs)
    return [contender(way, ipp) for way in ways for ipp in (True, False)]
