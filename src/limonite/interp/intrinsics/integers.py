"""Intrinsics on integers, with their preconditions."""

from __future__ import annotations

import operator
from collections.abc import Callable

from limonite.interp.arithmetic import integer_operation, integer_type
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.mir.nodes import BinOp
from limonite.ty.types import I8

_EXACT = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


def _operator(op: BinOp) -> Rule:
    return lambda request: integer_operation(op, integer_type(request.type()))


def _unchecked(op: BinOp) -> Rule:
    def rule(request: Request) -> Native:
        checked = integer_operation(op, integer_type(request.type()))

        def apply(left: int, right: int) -> object:
            result, overflowed = checked(left, right)
            if overflowed:
                raise UndefinedBehaviour(f"`{request.name}` overflows")
            return result

        return apply

    return rule


def _unchecked_shift(op: BinOp) -> Rule:
    def rule(request: Request) -> Native:
        ty = integer_type(request.type())
        shift = integer_operation(op, ty)

        def apply(bits: int, amount: int) -> object:
            if amount >= ty.bits:
                raise UndefinedBehaviour(f"`{request.name}` shifts `{ty}` by {amount}")
            return shift(bits, amount)

        return apply

    return rule


def _saturating(request: Request) -> Native:
    ty, exact = integer_type(request.type()), _EXACT[request.name.removeprefix("saturating_")]

    def apply(left: int, right: int) -> int:
        return ty.to_bits(max(ty.min, min(ty.max, exact(ty.from_bits(left), ty.from_bits(right)))))

    return apply


def _exact_div(request: Request) -> Native:
    ty = integer_type(request.type())
    divide, remainder = integer_operation(BinOp.DIV, ty), integer_operation(BinOp.REM, ty)

    def apply(left: int, right: int) -> object:
        if remainder(left, right):
            raise UndefinedBehaviour("`exact_div` leaves a remainder")
        return divide(left, right)

    return apply


def _three_way_compare(request: Request) -> Native:
    sign = -integer_type(request.type()).min
    return lambda left, right: I8.to_bits(
        (left ^ sign > right ^ sign) - (left ^ sign < right ^ sign)
    )


def _on_bits(function: Callable[[int, int], int]) -> Rule:
    """`function` takes the bits and the width."""

    def rule(request: Request) -> Native:
        width, allows_zero = integer_type(request.type()).bits, not request.name.endswith("nonzero")

        def apply(bits: int) -> int:
            if not bits and not allows_zero:
                raise UndefinedBehaviour(f"`{request.name}` is called on 0")
            return function(bits, width)

        return apply

    return rule


def _rotate(request: Request) -> Native:
    ty, direction = integer_type(request.type()), 1 if request.name == "rotate_left" else -1

    def apply(bits: int, amount: int) -> int:
        leftwards = direction * amount % ty.bits
        return ty.to_bits(bits << leftwards | bits >> ty.bits - leftwards)

    return apply


def _leading_zeros(bits: int, width: int) -> int:
    return width - bits.bit_length()


def _trailing_zeros(bits: int, width: int) -> int:
    return (bits & -bits).bit_length() - 1 if bits else width


RULES: dict[str, Rule] = {
    "wrapping_add": _operator(BinOp.ADD),
    "wrapping_sub": _operator(BinOp.SUB),
    "wrapping_mul": _operator(BinOp.MUL),
    "add_with_overflow": _operator(BinOp.ADD_WITH_OVERFLOW),
    "sub_with_overflow": _operator(BinOp.SUB_WITH_OVERFLOW),
    "mul_with_overflow": _operator(BinOp.MUL_WITH_OVERFLOW),
    "unchecked_add": _unchecked(BinOp.ADD_WITH_OVERFLOW),
    "unchecked_sub": _unchecked(BinOp.SUB_WITH_OVERFLOW),
    "unchecked_mul": _unchecked(BinOp.MUL_WITH_OVERFLOW),
    "unchecked_div": _operator(BinOp.DIV),
    "unchecked_rem": _operator(BinOp.REM),
    "unchecked_shl": _unchecked_shift(BinOp.SHL),
    "unchecked_shr": _unchecked_shift(BinOp.SHR),
    "saturating_add": _saturating,
    "saturating_sub": _saturating,
    "exact_div": _exact_div,
    "three_way_compare": _three_way_compare,
    "rotate_left": _rotate,
    "rotate_right": _rotate,
    "ctpop": _on_bits(lambda bits, width: bits.bit_count()),
    "ctlz": _on_bits(_leading_zeros),
    "ctlz_nonzero": _on_bits(_leading_zeros),
    "cttz": _on_bits(_trailing_zeros),
    "cttz_nonzero": _on_bits(_trailing_zeros),
    "bswap": _on_bits(
        lambda bits, width: int.from_bytes(bits.to_bytes(width // 8, "little"), "big")
    ),
    "bitreverse": _on_bits(lambda bits, width: int(f"{bits:0{width}b}"[::-1], 2)),
}
