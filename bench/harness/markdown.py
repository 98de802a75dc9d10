"""What every report is written with."""

import math
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import cores


def processor() -> str:
    facts = dict(re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    flags = facts.get("flags", "").split()
    details = [f"family {facts['cpu family']}"] if "cpu family" in facts else []
    details += ["AVX-512"] if "avx512bw" in flags else ["AVX2"] if "avx2" in flags else []
    details += ["virtual"] if "hypervisor" in flags else []
    details.append(counted(len(cores.ALLOWED), "core"))
    return f"{facts.get('model name', platform.machine())} ({', '.join(details)})"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def figure(value: float | None) -> str:
    """To three significant digits, without an exponent."""
    return "–" if value is None else f"{value:,.{max(2 - math.floor(math.log10(value)), 0)}f}"


def ratio(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}" if value >= 0.1 else f"{value:.2g}"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column is set left and the others right, in the text too."""
    lines = [heads, *rows]
    widths = [max(3, *(len(line[k]) for line in lines)) for k in range(len(heads))]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])

    def text(line: Sequence[str]) -> str:
        cells = [line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]
        return f"| {' | '.join(cells)} |"

    return "\n".join(map(text, lines))


def section(title: str, text: str) -> None:
    print(f"\n## {title}\n\n{text}", flush=True)
