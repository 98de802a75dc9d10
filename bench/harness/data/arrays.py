"""The matrix product against OpenBLAS, and sorting and filtering against numpy."""

from functools import partial

import numpy as np

from ..common import BENCH
from .race import SPECS, Kernel, Race, Workload, require_close

ELEMENTS = 6_000_000
OWN_SPECS = BENCH / "specs" / "data"

same = partial(require_close, "the result")


def product(kernel: Kernel, threads: int, share: float) -> Race:
    side = round(1024 * share ** (1 / 3))
    a, b = np.random.default_rng(0).standard_normal((2, side, side), np.float32)
    ours, theirs = np.zeros((2, side, side), np.float32)
    return Race(
        f"{side}x{side}",
        lambda _: kernel.call(a, b, out=ours, threads=threads),
        {"sgemm": lambda _: np.matmul(a, b, out=theirs)},
        partial(same, share=1e-5),
    )


def sort(kernel: Kernel, threads: int, share: float) -> Race:
    a = np.random.default_rng(0).standard_normal(int(ELEMENTS * share), np.float32)
    # Equal numbers cannot be told apart, so numpy need not use its slower, stable sort.
    variants = {"sort": lambda _: np.sort(a)}
    return Race(f"{len(a):,} f32", lambda _: kernel.call(a, threads=threads), variants, same)


def argsort(kernel: Kernel, threads: int, share: float) -> Race:
    a = np.random.default_rng(0).integers(-(2**31), 2**31, int(ELEMENTS * share), np.int32)
    variants = {"stable argsort": lambda _: np.argsort(a, kind="stable")}
    return Race(f"{len(a):,} i32", lambda _: kernel.call(a, threads=threads), variants, same)


def keep_half(kernel: Kernel, threads: int, share: float) -> Race:
    a = np.random.default_rng(0).random(int(ELEMENTS * share), np.float32)
    return Race(
        f"{len(a):,} f32",
        lambda _: kernel.call(a, 0.5, threads=threads),
        {"a[mask]": lambda _: a[a > 0.5], "compress": lambda _: np.compress(a > 0.5, a)},
        same,
    )


WORKLOADS = (
    Workload("product", "OpenBLAS", SPECS / "linalg" / "matrix-product.ins", product),
    Workload("sort", "numpy", OWN_SPECS / "sort.ins", sort),
    Workload("argsort", "numpy", OWN_SPECS / "argsort.ins", argsort),
    Workload("filter", "numpy", OWN_SPECS / "filter.ins", keep_half),
)
