"""What a workload is, and the generated and hand-written C that runs in it."""

import ctypes
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..common import BENCH, Failure
from ..data.race import Race
from ..native import Function, Options, output_of

BY_HAND = BENCH / "by-hand"
BY_HAND_FLAGS = ("-O3", "-march=native", "-fopenmp")

Arguments = Mapping[str, object]
Made = TypeVar("Made")


def timed(make: Callable[[], Made]) -> tuple[Made, float]:
    start = time.perf_counter()
    return make(), time.perf_counter() - start


class Library:
    """The functions of a C file that return 0 for success, called with arguments by name."""

    def __init__(self, source: Path, header: Path, name: str, flags: Sequence[str]) -> None:
        self.header = header.read_text()
        self.compiled = Function(self.header, name).compile([source], *flags)
        self.symbols = ctypes.CDLL(str(self.compiled))
        self.functions: dict[str, Function] = {}

    def call(self, name: str, arguments: Arguments) -> None:
        if name not in self.functions:
            self.functions[name] = Function(self.header, name)
        try:
            values = self.functions[name].convert(arguments)
        except KeyError as missing:
            raise Failure(f"{name} takes {missing}, which the workload does not give") from None
        if code := self.symbols[name](*values):
            raise Failure(f"{name} returned {code}")


def by_hand(stem: str, name: str) -> Library:
    return Library(BY_HAND / f"{stem}.c", BY_HAND / f"{stem}.h", name, BY_HAND_FLAGS)


class Kernel:
    """A spec's function, called through its C interface. Its C is left in `folder`."""

    def __init__(self, command: Sequence[str], spec: Path, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.command, self.folder = command, folder
        self.name = spec.stem.replace("-", "_")
        source = folder / f"{self.name}.c"
        output_of([command[0], spec, *command[1:], "-o", source])
        self.library = Library(source, source.with_suffix(".h"), self.name, ["-O2"])
        self.options = Options()
        self.arguments: Arguments = {}
        self.preparation = 0.0

    def prepare(self, threads: int, **arguments: object) -> None:
        """Keeps the arguments for every call, and makes the handle if the kernel has one."""
        self.options.threads = threads
        self.arguments = {**arguments, "options": self.options}
        if f"{self.name}_prepare(" in self.library.header:
            handle = Handle()
            given = {**self.arguments, "prepared": handle}
            _, self.preparation = timed(lambda: self.library.call(f"{self.name}_prepare", given))
            self.options.prepared = handle.address

    def call(self, **changes: object) -> None:
        self.library.call(self.name, {**self.arguments, **changes})

    def release(self) -> None:
        if self.options.prepared:
            self.library.symbols[f"{self.name}_release"](ctypes.c_void_p(self.options.prepared))
            self.options.prepared = None


class Handle(ctypes.Structure):
    """A place for a function to store a pointer."""

    _fields_ = (("address", ctypes.c_void_p),)


# A race, and the seconds that each of the peer's variants took to prepare.
Prepared = tuple[Race, Mapping[str, float]]


@dataclass(frozen=True)
class Workload:
    name: str
    peer: str
    spec: Path
    # From the kernel, the threads, and a share of the usual size.
    prepare: Callable[[Kernel, int, float], Prepared]
