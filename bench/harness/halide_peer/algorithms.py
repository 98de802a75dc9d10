"""The first table's workloads in Halide, in the forms that an expert would give them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

import halide as hl

from .schedules import Schedule

x, y, yo, yi = (hl.Var(name) for name in ("x", "y", "yo", "yi"))


class Graph:
    """The input, the named stages and the border rule of one pipeline."""

    def __init__(self, src: hl.ImageParam, schedule: Schedule, channels: int) -> None:
        self.src, self.schedule, self.channels = src, schedule, channels
        self.w, self.h = src.dim(0).extent(), src.dim(1).extent()
        self.stages: list[tuple[str, hl.Func]] = []
        # The reduction variables of the stages that have update steps.
        self.filled: dict[str, tuple[hl.RVar, hl.RVar]] = {}
        self.scan_rows: tuple[hl.RVar, ...] = ()

    def stage(self, name: str, value: hl.Expr) -> hl.Func:
        f = hl.Func(f"{name}_{len(self.stages)}")
        f[x, y] = value
        self.stages.append((name, f))
        return f

    def cx(self, dx: int = 0) -> hl.Expr:
        if self.schedule.sides == "split":
            return x + dx
        return hl.clamp(hl.likely(x + dx), 0, self.w - 1)

    def cy(self, dy: int = 0) -> hl.Expr:
        return hl.clamp(y + dy, 0, self.h - 1)

    def padded(self, name: str, values: Callable[[hl.Expr], list[hl.Expr]], radius: int) -> hl.Func:
        """A stage holding values(column), extended sideways by clamping.

        With "fill", the edge pixels are copied outwards by update steps. That
        avoids the whole-vector gathers that a clamped index costs at each end.
        Without it, the unclamped values are the stage called name + "0".
        """
        if self.schedule.sides != "fill":
            parts = [self.stage(name + "0", v) for v in values(x)]
            return self.stage(name, one_or_tuple([f[self.cx(), y] for f in parts]))
        row, side = hl.RDom([(0, self.w)]), hl.RDom([(1, radius)])
        blank = [hl.undef(hl.likely(v).type()) for v in values(x)]  # likely(): any value to Expr
        f = self.stage(name, one_or_tuple(blank))
        f[row.x, y] = one_or_tuple(values(row.x))
        f[-side.x, y] = one_or_tuple(values(0))
        f[self.w - 1 + side.x, y] = one_or_tuple(values(self.w - 1))
        self.filled[f.name()] = (row.x, side.x)
        return f

    def padded_input(self, radius: int) -> hl.Func:
        if self.schedule.sides != "fill":
            return self.stage("pad", self.src[self.cx(), y])
        return self.padded("pad", lambda i: [self.src[i, y]], radius)


def one_or_tuple(values: Sequence[hl.Expr]) -> hl.Expr:
    return values[0] if len(values) == 1 else tuple(values)


def add(terms: Iterable[hl.Expr]) -> hl.Expr:
    return reduce(lambda a, b: a + b, terms)


def sobel(g: Graph) -> hl.Expr:
    a, c = g.src, g.channels
    smooth = g.stage("v", hl.i16(a[x, y - 1]) + 2 * hl.i16(a[x, y]) + hl.i16(a[x, y + 1]))
    diff = g.stage("v", hl.i16(a[x, y + 1]) - hl.i16(a[x, y - 1]))
    gx = smooth[x + c, y] - smooth[x - c, y]
    gy = diff[x - c, y] + 2 * diff[x, y] + diff[x + c, y]
    square = hl.i32(gx) * hl.i32(gx) + hl.i32(gy) * hl.i32(gy)
    return hl.u8_sat(hl.i32(hl.sqrt(hl.f32(square))))


def separable_sum(g: Graph, taps: Sequence[int]) -> hl.Expr:
    r = len(taps) // 2

    def across(term: Callable[[int], hl.Expr]) -> hl.Expr:
        pairs = (k * (hl.u16(term(i - r)) + hl.u16(term(r - i))) for i, k in enumerate(taps[:r]))
        return add(pairs) + taps[r] * hl.u16(term(0))

    if g.schedule.form == "hv":
        a = g.padded_input(r)
        h = g.stage("h", across(lambda d: a[x + d, g.cy()]))
        return across(lambda d: h[x, y + d])
    if g.schedule.sides == "fill":
        v = g.padded("v", lambda i: [across(lambda d: g.src[i, g.cy(d)])], r)
    else:
        a = g.padded_input(r)
        v = g.stage("v", across(lambda d: a[x, g.cy(d)]))
    return across(lambda d: v[x + d, y])


def average3(g: Graph) -> hl.Expr:
    return hl.u8(separable_sum(g, (1, 1, 1)) / 9)


def gauss5(g: Graph) -> hl.Expr:
    return hl.u8((separable_sum(g, (1, 4, 6, 4, 1)) + 128) >> 8)


def unsharp(g: Graph) -> hl.Expr:
    return hl.u8_sat(2 * hl.i16(g.src[x, y]) - hl.i16(gauss5(g)))


def wallis(g: Graph) -> hl.Expr:
    table = g.stage("table", hl.log(hl.f32(x + 1)))

    def log(pixel: hl.Expr) -> hl.Expr:
        return table[hl.i32(pixel), 0] if g.schedule.form == "lut" else hl.log(hl.f32(pixel) + 1)

    f = g.padded("log", lambda i: [log(g.src[i, g.cy()])], 1)
    return f[x, y] - 0.25 * (f[x, y - 1] + f[x - 1, y] + f[x + 1, y] + f[x, y + 1])


def median3(g: Graph) -> hl.Expr:
    def least(a: hl.Expr, b: hl.Expr, c: hl.Expr) -> hl.Expr:
        return hl.min(hl.min(a, b), c)

    def most(a: hl.Expr, b: hl.Expr, c: hl.Expr) -> hl.Expr:
        return hl.max(hl.max(a, b), c)

    def middle(a: hl.Expr, b: hl.Expr, c: hl.Expr) -> hl.Expr:
        return hl.max(hl.min(a, b), hl.min(hl.max(a, b), c))

    a, near = g.padded_input(1), (-1, 0, 1)
    column = [a[x, g.cy(d)] for d in near]
    ranks = g.stage("sort", (least(*column), middle(*column), most(*column)))
    lo, mid, hi = ([ranks[x + d, y][k] for d in near] for k in range(3))
    return middle(most(*lo), middle(*mid), least(*hi))


def open5(g: Graph) -> hl.Expr:
    def window(op: Callable[[hl.Expr, hl.Expr], hl.Expr], f: hl.Func) -> hl.Expr:
        near = range(-2, 3)
        v = g.padded("v", lambda i: [reduce(op, [f[i, g.cy(d)] for d in near])], 2)
        return reduce(op, [v[x + d, y] for d in near])

    return window(hl.max, g.stage("eroded", window(hl.min, g.src)))


def harris(g: Graph) -> hl.Expr:
    a = g.padded_input(1)
    up, down = g.cy(-1), g.cy(1)
    gx = add(k * (a[x + 1, r] - a[x - 1, r]) for k, r in ((1, up), (2, y), (1, down)))
    gy = add(k * (a[x + d, down] - a[x + d, up]) for k, d in ((1, -1), (2, 0), (1, 1)))
    d = g.stage("grad", (gx, gy))[x, y]
    p = g.stage("prod", (d[0] * d[0], d[0] * d[1], d[1] * d[1]))
    near = (-1, 0, 1)
    v = g.padded("v", lambda i: [add(p[i, g.cy(j)][k] for j in near) for k in range(3)], 1)
    xx, xy, yy = (add(v[x + i, y][k] for i in near) for k in range(3))
    return xx * yy - xy * xy - hl.f32(0.04) * (xx + yy) * (xx + yy)


def box31(g: Graph) -> hl.Expr:
    n = g.schedule.strip

    def pixel(row: hl.Expr) -> hl.Expr:
        return hl.u16(g.src[x, hl.clamp(yo * n + row, 0, g.h - 1)])

    first, rest = hl.RDom([(-15, 31)]), hl.RDom([(1, n - 1)])
    scan = hl.Func("scan")  # running column sums, restarted in each strip
    scan[x, y, yo] = hl.undef(hl.UInt(16))
    scan[x, 0, yo] = hl.u16(0)
    scan[x, 0, yo] += pixel(first.x)
    scan[x, rest.x, yo] = scan[x, rest.x - 1, yo] + pixel(rest.x + 15) - pixel(rest.x - 16)
    g.stages.append(("scan", scan))
    g.scan_rows = (first.x, rest.x)
    v = g.padded("v", lambda i: [scan[i, y % n, y / n]], 15)
    h8 = g.stage("h8", add(v[x + d, y] for d in range(8)))  # still fits 16 bits
    total = add(hl.u32(h8[x + d, y]) for d in (-15, -7, 1)) + hl.u32(h8[x + 8, y] - v[x + 8, y])
    return hl.u8(hl.i32(hl.f32(hl.i32(total)) * hl.f32(1 / 961) + 0.5))


def histeq(g: Graph) -> hl.Expr:
    """`form` copies of the counts, so that equal neighbours do not stall."""
    n, ways = g.schedule.strip, int(g.schedule.form)
    part, hist, cdf, table = (hl.Func(s) for s in ("part", "hist", "cdf", "table"))
    hist[x] = 0
    if g.schedule.auto:  # Adams2019 aborts on the other form
        r = hl.RDom([(0, g.w), (0, g.h)])
        hist[hl.i32(g.src[r.x, r.y])] += 1
    else:
        part[x, y, yo] = 0  # for each strip
        r = hl.RDom([(0, ways), (0, g.w / ways), (0, n)])
        r.where(yo * n + r.z < g.h)
        row = hl.min(yo * n + r.z, g.h - 1)
        part[hl.i32(g.src[r.y * ways + r.x, row]), r.x, yo] += 1
        part.vectorize(x, 16).update(0).unroll(r.x).parallel(yo)
        s = hl.RDom([(0, ways), (0, (g.h + n - 1) / n)])
        hist[x] += part[x, s.x, s.y]
        hist.update(0).vectorize(x, 16)
        t = hl.RDom([(0, g.w % ways), (0, g.h)])
        hist[hl.i32(g.src[hl.max(g.w - 1 - t.x, 0), t.y])] += 1
        hist.update(1).unscheduled()
    b = hl.RDom([(1, 255)])
    cdf[x] = hist[x]
    cdf[b.x] += cdf[b.x - 1]
    k, size = hl.RDom([(0, 256)]), g.w * g.h
    first = hl.Func("first")
    first[x] = hl.minimum(hl.select(cdf[k.x] > 0, cdf[k.x], size))
    scale = 255 / hl.f32(hl.max(size - first[0], 1))
    level = hl.round(hl.f32(cdf[x] - first[0]) * scale)
    table[x] = hl.select(first[0] == size, hl.u8(x), hl.u8(hl.clamp(level, 0, 255)))
    g.stages += [("table", f) for f in (part, hist, cdf, first, table)]
    return table[hl.i32(g.src[x, y])]


def jacobi(g: Graph) -> hl.Expr:
    """`form` sweeps fused into one pipeline; the caller repeats it."""

    def sweep(f: hl.Func, i: hl.Expr, left: hl.Expr, right: hl.Expr) -> hl.Expr:
        return 0.25 * ((f[i, g.cy(-1)] + f[i, g.cy(1)]) + (f[left, y] + f[right, y]))

    if g.schedule.sides != "fill":
        f = g.src
        for _ in range(int(g.schedule.form) - 1):
            f = g.stage("sweep", sweep(f, x, g.cx(-1), g.cx(1)))
        return sweep(f, x, g.cx(-1), g.cx(1))

    def swept(f: hl.Func) -> hl.Func:
        return g.padded("sweep", lambda i: [sweep(f, i, i - 1, i + 1)], 1)

    f = g.padded("sweep", lambda i: [g.src[i, y]], 1)
    for _ in range(int(g.schedule.form) - 1):
        f = swept(f)
    return sweep(f, x, x - 1, x + 1)


ALGORITHMS: Mapping[str, Callable[[Graph], hl.Expr]] = {
    "sobel": sobel,
    "average3": average3,
    "gauss5": gauss5,
    "unsharp": unsharp,
    "wallis": wallis,
    "median3": median3,
    "open5": open5,
    "harris": harris,
    "box31": box31,
    "histeq": histeq,
    "jacobi": jacobi,
    "sobel-rgb": sobel,
}
