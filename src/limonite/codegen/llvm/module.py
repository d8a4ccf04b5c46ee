"""One LLVM module, as text.

Invariant: a symbol is declared at most once, and not at all if the module defines it. Intrinsics
are never declared: LLVM's parser infers them from their calls.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from limonite.codegen.builder import (
    POINTER,
    Chunk,
    DataTraits,
    Hints,
    Linkage,
    MachineType,
    Signature,
    Value,
)
from limonite.codegen.kept_parts import KeptParts
from limonite.codegen.llvm import spelling
from limonite.codegen.llvm.binding import TRIPLE
from limonite.codegen.llvm.compile import (
    Product,
    compile_apart,
    compile_text,
)
from limonite.codegen.llvm.division import divide
from limonite.codegen.llvm.function import LlvmFunction
from limonite.codegen.llvm.metadata import COMPILE_UNIT, DEBUG_FLAGS, Metadata
from limonite.codegen.llvm.spelling import identifier, quoted, signature_text
from limonite.codegen.portable import assembler
from limonite.codegen.profile import Profile
from limonite.interp.function_facts import FunctionTraits
from limonite.interp.link_names import PERSONALITY

_DATA_LAYOUT = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
_FLAGS = ('i32 8, !"PIC Level", i32 2', 'i32 2, !"RtLibUseGOT", i32 1')
_EXECUTABLE_FLAG = 'i32 7, !"PIE Level", i32 2'
_DEFINED = {
    Linkage.PRIVATE: "private",
    Linkage.LOCAL: "internal",
    Linkage.PROGRAM: "hidden",
    Linkage.MERGED: "weak_odr hidden",
    Linkage.COPIED: "linkonce_odr hidden",
    Linkage.PUBLIC: "dso_local",
}
# The dynamic linker may bind a shared library's names elsewhere, as it does for a static that a C
# program has copied. The library's own code must follow.
_DEFINED_IN_LIBRARY = {**_DEFINED, Linkage.PUBLIC: "dso_preemptable"}
_CONSTANTS = (Linkage.PRIVATE, Linkage.COPIED)
_DECLARED = {Linkage.PROGRAM: "hidden", Linkage.PUBLIC: "", Linkage.WEAK: "extern_weak"}


class LlvmModule:
    """With `separable`, the linker can drop any function or constant without the rest."""

    def __init__(self, name: str, profile: Profile, separable: bool) -> None:
        self.profile = profile
        self.lines: list[str] = []
        self.load_metadata: dict[Hints, str] = {}
        self.has_assembly = False  # of the program's own, which may be wrong
        self.metadata: Metadata | None = None  # for debuggers
        self._name = name
        self._data_lines: dict[str, int] = {}  # by address
        # A shared library finds its thread-locals by a call, which the linker removes otherwise.
        self._is_executable = not separable and not profile.shared
        self._thread_local = "thread_local(initialexec)" if self._is_executable else "thread_local"
        self._separable = separable
        self._linkages = _DEFINED if self._is_executable else _DEFINED_IN_LIBRARY
        self._declarations: dict[str, str] = {}
        self._settled: set[str] = set()  # declarations that a later one must not replace
        self._defined: set[str] = set()
        self._retained: dict[str, None] = {}
        self._assembly: list[str] = []
        self._groups: dict[FunctionTraits, int] = {}

    def object_code(self) -> bytes:
        return self._compile(Product.OBJECT)

    def object_parts(self, kept: KeptParts | None = None) -> list[Callable[[], bytes]]:
        if self.has_assembly:
            return [self.object_code]
        profile, texts = self.profile, [self._text()]
        if self._is_executable and profile.opt_level and not self._retained:
            # Each part has all the descriptions for debuggers, so any edit would change them all.
            texts = divide(texts[0], is_for_edits=kept is not None and self.metadata is None)
        jobs: list[Callable[[], bytes]] = []
        for text in texts:
            job = partial(compile_text, text, profile, Product.OBJECT)
            jobs.append(
                job if kept is None else partial(kept.object_for, f"{profile!r}{text}", job)
            )
        return jobs

    def assembly_text(self) -> str:
        return self._compile(Product.ASSEMBLY).decode()

    def listing(self) -> str:
        return self._compile(Product.IR).decode()

    def _compile(self, product: Product) -> bytes:
        compile = compile_apart if self.has_assembly else compile_text
        return compile(self._text(), self.profile, product, self.has_assembly)

    def _text(self) -> str:
        self.declare_function(PERSONALITY, Linkage.PUBLIC, None, FunctionTraits())
        lines = [
            f"source_filename = {quoted(self._name.encode())}",
            f'target datalayout = "{_DATA_LAYOUT}"',
            f'target triple = "{TRIPLE}"',
            *[f"module asm {quoted(line.encode())}" for line in self._assembly],
            "",
            *self.lines,
            *[line for name, line in self._declarations.items() if name not in self._defined],
        ]
        if self._retained:
            entries = ", ".join([f"ptr {address}" for address in self._retained])
            array = f"[{len(self._retained)} x ptr] [{entries}]"
            lines.append(f'@llvm.used = appending global {array}, section "llvm.metadata"')
        # A jump table would share a section with those of other functions, and so keep them all.
        shared = ' "no-jump-tables"="true"' * (self._separable and not self.profile.opt_level)
        for traits, number in self._groups.items():
            attributes = spelling.function_attributes(traits, self.profile)
            lines.append(f"attributes #{number} = {{ {attributes}{shared} nonlazybind }}")
        return "\n".join([*lines, *self._metadata()])

    def _metadata(self) -> list[str]:
        nodes = [] if self.metadata is None else self.metadata.nodes()
        flags = [*_FLAGS, *(DEBUG_FLAGS if nodes else ())]
        if self._is_executable:
            flags.append(_EXECUTABLE_FLAG)
        names = [f"!{len(nodes) + index}" for index in range(len(flags))]
        nodes += [f"{name} = !{{{flag}}}" for name, flag in zip(names, flags)]
        if self.metadata is not None:
            nodes.append(f"!llvm.dbg.cu = !{{{COMPILE_UNIT}}}")
        return [*nodes, f"!llvm.module.flags = !{{{', '.join(names)}}}"]

    def ask_gdb_to_load(self, script: str) -> None:
        """A Python file, which gdb looks for in its source folders."""
        section = '.pushsection .debug_gdb_scripts, "MS", @progbits, 1'
        self._assembly += [section, f'.asciz "\\001{script}"', ".popsection"]

    def describe_data(self, address: str, node: str) -> None:
        self.lines[self._data_lines[address]] += f", !dbg {node}"

    def address(self, symbol: str) -> str:
        return f"@{identifier(symbol)}"

    def displaced(self, address: str, offset: int) -> str:
        return f"getelementptr (i8, ptr {address}, i64 {offset})" if offset else address

    def constant(self, ty: MachineType, size: int, bits: int) -> Value:
        if ty[0] == "i":
            return bits
        if ty == POINTER:
            return f"inttoptr (i64 {bits} to ptr)" if bits else "null"
        if not bits:
            return "zeroinitializer"
        if ty[0] != "<":
            return f"bitcast (i{size * 8} {bits} to {ty})"
        count, _, lane = ty[1:-1].split()
        lane_size = size // (1 << (int(count) - 1).bit_length())
        lanes = [bits >> 8 * lane_size * at & (1 << 8 * lane_size) - 1 for at in range(int(count))]
        return f"<{', '.join([f'{lane} {self.constant(lane, lane_size, x)}' for x in lanes])}>"

    def address_as_integer(self, address: str) -> Value:
        return f"ptrtoint (ptr {address} to i64)"

    def declare_function(
        self, symbol: str, linkage: Linkage, signature: Signature | None, traits: FunctionTraits
    ) -> None:
        if symbol in self._settled:
            return
        head, name = f"declare {_DECLARED[linkage]}", identifier(symbol)
        if signature is None:
            self._declarations[symbol] = f"{head} void @{name}()"
            return
        self._settled.add(symbol)
        text = signature_text(signature)
        result, parameters = text.declared_result, text.declared
        if traits.allocator:
            roles = spelling.ALLOCATOR_ROLES[traits.allocator]
            parameters = [f"{each} {roles.get(at, '')}" for at, each in enumerate(parameters)]
            result = f" noalias{result}" if signature.results else result
        group = self._group(traits)
        self._declarations[symbol] = f"{head}{result} @{name}({', '.join(parameters)}) #{group}"

    def declare_data(self, symbol: str, linkage: Linkage, thread_local: bool) -> None:
        if linkage is Linkage.WEAK or symbol not in self._settled:
            self._settled.add(symbol)
            external = "" if linkage is Linkage.WEAK else "external "
            storage = f" {self._thread_local}" if thread_local else ""
            qualifiers = f"{external}{_DECLARED[linkage]}{storage}"
            self._declarations[symbol] = f"@{identifier(symbol)} = {qualifiers} global [0 x i8]"

    def define_function(
        self, symbol: str, linkage: Linkage, signature: Signature, traits: FunctionTraits
    ) -> LlvmFunction:
        self._defined.add(symbol)
        text = signature_text(signature)
        header = (
            f"define {self._linkages[linkage]}{text.declared_result} @{identifier(symbol)}"
            f"({text.defined}) unnamed_addr #{self._group(traits)}"
        )
        if traits.section is not None:
            header += f" section {quoted(traits.section.encode())}"
        elif self._separable:
            header += f' section ".text.{len(self._defined)}"'
        return LlvmFunction(self, symbol, header, text)

    def define_data(
        self, symbol: str, linkage: Linkage, chunks: list[Chunk], align: int, traits: DataTraits
    ) -> None:
        self._defined.add(symbol)
        name = identifier(symbol)
        words = [self._linkages[linkage]]
        if traits.thread_local:
            words.append(self._thread_local)
        if linkage is Linkage.PRIVATE and not traits.mutable:
            words.append("unnamed_addr")
        words.append("global" if traits.mutable else "constant")
        line = f"@{name} = {' '.join(words)} {_initializer(chunks)}"
        if traits.section is not None:
            line += f", section {quoted(traits.section.encode())}"
        elif self._separable and linkage in _CONSTANTS and not traits.mutable:
            has_addresses = any(type(chunk) is str for chunk in chunks)
            kind = ".data.rel.ro" if has_addresses else ".rodata"
            line += f', section "{kind}.{len(self._defined)}"'
        if linkage is Linkage.MERGED:
            self.lines.append(f"${name} = comdat any")
            line += ", comdat"
        self._data_lines[f"@{name}"] = len(self.lines)
        self.lines.append(f"{line}, align {align}")
        if traits.retained:
            self._retained[f"@{name}"] = None

    def global_assembly(self, text: str, symbols: Sequence[str]) -> None:
        self.has_assembly = True
        self._assembly += text.split("\n")
        self._retained |= dict.fromkeys([self.address(symbol) for symbol in symbols])

    def forward(self, symbol: str, target: str | None) -> None:
        # In assembly, because it needs no signature and hides the target from the optimiser,
        # which must go on seeing calls of the allocator as such.
        self._assembly += assembler.forwarder(symbol, target).split("\n")

    def _group(self, traits: FunctionTraits) -> int:
        return self._groups.setdefault(traits, len(self._groups))


def _initializer(chunks: list[Chunk]) -> str:
    types, values = [], []
    for chunk in chunks:
        if isinstance(chunk, str):
            ty, value = POINTER, chunk
        elif isinstance(chunk, int):
            ty, value = f"[{chunk} x i8]", "undef"
        else:
            is_zero = chunk.count(0) == len(chunk)
            ty, value = (
                f"[{len(chunk)} x i8]",
                "zeroinitializer" if is_zero else f"c{quoted(chunk)}",
            )
        types.append(ty)
        values.append(f"{ty} {value}")
    if len(values) == 1:
        return values[0]
    return f"<{{ {', '.join(types)} }}> <{{ {', '.join(values)} }}>"
