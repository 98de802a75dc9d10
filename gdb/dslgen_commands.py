"""The commands, and what installs them."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Sequence

from dslgen_breakpoints import Narrower
from dslgen_pictures import Picture, draw, render
from dslgen_table import (
    TYPES,
    Named,
    State,
    Window,
    as_index,
    check_indexable,
    check_span,
    find_computed,
    find_named,
    find_table,
    offsets,
    read_elements,
    read_table,
    read_window,
    text_at,
)
from dslgen_text import columns, spell, window_as_text

import gdb

SHOWN_OF_AXIS = 10  # where `print` is given no index for it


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
