"""The instructions of one LLVM function, as text.

Invariant: a value's name is the number of the line that defines it, so names need no counter.
LLVM reads numbers more quickly than words, and asks only that they ascend.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from limonite.base.span import Span
from limonite.codegen.builder import (
    Assembly,
    Hints,
    Label,
    Landing,
    MachineType,
    Signature,
    Typed,
    Value,
)
from limonite.codegen.llvm.spelling import (
    SignatureText,
    load_metadata,
    quoted,
    signature_text,
    struct_type,
)
from limonite.interp.link_names import PERSONALITY

if TYPE_CHECKING:
    from limonite.codegen.llvm.module import LlvmModule

_EXCEPTION = "{ ptr, i32 }"
_CLAUSES = {
    Landing.CLEANUP: "cleanup",
    Landing.TERMINATE: "filter [0 x ptr] zeroinitializer",
    Landing.CATCH: "catch ptr null",
}
_WEIGHTS = {
    None: "",
    True: ', !prof !{!"branch_weights", i32 2000, i32 1}',
    False: ', !prof !{!"branch_weights", i32 1, i32 2000}',
}
_FLOAT_TYPES = ("half", "float", "double", "fp128", "half>", "float>", "double>", "fp128>")


class LlvmFunction:
    def __init__(
        self, module: LlvmModule, symbol: str, header: str, signature: SignatureText
    ) -> None:
        self.parameters: Sequence[Value] = signature.names
        self._module = module
        self.symbol = symbol
        self._header = header
        self._signature = signature
        self._lines: list[str] = []
        self._slots: list[str] = []
        self._label_count = 0
        self._pads: dict[tuple[Label, Landing], Label] = {}
        self._bits: dict[Value, Value] = {}  # the `i1` that a truth value was widened from
        self._description = ""
        self._variables: list[str] = []
        self._spans: dict[int, Span] = {}  # by the first line that each covers

    def finish(self) -> None:
        personality = f" personality ptr @{PERSONALITY}" if self._pads else ""
        out = [f"{self._header}{personality}{self._description} {{\nstart:"]
        if self._pads:
            out.append("  %exception = alloca ptr, align 8")
        out += self._slots
        out += self._variables
        out += self._lines
        for (target, landing), pad in self._pads.items():
            out.append(f"{pad}:\n  %{pad}.pair = landingpad {_EXCEPTION} {_CLAUSES[landing]}")
            if landing is not Landing.TERMINATE:
                out.append(f"  %{pad}.object = extractvalue {_EXCEPTION} %{pad}.pair, 0")
                out.append(f"  store ptr %{pad}.object, ptr %exception, align 8")
            out.append(f"  br label %{target}")
        out.append("}\n")
        self._module.lines.append("\n".join(out))

    def _define(self, instruction: str) -> str:
        lines = self._lines
        name = f"%{len(lines)}"
        lines.append(f"  {name} = {instruction}")
        return name

    def _widen(self, bit: Value) -> Value:
        flag = self._define(f"zext i1 {bit} to i8")
        self._bits[flag] = bit
        return flag

    def _narrow(self, flag: Value) -> Value:
        if type(flag) is int:
            return flag
        return self._bits.get(flag) or self._define(f"trunc nuw i8 {flag} to i1")

    def _unpack(self, ty: str, count: int, value: str) -> Sequence[Value]:
        if count == 1:
            return (value,)
        return [self._define(f"extractvalue {ty} {value}, {index}") for index in range(count)]

    # For debuggers. Each `str` names a node of the module's `Metadata`.

    def describe(self, subprogram: str) -> None:
        self._description = f" !dbg {subprogram}"

    def locate(self, span: Span) -> None:
        """Of the instructions that follow. Half of MIR's statements make none."""
        self._spans[len(self._lines)] = span

    def attach_locations(self, location_of: Callable[[Span], str]) -> None:
        """After the last instruction."""
        lines, starts = self._lines, [*self._spans, len(self._lines)]
        for (start, span), end in zip(self._spans.items(), starts[1:]):
            tag = f", !dbg {location_of(span)}"
            for index in range(start, end):
                if lines[index][0] == " ":  # not a label
                    lines[index] += tag

    def declare_variable(
        self, slot: Value, variable: str, steps: Sequence[str], location: str
    ) -> None:
        """`steps` are the DWARF operations that lead to it from the slot's address."""
        expression = f"!DIExpression({', '.join(steps)})"
        self._variables.append(
            f"    #dbg_declare(ptr {slot}, {variable}, {expression}, {location})"
        )

    # Control

    def new_label(self) -> Label:
        self._label_count += 1
        return f"b{self._label_count}"

    def start(self, label: Label) -> None:
        self._lines.append(f"{label}:")

    def jump(self, target: Label) -> None:
        self._lines.append(f"  br label %{target}")

    def branch(self, flag: Value, then: Label, otherwise: Label, likely: bool | None) -> None:
        bit = self._narrow(flag)
        self._lines.append(f"  br i1 {bit}, label %{then}, label %{otherwise}{_WEIGHTS[likely]}")

    def switch(
        self, ty: MachineType, value: Value, cases: list[tuple[int, Label]], otherwise: Label
    ) -> None:
        if len(cases) == 1:
            bit = self._define(f"icmp eq {ty} {value}, {cases[0][0]}")
            self._lines.append(f"  br i1 {bit}, label %{cases[0][1]}, label %{otherwise}")
        else:
            arms = " ".join([f"{ty} {case}, label %{target}" for case, target in cases])
            self._lines.append(f"  switch {ty} {value}, label %{otherwise} [ {arms} ]")

    def unreachable(self) -> None:
        self._lines.append("  unreachable")

    def leave(self, results: Sequence[Value]) -> None:
        ty = self._signature.result_type
        value: Value = results[0] if results else ""
        if len(results) > 1:
            value = "poison"
            for index, part in enumerate(self._signature.result_types):
                value = self._define(f"insertvalue {ty} {value}, {part} {results[index]}, {index}")
        self._lines.append(f"  ret {ty} {value}")

    def call(
        self,
        signature: Signature,
        callee: Value,
        arguments: Sequence[Value],
        unwind: tuple[Label, Landing] | None = None,
        may_unwind: bool = True,
    ) -> Sequence[Value]:
        text = signature_text(signature)
        call = f"{text.called} {callee}({text.arguments_format % tuple(arguments)})"
        after = None
        if unwind is None:
            instruction = f"call{call}" if may_unwind else f"call{call} nounwind"
        else:
            pad = self._pads.get(unwind)
            if pad is None:
                pad = self._pads[unwind] = self.new_label()
            after = self.new_label()
            instruction = f"invoke{call} to label %{after} unwind label %{pad}"
        result = ""
        if signature.results:
            result = self._define(instruction)
        else:
            self._lines.append(f"  {instruction}")
        if after is not None:
            self._lines.append(f"{after}:")
        return self._unpack(text.result_type, len(signature.results), result) if result else ()

    def exception(self) -> Value:
        return self._define("load ptr, ptr %exception, align 8")

    def resume(self) -> None:
        pair = self._define(f"insertvalue {_EXCEPTION} poison, ptr {self.exception()}, 0")
        self._lines.append(f"  resume {_EXCEPTION} {pair}")

    def assembly(self, block: Assembly) -> Sequence[Value]:
        self._module.has_assembly = True
        template = "".join([_template_piece(piece) for piece in block.template])
        constraints = [each for each, _ in (*block.outputs, *block.inputs)]
        constraints += [f"~{{{register}}}" for register in block.clobbers]
        options = block.options
        words = [] if "pure" in options else ["sideeffect"]
        words += [] if "nostack" in options else ["alignstack"]
        words += [] if "att_syntax" in options else ["inteldialect"]
        ty = struct_type([ty for _, ty in block.outputs])
        arguments = ", ".join([f"{ty} {value}" for _, (ty, value) in block.inputs])
        call = (
            f"call {ty} asm {' '.join(words)} {quoted(template.encode())},"
            f' "{",".join(constraints)}"({arguments}) nounwind'
        )
        if not block.outputs:
            self._lines.append(f"  {call}")
            return ()
        return self._unpack(ty, len(block.outputs), self._define(call))

    # Memory

    def stack_slot(self, size: int, align: int) -> Value:
        name = f"%s{len(self._slots)}"
        self._slots.append(f"  {name} = alloca [{size} x i8], align {align}")
        return name

    def mark_slot(self, slot: Value, live: bool) -> None:
        self._lines.append(
            f"  call void @llvm.lifetime.{'start' if live else 'end'}.p0(ptr {slot})"
        )

    def load(self, ty: MachineType, address: Value, align: int, hints: Hints | None) -> Value:
        if hints is None:
            return self._define(f"load {ty}, ptr {address}, align {align}")
        metadata = self._module.load_metadata.get(hints)
        if metadata is None:
            metadata = self._module.load_metadata[hints] = load_metadata(ty, hints)
        return self._define(f"load {ty}, ptr {address}, align {align}{metadata}")

    def invariant_load(self, ty: MachineType, address: Value, hints: Hints | None) -> Value:
        value = self.load(ty, address, 8, hints)
        self._lines[-1] += ", !invariant.load !{}"
        return value

    def store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        self._lines.append(f"  store {ty} {value}, ptr {address}, align {align}")

    def volatile_load(self, ty: MachineType, address: Value, align: int) -> Value:
        return self._define(f"load volatile {ty}, ptr {address}, align {align}")

    def volatile_store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        self._lines.append(f"  store volatile {ty} {value}, ptr {address}, align {align}")

    def offset(self, address: Value, amount: Value) -> Value:
        if amount == 0:
            return address
        return self._define(f"getelementptr inbounds nuw i8, ptr {address}, i64 {amount}")

    def element(self, address: Value, stride: int, index: Value, flags: str) -> Value:
        if index == 0 or not stride:
            return address
        ty = "i8" if stride == 1 else f"[{stride} x i8]"
        return self._define(f"getelementptr {flags} {ty}, ptr {address}, i64 {index}")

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
        self._lines.append(
            f"  call void @llvm.{'memmove' if overlapping else 'memcpy'}.p0.p0.i64("
            f"ptr align {target_align} {target}, ptr align {source_align} {source},"
            f" i64 {size}, i1 {volatile:d})"
        )

    def fill(
        self, target: Value, align: int, byte: Value, size: Value, volatile: bool = False
    ) -> None:
        self._lines.append(
            f"  call void @llvm.memset.p0.i64(ptr align {align} {target}, i8 {byte},"
            f" i64 {size}, i1 {volatile:d})"
        )

    def thread_local_address(self, variable: Value) -> Value:
        return self._define(f"call ptr @llvm.threadlocal.address.p0(ptr {variable})")

    def escape(self, address: Value) -> None:
        self._lines.append(f'  call void asm sideeffect "", "r,~{{memory}}"(ptr {address})')

    # Atomics

    def atomic_load(self, ty: MachineType, address: Value, size: int, order: str) -> Value:
        return self._define(f"load atomic {ty}, ptr {address} {order}, align {size}")

    def atomic_store(self, value: Typed, address: Value, size: int, order: str) -> None:
        ty, bits = value
        self._lines.append(f"  store atomic {ty} {bits}, ptr {address} {order}, align {size}")

    def atomic_update(self, op: str, value: Typed, address: Value, order: str) -> Value:
        return self._define(f"atomicrmw {op} ptr {address}, {value[0]} {value[1]} {order}")

    def compare_exchange(
        self, address: Value, old: Typed, new: Value, orders: tuple[str, str], weak: bool
    ) -> tuple[Value, Value]:
        ty, expected = old
        operands = f"ptr {address}, {ty} {expected}, {ty} {new}"
        pair = self._define(f"cmpxchg{' weak' * weak} {operands} {orders[0]} {orders[1]}")
        found, succeeded = self._unpack(f"{{ {ty}, i1 }}", 2, pair)
        return found, self._widen(succeeded)

    def fence(self, order: str, single_thread: bool) -> None:
        scope = ' syncscope("singlethread")' if single_thread else ""
        self._lines.append(f"  fence{scope} {order}")

    # Arithmetic

    def binary(self, op: str, ty: MachineType, left: Value, right: Value) -> Value:
        return self._define(f"{op} {ty} {left}, {right}")

    def negate_float(self, ty: MachineType, value: Value) -> Value:
        return self._define(f"fneg {ty} {value}")

    def convert(self, op: str, source: MachineType, value: Value, target: MachineType) -> Value:
        return self._define(f"{op} {source} {value} to {target}")

    def compare(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
        return self._widen(self.compare_lanes(predicate, ty, left, right))

    def select(
        self,
        flag: Value,
        ty: MachineType,
        then: Value,
        otherwise: Value,
        unpredictable: bool = False,
    ) -> Value:
        bit, metadata = self._narrow(flag), ", !unpredictable !{}" * unpredictable
        return self._define(f"select i1 {bit}, {ty} {then}, {ty} {otherwise}{metadata}")

    def assume(self, flag: Value) -> None:
        bit = self._narrow(flag)
        self._lines.append(f"  call void @llvm.assume(i1 {bit})")

    def checked(self, op: str, ty: MachineType, left: Value, right: Value) -> tuple[Value, Value]:
        both = f"{{ {ty}, i1 }}"
        pair = self._define(f"call {both} @llvm.{op}.with.overflow.{ty}({ty} {left}, {ty} {right})")
        result, overflowed = self._unpack(both, 2, pair)
        return result, self._widen(overflowed)

    def primitive(self, name: str, result: MachineType | None, *arguments: Typed) -> Value:
        passed = ", ".join([f"{ty} {value}" for ty, value in arguments])
        if result is None:
            self._lines.append(f"  call void @llvm.{name}({passed})")
            return 0
        return self._define(f"call {result} @llvm.{name}({passed})")

    # Vectors

    def lane(self, ty: MachineType, vector: Value, index: Value) -> Value:
        return self._define(f"extractelement {ty} {vector}, i32 {index}")

    def with_lane(self, ty: MachineType, vector: Value, index: Value, lane: Typed) -> Value:
        return self._define(f"insertelement {ty} {vector}, {lane[0]} {lane[1]}, i32 {index}")

    def shuffle(self, ty: MachineType, left: Value, right: Value, order: Typed) -> Value:
        return self._define(f"shufflevector {ty} {left}, {ty} {right}, {order[0]} {order[1]}")

    def compare_lanes(self, predicate: str, ty: MachineType, left: Value, right: Value) -> Value:
        op = "fcmp" if ty.endswith(_FLOAT_TYPES) else "icmp"
        return self._define(f"{op} {predicate} {ty} {left}, {right}")

    def select_lanes(self, mask: Typed, ty: MachineType, then: Value, other: Value) -> Value:
        return self._define(f"select {mask[0]} {mask[1]}, {ty} {then}, {ty} {other}")


def _template_piece(piece: str | tuple[int, str]) -> str:
    if isinstance(piece, str):
        return piece.replace("$", "$$")
    index, modifier = piece
    return f"${{{index}:{modifier}}}" if modifier else f"${{{index}}}"
