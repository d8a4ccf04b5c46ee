"""The numbered metadata nodes of one module, from which LLVM writes DWARF.

Invariant: nothing here knows Rust. `codegen.debug` decides what the nodes say.
"""

from __future__ import annotations

import os

from limonite.base.version import VERSION
from limonite.codegen.llvm.spelling import quoted

# The standard library's backtraces read this version; see `support/symbolizer`.
DEBUG_FLAGS = ('i32 7, !"Dwarf Version", i32 4', 'i32 2, !"Debug Info Version", i32 3')
COMPILE_UNIT = "!0"
# gdb steps to the end of a prologue, where the arguments are in place, only after this first word.
_PRODUCER = f"clang LLVM (limonite {VERSION})"


class Metadata:
    def __init__(self, name: str, folder: str, is_optimised: bool) -> None:
        self.globals: list[str] = []
        self._nodes = [""]
        self._shared: dict[str, str] = {}
        self._file = self.file(name, folder)
        self._is_optimised = is_optimised

    def add(self, text: str) -> str:
        nodes = self._nodes
        name = f"!{len(nodes)}"
        nodes.append(f"{name} = {text}")
        return name

    def shared(self, text: str) -> str:
        """As `add`, for a node that is asked for again and again."""
        found = self._shared.get(text)
        if found is None:
            found = self._shared[text] = self.add(text)
        return found

    def reserve(self) -> str:
        """The name of a node that others can refer to before `fill` gives it its text."""
        return self.add("")

    def fill(self, name: str, text: str) -> None:
        self._nodes[int(name[1:])] += text

    def file(self, name: str, folder: str) -> str:
        return self.shared(f"!DIFile(filename: {string(name)}, directory: {string(folder)})")

    def nodes(self) -> list[str]:
        # With `LineTablesOnly`, LLVM would leave out the functions' namespaces.
        unit = (
            f"{COMPILE_UNIT} = distinct !DICompileUnit(language: DW_LANG_Rust, file: {self._file},"
            f' producer: "{_PRODUCER}", isOptimized: {str(self._is_optimised).lower()},'
            f" emissionKind: FullDebug, globals: {listed(self.globals)}, nameTableKind: None)"
        )
        return [unit, *self._nodes[1:]]


def string(text: str) -> str:
    if text.isascii() and '"' not in text and "\\" not in text and text.isprintable():
        return f'"{text}"'
    return quoted(os.fsencode(text))


def listed(nodes: list[str]) -> str:
    return f"!{{{', '.join(nodes)}}}"
