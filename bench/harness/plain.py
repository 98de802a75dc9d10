"""The contenders in bench/plain.c. They have one thread."""

from functools import cache
from pathlib import Path

from . import pictures
from .common import BENCH, COPY, PLAIN, Contender
from .native import Function
from .workloads import Case


@cache
def build(name: str) -> tuple[Function, Path]:
    function = Function((BENCH / "plain.h").read_text(), f"plain_{name}")
    return function, function.compile([BENCH / "plain.c"], "-O3")


def scalar(case: Case) -> Contender:
    function, library = build(case.workload.function)
    arguments = dict(case.arguments)
    if "room" in function.types:
        arguments["room"] = pictures.allocate((3, *case.a.shape), "float32", pictures.PAGE // 4)
    return Contender(PLAIN, function.bind(library, arguments))


def copy(case: Case) -> Contender:
    """Moves as many bytes, read and written, as the input and the output hold together."""
    function, library = build("copy")
    length = (case.a.nbytes + case.b.nbytes) // 2
    a = case.a if case.a.nbytes >= length else pictures.allocate((length,), "uint8")
    b = case.b
    if b.nbytes < length:
        b = pictures.allocate((length,), "uint8", pictures.PAGE // 2)
    return Contender(COPY, function.bind(library, {"a": a, "b": b, "length": length}))
