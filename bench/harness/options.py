"""The command line."""

import argparse
import os
import re
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from . import cores
from .common import ADAMS, COPY, EXPERT, OPENCV, PLAIN, WORK, Size
from .ours import Generator
from .timing import Effort
from .workloads import FIRST, SECOND, Workload

TABLES = ("first", "second", "scaling", "sets", "generation")
COLUMNS = {"halide": EXPERT, "adams": ADAMS, "opencv": OPENCV, "plain": PLAIN, "copy": COPY}


@dataclass(frozen=True)
class Options:
    generator: Generator
    tables: Sequence[str]
    workloads: Sequence[Workload]
    sizes: Sequence[Size]
    threads: Sequence[int]
    columns: Sequence[str]
    effort: Effort
    quick: bool
    limit: float
    variants: bool
    chart: Path

    def sizes_of(self, workload: Workload) -> Sequence[Size]:
        return self.sizes or workload.sizes[: 1 if self.quick else None]


def among(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for word in text.split(","):
            if word not in known:
                raise argparse.ArgumentTypeError(f"{word!r} is not one of {', '.join(known)}")
        return text.split(",")

    return parse


def sizes(text: str) -> list[Size]:
    found = []
    for word in text.split(","):
        match = re.fullmatch(r"(\d*[02468])x(\d*[02468])", word)
        if not match or min(int(match[1]), int(match[2])) < 4:
            raise argparse.ArgumentTypeError(f"{word!r} is not WIDTHxHEIGHT, both even and from 4")
        found.append(Size(int(match[1]), int(match[2])))
    return found


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive integer")
    return int(text)


def parser() -> argparse.ArgumentParser:
    first, second = (", ".join(workload.name for workload in each) for each in (FIRST, SECOND))
    result = argparse.ArgumentParser(
        prog="bench/run",
        description="Times generated code against its peers, and prints Markdown tables. A LIST "
        "is separated by commas. The status is 1 if anything fails or any outputs disagree.",
        epilog=f"The first table: {first}. The second: {second}. For queries, learning and "
        "linear algebra, see bench/run data --help.",
    )
    add = result.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help="names or patterns such as 'median*'")
    add("-q", "--quick", action="store_true", help="one size and thread, no Adams2019 or plain C")
    add(
        "--tables",
        type=among(TABLES),
        metavar="LIST",
        help=f"of {', '.join(TABLES)}; with --quick or a WORKLOAD, the default is the first two",
    )
    add("--sizes", type=sizes, default=[], metavar="LIST", help="such as 1920x1080")
    add(
        "--threads",
        type=lambda text: [positive(word) for word in text.split(",")],
        metavar="LIST",
        help="by default 1,2",
    )
    add("--peers", type=among(COLUMNS), metavar="LIST", help=f"of {', '.join(COLUMNS)}")
    add("--platform", default="native", help="by default native")
    add("--flags", default="", help="more options for dslgen, as in --flags='--disable RULE'")
    add("--rounds", type=positive, default=31, metavar="N", help="by default 31")
    add("--busy", action="store_true", help="for a busy machine: one thread uses processor time")
    add("--median", action="store_true", help="report the median time, not the least")
    add(
        "--limit",
        type=positive,
        default=1000,
        metavar="MS",
        help="drop rows from a picture on which dslgen's code would take longer; by default 1000",
    )
    add("--variants", action="store_true", help="name each peer's fastest variant")
    add("--chart", type=Path, default=WORK / "chart.svg", help="by default build/bench/chart.svg")
    return result


def parse() -> Options:
    command = parser()
    given = command.parse_intermixed_args()
    patterns = given.workloads or ["*"]
    for pattern in patterns:
        if not any(fnmatchcase(workload.name, pattern) for workload in FIRST + SECOND):
            command.error(f"no workload is called {pattern!r}; --help lists them")
    threads = given.threads or [1, 2][: 1 if given.quick else len(cores.ALLOWED)]
    if max(threads) > len(cores.ALLOWED):
        command.error(f"{max(threads)} threads need as many cores")
    peers = given.peers or (["halide", "opencv", "copy"] if given.quick else COLUMNS)
    return Options(
        generator=Generator(os.environ["DSLGEN"], given.platform, tuple(shlex.split(given.flags))),
        tables=given.tables or TABLES[: 2 if given.quick or given.workloads else None],
        workloads=[w for w in FIRST + SECOND if any(fnmatchcase(w.name, p) for p in patterns)],
        sizes=given.sizes,
        threads=threads,
        columns=[COLUMNS[peer] for peer in peers],
        effort=Effort(
            given.rounds, given.rounds * (0.005 if given.quick else 0.01), given.median, given.busy
        ),
        quick=given.quick,
        limit=given.limit / 1000,
        variants=given.variants,
        chart=given.chart,
    )
