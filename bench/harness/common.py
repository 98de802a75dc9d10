"""The places and types that the whole harness shares."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

BENCH = Path(__file__).resolve().parent.parent
WORK = BENCH.parent / "build" / "bench"

Array = NDArray[Any]

# Makes that many calls.
Repeat = Callable[[int], None]

# The columns of a table. A column with several variants shows the fastest.
OURS, EXPERT, ADAMS, OPENCV = "dslgen", "Halide expert", "Halide Adams2019", "OpenCV"
PLAIN, COPY = "Plain C", "Copy"
PEERS = (EXPERT, ADAMS, OPENCV)


class Failure(Exception):
    """A contender could not be built or run, or gave a wrong result."""


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def pixels(self) -> int:
        return self.width * self.height


@dataclass(frozen=True)
class Tolerance:
    """How far a result may lie from dslgen's."""

    levels: float = 0
    # As a share of the greatest magnitude in the result.
    relative: float = 0
    # The pixels at each side that are not compared.
    rim: int = 0


@dataclass(frozen=True, eq=False)
class Contender:
    column: str
    repeat: Repeat
    threads: int = 1
    variant: str = ""
    # Where its definition differs from the workload's.
    tolerance: Tolerance | None = None
    # Where the result is not simply the shared output array.
    result: Callable[[], Array] | None = None

    def __str__(self) -> str:
        return f"{self.column} ({self.variant})" if self.variant else self.column


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
