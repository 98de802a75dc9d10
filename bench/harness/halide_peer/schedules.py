"""The expert schedules. search.py finds them."""

from collections.abc import Mapping
from typing import NamedTuple

SWEEPS = 50


class Schedule(NamedTuple):
    """Parallel strips of rows, vectorised along x."""

    # "stage:where" for each stage that gets storage; the others are inlined. Where is "row"
    # (computed afresh for each step down the strip), "slide" (a sliding window down the strip) or
    # "strip" (the whole strip first).
    place: str = ""
    strip: int = 32
    lanes: int = 32
    # Selects among equivalent algorithms.
    form: str = ""
    # How the ends of rows are handled: "clamp" clamps the index, "fill" copies the outermost
    # pixels outwards, and "split" leaves the outermost columns to outputs of their own.
    sides: str = "clamp"
    # The rows of the output that are computed together, unrolled.
    rows: int = 1
    # Whether stored rows are aligned to whole vectors.
    align: bool = False
    # The width of the tiles that a strip is cut into, or 0. "fill" needs whole rows.
    tile: int = 0
    # An autoscheduler that makes the choices instead, but for `form`.
    auto: str = ""

    def __str__(self) -> str:
        if self.auto:
            return ""
        words = [self.place, f"{self.strip}x{self.lanes}", self.form, self.sides]
        words += [f"{self.rows} rows" * (self.rows > 1), "aligned" * self.align]
        return " ".join(filter(None, [*words, f"tiles of {self.tile}" * (self.tile > 0)]))


def automatic(name: str) -> Schedule:
    return Schedule(
        form={"wallis": "lut", "histeq": "1", "jacobi": "2"}.get(name, ""), auto="Adams2019"
    )


# For Halide 21 on AVX-512 (AMD Zen 5). The best depends on the size, so all are timed.
EXPERT_SCHEDULES: Mapping[str, tuple[Schedule, ...]] = {
    "sobel": (Schedule("v:row", 36, 128, align=True), Schedule("", 36, 32)),
    "average3": (
        Schedule("v:row", 68, 64, sides="fill", align=True),
        Schedule("v:row", 68, 64, sides="split", align=True),
    ),
    "gauss5": (
        Schedule("v:row", 68, 64, sides="fill", align=True),
        Schedule("v:row", 32, 64, sides="split"),
    ),
    "unsharp": (
        Schedule("v:row", 68, 64, sides="fill", align=True),
        Schedule("v:row", 32, 64, sides="split"),
    ),
    "wallis": (Schedule("log:slide", 136, 16, sides="fill", align=True),),
    "median3": (
        Schedule("pad:slide", 68, 128, sides="fill", rows=4, align=True),
        Schedule("", 68, 64, sides="split"),
    ),
    "open5": (Schedule("v:row eroded:slide", 68, 64, sides="fill", align=True),),
    "harris": (
        Schedule("grad:strip", 8, 16, sides="split", rows=4, align=True),
        Schedule("grad:strip", 16, 16, sides="split", rows=4, align=True, tile=128),
        Schedule("pad:strip grad:strip v:row", 16, 16, sides="fill", align=True),
    ),
    "box31": (Schedule("v:row h8:row", 68, 128, sides="fill", rows=2, align=True),),
    "histeq": (Schedule("", 68, 64, "8"), Schedule("", 68, 32, "4")),
    "jacobi": (
        Schedule("sweep:strip", 64, 32, "10", "fill", align=True),
        Schedule("sweep:strip", 32, 32, "10", "fill", align=True),
    ),
    "sobel-rgb": (Schedule("", 36, 128), Schedule("v:row", 36, 32)),
}
