"""The machine that evaluates constants and statics.

Invariant: a result depends on the source alone. No address is known, nothing outside the program
is called, and no global changes.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from limonite.base.ids import DefId, DefKind
from limonite.crates.api import crate_info
from limonite.hir.queries import attrs, is_foreign, lang_item, lang_item_name
from limonite.interp import calls, encoding
from limonite.interp.encoding import Value
from limonite.interp.faults import Panic, StepLimit, UndefinedBehaviour, Unsupported
from limonite.interp.intrinsics.pointers import read_plain
from limonite.interp.machine import Callee, Globals, Machine, Resume
from limonite.interp.memory import Allocation, Memory, Pointer
from limonite.interp.routine import Frame
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.instance import Instance, item_instance
from limonite.ty.queries import layout_of
from limonite.ty.regions import ERASED
from limonite.ty.values import StaticRef

STEP_LIMIT = 2_000_000  # calls and turns of loops, as rustc counts them
STEP_LIMIT_LINT = "long_running_const_eval"
_STR_REF = t.Ref(ERASED, t.STR, False)


class _ConstMemory(Memory):
    def __init__(self, db: Db) -> None:
        self.globals = Globals(db, self)
        self.subject: DefId | None = None  # what is being evaluated

    def admit(self, allocation: Allocation, writing: bool) -> None:
        origin = allocation.origin
        if type(origin) is StaticRef:
            if is_foreign(origin.def_id):
                raise Unsupported(f"the extern static `{origin.def_id.name}` has no value yet")
            if origin.def_id is self.subject:
                raise Unsupported("a static is accessed by its own initialiser")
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
        self._steps = 0
        self.depth_limit = crate_info(db, db.local_crate).recursion_limit
        self.tick = self._count_step

    @contextmanager
    def evaluating(self, subject: DefId) -> Iterator[None]:
        """Evaluations nest, as one constant needs another."""
        outer = self._memory.subject, self._steps
        self._memory.subject, self._steps = subject, 0
        try:
            yield
        finally:
            self._memory.subject, self._steps = outer

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps == STEP_LIMIT and not _may_run_long(self.db, self._memory.subject):
            raise StepLimit

    def through_pointer(self, signature: t.FnSig, instance: Instance) -> Callee:
        return calls.callee_for(self, instance)

    def resume_unwinding(self, frame: Frame) -> Frame | None:
        raise Unsupported("nothing unwinds at compile time")

    def thread_local(self, static: DefId) -> Pointer:
        raise Unsupported(f"the thread-local `{static.name}` does not exist at compile time")

    def intercept(self, instance: Instance) -> Callee | None:
        if is_foreign(instance.def_id):
            raise Unsupported(f"the extern function `{instance.def_id.name}` cannot be called yet")
        match lang_item_name(self.db, instance.def_id):
            case "panic_fmt":
                return calls.callee_for(self, item_instance(lang_item(self.db, "const_panic_fmt")))
            case "panic_display" | "begin_panic":
                return self._panic_with_text
            case "panic_bounds_check":
                return _panic_out_of_bounds
        return None

    def _panic_with_text(self, caller: Frame, args: list[Value], resume: Resume) -> Frame:
        text, layout = args[0], layout_of(self.db, _STR_REF)
        if type(text) is not tuple:  # a `&&str`
            contents = self.memory.load(text, layout.size, layout.align)
            text = encoding.decoder(self.memory, layout)(contents, 0)
        raise Panic(read_plain(self.memory, *text).decode(errors="replace"))


def _panic_out_of_bounds(caller: Frame, args: list[Value], resume: Resume) -> Frame:
    raise Panic(f"index out of bounds: the len is {args[1]} but the index is {args[0]}")


def _may_run_long(db: Db, definition: DefId | None) -> bool:
    while definition is not None:
        for level in ("allow", "warn", "expect", "deny", "forbid"):
            if STEP_LIMIT_LINT in attrs(db, definition).words(level):
                return level not in ("deny", "forbid")
        definition = definition.parent
    return db.options.cap_lints in ("allow", "warn")
