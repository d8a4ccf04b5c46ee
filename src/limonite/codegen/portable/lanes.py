"""Operations on vectors, one lane at a time.

Invariant: these reach a vector only by the builder's `lane` and `with_lane`. A lane of a mask is
a truth value, and a lane of a constant vector of integers is an `int`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from limonite.codegen.builder import (
    BYTE,
    UNDEFINED,
    Builder,
    MachineType,
    Typed,
    Unsupported,
    Value,
)
from limonite.codegen.portable.machine_types import (
    BIT,
    held_width,
    is_vector,
    lanes_of,
    width_of,
)

_REDUCING_PRIMITIVES = {name: name for name in ("umin", "umax", "smin", "smax")} | {
    "fmin": "minnum",
    "fmax": "maxnum",
}


def split(b: Builder, ty: MachineType, vector: Value) -> list[Value]:
    return [b.lane(ty, vector, index) for index in range(lanes_of(ty)[0])]


def join(b: Builder, ty: MachineType, values: Sequence[Value]) -> Value:
    vector, lane = UNDEFINED, lanes_of(ty)[1]
    for index, value in enumerate(values):
        vector = b.with_lane(ty, vector, index, (lane, value))
    return vector


def _each(b: Builder, result: MachineType, rule: Callable[..., Value], *operands: Typed) -> Value:
    """`rule` gets one lane of each operand."""
    return join(b, result, [rule(*row) for row in zip(*[split(b, *each) for each in operands])])


def binary(b: Builder, op: str, ty: MachineType, left: Value, right: Value) -> Value:
    lane = lanes_of(ty)[1]
    return _each(b, ty, lambda x, y: b.binary(op, lane, x, y), (ty, left), (ty, right))


def negate_float(b: Builder, ty: MachineType, value: Value) -> Value:
    return _each(b, ty, lambda x: b.negate_float(lanes_of(ty)[1], x), (ty, value))


def mask_for(ty: MachineType) -> MachineType:
    return f"<{lanes_of(ty)[0]} x {BIT}>"


def is_mask(ty: MachineType) -> bool:
    return is_vector(ty) and lanes_of(ty)[1] == BIT


def compare(b: Builder, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
    lane, operands = lanes_of(ty)[1], [(ty, left), (ty, right)]
    return _each(b, mask_for(ty), lambda x, y: b.compare(predicate, lane, x, y), *operands)


def select(b: Builder, mask: Typed, ty: MachineType, then: Value, other: Value) -> Value:
    lane, operands = lanes_of(ty)[1], [mask, (ty, then), (ty, other)]
    return _each(b, ty, lambda flag, x, y: b.select(flag, lane, x, y), *operands)


def shuffle(b: Builder, ty: MachineType, left: Value, right: Value, order: Typed) -> Value:
    count, lane = lanes_of(ty)
    indices = [int(each) for each in split(b, *order)]
    picked = [b.lane(ty, left if at < count else right, at % count) for at in indices]
    return join(b, f"<{len(picked)} x {lane}>", picked)


def convert(b: Builder, op: str, source: MachineType, value: Value, target: MachineType) -> Value:
    """Of the bit casts, it takes only those between a mask and an integer."""
    if op == "bitcast" and is_mask(source):
        return _pack_mask(b, split(b, source, value), f"i{held_width(target)}")
    if op == "bitcast":
        held = f"i{held_width(source)}"
        bits = [b.binary("and", held, value, 1 << index) for index in range(width_of(source))]
        return join(b, target, [b.compare("ne", held, bit, 0) for bit in bits])
    before, after = lanes_of(source)[1], lanes_of(target)[1]
    if before == BIT and op == "sext":
        return _each(b, target, lambda flag: b.select(flag, after, -1, 0), (source, value))
    return _each(b, target, lambda x: b.convert(op, before, x, after), (source, value))


def _pack_mask(b: Builder, flags: list[Value], ty: MachineType) -> Value:
    packed: Value = 0
    for index, flag in enumerate(flags):
        bit = flag if ty == BYTE else b.convert("zext", BYTE, flag, ty)
        packed = b.binary("or", ty, packed, b.binary("shl", ty, bit, index))
    return packed


def takes_vectors(arguments: Sequence[Typed]) -> bool:
    return any([is_vector(ty) for ty, _ in arguments])


def primitive(b: Builder, name: str, result: MachineType | None, *arguments: Typed) -> Value:
    if name in ("masked.load", "masked.gather"):
        return _masked_load(b, *arguments)
    if name in ("masked.store", "masked.scatter"):
        return _masked_store(b, *arguments)
    if name.startswith("vector.reduce."):
        return _reduce(b, name.removeprefix("vector.reduce."), *arguments)
    if result is None or not is_vector(result):
        raise Unsupported(f"the operation `{name}`")
    count, lane = lanes_of(result)
    rows = [[_lane_of(b, each, index) for each in arguments] for index in range(count)]
    return join(b, result, [b.primitive(name, lane, *row) for row in rows])


def _lane_of(b: Builder, operand: Typed, index: int) -> Typed:
    """A scalar stands for every lane."""
    return (lanes_of(operand[0])[1], b.lane(*operand, index)) if is_vector(operand[0]) else operand


def _reduce(b: Builder, op: str, *operands: Typed) -> Value:
    """A sum or product of floats has a starting value before its vector."""
    *start, (ty, vector) = operands
    lane = lanes_of(ty)[1]
    total, *rest = [value for _, value in start] + split(b, ty, vector)
    for value in rest:
        if op in _REDUCING_PRIMITIVES:
            total = b.primitive(_REDUCING_PRIMITIVES[op], lane, (lane, total), (lane, value))
        else:
            total = b.binary(op, lane, total, value)
    return total


def _masked_load(b: Builder, addresses: Typed, mask: Typed, otherwise: Typed) -> Value:
    lane = lanes_of(otherwise[0])[1]
    size = held_width(lane) // 8
    slot, loaded = b.stack_slot(size, size), []
    for index, flag in enumerate(split(b, *mask)):
        b.store(lane, b.lane(*otherwise, index), slot, size)
        with _only_if(b, flag):
            b.store(lane, b.load(lane, _address(b, addresses, lane, index), 1, None), slot, size)
        loaded.append(b.load(lane, slot, size, None))
    return join(b, otherwise[0], loaded)


def _masked_store(b: Builder, vector: Typed, addresses: Typed, mask: Typed) -> Value:
    lane = lanes_of(vector[0])[1]
    for index, flag in enumerate(split(b, *mask)):
        with _only_if(b, flag):
            b.store(lane, b.lane(*vector, index), _address(b, addresses, lane, index), 1)
    return 0


def _address(b: Builder, addresses: Typed, lane: MachineType, index: int) -> Value:
    """`addresses` is a vector of them, or that of the first lane."""
    if is_vector(addresses[0]):
        return b.lane(*addresses, index)
    return b.element(addresses[1], held_width(lane) // 8, index, "")


@contextmanager
def _only_if(b: Builder, flag: Value) -> Iterator[None]:
    then, after = b.new_label(), b.new_label()
    b.branch(flag, then, after, None)
    b.start(then)
    yield
    b.jump(after)
    b.start(after)
