"""Building calls and inline assembly.

Invariant: a call owns its arguments from the moment it starts, so no cleanup of the caller's drops
them. Intrinsics stay calls, but for the two that say where their argument is to be built.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.hir.queries import attrs
from limonite.mir import nodes as mir
from limonite.mir.build import exprs, places, values
from limonite.mir.build.context import UNIT_VALUE, Builder
from limonite.mir.nodes import Place
from limonite.mir.types import pointee_type
from limonite.thir import nodes as thir
from limonite.thir.inhabited import is_uninhabited
from limonite.ty import types as t
from limonite.ty.queries import field_types

_MAYBE_UNINIT_VALUE = 1  # the union's field that holds the value


def build_call(cx: Builder, destination: Place | None, expr: thir.Call) -> None:
    callee, ty = expr.function, expr.ty
    if destination is None:
        destination = cx.discarded_unit() if ty is t.UNIT else cx.temp(ty, expr.span)
    if type(callee.ty) is t.FnDef:
        in_place = _IN_PLACE_INTRINSICS.get(callee.ty.def_id.name)
        if in_place is not None and attrs(cx.db, callee.ty.def_id).has("rustc_intrinsic"):
            in_place(cx, destination, expr)
            return
    function = values.as_operand(cx, callee, False)
    args = tuple(values.as_arguments(cx, expr))
    following = cx.new_block()
    diverges = ty is t.NEVER or (cx.checked and is_uninhabited(cx.db, cx.env, ty, cx.source.def_id))
    target, unwind = None if diverges else following, cx.scopes.unwind()
    if cx.checked:
        unwind = _through_moved_argument(cx, args, unwind, expr.span)
    call = mir.Call(function, args, destination, target, unwind, expr.span, expr.caller_span)
    cx.end(call, following)


def _through_moved_argument(
    cx: Builder, args: tuple[mir.Operand, ...], unwind: mir.Unwind, span: Span
) -> mir.Unwind:
    """A drop that does nothing, as the argument has been moved. It keeps this edge apart from the
    shared cleanup for one block, where the borrow checker sees that what was moved is gone."""
    for arg in args:
        if type(arg) is mir.Move and not arg.place.projection:
            if cx.needs_drop(cx.locals[arg.place.local].ty):
                drop = mir.Drop(arg.place, unwind, mir.UNWIND_TERMINATE, span)
                return cx.body.add_block(mir.Block([], drop, True))
    return unwind


def _write_via_move(cx: Builder, destination: Place, expr: thir.Call) -> None:
    pointer = places.as_temporary(cx, expr.args[0], None, False)
    exprs.into(cx, pointer.deref(), expr.args[1])
    cx.assign(destination, UNIT_VALUE, expr.span)


def _write_box_via_move(cx: Builder, destination: Place, expr: thir.Call) -> None:
    """Builds the value inside a `Box<MaybeUninit<T>>`, which is freed if that panics."""
    box = places.as_temporary(cx, expr.args[0], None, False)
    cx.scopes.schedule_drop(cx.scopes.push(expr.span), box.local)
    place, ty = box.deref(), pointee_type(expr.args[0].ty)
    wanted, field = ty.args[0], _MAYBE_UNINIT_VALUE
    while ty is not wanted:  # through the transparent wrappers around the value
        assert isinstance(ty, t.Adt)
        ty = field_types(cx.db, cx.env, ty, 0)[field]
        place, field = place.field(field, ty), 0
    exprs.into(cx, place, expr.args[1])
    cx.scopes.forget()
    cx.assign(destination, mir.Move(box), expr.span)


_IN_PLACE_INTRINSICS = {
    "write_via_move": _write_via_move,
    "write_box_via_move": _write_box_via_move,
}


def build_asm(cx: Builder, expr: thir.InlineAsm) -> None:
    operands = []
    for operand in expr.operands:
        written = operand.written
        source: mir.Operand | None = None
        output = None
        if operand.input is not None and written.kind.endswith("out") and not written.split:
            output = places.as_place(cx, operand.input)
            source = mir.Copy(output)
        elif operand.input is not None:
            source = values.as_operand(cx, operand.input, False)
        if operand.output is not None:
            output = places.as_place(cx, operand.output)
        operands.append(
            mir.AsmOperand(written.kind, written.register, written.explicit, source, output)
        )
    asm, following = expr.written, cx.new_block()
    target = None if "noreturn" in asm.options else following
    end = mir.InlineAsm(
        asm.template, tuple(operands), asm.options, asm.clobber_abis, target, expr.span
    )
    cx.end(end, following)
