"""Compiles C functions into cached libraries, and calls them from a loop in C.

The loop spreads the few microseconds of a ctypes call over a whole batch.
"""

import ctypes
import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from .common import WORK, Failure, Repeat

CC = shlex.split(os.environ.get("CC", "gcc"))

SCALARS: Mapping[str, type] = {
    "int": ctypes.c_int,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "ptrdiff_t": ctypes.c_ssize_t,
    "size_t": ctypes.c_size_t,
    "uint8_t": ctypes.c_uint8,
    "uint16_t": ctypes.c_uint16,
}


class Options(ctypes.Structure):
    """The layout of dslgen_options."""

    _fields_ = (
        ("threads", ctypes.c_int),
        ("slice_size", ctypes.c_ssize_t),
        ("parallel_for", ctypes.c_void_p),
        ("pool", ctypes.c_void_p),
        ("scratch", ctypes.c_void_p),
        ("scratch_size", ctypes.c_size_t),
        ("scratch_needed", ctypes.c_void_p),
        ("device_error", ctypes.c_void_p),
        ("prepared", ctypes.c_void_p),
        ("broken", ctypes.c_void_p),
        ("reserved", ctypes.c_void_p * 4),
    )


def output_of(command: Sequence[str | Path], timeout: float | None = None) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode:
        raise Failure(done.stderr.strip() or f"{command[0]} ended with status {done.returncode}")
    return done.stdout


@cache
def compiler_version() -> str:
    return output_of([*CC, "--version"]).splitlines()[0]


def cached(name: str, *ingredients: object) -> Path:
    """The place for a file that is made from these."""
    digest = hashlib.sha256(repr(ingredients).encode()).hexdigest()[:16]
    (WORK / "cache").mkdir(parents=True, exist_ok=True)
    return WORK / "cache" / f"{digest}-{name}"


@contextmanager
def making(path: Path) -> Iterator[Path]:
    """Gives a path in an empty folder; the file appears at `path` whole or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)


class Function:
    """The function `name` of a C header, which returns 0 for success."""

    def __init__(self, header: str, name: str) -> None:
        self.header, self.name = header, name
        prototype = re.search(rf"^\w+ {name}\(([^)]*)\);", header, re.MULTILINE)
        if not prototype:
            raise Failure(f"no function {name} is declared")
        self.declarations = prototype[1]
        self.types: dict[str, type] = {}
        for declaration in self.declarations.split(","):
            words = re.findall(r"\w+", declaration)
            self.types[words[-1]] = ctypes.c_void_p if "*" in declaration else SCALARS[words[-2]]

    def compile(self, sources: Sequence[Path], *flags: str) -> Path:
        """A library of the sources or objects, with the loop around this function."""
        loop = f"""{self.header}
            int repeat_calls(long calls, {self.declarations})
            {{
                int code = 0;
                while (code == 0 && calls-- > 0)
                    code = {self.name}({", ".join(self.types)});
                return code;
            }}"""
        texts = [hashlib.sha256(source.read_bytes()).digest() for source in sources]
        library = cached(f"{self.name}.so", compiler_version(), CC, flags, loop, texts)
        if not library.exists():
            with making(library) as new:
                new.with_suffix(".c").write_text(loop)
                # -Bsymbolic: a name such as `transpose` must not resolve to another library's.
                shared = ["-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-Bsymbolic"]
                files = [new.with_suffix(".c"), *sources]
                output_of([*CC, *flags, *shared, "-o", new, *files, "-pthread", "-ldl", "-lm"])
        return library

    def convert(self, arguments: Mapping[str, object]) -> list[object]:
        """The arguments in order. A pointer keeps its array or structure alive."""

        def one(value: object, kind: type) -> object:
            if isinstance(value, np.ndarray):
                return value.ctypes.data_as(ctypes.c_void_p)
            return ctypes.pointer(value) if isinstance(value, ctypes.Structure) else kind(value)

        return [one(arguments[name], kind) for name, kind in self.types.items()]

    def bind(self, library: Path, arguments: Mapping[str, object]) -> Repeat:
        loop, values = ctypes.CDLL(str(library)).repeat_calls, self.convert(arguments)

        def repeat(calls: int) -> None:
            if code := loop(ctypes.c_long(calls), *values):
                raise Failure(f"{self.name} returned {code}")

        return repeat
