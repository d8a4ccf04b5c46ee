"""MIR's `Call` and `Drop`."""

from __future__ import annotations

from limonite.base.diagnostics import unsupported
from limonite.codegen.builder import Value
from limonite.codegen.forms import Form
from limonite.codegen.intrinsics.call import IntrinsicCall
from limonite.codegen.intrinsics.table import INTRINSICS
from limonite.codegen.lower import folding, places, unsized, values
from limonite.codegen.lower.callees import Callee, resolve_callee
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand, Place
from limonite.codegen.lower.invoke import Arguments, invoke, is_null, thin_pointer
from limonite.hir.queries import has_body, lang_item
from limonite.interp.function_facts import RUST_ABIS
from limonite.mir import nodes as mir
from limonite.mir.types import place_type
from limonite.ty import types as t
from limonite.ty.instance import VTABLE_DROP, Instance, InstanceKind, item_instance
from limonite.ty.regions import ERASED


def lower_call(fx: FunctionContext, call: mir.Call) -> mir.BlockId:
    function = call.function
    arguments = Arguments()
    for each in call.args:
        arguments.add(places.operand(fx, each), type(each) is mir.Move)
    form, memory = places.destination(fx, call.destination)
    if type(function) is mir.Constant and type(function.ty) is t.FnDef:
        callee = resolve_callee(fx.db, fx.form_of.apply(function.ty))
        result = call_item(fx, call, callee, arguments, form, memory)
    else:
        value = places.operand(fx, function)
        if type(value.form.ty) is t.FnDef:
            callee = resolve_callee(fx.db, value.form.ty)
            result = call_item(fx, call, callee, arguments, form, memory)
        else:
            result = _call_pointer(fx, call, value, arguments, form, memory)
    if form.layout.uninhabited:
        return fx.go_to(None)
    if result is not None:
        places.assign(fx, call.destination, memory, result)
    return fx.go_to(call.target)


def _call_pointer(
    fx: FunctionContext,
    call: mir.Call,
    pointer: Operand,
    arguments: Arguments,
    form: Form,
    memory: Place | None,
) -> Operand | None:
    assert type(pointer.form.ty) is t.FnPtr
    signature = pointer.form.ty.signature.value
    abi = signature.abi
    if abi == "rust-call":
        arguments.spread_last(fx)
    unwind = call.unwind if abi in RUST_ABIS or abi.endswith("-unwind") else mir.UNWIND_UNREACHABLE
    fixed_count = len(signature.inputs) if signature.variadic else None
    return invoke(fx, pointer.first, abi, arguments, form, memory, unwind, fixed_count)


def call_item(
    fx: FunctionContext,
    call: mir.Call,
    callee: Callee,
    arguments: Arguments,
    form: Form,
    memory: Place | None,
) -> Operand | None:
    instance = callee.instance
    target: Instance | Value = instance
    kind = instance.kind
    if kind is InstanceKind.INTRINSIC:
        name = instance.def_id.name
        if name == "const_eval_select":
            return _call_at_run_time(fx, call, arguments, form, memory)
        if name in INTRINSICS:
            return INTRINSICS[name](
                fx, IntrinsicCall(name, instance.args, arguments.operands, form)
            )
        if not has_body(fx.db, instance.def_id):
            fx.db.emit(unsupported(call.span, f"the intrinsic `{name}`"))
            raise Abandoned
        target = item_instance(instance.def_id, instance.args)
    elif kind is InstanceKind.VIRTUAL:
        receiver = arguments.operands[0]
        target = unsized.vtable_pointer(fx, receiver.second, instance.slot)
        arguments.operands[0] = thin_pointer(fx, receiver.first)
    elif kind is InstanceKind.DROP_GLUE:
        pointer = arguments.operands[0]
        pointee = pointer.form.inner
        if pointee.needs_drop:
            drop(fx, Place(pointee, pointer.first, pointee.align, pointer.second), call.unwind)
        return Operand(form)
    elif not call.args and (known := folding.fixed_result(fx.unit, instance, form)) is not None:
        return Operand(form, known)
    if callee.abi == "rust-call":
        arguments.spread_last(fx)
    if callee.takes_location:
        arguments.add_location(fx, call.caller_span)
    unwind = call.unwind if callee.unwinds else mir.UNWIND_UNREACHABLE
    return invoke(fx, target, callee.abi, arguments, form, memory, unwind, callee.fixed_count)


def _call_at_run_time(
    fx: FunctionContext, call: mir.Call, arguments: Arguments, form: Form, memory: Place | None
) -> Operand | None:
    """`const_eval_select(arguments, at_compile_time, at_run_time)`."""
    packed, _, chosen = arguments.operands
    assert type(chosen.form.ty) is t.FnDef
    callee = resolve_callee(fx.db, chosen.form.ty)
    if packed.form.ty is t.UNIT:
        if (known := folding.fixed_result(fx.unit, callee.instance, form)) is not None:
            return Operand(form, known)
    spread = Arguments()
    spread.add(packed, arguments.owned[0])
    spread.spread_last(fx)
    return call_item(fx, call, callee, spread, form, memory)


def lower_drop(fx: FunctionContext, end: mir.Drop) -> mir.BlockId:
    if fx.form_of[place_type(fx.body, end.place)].needs_drop:
        drop(fx, places.address_of(fx, end.place), end.unwind)
    return fx.go_to(end.target)


def drop(fx: FunctionContext, place: Place, unwind: mir.Unwind) -> None:
    # A wrapper's glue would only pass it on, unless that has checks to make.
    while (part := place.form.dropped_part) is not None and not fx.unit.profile.is_checked:
        place = values.field_place(fx, place, *part)
    ty, unit_form, b = place.form.ty, fx.forms[t.UNIT], fx.b
    if type(ty) is not t.Dynamic:
        glue = Instance(InstanceKind.DROP_GLUE, lang_item(fx.db, "drop_in_place"), (ty,))
        pointer = Operand(fx.forms[t.Ref(ERASED, ty, True)], place.address, place.metadata)
        invoke(fx, glue, "Rust", Arguments(pointer), unit_form, None, unwind)
        return
    method = unsized.vtable_pointer(fx, place.metadata, VTABLE_DROP, nullable=True)
    present, done = b.new_label(), b.new_label()
    b.branch(is_null(fx, method), done, present, None)
    b.start(present)
    invoke(fx, method, "Rust", Arguments(thin_pointer(fx, place.address)), unit_form, None, unwind)
    b.jump(done)
    b.start(done)
