"""gdb commands that show a kernel's values by their names in the spec.

    gdb -x "$(dslgen --gdb-script)" PROGRAM

The kernel must be generated for a platform with Debug, and compiled with -g. It then keeps a table
in its frame, which packs/targets/debugger.pack lays out. This only reads memory, so it works on a
core file too.
"""

from __future__ import annotations

import contextlib
import difflib
import enum
import itertools
import math
import os
import re
import struct
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import gdb

# gdb runs this as a script, so its folder is not yet among those that modules come from.
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
sys.dont_write_bytecode, was_quiet = True, sys.dont_write_bytecode
import dslgen_fields as fields  # noqa: E402

sys.dont_write_bytecode = was_quiet

Number = int | float
Item = TypeVar("Item")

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

SHOWN_OF_AXIS = 10  # where `print` is given no index for it
MOST_CHANNELS = 4
MESH_WIDTH = 640  # of an unstructured mesh's picture, in pixels
NAN_COLOUR = (255, 0, 255, 255)


# The table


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


# Text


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


# Pictures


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


# Commands


def split_words(line: str) -> list[str]:
    """The first may be in parentheses, as (next u) is, and any may be in double quotes."""
    words = re.findall(r'^\([^()]*\)|"(?:[^"\\]|\\.)*"|\S+', line.strip())
    is_quoted = re.compile(r'".*"').fullmatch
    return [re.sub(r"\\(.)", r"\1", word[1:-1]) if is_quoted(word) else word for word in words]


def take_range(words: list[str]) -> tuple[float, float] | None:
    if "--range" not in words:
        return None
    at = words.index("--range")
    try:
        low, high = map(float, words[at + 1 : at + 3])
    except ValueError:
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise gdb.GdbError("--range needs two numbers, the lower first.")
    del words[at : at + 3]
    return low, high


def take_options(words: list[str], names: Sequence[str]) -> dict[str, str]:
    options = {}
    for name in names:
        if name in words[:-1]:
            at = words.index(name)
            options[name] = words[at + 1]
            del words[at : at + 2]
    for word in words:
        if word.startswith("--"):
            raise gdb.GdbError(f"{word} needs a value." if word in names else f"No option {word}.")
    return options


class Subcommand(gdb.Command):
    def __init__(self, name: str) -> None:
        super().__init__(f"dslgen {name}", gdb.COMMAND_DATA)

    def run(self, words: list[str]) -> None:
        raise NotImplementedError

    def fail_with_usage(self) -> None:
        raise gdb.GdbError(next(x for x in (self.__doc__ or "").splitlines() if "Usage:" in x))

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        try:
            self.run(split_words(argument))
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from error

    def complete(self, text: str, word: str | None) -> list[str]:
        """gdb takes `word` to start after the last hyphen, but a name may hold some."""
        try:
            names = read_table(find_table())
        except (gdb.error, gdb.GdbError):
            return []
        start = len(text) - len(word or "")
        return [name[start:] for name in names if name.startswith(text)]


class List(Subcommand):
    __doc__ = (
        "List the kernel's values by their names in the spec.\n"
        "Usage: dslgen list\n"
        "The type is that in which the elements are stored."
    )

    def run(self, words: list[str]) -> None:
        if words:
            self.fail_with_usage()
        table = find_table()
        rows = [["Name", "Type", "Line", "State"]]
        for value in read_table(table).values():
            state = str(value.state)
            if not value.rank and value.state is State.COMPUTED:
                state = f"= {spell(read_elements(value, Window([], []))[0], value.type)}"
            rows.append([value.name, value.describe(), str(value.line or ""), state])
        gdb.write(f"In the kernel {text_at(table['kernel'])}:\n{columns(rows, str.ljust)}")


class Print(Subcommand):
    __doc__ = (
        "Print a value of the spec, an element of it, or a window.\n"
        "Usage: dslgen print NAME [INDEX | FIRST:END]...\n"
        "Indices are expressions with no spaces, as in `dslgen print a i-1:i+2 j`. END is left\n"
        f"out of its range. An axis with no index shows its first {SHOWN_OF_AXIS}, and `:` all."
    )

    def run(self, words: list[str]) -> None:
        if not words:
            self.fail_with_usage()
        value = find_computed(words[0])
        window = read_window(value, words[1:])
        for axis in range(len(words) - 1, value.rank):
            window.spans[axis] = window.spans[axis][:SHOWN_OF_AXIS]
        gdb.write(window_as_text(value, window))


class Render(Subcommand):
    __doc__ = (
        "Write an array of the spec, or a window or a slice of one, as a PNG.\n"
        "Usage: dslgen render NAME FILE [INDEX | FIRST:END]... [--range LOW HIGH]\n"
        "A third axis of up to four elements gives the channels. Bytes are taken as they are, and\n"
        "other types are scaled from their least to their greatest. NaN is magenta."
    )

    options: Sequence[str] = ()

    def picture(
        self, value: Named, window: Window, ends: tuple[float, float] | None, given: dict[str, str]
    ) -> tuple[Picture, str]:
        return render(value, window, ends)

    def run(self, words: list[str]) -> None:
        ends = take_range(words)
        options = take_options(words, self.options)
        if len(words) < 2:
            self.fail_with_usage()
        name, path, *indices = words
        if not path.lower().endswith(".png"):
            raise gdb.GdbError(f"The file comes after the name and ends in .png; {path} does not.")
        value = find_computed(name)
        window = read_window(value, indices)
        picture, key = self.picture(value, window, ends, options)
        png = picture.as_png()
        try:
            with open(os.path.expanduser(path), "wb") as file:
                file.write(png)
        except OSError as error:
            raise gdb.GdbError(f"Cannot write {path}: {error.strerror}.") from error
        gdb.write(f"Wrote {name}{window} to {path}: {key}.\n")


class Draw(Render):
    __doc__ = (
        "Write a field on a mesh as a PNG in colour, with y upwards, as a spec's render does.\n"
        "Usage: dslgen draw NAME FILE [INDEX | FIRST:END]... [--range LOW HIGH] "
        "[--colours map|hsv] [--width PIXELS] [--on MESH]\n"
        "An array with a row for each cell or vertex of an unstructured mesh is drawn on that\n"
        "mesh, and any other on a uniform one. Tetrahedra are cut half way along z."
    )

    options = ("--colours", "--width", "--on")

    def picture(
        self, value: Named, window: Window, ends: tuple[float, float] | None, given: dict[str, str]
    ) -> tuple[Picture, str]:
        return draw(value, window, ends, given)


class Element(gdb.Function):
    __doc__ = (
        "An element of one of the spec's values, for conditions and watchpoints.\n"
        'Usage: $dslgen("NAME", INDEX...)'
    )

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if not arguments or arguments[0].type.code != gdb.TYPE_CODE_ARRAY:
            raise gdb.GdbError('Usage: $dslgen("NAME", INDEX...)')
        value = find_named(text_at(arguments[0]))
        if value.address is None:
            return find_computed(value.name).number
        indices = [as_index(index, str(index)) for index in arguments[1:]]
        check_indexable(value, len(indices))
        if len(indices) < value.rank:
            raise gdb.GdbError(f"{value.name} is {value.describe()}, so that is too few indices.")
        spans = [check_span(value, axis, range(at, at + 1)) for axis, at in enumerate(indices)]
        first = gdb.Value(value.address).cast(gdb.lookup_type(TYPES[value.type][1]).pointer())
        return (first + offsets(spans, value.strides)[0]).dereference()


# Breakpoints


def starts_statement(address: int | None) -> bool:
    block = gdb.block_for_pc(address) if address else None
    return block is not None and any(symbol.name == "dslgen_statement" for symbol in block)


class Narrower:
    """A line of a spec is code in many loops. A breakpoint on it keeps only the place where its
    statement starts. gdb enables the others again as a program is loaded, so this is done on every
    change, which itself makes changes."""

    is_busy = False

    def __call__(self, point: gdb.Breakpoint) -> None:
        if self.is_busy or not point.is_valid() or point.type != gdb.BP_BREAKPOINT:
            return
        others = [place for place in point.locations if not starts_statement(place.address)]
        if len(others) == len(point.locations):
            return
        self.is_busy = True
        try:
            for place in others:
                if place.enabled:
                    place.enabled = False
        finally:
            self.is_busy = False


class Prefix(gdb.Command):
    """Look at the values of a kernel that dslgen generated with Debug."""


def install() -> None:
    Prefix("dslgen", gdb.COMMAND_DATA, gdb.COMPLETE_NONE, True)
    List("list")
    Print("print")
    Render("render")
    Draw("draw")
    Element("dslgen")
    gdb.execute("skip -rfunction ^dslgen_(show_.*|forget|slice.*)$", to_string=True)
    if hasattr(gdb.Breakpoint, "locations"):  # from gdb 13 on
        narrower = Narrower()
        gdb.events.breakpoint_created.connect(narrower)
        gdb.events.breakpoint_modified.connect(narrower)


install()
