"""Intrinsics, with their preconditions.

Invariant: one that has no rule here is taken for unchecked code: it shares what it is given.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.codegen.builder import BYTE, POINTER, Value
from limonite.codegen.forms import MEMORY, ZERO, Form
from limonite.codegen.intrinsics.call import IntrinsicCall
from limonite.codegen.intrinsics.table import INTRINSICS
from limonite.codegen.lower import arithmetic
from limonite.codegen.lower import values as plain_values
from limonite.codegen.lower.context import Operand
from limonite.codegen.sanitize import constants, places, statements, values
from limonite.codegen.sanitize.context import Checker, InMemory
from limonite.codegen.sanitize.runtime import FOREIGN, PLAIN
from limonite.codegen.sanitize.shadows import shadow_of, shadowed
from limonite.interp.builtin_values import nullary_intrinsic
from limonite.interp.intrinsics.table import VALIDITY_ASSERTIONS
from limonite.mir.nodes import BinOp

# It gives the result; or None, having made its checks, to leave the rest to the ordinary rule.
_Rule = Callable[[Checker, IntrinsicCall], Operand | None]
_RULES: dict[str, _Rule] = {}

_LOADS, _STORES = 1, 2
_MANTISSA_BITS = {2: 10, 4: 23, 8: 52, 16: 112}


def lower(cx: Checker, call: IntrinsicCall) -> Operand:
    rule = _RULES.get(call.name) or _RULES.get(call.name.partition("_")[0] + "_*")
    if rule is not None:
        return rule(cx, call) or _ordinary(cx, call)
    for each in call.args:
        values.share(cx, each)
    result = _ordinary(cx, call)
    is_held = result.form.kind is not MEMORY and result.form.kind is not ZERO
    return values.with_shadows(result, FOREIGN, FOREIGN) if is_held else result


def _ordinary(cx: Checker, call: IntrinsicCall) -> Operand:
    return INTRINSICS[call.name](cx.fx, call) or Operand(call.result)


def _rule(*names: str) -> Callable[[_Rule], _Rule]:
    """`NAME_*` stands for all that begin so."""

    def register(rule: _Rule) -> _Rule:
        _RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def _pointer(operand: Operand) -> tuple[Value, Value]:
    return shadow_of(operand.first), operand.first


@_rule(
    *("arith_offset", "ptr_metadata", "aggregate_raw_ptr", "select_unpredictable", "forget"),
    *("catch_unwind", "vtable_size", "vtable_align", "prefetch_*"),
)
def _carries_shadows(cx: Checker, call: IntrinsicCall) -> None:
    """The ordinary rule only moves values."""


@_rule(*VALIDITY_ASSERTIONS)
def _skipped(cx: Checker, call: IntrinsicCall) -> Operand:
    """They would panic just before the value is checked."""
    return Operand(call.result)


@_rule("is_val_statically_known")
def _either_answer(cx: Checker, call: IntrinsicCall) -> Operand:
    return call.gives(cx.runtime("either_answer")[0])


@_rule("black_box")
def _same(cx: Checker, call: IntrinsicCall) -> Operand:
    return call.args[0]


@_rule("type_name", "type_id")
def _about_type(cx: Checker, call: IntrinsicCall) -> Operand:
    value = nullary_intrinsic(cx.db, call.name, call.generics)
    assert value is not None
    return constants.from_value(cx, value, call.result)


@_rule("unreachable")
def _unreachable(cx: Checker, call: IntrinsicCall) -> None:
    cx.refuse("unreachable code is reached")


@_rule("assume")
def _assume(cx: Checker, call: IntrinsicCall) -> None:
    cx.refuse_if(
        cx.plain.compare("eq", BYTE, call.args[0].first, 0), "`assume` is called with `false`"
    )


# Memory


@_rule("transmute", "transmute_unchecked")
def _transmute(cx: Checker, call: IntrinsicCall) -> Operand | None:
    source, target = call.args[0].form, call.result
    if source.size == target.size:
        return values.transmuted(cx, call.args[0], target)
    cx.refuse(f"`{source.ty}` is transmuted to `{target.ty}`, whose size differs")
    return None


@_rule("size_of_val", "align_of_val")
def _about_value(cx: Checker, call: IntrinsicCall) -> None:
    form, pointer = call.subject(cx.fx), call.args[0]
    if not form.sized:
        places.measure(cx, form, pointer.first, pointer.second, is_accessed=False)


@_rule("discriminant_value")
def _discriminant(cx: Checker, call: IntrinsicCall) -> Operand:
    return statements.discriminant(cx, places.behind(cx, call.args[0]), False, call.result)


@_rule("offset")
def _offset(cx: Checker, call: IntrinsicCall) -> None:
    statements.check_offset(cx, call.args[0], call.args[1], call.result.inner.size)


@_rule("slice_get_unchecked")
def _element(cx: Checker, call: IntrinsicCall) -> None:
    sequence, index = call.args
    is_outside = cx.plain.compare("uge", index.form.first, index.first, sequence.second)
    cx.refuse_if(is_outside, "an index is out of bounds for its slice")
    statements.check_offset(cx, sequence, index, call.result.inner.size)


@_rule("ptr_offset_from", "ptr_offset_from_unsigned")
def _distance(cx: Checker, call: IntrinsicCall) -> None:
    pointer, origin = call.args
    stride, signed = call.subject(cx.fx).size, int(call.result.signed)
    cx.runtime("distance", *_pointer(pointer), *_pointer(origin), stride, signed)


@_rule("ptr_mask")
def _mask(cx: Checker, call: IntrinsicCall) -> Operand:
    return call.gives(shadowed(_ordinary(cx, call).first, shadow_of(call.args[0].first)))


def _target(cx: Checker, call: IntrinsicCall, index: int = 0) -> InMemory:
    form = call.subject(cx.fx)
    align = 1 if call.name.startswith("unaligned") else form.align
    return InMemory(form, call.args[index].first, 0, align)


@_rule("read_via_copy", "volatile_load", "unaligned_volatile_load")
def _read(cx: Checker, call: IntrinsicCall) -> Operand:
    """Unoptimised, each access is made just as it is written, as a volatile one must be."""
    return values.renewed(cx, places.read(cx, _target(cx, call)))


@_rule(
    *("write_via_move", "write_box_via_move", "nontemporal_store"),
    *("volatile_store", "unaligned_volatile_store"),
)
def _write(cx: Checker, call: IntrinsicCall) -> Operand:
    places.write(cx, _target(cx, call), call.args[1])
    return call.args[0] if call.name == "write_box_via_move" else Operand(call.result)


@_rule("typed_swap_nonoverlapping")
def _swap(cx: Checker, call: IntrinsicCall) -> Operand:
    left, right, b = _target(cx, call), _target(cx, call, 1), cx.plain
    addresses = [b.convert("ptrtoint", POINTER, each.base, "i64") for each in (left, right)]
    if size := left.form.size:
        distance = b.binary("add", "i64", b.binary("sub", "i64", *addresses), size - 1)
        overlaps = b.compare("ult", "i64", distance, 2 * size - 1)
        cx.refuse_if(overlaps, f"`{call.name}` is called on ranges that overlap")
    first, second = places.read(cx, left), places.read(cx, right)
    places.write(cx, left, second)
    places.write(cx, right, first)
    return Operand(call.result)


@_rule("copy", "copy_nonoverlapping", "volatile_copy_memory", "volatile_copy_nonoverlapping_memory")
def _copy(cx: Checker, call: IntrinsicCall) -> None:
    element, (source, target, count) = call.subject(cx.fx), call.args
    if call.name.startswith("volatile"):
        source, target = target, source
    name = cx.in_record(cx.record.text(call.name if "nonoverlapping" in call.name else ""))
    extent = (count.first, element.size, element.align)
    cx.runtime("copy", *_pointer(source), *_pointer(target), *extent, name)


@_rule("write_bytes", "volatile_set_memory")
def _fill(cx: Checker, call: IntrinsicCall) -> None:
    element, (target, _, count) = call.subject(cx.fx), call.args
    cx.runtime("fill", *_pointer(target), count.first, element.size, element.align)


@_rule("compare_bytes", "raw_eq")
def _compare(cx: Checker, call: IntrinsicCall) -> None:
    size = call.subject(cx.fx).size if call.name == "raw_eq" else call.args[2].first
    for each in call.args[:2]:
        cx.runtime("read_bytes", *_pointer(each), size)


@_rule("atomic_*")
def _atomic(cx: Checker, call: IntrinsicCall) -> Operand | None:
    operation, orderings, b = call.name.removeprefix("atomic_"), call.choices(), cx.plain
    if operation.endswith("fence"):
        if operation == "fence":
            cx.runtime("fence", orderings[0])
        return None
    form, pointer = call.subject(cx.fx), _pointer(call.args[0])
    effects: Value = {"load": _LOADS, "store": _STORES}.get(operation, _LOADS | _STORES)
    ordering: Value = orderings[0]
    (old,) = cx.runtime("before_atomic", *pointer, form.size, effects, ordering)
    old = old if form.first == POINTER else PLAIN
    is_exchange = operation in ("store", "xchg") or operation.startswith("cxchg")
    stored = shadow_of(call.args[-1].first) if is_exchange else old
    result = _ordinary(cx, call)
    if operation.startswith("cxchg"):
        succeeded = plain_values.field_of(cx.fx, result, *call.result.fields()[1])
        effects = b.select(succeeded.first, "i64", effects, _LOADS)
        ordering = b.select(succeeded.first, "i64", orderings[0], orderings[1])
    cx.runtime("after_atomic", *pointer, form.size, effects, ordering, stored)
    return result if result.form.kind in (ZERO, MEMORY) else values.with_shadows(result, old)


# Numbers


@_rule("unchecked_add", "unchecked_sub", "unchecked_mul")
def _unchecked(cx: Checker, call: IntrinsicCall) -> None:
    op = BinOp(call.name[-3:].capitalize())
    cx.refuse_if(arithmetic.with_overflow(cx.fx, op, *call.args)[1], f"`{call.name}` overflows")


@_rule("unchecked_shl", "unchecked_shr")
def _shift(cx: Checker, call: IntrinsicCall) -> None:
    value, amount = call.args
    is_too_far = cx.plain.compare("uge", amount.form.first, amount.first, value.form.size * 8)
    cx.refuse_if(is_too_far, f"`{call.name}` shifts `{value.form.ty}` by its width or more")


@_rule("unchecked_div", "unchecked_rem", "exact_div")
def _divide(cx: Checker, call: IntrinsicCall) -> None:
    (left, right), form, b = call.args, call.result, cx.plain
    ty, width = form.first, form.size * 8
    cx.refuse_if(b.compare("eq", ty, right.first, 0), "an integer is divided by zero")
    if form.signed:
        is_least = b.compare("eq", ty, left.first, 1 << width - 1)
        both = b.binary("and", BYTE, is_least, b.compare("eq", ty, right.first, (1 << width) - 1))
        cx.refuse_if(both, f"`{form.ty}::MIN` is divided by -1")
    if call.name == "exact_div":
        remainder = arithmetic.binary(cx.fx, BinOp.REM, left, right)
        cx.refuse_if(b.compare("ne", ty, remainder, 0), "`exact_div` leaves a remainder")


@_rule("ctlz_nonzero", "cttz_nonzero")
def _count_bits(cx: Checker, call: IntrinsicCall) -> None:
    cx.refuse_if(cx.plain.compare("eq", *call.typed()[0], 0), f"`{call.name}` is called on 0")


@_rule("disjoint_bitor")
def _disjoint(cx: Checker, call: IntrinsicCall) -> None:
    common = arithmetic.binary(cx.fx, BinOp.BIT_AND, *call.args)
    cx.refuse_if(
        cx.plain.compare("ne", call.result.first, common, 0),
        "`disjoint_bitor` is given bits in common",
    )


def _power_of_two(
    cx: Checker, form: Form, exponent: int | None, is_negative: bool = False
) -> Value:
    """As a float; infinity for None, or if it is too large."""
    mantissa, width = _MANTISSA_BITS[form.size], form.size * 8
    infinite = (1 << width - 1 - mantissa) - 1
    biased = infinite if exponent is None else min(exponent + infinite // 2, infinite)
    return cx.fx.unit.module.constant(
        form.first, form.size, is_negative << width - 1 | biased << mantissa
    )


@_rule(*[f"f{op}_fast" for op in ("add", "sub", "mul", "div", "rem")])
def _fast(cx: Checker, call: IntrinsicCall) -> Operand:
    form, b = call.result, cx.plain
    result = arithmetic.binary(cx.fx, BinOp(call.name[1:4].capitalize()), *call.args)
    for value in (*[each.first for each in call.args], result):
        size = b.primitive("fabs", form.first, (form.first, value))
        is_special = b.compare("uge", form.first, size, _power_of_two(cx, form, None))
        cx.refuse_if(is_special, f"`{call.name}` meets a number that is not finite")
    return call.gives(result)


@_rule("float_to_int_unchecked")
def _truncate(cx: Checker, call: IntrinsicCall) -> None:
    source, target, b = call.args[0].form, call.result, cx.plain
    ty, bits = source.first, target.size * 8 - target.signed
    whole = b.primitive("trunc", ty, *call.typed())
    is_high = b.compare("uge", ty, whole, _power_of_two(cx, source, bits))
    if target.signed:
        is_low = b.compare("olt", ty, whole, _power_of_two(cx, source, bits, is_negative=True))
    else:
        is_low = b.compare("ole", ty, whole, _power_of_two(cx, source, 0, is_negative=True))
    message = f"a float is converted to `{target.ty}`, which cannot hold it"
    cx.refuse_if(b.binary("or", BYTE, is_high, is_low), message)
