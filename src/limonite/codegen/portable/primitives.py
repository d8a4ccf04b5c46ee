"""LLVM's intrinsics, in terms of a builder's plainer operations.

A back end does by itself those that it has an instruction for, and passes the rest to `expand`.

Invariant: an expansion has no undefined behaviour where the intrinsic has none.
"""

from __future__ import annotations

import struct
from collections.abc import Callable

from limonite.codegen.builder import (
    BYTE,
    POINTER,
    WORD,
    Builder,
    MachineType,
    Typed,
    Unsupported,
    Value,
)
from limonite.codegen.portable.machine_types import all_ones, width_of

# Each is also the name of a function of the C library.
MATHEMATICAL = frozenset({
    "sqrt", "pow", "sin", "cos", "exp", "exp2", "log", "log2", "log10", "fma", "fmod",
    "floor", "ceil", "trunc", "round", "rint", "fabs", "copysign",
})  # fmt: skip

_EXTREMES = {"umin": "ult", "umax": "ugt", "smin": "slt", "smax": "sgt"}


def expand(b: Builder, name: str, result: MachineType | None, *arguments: Typed) -> Value:
    """The arguments and the result are scalars."""
    if name in ("is.constant", "prefetch"):  # mere hints
        return 0
    if name not in _RULES:
        raise Unsupported(f"the operation `{name}`")
    assert result is not None
    return _RULES[name](b, name, result, *arguments)


def _extreme(b: Builder, name: str, ty: MachineType, left: Typed, right: Typed) -> Value:
    return b.select(b.compare(_EXTREMES[name], ty, left[1], right[1]), ty, left[1], right[1])


def _three_way(b: Builder, name: str, result: MachineType, left: Typed, right: Typed) -> Value:
    """In the form that GCC can fold into a test of the result."""
    unequal = b.select(b.compare(f"{name[0]}lt", *left, right[1]), result, all_ones(result), 1)
    return b.select(b.compare("eq", *left, right[1]), result, 0, unequal)


def _saturating(b: Builder, name: str, ty: MachineType, left: Typed, right: Typed) -> Value:
    op = name.removesuffix(".sat")
    if op[0] == "u":  # without a flag, so that a loop of these can be vectorised
        room = left[1] if op == "usub" else b.binary("xor", ty, left[1], all_ones(ty))
        return b.binary(op[1:], ty, left[1], b.primitive("umin", ty, (ty, room), right))
    wrapped, overflowed = b.checked(op, ty, left[1], right[1])
    sign = b.binary("ashr", ty, left[1], width_of(ty) - 1)  # it can overflow only in this direction
    return b.select(overflowed, ty, b.binary("xor", ty, sign, all_ones(ty) >> 1), wrapped)


def _funnel(b: Builder, name: str, ty: MachineType, high: Typed, low: Typed, by: Typed) -> Value:
    last = width_of(ty) - 1
    kept, entering = ("shl", high[1]), ("lshr", low[1])
    if name == "fshr":
        kept, entering = entering, kept
    moved = b.binary(kept[0], ty, kept[1], b.binary("and", ty, by[1], last))
    if high[1] == low[1]:  # the form in which optimisers know a rotation
        source, back = entering[1], b.binary("sub", ty, 0, by[1])
    else:  # in two steps, since no shift may be by the whole width
        source, back = b.binary(entering[0], ty, entering[1], 1), b.binary("xor", ty, by[1], last)
    entered = b.binary(entering[0], ty, source, b.binary("and", ty, back, last))
    return b.binary("or", ty, moved, entered)


def _reverse_bits(b: Builder, name: str, ty: MachineType, operand: Typed) -> Value:
    value = operand[1] if ty == BYTE else b.primitive("bswap", ty, operand)
    for distance, pattern in ((4, 0x0F), (2, 0x33), (1, 0x55)):
        mask = all_ones(ty) // 0xFF * pattern
        up = b.binary("shl", ty, b.binary("and", ty, value, mask), distance)
        down = b.binary("and", ty, b.binary("lshr", ty, value, distance), mask)
        value = b.binary("or", ty, up, down)
    return value


def _mask_pointer(b: Builder, name: str, ty: MachineType, pointer: Typed, mask: Typed) -> Value:
    masked = b.binary("and", WORD, b.convert("ptrtoint", *pointer, WORD), mask[1])
    return b.convert("inttoptr", WORD, masked, POINTER)


def _float_constant(b: Builder, ty: MachineType, number: int) -> Value:
    """`number` is zero or a power of two, so it is exact or else infinite."""
    value = b.convert("bitcast", WORD, int.from_bytes(struct.pack(">d", number)), "double")
    if ty == "double":
        return value
    return b.convert("fpext" if ty == "fp128" else "fptrunc", "double", value, ty)


def _saturating_cast(b: Builder, name: str, result: MachineType, operand: Typed) -> Value:
    ty, value = operand
    largest = all_ones(result) >> (name == "fptosi.sat")
    smallest = largest - all_ones(result)
    start, end = _float_constant(b, ty, smallest), _float_constant(b, ty, largest + 1)
    above_start = b.compare("ogt", ty, value, start)
    fits = b.binary("and", BYTE, above_start, b.compare("olt", ty, value, end))
    safe = b.select(fits, ty, value, _float_constant(b, ty, 0))
    converted = b.convert(name.removesuffix(".sat"), ty, safe, result)
    converted = b.select(b.compare("ole", ty, value, start), result, smallest, converted)
    return b.select(b.compare("oge", ty, value, end), result, largest, converted)


def _float_extreme(b: Builder, name: str, ty: MachineType, left: Typed, right: Typed) -> Value:
    """Of a number and a NaN, it is the number."""
    wins = b.compare("olt" if name == "minnum" else "ogt", ty, right[1], left[1])
    is_nan = b.compare("une", ty, left[1], left[1])
    return b.select(b.binary("or", BYTE, wins, is_nan), ty, right[1], left[1])


def _strict_extreme(b: Builder, name: str, ty: MachineType, left: Typed, right: Typed) -> Value:
    """A NaN wins, and -0 is less than +0."""
    is_minimum, integer = name == "minimum", f"i{width_of(ty)}"
    wins = b.compare("olt" if is_minimum else "ogt", ty, left[1], right[1])
    is_nan = b.compare("une", ty, left[1], left[1])
    unequal = b.select(b.binary("or", BYTE, wins, is_nan), ty, left[1], right[1])
    bits = [b.convert("bitcast", *each, integer) for each in (left, right)]
    merged = b.binary("or" if is_minimum else "and", integer, *bits)
    are_equal = b.compare("oeq", ty, left[1], right[1])
    return b.select(are_equal, ty, b.convert("bitcast", integer, merged, ty), unequal)


def _multiply_add(b: Builder, name: str, ty: MachineType, x: Typed, y: Typed, z: Typed) -> Value:
    return b.binary("fadd", ty, b.binary("fmul", ty, x[1], y[1]), z[1])


_RULES: dict[str, Callable[..., Value]] = {
    **dict.fromkeys(_EXTREMES, _extreme),
    **dict.fromkeys(("scmp", "ucmp"), _three_way),
    **dict.fromkeys(("sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"), _saturating),
    **dict.fromkeys(("fshl", "fshr"), _funnel),
    **dict.fromkeys(("fptosi.sat", "fptoui.sat"), _saturating_cast),
    **dict.fromkeys(("minnum", "maxnum"), _float_extreme),
    **dict.fromkeys(("minimum", "maximum"), _strict_extreme),
    "bitreverse": _reverse_bits,
    "ptrmask": _mask_pointer,
    "fmuladd": _multiply_add,
}
