"""The metadata from which LLVM writes line tables and the names of functions.

Invariant: types and variables are not described, so `-g` costs little.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from limonite.base.version import VERSION
from limonite.codegen.builder import Position
from limonite.codegen.llvm.spelling import quoted

# The standard library's backtraces read line tables of this version; see `support/symbolizer`.
DEBUG_FLAGS = ('i32 7, !"Dwarf Version", i32 4', 'i32 2, !"Debug Info Version", i32 3')


class DebugInfo:
    """The numbered nodes of one module."""

    def __init__(self, root_file: str, folder: str) -> None:
        self._folder = folder
        self._nodes: dict[str, str] = {}
        self._files: dict[str, str] = {}
        # With `LineTablesOnly`, LLVM would leave out the functions' names.
        self._unit = self._node(
            f"distinct !DICompileUnit(language: DW_LANG_Rust, file: {self._file(root_file)},"
            f' producer: "limonite {VERSION}", emissionKind: FullDebug, nameTableKind: None)'
        )
        self._signature = self._node("!DISubroutineType(types: !{})")

    def lines(self) -> list[str]:
        nodes = [f"{name} = {text}" for text, name in self._nodes.items()]
        return [f"!llvm.dbg.cu = !{{{self._unit}}}", *nodes]

    def function(self, symbol: str, path: Sequence[str], position: Position) -> str:
        scope = "null"
        for parent in path[:-1]:
            scope = self._node(f"!DINamespace(name: {_string(parent)}, scope: {scope})")
        return self._node(
            f"distinct !DISubprogram(name: {_string(path[-1])}, linkageName: {_string(symbol)},"
            f" scope: {scope}, file: {self._file(position.file)}, line: {position.line},"
            f" scopeLine: {position.line}, type: {self._signature}, unit: {self._unit},"
            " spFlags: DISPFlagDefinition)"
        )

    def in_other_file(self, function: str, file: str) -> str:
        """A scope for the part of `function` that a macro of another file wrote."""
        return self._node(
            f"!DILexicalBlockFile(scope: {function}, file: {self._file(file)}, discriminator: 0)"
        )

    def location(self, scope: str, position: Position) -> str:
        column = position.column if position.column <= 0xFFFF else 0  # LLVM's limit
        return self._node(f"!DILocation(line: {position.line}, column: {column}, scope: {scope})")

    def _file(self, name: str) -> str:
        if name not in self._files:
            node = f"!DIFile(filename: {_string(name)}, directory: {_string(self._folder)})"
            self._files[name] = self._node(node)
        return self._files[name]

    def _node(self, text: str) -> str:
        return self._nodes.setdefault(text, f"!{len(self._nodes)}")


def _string(text: str) -> str:
    return quoted(os.fsencode(text))
