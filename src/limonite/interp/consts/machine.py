"""The machine that evaluates constants and statics.

Invariant: a result depends on the source alone. No address is known, nothing outside the program
is called, and no global changes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from limonite.base.ids import DefId, DefKind
from limonite.crates.api import crate_info
from limonite.hir.queries import attrs, is_foreign, lang_item, lang_item_name
from limonite.interp import accesses
from limonite.interp.encoding import Conversion, Value
from limonite.interp.faults import (
    Abort,
    Fault,
    LimitReached,
    Panic,
    UndefinedBehaviour,
    Unsupported,
)
from limonite.interp.formulas import same
from limonite.interp.intrinsics.pointers import read_plain
from limonite.interp.machine import Callee, Checks, Globals, Machine
from limonite.interp.memory import Allocation, Bytes, Memory, Pointer, Ptr
from limonite.interp.translate.control import function_of
from limonite.query import Db
from limonite.traits.api import is_freeze
from limonite.ty import types as t
from limonite.ty.instance import Instance, item_instance
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of
from limonite.ty.regions import ERASED
from limonite.ty.values import StaticRef

STEP_LIMIT = 2_000_000  # calls and turns of loops, as rustc counts them
STEP_LIMIT_LINT = "long_running_const_eval"
_STR_REF = t.Ref(ERASED, t.STR, False)
_SHARED = object()  # the tag of a pointer that stems from a `&` to something without cells


class NestedTooDeeply(Fault):
    """A generic constant needs itself, each time with other arguments."""


class _SharedBorrows(Checks):
    """The one aliasing rule that holds at compile time: nothing is written through a `&`."""

    def __init__(self, db: Db) -> None:
        self._db = db

    def borrowed(self, pointer: Layout, two_phase: bool) -> Conversion:
        ty = pointer.ty
        if type(ty) is not t.Ref or ty.mutable or not is_freeze(self._db, MONO_ENV, ty.pointee):
            return same
        return _shared if pointer.second is None else lambda wide: (_shared(wide[0]), wide[1])


def _shared(pointer: Pointer) -> Pointer:
    return Ptr(pointer.allocation, pointer.address, _SHARED) if type(pointer) is Ptr else pointer


class _ConstMemory(Memory):
    def __init__(self, db: Db) -> None:
        self.globals = Globals(db, self)
        self.subject: DefId | None = None  # what is being evaluated

    def reach(
        self, pointer: Pointer, skip: int, size: int, align: int, writing: bool
    ) -> tuple[Allocation, int]:
        if writing and type(pointer) is Ptr and pointer.tag is _SHARED:
            raise UndefinedBehaviour("memory is written through a shared reference")
        return super().reach(pointer, skip, size, align, writing)

    def load(self, pointer: Pointer, size: int, align: int) -> Bytes:
        if type(pointer) is Ptr:
            self._check_not_subject(pointer.allocation)  # even for no bytes
        return super().load(pointer, size, align)

    def _check_not_subject(self, allocation: Allocation) -> None:
        if type(allocation.origin) is StaticRef and allocation.origin.def_id is self.subject:
            raise Unsupported("a static is accessed by its own initialiser")

    def admit(self, allocation: Allocation, writing: bool) -> None:
        origin = allocation.origin
        if type(origin) is StaticRef and is_foreign(origin.def_id):
            raise Unsupported(f"the extern static `{origin.def_id.name}` has no value yet")
        self._check_not_subject(allocation)
        is_mutable = self.globals.fetch(allocation).mutable
        if writing and not is_mutable:
            raise UndefinedBehaviour("memory is written that is read-only")
        if writing:
            raise Unsupported("a static cannot be changed at compile time")
        if is_mutable and (self.subject is None or self.subject.kind is not DefKind.STATIC):
            raise Unsupported("a constant cannot read mutable global memory")
        allocation.readable = not is_mutable


class ConstMachine(Machine):
    """One serves a whole compilation, so that a function is prepared once for all its constants."""

    at_compile_time = overflow_checks = ub_checks = True

    def __init__(self, db: Db) -> None:
        self._memory = _ConstMemory(db)
        super().__init__(db, self._memory, self._memory.globals)
        self.checks = _SharedBorrows(db)
        self._depth = 0
        self._unfinished: Counter[DefId] = Counter()
        self._depth_limit = crate_info(db, db.local_crate).recursion_limit

    @contextmanager
    def evaluating(self, subject: DefId) -> Iterator[None]:
        """Evaluations nest, as one constant needs another."""
        if self._unfinished[subject] >= self._depth_limit:
            raise NestedTooDeeply(f"constants need one another more than {self._depth_limit} deep")
        self._unfinished[subject] += 1
        outer = self._memory.subject, self.fuel, self._depth
        self._memory.subject, self.fuel, self._depth = subject, STEP_LIMIT, 1
        try:
            yield
        finally:
            self._unfinished[subject] -= 1
            self._memory.subject, self.fuel, self._depth = outer

    def refuel(self) -> None:
        if not _may_run_long(self.db, self._memory.subject):
            raise LimitReached
        self.fuel = STEP_LIMIT

    def thread_local(self, static: DefId) -> Pointer:
        raise Unsupported(f"the thread-local `{static.name}` does not exist at compile time")

    def prepare(self, instance: Instance, overflow_checks: bool) -> Callee:
        if is_foreign(instance.def_id):
            raise Unsupported(f"the extern function `{instance.def_id.name}` cannot be called yet")
        match lang_item_name(self.db, instance.def_id):
            case "panic_fmt":
                return self.callee(item_instance(lang_item(self.db, "const_panic_fmt")))
            case "panic_display" | "begin_panic":
                return self._panic_with_text
            case "panic_bounds_check":
                return _panic_out_of_bounds
        return self._within_depth_limit(function_of(self, instance, overflow_checks))

    def _within_depth_limit(self, function: Callee) -> Callee:
        def call(*args: Value) -> Value:
            self._depth += 1
            if self._depth > self._depth_limit:
                raise Abort(f"calls are nested more than {self._depth_limit} deep")
            result = function(*args)
            self._depth -= 1
            return result

        return call

    def _panic_with_text(self, text: Value) -> Value:
        if type(text) is not tuple:  # a `&&str`
            text = accesses.loader(self.memory, layout_of(self.db, _STR_REF), 0, 1)(text)
        raise Panic(read_plain(self.memory, *text).decode(errors="replace"))


def _panic_out_of_bounds(index: int, length: int) -> Value:
    raise Panic(f"index out of bounds: the len is {length} but the index is {index}")


def _may_run_long(db: Db, definition: DefId | None) -> bool:
    while definition is not None:
        for level in ("allow", "warn", "expect", "deny", "forbid"):
            if STEP_LIMIT_LINT in attrs(db, definition).words(level):
                return level not in ("deny", "forbid")
        definition = definition.parent
    return db.options.cap_lints in ("allow", "warn")
