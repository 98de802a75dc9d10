"""Builds the contenders, runs the chosen tables and prints them. Progress goes to stderr."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from . import chart, cores, generation, instruction_sets, races, report, scaling
from .common import COPY, OPENCV, OURS, Failure, note
from .halide_peer import libraries
from .markdown import counted, figure, ratio, section
from .options import Options, parse
from .ours import Kernel
from .workloads import FIRST, SECOND, Case, Workload


class Run:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.kernels: dict[str, Kernel] = {}
        self.failures: list[str] = []

    @contextmanager
    def attempt(self, subject: str) -> Iterator[None]:
        """A failure costs its own row, and the run goes on."""
        try:
            yield
        except Failure as failure:
            self.failures.append(subject)
            note(f"{subject}: error: {failure}")

    def chosen(self, table: str, members: Sequence[Workload]) -> list[Workload]:
        names = {workload.name for workload in members if table in self.options.tables}
        return [workload for workload in self.options.workloads if workload.name in names]

    def generate(self, workloads: Sequence[Workload]) -> list[Workload]:
        """Returns those that have a kernel."""

        def one(workload: Workload) -> None:
            with self.attempt(workload.name):
                self.kernels[workload.name] = Kernel(self.options.generator, workload)

        done = {*self.kernels, *self.failures}
        with ThreadPoolExecutor(len(cores.ALLOWED)) as pool:
            list(pool.map(one, [workload for workload in workloads if workload.name not in done]))
        return [workload for workload in workloads if workload.name in self.kernels]

    def race(self, workloads: Sequence[Workload], columns: Sequence[str]) -> list[races.Result]:
        options, plan, results = self.options, [], []
        for workload in self.generate(workloads):
            with self.attempt(workload.name):
                for size in options.sizes_of(workload):
                    kernel = self.kernels[workload.name]
                    plan.append((workload, races.affordable(kernel, workload, size, options.limit)))
        libraries.prepare(plan, options.threads, columns)

        for workload, size in plan:
            case = Case(workload, size)
            for threads in options.threads:
                subject = f"{workload.name} at {size} on {counted(threads, 'thread')}"
                with self.attempt(subject):
                    kernel = self.kernels[workload.name]
                    result = races.race(kernel, case, threads, columns, options.effort)
                    results.append(result)
                    if len(plan) > 1:
                        time = figure(1000 * result.seconds[OURS])
                        note(f"{subject}: {time} ms, {ratio(result.ratio)}")
        return results

    def scale(self, workloads: Sequence[Workload]) -> list[scaling.Scaling]:
        options, results = self.options, []
        for workload in self.generate(workloads):
            with self.attempt(f"scaling of {workload.name}"):
                note(f"scaling of {workload.name}")
                kernel = self.kernels[workload.name]
                size = options.sizes[-1] if options.sizes else scaling.large_size(workload)
                size = races.affordable(kernel, workload, size, options.limit)
                results.append(scaling.measure(kernel, workload, size, options.effort))
        return results

    def compare_sets(self, workloads: Sequence[Workload]) -> list[instruction_sets.Speeds]:
        options, built, results = self.options, {}, []

        def one(workload: Workload) -> None:
            with self.attempt(f"sets of {workload.name}"):
                built[workload.name] = instruction_sets.build(options.generator, workload)

        with ThreadPoolExecutor(len(cores.ALLOWED)) as pool:
            list(pool.map(one, workloads))
        for workload in (each for each in workloads if each.name in built):
            with self.attempt(f"sets of {workload.name}"):
                note(f"sets of {workload.name}")
                kernels, size = built[workload.name], options.sizes_of(workload)[0]
                results.append(instruction_sets.measure(kernels, workload, size, options.effort))
        return results


def main() -> int:
    options = parse()
    run, panels = Run(options), {}
    cores.keep_heap()
    setting = report.setting()
    print(f"{setting}.")
    print(f"Platform `{options.generator.platform}` at `-O2`, plain C at `-O3`; {options.effort}.")

    fewer = [column for column in options.columns if column in (OPENCV, COPY)]
    for title, workloads, columns in (
        ("Against Halide and OpenCV", run.chosen("first", FIRST), options.columns),
        ("Against OpenCV", run.chosen("second", SECOND), fewer),
    ):
        if results := run.race(workloads, columns):
            panels[title] = results
            section(title, report.races(results, options.variants))
    if panels:
        chart.write(options.chart, panels, setting)

    if "scaling" in options.tables and len(cores.ALLOWED) < 2:
        note("The scaling table needs two cores.")
    elif scalings := run.scale(run.chosen("scaling", FIRST + SECOND)):
        section("Threads and size", report.scalings(scalings))

    if "sets" in options.tables and not instruction_sets.available():
        note("The table of instruction sets needs an x86-64 processor.")
    elif speeds := run.compare_sets(run.chosen("sets", FIRST + SECOND)):
        section("Instruction sets", report.instruction_sets(speeds))

    if "generation" in options.tables:
        with run.attempt("generation"):
            rows = generation.measure_all(options.generator, options.effort)
            section("Generation", report.generations(rows))

    if run.failures:
        section("Failed", "\n".join(f"- {subject}" for subject in run.failures))
    return 1 if run.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        sys.exit(f"bench/run: error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
