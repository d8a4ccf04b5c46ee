"""Casts and unsizing coercions."""

from __future__ import annotations

from collections.abc import Callable

from limonite.codegen import data, errors
from limonite.codegen.builder import POINTER, WORD, MachineType, Value
from limonite.codegen.forms import PAIR, ZERO, Form
from limonite.codegen.lower import aggregates, arithmetic, debug_checks, unsized, values
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand
from limonite.mir.nodes import CastKind
from limonite.traits.api import lockstep_tails
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.predicates import MONO_ENV
from limonite.ty.values import Pointer, VtableRef

_FLOAT_ORDER = ("half", "float", "double", "fp128")


def _int_to_int(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    source = value.form
    resized = arithmetic.resize(fx, value.first, source.first, target.first, source.signed)
    return Operand(target, resized)


def _int_to_float(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    op = "sitofp" if value.form.signed else "uitofp"
    return Operand(target, fx.b.convert(op, value.form.first, value.first, target.first))


def _float_to_int(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    name = "fptosi.sat" if target.signed else "fptoui.sat"
    return Operand(target, fx.b.primitive(name, target.first, (value.form.first, value.first)))


def _float_to_float(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    source: MachineType = value.form.first
    if source == target.first:
        return Operand(target, value.first)
    op = "fpext" if _FLOAT_ORDER.index(source) < _FLOAT_ORDER.index(target.first) else "fptrunc"
    return Operand(target, fx.b.convert(op, source, value.first, target.first))


def _same_address(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    if target.kind is PAIR:
        return Operand(target, value.first, value.second)
    return Operand(target, value.first)


def _expose(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    return Operand(target, fx.b.convert("ptrtoint", POINTER, value.first, target.first))


def _from_exposed(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    address = arithmetic.resize(fx, value.first, value.form.first, WORD, value.form.signed)
    return Operand(target, fx.b.convert("inttoptr", WORD, address, POINTER))


def transmute(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    if value.form.size != target.size:
        fx.db.emit(errors.transmute_sizes(fx.span, value.form.ty, target.ty))
        raise Abandoned
    if fx.has_debug_checks:
        debug_checks.check_enum(fx, value, target)
    return values.transmute(fx, value, target)


def _reify(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    function = value.form.ty
    assert type(function) is t.FnDef
    instance = queries.resolve_fn_pointer(fx.db, MONO_ENV, function.def_id, function.args)
    assert instance is not None, f"`{function}` names no function"
    return Operand(target, fx.unit.function(instance))


def _closure_pointer(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    closure = value.form.ty
    assert type(closure) is t.Closure
    shim = Instance(InstanceKind.CLOSURE_PTR_SHIM, closure.def_id, closure.args)
    return Operand(target, fx.unit.function(shim))


def _unsize(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    source = value.form
    if target.kind is ZERO:
        return Operand(target)
    if source is target:
        return value
    if type(source.ty) is t.PatternType and type(target.ty) is t.PatternType:
        base = Operand(fx.forms[source.ty.base], value.first, value.second)
        return _same_address(fx, _unsize(fx, base, fx.forms[target.ty.base]), target)
    if type(source.ty) is not t.Adt:
        return Operand(target, value.first, _metadata(fx, value, target))
    fields = [
        _unsize(fx, values.field_of(fx, value, *before), after)
        for before, (_, after) in zip(source.fields(), target.fields())
    ]
    return aggregates.from_fields(fx, target, fields)


def _metadata(fx: FunctionContext, pointer: Operand, target: Form) -> Value:
    before, after = lockstep_tails(fx.db, MONO_ENV, pointer.form.inner.ty, target.inner.ty)
    if type(before) is t.Array and type(after) is t.Slice:
        return fx.forms[before].layout.count
    assert type(after) is t.Dynamic, f"`{before}` cannot become `{after}`"
    if type(before) is not t.Dynamic:
        return data.pointer_value(fx.unit, Pointer(VtableRef(before, after.principal)))
    if after.principal is None or before.principal is after.principal:
        return pointer.second
    slot = queries.upcast_slot(fx.db, before, after)
    return pointer.second if slot is None else unsized.vtable_pointer(fx, pointer.second, slot)


CASTS: dict[CastKind, Callable[[FunctionContext, Operand, Form], Operand]] = {
    CastKind.INT_TO_INT: _int_to_int,
    CastKind.INT_TO_FLOAT: _int_to_float,
    CastKind.FLOAT_TO_INT: _float_to_int,
    CastKind.FLOAT_TO_FLOAT: _float_to_float,
    CastKind.PTR_TO_PTR: _same_address,
    CastKind.FN_PTR_TO_PTR: _same_address,
    CastKind.EXPOSE_PROVENANCE: _expose,
    CastKind.WITH_EXPOSED_PROVENANCE: _from_exposed,
    CastKind.TRANSMUTE: transmute,
    CastKind.UNSIZE: _unsize,
    CastKind.REIFY_FN_POINTER: _reify,
    CastKind.CLOSURE_FN_POINTER: _closure_pointer,
    CastKind.UNSAFE_FN_POINTER: _same_address,
    CastKind.MUT_TO_CONST_POINTER: _same_address,
    CastKind.ARRAY_TO_POINTER: _same_address,
}
