"""Fields on meshes as pixels, for `dslgen draw`. Nothing here needs gdb."""

from __future__ import annotations

import colorsys
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

# The field's value at each pixel, from the top row down; None where there is no cell.
Grid = Sequence[Sequence[float | None]]

# x, y and the field's value there.
Point = tuple[float, float, float]

BACKGROUND = bytes((255, 255, 255))
NAN_COLOUR = bytes((255, 0, 255))
TALLEST = 4  # times the width

# As in packs/mesh/colours.pack.
MAP_TERMS = (
    (0.232, 0.114, -1.243, 0.293, 4.126, -2.541),
    (0.053, 1.279, -1.26, 2.246, -1.746, 0.338),
    (0.321, 1.112, -1.93, 3.126, -3.379, 1.039),
)


# Colours


@dataclass
class Colours:
    """Red, green and blue for each number from 0 to 1, and the names of the two ends."""

    at: Callable[[float], Sequence[float]]
    low: str
    high: str


def mapped(t: float) -> list[float]:
    return [sum(term * t**power for power, term in enumerate(terms)) for terms in MAP_TERMS]


COLOURS = {
    "map": Colours(mapped, "violet", "yellow"),
    "hsv": Colours(lambda t: colorsys.hsv_to_rgb((1 - t) * 2 / 3, 1, 1), "blue", "red"),
}


def painted(grid: Grid, colours: Colours, low: float, high: float) -> bytearray:
    steps = 4095
    palette = [bytes(round(255 * x) for x in colours.at(k / steps)) for k in range(steps + 1)]

    def colour(x: float | None) -> bytes:
        if x is None or math.isnan(x):
            return BACKGROUND if x is None else NAN_COLOUR
        if not low < x < high:
            return palette[0 if x <= low else steps]
        return palette[round((x / 2 - low / 2) / (high / 2 - low / 2 or 1) * steps)]

    return bytearray(b"".join(colour(x) for row in grid for x in row))


# Uniform meshes


def of_uniform_mesh(rows: Sequence[Sequence[float]], width: int | None) -> Grid:
    def nearest(count: int, pixels: int) -> list[int]:
        return [(2 * pixel + 1) * count // (2 * pixels) for pixel in range(pixels)]

    across = len(rows[0])
    height = max(1, round(len(rows) * width / across)) if width else len(rows)
    columns = nearest(across, width or across)
    return [[rows[-1 - i][j] for j in columns] for i in nearest(len(rows), height)]


# Unstructured meshes


@dataclass
class Mesh:
    positions: Sequence[Sequence[float]]
    cells: Sequence[Sequence[int]]  # in a mixed mesh, a triangle's last corner is -1


def section(corners: Sequence[Sequence[float]], values: Sequence[float], z: float) -> list[Point]:
    """Where a tetrahedron's edges cross a level."""
    points = []
    for (p, u), (q, v) in itertools.combinations(zip(corners, values, strict=True), 2):
        if (p[2] < z) != (q[2] < z):
            t = (z - p[2]) / (q[2] - p[2])
            value = u if u == v else u + t * (v - u)
            points.append((p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1]), value))
    return points


def triangles(mesh: Mesh, field: Sequence[float]) -> Iterator[Sequence[Point]]:
    """A cell that is not valid is left out, since the kernel may not have checked it yet."""
    is_on_cells = len(field) == len(mesh.cells)
    depths = [place[2] for place in mesh.positions if len(place) > 2]
    middle = (min(depths) + max(depths)) / 2 if depths else None
    for number, cell in enumerate(mesh.cells):
        vertices = cell[:3] if cell[-1] == -1 else cell
        if not all(0 <= vertex < len(mesh.positions) for vertex in vertices):
            continue
        corners = [mesh.positions[vertex] for vertex in vertices]
        values = [field[number if is_on_cells else vertex] for vertex in vertices]
        if middle is not None:
            yield from itertools.combinations(section(corners, values, middle), 3)
            continue
        points = [(p[0], p[1], value) for p, value in zip(corners, values, strict=True)]
        yield from ((points[0], *pair) for pair in itertools.pairwise(points[1:]))


def fill(grid: list[list[float | None]], triangle: Sequence[Point]) -> None:
    """Pixel (i, j) is at y = i and x = j."""
    (ax, ay, u), (bx, by, v), (cx, cy, w) = triangle
    area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
    if area == 0 or not math.isfinite(area):
        return

    def covered(ends: Sequence[float], count: int) -> range:
        return range(max(0, math.ceil(min(ends))), min(count, math.floor(max(ends)) + 1))

    for y in covered((ay, by, cy), len(grid)):
        for x in covered((ax, bx, cx), len(grid[0])):
            s = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
            t = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
            if min(s, t, 1 - s - t) >= -1e-9:
                grid[y][x] = u if u == v == w else u + s * (v - u) + t * (w - u)


def of_unstructured_mesh(mesh: Mesh, field: Sequence[float], width: int) -> Grid:
    xs, ys = ([p[k] for p in mesh.positions if math.isfinite(p[k])] or [0.0] for k in (0, 1))
    left, top = min(xs), max(ys)
    pixel = max((max(xs) - left) / width, (top - min(ys)) / (TALLEST * width)) or 1.0
    height = max(1, round((top - min(ys)) / pixel)) if math.isfinite(pixel) else 1
    grid: list[list[float | None]] = [[None] * width for _ in range(height)]
    for triangle in triangles(mesh, field):
        fill(grid, [((x - left) / pixel - 0.5, (top - y) / pixel - 0.5, u) for x, y, u in triangle])
    return grid
