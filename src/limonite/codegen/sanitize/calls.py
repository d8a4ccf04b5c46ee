"""Calls and drops, with their checks, and calls into unchecked code.

Invariant: where caller and callee may disagree about the signature, the callee compares the two as
it begins, and the caller decodes the result.
"""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace

from limonite.base.ids import DefKind
from limonite.base.span import Span
from limonite.codegen.abi import UNADJUSTED
from limonite.codegen.builder import Value
from limonite.codegen.forms import MEMORY, ZERO, Form
from limonite.codegen.intrinsics.call import IntrinsicCall
from limonite.codegen.intrinsics.table import INTRINSICS
from limonite.codegen.lower import calls, folding
from limonite.codegen.lower import values as plain_values
from limonite.codegen.lower.callees import Callee, resolve_callee
from limonite.codegen.lower.context import Operand, Place
from limonite.codegen.lower.invoke import Arguments, invoke
from limonite.codegen.sanitize import foreign, intrinsics, places, values
from limonite.codegen.sanitize.constants import is_unchecked
from limonite.codegen.sanitize.context import Checker, InMemory
from limonite.codegen.sanitize.runtime import FOREIGN, Mode
from limonite.codegen.sanitize.shadows import CallPlan, marks_of, shadow_of
from limonite.codegen.sanitize.sites import signature_digest
from limonite.codegen.sanitize.statements import check_vtable
from limonite.interp.function_facts import RUST_ABIS
from limonite.interp.link_names import exported_items, link_name
from limonite.interp.program import native_only, signatures
from limonite.interp.program.aliasing import PointerKind
from limonite.mir import nodes as mir
from limonite.mir.passes.unwinding import abi_may_unwind
from limonite.mir.types import place_type
from limonite.ty import types as t
from limonite.ty.instance import InstanceKind, item_instance


def lower_call(cx: Checker, call: mir.Call) -> mir.BlockId:
    fx = cx.fx
    arguments = Arguments()
    for each in call.args:
        arguments.add(places.operand(cx, each), is_owned=True)
    form = fx.form_of[place_type(fx.body, call.destination)]
    function = places.operand(cx, call.function)
    if type(function.form.ty) is t.FnDef:
        result = _call_item(cx, call, resolve_callee(cx.db, function.form.ty), arguments, form)
    else:
        result = _call_pointer(cx, call, function, arguments, form)
    if call.target is None or form.layout.uninhabited:
        cx.refuse("a function that must never return has returned")
        return fx.go_to(None)
    places.assign(cx, call.destination, result)
    return fx.go_to(call.target)


def _memory_for(cx: Checker, form: Form) -> Place | None:
    return values.temporary(cx, form) if form.kind is MEMORY else None


def _result(cx: Checker, returned: Operand | None, memory: Place | None, form: Form) -> Operand:
    if returned is None:
        returned = Operand(form) if memory is None else plain_values.load(cx.fx, memory)
    return returned


def _outliving(cx: Checker, result: Operand) -> Operand:
    """A returned reference must outlive the call."""
    return values.renewed(cx, result) if cx.is_users else result


def _call_item(
    cx: Checker, call: mir.Call, callee: Callee, arguments: Arguments, form: Form
) -> Operand:
    fx, instance, operands = cx.fx, callee.instance, arguments.operands
    if instance.kind is InstanceKind.INTRINSIC:
        name = instance.def_id.name
        if name == "const_eval_select":
            return _call_at_run_time(cx, call, arguments, form)
        if name in INTRINSICS:
            return intrinsics.lower(cx, IntrinsicCall(name, instance.args, operands, form))
    elif instance.kind is InstanceKind.VIRTUAL:
        assert type(receiver := instance.args[0]) is t.Dynamic
        check_vtable(cx, receiver, operands[0].second)
    elif instance.kind is InstanceKind.DROP_GLUE:
        pointee = operands[0].form.inner
        if type(pointee.ty) is t.Dynamic or not pointee.needs_drop:  # there may be no glue to do it
            values.borrowed(cx, operands[0], PointerKind.MUTABLE)
    elif is_unchecked(cx.db, instance):
        return _call_foreign(cx, call, callee, arguments, form)
    elif native_only.hides_races(cx.db, instance):
        return Operand(form)
    elif native_only.hides_uninitialised(cx.db, instance):
        return values.decoded(cx, plain_values.undefined(fx, form))
    if callee.abi == "rust-call":
        arguments.spread_last(fx)
        callee = replace(callee, abi="Rust")
    memory, is_c = _memory_for(cx, form), callee.abi not in RUST_ABIS
    is_lean = not is_c and all([_is_lean(cx, each.form) for each in arguments.operands])
    cx.b.plan = CallPlan(is_lean=is_lean, is_c=is_c, has_plain_result=cx.demands(form).is_plain)
    returned = calls.call_item(fx, call, callee, arguments, form, memory)
    cx.b.plan = CallPlan()  # the call may have been folded away
    return _outliving(cx, _result(cx, returned, memory, form))


def _is_lean(cx: Checker, form: Form) -> bool:
    """Whether only a pointer among its machine arguments may have a shadow."""
    if form.kind is MEMORY:
        return form.size > 8 or cx.demands(form).is_plain
    return not values.is_loose(form) and form.first[:1] != "<"


def _call_at_run_time(cx: Checker, call: mir.Call, arguments: Arguments, form: Form) -> Operand:
    """`const_eval_select(arguments, at_compile_time, at_run_time)`."""
    packed, _, chosen = arguments.operands
    assert type(chosen.form.ty) is t.FnDef
    callee, spread = resolve_callee(cx.db, chosen.form.ty), Arguments()
    spread.add(packed, is_owned=True)
    spread.spread_last(cx.fx)
    known = None if spread.operands else folding.fixed_result(cx.fx.unit, callee.instance, form)
    return _call_item(cx, call, callee, spread, form) if known is None else Operand(form, known)


def _believed(cx: Checker, signature: t.FnSig, arguments: Arguments, form: Form) -> str:
    """The record of the signature that the caller believes in."""
    inputs = [each.form for each in arguments.operands]
    digest = signature_digest(cx.db, signature.abi, inputs, form) + signature.variadic
    return cx.in_record(cx.record.signature(digest & 0xFFFF_FFFF, str(signature)))


def _prepare_uncertain(
    cx: Checker, abi: str, mode: Value | None, arguments: Arguments, form: Form
) -> Place | None:
    """For a callee that may need marks where the caller does not. Gives the result's memory."""
    for index, each in enumerate(arguments.operands):
        if each.form.kind is MEMORY and each.form.sized and marks_of(each.first) is None:
            arguments.operands[index] = values.marked(cx, each)
    plan = CallPlan(is_c=mode is not None or abi not in RUST_ABIS, mode=mode)
    if not abi_may_unwind(abi) and cx.is_users:
        message = f'a panic unwinds out of a call with the ABI "{abi}"'
        plan.on_unwind = partial(_refuse_unwinding, cx, cx.fx.span, message)
    memory = None
    if form.kind is MEMORY:
        memory = plain_values.temporary(cx.fx, form)
        cx.b.copy_marks(marks_of(memory.address) or 0, None, form.size)
    cx.b.plan = plan
    return memory


def _refuse_unwinding(cx: Checker, span: Span, message: str) -> None:
    cx.fx.span = span
    cx.refuse(message)
    cx.plain.unreachable()


def _call_pointer(
    cx: Checker, call: mir.Call, pointer: Operand, arguments: Arguments, form: Form
) -> Operand:
    assert type(pointer.form.ty) is t.FnPtr
    signature = pointer.form.ty.signature.value
    if signature.abi == "rust-call":
        arguments.spread_last(cx.fx)
    # The library calls no unchecked function through a pointer but to ask the C library something.
    if_foreign = int(Mode.UNKNOWN if cx.is_users else Mode.QUIET)
    believed = _believed(cx, signature, arguments, form)
    (mode,) = cx.runtime(
        "call_pointer", shadow_of(pointer.first), pointer.first, believed, if_foreign
    )
    abi = "Rust" if signature.abi in RUST_ABIS else signature.abi
    memory = _prepare_uncertain(cx, abi, None if abi == "Rust" else mode, arguments, form)
    unwind = call.unwind if abi_may_unwind(abi) else mir.UNWIND_UNREACHABLE
    fixed_count = len(signature.inputs) if signature.variadic else None
    returned = invoke(cx.fx, pointer.first, abi, arguments, form, memory, unwind, fixed_count)
    return _outliving(cx, values.decoded(cx, _result(cx, returned, memory, form)))


def _call_foreign(
    cx: Checker, call: mir.Call, callee: Callee, arguments: Arguments, form: Form
) -> Operand:
    db, fx, declaration = cx.db, cx.fx, callee.instance.def_id
    name, is_library = link_name(db, declaration) or "", declaration.crate in db.stored_crates
    if callee.abi == UNADJUSTED:
        return _call_instruction(cx, call, callee, arguments, form)
    defined = None if is_library else exported_items(db).get(name)
    mode: Mode | None = foreign.mode_of(name, is_library)
    if defined is not None and defined.kind is DefKind.STATIC:
        cx.refuse(f"`{name}` is called, but it is a static")
    elif defined is not None and not is_unchecked(db, item_instance(defined)):
        declared, mode = signatures.signature_of(db, callee.instance), None
        cx.runtime("expect", _believed(cx, declared, arguments, form))
    elif callee.abi in RUST_ABIS and (is_library or name.startswith("__rust_")):
        mode = None
    elif not is_library and (complaint := _misdeclared(cx, name, callee)) is not None:
        cx.refuse(f"`{name}` {complaint}")
    elif (stand_in := foreign.stand_in(name, is_library)) is not None:
        return _call_stand_in(cx, stand_in, name, arguments, form)
    memory = _prepare_uncertain(cx, callee.abi, mode and int(mode), arguments, form)
    result = _result(cx, calls.call_item(fx, call, callee, arguments, form, memory), memory, form)
    if is_library and mode is None:
        return result
    return _outliving(cx, values.decoded(cx, result))


def _misdeclared(cx: Checker, name: str, callee: Callee) -> str | None:
    """Of the functions of the C library that the interpreter knows."""
    from limonite.interp.program.libc.table import known_signature

    if (own := known_signature(name)) is None or name in foreign.DECLARED_SEVERAL_WAYS:
        return None
    return signatures.mismatch(cx.db, signatures.signature_of(cx.db, callee.instance), own)


def _call_stand_in(
    cx: Checker, symbol: str, name: str, arguments: Arguments, form: Form
) -> Operand:
    fx = cx.fx
    while name == foreign.SYSCALL and len(arguments.operands) < foreign.SYSCALL_ARGUMENTS:
        arguments.add(Operand(fx.forms[t.USIZE], 0))
    signature = fx.unit.conventions.get(
        "C", [each.form for each in arguments.operands], form
    ).signature
    function = fx.unit.c_function(symbol, signature)
    return invoke(fx, function, "C", arguments, form, None, mir.UNWIND_UNREACHABLE) or Operand(form)


def _call_instruction(
    cx: Checker, call: mir.Call, callee: Callee, arguments: Arguments, form: Form
) -> Operand:
    """One of LLVM's intrinsics."""
    if link_name(cx.db, callee.instance.def_id) == foreign.SPIN_HINT:
        cx.runtime("give_way")
    for each in arguments.operands:
        values.share(cx, each)
    memory = _memory_for(cx, form)
    cx.b.plan = CallPlan(is_lean=True, has_plain_result=True)
    result = _result(
        cx, calls.call_item(cx.fx, call, callee, arguments, form, memory), memory, form
    )
    return result if form.kind in (MEMORY, ZERO) else values.with_shadows(result, FOREIGN, FOREIGN)


def lower_drop(cx: Checker, drop: mir.Drop) -> mir.BlockId:
    fx = cx.fx
    form = fx.form_of[place_type(fx.body, drop.place)]
    if not form.needs_drop:
        return fx.go_to(drop.target)
    is_private = not drop.place.is_indirect and drop.place.local not in cx.homes and form.sized
    if is_private and form.kind is not ZERO:  # only its destructor needs it to be in memory
        here, _ = places.locate(cx, drop.place)
        assert not isinstance(here, InMemory)
        calls.drop(fx, Place(form, places.push_temporary(cx, here).base, form.align), drop.unwind)
        cx.runtime("pop_temporary")
    else:
        place = places.address_of(cx, drop.place)
        if type(form.ty) is t.Dynamic:
            check_vtable(cx, form.ty, place.metadata)
        calls.drop(fx, place, drop.unwind)
    return fx.go_to(drop.target)
