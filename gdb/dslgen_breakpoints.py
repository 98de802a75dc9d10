"""Keeps a breakpoint on a spec's line to where its statement starts."""

from __future__ import annotations

import gdb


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
