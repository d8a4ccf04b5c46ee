"""The bits of literals, and the order of scalars.

Invariant: a float literal is rounded once, from its exact decimal value to the target format.
"""

from __future__ import annotations

import struct
from fractions import Fraction

from limonite.base.operators import Literal, LitKind
from limonite.ty import types as t
from limonite.ty.values import Allocation, ConstValue, Pointer, SliceValue

_FRACTION_BITS = {16: 10, 32: 23, 64: 52, 128: 112}
_DECIMAL_EXPONENT_LIMIT = 6000  # beyond it, every format gives zero or infinity


def literal_value(literal: Literal, ty: t.Ty, negated: bool = False) -> ConstValue:
    value = literal.value
    if type(ty) is t.Float:
        return float_bits(str(value), ty) | negated << ty.bits - 1
    if isinstance(value, int):
        return ty.to_bits(-value if negated else value) if type(ty) is t.Int else int(value)
    data = value.encode() if isinstance(value, str) else value
    if literal.kind is LitKind.BYTE_STR and type(ty.args[-1]) is t.Array:
        return Pointer(Allocation(data, 1))
    return SliceValue(Allocation(data, 1), len(data))


def infinity_bits(ty: t.Float) -> int:
    return (1 << ty.bits - 1) - (1 << _FRACTION_BITS[ty.bits])


def float_bits(decimal: str, ty: t.Float) -> int:
    """The nearest float to a number that is not negative, ties to even."""
    if ty is t.F64:
        return int.from_bytes(struct.pack("<d", float(decimal)), "little")
    digits, _, power = decimal.lower().partition("e")
    limit = _DECIMAL_EXPONENT_LIMIT + len(digits)
    exact = Fraction(digits) * Fraction(10) ** max(-limit, min(limit, int(power or 0)))
    if not exact:
        return 0
    fraction_bits = _FRACTION_BITS[ty.bits]
    least_exponent = 2 - (1 << ty.bits - fraction_bits - 2)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    if exact < Fraction(2) ** exponent:
        exponent -= 1
    exponent = max(exponent, least_exponent)
    significand = round(exact * Fraction(2) ** (fraction_bits - exponent))
    # The leading bit of a normal number carries into the exponent field.
    return min(((exponent - least_exponent) << fraction_bits) + significand, infinity_bits(ty))


def is_nan(bits: int, ty: t.Float) -> bool:
    return bits & (1 << ty.bits - 1) - 1 > infinity_bits(ty)


def ordinal(bits: int, ty: t.Ty) -> int:
    """A number that is ordered as the values of `ty` are. Both zeros of a float give 0."""
    if type(ty) is t.Int:
        return ty.from_bits(bits)
    if type(ty) is t.Float:
        sign = 1 << ty.bits - 1
        return sign - bits if bits & sign else bits
    return bits


def ordinal_limits(ty: t.Ty) -> tuple[int, int]:
    """The least and greatest `ordinal` of an integer, a float or a `char`."""
    if type(ty) is t.Int:
        return ty.min, ty.max
    if type(ty) is t.Float:
        return -infinity_bits(ty), infinity_bits(ty)
    return 0, ord("\U0010ffff")


def ordinal_range(low: int | None, high: int | None, inclusive: bool, ty: t.Ty) -> tuple[int, int]:
    """The first and last `ordinal` in a range pattern."""
    least, most = ordinal_limits(ty)
    first = least if low is None else ordinal(low, ty)
    return first, most if high is None else ordinal(high, ty) - (not inclusive)
