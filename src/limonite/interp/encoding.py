"""Values, and how each layout turns them into bytes and back.

The evaluator holds a value in the cheapest form that its layout allows:

    SCALAR    its bits as an `int`, never negative; or a `Ptr`
    PAIR      a tuple of two of those
    others    `Bytes`, which nothing changes afterwards

Invariant: a scalar is `Bytes` only where it is `maybe_uninit`, and holds neither an integer nor a
whole pointer. Each function here does its reasoning once, and returns a closure for the run.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.memory import Bytes, Memory, Ptr, uninitialised
from limonite.ty.layout.nodes import Layout, Primitive, Scalar, Shape
from limonite.ty.layout.scalars import POINTER_SIZE

Value = Any  # which form it has is known from its layout, not from its Python type
Decoder = Callable[[Bytes, int], Value]
Encoder = Callable[[Bytes, int, Value], None]
Conversion = Callable[[Value], Value]
Member = tuple[int, Layout]  # something within a value: its offset and layout

NOTHING = uninitialised(0)  # every zero-sized value
_from_bytes = int.from_bytes


def same(value: Value) -> Value:
    return value


def _halves(layout: Layout) -> list[tuple[int, Scalar]]:
    """The scalars that make up a value, with their offsets; none if it is held as bytes."""
    if layout.first is None or layout.shape is Shape.VECTOR:
        return []
    if layout.second is None:
        return [(0, layout.first)]
    return [(0, layout.first), (layout.second_offset, layout.second)]


def _scalar_decoder(memory: Memory, scalar: Scalar) -> Decoder:
    size = scalar.size
    keeps_provenance = scalar.primitive is Primitive.POINTER or scalar.maybe_uninit
    may_be_pointer = keeps_provenance and size == POINTER_SIZE

    def decode(source: Bytes, offset: int) -> Value:
        end, pointers = offset + size, source.pointers
        is_init = source.init.find(0, offset, end) < 0
        if is_init and not (pointers and any(pointers[offset:end])):
            return _from_bytes(source.data[offset:end], "little")
        if may_be_pointer and (pointer := source.pointer_at(offset)) is not None:
            return pointer
        if scalar.maybe_uninit:
            return source.part(offset, size)
        if not is_init:
            raise UndefinedBehaviour("uninitialised memory is read where a value is needed")
        return _from_bytes(without_provenance(memory, source.part(offset, size)), "little")

    return decode


def without_provenance(memory: Memory, source: Bytes) -> bytes:
    """The bytes as plain numbers, which those of a pointer are only if it has an address."""
    if 0 in source.init:
        raise UndefinedBehaviour("uninitialised memory is read where a value is needed")
    for pointer in source.pointers or ():
        if pointer is not None:
            memory.address(pointer)
    return bytes(source.data)


def _put_scalar(target: Bytes, offset: int, size: int, value: Value) -> None:
    if type(value) is int:
        target.put_int(offset, size, value)
    elif type(value) is Ptr:
        target.put_pointer(offset, value)
    else:
        target.put(offset, value)


def decoder(memory: Memory, layout: Layout) -> Decoder:
    halves, size = _halves(layout), layout.size
    if not halves:
        return lambda source, offset: source.part(offset, size)
    first = _scalar_decoder(memory, halves[0][1])
    if len(halves) == 1:
        return first
    distance, second = layout.second_offset, _scalar_decoder(memory, halves[1][1])
    return lambda source, offset: (first(source, offset), second(source, offset + distance))


def encoder(layout: Layout) -> Encoder:
    halves = _halves(layout)
    if not halves:
        return Bytes.put
    first_size = halves[0][1].size
    if len(halves) == 1:
        return lambda target, offset, value: _put_scalar(target, offset, first_size, value)
    distance, second_size = layout.second_offset, halves[1][1].size

    padding = uninitialised(layout.size) if first_size + second_size < layout.size else None

    def encode(target: Bytes, offset: int, value: Value) -> None:
        if padding is not None:
            target.put(offset, padding)
        _put_scalar(target, offset, first_size, value[0])
        _put_scalar(target, offset + distance, second_size, value[1])

    return encode


def to_bytes(layout: Layout, value: Value) -> Bytes:
    if type(value) is Bytes:
        return value
    contents = uninitialised(layout.size)
    encoder(layout)(contents, 0, value)
    return contents


def _narrowing(memory: Memory, held: Scalar, wanted: Scalar) -> Conversion:
    """Checks a scalar that is now seen at a type which allows less."""
    takes_pointer = wanted.primitive is Primitive.POINTER
    may_be_refused = held.maybe_uninit or (
        held.primitive is Primitive.POINTER and not takes_pointer
    )
    if wanted.maybe_uninit or not may_be_refused:
        return same
    decode = _scalar_decoder(memory, wanted)

    def narrow(value: Value) -> Value:
        if type(value) is int or (takes_pointer and type(value) is Ptr):
            return value
        contents = uninitialised(held.size)
        _put_scalar(contents, 0, held.size, value)
        return decode(contents, 0)

    return narrow


def _positions(layout: Layout, member: Member) -> list[int] | None:
    """Which halves of `layout` are the member's; None unless they line up exactly."""
    extents = [(offset, scalar.size) for offset, scalar in _halves(layout)]
    wanted = [(member[0] + offset, scalar.size) for offset, scalar in _halves(member[1])]
    if not wanted or not set(wanted) <= set(extents):
        return None
    return [extents.index(extent) for extent in wanted]


def extractor(memory: Memory, layout: Layout, offset: int, inner: Layout) -> Conversion:
    """Takes a field out of a value; or, with all of it, transmutes it."""
    if not inner.size:
        return lambda value: NOTHING
    halves, positions = _halves(layout), _positions(layout, (offset, inner))
    if positions is None:
        decode = decoder(memory, inner)
        return lambda value: decode(to_bytes(layout, value), offset)
    checks = [
        _narrowing(memory, halves[position][1], wanted)
        for position, (_, wanted) in zip(positions, _halves(inner))
    ]
    first, second, position = checks[0], checks[-1], positions[0]
    if len(halves) == 1:
        return first
    if len(positions) == 1:
        if first is same:
            return lambda value: value[position]
        return lambda value: first(value[position])
    if first is same and second is same:
        return same
    return lambda value: (first(value[0]), second(value[1]))


def assembler(
    memory: Memory, layout: Layout, members: Sequence[Member]
) -> Callable[[Sequence[Value]], Value]:
    """Makes a value from one value for each member. What they do not cover is uninitialised."""
    present = [(index, member) for index, member in enumerate(members) if member[1].size]
    halves = _halves(layout)
    if not layout.size:
        return lambda values: NOTHING
    sources = {tuple(_positions(layout, member) or ()): index for index, member in present}
    if halves and () not in sources:
        blank = [uninitialised(scalar.size) for _, scalar in halves]
        whole = sources.get((0, 1) if len(halves) == 2 else (0,))
        if whole is not None:
            return lambda values: values[whole]
        if len(halves) == 1:
            return lambda values: blank[0]
        first, second = sources.get((0,)), sources.get((1,))
        return lambda values: (
            blank[0] if first is None else values[first],
            blank[1] if second is None else values[second],
        )
    steps = [(index, offset, encoder(inner)) for index, (offset, inner) in present]
    size, decode = layout.size, decoder(memory, layout) if halves else None

    def assemble(values: Sequence[Value]) -> Value:
        contents = uninitialised(size)
        for index, offset, encode in steps:
            encode(contents, offset, values[index])
        return contents if decode is None else decode(contents, 0)

    return assemble
