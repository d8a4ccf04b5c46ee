"""The state of the system that a program sees, and what every stand-in needs.

A stand-in's signature is a string with a letter for each argument: `i` and `l` are `int` and
`long`, `u` and `z` their unsigned forms, `f` and `d` the floats, `p` a pointer, and `.` the dots.

Invariant: a stand-in reaches the program's memory only through the checked interface.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from limonite.interp import accesses
from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour, Unsupported, Unwinding
from limonite.interp.intrinsics.pointers import read_plain
from limonite.interp.memory import (
    Allocation,
    AllocationKind,
    Pointer,
    Ptr,
    plain_bytes,
    wrapping_offset,
)
from limonite.interp.program.libc.host import Host
from limonite.interp.program.races import Clock
from limonite.ty import types as t
from limonite.ty.layout.api import POINTER_SIZE
from limonite.ty.queries import layout_of

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

F = TypeVar("F", bound=Callable[..., Value])
INT_SIZE = 4


_TYPES: dict[str, t.Ty] = {
    "i": t.I32,
    "u": t.U32,
    "l": t.I64,
    "z": t.USIZE,
    "f": t.F32,
    "d": t.F64,
    "p": t.RawPtr(t.U8, True),
    "": t.UNIT,
    "!": t.NEVER,
}


def c_signature(inputs: str, output: str, abi: str = "C") -> t.FnSig:
    types = tuple([_TYPES[letter] for letter in inputs.rstrip(".")])
    return t.FnSig(types, _TYPES[output], True, abi, inputs.endswith("."))


class Exit(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class StandIn(Struct, frozen=True):
    """`function` takes the `System` and the arguments. An `OSError` sets `errno`."""

    inputs: str
    output: str  # empty for none, `!` if it never returns
    function: Callable[..., Value]


STAND_INS: dict[str, StandIn] = {}


def stands_for(names: str, inputs: str, output: str) -> Callable[[F], F]:
    def register(function: F) -> F:
        STAND_INS.update(dict.fromkeys(names.split(), StandIn(inputs, output, function)))
        return function

    return register


class System:
    def __init__(self, machine: ProgramMachine) -> None:
        self.machine = machine
        self.memory = machine.memory
        self.settings = machine.settings
        self.scheduler = machine.scheduler
        self.environment = Environment(self)
        self.host = Host(self.settings)
        self.directories: dict[int, OpenDirectory] = {}  # by the address of its `DIR`
        self.key_destructors: dict[int, Pointer] = {}
        self.key_count = 0
        self.affinity = (1 << self.settings.processors) - 1  # a bit for each processor
        self.kept_on_purpose: list[Allocation] = []  # no leaks, nor is what they lead to
        self.pipes: set[int] = set()  # the inodes of those that the program has made
        self.pipe_clock: Clock = {}  # of all the writes to them
        self._pointer_layout = layout_of(machine.db, _TYPES["p"])

    def require_host(self, what: str) -> None:
        if self.settings.isolated:
            raise Unsupported(f"{what} needs `-Zmiri-disable-isolation`")

    def is_pipe(self, host: int) -> bool:
        """Whether the host's descriptor is an end of one of the program's own pipes."""
        return bool(self.pipes) and os.fstat(host).st_ino in self.pipes

    def call_back(self, function: Pointer, signature: t.FnSig, *args: Value) -> Value:
        try:
            return self.machine.through_pointer(signature, function)(*args)
        except Unwinding:
            raise UndefinedBehaviour("a panic unwinds into the C library") from None

    def read(self, pointer: Pointer, size: int) -> bytes:
        return read_plain(self.memory, pointer, size)

    def write(self, pointer: Pointer, data: bytes) -> None:
        self.memory.store(pointer, plain_bytes(data), 1)

    def read_int(self, pointer: Pointer, size: int = POINTER_SIZE, skip: int = 0) -> int:
        data = self.read(wrapping_offset(pointer, skip), size)
        return int.from_bytes(data, "little", signed=True)

    def write_int(self, pointer: Pointer, number: int, size: int = POINTER_SIZE) -> None:
        self.write(pointer, (number & (1 << 8 * size) - 1).to_bytes(size, "little"))

    def read_pointer(self, pointer: Pointer) -> Value:
        return accesses.loader(self.memory, self._pointer_layout, 0, POINTER_SIZE)(pointer)

    def write_pointer(self, target: Pointer, pointer: Pointer) -> None:
        accesses.storer(self.memory, self._pointer_layout, 0, POINTER_SIZE)(target, pointer)

    def read_string(self, pointer: Pointer) -> bytes:
        allocation, offset = self.memory.reach(pointer, 0, 1, 1, False)
        end = allocation.data.find(0, offset)
        return self.read(pointer, (allocation.size if end < 0 else end) - offset + 1)[:-1]

    def new_bytes(self, data: bytes, kind: AllocationKind = AllocationKind.RUNTIME) -> Ptr:
        pointer = self.memory.allocate(len(data), 2 * POINTER_SIZE, kind)
        self.write(pointer, data)
        return pointer

    def new_table(self, pointers: list[Ptr]) -> Ptr:
        """An array of pointers that ends with a null one."""
        table = self.new_bytes(bytes(POINTER_SIZE * (len(pointers) + 1)))
        for index, pointer in enumerate(pointers):
            table.allocation.put_pointer(index * POINTER_SIZE, pointer)
        return table

    def free(self, pointer: Ptr, kind: AllocationKind = AllocationKind.RUNTIME) -> None:
        self.memory.deallocate(pointer, pointer.allocation.size, pointer.allocation.align, kind)

    def arguments(self) -> Ptr:
        words = [os.fsencode(word) for word in self.settings.arguments]
        return self.new_table([self.new_bytes(word + b"\0") for word in words])

    def errno(self) -> Ptr:
        thread = self.scheduler.current
        thread.errno = thread.errno or self.new_bytes(bytes(INT_SIZE))
        return thread.errno

    def fail(self, code: int) -> int:
        self.write_int(self.errno(), code, INT_SIZE)
        return -1


class OpenDirectory(Struct):
    remaining: list[bytes]  # its `dirent64`s, last first
    descriptor: int
    entry: Ptr | None = None  # what `readdir` gave last, which the next call frees


class Environment:
    """A change frees the old strings and the old table, as the C library's may."""

    def __init__(self, system: System) -> None:
        self._system = system
        given = system.settings.environment
        self.values = {os.fsencode(name): os.fsencode(given[name]) for name in given}
        self._entries: dict[bytes, Ptr] = {}
        self._table: Ptr | None = None
        self._variable: Allocation | None = None  # `environ`, once the program has used it

    def entry(self, name: bytes) -> Ptr:
        """`NAME=value`."""
        if name not in self._entries:
            self._entries[name] = self._system.new_bytes(b"%b=%b\0" % (name, self.values[name]))
        return self._entries[name]

    def table(self, variable: Allocation) -> Ptr:
        self._variable = variable
        self._table = self._system.new_table([self.entry(name) for name in self.values])
        return self._table

    def change(self, name: bytes, value: bytes | None) -> None:
        if name in self._entries:
            self._system.free(self._entries.pop(name))
        if value is None:
            self.values.pop(name, None)
        else:
            self.values[name] = value
        if self._variable is not None and self._table is not None:
            self._system.free(self._table)
            self._variable.put_pointer(0, self.table(self._variable))
