"""The machine that runs a program: what it does for everything that has no MIR.

Invariant: a foreign function is one that some crate exports, or one that `libc` stands in for.
Any other is unsupported, never undefined.
"""

from __future__ import annotations

from random import Random

from limonite.base.ids import DefId
from limonite.hir.queries import attrs, is_foreign
from limonite.interp import calls
from limonite.interp.faults import AlreadyReported, Unsupported
from limonite.interp.link_names import exported_items, link_name
from limonite.interp.machine import Callee, Machine
from limonite.interp.memory import Allocation, AllocationKind, Bytes, Ptr, uninitialised
from limonite.interp.program import atomics, signatures, unwinding
from limonite.interp.program.checks import TypedUses
from limonite.interp.program.libc import maths, table
from limonite.interp.program.libc.system import System
from limonite.interp.program.memory import ProgramMemory
from limonite.interp.program.settings import Settings
from limonite.interp.program.threads import Scheduler
from limonite.interp.routine import Frame
from limonite.query import Db
from limonite.ty import values
from limonite.ty.instance import Instance, InstanceKind, item_instance
from limonite.ty.queries import generics_of, static_allocation
from limonite.ty.regions import ERASED
from limonite.ty.types import FnSig

_RAISE = "_Unwind_RaiseException"
_DEFAULT_ERROR_HANDLER = {"__rust_alloc_error_handler": "__rdl_alloc_error_handler"}


class ProgramMachine(Machine):
    at_compile_time = False
    ub_checks = False  # they would turn undefined behaviour into a panic before it can be seen
    depth_limit = 200_000
    memory: ProgramMemory

    def __init__(self, db: Db, settings: Settings) -> None:
        self.db, self.settings = db, settings
        chance = Random(settings.seed)
        memory = ProgramMemory(self, chance)
        super().__init__(db, memory, memory.globals)
        self.overflow_checks = db.options.overflow_checks
        self.checks = TypedUses(self, memory, settings.validation)
        self.intrinsics = atomics.RULES | maths.RULES
        self.scheduler = Scheduler(self, chance)
        self.system = System(self, chance)
        self._indirect: dict[tuple[FnSig, Instance], Callee] = {}

    def intercept(self, instance: Instance) -> Callee | None:
        if instance.kind is InstanceKind.INTRINSIC:
            return unwinding.catch_unwind(self) if instance.def_id.name == "catch_unwind" else None
        is_declaration = instance.kind is InstanceKind.ITEM and is_foreign(instance.def_id)
        return self._foreign(instance) if is_declaration else None

    def _foreign(self, declaration: Instance) -> Callee:
        db, name = self.db, link_name(self.db, declaration.def_id) or ""
        exported = exported_items(db)
        defined = exported.get(name) or exported.get(_DEFAULT_ERROR_HANDLER.get(name, ""))
        if name == _RAISE:
            return unwinding.raise_exception(self)
        declared = signatures.signature_of(db, declaration)
        if defined is not None:
            instance = item_instance(defined, (ERASED,) * len(generics_of(db, defined).params))
            own, callee = signatures.signature_of(db, instance), calls.callee_for(self, instance)
        else:
            own, callee = table.stand_in(self.system, name)
        if declaration.def_id.crate in db.stored_crates:
            return callee
        signatures.check_compatible(db, declared, own, f"`{name}`")
        return signatures.adapted(self, declared, own, callee)

    def through_pointer(self, signature: FnSig, instance: Instance) -> Callee:
        callee = self._indirect.get((signature, instance))
        if callee is None:
            own = signatures.signature_of(self.db, instance)
            signatures.check_compatible(self.db, signature, own, f"`{instance}`")
            callee = signatures.adapted(self, signature, own, calls.callee_for(self, instance))
            self._indirect[signature, instance] = callee
        return callee

    def resume_unwinding(self, frame: Frame) -> Frame | None:
        return unwinding.unwind_out_of(self, frame)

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
        contents: Bytes = uninitialised(allocation.size)
        if attrs(self.db, origin.def_id).text("linkage") == "extern_weak":
            contents.put_int(0, allocation.size, 0)
        elif link_name(self.db, origin.def_id) == "environ":
            contents.put_pointer(0, self.system.environment.table(allocation))
        else:
            raise Unsupported(f"the extern static `{origin.def_id.name}` is not available")
        allocation.data, allocation.init = contents.data, contents.init
        allocation.pointers = contents.pointers
        return True
