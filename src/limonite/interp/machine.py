"""What the evaluator leaves open: memory, globals, and the functions that have no MIR.

Invariant: the evaluator never asks which machine it runs on, only what this interface says.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir.queries import is_foreign, item_as
from limonite.interp import encoding
from limonite.interp.copies import checks_overflow
from limonite.interp.encoding import Conversion, Value, refusal
from limonite.interp.faults import AlreadyReported, UndefinedBehaviour
from limonite.interp.formulas import NOTHING, same
from limonite.interp.memory import (
    Allocation,
    Bytes,
    Memory,
    Pointer,
    Ptr,
    plain_bytes,
    wrapping_offset,
)
from limonite.query import Db
from limonite.traits.api import is_freeze, monomorphize
from limonite.ty import values
from limonite.ty.instance import Instance
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of, static_allocation, type_of
from limonite.ty.types import FnSig, Ty

if TYPE_CHECKING:
    from limonite.interp.intrinsics.request import Rule
    from limonite.interp.translate.routine import Routine

Callee = Callable[..., Value]  # from the arguments' values to the result's
# Hears of a block, the position of a statement in it, and the Python locals of the call.
Watcher = Callable[[int, int, dict[str, Value]], None]


class Checks:
    """What a machine does to values as they pass, beyond what memory checks: here, little.

    Each is asked once for a place in the code, and gives what to apply whenever that runs.
    """

    validates = False  # whether each value in use is known to be valid
    protected: list[Ptr]  # set as a call begins, for what `received` gives to add to

    def decoded(self, layout: Layout) -> Conversion:
        """For a value that is read from memory, or made by reinterpreting another."""
        if layout.uninhabited:
            return refusal(f"a value of `{layout.ty}` is made, but that type has none")
        return same

    def copied(self, layout: Layout) -> Conversion:
        """For a value that is assigned from another place."""
        return same

    def borrowed(self, pointer: Layout, two_phase: bool) -> Conversion:
        """For a new reference, or a raw pointer that is not made from another raw pointer."""
        return same

    def received(self, function: Instance, argument: Layout) -> Conversion:
        return same

    def released(self) -> Conversion:
        """For a call's `protected`, as it ends."""
        return same


class Machine(ABC):
    at_compile_time: bool  # which side `const_eval_select` takes
    overflow_checks: bool  # of the local crate; see `copies`
    ub_checks: bool
    keeps_history = False  # whether `Memory.site` must be kept up to date

    def __init__(self, db: Db, memory: Memory, globals_: Globals) -> None:
        self.db = db
        self.memory = memory
        self.globals = globals_
        self.checks = Checks()
        self.intrinsics: dict[str, Rule] = {}  # beyond or instead of those that all machines have
        self.fuel = 0  # each call and each turn of a loop takes one
        self._callees: dict[tuple[Instance, bool], Callee] = {}

    def callee(self, instance: Instance, overflow_checks: bool | None = None) -> Callee:
        """For a caller that has `overflow_checks`, which by default are the local crate's."""
        if overflow_checks is None or self.at_compile_time:
            overflow_checks = self.overflow_checks
        key = instance, overflow_checks
        found = self._callees.get(key)
        if found is None:
            own = self.at_compile_time or checks_overflow(self.db, *key)
            found = self._callees.get((instance, own)) or self.prepare(instance, own)
            self._callees[key] = self._callees[instance, own] = found
        return found

    @abstractmethod
    def prepare(self, instance: Instance, overflow_checks: bool) -> Callee:
        """Its translated MIR, or what this machine does instead."""

    def through_pointer(self, signature: FnSig, pointer: Value) -> Callee:
        """For a call by a caller that believes that the function has `signature`."""
        return self.callee(function_at(pointer), pointer.allocation.overflow_checks)

    @abstractmethod
    def refuel(self) -> None:
        """Called when `fuel` runs out, to stop, or to let something else happen."""

    @abstractmethod
    def thread_local(self, static: DefId) -> Pointer: ...

    def watcher(self, routine: Routine) -> Watcher | None:
        """What to call before each statement and terminator of a function."""
        return None


def static_type(db: Db, static: DefId) -> Ty:
    return monomorphize(db, MONO_ENV, type_of(db, static), ())


def is_declared_mutable(db: Db, definition: DefId) -> bool:
    return definition.kind is DefKind.STATIC and item_as(db, definition, hir.StaticItem).mutable


def is_mutable_global(db: Db, target: values.PointerTarget) -> bool:
    if type(target) is values.StaticRef:
        static = target.def_id
        return is_declared_mutable(db, static) or not is_freeze(
            db, MONO_ENV, static_type(db, static)
        )
    return type(target) is values.Allocation and target.mutable


class Globals:
    """Finished constants, statics, functions and vtables, as allocations of one machine."""

    def __init__(self, db: Db, memory: Memory) -> None:
        self._db = db
        self._memory = memory
        self._known: dict[Hashable, Ptr] = {}

    def pointer_to(self, target: values.PointerTarget, overflow_checks: bool | None = None) -> Ptr:
        """`overflow_checks` are those of the code that takes the address."""
        db, usual = self._db, self._db.options.overflow_checks
        key = (target.identity or target) if type(target) is values.Allocation else target
        own = usual
        if self._memory.has_addresses:  # a finished constant tells no copies apart
            own = checks_overflow(db, target, usual if overflow_checks is None else overflow_checks)
        pointer = self._known.get((key, own))
        if pointer is None:
            pointer = self._known[key, own] = self._memory.new_global(*self._extent(target), target)
            pointer.allocation.overflow_checks = own
        return pointer

    def allocations(self) -> list[Allocation]:
        return [pointer.allocation for pointer in self._known.values()]

    def _extent(self, target: values.PointerTarget) -> tuple[int, int]:
        if type(target) is values.Allocation:
            return len(target.data), target.align
        if type(target) is values.StaticRef:
            layout = layout_of(self._db, static_type(self._db, target.def_id))
            return layout.size, layout.align
        return 0, 1

    def fetch(self, allocation: Allocation) -> values.Allocation:
        """Fills in a global's contents, and gives the constant memory that they come from."""
        source = allocation.origin
        if type(source) is values.StaticRef and not is_foreign(source.def_id):
            source = static_allocation(self._db, source.def_id)
            if source is None:
                raise AlreadyReported
        if type(source) is not values.Allocation:
            raise UndefinedBehaviour("memory is accessed that holds no data, such as a function")
        if len(allocation.data) != allocation.size:
            allocation.adopt(self.contents(source, allocation.overflow_checks))
        return source

    def contents(self, source: values.Allocation, overflow_checks: bool | None = None) -> Bytes:
        contents = plain_bytes(source.data)
        if source.init is not None:
            contents.marks[:] = source.init
        for offset, pointer in source.pointers:
            contents.put_pointer(offset, self.value(pointer, None, overflow_checks))
        return contents

    def value(
        self,
        constant: values.ConstValue,
        layout: Layout | None,
        overflow_checks: bool | None = None,
    ) -> Value:
        """`layout` is needed only for an `Indirect`."""
        if isinstance(constant, int):
            return int(constant)
        if isinstance(constant, values.Pointer):
            return wrapping_offset(
                self.pointer_to(constant.target, overflow_checks), constant.offset
            )
        if isinstance(constant, values.SliceValue):
            return self.pointer_to(constant.allocation, overflow_checks), constant.length
        if isinstance(constant, values.ZeroSized):
            return NOTHING
        assert layout is not None
        decode = encoding.decoder(self._memory, layout)
        return decode(self.contents(constant.allocation, overflow_checks), constant.offset)


def origin_of(pointer: Value) -> values.PointerTarget | None:
    """The global that a pointer points to the very start of."""
    if type(pointer) is Ptr and pointer.address == pointer.allocation.base:
        return pointer.allocation.origin
    return None


def function_at(pointer: Value) -> Instance:
    origin = origin_of(pointer)
    if type(origin) is not Instance:
        raise UndefinedBehaviour("a function pointer does not point to a function")
    return origin


def vtable_at(pointer: Value) -> values.VtableRef:
    origin = origin_of(pointer)
    if type(origin) is not values.VtableRef:
        raise UndefinedBehaviour("the metadata of a trait object does not point to a vtable")
    return origin
