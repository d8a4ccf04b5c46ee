"""Operations on scalars: Cranelift's instructions, or else calls of libgcc and libm."""

from __future__ import annotations

from collections.abc import Sequence

from limonite.codegen.builder import BYTE, POINTER, WORD, Builder, MachineType, Typed, Value
from limonite.codegen.cranelift.binding import NO_FLAGS, FloatCC, IntCC
from limonite.codegen.cranelift.calls import call_library
from limonite.codegen.cranelift.emitter import TYPES, Emitter
from limonite.codegen.portable.machine_types import all_ones, held_width, width_of
from limonite.codegen.portable.primitives import MATHEMATICAL

WIDE: MachineType = "i128"
_RENAMED = {
    "add": "iadd", "sub": "isub", "mul": "imul", "and": "band", "or": "bor", "xor": "bxor",
    "shl": "ishl", "lshr": "ushr", "ashr": "sshr",
}  # fmt: skip
_WIDE_DIVISIONS = {"udiv": "__udivti3", "sdiv": "__divti3", "urem": "__umodti3", "srem": "__modti3"}
_RELATIONS = {
    "lt": "LessThan", "le": "LessThanOrEqual", "gt": "GreaterThan", "ge": "GreaterThanOrEqual",
}  # fmt: skip
_INTEGER_CONDITIONS = {"eq": IntCC.Equal, "ne": IntCC.NotEqual} | {
    sign[0].lower() + short: getattr(IntCC, sign + name)
    for sign in ("Signed", "Unsigned")
    for short, name in _RELATIONS.items()
}
_FLOAT_CONDITIONS = {"oeq": FloatCC.Equal, "une": FloatCC.NotEqual} | {
    f"o{short}": getattr(FloatCC, name) for short, name in _RELATIONS.items()
}
_LIBGCC_MODES = {"float": "sf", "double": "df"}
_PRIMITIVES = {
    "ctpop": "popcnt", "ctlz": "clz", "cttz": "ctz", "bswap": "bswap", "bitreverse": "bitrev",
    "sqrt": "sqrt", "fabs": "fabs",
}  # fmt: skip
_SATURATING = {"fptosi": "ins_fcvt_to_sint_sat", "fptoui": "ins_fcvt_to_uint_sat"}


def binary(e: Emitter, op: str, ty: MachineType, left: Value, right: Value) -> Value:
    op = op.partition(" ")[0]
    if op == "frem":
        return _mathematical(e, "fmod", ty, [(ty, left), (ty, right)])
    if ty == WIDE and op in _WIDE_DIVISIONS:
        return call_library(e, _WIDE_DIVISIONS[op], ty, (ty, left), (ty, right))
    result: Value = getattr(e.ins, f"ins_{_RENAMED.get(op, op)}")(e.use(ty, left), e.use(ty, right))
    return result


def compare(e: Emitter, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
    left, right = e.use(ty, left), e.use(ty, right)
    if predicate in _FLOAT_CONDITIONS:
        return e.ins.ins_fcmp(_FLOAT_CONDITIONS[predicate], left, right)
    return e.ins.ins_icmp(_INTEGER_CONDITIONS[predicate], left, right)


def convert(e: Emitter, op: str, source: MachineType, value: Value, target: MachineType) -> Value:
    value, ins = e.use(source, value), e.ins
    if op == "bitcast":
        return ins.ins_bitcast(TYPES[target], NO_FLAGS, value)
    if op == "fpext":
        return ins.ins_fpromote(TYPES[target], value)
    if op == "fptrunc":
        return ins.ins_fdemote(TYPES[target], value)
    if op in ("sitofp", "uitofp"):
        return _to_float(e, op == "sitofp", source, value, target)
    if op in _SATURATING:
        return _to_integer(e, op, source, value, target)
    return _resize(e, op == "sext", source, value, target)


def _resize(
    e: Emitter, signed: bool, source: MachineType, value: Value, target: MachineType
) -> Value:
    before, after, ins = held_width(source), held_width(target), e.ins
    if after < before:
        value = ins.ins_ireduce(TYPES[target], value)
    elif after > before:
        value = (ins.ins_sextend if signed else ins.ins_uextend)(TYPES[target], value)
    if target != POINTER and width_of(target) < min(after, width_of(source)):
        return ins.ins_band(value, e.use(target, all_ones(target)))
    return value


def _to_float(
    e: Emitter, signed: bool, source: MachineType, value: Value, target: MachineType
) -> Value:
    machine_type = TYPES[target]
    if source == WIDE:
        function = f"__float{'' if signed else 'un'}ti{_LIBGCC_MODES[target]}"
        return call_library(e, function, target, (source, value))
    if source == WORD and not signed:
        return e.ins.ins_fcvt_from_uint(machine_type, value)
    return e.ins.ins_fcvt_from_sint(machine_type, _resize(e, signed, source, value, WORD))


def _to_integer(
    e: Emitter, op: str, source: MachineType, value: Value, target: MachineType
) -> Value:
    """To 32 and 64 bits it saturates."""
    if target == WIDE:
        function = f"__fix{'' if op == 'fptosi' else 'uns'}{_LIBGCC_MODES[source]}ti"
        return call_library(e, function, target, (source, value))
    reached = WORD if target == WORD else "i32"
    return _resize(
        e, False, reached, getattr(e.ins, _SATURATING[op])(TYPES[reached], value), target
    )


def checked(e: Emitter, op: str, ty: MachineType, left: Value, right: Value) -> tuple[Value, Value]:
    """Anything but a product of 128 bits."""
    wrapped, overflowed = getattr(e.ins, f"ins_{op}_overflow")(e.use(ty, left), e.use(ty, right))
    return wrapped, overflowed


def wide_product_overflows(b: Builder, signed: bool, left: Value, right: Value) -> Value:
    if signed:
        magnitudes = [
            b.select(b.compare("slt", WIDE, each, 0), WIDE, b.binary("sub", WIDE, 0, each), each)
            for each in (left, right)
        ]
        is_negative = b.binary("lshr", WIDE, b.binary("xor", WIDE, left, right), 127)
        largest = b.binary("add", WIDE, all_ones(WIDE) >> 1, is_negative)
        too_large = b.compare("ugt", WIDE, b.binary("mul", WIDE, *magnitudes), largest)
        return b.binary("or", BYTE, too_large, wide_product_overflows(b, False, *magnitudes))
    # Long multiplication of two digits by two. With a zero among the high ones, no sum wraps.
    high = [b.binary("lshr", WIDE, each, 64) for each in (left, right)]
    low = [b.binary("and", WIDE, each, all_ones(WORD)) for each in (left, right)]
    upper = b.binary("lshr", WIDE, b.binary("mul", WIDE, *low), 64)
    for one, other in zip(high, reversed(low)):
        upper = b.binary("add", WIDE, upper, b.binary("mul", WIDE, one, other))
    both_high = b.binary("and", BYTE, *[b.compare("ne", WIDE, each, 0) for each in high])
    return b.binary("or", BYTE, both_high, b.compare("ugt", WIDE, upper, all_ones(WORD)))


def instruction(e: Emitter, name: str, ty: MachineType, arguments: Sequence[Typed]) -> Value | None:
    """The primitive, if Cranelift or a library has it. `ty` is its result's."""
    if name in _PRIMITIVES:
        result: Value = getattr(e.ins, f"ins_{_PRIMITIVES[name]}")(e.use(*arguments[0]))
        return result
    if name in MATHEMATICAL:
        return _mathematical(e, name, ty, arguments)
    if name == "powi":
        return call_library(e, f"__powi{_LIBGCC_MODES.get(ty)}2", ty, *arguments)
    if name in ("fptosi.sat", "fptoui.sat") and ty in ("i32", WORD):
        return convert(e, name.removesuffix(".sat"), *arguments[0], ty)
    return None


def _mathematical(e: Emitter, name: str, ty: MachineType, arguments: Sequence[Typed]) -> Value:
    return call_library(e, f"{name}f" if ty == "float" else name, ty, *arguments)
