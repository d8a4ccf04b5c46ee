"""The frames of one machine function: its own, and one for each call that MIR inlined.

Invariant: a location's scope belongs to its frame's subprogram and is in the location's file, as
LLVM's verifier and its line tables require.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING

from limonite.base.ids import CrateId, DefId, def_id
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.codegen.debug.positions import collapsed_macros, shown_at
from limonite.codegen.debug.scopes import Scopes
from limonite.codegen.llvm.metadata import COMPILE_UNIT, string
from limonite.interp.function_facts import own_name
from limonite.mir import nodes as mir

if TYPE_CHECKING:
    from limonite.codegen.debug.module import ModuleInfo

NO_SIGNATURE = "!DISubroutineType(types: !{})"
_DEEPEST = 500  # each `let` nests a block, and LLVM walks those by recursion, in quadratic time
_LAST_COLUMN = 0xFFFF  # LLVM's limit

_Call = tuple[str, Span]  # the key of a function that was inlined, and where it was called


class Frame:
    """`subprogram` is in `file`. `call` is the location of the call, if this one was inlined."""

    def __init__(
        self, cx: ModuleInfo, crate: CrateId, subprogram: str, file: SourceFile, call: str = ""
    ) -> None:
        self.subprogram = subprogram
        self._scopes: Scopes | None = None  # if its variables are described
        self._cx = cx
        self._crate = crate
        self._collapsed = collapsed_macros(cx.db, crate)
        self._inlined_at = call and f", inlinedAt: {call}"
        # Each scope's node, its file, and how many are around it.
        self._blocks: dict[Span | None, tuple[str, SourceFile, int]] = {None: (subprogram, file, 0)}

    def open_scopes(self, variables: list[mir.LocalDecl]) -> None:
        """Before the first location."""
        if variables:
            self._scopes = Scopes([self.shown_at(each.scope) for each in variables if each.scope])

    def shown_at(self, span: Span) -> Span:
        return span if span.ctxt.expansion is None else shown_at(span, self._crate, self._collapsed)

    def location(self, span: Span) -> str:
        span = self.shown_at(span)
        return self.location_in(None if self._scopes is None else self._scopes.at(span), span)

    def location_in(self, scope: Span | None, span: Span) -> str:
        metadata, file = self._cx.metadata, span.file
        node, home, _ = self._block(scope)
        if file is not home:
            other = self._cx.file(file)
            node = metadata.shared(
                f"!DILexicalBlockFile(scope: {node}, file: {other}, discriminator: 0)"
            )
        starts = self._cx.line_starts[file]
        line = bisect_right(starts, span.lo)
        column = span.lo - starts[line - 1] + 1
        return metadata.add(
            f"!DILocation(line: {line}, column: {column * (column <= _LAST_COLUMN)},"
            f" scope: {node}{self._inlined_at})"
        )

    def block(self, scope: Span | None) -> str:
        return self._block(scope)[0]

    def _block(self, scope: Span | None) -> tuple[str, SourceFile, int]:
        if scope not in self._blocks:
            assert scope is not None and self._scopes is not None
            found, home, depth = self._block(self._scopes.around(scope))
            if depth < _DEEPEST:
                text = (
                    f"distinct !DILexicalBlock(scope: {found}, file: {self._cx.file(scope.file)})"
                )
                found, home, depth = self._cx.metadata.add(text), scope.file, depth + 1
            self._blocks[scope] = found, home, depth
        return self._blocks[scope]


class Frames:
    """Those of one function. `variables` are the declarations that are to be described."""

    def __init__(self, cx: ModuleInfo, own: Frame, variables: list[mir.LocalDecl]) -> None:
        self._cx = cx
        self._frames: dict[_Call | None, Frame] = {None: own}
        self._locations: dict[Span, str] = {}
        self._variables: dict[_Call | None, list[mir.LocalDecl]] = {}
        for decl in variables:
            self._variables.setdefault(_call_of(decl.span), []).append(decl)
        own.open_scopes(self._variables.get(None, []))

    def location(self, span: Span) -> str:
        found = self._locations.get(span)
        if found is None:
            found = self._locations[span] = self.of(span).location(span)
        return found

    def of(self, span: Span) -> Frame:
        call = _call_of(span)
        frame = self._frames.get(call)
        if frame is None:
            assert call is not None
            frame = self._frames[call] = self._inlined(call, span.source_call_site().file)
        return frame

    def _inlined(self, call: _Call, file: SourceFile) -> Frame:
        """Calls of one function share a subprogram, unless it holds the variables of one."""
        cx, function, variables = self._cx, def_id(call[0]), self._variables.get(call, [])
        node = None if variables else cx.inlined.get((function, file))
        if node is None:
            more = f"type: {cx.metadata.shared(NO_SIGNATURE)}, spFlags: DISPFlagDefinition"
            symbol = cx.symbols.of_static(function)  # a name that backtraces can demangle
            node = cx.metadata.add(subprogram(cx, function, "", symbol, file, more))
            if not variables:
                cx.inlined[function, file] = node
        frame = Frame(cx, function.crate, node, file, self.location(call[1]))
        frame.open_scopes(variables)
        return frame


def _call_of(span: Span) -> _Call | None:
    return (span.function, span.call) if type(span) is mir.InlinedSpan else None


def subprogram(
    cx: ModuleInfo, function: DefId, arguments: str, symbol: str, file: SourceFile, more: str
) -> str:
    """`arguments` follows the function's name."""
    named = function if own_name(cx.db, function) else function.container  # a constructor
    return (
        f"distinct !DISubprogram(name: {string(own_name(cx.db, named) + arguments)},"
        f" linkageName: {string(symbol)}, scope: {cx.namespace(named.parent)},"
        f" file: {cx.file(file)}, unit: {COMPILE_UNIT}, {more})"
    )
