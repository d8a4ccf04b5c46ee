"""The statements of one C function.

Invariant: a value is a variable that one statement assigns, or an expression without effects that
binds as tightly as a cast.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from limonite.codegen.builder import (
    BYTE,
    POINTER,
    WORD,
    Assembly,
    Hints,
    Label,
    Landing,
    MachineType,
    Parameter,
    Passing,
    Position,
    Signature,
    Typed,
    Value,
)
from limonite.codegen.gcc import arithmetic, atomics
from limonite.codegen.gcc.assembly import assembly_statement
from limonite.codegen.gcc.prelude import TRY
from limonite.codegen.gcc.regions import ENTRY, LANDING, Block, jumps_into_a_loop, region_lines
from limonite.codegen.gcc.spelling import integer, returns_address
from limonite.codegen.portable import assembler, lanes, primitives
from limonite.codegen.portable.machine_types import (
    BIT,
    held_width,
    is_vector,
    lanes_of,
    width_of,
)

if TYPE_CHECKING:
    from limonite.codegen.gcc.module import GccModule

_INDENT = "  "
_BYTE_MASK = "<16 x i1>"  # the one that SSE2 packs in one instruction
_LARGEST_ASSIGNED = 1 << 12  # of a copy that is not left to `memcpy`


class GccFunction:
    def __init__(
        self, module: GccModule, head: str, signature: Signature, features: tuple[str, ...]
    ) -> None:
        self._module = module
        self._types = module.types
        self._operand = module.types.operand
        self._head = head
        self._signature = signature
        self._features = features
        self._block = Block()
        self._blocks = {ENTRY: self._block}
        self._landings: dict[Label, int] = {}
        self._slots: list[tuple[int, int]] = []
        self._count = 0
        self._prefix = _INDENT  # of each statement
        self._exception: Value = ""
        self.parameters: Sequence[Value] = [
            self._parameter(number, each) for number, each in enumerate(signature.parameters)
        ]

    def _parameter(self, number: int, parameter: Parameter) -> Value:
        if parameter.passing is Passing.ON_STACK:
            return self._define(POINTER, f"(ptr)&stacked{number}")
        if parameter.passing is Passing.SIGN_EXTENDED:
            return self._define(parameter.type, f"a{number}")
        return f"a{number}"

    def finish(self) -> None:
        self._module.has_irreducible_loop |= jumps_into_a_loop(self._blocks)
        # What a nested function uses is put in one struct. An array in there would pin all the
        # rest in memory, so it is given only the array's address.
        is_captured = bool(self._landings and self._module.profile.opt_level)
        lines = [f"{self._head} {{"]
        for number, (size, align) in enumerate(self._slots):
            array = f"{'m' if is_captured else 's'}{number}"
            lines.append(f"  _Alignas({align}) char {array}[{size}];")
            if is_captured:
                lines.append(f"  ptr s{number} = {array};")
        lines += [*region_lines(self._blocks), "}"]
        lines.append("" if self._prefix == _INDENT else '#line 1 "<generated>"')
        self._module.definitions.append("\n".join(lines))

    def _emit(self, statement: str) -> None:
        self._block.lines.append(self._prefix + statement)

    def _variable(self, c_type: str) -> str:
        self._count += 1
        name = f"v{self._count}"
        self._block.variables.append((c_type, name))
        return name

    def _define(self, ty: MachineType, expression: str) -> str:
        name = self._variable(self._types[ty])
        self._emit(f"{name} = {expression};")
        return name

    def begin_at(self, position: Position) -> None:
        self._module.lines_folder = position.folder
        self.go_on_at(position)
        self._head = self._prefix.removesuffix(_INDENT) + self._head

    def go_on_at(self, position: Position) -> None:
        file = assembler.string(position.file.encode(errors="surrogateescape"))
        self._prefix = f"#line {position.line} {file}\n{_INDENT}"

    # Control

    def new_label(self) -> Label:
        self._count += 1
        return f"b{self._count}"

    def start(self, label: Label) -> None:
        self._block = self._blocks[label] = Block()

    def _goto(self, target: Label) -> str:
        self._block.successors.append(target)
        return f"goto {target};"

    def jump(self, target: Label) -> None:
        self._emit(self._goto(target))

    def branch(self, flag: Value, then: Label, otherwise: Label, likely: bool | None) -> None:
        condition = self._operand(BYTE, flag)
        if likely is not None:
            condition = f"__builtin_expect({condition}, {likely:d})"
        self._emit(f"if ({condition}) {self._goto(then)} else {self._goto(otherwise)}")

    def switch(
        self, ty: MachineType, value: Value, cases: list[tuple[int, Label]], otherwise: Label
    ) -> None:
        arms = [f"case {integer(ty, case)}: {self._goto(target)}" for case, target in cases]
        arms.append(f"default: {self._goto(otherwise)}")
        self._emit(f"switch ({self._operand(ty, value)}) {{ {' '.join(arms)} }}")

    def unreachable(self) -> None:
        self._emit("__builtin_unreachable();")

    def leave(self, results: Sequence[Value]) -> None:
        signature = self._signature
        values = [
            self._operand(each.type, value) for each, value in zip(signature.results, results)
        ]
        text = "a0" if returns_address(signature) else ", ".join(values)
        if len(values) > 1:
            text = f"({self._types.result(signature)}){{{text}}}"
        self._emit(f"return {text};")

    def call(
        self,
        signature: Signature,
        callee: Value,
        arguments: Sequence[Value],
        unwind: tuple[Label, Landing] | None = None,
        may_unwind: bool = True,
    ) -> Sequence[Value]:
        address = self._operand(POINTER, callee)
        passed = ", ".join([self._argument(*pair) for pair in zip(signature.parameters, arguments)])
        if unwind is not None and unwind[1] is Landing.CATCH:
            self._module.catches = True
            self._exception = self._define(POINTER, f"{TRY}({address}, {passed})")
            self._emit(f"if ({self._exception}) {self._goto(unwind[0])}")
            return ()
        statement = f"{self._module.callee(address, signature)}({passed});"
        results = signature.results
        if results:
            c_type = self._types.result(signature) if results[1:] else self._types[results[0].type]
            returned = self._variable(c_type)
            statement = f"{returned} = {statement}"
        if unwind is not None:
            number = self._landings.setdefault(unwind[0], len(self._landings) + 1)
            self._block.landings[unwind[0]] = number
            statement = f"{LANDING} = {number}; {statement} {LANDING} = 0;"
        self._emit(statement)
        if len(results) <= 1:
            return [returned] if results else []
        return [self._define(each.type, f"{returned}.r{at}") for at, each in enumerate(results)]

    def _argument(self, parameter: Parameter, value: Value) -> str:
        if parameter.passing is not Passing.ON_STACK:
            return self._operand(parameter.type, value)
        c_type = self._types.parameter(parameter)
        copying = f"__builtin_memcpy(&copy, {self._operand(POINTER, value)}, {parameter.size})"
        return f"({{ {c_type} copy; {copying}; copy; }})"

    def exception(self) -> Value:
        return self._exception

    def resume(self) -> None:
        self._emit("return;")  # from the nested function

    def assembly(self, block: Assembly) -> Sequence[Value]:
        self._module.has_user_assembly = True
        results = [self._variable(self._types[ty]) for _, ty in block.outputs]
        self._emit(assembly_statement(self._module, block, results, self._features))
        return results

    # Memory

    def stack_slot(self, size: int, align: int) -> Value:
        self._slots.append((size, align))
        return f"s{len(self._slots) - 1}"

    def mark_slot(self, slot: Value, live: bool) -> None:
        """C can say this only by a scope."""

    def _memory(self, c_type: str, address: Value) -> str:
        return f"*({c_type} *){self._operand(POINTER, address)}"

    def load(self, ty: MachineType, address: Value, align: int, hints: Hints | None) -> Value:
        if size := _partial_size(ty):
            copying = f"__builtin_memcpy(&part, {self._operand(POINTER, address)}, {size})"
            return self._define(ty, f"({{ {self._types[ty]} part = {{0}}; {copying}; part; }})")
        return self._define(ty, self._memory(self._types.in_memory(ty), address))

    def invariant_load(self, ty: MachineType, address: Value, hints: Hints | None) -> Value:
        return self.load(ty, address, 8, hints)

    def store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        operand = self._operand(ty, value)
        if size := _partial_size(ty):
            copying = f"__builtin_memcpy({self._operand(POINTER, address)}, &part, {size})"
            self._emit(f"{{ {self._types[ty]} part = {operand}; {copying}; }}")
        else:
            self._emit(f"{self._memory(self._types.in_memory(ty), address)} = {operand};")

    def volatile_load(self, ty: MachineType, address: Value, align: int) -> Value:
        return self._define(ty, self._memory(f"volatile {self._types.in_memory(ty)}", address))

    def volatile_store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        target = self._memory(f"volatile {self._types.in_memory(ty)}", address)
        self._emit(f"{target} = {self._operand(ty, value)};")

    def offset(self, address: Value, amount: Value) -> Value:
        if amount == 0:
            return address
        if isinstance(amount, int):
            return f"({self._operand(POINTER, address)} + {amount})"
        return self.element(address, 1, amount, "inbounds")

    def element(self, address: Value, stride: int, index: Value, flags: str) -> Value:
        if index == 0 or not stride:
            return address
        base, distance = self._operand(POINTER, address), self._operand(WORD, index)
        if stride > 1:
            distance += f" * {stride}"
        if flags:
            return self._define(POINTER, f"{base} + (i64){distance}")
        return self._define(POINTER, f"(ptr)((u64){base} + {distance})")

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
        if volatile:
            self.escape(source)
        if isinstance(size, int) and 0 < size <= _LARGEST_ASSIGNED and not overlapping:
            block = self._types.block(size)
            self._emit(f"{self._memory(block, target)} = {self._memory(block, source)};")
        else:
            function = "memmove" if overlapping else "memcpy"
            self._on_bytes(function, target, self._operand(POINTER, source), size)
        if volatile:
            self.escape(target)

    def fill(
        self, target: Value, align: int, byte: Value, size: Value, volatile: bool = False
    ) -> None:
        self._on_bytes("memset", target, self._operand(BYTE, byte), size)
        if volatile:
            self.escape(target)

    def _on_bytes(self, function: str, target: Value, source: str, size: Value) -> None:
        """Rust allows null with a size of zero, but GCC would conclude that it is not null."""
        count, address = self._operand(WORD, size), self._operand(POINTER, target)
        self._emit(f"if ({count}) __builtin_{function}({address}, {source}, {count});")

    def thread_local_address(self, variable: Value) -> Value:
        return variable

    def escape(self, address: Value) -> None:
        self._emit(f'__asm__ volatile("" :: "r"({self._operand(POINTER, address)}) : "memory");')

    # Atomics

    def atomic_load(self, ty: MachineType, address: Value, size: int, order: str) -> Value:
        return self._define(ty, atomics.load(self._types, ty, address, order))

    def atomic_store(self, value: Typed, address: Value, size: int, order: str) -> None:
        self._emit(f"{atomics.store(self._types, value, address, order)};")

    def atomic_update(self, op: str, value: Typed, address: Value, order: str) -> Value:
        return self._define(value[0], atomics.update(self._types, op, value, address, order))

    def compare_exchange(
        self, address: Value, old: Typed, new: Value, orders: tuple[str, str], weak: bool
    ) -> tuple[Value, Value]:
        c_type = self._types[old[0]]
        found, succeeded = self._variable(c_type), self._variable("u8")
        attempt = atomics.exchange(self._types, (old[0], new), address, orders, weak)
        expected = self._operand(*old)
        self._emit(f"{{ {c_type} seen = {expected}; {succeeded} = {attempt}; {found} = seen; }}")
        return found, succeeded

    def fence(self, order: str, single_thread: bool) -> None:
        self._emit(f"{atomics.fence(order, single_thread)};")

    # Arithmetic

    def binary(self, op: str, ty: MachineType, left: Value, right: Value) -> Value:
        if is_vector(ty) and op not in arithmetic.LANE_OPERATORS:
            return lanes.binary(self, op, ty, left, right)
        return self._define(ty, arithmetic.binary(self._types, op, ty, left, right))

    def negate_float(self, ty: MachineType, value: Value) -> Value:
        return self._define(ty, f"-{self._operand(ty, value)}")

    def convert(self, op: str, source: MachineType, value: Value, target: MachineType) -> Value:
        types = self._types
        if source == _BYTE_MASK and op == "bitcast":
            signs = f"(char __attribute__((vector_size(16)))){self._operand(source, value)}"
            return self._define(target, f"__builtin_ia32_pmovmskb128({signs})")
        if lanes.is_mask(source) and op == "sext":
            return self._resized(f"({types.signed(source)}){self._operand(source, value)}", target)
        if lanes.is_mask(source) or lanes.is_mask(target) or is_vector(source) and op != "bitcast":
            return lanes.convert(self, op, source, value, target)
        return self._define(target, arithmetic.conversion(types, op, source, value, target))

    def _resized(self, signed_vector: str, ty: MachineType) -> Value:
        converted = f"__builtin_convertvector({signed_vector}, {self._types.signed(ty)})"
        return self._define(ty, f"({self._types[ty]}){converted}")

    def compare(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
        return self._define(BYTE, arithmetic.comparison(self._types, predicate, ty, left, right))

    def select(
        self,
        flag: Value,
        ty: MachineType,
        then: Value,
        otherwise: Value,
        unpredictable: bool = False,
    ) -> Value:
        condition = self._operand(BYTE, flag)
        first, second = self._operand(ty, then), self._operand(ty, otherwise)
        if unpredictable and ty in (POINTER, WORD, "i32"):
            return self._define(ty, f"WITHOUT_BRANCH({condition}, {first}, {second})")
        return self._define(ty, f"{condition} ? {first} : {second}")

    def assume(self, flag: Value) -> None:
        self._emit(f"if (!{self._operand(BYTE, flag)}) __builtin_unreachable();")

    def checked(self, op: str, ty: MachineType, left: Value, right: Value) -> tuple[Value, Value]:
        c_type = self._types.signed(ty) if op[0] == "s" else self._types[ty]
        wrapped, overflowed = self._variable(self._types[ty]), self._variable("u8")
        operands = f"({c_type}){self._operand(ty, left)}, ({c_type}){self._operand(ty, right)}"
        check = f"{overflowed} = __builtin_{op[1:]}_overflow({operands}, &result)"
        self._emit(f"{{ {c_type} result; {check}; {wrapped} = result; }}")
        return wrapped, overflowed

    def primitive(self, name: str, result: MachineType | None, *arguments: Typed) -> Value:
        if name != "is.constant" and lanes.takes_vectors(arguments):
            return lanes.primitive(self, name, result, *arguments)
        expression = arithmetic.builtin(self._types, name, arguments)
        if expression is None:
            return primitives.expand(self, name, result, *arguments)
        if result is None:
            self._emit(f"{expression};")
            return 0
        return self._define(result, expression)

    # Vectors

    def lane(self, ty: MachineType, vector: Value, index: Value) -> Value:
        if isinstance(index, int) and vector in self._module.constant_lanes:
            return self._module.constant_lanes[vector][index]
        lane, whole = lanes_of(ty)[1], self._operand(ty, vector)
        element = f"(({self._types[ty]}){whole})[{self._operand('i32', index)}]"
        return self._define(
            lane, f"{element} & 1" if lane == BIT else f"({self._types[lane]}){element}"
        )

    def with_lane(self, ty: MachineType, vector: Value, index: Value, lane: Typed) -> Value:
        update = f"whole[{self._operand('i32', index)}] = {self._types.as_lane(*lane)}"
        whole = f"{self._types[ty]} whole = {self._operand(ty, vector)}"
        return self._define(ty, f"({{ {whole}; {update}; whole; }})")

    def shuffle(self, ty: MachineType, left: Value, right: Value, order: Typed) -> Value:
        return lanes.shuffle(self, ty, left, right, order)

    def compare_lanes(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
        comparison = arithmetic.comparison(self._types, predicate, ty, left, right)
        return self._resized(comparison, lanes.mask_for(ty))

    def select_lanes(self, mask: Typed, ty: MachineType, then: Value, other: Value) -> Value:
        return lanes.select(self, mask, ty, then, other)


def _partial_size(ty: MachineType) -> int:
    """The number of bytes that it takes in memory, if that is fewer than its C type takes."""
    if is_vector(ty):
        count, lane = lanes_of(ty)
        return count * held_width(lane) // 8 if count & count - 1 else 0
    return width_of(ty) // 8 if width_of(ty) != held_width(ty) else 0
