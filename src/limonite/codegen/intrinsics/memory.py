"""Intrinsics on pointers and memory, and those that ask about a type."""

from __future__ import annotations

from limonite.codegen.builder import POINTER, WORD, Parameter, Signature, Value
from limonite.codegen.forms import MEMORY, PAIR, SCALAR, ZERO, Form
from limonite.codegen.intrinsics.call import IntrinsicCall, intrinsic
from limonite.codegen.lower import aggregates, casts, constants, unsized, values
from limonite.codegen.lower.context import FunctionContext, Operand, Place
from limonite.interp.builtin_values import nullary_intrinsic
from limonite.ty.instance import VTABLE_ALIGN, VTABLE_SIZE

_MEMCMP = Signature((Parameter(POINTER), Parameter(POINTER), Parameter(WORD)), (Parameter("i32"),))
_LARGEST_COMPARED_AS_INTEGER = 16


@intrinsic("size_of", "align_of", "needs_drop", "variant_count", "type_name", "type_id")
def _about_type(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    value = nullary_intrinsic(fx.db, call.name, call.generics)
    assert value is not None
    return constants.from_value(fx, value, call.result)


@intrinsic("offset_of")
def _offset_of(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    variant, field = [int(each.first) for each in call.args]
    return call.gives(call.subject(fx).fields(variant)[field][0])


@intrinsic("size_of_val", "align_of_val")
def _about_value(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    measure = unsized.size_of if call.name == "size_of_val" else unsized.align_of
    return call.gives(measure(fx, call.subject(fx), call.args[0].second))


@intrinsic("vtable_size", "vtable_align")
def _about_vtable(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    slot = VTABLE_SIZE if call.name == "vtable_size" else VTABLE_ALIGN
    return call.gives(unsized.vtable_word(fx, call.args[0].first, slot))


@intrinsic("discriminant_value")
def _discriminant(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return aggregates.discriminant(fx, values.dereference(fx, call.args[0]), call.result)


@intrinsic("transmute")
def _transmute(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return casts.transmute(fx, call.args[0], call.result)


@intrinsic("transmute_unchecked")
def _transmute_unchecked(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    if call.args[0].form.size != call.result.size:  # in a branch that cannot be taken
        return values.undefined(fx, call.result)
    return values.transmute(fx, call.args[0], call.result)


@intrinsic("offset", "slice_get_unchecked", "arith_offset")
def _offset(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    base, count = call.args
    flags = "" if call.name == "arith_offset" else "inbounds" + " nuw" * (not count.form.signed)
    return call.gives(fx.b.element(base.first, call.result.inner.size, count.first, flags))


@intrinsic("ptr_offset_from", "ptr_offset_from_unsigned")
def _distance(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    b, stride = fx.b, call.subject(fx).size
    end, start = [b.convert("ptrtoint", POINTER, each.first, WORD) for each in call.args]
    subtract, divide = ("sub", "sdiv exact") if call.result.signed else ("sub nuw", "udiv exact")
    distance = b.binary(subtract, WORD, end, start)
    return call.gives(distance if stride <= 1 else b.binary(divide, WORD, distance, stride))


@intrinsic("ptr_mask")
def _mask(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(fx.b.primitive("ptrmask", POINTER, *call.typed()))


@intrinsic("ptr_metadata")
def _metadata(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(call.args[0].second)


@intrinsic("aggregate_raw_ptr")
def _from_parts(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return Operand(call.result, call.args[0].first, call.args[1].first)


@intrinsic("read_via_copy")
def _read(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return values.load(fx, values.dereference(fx, call.args[0]))


@intrinsic("write_via_move", "nontemporal_store", "write_box_via_move")
def _write(fx: FunctionContext, call: IntrinsicCall) -> Operand | None:
    pointer, value = call.args
    values.store(fx, value, values.dereference(fx, pointer).address, value.form.align)
    return pointer if call.name == "write_box_via_move" else None


@intrinsic("typed_swap_nonoverlapping")
def _swap_registers(fx: FunctionContext, call: IntrinsicCall) -> Operand | None:
    places = [values.dereference(fx, each) for each in call.args]
    first, second = [values.load(fx, place) for place in places]
    if first.form.kind is MEMORY:
        first = values.load(fx, values.copy_to_temporary(fx, first))
    values.store(fx, second, places[0].address, places[0].align)
    values.store(fx, first, places[1].address, places[1].align)
    return None


def _byte_count(fx: FunctionContext, element: Form, count: Value) -> Value:
    if isinstance(count, int):
        return count * element.size % (1 << 64)
    return count if element.size == 1 else fx.b.binary("mul nuw nsw", WORD, count, element.size)


@intrinsic(
    "copy", "copy_nonoverlapping", "volatile_copy_memory", "volatile_copy_nonoverlapping_memory"
)
def _copy(fx: FunctionContext, call: IntrinsicCall) -> None:
    element, volatile = call.subject(fx), call.name.startswith("volatile")
    source, target, count = [each.first for each in call.args]
    if volatile:
        source, target = target, source
    if element.size:
        size, overlapping = _byte_count(fx, element, count), "nonoverlapping" not in call.name
        fx.b.copy(target, element.align, source, element.align, size, overlapping, volatile)


@intrinsic("write_bytes", "volatile_set_memory")
def _fill(fx: FunctionContext, call: IntrinsicCall) -> None:
    element = call.subject(fx)
    target, byte, count = [each.first for each in call.args]
    if element.size:
        size = _byte_count(fx, element, count)
        fx.b.fill(target, element.align, byte, size, volatile=call.name != "write_bytes")


def _volatile_place(fx: FunctionContext, call: IntrinsicCall) -> Place:
    form = call.subject(fx)
    return Place(form, call.args[0].first, 1 if call.name.startswith("unaligned") else form.align)


@intrinsic("volatile_load", "unaligned_volatile_load")
def _volatile_load(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    source = _volatile_place(fx, call)
    form = source.form
    if form.kind is SCALAR:
        return call.gives(fx.b.volatile_load(form.first, source.address, source.align))
    copy = values.temporary(fx, form)
    if form.kind is not ZERO:
        fx.b.copy(copy.address, copy.align, source.address, source.align, form.size, volatile=True)
    return values.load(fx, copy)


@intrinsic("volatile_store", "unaligned_volatile_store")
def _volatile_store(fx: FunctionContext, call: IntrinsicCall) -> None:
    target, value = _volatile_place(fx, call), call.args[1]
    form = target.form
    if form.kind is SCALAR:
        fx.b.volatile_store(form.first, value.first, target.address, target.align)
    elif form.kind is not ZERO:
        copy = values.as_place(fx, value)
        fx.b.copy(target.address, target.align, copy.address, copy.align, form.size, volatile=True)


def _compare_bytes(fx: FunctionContext, left: Value, right: Value, size: Value) -> Value:
    memcmp = fx.unit.c_function("memcmp", _MEMCMP)
    return fx.b.call(_MEMCMP, memcmp, [left, right, size], may_unwind=False)[0]


@intrinsic("compare_bytes")
def _compare(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(_compare_bytes(fx, *[each.first for each in call.args]))


@intrinsic("raw_eq")
def _raw_eq(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    form, b = call.subject(fx), fx.b
    left, right = [each.first for each in call.args]
    if not form.size:
        return call.gives(1)
    if form.size > _LARGEST_COMPARED_AS_INTEGER:
        return call.gives(b.compare("eq", "i32", _compare_bytes(fx, left, right, form.size), 0))
    ty = f"i{form.size * 8}"
    left, right = b.load(ty, left, form.align, None), b.load(ty, right, form.align, None)
    return call.gives(b.compare("eq", ty, left, right))


@intrinsic("select_unpredictable")
def _select(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    """The caller has wrapped both choices so that neither needs dropping."""
    flag, then, otherwise = call.args
    form, b = call.result, fx.b
    if form.kind is ZERO:
        return then
    if form.kind is MEMORY:
        address = b.select(flag.first, POINTER, then.first, otherwise.first)
        return Operand(form, address, align=min(then.align, otherwise.align))
    result = call.gives(b.select(flag.first, form.first, then.first, otherwise.first, True))
    if form.kind is PAIR:
        result.second = b.select(flag.first, form.second, then.second, otherwise.second, True)
    return result
