"""Atomic operations, as C expressions."""

from __future__ import annotations

from limonite.codegen.builder import POINTER, MachineType, Typed, Unsupported, Value
from limonite.codegen.gcc.spelling import Types

_ORDERS = {
    "monotonic": "__ATOMIC_RELAXED",
    "release": "__ATOMIC_RELEASE",
    "acquire": "__ATOMIC_ACQUIRE",
    "acq_rel": "__ATOMIC_ACQ_REL",
    "seq_cst": "__ATOMIC_SEQ_CST",
}


def _pointer(types: Types, ty: MachineType, address: Value) -> str:
    if ty == "i128":  # GCC leaves these to a library that may take a lock
        raise Unsupported("128-bit atomics")
    return f"({types[ty]} *){types.operand(POINTER, address)}"


def load(types: Types, ty: MachineType, address: Value, order: str) -> str:
    return f"__atomic_load_n({_pointer(types, ty, address)}, {_ORDERS[order]})"


def store(types: Types, value: Typed, address: Value, order: str) -> str:
    target = _pointer(types, value[0], address)
    return f"__atomic_store_n({target}, {types.operand(*value)}, {_ORDERS[order]})"


def update(types: Types, op: str, value: Typed, address: Value, order: str) -> str:
    ty, operand = value[0], types.operand(*value)
    if not op.endswith(("min", "max")):
        function = "__atomic_exchange_n" if op == "xchg" else f"__atomic_fetch_{op}"
        return f"{function}({_pointer(types, ty, address)}, {operand}, {_ORDERS[order]})"
    cast = f"({types[ty] if op[0] == 'u' else types.signed(ty)})"
    better = f"{cast}seen {'<' if op.endswith('min') else '>'} {cast}{operand} ? seen : {operand}"
    attempt = exchange(types, (ty, better), address, (order, "monotonic"), weak=True)
    first = load(types, ty, address, "monotonic")
    return f"({{ {types[ty]} seen = {first}; while (!{attempt}) {{}} seen; }})"


def exchange(types: Types, new: Typed, address: Value, orders: tuple[str, str], weak: bool) -> str:
    """It expects the value of the variable `seen`, and leaves there the one that it found."""
    success, failure = orders
    if failure == "seq_cst":  # GCC wants the order of success to be as strong
        success = failure
    elif failure == "acquire":
        success = {"monotonic": "acquire", "release": "acq_rel"}.get(success, success)
    operands = f"{_pointer(types, new[0], address)}, &seen, {types.operand(*new)}, {weak:d}"
    return f"__atomic_compare_exchange_n({operands}, {_ORDERS[success]}, {_ORDERS[failure]})"


def fence(order: str, single_thread: bool) -> str:
    return f"__atomic_{'signal' if single_thread else 'thread'}_fence({_ORDERS[order]})"
