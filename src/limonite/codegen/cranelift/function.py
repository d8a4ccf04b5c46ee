"""The builder for one function of Cranelift's.

Invariant: a vector is only its lanes, each a scalar. Every atomic operation is sequentially
consistent, and every hint is ignored.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from limonite.codegen.builder import (
    BYTE,
    POINTER,
    UNDEFINED,
    WORD,
    Assembly,
    Hints,
    Label,
    Landing,
    MachineType,
    Signature,
    Typed,
    Unsupported,
    Value,
)
from limonite.codegen.cranelift import arithmetic, calls, unwinding
from limonite.codegen.cranelift.binding import NO_FLAGS, TRAP, AtomicRmwOp
from limonite.codegen.cranelift.emitter import (
    TYPES,
    Emitter,
    displaced,
    lanes_in,
    new_vector,
    size_of,
)
from limonite.codegen.cranelift.switch import switch
from limonite.codegen.portable import lanes, primitives
from limonite.codegen.portable.machine_types import is_vector, lanes_of

if TYPE_CHECKING:
    from limonite.codegen.cranelift.module import CraneliftModule, Head

_LARGEST_COPIED_INLINE = 96
_UPDATES = {"min": "Smin", "max": "Smax"}


class CraneliftFunction:
    def __init__(self, module: CraneliftModule, head: Head, signature: Signature) -> None:
        self._module = module
        self._head = head
        self._plan = calls.plan_for(signature)
        e = self._e = Emitter(self._plan.native)
        self._ins = e.ins
        self._record = e.slot(unwinding.RECORD_SIZE, 8)  # it must be the first slot
        self._has_landings = False
        e.store(WORD, 0, self._record)
        self._received = calls.receive_parameters(e, self._plan)
        self.parameters: Sequence[Value] = self._received[: len(signature.parameters)]

    def finish(self) -> None:
        self._module.add_function(self._head, self._e, self._has_landings)

    # Control

    def new_label(self) -> Label:
        return self._ins.create_block()

    def start(self, label: Label) -> None:
        self._ins.switch_to_block(label)

    def jump(self, target: Label) -> None:
        self._ins.ins_jump(target, [])

    def branch(self, flag: Value, then: Label, otherwise: Label, likely: bool | None) -> None:
        self._ins.ins_brif(self._e.use(BYTE, flag), then, [], otherwise, [])

    def switch(
        self, ty: MachineType, value: Value, cases: list[tuple[int, Label]], otherwise: Label
    ) -> None:
        switch(self._e, ty, value, sorted(cases, key=lambda case: case[0]), otherwise)

    def unreachable(self) -> None:
        self._ins.ins_trap(TRAP)

    def leave(self, results: Sequence[Value]) -> None:
        calls.leave(self._e, self._plan, self._received, results)

    def call(
        self,
        signature: Signature,
        callee: Value,
        arguments: Sequence[Value],
        unwind: tuple[Label, Landing] | None = None,
        may_unwind: bool = True,
    ) -> Sequence[Value]:
        e, plan = self._e, calls.plan_for(signature)
        if signature.fixed_count is not None:
            arguments = [*arguments, callee]
            callee = self._module.helper(*calls.variadic_entry(plan))
        if unwind is None:
            return calls.call(e, plan, callee, arguments)
        self._has_landings = True
        e.store(WORD, unwinding.MARKS[unwind[1]], self._record)
        results = calls.call(e, plan, callee, arguments)
        returned = self.new_label()
        self._ins.ins_brif(e.load(WORD, self._record), returned, [], unwind[0], [])
        self.start(returned)
        e.store(WORD, 0, self._record)
        return results

    def exception(self) -> Value:
        return self._e.load(POINTER, displaced(self._record, unwinding.EXCEPTION_OFFSET))

    def resume(self) -> None:
        calls.call_library(self._e, "_Unwind_Resume", None, (POINTER, self.exception()))
        self.unreachable()

    def assembly(self, block: Assembly) -> Sequence[Value]:
        raise Unsupported("inline assembly")

    # Memory

    def stack_slot(self, size: int, align: int) -> Value:
        return self._e.slot(size, align)

    def mark_slot(self, slot: Value, live: bool) -> None:
        """Cranelift never shares a slot."""

    def load(self, ty: MachineType, address: Value, align: int, hints: Hints | None) -> Value:
        return self._e.load(ty, address)

    def invariant_load(self, ty: MachineType, address: Value, hints: Hints | None) -> Value:
        return self._e.load(ty, address)

    def store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        self._e.store(ty, value, address)

    def volatile_load(self, ty: MachineType, address: Value, align: int) -> Value:
        return self._e.load(ty, address, NO_FLAGS)

    def volatile_store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        self._e.store(ty, value, address)

    def offset(self, address: Value, amount: Value) -> Value:
        return self.element(address, 1, amount, "")

    def element(self, address: Value, stride: int, index: Value, flags: str) -> Value:
        if type(index) is int:
            return displaced(address, index * stride) if index else address
        distance = self._e.use(WORD, index)
        if stride != 1:
            distance = self._ins.ins_imul_imm(distance, stride)
        return self._ins.ins_iadd(self._e.use(POINTER, address), distance)

    def copy(
        self,
        target: Value,
        target_align: int,
        source: Value,
        source_align: int,
        size: Value,
        overlapping: bool = False,
        volatile: bool = False,
    ) -> None:
        if type(size) is int and size <= _LARGEST_COPIED_INLINE and not volatile:
            self._e.copy(target, source, size)
        else:
            operands = (POINTER, target), (POINTER, source), (WORD, size)
            calls.call_library(self._e, "memmove" if overlapping else "memcpy", None, *operands)

    def fill(
        self, target: Value, align: int, byte: Value, size: Value, volatile: bool = False
    ) -> None:
        calls.call_library(self._e, "memset", None, (POINTER, target), (BYTE, byte), (WORD, size))

    def thread_local_address(self, variable: Value) -> Value:
        return calls.call_library(self._e, self._module.accessor(str(variable)), POINTER)

    def escape(self, address: Value) -> None:
        """Cranelift removes no store."""

    # Atomics

    def _atomic(self, ty: MachineType, address: Value) -> Value:
        if ty == arithmetic.WIDE:
            raise Unsupported("128-bit atomics")
        return self._e.use(POINTER, address)

    def atomic_load(self, ty: MachineType, address: Value, size: int, order: str) -> Value:
        return self._ins.ins_atomic_load(TYPES[ty], NO_FLAGS, self._atomic(ty, address))

    def atomic_store(self, value: Typed, address: Value, size: int, order: str) -> None:
        self._ins.ins_atomic_store(NO_FLAGS, self._e.use(*value), self._atomic(value[0], address))

    def atomic_update(self, op: str, value: Typed, address: Value, order: str) -> Value:
        ty, update = value[0], getattr(AtomicRmwOp, _UPDATES.get(op) or op.capitalize())
        target, operand = self._atomic(ty, address), self._e.use(*value)
        return self._ins.ins_atomic_rmw(TYPES[ty], NO_FLAGS, update, target, operand)

    def compare_exchange(
        self, address: Value, old: Typed, new: Value, orders: tuple[str, str], weak: bool
    ) -> tuple[Value, Value]:
        ty, expected = old[0], self._e.use(*old)
        target, replacement = self._atomic(ty, address), self._e.use(ty, new)
        found = self._ins.ins_atomic_cas(NO_FLAGS, target, expected, replacement)
        return found, self.compare("eq", ty, found, expected)

    def fence(self, order: str, single_thread: bool) -> None:
        if not single_thread:  # nothing is ever moved
            self._ins.ins_fence()

    # Arithmetic

    def binary(self, op: str, ty: MachineType, left: Value, right: Value) -> Value:
        if is_vector(ty):
            return lanes.binary(self, op, ty, left, right)
        return arithmetic.binary(self._e, op, ty, left, right)

    def negate_float(self, ty: MachineType, value: Value) -> Value:
        if is_vector(ty):
            return lanes.negate_float(self, ty, value)
        return self._ins.ins_fneg(self._e.use(ty, value))

    def convert(self, op: str, source: MachineType, value: Value, target: MachineType) -> Value:
        if not is_vector(source) and not is_vector(target):
            return arithmetic.convert(self._e, op, source, value, target)
        if op != "bitcast" or lanes.is_mask(source) or lanes.is_mask(target):
            return lanes.convert(self, op, source, value, target)
        return self._e.load(target, self._e.spill(source, value))

    def compare(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
        return arithmetic.compare(self._e, predicate, ty, left, right)

    def select(
        self,
        flag: Value,
        ty: MachineType,
        then: Value,
        otherwise: Value,
        unpredictable: bool = False,
    ) -> Value:
        if is_vector(ty):
            mask = lanes.mask_for(ty), new_vector([flag] * lanes_of(ty)[0])
            return lanes.select(self, mask, ty, then, otherwise)
        use = self._e.use
        return self._ins.ins_select(use(BYTE, flag), use(ty, then), use(ty, otherwise))

    def assume(self, flag: Value) -> None:
        """Cranelift takes no such hint."""

    def checked(self, op: str, ty: MachineType, left: Value, right: Value) -> tuple[Value, Value]:
        if ty == arithmetic.WIDE and op.endswith("mul"):
            overflowed = arithmetic.wide_product_overflows(self, op == "smul", left, right)
            return self.binary("mul", ty, left, right), overflowed
        return arithmetic.checked(self._e, op, ty, left, right)

    def primitive(self, name: str, result: MachineType | None, *arguments: Typed) -> Value:
        if name == "trap":
            self.unreachable()
            self.start(self.new_label())
            return UNDEFINED
        if name == "debugtrap":
            return self._ins.ins_debugtrap()
        if name != "is.constant" and lanes.takes_vectors(arguments):
            return lanes.primitive(self, name, result, *arguments)
        built = None if result is None else arithmetic.instruction(self._e, name, result, arguments)
        return primitives.expand(self, name, result, *arguments) if built is None else built

    # Vectors

    def lane(self, ty: MachineType, vector: Value, index: Value) -> Value:
        if isinstance(index, int):
            return lanes_in(ty, vector)[index % lanes_of(ty)[0]]
        return self._e.load(lanes_of(ty)[1], self._in_memory(ty, vector, index)[1])

    def with_lane(self, ty: MachineType, vector: Value, index: Value, lane: Typed) -> Value:
        if isinstance(index, int):
            before = lanes_in(ty, vector)
            return new_vector([*before[:index], lane[1], *before[index + 1 :]])
        start, place = self._in_memory(ty, vector, index)
        self._e.store(*lane, place)
        return self._e.load(ty, start)

    def _in_memory(self, ty: MachineType, whole: Value, index: Value) -> tuple[Value, Value]:
        """The addresses of a copy and of its lane."""
        start, position = self._e.spill(ty, whole), self.convert("zext", "i32", index, WORD)
        return start, self.element(start, size_of(lanes_of(ty)[1]), position, "")

    def shuffle(self, ty: MachineType, left: Value, right: Value, order: Typed) -> Value:
        return lanes.shuffle(self, ty, left, right, order)

    def compare_lanes(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
        return lanes.compare(self, predicate, ty, left, right)

    def select_lanes(self, mask: Typed, ty: MachineType, then: Value, other: Value) -> Value:
        return lanes.select(self, mask, ty, then, other)
