"""Typed loads and stores, each prepared once for its layout.

Invariant: the pointer itself must be aligned, even where the access is to a field `skip` bytes on,
or to no bytes at all.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.interp import encoding
from limonite.interp.encoding import Conversion, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.formulas import NOTHING, same
from limonite.interp.memory import Memory, Pointer
from limonite.ty.layout.nodes import Layout


def loader(
    memory: Memory, layout: Layout, skip: int, align: int, check: Conversion = same
) -> Callable[[Pointer], Value]:
    """If `check` refuses the value, the fault says which memory it came from."""
    size, reach, decode = layout.size, memory.reach, encoding.decoder(memory, layout)
    if not size:
        return lambda pointer: check(memory.load(pointer, 0, align))

    def load(pointer: Pointer) -> Value:
        allocation, offset = reach(pointer, skip, size, align, False)
        try:
            value = decode(allocation, offset)
            return value if check is same else check(value)
        except UndefinedBehaviour as fault:
            fault.about(allocation, offset, size)
            raise

    return load


def storer(
    memory: Memory, layout: Layout, skip: int, align: int
) -> Callable[[Pointer, Value], Value]:
    size, reach, encode = layout.size, memory.reach, encoding.encoder(layout)

    def store(pointer: Pointer, value: Value) -> Value:
        if size:
            allocation, offset = reach(pointer, skip, size, align, True)
            encode(allocation, offset, value)
        else:
            memory.check_aligned(pointer, align)
        return NOTHING

    return store
