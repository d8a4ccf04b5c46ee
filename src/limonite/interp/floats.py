"""IEEE 754 arithmetic on the bits of `f16`, `f32`, `f64` and `f128`.

Invariant: each result is rounded once, to nearest with ties to even, and is the same on every
host. A NaN that no operand supplied is the positive quiet one.
"""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from limonite.ty.types import Float, Int

# Exact. A `Fraction` is finite and not zero; zeros, infinities and NaN are always a `float`.
Number = float | Fraction


class Format:
    def __init__(self, bits: int, fraction_bits: int, code: str | None) -> None:
        self.size = bits // 8
        self.sign = 1 << bits - 1
        self.infinity = self.sign - (1 << fraction_bits)
        self.quiet = 1 << fraction_bits - 1
        self.fraction_bits = fraction_bits
        self._least_exponent = 2 - (1 << bits - fraction_bits - 2)
        self._host = None if code is None else struct.Struct(f"<{code}")

    def is_nan(self, bits: int) -> bool:
        return bits & self.sign - 1 > self.infinity

    def is_finite(self, bits: int) -> bool:
        return bits & self.sign - 1 < self.infinity

    def decode(self, bits: int) -> Number:
        if self._host is not None:
            number: float = self._host.unpack(bits.to_bytes(self.size, "little"))[0]
            return number
        magnitude, sign = bits & self.sign - 1, -1 if bits & self.sign else 1
        if not 0 < magnitude < self.infinity:
            return math.nan if self.is_nan(bits) else sign * (math.inf if magnitude else 0.0)
        steps = max((magnitude >> self.fraction_bits) - 1, 0)
        significand = magnitude - (steps << self.fraction_bits)
        return (
            sign * significand * Fraction(2) ** (steps + self._least_exponent - self.fraction_bits)
        )

    def encode(self, number: Number | int) -> int:
        if type(number) is float:
            if number != number:
                return self.infinity | self.quiet
            if self._host is not None:
                try:
                    return int.from_bytes(self._host.pack(number), "little")
                except OverflowError:
                    number = math.copysign(math.inf, number)
            if not number or math.isinf(number):
                return self.infinity * bool(number) | self.sign * (math.copysign(1, number) < 0)
        return self._round(abs(Fraction(number))) | self.sign * (number < 0)

    def _round(self, exact: Fraction) -> int:
        if not exact:
            return 0
        exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
        exponent = max(exponent - (exact < Fraction(2) ** exponent), self._least_exponent)
        significand = round(exact * Fraction(2) ** (self.fraction_bits - exponent))
        bits = (exponent - self._least_exponent << self.fraction_bits) + significand
        return min(bits, self.infinity)


_FORMATS = {
    16: Format(16, 10, "e"),
    32: Format(32, 23, "f"),
    64: Format(64, 52, "d"),
    128: Format(128, 112, None),
}


def format_of(ty: Float) -> Format:
    return _FORMATS[ty.bits]


def _unit(number: Number) -> float:
    """Stands in for an operand of which only the sign and class can matter."""
    return number if isinstance(number, float) else 1.0 if number > 0 else -1.0


def _add(left: Number, right: Number) -> Number:
    if type(left) is type(right):
        return left + right
    if not left or not right:
        return left or right
    return _unit(left) + _unit(right)


def _multiply(left: Number, right: Number) -> Number:
    return left * right if type(left) is type(right) else _unit(left) * _unit(right)


def _divide(left: Number, right: Number) -> Number:
    if not right:
        return _unit(left) * math.copysign(math.inf, right)
    return left / right if type(left) is type(right) else _unit(left) / _unit(right)


def _remainder(left: Number, right: Number) -> Number:
    if not right or math.isinf(_unit(left)):
        return math.nan
    if isinstance(left, float) and isinstance(right, float):
        return math.fmod(left, right)
    if type(left) is not type(right):
        return left
    return (left - right * math.trunc(left / right)) or 0.0 * _unit(left)


OPERATIONS: dict[str, Callable[[Any, Any], Number]] = {
    "Add": _add,
    "Sub": lambda left, right: _add(left, operator.neg(right)),
    "Mul": _multiply,
    "Div": _divide,
    "Rem": _remainder,
}
_HOST_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Div": operator.truediv,
}
_HOST_CODES = {4: ("I", "f"), 8: ("Q", "d")}  # by size: for its bits, and for the number


def lifted(form: Format, function: Callable[..., Number]) -> Callable[..., int]:
    """The operation on bits. A NaN among the operands is the result.

    `f64` has over twice the precision of the narrower formats, so rounding to it first is harmless.
    """

    def apply(*operands: int) -> int:
        for bits in operands:
            if form.is_nan(bits):
                return bits | form.quiet
        return form.encode(function(*[form.decode(bits) for bits in operands]))

    return apply


def operation(form: Format, name: str) -> Callable[[int, int], int]:
    """One of `OPERATIONS`. The host does it, if it has the format and the result is a number."""
    general = lifted(form, OPERATIONS[name])
    if form.size not in _HOST_CODES or name not in _HOST_OPERATIONS:
        return general
    word, real = _HOST_CODES[form.size]
    from_bits, to_reals = struct.Struct(word * 2).pack, struct.Struct(real * 2).unpack
    from_real, to_bits = struct.Struct(f"<{real}").pack, struct.Struct(f"<{word}").unpack
    host = _HOST_OPERATIONS[name]

    def apply(left: int, right: int) -> int:
        try:
            result = host(*to_reals(from_bits(left, right)))
            bits: int = to_bits(from_real(result))[0]
        except ArithmeticError:
            return general(left, right)
        return bits if result == result else general(left, right)

    return apply


def exactly(number: Number) -> Number:
    """As a `Fraction` where it can be one, so that arithmetic on it does not round."""
    return Fraction(number) if number and math.isfinite(_unit(number)) else number


def multiply_add(left: Number, right: Number, addend: Number) -> Number:
    return _add(_multiply(exactly(left), exactly(right)), exactly(addend))


def to_integral(number: Number, rule: Callable[[Any], int]) -> Number:
    """`floor` and its kin, which keep the sign of a zero."""
    if not isinstance(exactly(number), Fraction):
        return number
    return Fraction(rule(Fraction(number))) or math.copysign(0.0, _unit(number))


def convert(source: Format, target: Format, bits: int) -> int:
    if not source.is_nan(bits):
        return target.encode(source.decode(bits))
    payload = (bits & source.quiet - 1) << target.fraction_bits >> source.fraction_bits
    return target.sign * bool(bits & source.sign) | target.infinity | target.quiet | payload


def to_int(form: Format, bits: int, ty: Int) -> int:
    """Truncates and saturates, as `as` does."""
    if form.is_nan(bits):
        return 0
    return ty.to_bits(math.trunc(max(ty.min, min(ty.max, form.decode(bits)))))
