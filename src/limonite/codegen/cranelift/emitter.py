"""One function in Cranelift's IR: its values, its stack and its table of addresses.

A builder's value is an `int`; a `str`, which is a number or an address in the assembler's syntax;
an `Address`; a `Vector`; or a value of Cranelift's. Only the last has cost an instruction yet.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, cast

from msgspec import Struct

from limonite.codegen.builder import POINTER, UNDEFINED, WORD_SIZE, MachineType, Unsupported, Value
from limonite.codegen.cranelift import binding
from limonite.codegen.cranelift.binding import NO_FLAGS, NO_TRAP, MachineValue, Type
from limonite.codegen.portable.machine_types import (
    FLOAT_WIDTHS,
    all_ones,
    held_width,
    is_vector,
    lanes_of,
    power_of_two,
    width_of,
)

BLOCK: MachineType = "block"  # any sixteen bytes, in a vector register
STACK_ALIGN = 16
_LARGEST_FRAME = 1 << 30
_PIECES = ((16, BLOCK), (8, "i64"), (4, "i32"), (2, "i16"), (1, "i8"))
_I64 = Type.I64


class _Types(dict[MachineType, object]):
    def __missing__(self, ty: MachineType) -> object:
        if ty in FLOAT_WIDTHS:
            raise Unsupported(f"the type `f{FLOAT_WIDTHS[ty]}`")
        found = self[ty] = Type.int(held_width(ty))
        return found


TYPES = _Types({POINTER: _I64, "float": Type.F32, "double": Type.F64, BLOCK: Type.I8X16})
_WHOLE = frozenset({*TYPES, "i8", "i16", "i32", "i64", "i128"})  # one instruction loads these


class Slot(Struct, gc=False):
    handle: object
    align: int


class Address(Struct, gc=False):
    base: Slot | Value
    offset: int = 0


class Vector(Struct, gc=False):
    lanes: tuple[Value, ...]


def opaque(value: Address | Vector) -> Value:
    """The lowering only hands it back."""
    return cast(Value, value)


def new_vector(lanes: Iterable[Value]) -> Value:
    return opaque(Vector(tuple(lanes)))


def lanes_in(ty: MachineType, value: Any) -> tuple[Value, ...]:
    return value.lanes if type(value) is Vector else (UNDEFINED,) * lanes_of(ty)[0]


def displaced(address: Any, offset: int) -> Value:
    if type(address) is Address:
        return opaque(Address(address.base, address.offset + offset))
    return opaque(Address(address, offset))


def size_of(ty: MachineType) -> int:
    if is_vector(ty):
        count, lane = lanes_of(ty)
        return power_of_two(count) * size_of(lane)
    return held_width(ty) // 8


class Emitter:
    def __init__(self, signature: object) -> None:
        ins = self.ins = binding.new_function(signature)
        entry = ins.create_block()
        ins.append_block_params_for_function_params(entry)
        ins.switch_to_block(entry)
        self.parameters = ins.block_params(entry)
        self.table: dict[str, int] = {}  # the offset of each address in it
        self.signatures: dict[object, object] = {}  # those of its calls, as it has imported them
        self.outgoing = 0  # the most bytes of arguments that one of its calls puts on the stack
        self._table_address = binding.table_address(ins)
        self._frame_size = 0

    def use(self, ty: MachineType, value: Any) -> Value:
        """A scalar, as a value of Cranelift's."""
        kind = type(value)
        if kind is MachineValue:
            return value  # type: ignore[no-any-return]  # too hot a path for a cast
        if kind is int:
            return self._constant(ty, value)
        if kind is Address:
            base, offset = self._base_and_offset(value)
            return self.ins.ins_iadd_imm(base, offset) if offset else base
        if value is UNDEFINED or value.isdigit():
            return self._constant(ty, 0 if value is UNDEFINED else int(value))
        offset = self.table.setdefault(value, len(self.table) * WORD_SIZE)
        return self.ins.ins_load(_I64, NO_TRAP, self._table_address, offset)

    def _constant(self, ty: MachineType, bits: int) -> Value:
        ins, machine_type = self.ins, TYPES[ty]
        if ty in FLOAT_WIDTHS:
            return ins.ins_bitcast(machine_type, NO_FLAGS, self._constant(f"i{width_of(ty)}", bits))
        if held_width(ty) > 64:
            return ins.ins_iconcat(self._constant("i64", bits), self._constant("i64", bits >> 64))
        bits &= all_ones(ty)
        return ins.ins_iconst(machine_type, bits - (bits >> 63 << 64))

    def _base_and_offset(self, address: Any) -> tuple[Value, int]:
        if type(address) is not Address:
            return self.use(POINTER, address), 0
        base, ins = address.base, self.ins
        if type(base) is not Slot:
            start = self.use(POINTER, base)
        else:
            start = ins.ins_stack_addr(_I64, base.handle, 0)
            if base.align > STACK_ALIGN:
                start = ins.ins_band_imm(ins.ins_iadd_imm(start, base.align - 1), -base.align)
        if address.offset >> 30:  # too far for the field of an instruction
            return ins.ins_iadd(start, self._constant("i64", address.offset)), 0
        return start, address.offset

    def slot(self, size: int, align: int) -> Value:
        """Cranelift cannot align the stack further, so such a slot has room to spare."""
        size += align if align > STACK_ALIGN else 0
        self._frame_size += size
        if self._frame_size > _LARGEST_FRAME:
            raise Unsupported("more than 1 GiB of local variables in a function")
        handle = self.ins.create_sized_stack_slot(size, min(align, STACK_ALIGN).bit_length() - 1)
        return opaque(Address(Slot(handle, align)))

    def load(self, ty: MachineType, address: Value, flags: object = NO_TRAP) -> Value:
        if ty in _WHOLE:
            base, offset = self._base_and_offset(address)
            return self.ins.ins_load(TYPES[ty], flags, base, offset)
        if is_vector(ty):
            count, lane = lanes_of(ty)
            places = [displaced(address, index * size_of(lane)) for index in range(count)]
            return new_vector([self.load(lane, place, flags) for place in places])
        held, slot = self._held_in_memory(ty, 0)
        self.copy(slot, address, width_of(ty) // 8)
        return self.load(held, slot)

    def store(self, ty: MachineType, value: Value, address: Value) -> None:
        if ty in _WHOLE:
            base, offset = self._base_and_offset(address)
            self.ins.ins_store(NO_TRAP, self.use(ty, value), base, offset)
        elif is_vector(ty):
            lane = lanes_of(ty)[1]
            for index, each in enumerate(lanes_in(ty, value)):
                self.store(lane, each, displaced(address, index * size_of(lane)))
        else:
            self.copy(address, self._held_in_memory(ty, value)[1], width_of(ty) // 8)

    def _held_in_memory(self, ty: MachineType, value: Value) -> tuple[MachineType, Value]:
        """For an integer of an unusual width: the type that holds it, and a copy's address."""
        held = f"i{held_width(ty)}"
        return held, self.spill(held, self.use(ty, value))

    def spill(self, ty: MachineType, value: Value) -> Value:
        """The address of a copy, from which a `BLOCK` may be loaded."""
        slot = self.slot(STACK_ALIGN if ty == BLOCK else max(size_of(ty), STACK_ALIGN), STACK_ALIGN)
        self.store(ty, value, slot)
        return slot

    def copy(self, target: Value, source: Value, size: int) -> None:
        """Of a few bytes. All are read before any is written, so the two may overlap."""
        pieces, done = [], 0
        base, offset = self._base_and_offset(source)
        for length, ty in _PIECES:
            while size - done >= length:
                pieces.append((done, self.ins.ins_load(TYPES[ty], NO_TRAP, base, offset + done)))
                done += length
        base, offset = self._base_and_offset(target)
        for start, piece in pieces:
            self.ins.ins_store(NO_TRAP, piece, base, offset + start)
