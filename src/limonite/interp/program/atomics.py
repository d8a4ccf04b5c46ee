"""The atomic intrinsics.

Invariant: an atomic access is aligned to its size, tells the race detector what it orders, and is
a moment at which another thread may take over.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from limonite.interp import encoding
from limonite.interp.arithmetic import integer_type
from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.formulas import NOTHING, formula
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.interp.memory import Pointer, wrapping_offset
from limonite.interp.program.allocations import Watched
from limonite.interp.program.races import Ordering
from limonite.interp.program.weak_memory import Location
from limonite.ty.layout.api import POINTER_SIZE

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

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
    constant: Any = request.args[index]
    return Ordering(constant.value[0])


class _Cell:
    """Atomic accesses at one type."""

    def __init__(self, machine: ProgramMachine, request: Request) -> None:
        layout = request.layout()
        self._machine, self._memory, self.size = machine, machine.memory, layout.size
        self._decode, self._encode = (
            encoding.decoder(self._memory, layout),
            encoding.encoder(layout),
        )

    def _location(self, allocation: Watched, offset: int, value: Value) -> Location:
        """`value` is what it holds, if this is its first atomic access since a plain write."""
        locations = allocation.atomics = allocation.atomics or {}
        found: Location | None = locations.get(offset)
        if found is None or found.size != self.size:
            for start in [at for at in locations if -locations[at].size < at - offset < self.size]:
                del locations[start]
            found = locations[offset] = Location(self.size, value)
        return found

    def load(self, pointer: Pointer, ordering: Ordering) -> Value:
        self._machine.tick()
        allocation, offset = self._memory.reach_atomically(pointer, self.size, False)
        if allocation.is_constant and (
            ordering is not Ordering.RELAXED or self.size > POINTER_SIZE
        ):
            raise UndefinedBehaviour(
                "an atomic load from read-only memory must be small and relaxed"
            )
        value, races = self._decode(allocation, offset), self._memory.races
        if races is None:
            return value
        chance = self._machine.chance if self._machine.settings.weak_memory else None
        return self._location(allocation, offset, value).load(races.clocks, ordering, chance)

    def store(self, pointer: Pointer, value: Value, ordering: Ordering) -> Value:
        self._machine.tick()
        allocation, offset = self._memory.reach_atomically(pointer, self.size, True)
        is_initialised = 0 not in allocation.marks[offset : offset + self.size]
        old = self._decode(allocation, offset) if is_initialised else value
        self._put(allocation, offset, old, value, ordering, modifies=False)
        return NOTHING

    def modify(
        self,
        pointer: Pointer,
        change: Callable[[Value], Value],
        success: Ordering,
        failure: Ordering,
    ) -> Value:
        """Gives the old value. `change` gives the new one, or None to leave it."""
        self._machine.tick()
        memory = self._memory
        allocation, offset = memory.reach_atomically(pointer, self.size, False)
        if allocation.is_constant:  # even if it would fail
            raise UndefinedBehaviour("memory is written that is read-only")
        old = self._decode(allocation, offset)
        new = change(old)
        if memory.races is not None:
            ordering = failure if new is None else success
            self._location(allocation, offset, old).load(memory.races.clocks, ordering, None)
        if new is not None:
            memory.reach_atomically(pointer, self.size, True)
            self._put(allocation, offset, old, new, success, modifies=True)
        return old

    def _put(
        self,
        allocation: Watched,
        offset: int,
        old: Value,
        new: Value,
        ordering: Ordering,
        modifies: bool,
    ) -> None:
        self._encode(allocation, offset, new)
        if (races := self._memory.races) is not None:
            self._location(allocation, offset, old).store(new, races.clocks, ordering, modifies)


def _load(machine: ProgramMachine, request: Request) -> Native:
    cell, ordering = _Cell(machine, request), _ordering(request)
    return lambda pointer: cell.load(pointer, ordering)


def _store(machine: ProgramMachine, request: Request) -> Native:
    cell, ordering = _Cell(machine, request), _ordering(request)
    return lambda pointer, value: cell.store(pointer, value, ordering)


def _exchange(machine: ProgramMachine, request: Request) -> Native:
    cell, ordering = _Cell(machine, request), _ordering(request)
    return lambda pointer, value: cell.modify(pointer, lambda old: value, ordering, ordering)


def _arithmetic(machine: ProgramMachine, request: Request) -> Native:
    cell, ordering = _Cell(machine, request), _ordering(request)
    name, address = request.name.removeprefix("atomic_"), machine.memory.address
    number = integer_type(request.type()).from_bits if name in ("max", "min") else address

    def combine(operand: Value, old: Value) -> Value:
        result = _ARITHMETIC[name](number(old), number(operand)) & (1 << 8 * cell.size) - 1
        return result if type(old) is int else wrapping_offset(old, result - address(old))

    return lambda pointer, operand: cell.modify(
        pointer, partial(combine, operand), ordering, ordering
    )


def _compare_exchange(machine: ProgramMachine, request: Request) -> Native:
    cell, success, failure = _Cell(machine, request), _ordering(request, -2), _ordering(request)
    address, is_weak = machine.memory.address, request.name.endswith("weak")

    def apply(pointer: Pointer, expected: Value, new: Value) -> Value:
        fails = is_weak and machine.chance.random() < machine.settings.spurious_failure_rate

        def succeeds(old: Value) -> bool:
            return not fails and address(old) == address(expected)

        old = cell.modify(pointer, lambda old: new if succeeds(old) else None, success, failure)
        return old, int(succeeds(old))

    return apply


def _fence(machine: ProgramMachine, request: Request) -> Native:
    memory, ordering = machine.memory, _ordering(request)

    def apply() -> Value:
        if memory.races is not None:
            memory.races.fence(ordering)
        return NOTHING

    return apply


_RULES: dict[str, Callable[[ProgramMachine, Request], Native]] = {
    "load": _load,
    "store": _store,
    "xchg": _exchange,
    "cxchg": _compare_exchange,
    "cxchgweak": _compare_exchange,
    "fence": _fence,
    "singlethreadfence": lambda machine, request: formula("NOTHING", 0),
    **dict.fromkeys(_ARITHMETIC, _arithmetic),
}


def rules(machine: ProgramMachine) -> dict[str, Rule]:
    return {f"atomic_{name}": partial(rule, machine) for name, rule in _RULES.items()}
