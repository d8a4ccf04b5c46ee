"""The atomic intrinsics.

Invariant: an atomic access is aligned to its size, and tells the race detector what it orders.
"""

from __future__ import annotations

import operator
from collections.abc import Callable

from limonite.interp import encoding
from limonite.interp.arithmetic import integer_type
from limonite.interp.encoding import NOTHING, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.interp.memory import Pointer, wrapping_offset
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.program.races import Ordering
from limonite.ty.term import parts

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "xadd": operator.add,
    "xsub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "nand": lambda left, right: ~(left & right),
    "max": max,
    "min": min,
    "umax": max,
    "umin": min,
}


def _ordering(request: Request, index: int = -1) -> Ordering:
    return Ordering(parts(request.instance)[index].value[0])


def _memory(request: Request) -> ProgramMemory:
    memory = request.machine.memory
    assert isinstance(memory, ProgramMemory)
    return memory


class _Cell:
    """Atomic accesses at one type."""

    def __init__(self, request: Request) -> None:
        self.memory, layout = _memory(request), request.layout()
        self.size = layout.size
        self._decode, self._encode = encoding.decoder(self.memory, layout), encoding.encoder(layout)

    def load(self, pointer: Pointer, ordering: Callable[[Value], Ordering]) -> Value:
        """The ordering may depend on what is found."""
        allocation, offset = self.memory.for_atomic(pointer, self.size, False)
        value = self._decode(allocation, offset)
        if allocation.is_constant and ordering(value) is not Ordering.RELAXED:
            raise UndefinedBehaviour("an atomic load from read-only memory must be relaxed")
        if self.memory.races is not None:
            self.memory.races.atomic_load(allocation, offset, ordering(value))
        return value

    def store(self, pointer: Pointer, value: Value, ordering: Ordering, modifies: bool) -> Value:
        allocation, offset = self.memory.for_atomic(pointer, self.size, True)
        self._encode(allocation, offset, value)
        if self.memory.races is not None:
            self.memory.races.atomic_store(allocation, offset, ordering, modifies)
        return NOTHING


def _load(request: Request) -> Native:
    cell, ordering = _Cell(request), _ordering(request)
    return lambda pointer: cell.load(pointer, lambda found: ordering)


def _store(request: Request) -> Native:
    cell, ordering = _Cell(request), _ordering(request)
    return lambda pointer, value: cell.store(pointer, value, ordering, False)


def _modify(request: Request) -> Native:
    cell, ordering, name = _Cell(request), _ordering(request), request.name.removeprefix("atomic_")
    address, mask = cell.memory.address, (1 << 8 * cell.size) - 1
    number = integer_type(request.type()).from_bits if name in ("max", "min") else address

    def apply(pointer: Pointer, operand: Value) -> Value:
        old, new = cell.load(pointer, lambda found: ordering), operand
        if name != "xchg":
            result = _ARITHMETIC[name](number(old), number(operand)) & mask
            new = result if type(old) is int else wrapping_offset(old, result - address(old))
        cell.store(pointer, new, ordering, True)
        return old

    return apply


def _compare_exchange(request: Request) -> Native:
    cell, success, failure = _Cell(request), _ordering(request, -2), _ordering(request)
    address = cell.memory.address

    def apply(pointer: Pointer, expected: Value, new: Value) -> Value:
        wanted = address(expected)
        old = cell.load(pointer, lambda found: success if address(found) == wanted else failure)
        if address(old) == wanted:
            cell.store(pointer, new, success, True)
        return old, int(address(old) == wanted)

    return apply


def _fence(request: Request) -> Native:
    memory, ordering = _memory(request), _ordering(request)

    def apply() -> Value:
        if memory.races is not None:
            memory.races.fence(ordering)
        return NOTHING

    return apply


RULES: dict[str, Rule] = {
    "atomic_load": _load,
    "atomic_store": _store,
    "atomic_cxchg": _compare_exchange,
    "atomic_cxchgweak": _compare_exchange,
    "atomic_fence": _fence,
    "atomic_singlethreadfence": lambda request: lambda: NOTHING,
    **{f"atomic_{name}": _modify for name in (*_ARITHMETIC, "xchg")},
}
