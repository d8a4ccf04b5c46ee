"""Intrinsics that MIR can say without a call.

Invariant: each replacement means exactly what the intrinsic means at run time.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.types import operand_type, place_type
from limonite.ty import types as t
from limonite.ty.term import parts
from limonite.ty.values import ZERO_SIZED

_OPERATORS = {
    "wrapping_add": mir.BinOp.ADD,
    "wrapping_sub": mir.BinOp.SUB,
    "wrapping_mul": mir.BinOp.MUL,
    "add_with_overflow": mir.BinOp.ADD_WITH_OVERFLOW,
    "sub_with_overflow": mir.BinOp.SUB_WITH_OVERFLOW,
    "mul_with_overflow": mir.BinOp.MUL_WITH_OVERFLOW,
}


def lower_intrinsic(body: mir.Body, block: mir.Block, name: str, ub_checks: bool) -> bool:
    """`block` ends by calling the intrinsic `name`. Gives whether that call has been replaced."""
    call = block.terminator
    assert type(call) is mir.Call
    if name == "const_eval_select":
        packed, _, at_run_time = call.args
        function = mir.Constant(operand_type(body, at_run_time), ZERO_SIZED)
        call.function, call.args = function, unpack(body, packed)
    elif name == "unreachable":
        block.terminator = mir.Unreachable(call.span)
    elif call.target is not None and (value := _value(body, call, name, ub_checks)) is not None:
        block.statements.append(mir.Assign(call.destination, value, call.span))
        block.terminator = mir.Goto(call.target, call.span)
    else:
        return False
    return True


def _value(body: mir.Body, call: mir.Call, name: str, ub_checks: bool) -> mir.Rvalue | None:
    args = call.args
    if name in _OPERATORS:
        return mir.BinaryOp(_OPERATORS[name], *args)
    if name == "ub_checks":
        return mir.Constant(t.BOOL, int(ub_checks))
    if name == "transmute":
        return mir.Cast(mir.CastKind.TRANSMUTE, args[0], place_type(body, call.destination))
    if name == "read_via_copy" and not isinstance(args[0], mir.Constant):
        return mir.Copy(args[0].place.deref())
    return None


def unpack(body: mir.Body, packed: mir.Operand) -> tuple[mir.Operand, ...]:
    """The fields of a tuple of arguments."""
    if isinstance(packed, mir.Constant):
        assert packed.ty is t.UNIT
        return ()
    fields = parts(operand_type(body, packed))
    return tuple([type(packed)(packed.place.field(index, ty)) for index, ty in enumerate(fields)])
