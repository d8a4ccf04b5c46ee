"""MIR's statements and rvalues."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.codegen.builder import Value
from limonite.codegen.forms import MEMORY, PAIR, Form
from limonite.codegen.lower import aggregates, arithmetic, casts, places, values
from limonite.codegen.lower.context import FunctionContext, Operand, Place
from limonite.codegen.lower.places import operand
from limonite.mir import nodes as mir
from limonite.mir.visit import Use
from limonite.ty.types import BOOL

# Each takes the result's form and, if it has any, its memory. It returns the result, or else
# None to say that it has written it there.
_Rule = Callable[[FunctionContext, Any, Form, Place | None], Operand | None]


def lower_statements(fx: FunctionContext, statements: list[mir.Statement]) -> None:
    for statement in statements:
        if type(statement) is mir.Assign:
            fx.span = statement.span
            if fx.debug is not None:
                fx.debug.locate(statement.span)
            value = statement.value
            form, memory = places.destination(fx, statement.place)
            result = RULES[type(value)](fx, value, form, memory)
            if result is not None:
                places.assign(fx, statement.place, memory, result)
        elif type(statement) is mir.SetDiscriminant:
            aggregates.set_discriminant(
                fx, places.address_of(fx, statement.place), statement.variant
            )
        elif fx.optimised and isinstance(statement, (mir.StorageLive, mir.StorageDead)):
            _mark_storage(fx, statement.local, type(statement) is mir.StorageLive)


def _mark_storage(fx: FunctionContext, local: mir.Local, live: bool) -> None:
    """A smaller local nearly always ends up in registers, so marks would only cost time."""
    form = places.local_form(fx, local)
    if form.kind is MEMORY and form.sized and local > fx.body.arg_count:
        slot = places.local_slot(fx, local)
        assert isinstance(slot, Place)
        fx.b.mark_slot(slot.address, live)


def _use(fx: FunctionContext, value: mir.Operand, form: Form, memory: Place | None) -> Operand:
    return operand(fx, value)


def _borrow(
    fx: FunctionContext, value: mir.Borrow | mir.RawBorrow, form: Form, memory: Place | None
) -> Operand:
    use = Use.SHARED_BORROW if type(value) is mir.Borrow else Use.RAW_BORROW
    return values.pointer_to(places.address_of(fx, value.place, use), form)


def _thread_local(
    fx: FunctionContext, value: mir.ThreadLocalRef, form: Form, memory: Place | None
) -> Operand:
    return Operand(form, fx.b.thread_local_address(fx.unit.static(value.def_id)))


def _length(fx: FunctionContext, value: mir.Len, form: Form, memory: Place | None) -> Operand:
    return Operand(form, places.length_of(places.address_of(fx, value.place)))


def _cast(fx: FunctionContext, value: mir.Cast, form: Form, memory: Place | None) -> Operand:
    return casts.CASTS[value.kind](fx, operand(fx, value.operand), form)


def _binary(fx: FunctionContext, value: mir.BinaryOp, form: Form, memory: Place | None) -> Operand:
    left, right = operand(fx, value.left), operand(fx, value.right)
    wrapping = arithmetic.WRAPPING.get(value.op)
    if wrapping is None:
        return Operand(form, arithmetic.binary(fx, value.op, left, right))
    return with_flag(fx, form, left.form, *arithmetic.with_overflow(fx, wrapping, left, right))


def with_flag(fx: FunctionContext, pair: Form, form: Form, value: Value, flag: Value) -> Operand:
    """The tuple of a scalar of `form` and a `bool`."""
    if pair.kind is PAIR and not pair.layout.offsets[0]:
        return Operand(pair, value, flag)
    return aggregates.from_fields(fx, pair, [Operand(form, value), Operand(fx.forms[BOOL], flag)])


def _unary(fx: FunctionContext, value: mir.UnaryOp, form: Form, memory: Place | None) -> Operand:
    return Operand(form, arithmetic.unary(fx, value.op, operand(fx, value.operand)))


def _discriminant(
    fx: FunctionContext, value: mir.Discriminant, form: Form, memory: Place | None
) -> Operand:
    return aggregates.discriminant(fx, places.locate(fx, value.place, Use.INSPECT), form)


def _aggregate(
    fx: FunctionContext, value: mir.Aggregate, form: Form, memory: Place | None
) -> Operand | None:
    parts = aggregates.parts_of(form, value.variant, [operand(fx, each) for each in value.operands])
    return aggregates.build(fx, form, value.variant, parts, memory)


def _repeat(
    fx: FunctionContext, value: mir.Repeat, form: Form, memory: Place | None
) -> Operand | None:
    place = memory or values.temporary(fx, form)
    aggregates.repeat(fx, operand(fx, value.operand), place)
    return None if memory else values.load(fx, place)


RULES: dict[type, _Rule] = {
    mir.Copy: _use,
    mir.Move: _use,
    mir.Constant: _use,
    mir.Borrow: _borrow,
    mir.RawBorrow: _borrow,
    mir.ThreadLocalRef: _thread_local,
    mir.Len: _length,
    mir.Cast: _cast,
    mir.BinaryOp: _binary,
    mir.UnaryOp: _unary,
    mir.Discriminant: _discriminant,
    mir.Aggregate: _aggregate,
    mir.Repeat: _repeat,
}
