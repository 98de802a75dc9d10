"""Schedules a pipeline and compiles it to an object file.

python -m harness.halide_peer.compiler OBJECT [PIPELINE-AS-JSON]; without one, it is the runtime.
"""

import json
import sys
from pathlib import Path

import halide as hl

from ..common import Size
from .algorithms import ALGORITHMS, Graph, x, y, yi, yo
from .layout import channels, windows
from .schedules import Schedule

xo = hl.Var("xo")
GUARD = hl.TailStrategy.GuardWithIf


def store(g: Graph, f: hl.Func, out: hl.Func, where: str) -> None:
    strip = xo if g.schedule.tile else yo
    f.compute_at(out, strip if where == "strip" else yi)
    f.store_at(out, yi if where == "row" else strip)
    if where == "row":
        f.store_in(hl.MemoryType.Stack)
    if g.schedule.align:
        f.align_storage(x, g.schedule.lanes)
        if f.name() in g.filled:
            f.align_bounds(x, g.schedule.lanes)
    if f.name() not in g.filled:
        f.vectorize(x, g.schedule.lanes)
        return
    row, side = g.filled[f.name()]
    f.update(0).vectorize(row, g.schedule.lanes, GUARD)
    for step in (1, 2):
        f.update(step).unroll(side)


def schedule_by_hand(g: Graph, out: hl.Func) -> None:
    s = g.schedule
    if s.rows > 1:
        xi, row = hl.Var("xi"), hl.Var("row")
        out.tile(x, y, xi, row, s.lanes, s.rows).vectorize(xi).unroll(row)
    else:
        out.vectorize(x, s.lanes)
    out.split(y, yo, yi, s.strip // s.rows, GUARD).parallel(yo)
    if s.tile:
        out.split(x, xo, x, s.tile // s.lanes, hl.TailStrategy.ShiftInwards).reorder(x, yi, xo)
    place = dict(item.split(":") for item in s.place.split())
    for name, f in g.stages:
        if name == "table":
            f.compute_root()
        elif name == "scan":
            f.compute_at(out, yo).update(0).vectorize(x, s.lanes, GUARD)
            for step, rows in enumerate(g.scan_rows, 1):
                f.update(step).reorder(x, rows).vectorize(x, s.lanes, GUARD)
        elif name in place:
            store(g, f, out, place[name])


def define_side(side: hl.Func, name: str, source: hl.ImageParam, schedule: Schedule) -> None:
    """A few columns, in scalar code that clamps."""
    g = Graph(source, schedule._replace(sides="clamp"), 1)
    side[x, y] = ALGORITHMS[name](g)
    side.split(y, yo, yi, 128, GUARD).parallel(yo)
    for stage, f in g.stages:
        if stage == "table":
            f.compute_root()
        elif stage in ("v0", "eroded", "grad", "sweep"):
            f.compute_at(side, yo)


def autoschedule(pipeline: hl.Pipeline, name: str, target: hl.Target, threads: int) -> None:
    plugin = next(Path(hl.__file__).parent.glob(f"lib*/libautoschedule_{name.lower()}.*"))
    hl.load_plugin(str(plugin))
    parameters = hl.AutoschedulerParams(name, {"parallelism": str(threads)})
    pipeline.apply_autoscheduler(target, parameters)


def compile_pipeline(path: str, name: str, schedule: Schedule, size: Size, threads: int) -> None:
    source = hl.ImageParam(hl.Float(32) if name in ("harris", "jacobi") else hl.UInt(8), 2, "a")
    g = Graph(source, schedule, channels(name))
    whole, *parts = windows(name, schedule, size)
    out, *edges = outputs = [hl.Func(f"b{k}") for k in range(len(parts))]
    out[x, y] = ALGORITHMS[name](g)
    for edge in edges:
        if schedule.sides == "split":
            define_side(edge, name, source, schedule)
        else:
            edge[x, y] = hl.u8(0)
    for axis, extent in enumerate((g.w, g.h)):
        source.dim(axis).set_min(0)
        if not edges:
            out.output_buffer().dim(axis).set_bounds(0, extent)

    pipeline = hl.Pipeline(outputs)
    target = hl.get_host_target().with_feature(hl.TargetFeature.NoRuntime)
    if schedule.auto:
        for f, window in zip([source, *outputs], [whole, *parts], strict=True):
            f.set_estimates([(window.left, window.width), (window.top, window.height)])
        autoschedule(pipeline, schedule.auto, target, threads)
    else:
        schedule_by_hand(g, out)
        if name.startswith("sobel"):
            for edge in edges[:2]:
                edge.vectorize(x, 32, GUARD)
    pipeline.compile_to_object(path, [source], "pipeline", target)


if __name__ == "__main__":
    if sys.argv[2:]:
        name, schedule, size, threads = json.loads(sys.argv[2])
        compile_pipeline(sys.argv[1], name, Schedule(*schedule), Size(*size), threads)
    else:
        hl.compile_standalone_runtime(sys.argv[1], hl.get_host_target())
