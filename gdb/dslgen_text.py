"""A window as text."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Callable, Sequence
from typing import TypeVar

from dslgen_table import MOST_CHANNELS, Named, Number, Window, read_elements

Item = TypeVar("Item")


def spell(number: Number, kind: str) -> str:
    """A float gets the fewest digits that tell it from its neighbours."""
    if kind == "f32" and math.isfinite(number):
        for digits in range(1, 10):
            shorter = float(f"{number:.{digits}g}")
            if abs(shorter) < 3.4028235677973366e38 and (
                struct.pack("f", shorter) == struct.pack("f", number)
            ):
                return repr(shorter)
    return repr(number)


def chunks(items: Sequence[Item], length: int) -> list[Sequence[Item]]:
    return [items[at : at + length] for at in range(0, len(items), length)]


def columns(rows: Sequence[Sequence[str]], justify: Callable[[str, int], str]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(justify, row, widths)).rstrip() + "\n" for row in rows)


def grids(cells: Sequence[str], spans: Sequence[range]) -> str:
    """A table for each index of the axes before the last two."""
    if len(spans) == 1:
        return columns([list(map(str, spans[0])), cells], str.rjust)
    *outer, down, across = spans
    text = ""
    planes = chunks(cells, len(down) * len(across))
    for place, plane in zip(itertools.product(*outer), planes, strict=True):
        text += f"At {', '.join(map(str, place))}:\n" if place else ""
        rows = zip(down, chunks(plane, len(across)), strict=True)
        text += columns(
            [["", *map(str, across)], *([str(index), *row] for index, row in rows)], str.rjust
        )
    return text


def window_as_text(value: Named, window: Window) -> str:
    cells = [spell(element, value.type) for element in read_elements(value, window)]
    spans = window.kept()
    if not spans:
        return f"{value.name}{window} = {cells[0]}\n"
    if len(spans) > 2 and window.is_kept[-1] and value.extents[-1] <= MOST_CHANNELS:
        cells = [",".join(pixel) for pixel in chunks(cells, len(spans.pop()))]
    return f"{value.name}{window} of {value.describe()}\n{grids(cells, spans)}"
