"""One C file, and the command that compiles it.

Invariant: the file includes no header, and needs no option but `-fexceptions`.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from limonite.base.options import Tuning
from limonite.codegen.builder import Chunk, DataTraits, Linkage, MachineType, Signature, Value
from limonite.codegen.gcc import declarations, prelude
from limonite.codegen.gcc.declarations import NO_SIGNATURE, Global
from limonite.codegen.gcc.function import GccFunction
from limonite.codegen.gcc.spelling import Types
from limonite.codegen.portable import assembler
from limonite.codegen.portable.machine_types import is_vector, lane_bits, lanes_of
from limonite.codegen.profile import Profile
from limonite.interp.function_facts import FunctionTraits

_TUNING = {
    Tuning.SMALL: ["-Os"],
    Tuning.SMALLEST: [],
    Tuning.FRAME_POINTERS: ["-fno-omit-frame-pointer"],
    Tuning.NO_BUILTINS: ["-fno-builtin", "-fno-tree-loop-distribute-patterns"],
    Tuning.NO_JUMP_TABLES: ["-fno-jump-tables"],
    Tuning.NO_PASSES: ["-O0"],
    Tuning.NO_RED_ZONE: ["-mno-red-zone"],
    Tuning.NO_LOOP_VECTORS: ["-fno-tree-loop-vectorize"],
    Tuning.NO_SLP_VECTORS: ["-fno-tree-slp-vectorize"],
}
# Rust leans on inlining far more than the C that GCC's limits were chosen for.
_INLINING = {"early-inlining-insns": 60, "max-inline-insns-single": 300, "inline-unit-growth": 200}


class GccModule:
    def __init__(self, name: str, profile: Profile, separable: bool) -> None:
        self.profile = profile
        self.types = Types()
        self.definitions: list[str] = []
        self.constant_lanes: dict[Value, list[Value]] = {}
        self.catches = False
        self.has_irreducible_loop = False
        self.lines_folder: str | None = None  # what line tables are relative to, if it has any
        self.has_user_assembly = False
        self._name = name
        self._separable = separable
        self._globals: dict[str, Global] = {}
        self._by_address: dict[Value, Global] = {}
        self._structs: list[str] = []
        self._assembly: list[str] = []
        self._forwarded: dict[str, str | None] = {}

    def object_code(self) -> bytes:
        return assembler.translate(self._command("-c"), self.listing(), self.has_user_assembly)

    def assembly_text(self) -> str:
        text = assembler.translate(self._command("-S"), self.listing(), self.has_user_assembly)
        return text.decode(errors="replace")

    def _command(self, stage: str) -> list[str]:
        profile = self.profile
        command = ["gcc", stage, "-w", "-pipe", "-fexceptions"]
        command += ["-fno-stack-protector", "-fcf-protection=none"]  # some systems' defaults
        command.append("-fPIC" if profile.shared or self._separable else "-fPIE")
        # GCC has other names for processors, so it is told only of their features.
        command += [f"-O{profile.opt_level}", "-march=x86-64"]
        command += [flag for each in profile.tuning for flag in _TUNING[each]]
        command += [f"-m{feature}" for feature in declarations.gcc_features(profile.features)]
        if profile.opt_level:
            command += ["-fno-math-errno"]
            command += [f"--param={name}={limit}" for name, limit in _INLINING.items()]
        if self._separable:
            command += ["-ffunction-sections", "-fdata-sections"]
        if self.lines_folder is not None:
            command.append(f"-fdebug-prefix-map={os.getcwd()}={self.lines_folder}")
            command += ["-gdwarf-4", "-g1", "-gno-column-info"]
        return [*command, "-x", "c", "-"]

    def listing(self) -> str:
        self._bind_forwarded()
        entries = self._globals.values()
        declared = [declarations.declaration(self.types, each) for each in entries]
        aliases = [
            declarations.odd_symbol_alias(each) for each in entries if each.label != each.symbol
        ]
        parts = [
            f"/* The Rust crate `{self._name}` as GNU C for x86-64 Linux, by limonite. */",
            *prelude.PRELUDE,
            *[prelude.FOR_IRREDUCIBLE_LOOPS] * self.has_irreducible_loop,
            *self.types.definitions.values(),
            *[prelude.CATCHING] * self.catches,
            *self._structs,
            *declared,
            *[prelude.top_level_assembly(text) for text in [*aliases, *self._assembly]],
            *self.definitions,
        ]
        return "\n".join(parts) + "\n"

    def _global(self, symbol: str) -> Global:
        entry = self._globals.get(symbol)
        if entry is None:
            identifier = declarations.identifier(symbol, len(self._globals))
            entry = self._globals[symbol] = Global(symbol, identifier)
            self._by_address[f"(ptr)&{identifier}"] = entry
        return entry

    def address(self, symbol: str) -> str:
        return f"(ptr)&{self._global(symbol).identifier}"

    def callee(self, address: str, signature: Signature) -> str:
        entry = self._by_address.get(address)
        pointer = address if entry is None else entry.identifier
        return f"(({self.types.function_pointer(signature)}){pointer})"

    def name_in_assembly(self, address: Value) -> str:
        entry = self._by_address[address]
        entry.is_named_in_assembly = True
        return entry.label

    def displaced(self, address: str, offset: int) -> str:
        return f"({address} + {offset}ul)" if offset else address

    def constant(self, ty: MachineType, size: int, bits: int) -> Value:
        if not is_vector(ty):
            return bits if ty[0] == "i" else self.types.scalar_constant(ty, bits)
        lane = lanes_of(ty)[1]
        values = [self.constant(lane, 0, each) for each in lane_bits(ty, bits)]
        spelled = [self.types.as_lane(lane, each) for each in values]
        text = f"(({self.types[ty]}){{{', '.join(spelled)}}})"
        self.constant_lanes[text] = values
        return text

    def address_as_integer(self, address: str) -> Value:
        return f"(u64){address}"

    def declare_function(
        self, symbol: str, linkage: Linkage, signature: Signature | None, traits: FunctionTraits
    ) -> None:
        entry = self._global(symbol)
        if entry.is_defined or entry.signature is not NO_SIGNATURE or entry.linkage is Linkage.WEAK:
            return
        if not isinstance(entry.traits, FunctionTraits):
            self._assembly += filter(None, [assembler.llvm_intrinsic(symbol)])
        entry.linkage, entry.traits, entry.signature = linkage, traits, signature or NO_SIGNATURE

    def declare_data(self, symbol: str, linkage: Linkage, thread_local: bool) -> None:
        entry = self._global(symbol)
        if not entry.is_defined and entry.linkage is not Linkage.WEAK:
            entry.linkage = linkage
            if isinstance(entry.traits, DataTraits):
                entry.traits = DataTraits(thread_local=thread_local)

    def _define(self, symbol: str, linkage: Linkage, traits: FunctionTraits | DataTraits) -> Global:
        entry = self._global(symbol)
        entry.linkage, entry.traits, entry.is_defined = linkage, traits, True
        return entry

    def define_function(
        self, symbol: str, linkage: Linkage, signature: Signature, traits: FunctionTraits
    ) -> GccFunction:
        entry = self._define(symbol, linkage, traits)
        entry.signature = signature
        features = (*self.profile.features, *traits.features)
        return GccFunction(self, declarations.function_head(self.types, entry), signature, features)

    def define_data(
        self, symbol: str, linkage: Linkage, chunks: list[Chunk], align: int, traits: DataTraits
    ) -> None:
        entry = self._define(symbol, linkage, traits)
        entry.data_type, entry.align = f"struct {entry.identifier}", align
        fields, values = declarations.data_layout(chunks)
        self._structs.append(f"struct __attribute__((packed)) {entry.identifier} {{ {fields} }};")
        head = "static " * entry.is_static + declarations.data_head(entry, traits)
        self.definitions.append(f"{head} = {{{values}}};")

    def global_assembly(self, text: str, symbols: Sequence[str]) -> None:
        self.has_user_assembly = True
        self._assembly.append(f".pushsection .text\n{text}\n.popsection")
        for symbol in symbols:
            self._global(symbol).is_named_in_assembly = True

    def forward(self, symbol: str, target: str | None) -> None:
        self._forwarded[symbol] = target

    def _bind_forwarded(self) -> None:
        """Only now is it known which targets are here. GCC can inline those through an alias."""
        for symbol, target in self._forwarded.items():
            local = self._globals.get(target or "")
            if local is not None and local.is_defined:
                entry = self._define(symbol, Linkage.PUBLIC, FunctionTraits())
                entry.signature, entry.alias_of = local.signature, local
            else:
                self._assembly.append(assembler.forwarder(symbol, target))
        self._forwarded.clear()
