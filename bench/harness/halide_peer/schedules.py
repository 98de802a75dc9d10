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
    # How rows are padded: see Graph.padded.
    fill: bool = False
    # The rows of the output that are computed together, unrolled.
    rows: int = 1
    # An autoscheduler that makes the choices instead, but for `form`.
    auto: str = ""

    def __str__(self) -> str:
        if self.auto:
            return ""
        words = [self.place, f"{self.strip}x{self.lanes}", self.form, "fill" * self.fill]
        return " ".join(filter(None, [*words, f"{self.rows} rows" * (self.rows > 1)]))


def automatic(name: str) -> Schedule:
    return Schedule(form={"wallis": "lut", "jacobi": "2"}.get(name, ""), auto="Adams2019")


_SEPARABLE = (Schedule("v:row", 32, 64, fill=True),)
EXPERT_SCHEDULES: Mapping[str, tuple[Schedule, ...]] = {
    "sobel": (Schedule("v:row", 32, 32),),
    "average3": _SEPARABLE,
    "gauss5": _SEPARABLE,
    "unsharp": _SEPARABLE,
    "wallis": (Schedule("log:slide", 64, 32, "lut", True),),
    "median3": (Schedule("pad:strip", 16, 64, fill=True),),
    "open5": (Schedule("v:row eroded:slide", 64, 64, fill=True),),
    "harris": (Schedule("pad:strip grad:strip v:row", 32, 16, fill=True),),
    "box31": (Schedule("v:row h8:row", 64, 32, fill=True),),
    "histeq": (Schedule("", 64, 32),),
    "jacobi": (Schedule("sweep:strip", 64, 16, "10", True),),
    "sobel-rgb": (Schedule("v:row", 32, 32),),
}
