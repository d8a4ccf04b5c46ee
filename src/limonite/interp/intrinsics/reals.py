"""Intrinsics on floats. Most come in four widths, named by a suffix."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from limonite.interp import floats
from limonite.interp.arithmetic import integer_type
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.floats import Format
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.ty.types import FLOATS, Float


def _format(request: Request) -> Format:
    ty = request.type()
    assert type(ty) is Float
    return floats.format_of(ty)


def _round_half_away(number: Fraction) -> int:
    return math.trunc(number + Fraction(1 if number > 0 else -1, 2))


def _integral(rule: Callable[[Fraction], int]) -> Callable[[Format], Native]:
    return lambda form: floats.lifted(form, lambda number: floats.to_integral(number, rule))


def _extreme(choose: Callable[..., int]) -> Callable[[Format], Native]:
    def native(form: Format) -> Native:
        def apply(*operands: int) -> int:
            numbers = [bits for bits in operands if not form.is_nan(bits)]
            return choose(numbers or operands, key=form.decode)

        return apply

    return native


_BY_WIDTH: dict[str, Callable[[Format], Native]] = {
    "floor": _integral(math.floor),
    "ceil": _integral(math.ceil),
    "trunc": _integral(math.trunc),
    "round": _integral(_round_half_away),
    "round_ties_even_": _integral(round),
    "minnum": _extreme(min),
    "maxnum": _extreme(max),
    "fma": lambda form: floats.lifted(form, floats.multiply_add),
    "fmuladd": lambda form: floats.lifted(form, floats.multiply_add),
    "fabs": lambda form: lambda bits: bits & ~form.sign,
    "copysign": lambda form: lambda bits, signed: bits & ~form.sign | signed & form.sign,
}


def in_each_width(natives: dict[str, Callable[[Format], Native]]) -> dict[str, Rule]:
    def rule(native: Callable[[Format], Native], ty: Float) -> Rule:
        return lambda request: native(floats.format_of(ty))

    return {
        stem + suffix: rule(native, ty)
        for stem, native in natives.items()
        for suffix, ty in FLOATS.items()
    }


def _relaxed(request: Request) -> Native:
    """`fadd_algebraic`, `fadd_fast` and so on. The fast ones allow only finite numbers."""
    form, (stem, _, manner) = _format(request), request.name.partition("_")
    operation = floats.operation(form, stem[1:].capitalize())

    def apply(left: int, right: int) -> int:
        result = operation(left, right)
        if manner == "fast" and not all(map(form.is_finite, (left, right, result))):
            raise UndefinedBehaviour(f"`{request.name}` meets a number that is not finite")
        return result

    return apply


def _to_int_unchecked(request: Request) -> Native:
    form, ty = _format(request), integer_type(request.type(1))

    def apply(bits: int) -> int:
        if not form.is_finite(bits) or not ty.min - 1 < form.decode(bits) < ty.max + 1:
            raise UndefinedBehaviour(f"a float is converted to `{ty}`, which cannot hold it")
        return floats.to_int(form, bits, ty)

    return apply


RULES: dict[str, Rule] = {
    **in_each_width(_BY_WIDTH),
    **{
        f"f{op.lower()}_{how}": _relaxed
        for op in floats.OPERATIONS
        for how in ("fast", "algebraic")
    },
    "float_to_int_unchecked": _to_int_unchecked,
}
