"""Where a function's variables are: its locals, its captures, and what a coroutine keeps.

Invariant: each is found from a stack slot, so an unoptimised function shows all of them for as long
as they are in scope. The optimiser follows those that it moves to registers.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.ids import DefKind, def_id
from limonite.base.span import ExpansionKind
from limonite.codegen.builder import POINTER, WORD_SIZE, Value
from limonite.codegen.debug.frames import Frame, Frames
from limonite.codegen.debug.members import capture_name
from limonite.codegen.debug.positions import collapsed_macros, shown_at
from limonite.codegen.forms import ZERO, Form
from limonite.codegen.llvm.function import LlvmFunction
from limonite.codegen.llvm.metadata import string
from limonite.codegen.lower.context import FunctionContext, Place
from limonite.mir import nodes as mir
from limonite.mir.passes.pipeline import state_machine_of
from limonite.mir.passes.suspension import SELF_LOCAL
from limonite.ty import types as t

if TYPE_CHECKING:
    from limonite.codegen.debug.module import ModuleInfo

_DEREF = "DW_OP_deref"


class _Home(Struct, frozen=True):
    """Memory, as the DWARF operations that lead to it from the address of a stack slot."""

    form: Form
    slot: Value
    steps: tuple[str, ...] = ()

    def deref(self) -> _Home:
        return _Home(self.form.inner, self.slot, (*self.steps, _DEREF))

    def field(self, index: int, variant: int | None = None) -> _Home:
        offset, form = self.form.fields(variant)[index]
        return _Home(form, self.slot, (*self.steps, f"DW_OP_plus_uconst, {offset}"))


class Variables:
    def __init__(self, cx: ModuleInfo, fx: FunctionContext, b: LlvmFunction) -> None:
        self._cx, self._fx, self._b = cx, fx, b
        body = fx.body
        self._has_captures = body.def_id.kind is DefKind.CLOSURE
        self._arguments = range(1 + self._has_captures, body.arg_count + 1)
        self._named = [local for local, decl in enumerate(body.locals) if self._is_shown(decl)]
        self._indirect: dict[mir.Local, Value] = {}  # the slots that hold arguments' addresses
        in_memory = fx.analysis.in_memory.copy()
        for local in (*self._named, *range(1, body.arg_count + 1)):
            in_memory[local] = True
        fx.analysis = replace(fx.analysis, in_memory=in_memory)

    def decls(self) -> list[mir.LocalDecl]:
        return [self._fx.body.locals[local] for local in self._named]

    def _is_shown(self, decl: mir.LocalDecl) -> bool:
        """Not what the compiler named, but for the iterator of a `for`, nor what has no lines."""
        span, use = decl.span, decl.span.ctxt.expansion
        if not decl.name or use is None or decl.scope is None:
            return bool(decl.name)
        if use.kind is ExpansionKind.DESUGARING and use.name != "for":
            return False
        owner = def_id(span.function) if type(span) is mir.InlinedSpan else self._fx.body.def_id
        return shown_at(span, owner.crate, collapsed_macros(self._fx.db, owner.crate)) is span

    def keep_addresses(self) -> None:
        """An argument that stays in its caller's memory is at an address in a fleeting register."""
        b = self._b
        for local in range(1, self._fx.body.arg_count + 1):
            place = self._fx.slots[local]
            if type(place) is Place and place.address in b.parameters:
                self._indirect[local] = b.stack_slot(WORD_SIZE, WORD_SIZE)
                b.store(POINTER, place.address, self._indirect[local], WORD_SIZE)

    def declare(self, frames: Frames) -> list[str]:
        """Once the body is lowered. Gives the nodes of those of the function's own frame."""
        body, found = self._fx.body, []
        for local in dict.fromkeys([*self._arguments, *self._named]):
            if (home := self._home(local)) is not None:
                number = local - self._has_captures if local in self._arguments else 0
                found.append((body.locals[local], home, number))
        keeps_names = self._has_captures and body.def_id.crate not in self._fx.db.stored_crates
        if keeps_names and (itself := self._home(SELF_LOCAL)) is not None:
            found += [(decl, home, 0) for decl, home in self._kept(itself)]
        nodes = {self._declare(frames.of(each[0].span), *each): each[0] for each in found}
        return [node for node, decl in nodes.items() if type(decl.span) is not mir.InlinedSpan]

    def _home(self, local: mir.Local) -> _Home | None:
        """None if it is never assigned, or has no size that is known."""
        place = self._fx.slots[local]
        if type(place) is not Place or not place.form.sized:
            return None
        if local in self._indirect:
            return _Home(place.form, self._indirect[local], (_DEREF,))
        if place.form.kind is ZERO:
            return _Home(place.form, self._b.stack_slot(0, 1))
        return _Home(place.form, place.address)

    def _kept(self, itself: _Home) -> Iterator[tuple[mir.LocalDecl, _Home]]:
        """What is in the closure or coroutine. The latter is passed as a `Pin<&mut Self>`."""
        if type(itself.form.ty) is t.Adt:
            itself = itself.field(0)
        if type(itself.form.ty) is t.Ref:
            itself = itself.deref()
        for index, upvar in enumerate(self._fx.body.upvars):
            home = itself.field(index)
            if upvar.by_ref and not home.form.inner.sized:
                decl = mir.LocalDecl(home.form.ty, upvar.span, name=capture_name(upvar))
                yield decl, home  # only the reference says how large it is
            else:
                home = home.deref() if upvar.by_ref else home
                yield mir.LocalDecl(home.form.ty, upvar.span, name=capture_name(upvar)), home
        if type(ty := itself.form.ty) is t.Coroutine:
            machine = state_machine_of(self._fx.db, ty)
            homes = {
                saved: itself.field(index, variant)
                for variant, state in enumerate(machine.states)
                for index, saved in enumerate(state)
            }
            for saved, home in homes.items():
                if self._is_shown(machine.saved[saved]):
                    yield machine.saved[saved], home

    def _declare(self, frame: Frame, decl: mir.LocalDecl, home: _Home, argument_number: int) -> str:
        cx = self._cx
        if decl.kind is mir.LocalKind.GUARD_REF:
            home = home.deref()
        span = frame.shown_at(decl.span)
        scope = decl.scope and frame.shown_at(decl.scope)
        node = cx.metadata.add(
            f"distinct !DILocalVariable(name: {string(decl.name)}, arg: {argument_number},"
            f" scope: {frame.block(scope)}, file: {cx.file(span.file)},"
            f" line: {cx.line(span)}, type: {cx.type(home.form.ty)})"
        )
        self._b.declare_variable(home.slot, node, home.steps, frame.location_in(scope, span))
        return node
