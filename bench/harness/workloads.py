"""The workloads. bench/specs/NAME.ins defines what each computes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from . import pictures
from .common import BENCH, Array, Size, Tolerance

HD, UHD = Size(1920, 1080), Size(3840, 2160)

Shape = Callable[[int, int], tuple[int, ...]]


def grey(m: int, n: int) -> tuple[int, ...]:
    return m, n


def colour(m: int, n: int) -> tuple[int, ...]:
    return m, n, 3


@dataclass(frozen=True)
class Workload:
    name: str
    types: tuple[str, str] = ("uint8", "uint8")
    # Of the input and the output, from the picture's rows and columns.
    shapes: tuple[Shape, Shape] = (grey, grey)
    # The spec's other inputs, by their names in C.
    inputs: Mapping[str, Array | float] = field(default_factory=dict)
    # The spec's sizes h and w, where it has them.
    h_and_w: Shape = grey
    sizes: tuple[Size, ...] = (HD, UHD)
    tolerance: Tolerance = Tolerance()

    @property
    def spec(self) -> Path:
        return BENCH / "specs" / f"{self.name}.ins"

    @property
    def function(self) -> str:
        return self.name.replace("-", "_")


class Case:
    """A workload at one size. All contenders read the same array a and write the same array b."""

    def __init__(self, workload: Workload, size: Size) -> None:
        self.workload, self.size = workload, size
        n, m = size
        self.a = pictures.picture(workload.shapes[0](m, n), workload.types[0])
        # Half a page away, so that loads do not seem to depend on the stores just made.
        self.b = pictures.allocate(workload.shapes[1](m, n), workload.types[1], pictures.PAGE // 2)
        h, w = workload.h_and_w(m, n)
        self.arguments: Mapping[str, Array | float] = {
            **{"a": self.a, "a_stride": self.a[0].size, "b": self.b, "b_stride": self.b[0].size},
            **{"m": m, "n": n, "h": h, "w": w},
            **workload.inputs,
        }


def two_thirds(m: int, n: int) -> tuple[int, ...]:
    return 2 * m // 3, 2 * n // 3


def half(m: int, n: int) -> tuple[int, ...]:
    return (m + 1) // 2, (n + 1) // 2


def weights() -> Array:
    """Of full rank, with no zeros and no symmetry."""
    drawn = np.random.default_rng(7).uniform(-0.5, 1, (7, 7))
    return np.asarray(drawn / drawn.sum(), np.float32)


FLOATS = ("float32", "float32")
# Float sums that are taken in another order.
REORDERED = Tolerance(relative=1e-5)
# The same, or fixed point in the peer, before rounding to an integer.
ONE_LEVEL = Tolerance(levels=1)
SIGMA = {"sigma": 2.0}
# Turns by 10 degrees and enlarges by a quarter, so that most of the result lies inside the picture.
MATRIX = np.array([[0.7878, -0.1389, 160], [0.1389, 0.7878, -20]], np.float32)

FIRST = (
    Workload("sobel"),
    Workload("average3"),
    Workload("gauss5"),
    Workload("unsharp"),
    Workload("wallis", ("uint8", "float32"), tolerance=REORDERED),
    Workload("median3"),
    Workload("open5"),
    Workload("harris", FLOATS, tolerance=REORDERED),
    Workload("box31"),
    Workload("histeq"),
    Workload("jacobi", FLOATS, sizes=(Size(2048, 2048),), tolerance=REORDERED),
    Workload("sobel-rgb", shapes=(colour, colour), sizes=(Size(215, 215),)),
)

SECOND = (
    Workload("gaussian-u8", inputs=SIGMA, tolerance=ONE_LEVEL),
    Workload("gaussian-u16", ("uint16", "uint16"), inputs=SIGMA, tolerance=ONE_LEVEL),
    Workload("gaussian-f32", FLOATS, inputs=SIGMA, tolerance=REORDERED),
    Workload("filter7", inputs={"weights": weights()}, tolerance=ONE_LEVEL),
    Workload("median5"),
    Workload("median15"),
    Workload("dilate31"),
    Workload("dilate-disk"),
    Workload("rgb-to-grey", shapes=(colour, grey)),
    Workload("nv12-to-rgb", shapes=(lambda m, n: (3 * m // 2, n), colour), h_and_w=half),
    Workload("demosaic", shapes=(grey, colour)),
    Workload("pyr-down", shapes=(grey, half)),
    Workload("resize", shapes=(grey, two_thirds), h_and_w=two_thirds, tolerance=ONE_LEVEL),
    Workload("affine-warp", inputs={"matrix": MATRIX}, tolerance=ONE_LEVEL),
    Workload("bilateral", inputs={"sigma_level": 25.0, "sigma_space": 3.0}, tolerance=ONE_LEVEL),
    Workload("adaptive-threshold", inputs={"margin": 5}),
    Workload("integral", ("uint8", "int32")),
    Workload("canny", inputs={"low": 50, "high": 150}),
    Workload("transpose", shapes=(grey, lambda m, n: (n, m))),
)
