"""One object file: Cranelift's code, and everything around it, as text for the assembler.

Invariant: code names no symbol. It reads addresses from a table that is its function's alone, so
the linker can drop a function together with all that only it refers to.
"""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from limonite.codegen.builder import Chunk, DataTraits, Linkage, MachineType, Signature, Value
from limonite.codegen.cranelift import unwinding
from limonite.codegen.cranelift.binding import Compiler, MachineCode
from limonite.codegen.cranelift.emitter import Emitter, new_vector
from limonite.codegen.cranelift.function import CraneliftFunction
from limonite.codegen.portable import assembler
from limonite.codegen.portable.machine_types import is_vector, lane_bits, lanes_of
from limonite.codegen.profile import Profile
from limonite.interp.function_facts import FunctionTraits

_DIRECTIVES = {
    Linkage.PROGRAM: (".globl", ".hidden"),
    Linkage.MERGED: (".weak", ".hidden"),
    Linkage.COPIED: (".weak", ".hidden"),
    Linkage.PUBLIC: (".globl",),
}
# The padded form that a shared library needs, and that the linker shortens in an executable
_THREAD_LOCAL = """\
push %rax; .cfi_adjust_cfa_offset 8
data16 lea {}@tlsgd(%rip), %rdi; .value 0x6666; rex64 call __tls_get_addr@PLT
pop %rcx; .cfi_adjust_cfa_offset -8
ret"""


class Head(Struct, frozen=True):
    symbol: str
    linkage: Linkage
    section: str | None


class _Function(Struct, frozen=True):
    head: Head
    table: list[str]
    record_offset: int | None  # from the stack pointer, if it has landings


class CraneliftModule:
    def __init__(self, name: str, profile: Profile, separable: bool) -> None:
        self._separable = separable
        self._compiler = Compiler()
        self._functions: list[_Function] = []
        self._lines = ['.section .note.GNU-stack,"",@progbits', ".text"]
        self._helpers: dict[str, str] = {}
        self._accessors: dict[str, str] = {}
        self._weak: set[str] = set()
        self._has_user_assembly = False

    def object_code(self) -> bytes:
        return assembler.translate(["as"], self.assembly_text(), self._has_user_assembly)

    def listing(self) -> str:
        """The binding cannot print Cranelift's IR."""
        return self.assembly_text()

    def assembly_text(self) -> str:
        if self._functions:
            for number, pair in enumerate(zip(self._functions, self._compiler.finish())):
                self._write_function(number, *pair)
            self._functions.clear()
        weak = [f".weak {assembler.name(symbol)}" for symbol in sorted(self._weak)]
        return "\n".join([*self._lines, *weak, *self._helpers.values(), ""])

    def address(self, symbol: str) -> str:
        return assembler.name(symbol)

    def displaced(self, address: str, offset: int) -> str:
        return f"{address}+{offset}" if offset else address

    def constant(self, ty: MachineType, size: int, bits: int) -> Value:
        if is_vector(ty):
            lane = lanes_of(ty)[1]
            return new_vector([self.constant(lane, 0, each) for each in lane_bits(ty, bits)])
        return bits if ty[0] == "i" else str(bits)

    def address_as_integer(self, address: str) -> Value:
        return address

    def helper(self, symbol: str, definition: str) -> str:
        """The address of a local function in assembly, which is defined once."""
        self._helpers[symbol] = definition
        return self.address(symbol)

    def accessor(self, variable: str) -> str:
        """The symbol of a function that returns a thread-local variable's address."""
        symbol = self._accessors.setdefault(variable, f"limonite.local.{len(self._accessors)}")
        self.helper(symbol, assembler.function(symbol, _THREAD_LOCAL.format(variable)))
        return symbol

    def declare_function(
        self, symbol: str, linkage: Linkage, signature: Signature | None, traits: FunctionTraits
    ) -> None:
        if (definition := assembler.llvm_intrinsic(symbol)) is not None:
            self.helper(symbol, definition)

    def declare_data(self, symbol: str, linkage: Linkage, thread_local: bool) -> None:
        if linkage is Linkage.WEAK:
            self._weak.add(symbol)

    def define_function(
        self, symbol: str, linkage: Linkage, signature: Signature, traits: FunctionTraits
    ) -> CraneliftFunction:
        return CraneliftFunction(self, Head(symbol, linkage, traits.section), signature)

    def add_function(self, head: Head, body: Emitter, has_landings: bool) -> None:
        self._compiler.compile(body.ins)
        # Cranelift puts the slots straight after the room for arguments.
        record_offset = body.outgoing if has_landings else None
        self._functions.append(_Function(head, list(body.table), record_offset))

    def _section(self, kind: str) -> str:
        return f"{kind}.{len(self._lines)}" if self._separable else kind

    def _begin(self, symbol: str, linkage: Linkage, section: str, kind: str, align: int) -> str:
        """Starts a definition, and returns its quoted name."""
        name = assembler.name(symbol)
        directives = "".join([f"{each} {name}; " for each in _DIRECTIVES.get(linkage, ())])
        self._lines.append(
            f".section {section}\n{directives}.type {name},@{kind}; .balign {align}\n{name}:"
        )
        return name

    def _write_function(self, number: int, function: _Function, compiled: MachineCode) -> None:
        head, code, lines = function.head, compiled.code, self._lines
        section = assembler.string((head.section or self._section(".text")).encode())
        name = self._begin(head.symbol, head.linkage, f'{section},"ax"', "function", 16)
        lines.append(".cfi_startproc")
        if function.record_offset is not None:
            self.helper(unwinding.PERSONALITY, unwinding.PERSONALITY_DEFINITION)
            lines.append(f".cfi_personality 0x1b, {unwinding.PERSONALITY}")
            lines.append(f".cfi_lsda 0x1b, .Lrecord{number}")
        done, frame = unwinding.read_prologue(code)
        lines.append(f".ascii {assembler.string(code[:done])}; {frame}")
        for use in compiled.table_uses:
            lines.append(f".ascii {assembler.string(code[done:use])}; .long .Ltable{number}-.-4")
            done = use + 4
        lines.append(f".ascii {assembler.string(code[done:])}; .cfi_endproc; .size {name},.-{name}")
        if function.record_offset is not None:
            lines.append(f".Lrecord{number}: .long {function.record_offset}")
        if compiled.table_uses:
            lines.append(f'.section {self._section(".data.rel.ro")},"aw"; .balign 8')
            lines.append(f".Ltable{number}: .quad {','.join(function.table)}")

    def define_data(
        self, symbol: str, linkage: Linkage, chunks: list[Chunk], align: int, traits: DataTraits
    ) -> None:
        pieces = [_data_directive(chunk) for chunk in chunks]
        if traits.section is not None:
            section, flags = traits.section, assembler.section_flags(traits.section)
        elif traits.mutable:
            is_zero = all([piece.startswith(".zero") for piece in pieces])
            kind = ("t" * traits.thread_local) + ("bss" if is_zero else "data")
            section, flags = self._section(f".{kind}"), "awT" if traits.thread_local else "aw"
        elif any([isinstance(chunk, str) for chunk in chunks]):
            section, flags = self._section(".data.rel.ro"), "aw"
        else:
            section, flags = self._section(".rodata"), "a"
        section = f'{assembler.string(section.encode())},"{flags}{"R" * traits.retained}"'
        name = self._begin(symbol, linkage, section, "object", align)
        self._lines.append("; ".join([*pieces, f".size {name},.-{name}"]))

    def global_assembly(self, text: str, symbols: Sequence[str]) -> None:
        self._has_user_assembly = True
        self._lines.append(f".text\n{text}")

    def forward(self, symbol: str, target: str | None) -> None:
        self._lines.append(assembler.forwarder(symbol, target))


def _data_directive(chunk: Chunk) -> str:
    if isinstance(chunk, str):
        return f".quad {chunk}"
    if isinstance(chunk, int):
        return f".zero {chunk}"
    return f".ascii {assembler.string(chunk)}" if chunk.strip(b"\0") else f".zero {len(chunk)}"
