"""Intrinsics on integers and floats."""

from __future__ import annotations

from limonite.codegen.builder import BYTE
from limonite.codegen.intrinsics.call import IntrinsicCall, intrinsic
from limonite.codegen.lower import arithmetic
from limonite.codegen.lower.context import FunctionContext, Operand
from limonite.codegen.lower.statements import with_flag
from limonite.mir.nodes import BinOp

_OPERATORS = {
    "add": BinOp.ADD,
    "sub": BinOp.SUB,
    "mul": BinOp.MUL,
    "div": BinOp.DIV,
    "rem": BinOp.REM,
    "shl": BinOp.SHL,
    "shr": BinOp.SHR,
}
_SAME_IN_LLVM = [
    "sqrt",
    "powi",
    "pow",
    "sin",
    "cos",
    "exp",
    "exp2",
    "log",
    "log2",
    "log10",
    "fma",
    "fmuladd",
    "floor",
    "ceil",
    "trunc",
    "round",
    "fabs",
    "copysign",
    "minimum",
    "maximum",
]
_FLOAT_FUNCTIONS = {name: name for name in _SAME_IN_LLVM} | {
    "round_ties_even_": "rint",
    "minnum": "minnum",
    "maxnum": "maxnum",
}
_BY_FLOAT_NAME = {
    f"{name}f{bits}": primitive
    for name, primitive in _FLOAT_FUNCTIONS.items()
    for bits in (16, 32, 64, 128)
    if name not in ("minimum", "maximum") or bits in (32, 64)
}
_FLOAT_FREEDOMS = {"fast": "fast", "algebraic": "reassoc nsz arcp contract"}


@intrinsic("wrapping_add", "wrapping_sub", "wrapping_mul", "unchecked_div", "unchecked_rem")
def _plain(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(arithmetic.binary(fx, _OPERATORS[call.name[-3:]], *call.args))


@intrinsic("unchecked_add", "unchecked_sub", "unchecked_mul")
def _unchecked(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    left, right = call.args
    op = f"{call.name[-3:]} {'nsw' if left.form.signed else 'nuw'}"
    return call.gives(fx.b.binary(op, left.form.first, left.first, right.first))


@intrinsic("unchecked_shl", "unchecked_shr")
def _shift(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    value, amount = call.args
    ty = value.form.first
    count = arithmetic.resize(fx, amount.first, amount.form.first, ty, signed=False)
    op = arithmetic.instruction(_OPERATORS[call.name[-3:]], value.form)
    return call.gives(fx.b.binary(op, ty, value.first, count))


@intrinsic("exact_div", "disjoint_bitor")
def _with_promise(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    left, right = call.args
    op = "or disjoint"
    if call.name == "exact_div":
        op = f"{arithmetic.instruction(BinOp.DIV, left.form)} exact"
    return call.gives(fx.b.binary(op, left.form.first, left.first, right.first))


@intrinsic("add_with_overflow", "sub_with_overflow", "mul_with_overflow")
def _overflowing(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    wrapped, overflowed = arithmetic.with_overflow(fx, _OPERATORS[call.name[:3]], *call.args)
    return with_flag(fx, call.result, call.args[0].form, wrapped, overflowed)


@intrinsic("saturating_add", "saturating_sub", "simd_saturating_add", "simd_saturating_sub")
def _saturating(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    name = f"{'s' if call.result.signed else 'u'}{call.name[-3:]}.sat"
    return call.gives(fx.b.primitive(name, call.result.first, *call.typed()))


@intrinsic("ctpop", "ctlz", "cttz", "ctlz_nonzero", "cttz_nonzero")
def _count_bits(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    name, _, promise = call.name.partition("_")
    ty, arguments = call.args[0].form.first, call.typed()
    if name != "ctpop":
        arguments.append(("i1", int(bool(promise))))
    count = fx.b.primitive(name, ty, *arguments)
    return call.gives(arithmetic.resize(fx, count, ty, call.result.first, signed=False))


@intrinsic("bswap", "bitreverse")
def _reverse(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    if call.name == "bswap" and call.result.size == 1:
        return call.args[0]
    return call.gives(fx.b.primitive(call.name, call.result.first, *call.typed()))


@intrinsic("rotate_left", "rotate_right", "unchecked_funnel_shl", "unchecked_funnel_shr")
def _funnel(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    ty, amount = call.result.first, call.args[-1]
    count = arithmetic.resize(fx, amount.first, amount.form.first, ty, signed=False)
    name = "fshl" if call.name.endswith(("left", "shl")) else "fshr"
    halves = call.typed()
    return call.gives(fx.b.primitive(name, ty, halves[0], halves[-2], (ty, count)))


@intrinsic("three_way_compare")
def _three_way(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    name = "scmp" if call.args[0].form.signed else "ucmp"
    return call.gives(fx.b.primitive(name, BYTE, *call.typed()))


@intrinsic(*_BY_FLOAT_NAME)
def _float_function(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(fx.b.primitive(_BY_FLOAT_NAME[call.name], call.result.first, *call.typed()))


@intrinsic(*[f"f{op}_{mode}" for op in list(_OPERATORS)[:5] for mode in _FLOAT_FREEDOMS])
def _loose_arithmetic(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    op, _, mode = call.name.partition("_")
    left, right = call.args
    return call.gives(
        fx.b.binary(f"{op} {_FLOAT_FREEDOMS[mode]}", call.result.first, left.first, right.first)
    )


@intrinsic("float_to_int_unchecked")
def _truncate(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    op = "fptosi" if call.result.signed else "fptoui"
    return call.gives(fx.b.convert(op, *call.typed()[0], call.result.first))
