"""dslgen's generated code as a contender."""

import ctypes
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import pictures
from .common import OURS, WORK, Contender
from .native import Function, Options, output_of
from .workloads import Case, Workload


@dataclass(frozen=True)
class Generator:
    binary: str
    platform: str
    flags: tuple[str, ...]

    def command(self, spec: Path) -> list[str]:
        return [self.binary, str(spec), self.platform, *self.flags]


class Kernel:
    """A workload, generated and compiled. Its C is left in build/bench/generated, to be read."""

    def __init__(
        self, generator: Generator, workload: Workload, edit: Callable[[str], str] = str
    ) -> None:
        kept = WORK / "generated" / Path(generator.platform).stem
        kept.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept) as folder:
            source = Path(folder, f"{workload.name}.c")
            output_of([*generator.command(workload.spec), "-o", source])
            source.write_text(edit(source.read_text()))
            self.function = Function(source.with_suffix(".h").read_text(), workload.function)
            try:
                self.library = self.function.compile([source], "-O2")
            finally:
                for file in (source, source.with_suffix(".h")):
                    file.replace(kept / file.name)

    def contender(self, case: Case, threads: int) -> Contender:
        options = Options(threads=threads)
        arguments = {**case.arguments, "options": options}

        sizer = Function(self.function.header, f"{self.function.name}_scratch_size")
        scratch_size = ctypes.CDLL(str(self.library))[sizer.name]
        scratch_size.restype = ctypes.c_size_t
        options.scratch_size = scratch_size(*sizer.convert(arguments))
        options.memory = pictures.allocate((options.scratch_size,), "uint8", pictures.PAGE // 4)
        options.scratch = options.memory.ctypes.data
        return Contender(OURS, self.function.bind(self.library, arguments), threads)
