"""The machine that runs a program: what it does for everything that has no MIR.

Invariant: a foreign function is one that some crate exports, or one that `libc` stands in for.
Any other is unsupported, never undefined.
"""

from __future__ import annotations

import sys
import time
from functools import partial
from random import Random

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import attrs, is_foreign
from limonite.interp.encoding import Value
from limonite.interp.faults import (
    Abort,
    AlreadyReported,
    LimitReached,
    UndefinedBehaviour,
    Unsupported,
    Unwinding,
)
from limonite.interp.formulas import formula
from limonite.interp.intrinsics.table import VALIDITY_ASSERTIONS
from limonite.interp.link_names import exported_items, link_name
from limonite.interp.machine import Callee, Machine, Watcher, function_at
from limonite.interp.memory import Allocation, AllocationKind, Pointer, Ptr, uninitialised
from limonite.interp.program import atomics, native_only, signatures
from limonite.interp.program.checks import TypedUses
from limonite.interp.program.libc import maths, table
from limonite.interp.program.libc.system import System, c_signature
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.program.observation import Hook, watch
from limonite.interp.program.settings import Settings
from limonite.interp.program.threads import Scheduler
from limonite.interp.translate.control import function_of
from limonite.interp.translate.routine import Routine
from limonite.query import Db
from limonite.ty import values
from limonite.ty.instance import Instance, InstanceKind, item_instance
from limonite.ty.queries import generics_of, static_allocation
from limonite.ty.regions import ERASED
from limonite.ty.types import FnSig

_DEPTH_LIMIT = 200_000  # Python frames, of which a Rust call takes one, or at times two or three
_DEFAULT_ERROR_HANDLER = {"__rust_alloc_error_handler": "__rdl_alloc_error_handler"}


class ProgramMachine(Machine):
    at_compile_time = False
    ub_checks = False  # they would turn undefined behaviour into a panic before it can be seen
    keeps_history = True
    memory: ProgramMemory

    def __init__(self, db: Db, settings: Settings, hook: Hook | None) -> None:
        self.db, self.settings, self._hook = db, settings, hook
        self.chance = Random(settings.seed)
        memory = ProgramMemory(self, self.chance)
        memory.lists_everything = hook is not None
        super().__init__(db, memory, memory.globals)
        self.overflow_checks = db.options.overflow_checks
        self.checks = TypedUses(self, memory, settings.validation)
        self.intrinsics = atomics.rules(self) | maths.RULES
        for name in VALIDITY_ASSERTIONS:  # they too would panic, just before the value is checked
            self.intrinsics[name] = lambda request: formula("NOTHING", 0)
        self.intrinsics["is_val_statically_known"] = lambda request: self._either_answer
        self.intrinsics["catch_unwind"] = lambda request: self._catch_unwind
        self.scheduler = Scheduler(self)
        self.system = System(self)
        self._indirect: dict[tuple[FnSig, Allocation], Callee] = {}
        self._began = time.process_time()

    def prepare(self, instance: Instance, overflow_checks: bool) -> Callee:
        self._check_limits()
        if instance.kind is InstanceKind.ITEM and is_foreign(instance.def_id):
            return self._foreign(instance)
        if missing := _missing_features(self.db, instance.def_id):
            raise UndefinedBehaviour(
                f"a function is called that needs the target feature `{missing[0]}`"
            )
        return native_only.replacement(self, instance) or function_of(
            self, instance, overflow_checks
        )

    def _foreign(self, declaration: Instance) -> Callee:
        db, name = self.db, link_name(self.db, declaration.def_id) or ""
        exported = exported_items(db)
        defined = exported.get(name) or exported.get(_DEFAULT_ERROR_HANDLER.get(name, ""))
        target = declaration
        if defined is not None and defined.kind is DefKind.STATIC:
            raise UndefinedBehaviour(f"`{name}` is called, but it is a static")
        if defined is not None:
            target = item_instance(defined, (ERASED,) * len(generics_of(db, defined).params))
            own, callee = signatures.signature_of(db, target), self.callee(target)
        else:
            own, callee = table.stand_in(self.system, name)
        if declaration.def_id.crate in db.stored_crates:
            return callee
        declared = signatures.signature_of(db, declaration)
        return signatures.adapted(self, declared, own, target, callee)

    def through_pointer(self, signature: FnSig, pointer: Value) -> Callee:
        instance = function_at(pointer)
        callee = self._indirect.get((signature, pointer.allocation))
        if callee is None:
            own, plain = (
                signatures.signature_of(self.db, instance),
                super().through_pointer(signature, pointer),
            )
            callee = signatures.adapted(self, signature, own, instance, plain)
            self._indirect[signature, pointer.allocation] = callee
        return callee

    def _either_answer(self, value: Value) -> int:
        return self.chance.getrandbits(1)

    def _catch_unwind(self, attempt: Pointer, data: Pointer, handler: Pointer) -> Value:
        try:
            self.through_pointer(c_signature("p", "", "Rust"), attempt)(data)
        except Unwinding as panic:
            payload, panic.__traceback__ = panic.payload, None  # or the two would form a cycle
        else:
            return 0
        self.callee(function_at(handler))(data, payload)
        return 1

    def tick(self) -> None:
        self.fuel -= 1
        if self.fuel < 0:
            self.refuel()

    def refuel(self) -> None:
        self._check_limits()
        if _is_deeper_than(min(_DEPTH_LIMIT, sys.getrecursionlimit() // 2)):
            raise Abort("the stack has overflowed")
        self.scheduler.end_turn()

    def _check_limits(self) -> None:
        steps, seconds = self.settings.step_limit, self.settings.time_limit
        if steps is not None and self.scheduler.steps > steps:
            raise LimitReached
        if seconds is not None and time.process_time() - self._began > seconds:
            raise LimitReached

    def watcher(self, routine: Routine) -> Watcher | None:
        if self._hook is None or not (routine.is_users or self.settings.hook_library):
            return None
        return partial(watch, self, routine, self._hook)

    def thread_local(self, static: DefId) -> Ptr:
        statics = self.scheduler.current.statics
        if static not in statics:
            initial = static_allocation(self.db, static)
            if initial is None:
                raise AlreadyReported
            pointer = self.memory.allocate(len(initial.data), initial.align, AllocationKind.RUNTIME)
            self.memory.store(pointer, self.globals.contents(initial), 1)
            statics[static] = pointer
        return statics[static]

    def bind_extern_static(self, allocation: Allocation) -> bool:
        """Fills it in if it is one. A weak symbol is null, so the library uses its fallback."""
        origin = allocation.origin
        if type(origin) is not values.StaticRef or not is_foreign(origin.def_id):
            return False
        contents = uninitialised(allocation.size)
        if attrs(self.db, origin.def_id).text("linkage") == "extern_weak":
            contents.put_int(0, allocation.size, 0)
        elif link_name(self.db, origin.def_id) == "environ":
            contents.put_pointer(0, self.system.environment.table(allocation))
        else:
            raise Unsupported(f"the extern static `{origin.def_id.name}` is not available")
        allocation.adopt(contents)
        return True


def _missing_features(db: Db, function: DefId) -> list[str]:
    """The machine's processor has just the features that the program is compiled for."""
    if function.kind not in (DefKind.FN, DefKind.ASSOC_FN):
        return []
    lists = [str(item.value) for item in attrs(db, function).items("target_feature")]
    needed = [name.strip() for each in lists for name in each.split(",")]
    return [name for name in needed if ("target_feature", name) not in db.options.cfg]


def _is_deeper_than(frames: int) -> bool:
    try:
        sys._getframe(frames)
    except ValueError:
        return False
    return True
