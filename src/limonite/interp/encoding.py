"""Values, and how each layout turns them into bytes and back.

The evaluator holds a value in the cheapest form that its layout allows:

    SCALAR    its bits as an `int`, never negative; or a `Ptr`
    PAIR      a tuple of two of those
    others    `Bytes`, which nothing changes afterwards

Invariant: a scalar is `Bytes` only where it is `maybe_uninit`, and holds neither an integer nor a
whole pointer. Each function here does its reasoning once, and returns a function for the run.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.formulas import formula, same
from limonite.interp.memory import PLAIN, Bytes, Memory, Ptr, uninitialised
from limonite.ty.layout.nodes import Layout, Primitive, Scalar, Shape
from limonite.ty.layout.scalars import POINTER_SIZE

Value = Any  # which form it has is known from its layout, not from its Python type
Decoder = Callable[[Bytes, int], Value]
Encoder = Callable[[Bytes, int, Value], None]
Conversion = Callable[[Value], Value]
Constructor = Callable[..., Value]
Member = tuple[int, Layout]  # something within a value: its offset and layout


class _WideWord:
    """What `struct.Struct` does for narrower numbers."""

    size = 16

    def unpack_from(self, source: bytearray, offset: int) -> tuple[int]:
        return (int.from_bytes(source[offset : offset + self.size], "little"),)

    def pack_into(self, target: bytearray, offset: int, bits: int) -> None:
        target[offset : offset + self.size] = bits.to_bytes(self.size, "little")


_WORDS: dict[int, struct.Struct | _WideWord] = {
    1: struct.Struct("<B"),
    2: struct.Struct("<H"),
    4: struct.Struct("<I"),
    8: struct.Struct("<Q"),
    16: _WideWord(),
}


def then(first: Conversion, second: Conversion) -> Conversion:
    if first is same or second is same:
        return second if first is same else first
    return lambda value: second(first(value))


def refusal(message: str) -> Conversion:
    def refuse(value: Value) -> Value:
        raise UndefinedBehaviour(message)

    return refuse


def _halves(layout: Layout) -> list[tuple[int, Scalar]]:
    """The scalars that make up a value, with their offsets; none if it is held as bytes."""
    if layout.first is None or layout.shape is Shape.VECTOR:
        return []
    if layout.second is None:
        return [(0, layout.first)]
    return [(0, layout.first), (layout.second_offset, layout.second)]


def is_held_as_bytes(layout: Layout) -> bool:
    return not _halves(layout)


def _scalar_decoder(memory: Memory, scalar: Scalar) -> Decoder:
    size, unpack = scalar.size, _WORDS[scalar.size].unpack_from
    keeps_provenance = scalar.primitive is Primitive.POINTER or scalar.maybe_uninit
    may_be_pointer = keeps_provenance and size == POINTER_SIZE
    plain = int.from_bytes(PLAIN * size, "little")

    def decode(source: Bytes, offset: int) -> Value:
        if unpack(source.marks, offset)[0] == plain:
            return unpack(source.data, offset)[0]
        if may_be_pointer and (pointer := source.pointer_at(offset)) is not None:
            return pointer
        if scalar.maybe_uninit:
            return source.part(offset, size)
        return int.from_bytes(without_provenance(memory, source.part(offset, size)), "little")

    return decode


def without_provenance(memory: Memory, source: Bytes) -> bytes:
    """The bytes as plain numbers, which those of a pointer are only if it has an address."""
    if 0 in source.marks:
        raise UndefinedBehaviour("uninitialised memory is read where a value is needed")
    if source.pointers and not memory.has_addresses:
        for pointer in filter(None, source.pointers):
            memory.address(pointer)
    return bytes(source.data)


@cache
def _scalar_encoder(size: int) -> Encoder:
    pack, no_pointers = _WORDS[size].pack_into, [None] * size
    plain = int.from_bytes(PLAIN * size, "little")

    def encode(target: Bytes, offset: int, value: Value) -> None:
        if type(value) is int:
            pack(target.data, offset, value)
            pack(target.marks, offset, plain)
            if target.pointers:
                target.pointers[offset : offset + size] = no_pointers
        elif type(value) is Ptr:
            target.put_pointer(offset, value)
        else:
            target.put(offset, value)

    return encode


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
    sizes = [scalar.size for _, scalar in _halves(layout)]
    if len(sizes) < 2:
        return _scalar_encoder(sizes[0]) if sizes else Bytes.put
    first, second, distance = (
        _scalar_encoder(sizes[0]),
        _scalar_encoder(sizes[1]),
        layout.second_offset,
    )
    padding = uninitialised(layout.size) if sum(sizes) < layout.size else None

    def encode(target: Bytes, offset: int, value: Value) -> None:
        if padding is not None:
            target.put(offset, padding)
        first(target, offset, value[0])
        second(target, offset + distance, value[1])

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
    if wanted.maybe_uninit:
        return same
    if not held.maybe_uninit:
        return memory.address if held.primitive is Primitive.POINTER and not takes_pointer else same

    def narrow(value: Value) -> Value:
        if type(value) is int:
            return value
        if type(value) is Ptr:
            return value if takes_pointer else memory.address(value)
        return int.from_bytes(without_provenance(memory, value), "little")

    return narrow


def _positions(layout: Layout, member: Member) -> list[int] | None:
    """Which halves of `layout` are the member's; None unless they line up exactly."""
    extents = [(offset, scalar.size) for offset, scalar in _halves(layout)]
    wanted = [(member[0] + offset, scalar.size) for offset, scalar in _halves(member[1])]
    if not wanted or not set(wanted) <= set(extents):
        return None
    return [extents.index(extent) for extent in wanted]


def _are_same_bytes(layout: Layout, inner: Layout) -> bool:
    return layout.size == inner.size and is_held_as_bytes(layout) and is_held_as_bytes(inner)


def extractor(memory: Memory, layout: Layout, offset: int, inner: Layout) -> Conversion:
    """Takes a field out of a value; or, with all of it, transmutes it."""
    if not inner.size:
        return formula("NOTHING", 1)
    if _are_same_bytes(layout, inner):
        return same
    halves, positions = _halves(layout), _positions(layout, (offset, inner))
    if positions is None:
        decode = decoder(memory, inner)
        if not halves:
            return lambda value: decode(value, offset)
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
            return formula(f"{{0}}[{position}]", 1)
        return lambda value: first(value[position])
    if first is same and second is same:
        return same
    return lambda value: (first(value[0]), second(value[1]))


def assembler(
    memory: Memory, layout: Layout, members: Sequence[Member], tag: tuple[Member, int] | None = None
) -> Constructor:
    """Makes a value from one argument for each member. What they do not cover is uninitialised."""
    arity, halves = len(members), _halves(layout)
    present = [(index, member) for index, member in enumerate(members) if member[1].size]
    if not layout.size:
        return formula("NOTHING", arity)
    if len(present) == 1 and tag is None and _are_same_bytes(layout, present[0][1][1]):
        return formula(f"{{{present[0][0]}}}", arity)
    if halves:
        parts = [(member, f"{{{index}}}") for index, member in present]
        parts += [] if tag is None else [(tag[0], str(tag[1]))]
        texts = {tuple(_positions(layout, member) or ()): text for member, text in parts}
        if () not in texts:
            each = [
                texts.get((position,), f"UNINITIALISED[{scalar.size}]")
                for position, (_, scalar) in enumerate(halves)
            ]
            together = each[0] if len(each) == 1 else f"({each[0]}, {each[1]})"
            return formula(texts.get((0, 1), together), arity)
    blank = uninitialised(layout.size)
    if tag is not None:
        blank.put_int(tag[0][0], tag[0][1].size, tag[1])
    steps = [(index, offset, encoder(inner)) for index, (offset, inner) in present]
    decode = decoder(memory, layout) if halves else None

    def assemble(*values: Value) -> Value:
        contents = Bytes(blank.data.copy(), blank.marks.copy(), None)
        for index, offset, encode in steps:
            encode(contents, offset, values[index])
        return contents if decode is None else decode(contents, 0)

    return assemble
