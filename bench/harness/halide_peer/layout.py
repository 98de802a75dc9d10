"""How a pipeline sees pictures: as two axes, with the channels spread along x."""

import ctypes
from typing import NamedTuple

from ..common import Array, Size
from .schedules import Schedule

# How many columns to each side a pixel of the result depends on, where the sides can be split off.
REACH = {
    "average3": 1,
    "gauss5": 2,
    "unsharp": 2,
    "wallis": 1,
    "median3": 1,
    "open5": 4,
    "harris": 2,
}


class Window(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def channels(name: str) -> int:
    return 3 if name == "sobel-rgb" else 1


def windows(name: str, schedule: Schedule, size: Size) -> list[Window]:
    """The input, and then each output: the interior, and any sides or Sobel's four zero edges."""
    c = channels(name)
    w, h = size.width * c, size.height
    whole = Window(0, 0, w, h)
    if schedule.sides == "split":
        r = int(schedule.form) if name == "jacobi" else REACH[name]
        return [whole, Window(r, 0, w - 2 * r, h), Window(0, 0, r, h), Window(w - r, 0, r, h)]
    if not name.startswith("sobel"):
        return [whole, whole]
    edges = [(0, 0, w, 1), (0, h - 1, w, 1), (0, 0, c, h), (w - c, 0, c, h)]
    return [whole, Window(c, 1, w - 2 * c, h - 2), *(Window(*edge) for edge in edges)]


class Buffer(ctypes.Structure):
    """The layout of halide_buffer_t."""

    _fields_ = (
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type_code", ctypes.c_uint8),
        ("type_bits", ctypes.c_uint8),
        ("type_lanes", ctypes.c_uint16),
        ("dimensions", ctypes.c_int32),
        ("dim", ctypes.POINTER(ctypes.c_int32)),
        ("padding", ctypes.c_void_p),
    )


def describe(array: Array, window: Window) -> Buffer:
    left, top, width, height = window
    flat = array.reshape(len(array), -1)
    axes = (ctypes.c_int32 * 8)(left, width, 1, 0, top, height, flat.shape[1], 0)
    code = 2 if array.dtype.kind == "f" else 1
    buffer = Buffer(0, None, flat[top:, left:].ctypes.data, 0, code, 8 * array.itemsize, 1, 2, axes)
    buffer.memory = array
    return buffer
