"""Convection on triangles against hand-written C, and heat on a uniform mesh against a template."""

import math
from functools import partial

import numpy as np
from scipy.spatial import Delaunay

from ..common import BENCH, Array
from ..data.race import SPECS, Race, Run, cached, require_close
from .kernels import Kernel, Library, Prepared, Workload, by_hand, timed

CELLS, STEPS = 1_000_000, 41
OWN_SPECS = BENCH / "specs" / "graphs"


def triangles(share: float, shuffled: bool) -> tuple[Array, Array]:
    """The positions and the corners of a Delaunay mesh of the unit square. Each vertex lies at
    random in its own part of a grid, so that valences vary but no cell is a sliver."""
    side = max(round(math.sqrt(CELLS * share / 2)), 4)
    random = np.random.default_rng(0)
    grid = np.indices((side + 1, side + 1)).reshape(2, -1).T
    is_free = (grid > 0) & (grid < side)
    positions = (grid + is_free * random.uniform(-0.4, 0.4, grid.shape)) / side
    corners = cached(f"triangles-{side}", lambda: Delaunay(positions).simplices)
    if shuffled:
        order = random.permutation(len(positions))
        positions, corners = positions[order], np.argsort(order)[random.permutation(corners)]
    return np.ascontiguousarray(positions), np.ascontiguousarray(corners, np.int32)


def convection_by_hand(
    library: Library, mesh: dict[str, object], cells: int, renumbers: bool
) -> tuple[Run, float]:
    widths = {"normals": 6, "areas": 1, "start": 1, "phi": 1, "room": 6}
    arrays = {name: np.zeros(width * cells) for name, width in widths.items()}
    indices = {"order": np.zeros(cells, np.int32), "neighbours": np.zeros(3 * cells, np.int32)}
    given = {**mesh, **arrays, **indices, "renumbers": renumbers}

    def run(steps: int) -> Array:
        library.call("convect", {**given, "steps": steps})
        return arrays["phi"]

    return run, timed(lambda: library.call("prepare_cells", given))[1]


def convection(kernel: Kernel, threads: int, share: float, shuffled: bool = False) -> Prepared:
    positions, corners = triangles(share, shuffled)
    cells, wind = len(corners), np.array([1, 0.5])
    mesh = {"m_positions": positions, "m_corners": corners, "nv": len(positions), "nc": cells}
    phi = np.zeros(cells)
    strides = {"m_positions_stride": 2, "m_corners_stride": 3}
    kernel.prepare(threads, **mesh, **strides, wind=wind, steps=1, phi=phi, time=np.zeros(1))

    def ours(steps: int) -> Array:
        kernel.call(steps=steps)
        return phi

    library, given = by_hand("convection", "convect"), {**mesh, "wind": wind, "threads": threads}
    peers = {
        name: convection_by_hand(library, given, cells, renumbers)
        for name, renumbers in (("as numbered", False), ("renumbered", True))
    }
    variants = {name: run for name, (run, _) in peers.items()}
    check = partial(require_close, "the cloud", share=1e-10)
    race = Race(f"{cells:,} cells", ours, variants, check, STEPS)
    return race, {name: seconds for name, (_, seconds) in peers.items()}


def heat(kernel: Kernel, threads: int, share: float) -> Prepared:
    side = max(round(1024 * math.sqrt(share)), 16)
    start = np.random.default_rng(0).random((side, side), np.float32)

    def heating(own: Kernel) -> Run:
        result = np.zeros_like(start)
        strides = {"start_stride": side, "temperature_stride": side}
        own.prepare(threads, start=start, steps=100, temperature=result, m=side, n=side, **strides)

        def run(_: int) -> Array:
            own.call()
            return result

        return run

    template = Kernel(kernel.command, OWN_SPECS / "heat-template.ins", kernel.folder)
    check = partial(require_close, "the temperature", share=1e-5)
    return Race(f"{side}x{side}", heating(kernel), {"template": heating(template)}, check), {}


CONVECTION = SPECS / "mesh" / "convection.ins"
WORKLOADS = (
    Workload("convection", "C", CONVECTION, convection),
    Workload("convection-shuffled", "C", CONVECTION, partial(convection, shuffled=True)),
    Workload("heat", "dslgen's template", OWN_SPECS / "heat-cells.ins", heat),
)
