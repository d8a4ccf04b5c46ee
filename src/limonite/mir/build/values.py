"""Building an expression as an operand or an rvalue.

Invariant: an operand keeps its value from when it is built until it is used. It names the place
that it came from only when the caller says that nothing in between can change that place
(`direct`); otherwise it is a temporary.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.base.ids import DefKind
from limonite.crates.api import has_feature
from limonite.mir import nodes as mir
from limonite.mir.build import operators, places
from limonite.mir.build.context import UNIT_VALUE, Builder, user_type
from limonite.mir.nodes import Operand, Place, Rvalue
from limonite.mir.types import place_type
from limonite.thir import nodes as thir
from limonite.traits.api import is_sized
from limonite.ty import types as t
from limonite.ty.generics import Variance
from limonite.typeck.results import Adjust

_COERCIONS = {
    Adjust.REIFY_FN_POINTER: mir.CastKind.REIFY_FN_POINTER,
    Adjust.UNSAFE_FN_POINTER: mir.CastKind.UNSAFE_FN_POINTER,
    Adjust.CLOSURE_FN_POINTER: mir.CastKind.CLOSURE_FN_POINTER,
    Adjust.MUT_TO_CONST_POINTER: mir.CastKind.MUT_TO_CONST_POINTER,
    Adjust.ARRAY_TO_POINTER: mir.CastKind.ARRAY_TO_POINTER,
    Adjust.UNSIZE: mir.CastKind.UNSIZE,
}


def as_rvalue(cx: Builder, expr: thir.Expr, direct: bool = True) -> Rvalue:
    build = RVALUES.get(type(expr))
    if build is None:
        return mir.Move(places.as_temporary(cx, expr, None, False))
    if type(expr) in thir.PLACES and not direct:
        return cx.compute(expr.ty, build(cx, expr, True), expr.span)
    return build(cx, expr, direct)


def as_operand(cx: Builder, expr: thir.Expr, direct: bool = True) -> Operand:
    """A temporary made here is not dropped: the caller uses it at once, or schedules its drop."""
    value = as_rvalue(cx, expr)
    if type(value) is mir.Constant:
        return value
    if type(value) is mir.Copy or type(value) is mir.Move:
        place = value.place
        if type(expr) not in RVALUES:
            return value
        if not cx.checked and (direct or (type(value) is mir.Copy and is_unchanging(cx, place))):
            return value
    return cx.compute(expr.ty, value, expr.span)


def as_operands(
    cx: Builder, whole: thir.Expr, parts: Sequence[thir.Expr], direct: bool = True
) -> list[Operand]:
    """Operands that `whole` consumes at once. If one panics, those before it are dropped."""
    last_effect = len(parts) - 1
    while last_effect > 0 and is_inert(parts[last_effect]):
        last_effect -= 1
    if last_effect <= 0:
        return [as_operand(cx, expr, direct) for expr in parts]
    # They come before the statement's temporaries, unless those belong to `whole` as well.
    shared = cx.scopes.stack[-1].root is whole
    pending = cx.scopes.stack[-1] if shared else cx.scopes.push(whole.span)
    operands, scheduled = [], []
    for index, expr in enumerate(parts):
        operand = as_operand(cx, expr, direct and index >= last_effect)
        if index < last_effect and cx.needs_drop(expr.ty):
            if type(operand) is mir.Constant:
                operand = cx.compute(expr.ty, operand, expr.span)
            if type(operand) is mir.Move:
                scheduled.append(operand.place.local)
                cx.scopes.schedule_drop(pending, operand.place.local)
        operands.append(operand)
    if shared:
        cx.scopes.cancel_drops(pending, set(scheduled))
    else:
        cx.scopes.forget()
    return operands


def as_arguments(cx: Builder, call: thir.Call) -> list[Operand]:
    """As `as_operands`. An unsized argument fits in no temporary, so it is passed where it is."""
    if not cx.checked or not has_feature(cx.db, cx.source.def_id.crate, "unsized_fn_params"):
        return as_operands(cx, call, call.args)
    sized = [arg for arg in call.args if is_sized(cx.db, cx.env, arg.ty)]
    built = dict(zip(sized, as_operands(cx, call, sized)))
    return [built.get(arg) or mir.Move(places.as_place(cx, arg)) for arg in call.args]


def is_unchanging(cx: Builder, place: Place) -> bool:
    """Whether it is a variable that is assigned only once."""
    return not place.projection and not cx.locals[place.local].mutable


def is_inert(expr: thir.Expr) -> bool:
    """Whether evaluating it can neither panic, nor jump, nor write to or lock a place."""
    while True:
        if type(expr) is thir.Field:
            expr = expr.base
        elif type(expr) is thir.Deref:
            expr = expr.pointer
        elif type(expr) is thir.Borrow and not expr.mutable:
            expr = expr.place
        elif type(expr) is thir.Cast or type(expr) is thir.Coerce:
            expr = expr.operand
        else:
            return type(expr) is thir.Variable or type(expr) in thir.CONSTANTS


# Constants and places


def _literal(cx: Builder, expr: thir.Literal, direct: bool) -> Rvalue:
    if not cx.checked:
        return mir.Constant(expr.ty, expr.value)
    annotation = user_type(expr.annotation) if expr.annotation else None
    return mir.Constant(expr.ty, expr.value, expr.span, annotation)


def _named_const(cx: Builder, expr: thir.NamedConst, direct: bool) -> Rvalue:
    annotation = user_type(expr.annotation) if expr.annotation else None
    constant = mir.Constant(expr.ty, mir.ConstItem(expr.def_id, expr.args), expr.span, annotation)
    cx.required_consts.append(constant)
    return constant


def _read(cx: Builder, expr: thir.Expr, direct: bool) -> Rvalue:
    return cx.consume(places.as_place(cx, expr), expr.ty)


def _borrow(cx: Builder, expr: thir.Borrow, direct: bool) -> Rvalue:
    target = expr.place
    reborrows = not cx.checked and type(target) is thir.Deref and target.pointer.ty is expr.ty
    if reborrows and type(target) is thir.Deref and type(target.pointer) not in thir.PLACES:
        return as_rvalue(cx, target.pointer)
    place = places.as_place(cx, target, True)
    if reborrows and place.projection and type(place.projection[-1]) is mir.Deref:
        pointer = Place(place.local, place.projection[:-1])
        if not pointer.projection or place_type(cx.body, pointer) is expr.ty:
            copied = mir.Copy(pointer)
            return copied if direct else cx.compute(expr.ty, copied, expr.span)
    if not expr.mutable:
        return mir.Borrow(mir.BorrowKind.SHARED, place)
    if expr.two_phase:
        return mir.Borrow(mir.BorrowKind.TWO_PHASE, place)
    return mir.Borrow(mir.BorrowKind.UNIQUE if expr.unique else mir.BorrowKind.MUT, place)


def _raw_borrow(cx: Builder, expr: thir.RawBorrow, direct: bool) -> Rvalue:
    return mir.RawBorrow(expr.mutable, places.as_place(cx, expr.place, True))


def _use(cx: Builder, expr: thir.Use, direct: bool) -> Rvalue:
    if expr.annotation is None:
        return as_operand(cx, expr.operand, direct)
    place = places.as_temporary(cx, expr.operand, None, False)
    annotation = user_type(expr.annotation)
    cx.statements.append(mir.AscribeUserType(place, annotation, Variance.INVARIANT, expr.span))
    return mir.Move(place)


def _coerce(cx: Builder, expr: thir.Coerce, direct: bool) -> Rvalue:
    return mir.Cast(_COERCIONS[expr.kind], as_operand(cx, expr.operand, direct), expr.ty)


# Aggregates


def _sequence(cx: Builder, expr: thir.Sequence, direct: bool) -> Rvalue:
    if expr.ty is t.UNIT:
        return UNIT_VALUE
    return mir.Aggregate(expr.ty, 0, tuple(as_operands(cx, expr, expr.elements, direct)))


def _repeat(cx: Builder, expr: thir.Repeat, direct: bool) -> Rvalue:
    assert isinstance(expr.ty, t.Array)
    element = as_operand(cx, expr.element, False)
    if t.known_length(expr.ty.length) != 0:
        return mir.Repeat(element, expr.ty.length)
    if type(element) is mir.Move and cx.needs_drop(expr.element.ty):
        following = cx.new_block()
        cx.end(mir.Drop(element.place, following, cx.scopes.unwind(), expr.span), following)
    return mir.Aggregate(expr.ty, 0, ())


def _construct(cx: Builder, expr: thir.Construct, direct: bool) -> Rvalue:
    annotation = user_type(expr.annotation) if expr.annotation else None
    written = [field for _, field in expr.fields]
    if expr.base is not None:
        return mir.Aggregate(expr.ty, expr.variant, _update(cx, expr, expr.base), annotation)
    operands = as_operands(cx, expr, written, direct)
    if type(expr.ty) is t.Adt and expr.ty.def_id.kind is DefKind.UNION:
        return mir.Aggregate(expr.ty, expr.fields[0][0], tuple(operands), annotation)
    ordered = operands.copy()
    for (index, _), operand in zip(expr.fields, operands):
        ordered[index] = operand
    return mir.Aggregate(expr.ty, expr.variant, tuple(ordered), annotation)


def _update(cx: Builder, expr: thir.Construct, base: thir.Expr) -> tuple[Operand, ...]:
    """The fields of `S { written, ..base }`; the rest of `base` stays where it is."""
    pending = cx.scopes.push(expr.span)
    fields: dict[int, Operand] = {}
    for index, field in expr.fields:
        operand = fields[index] = as_operand(cx, field, False)
        if type(operand) is mir.Move and cx.needs_drop(field.ty):
            cx.scopes.schedule_drop(pending, operand.place.local)
    source = places.as_open_place(cx, base)
    cx.scopes.forget()
    for index, ty in enumerate(expr.field_types):
        if index not in fields:
            taken = cx.consume(places.close(cx, source.field(index, ty)), ty)
            fields[index] = cx.compute(ty, taken, expr.span)
    return tuple([fields[index] for index in range(len(fields))])


def _closure(cx: Builder, expr: thir.Closure, direct: bool) -> Rvalue:
    if cx.checked:
        for read in expr.fake_reads:
            place = places.resolve(cx, places.as_open_place(cx, read))
            if place is not None:
                cause = mir.FakeReadCause.MATCHED_PLACE
                cx.statements.append(mir.FakeRead(place, cause, read.span))
    captures = [
        cx.consume(places.as_place(cx, capture), capture.ty)
        if direct and type(capture) in thir.PLACES
        else as_operand(cx, capture, direct)
        for capture in expr.captures
    ]
    return mir.Aggregate(expr.ty, 0, tuple(captures))


# The expressions that are one rvalue; `exprs.into` builds the rest.
RVALUES: dict[type, Callable[[Builder, Any, bool], Rvalue]] = {
    **dict.fromkeys(thir.PLACES, _read),
    thir.Literal: _literal,
    thir.NamedConst: _named_const,
    thir.ConstParam: lambda cx, expr, direct: mir.Constant(expr.ty, expr.param, expr.span),
    thir.StaticRef: lambda cx, expr, direct: places.static_address(expr),
    thir.Borrow: _borrow,
    thir.RawBorrow: _raw_borrow,
    thir.Use: _use,
    thir.Coerce: _coerce,
    thir.Cast: lambda cx, expr, direct: operators.build_cast(cx, expr, direct),
    thir.Unary: lambda cx, expr, direct: operators.build_unary(cx, expr, direct),
    thir.Binary: lambda cx, expr, direct: operators.build_binary(cx, expr, direct),
    thir.Sequence: _sequence,
    thir.Repeat: _repeat,
    thir.Construct: _construct,
    thir.Closure: _closure,
}
