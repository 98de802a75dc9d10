"""A window, or a field on a mesh, as a PNG."""

from __future__ import annotations

import itertools
import math
import re
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import dslgen_fields as fields
from dslgen_table import (
    MOST_CHANNELS,
    Named,
    Number,
    Window,
    find_table,
    read_elements,
    read_table,
    read_window,
)
from dslgen_text import chunks, spell

import gdb

MESH_WIDTH = 640  # of an unstructured mesh's picture, in pixels
NAN_COLOUR = (255, 0, 255, 255)


@dataclass
class Picture:
    """Rows of bytes. The channels are grey, grey and alpha, RGB, or RGBA."""

    height: int
    width: int
    channels: int
    samples: bytearray

    def as_png(self) -> bytes:
        def chunk(kind: bytes, body: bytes) -> bytes:
            checked = kind + body
            return struct.pack(">I", len(body)) + checked + struct.pack(">I", zlib.crc32(checked))

        colour_type = (0, 4, 2, 6)[self.channels - 1]
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, colour_type, 0, 0, 0)
        length = self.width * self.channels
        starts = range(0, len(self.samples), length)
        rows = b"".join(b"\0" + self.samples[start : start + length] for start in starts)
        parts = ((b"IHDR", header), (b"IDAT", zlib.compress(rows)), (b"IEND", b""))
        return b"\x89PNG\r\n\x1a\n" + b"".join(itertools.starmap(chunk, parts))

    def paint(self, pixels: Sequence[int], colour: Sequence[int]) -> None:
        """A grey picture becomes a coloured one first."""
        if self.channels < 3:
            sources = (0, 0, 0, 1)[: self.channels + 2]
            coloured = bytearray(self.height * self.width * len(sources))
            for channel, source in enumerate(sources):
                coloured[channel :: len(sources)] = self.samples[source :: self.channels]
            self.samples, self.channels = coloured, len(sources)
        for pixel in pixels:
            at = pixel * self.channels
            self.samples[at : at + self.channels] = colour[: self.channels]


def picture_shape(value: Named, window: Window) -> tuple[int, int, int]:
    lengths = [len(span) for span in window.kept()]
    if len(lengths) == 3 and lengths[2] <= MOST_CHANNELS:
        return lengths[0], lengths[1], lengths[2]
    if len(lengths) > 2:
        indices = " ".join("0" * (value.rank - 2))
        raise gdb.GdbError(
            f"{value.name} is {value.describe()}, which is no picture. Choose a slice, as in "
            f"`dslgen render {value.name} FILE {indices}`."
        )
    height, width = [1, 1, *lengths][-2:]
    return height, width, 1


def natural_range(kind: str, elements: Sequence[Number]) -> tuple[Number, Number]:
    """What becomes black and white. A mask that is all ones is white."""
    if kind == "u8":
        return 0, 255
    finite = [element for element in elements if math.isfinite(element)]
    low, high = min(finite, default=0), max(finite, default=0)
    return (0, 1) if low == high and low in (0, 1) else (low, high)


def scaled(elements: Sequence[Number], low: Number, high: Number) -> bytearray:
    halve = 0.5 if math.isinf(high - low) else 1
    start, span = low * halve, high * halve - low * halve
    return bytearray(
        0 if not x > low else 255 if x >= high else int((x * halve - start) / span * 255 + 0.5)
        for x in elements
    )


def render(value: Named, window: Window, ends: tuple[Number, Number] | None) -> tuple[Picture, str]:
    """The picture, and what its colours mean."""
    height, width, channels = picture_shape(value, window)
    elements = read_elements(value, window)
    low, high = ends or natural_range(value.type, elements)
    picture = Picture(height, width, channels, scaled(elements, low, high))
    key = f"{spell(low, value.type)} is black"
    if high > low:
        key += f" and {spell(high, value.type)} is white"
    nans = [at // channels for at, element in enumerate(elements) if math.isnan(element)]
    if nans:
        picture.paint(nans, NAN_COLOUR)
        key += f"; NaN is magenta ({len(nans)} of {len(elements)} elements)"
    return picture, key


# Fields


def whole(value: Named) -> list[Number]:
    return read_elements(value, read_window(value, []))


def mesh_under(value: Named, window: Window, name: str | None) -> fields.Mesh | None:
    """The unstructured mesh that has a cell or a vertex for each element, if there is one."""
    table = read_table(find_table())
    meshes = [key.removesuffix(".corners") for key in table if key.endswith(".corners")]
    meshes = [mesh for mesh in meshes if f"{mesh}.positions" in table]
    if name is not None and name not in meshes:
        raise gdb.GdbError(f"There is no mesh called {name} whose positions the kernel reads.")
    lengths = [len(span) for span in window.kept()]
    for mesh in [name] if name else meshes:
        positions, corners = table[f"{mesh}.positions"], table[f"{mesh}.corners"]
        if lengths[:1] not in (corners.extents[:1], positions.extents[:1]):
            continue
        if not name and lengths[-1] > lengths[0]:  # too wide to be vectors
            continue
        if len(lengths) > 1:
            raise gdb.GdbError(
                f"{value.name} is {value.describe()}, so it has several numbers for each element "
                f"of {mesh}. Choose one, as in `dslgen draw {value.name} FILE : 0`."
            )
        return fields.Mesh(
            positions=chunks([float(x) for x in whole(positions)], positions.extents[1]),
            cells=chunks([int(x) for x in whole(corners)], corners.extents[1]),
        )
    if name:
        raise gdb.GdbError(f"{value.name}{window} is no field on the cells or vertices of {name}.")
    return None


def field_as_grid(value: Named, window: Window, options: dict[str, str]) -> fields.Grid:
    mesh = mesh_under(value, window, options.get("--on"))
    lengths = [len(span) for span in window.kept()]
    if mesh is None and len(lengths) > 2:
        raise gdb.GdbError(
            f"{value.name} is {value.describe()}, which is not flat. Choose a slice, as in "
            f"`dslgen draw {value.name} FILE {' '.join('0' * (value.rank - 2))}`."
        )
    if not re.fullmatch(r"[1-9][0-9]{0,3}", options.get("--width", "1")):
        raise gdb.GdbError("--width needs a number of pixels, from 1 to 9999.")
    width = int(options["--width"]) if "--width" in options else None
    numbers = [float(x) for x in read_elements(value, window)]
    if mesh is None:
        return fields.of_uniform_mesh(chunks(numbers, [1, *lengths][-1]), width)
    return fields.of_unstructured_mesh(mesh, numbers, width or MESH_WIDTH)


def draw(
    value: Named, window: Window, ends: tuple[Number, Number] | None, options: dict[str, str]
) -> tuple[Picture, str]:
    """The picture, and what its colours mean."""
    colours = fields.COLOURS.get(options.get("--colours", "map"))
    if colours is None:
        raise gdb.GdbError(f"--colours needs one of {', '.join(fields.COLOURS)}.")
    grid = field_as_grid(value, window, options)
    elements = read_elements(value, window)
    finite = [x for x in elements if math.isfinite(x)]
    low, high = ends or (min(finite, default=0), max(finite, default=0))
    key = f"{spell(low, value.type)} is {colours.low}"
    if high > low:
        key += f" and {spell(high, value.type)} is {colours.high}"
    if nans := sum(map(math.isnan, elements)):
        key += f"; NaN is magenta ({nans} of {len(elements)} elements)"
    return Picture(len(grid), len(grid[0]), 3, fields.painted(grid, colours, low, high)), key
