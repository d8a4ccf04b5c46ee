"""The functions and data that a C file names.

Invariant: each symbol has one C identifier and one declaration, which is written last of all.
Code takes its address and casts that, so no use depends on the declared type.
"""

from __future__ import annotations

import re

from msgspec import Struct

from limonite.base.target_features import enabled_features
from limonite.codegen.builder import POINTER, Chunk, DataTraits, Linkage, Passing, Signature
from limonite.codegen.gcc.spelling import Types, convention
from limonite.codegen.portable import assembler
from limonite.interp.function_facts import FunctionTraits

_PLAIN_SYMBOL = re.compile(r"[A-Za-z_][A-Za-z0-9_.$]*")
_HIDDEN = 'visibility("hidden")'
_LINKAGE_ATTRIBUTES = {
    Linkage.PROGRAM: [_HIDDEN],
    Linkage.MERGED: [_HIDDEN, "weak"],
    Linkage.COPIED: [_HIDDEN, "weak"],
    Linkage.WEAK: ["weak"],
}
# Other target features change no code that this back end writes.
_FEATURES = re.compile(
    r"s?sse[\d.]+|avx2?|avx512(f|vl|bw|dq|cd)|bmi[12]|fma|f16c|lzcnt|popcnt|movbe"
)
NO_SIGNATURE = Signature((), ())


class Global(Struct, eq=False):
    symbol: str
    identifier: str
    linkage: Linkage = Linkage.PUBLIC
    traits: FunctionTraits | DataTraits = DataTraits()
    signature: Signature = NO_SIGNATURE
    data_type: str = ""  # once it is defined as data
    align: int = 1
    alias_of: Global | None = None
    is_defined: bool = False
    is_named_in_assembly: bool = False

    @property
    def label(self) -> str:
        """Its name in GCC's assembly. GCC quotes none, so an odd symbol is only an alias."""
        return self.symbol if _PLAIN_SYMBOL.fullmatch(self.symbol) else self.identifier

    @property
    def is_static(self) -> bool:
        is_local = self.linkage in (Linkage.PRIVATE, Linkage.LOCAL) or self.label != self.symbol
        return self.is_defined and is_local


def identifier(symbol: str, number: int) -> str:
    """Unique by its number; the words are for the reader."""
    words = re.findall(r"[A-Za-z_]{2,}", symbol.removeprefix("_ZN").partition("17h")[0])
    return f"{'_'.join(words[-2:]).strip('_') or 'symbol'}_g{number}"


def odd_symbol_alias(entry: Global) -> str:
    """Assembly that ties its label to its symbol, where the two differ."""
    name = assembler.name(entry.symbol)
    if entry.is_defined:
        return f".globl {name}; .set {name}, {entry.label}"
    return f".set {entry.label}, {name}"


def gcc_features(changes: tuple[str, ...]) -> list[str]:
    """GCC's names for those that `changes`, such as `+avx2`, turn on."""
    added = sorted(enabled_features(changes) - enabled_features(()))
    return [name.replace("bmi1", "bmi") for name in added if _FEATURES.fullmatch(name)]


def declaration(types: Types, entry: Global) -> str:
    traits = entry.traits
    attributes = list(_LINKAGE_ATTRIBUTES.get(entry.linkage, ()))
    if entry.is_defined and (entry.is_named_in_assembly or entry.label != entry.symbol):
        attributes.append("used")
    if traits.section is not None and entry.is_defined:
        attributes.append(f"section({_string(traits.section)})")
    if isinstance(traits, FunctionTraits):
        storage = "static inline" if entry.is_static and _is_inlined(traits) else _storage(entry)
        parameters = types.parameter_list(entry.signature)
        head = f"{storage} {types.result(entry.signature)} {entry.identifier}({parameters})"
        attributes += _function_attributes(entry, traits)
    else:
        head = f"{_storage(entry)} {data_head(entry, traits)}"
        if entry.is_defined:
            attributes += [f"aligned({entry.align})", *["used", "retain"] * traits.retained]
    if entry.linkage is not Linkage.PRIVATE:
        head += f" __asm__({_string(entry.label)})"
    return f"{head} __attribute__(({', '.join(attributes)}));" if attributes else f"{head};"


def _storage(entry: Global) -> str:
    return "static" if entry.is_static else "extern"


def _string(text: str) -> str:
    return assembler.string(text.encode())


def _is_inlined(traits: FunctionTraits) -> bool:
    """`always` too is only a hint, since GCC makes it an error where it cannot inline."""
    return traits.inline in ("hint", "always")


def _function_attributes(entry: Global, traits: FunctionTraits) -> list[str]:
    if entry.alias_of is not None:
        return [f"alias({_string(entry.alias_of.label)})"]
    wanted = {
        "noinline": traits.inline == "never",
        "cold": traits.cold,
        "ms_abi": entry.signature.is_windows,
        "nothrow": not traits.unwinds,
        "noreturn": not traits.returns,
        "malloc": traits.allocator in ("alloc", "zeroed"),
    }
    attributes = [attribute for attribute, is_wanted in wanted.items() if is_wanted]
    if entry.is_defined and (features := gcc_features(traits.features)):
        attributes.append(f'target("{",".join(features)}")')
    non_null = [
        str(number)
        for number, each in enumerate(entry.signature.parameters, 1)
        if each.type == POINTER and each.hints is not None and each.hints.non_null
    ]
    if non_null:
        attributes.append(f"nonnull({', '.join(non_null)})")
    return attributes


def function_head(types: Types, entry: Global) -> str:
    parameters = []
    for number, each in enumerate(entry.signature.parameters):
        is_restricted = each.hints is not None and each.hints.unaliased
        name = f"stacked{number}" if each.passing is Passing.ON_STACK else f"a{number}"
        parameters.append(f"{types.parameter(each)} {'restrict ' * is_restricted}{name}")
    result = types.result(entry.signature) + convention(entry.signature)
    return f"{'static ' * entry.is_static}{result} {entry.identifier}({', '.join(parameters)})"


def data_head(entry: Global, traits: DataTraits) -> str:
    storage = "__thread " * traits.thread_local
    if not entry.is_defined:
        return f"{storage}char {entry.identifier}[]"
    is_read_only = traits.section is None or "w" not in assembler.section_flags(traits.section)
    qualifier = "const " * (is_read_only and not traits.mutable)
    return f"{storage}{qualifier}{entry.data_type} {entry.identifier}"


def data_layout(chunks: list[Chunk]) -> tuple[str, str]:
    """The fields of a packed struct, and its initialiser."""
    fields, values = [], []
    for number, chunk in enumerate(chunks):
        if isinstance(chunk, str):
            fields.append(f"ptr f{number};")
            values.append(chunk)
        else:
            fields.append(f"char f{number}[{chunk if isinstance(chunk, int) else len(chunk)}];")
            values.append(assembler.string(b"" if isinstance(chunk, int) else chunk.rstrip(b"\0")))
    return " ".join(fields), ", ".join(values)
