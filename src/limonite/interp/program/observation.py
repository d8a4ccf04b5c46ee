"""What a caller may see of a run: each step as it comes, and how it all ended.

Invariant: looking is not an access. It is never refused, and no borrow or clock hears of it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.hir.queries import is_foreign
from limonite.interp import encoding, stack
from limonite.interp.encoding import Value
from limonite.interp.memory import Bytes
from limonite.interp.translate.routine import Routine
from limonite.interp.translate.writer import local_name
from limonite.ty import values
from limonite.ty.types import Ty

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

MOST_BYTES_SHOWN = 4096
_BYTES_NEARBY = 128  # on either side of a fault


class AbstractByte(Struct, frozen=True):
    value: int | None  # None if it is uninitialised
    provenance: int | None  # an allocation's number; 0 in a pointer that was made from an integer


class AllocationView(Struct, frozen=True):
    number: int
    kind: str
    address: int
    size: int
    align: int
    live: bool
    bytes: tuple[AbstractByte, ...]  # the first `MOST_BYTES_SHOWN`; once freed, without provenance
    allocated_at: Span | None
    freed_at: Span | None


class Culprit(Struct, frozen=True):
    """The bytes that a fault or a leak concerns. They may lie outside the allocation."""

    allocation: AllocationView
    offset: int
    size: int
    nearby: dict[int, AbstractByte]  # by offset: those of the allocation that are nearest


class LocalView(Struct, frozen=True):
    index: int
    name: str
    ty: Ty
    address: int | None  # None if it is kept outside memory
    bytes: tuple[AbstractByte, ...]


class Outcome(Struct, frozen=True):
    status: int
    stdout: bytes = b""  # if it was captured
    stderr: bytes = b""
    diagnostics: tuple[Diagnostic, ...] = ()
    culprit: Culprit | None = None
    is_finished: bool = True  # false if a limit of the `Settings` ended it


def _abstract(source: Bytes, offset: int, size: int) -> tuple[AbstractByte, ...]:
    contents = source.part(offset, size)
    pointers: list[Any] = contents.pointers or [None] * len(contents.data)
    return tuple(
        [
            AbstractByte(value if mark else None, pointer and pointer.allocation.number)
            for value, mark, pointer in zip(contents.data, contents.marks, pointers)
        ]
    )


def _contents(machine: ProgramMachine, allocation: Any) -> Bytes:
    """A constant or a static has none until they are first needed."""
    origin = allocation.origin
    is_fetched = allocation.readable or not isinstance(origin, values.Allocation | values.StaticRef)
    if not is_fetched and not (type(origin) is values.StaticRef and is_foreign(origin.def_id)):
        machine.memory.admit(allocation, writing=False)
    contents: Bytes = allocation
    return contents


def view_of(machine: ProgramMachine, allocation: Any) -> AllocationView:
    return AllocationView(
        allocation.number,
        str(allocation.kind),
        allocation.base,
        allocation.size,
        allocation.align,
        allocation.live,
        _abstract(_contents(machine, allocation), 0, MOST_BYTES_SHOWN),
        allocation.born,
        allocation.died,
    )


def culprit_of(machine: ProgramMachine, allocation: Any, offset: int, size: int) -> Culprit:
    start = max(min(offset, allocation.size) - _BYTES_NEARBY, 0)
    nearby = _abstract(_contents(machine, allocation), start, 2 * _BYTES_NEARBY)
    return Culprit(view_of(machine, allocation), offset, size, dict(enumerate(nearby, start)))


class Moment:
    """Just before statement `index` of `block`, or its terminator if there is no such statement.

    It is good only until the hook returns.
    """

    def __init__(
        self,
        machine: ProgramMachine,
        routine: Routine,
        block: int,
        index: int,
        variables: dict[str, Value],
    ) -> None:
        self._machine = machine
        self._routine = routine
        self._variables = variables
        self.instance = routine.instance
        self.body = routine.body
        self.block = block
        self.index = index
        self.thread = machine.scheduler.current.number

    @property
    def span(self) -> Span:
        block = self.body.blocks[self.block]
        is_statement = self.index < len(block.statements)
        return (block.statements[self.index] if is_statement else block.terminator).span

    def stack(self) -> stack.Stack:
        return stack.around(inspect.currentframe())

    def locals(self) -> list[LocalView]:
        """Those that have memory or have been given a value, which may since have moved."""
        views = []
        for index, declared in enumerate(self.body.locals):
            value = self._variables.get(local_name(index))
            if value is None or not (layout := self._routine.local_layout(index)).sized:
                continue
            if index in self._routine.in_memory:
                address, contents = value.address, value.allocation
            else:
                address, contents = None, encoding.to_bytes(layout, value)
            shown = _abstract(contents, 0, MOST_BYTES_SHOWN)
            views.append(LocalView(index, declared.name, layout.ty, address, shown))
        return views

    def allocation(self, number: int) -> AllocationView | None:
        """None unless it is live."""
        found = self._machine.memory.listed.get(number)
        return None if found is None else view_of(self._machine, found)

    def read(self, address: int, size: int) -> tuple[AbstractByte, ...] | None:
        """None unless the bytes are all in one live allocation."""
        for each in self._machine.memory.listed.values():
            if each.base <= address <= address + size <= each.base + each.size:
                return _abstract(_contents(self._machine, each), address - each.base, size)
        return None


Hook = Callable[[Moment], None]


def watch(
    machine: ProgramMachine,
    routine: Routine,
    hook: Hook,
    block: int,
    index: int,
    variables: dict[str, Value],
) -> None:
    hook(Moment(machine, routine, block, index, variables))
