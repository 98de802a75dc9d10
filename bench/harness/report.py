"""The results as Markdown."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from statistics import geometric_mean

from . import agreement
from .common import COPY, OPENCV, OURS, PEERS, PLAIN, Tolerance
from .generation import Generation
from .instruction_sets import Speeds
from .markdown import counted, figure, processor, ratio, table
from .native import compiler_version
from .races import Result
from .scaling import TINY, Scaling


def setting() -> str:
    peers = f"Halide {version('halide')}; OpenCV {version('opencv-python-headless')}"
    return f"{processor()}; {compiler_version()}; {peers}"


def mean_ratio(results: Iterable[Result]) -> float | None:
    ratios = [result.ratio for result in results if result.ratio]
    return geometric_mean(ratios) if ratios else None


def race_table(results: Sequence[Result], variants: bool) -> str:
    columns = [c for c in (OURS, *PEERS, PLAIN, COPY) if any(c in r.seconds for r in results)]

    def cell(result: Result, column: str) -> str:
        if column not in result.seconds:
            return figure(None)
        variant = result.variants[column] if variants else ""
        return f"({variant}) " * bool(variant) + figure(1000 * result.seconds[column])

    def mean(column: str) -> str:
        have = [r for r in results if column in r.seconds]
        return ratio(geometric_mean(r.seconds[column] / r.seconds[OURS] for r in have)) + "x"

    rows = [
        [r.workload.name, str(r.size), *(cell(r, c) for c in columns), ratio(r.ratio)]
        for r in results
    ]
    if len(rows) > 1:
        overall = f"**{ratio(mean_ratio(results))}**"
        rows.append(["Geometric mean", "", *map(mean, columns), overall])
    alone = [c for c in columns if c in PEERS] == [OPENCV]
    return table(
        ["Workload", "Size", *columns, "OpenCV / dslgen" if alone else "Best / dslgen"], rows
    )


def verdict(results: Sequence[Result]) -> str:
    rated = [result for result in results if result.ratio]
    if len(rated) < 2:
        return ""
    worst = min(rated, key=lambda result: result.ratio or 0)
    return (
        f"Over all {len(rated)} rows the geometric mean is **{ratio(mean_ratio(rated))}** times "
        f"the best peer's speed.\nThe lowest is {ratio(worst.ratio)}: {worst.workload.name} at "
        f"{worst.size} on {counted(worst.threads, 'thread')}."
    )


def tolerances(results: Sequence[Result]) -> str:
    names: dict[Tolerance, dict[str, None]] = {}
    for result in results:
        name = result.workload.name
        if result.workload.tolerance != Tolerance():
            names.setdefault(result.workload.tolerance, {})[name] = None
        for contender, tolerance in result.tolerances.items():
            names.setdefault(tolerance, {})[f"{name} by {contender}"] = None
    if not names:
        return "The outputs agree exactly."
    lines = (f"- {agreement.describe(t)}: {'; '.join(each)}" for t, each in names.items())
    return "\n".join(["The outputs agree exactly, except that these agree", "", *lines])


def races(results: Sequence[Result], variants: bool) -> str:
    parts = []
    for threads in sorted({result.threads for result in results}):
        parts.append(f"On {counted(threads, 'thread')}, in milliseconds:")
        parts.append(race_table([r for r in results if r.threads == threads], variants))
    return "\n\n".join(filter(None, [*parts, verdict(results), tolerances(results)]))


def scalings(results: Sequence[Scaling]) -> str:
    values = [(r.gain, r.cost, r.growth, r.copy_growth) for r in results]
    rows = [
        [r.workload.name, str(r.size), *map(ratio, v)] for r, v in zip(results, values, strict=True)
    ]
    if len(rows) > 1:
        means = (ratio(geometric_mean(column)) for column in zip(*values, strict=True))
        rows.append(["Geometric mean", "", *means])
    heads = ["Workload", "Size", "Gain", f"Cost at {TINY}", "Growth", "Growth of a copy"]
    return (
        "The gain is the speed of two threads over one's, and the cost their time over one's. The\n"
        "growth is one thread's time for each pixel, over that on a tenth of the pixels.\n\n"
    ) + table(heads, rows)


def instruction_sets(results: Sequence[Speeds]) -> str:
    values = [(*r.gains.values(), r.dispatch) for r in results]
    rows = [
        [r.workload.name, str(r.size), figure(1000 * r.scalar_seconds), *map(ratio, v)]
        for r, v in zip(results, values, strict=True)
    ]
    if len(rows) > 1:
        *gains, dispatch = (geometric_mean(column) for column in zip(*values, strict=True))
        rows.append(["Geometric mean", "", "", *map(ratio, gains), f"{dispatch:.3f}"])
    heads = ["Workload", "Size", "`c`, ms", *(f"`{name}`" for name in results[0].gains), "Dispatch"]
    return (
        "Each platform's speed over that of `c`, on one thread. Dispatch is the time of a file\n"
        "with all four sets, over that of the best one's with no test of the processor.\n\n"
    ) + table(heads, rows)


def generations(results: Iterable[Generation]) -> str:
    rows = [[r.title, f"{1000 * r.seconds:,.0f} ms", f"{r.lines:,}"] for r in results]
    return table(["Spec", "Time", "Lines of C"], rows)
