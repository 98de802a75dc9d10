"""How long dslgen takes to write C: the whole process, pack loading included."""

import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .common import BENCH
from .native import output_of
from .ours import Generator
from .timing import Effort

SHIPPED = BENCH.parent / "specs"


@dataclass(frozen=True)
class Generation:
    title: str
    seconds: float
    lines: int


def once(generator: Generator, spec: Path) -> float:
    start = time.perf_counter()
    subprocess.run(generator.command(spec), stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(generator: Generator, title: str, spec: Path, effort: Effort) -> Generation:
    lines = output_of(generator.command(spec)).count("\n")
    samples: list[float] = []
    while len(samples) < 3 or (len(samples) < effort.rounds and sum(samples) < 4 * effort.budget):
        samples.append(once(generator, spec))
    return Generation(title, effort.summary(samples), lines)


def slowest(generator: Generator, kind: str, specs: Iterable[Path], effort: Effort) -> Generation:
    """One run of each picks out the few that are worth measuring well."""
    suspects = sorted(specs, key=lambda spec: once(generator, spec))[-3:]
    found = (measure(generator, f"The slowest {kind}, `{s.name}`", s, effort) for s in suspects)
    return max(found, key=lambda generation: generation.seconds)


def chain(length: int) -> str:
    stages = (f"(= s{k + 1} (⊕ s{k} [[0 1/4 0] [1/4 0 1/4] [0 1/4 0]]))" for k in range(length))
    return "\n".join(["(input s0 f32 (m n)) (output b f32 (m n))", *stages, f"(= b s{length})"])


def measure_all(generator: Generator, effort: Effort) -> Iterator[Generation]:
    yield measure(generator, "Sobel", SHIPPED / "image" / "sobel.ins", effort)
    yield slowest(generator, "shipped spec", SHIPPED.glob("*/*.ins"), effort)
    yield slowest(generator, "spec of the benchmark", BENCH.glob("specs/*.ins"), effort)
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "chain.ins")
        for length in (10, 100):
            spec.write_text(chain(length), encoding="utf-8")
            yield measure(generator, f"A chain of {length} stencils", spec, effort)
