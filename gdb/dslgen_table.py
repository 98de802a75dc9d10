"""The table of named values in a kernel's frame, and windows on their elements."""

from __future__ import annotations

import contextlib
import difflib
import enum
import itertools
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import gdb

Number = int | float

MOST_CHANNELS = 4

# The letter for `struct`, and the C type, of each type of element.
TYPES = {
    "bool": ("B", "unsigned char"),
    "u8": ("B", "unsigned char"),
    "i8": ("b", "signed char"),
    "u16": ("H", "unsigned short"),
    "i16": ("h", "short"),
    "u32": ("I", "unsigned int"),
    "i32": ("i", "int"),
    "i64": ("q", "long long"),
    "f32": ("f", "float"),
    "f64": ("d", "double"),
}


class State(enum.Enum):
    """As dslgen_state."""

    AWAITED = 0
    BEGUN = 1
    COMPUTED = 2

    def __str__(self) -> str:
        return ("not yet computed", "being computed", "computed")[self.value]


@dataclass
class Named:
    """One of the spec's values."""

    name: str
    type: str
    line: int
    state: State
    rank: int
    number: gdb.Value
    address: int | None  # None for a single number, or for an array that has no memory yet
    extents: list[int]
    strides: list[int]

    def describe(self) -> str:
        if not self.rank:
            return self.type
        extents = map(str, self.extents) if self.address is not None else "?" * self.rank
        return f"{self.type} ({' '.join(extents)})"


def text_at(pointer: gdb.Value) -> str:
    return pointer.string("utf-8", "replace")


def read_named(entry: gdb.Value, name: str) -> Named:
    kind, rank = text_at(entry["type"]), int(entry["rank"])
    is_placed = bool(int(entry["is_placed"]))
    axes = range(rank if is_placed else 0)
    return Named(
        name=name,
        type=kind,
        line=int(entry["line"]),
        state=State(int(entry["state"])),
        rank=rank,
        number=entry["number"][kind if kind in ("f32", "f64") else "i64"],
        address=int(entry["data"]) if is_placed else None,
        extents=[max(int(entry["extents"][axis]), 0) for axis in axes],
        strides=[int(entry["strides"][axis]) for axis in axes],
    )


def read_table(table: gdb.Value) -> dict[str, Named]:
    """A function that is called twice names two values alike, so the second is NAME#2."""
    values: dict[str, Named] = {}
    for slot in range(int(table["count"])):
        entry = table["values"][slot]
        written = text_at(entry["name"])
        numbered = (f"{written}#{nth}" for nth in itertools.count(2))
        name = next(name for name in itertools.chain([written], numbered) if name not in values)
        values[name] = read_named(entry, name)
    return values


def frames_from(frame: gdb.Frame | None) -> Iterator[gdb.Frame]:
    """This one and those that called it."""
    while frame is not None:
        yield frame
        try:
            frame = frame.older()
        except gdb.error:
            return


def tables_from(first: gdb.Frame) -> list[gdb.Value]:
    tables = []
    for frame in frames_from(first):
        with contextlib.suppress(ValueError, RuntimeError):  # it has none, or no debugging data
            table = frame.read_var("dslgen_call")
            if table.address is not None and int(table["self"]) == int(table.address):
                tables.append(table)
    return tables


def pointers_in_hand() -> set[int]:
    """Those that the selected thread's functions have been given."""
    pointers = set()
    for frame in frames_from(gdb.newest_frame()):
        with contextlib.suppress(RuntimeError):  # it has no debugging data
            block: gdb.Block | None = frame.block()
            while block is not None and block.function is None:
                block = block.superblock
            for symbol in block or ():
                value = symbol.value(frame) if symbol.is_argument else gdb.Value(0)
                if value.type.code == gdb.TYPE_CODE_PTR and not value.is_optimized_out:
                    pointers.add(int(value))
    return pointers


def tables_of_threads() -> dict[int, gdb.Value]:
    """By thread number."""
    selected_thread, selected_frame = gdb.selected_thread(), gdb.selected_frame()
    tables = {}
    try:
        for thread in gdb.selected_inferior().threads():
            if thread.is_stopped():
                thread.switch()
                if found := tables_from(gdb.newest_frame()):
                    tables[thread.num] = found[0]
    finally:
        selected_thread.switch()
        selected_frame.select()
    return tables


def find_table() -> gdb.Value:
    """That of the call which the selected thread is making, or is doing a job for."""
    if gdb.selected_thread() is None:
        raise gdb.GdbError("The program is not running.")
    own = tables_from(gdb.selected_frame()) or tables_from(gdb.newest_frame())
    if own:
        return own[0]
    tables = tables_of_threads()
    if not tables:
        raise gdb.GdbError(
            "No thread is among the statements of a kernel. Stop on a line of a spec that was "
            "generated with Debug and compiled with -g."
        )
    # A job works on the arrays of its own call, though calls may share their inputs.
    pointers = pointers_in_hand() if len(tables) > 1 else set()
    matches = {
        thread: sum(value.address in pointers for value in read_table(table).values())
        for thread, table in tables.items()
    }
    best = [thread for thread, count in matches.items() if count == max(matches.values())]
    if len(best) == 1:
        return tables[best[0]]
    threads = ", ".join(map(str, sorted(tables)))
    raise gdb.GdbError(f"Several kernels are running; select one of the threads {threads}.")


def find_named(name: str) -> Named:
    values = read_table(find_table())
    if name in values:
        return values[name]
    close = difflib.get_close_matches(name, values, 1)
    hint = f"did you mean {close[0]}?" if close else "`dslgen list` shows those that there are."
    raise gdb.GdbError(f"There is no value called {name}; {hint}")


def find_computed(name: str) -> Named:
    value = find_named(name)
    if value.state is State.AWAITED:
        place = f"; line {value.line} does that" if value.line else ""
        raise gdb.GdbError(f"{name} is not yet computed{place}.")
    if value.state is State.BEGUN:
        gdb.write(f"{name} is being computed, so some elements are not yet set.\n")
    return value


# Windows


@dataclass
class Window:
    """Part of an array. It keeps the axes that were given a range, or nothing."""

    spans: list[range]
    is_kept: list[bool]

    def kept(self) -> list[range]:
        return list(itertools.compress(self.spans, self.is_kept))

    def __str__(self) -> str:
        parts = [
            f"{span.start}:{span.stop}" if is_kept else str(span.start)
            for span, is_kept in zip(self.spans, self.is_kept, strict=True)
        ]
        return f"[{', '.join(parts)}]" if parts else ""


def as_index(value: gdb.Value, written: str) -> int:
    if value.type.strip_typedefs().code not in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR):
        raise gdb.GdbError(f"The index {written} is not an integer.")
    return int(value)


def evaluate_index(expression: str) -> int:
    try:
        return as_index(gdb.parse_and_eval(expression), expression)
    except gdb.error as error:
        raise gdb.GdbError(f"Cannot work out the index {expression}: {error}") from error


def check_span(value: Named, axis: int, span: range) -> range:
    if not 0 <= span.start < span.stop <= value.extents[axis]:
        written = span.start if span.stop == span.start + 1 else f"{span.start}:{span.stop}"
        fault = "is outside" if span.start < span.stop else "is empty, on"
        raise gdb.GdbError(
            f"{written} {fault} axis {axis} of {value.name}, which runs from 0 to "
            f"{value.extents[axis] - 1}."
        )
    return span


def check_indexable(value: Named, count: int) -> None:
    if count > value.rank:
        raise gdb.GdbError(f"{value.name} is {value.describe()}, so that is too many indices.")
    if 0 in value.extents:
        raise gdb.GdbError(f"{value.name} is {value.describe()}, so it has no elements.")


def read_window(value: Named, words: Sequence[str]) -> Window:
    """Each word is INDEX or FIRST:END, of which either end may be left out."""
    check_indexable(value, len(words))
    window = Window([range(extent) for extent in value.extents], [True] * value.rank)
    for axis, word in enumerate(words):
        first, colon, end = word.partition(":")
        start = evaluate_index(first) if first else 0
        stop = start + 1 if not colon else evaluate_index(end) if end else value.extents[axis]
        window.spans[axis] = check_span(value, axis, range(start, stop))
        window.is_kept[axis] = bool(colon)
    return window


def offsets(spans: Sequence[range], strides: Sequence[int]) -> list[int]:
    found = [0]
    for span, stride in zip(spans, strides, strict=True):
        found = [offset + index * stride for offset in found for index in span]
    return found


def first_dense_axis(value: Named) -> int:
    """From this axis on there is no padding, which may not be there to read. It is the first axis
    only if there is no other, so that a column does not cost a read of the whole array."""
    axis, dense = value.rank, 1
    while axis > min(1, value.rank - 1) and axis > 0 and value.strides[axis - 1] == dense:
        axis -= 1
        dense *= value.extents[axis]
    return axis


def read_elements(value: Named, window: Window) -> list[Number]:
    """With the last axis fastest."""
    if value.address is None:
        return [float(value.number) if value.type in ("f32", "f64") else int(value.number)]
    order = ">" if "big" in gdb.execute("show endian", to_string=True) else "<"
    letter = TYPES[value.type][0]
    size = struct.calcsize(order + letter)
    axis = first_dense_axis(value)
    inner = offsets(window.spans[axis:], value.strides[axis:])
    run = struct.Struct(f"{order}{inner[-1] - inner[0] + 1}{letter}")
    elements: list[Number] = []
    for outer in offsets(window.spans[:axis], value.strides[:axis]):
        address = value.address + (outer + inner[0]) * size
        read = run.unpack(gdb.selected_inferior().read_memory(address, run.size))
        elements += read if len(read) == len(inner) else (read[at - inner[0]] for at in inner)
    return elements
