"""Operations on scalars, as C expressions.

Invariant: an expression is assigned to a variable of its result's type, which cuts it to size. It
has undefined behaviour in C only where the operation has it in Rust.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.codegen.builder import POINTER, MachineType, Typed, Value
from limonite.codegen.gcc.spelling import Types, integer
from limonite.codegen.portable.machine_types import all_ones, held_width, is_vector, width_of
from limonite.codegen.portable.primitives import MATHEMATICAL

# These mean the same on vectors.
LANE_OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^", "shl": "<<",
    "lshr": ">>", "ashr": ">>", "fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/",
}  # fmt: skip
_OPERATORS = LANE_OPERATORS | {"udiv": "/", "sdiv": "/", "urem": "%", "srem": "%"}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_MATH_SUFFIXES = {"half": "f", "float": "f", "double": "", "fp128": "f128"}
_PROMOTED = ("i8", "i16")  # to `int`, which could overflow


def binary(types: Types, op: str, ty: MachineType, left: Value, right: Value) -> str:
    op, *promises = op.split()
    if "exact" in promises and isinstance(right, int) and right.bit_count() == 1:
        if right <= all_ones(ty) >> 1:
            op, right = "ashr" if op == "sdiv" else "lshr", right.bit_length() - 1
    first, second = types.operand(ty, left), types.operand(ty, right)
    if op == "frem":
        return f"__builtin_fmod{_MATH_SUFFIXES[ty]}({first}, {second})"
    if op in ("sdiv", "srem", "ashr") or "nsw" in promises:
        signed = types.signed(ty)
        return f"({types[ty]})(({signed}){first} {_OPERATORS[op]} ({signed}){second})"
    if ty in _PROMOTED and op in ("mul", "shl"):
        first = f"(u32){first}"
    return f"{first} {_OPERATORS[op]} {second}"


def comparison(types: Types, predicate: str, ty: MachineType, left: Value, right: Value) -> str:
    """On vectors too."""
    cast = ""
    if predicate[0] == "s":
        cast = f"({types.signed(ty)})"
    elif ty == POINTER and predicate[0] == "u":  # C orders only pointers into one object
        cast = "(u64)"
    relation = _RELATIONS[predicate[-2:]]
    return f"{cast}{types.operand(ty, left)} {relation} {cast}{types.operand(ty, right)}"


def conversion(
    types: Types, op: str, source: MachineType, value: Value, target: MachineType
) -> str:
    if op == "bitcast":
        if isinstance(value, int) and not is_vector(target):
            return types.scalar_constant(target, value)
        return types.reinterpreted(source, value, target)
    operand = types.operand(source, value)
    if op in ("sext", "sitofp"):
        return f"({types.signed(source)}){operand}"
    if op == "fptosi":
        return f"({types.signed(target)}){operand}"
    if op == "trunc" and width_of(target) != held_width(target):
        return f"{operand} & {integer(target, -1)}"
    return f"(u64){operand}" if op == "ptrtoint" else f"({types[target]}){operand}"


def builtin(types: Types, name: str, arguments: Sequence[Typed]) -> str | None:
    """The primitive, if GCC has it."""
    operands = [types.operand(*each) for each in arguments]
    if name == "trap":
        return "__builtin_trap()"
    if name == "debugtrap":
        return '__asm__ volatile("int3")'
    ty = arguments[0][0] if arguments else ""
    if name in MATHEMATICAL:
        # A `float` has too few digits to round a fused result only once more.
        suffix = "" if (name, ty) == ("fma", "half") else _MATH_SUFFIXES[ty]
        return f"__builtin_{name}{suffix}({', '.join(operands)})"
    if name == "powi":
        function = "__powitf2" if ty == "fp128" else f"__builtin_powi{_MATH_SUFFIXES[ty]}"
        return f"{function}({operands[0]}, (i32){operands[1]})"
    if name == "bswap":
        return f"__builtin_bswap{width_of(ty)}({operands[0]})"
    if name == "ctpop":
        high = f" + __builtin_popcountl({operands[0]} >> 64)" if ty == "i128" else ""
        return f"__builtin_popcountl({operands[0]}){high}"
    if name in ("ctlz", "cttz"):
        count = _count_zeros(name, width_of(ty), operands[0])
        return count if arguments[1][1] else f"{operands[0]} ? {count} : {width_of(ty)}"
    if name == "is.constant":
        return f"__builtin_constant_p({operands[0]})"
    return None


def _count_zeros(name: str, width: int, value: str) -> str:
    """`value` is not zero."""
    function = "__builtin_clzl" if name == "ctlz" else "__builtin_ctzl"
    if width <= 64:
        return f"{function}({value}) - {64 - width}" if name == "ctlz" else f"{function}({value})"
    low, high = f"(u64){value}", f"(u64)({value} >> 64)"
    near, far = (high, low) if name == "ctlz" else (low, high)
    return f"({near} ? {function}({near}) : 64 + {function}({far}))"
