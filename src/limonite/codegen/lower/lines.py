"""Where the lowering of a function meets `-g`.

Invariant: without `-g`, nothing of `codegen.debug` runs but the test for it.
"""

from __future__ import annotations

from limonite.base.options import DebugLevel
from limonite.base.source import NO_FILE
from limonite.base.span import Span
from limonite.codegen.builder import Position, TakesLines
from limonite.codegen.debug.functions import FunctionInfo
from limonite.codegen.debug.positions import debug_level, file_name, shown_at
from limonite.codegen.llvm.function import LlvmFunction
from limonite.codegen.lower.context import Describer, FunctionContext
from limonite.mir import nodes as mir
from limonite.ty.instance import Instance, InstanceKind


def describer(fx: FunctionContext, instance: Instance) -> Describer | None:
    """It must be made before any instruction."""
    crate, b = instance.def_id.crate, fx.b
    level = debug_level(fx.unit, crate)
    if fx.unit.profile.is_checked:  # its locals are elsewhere, and its backtraces are slow
        level = min(level, DebugLevel.OWN_LINES)
    if not level:
        return None
    is_users = crate not in fx.db.stored_crates
    is_own = is_users and instance.kind is InstanceKind.ITEM
    if isinstance(b, LlvmFunction) and (is_own or level > DebugLevel.OWN_LINES):
        has_variables = level >= (DebugLevel.FULL if is_users else DebugLevel.LIBRARY)
        return FunctionInfo(fx, b, instance, has_variables)
    return _OnlyLines(fx, b) if is_own and isinstance(b, TakesLines) else None


def span_of(end: mir.Terminator) -> Span:
    """A call is on the line of its method's name. Inlined code has only its `span`."""
    is_written_here = type(end.span) is not mir.InlinedSpan
    return end.caller_span if type(end) is mir.Call and is_written_here else end.span


class _OnlyLines:
    def __init__(self, fx: FunctionContext, b: TakesLines) -> None:
        self._fx = fx
        self._b = b
        b.begin_at(self._position(fx.body.span))

    def begin(self) -> None:
        """There are no variables to keep."""

    def locate(self, span: Span) -> None:
        if span.file is not NO_FILE:
            self._b.go_on_at(self._position(span))

    def finish(self) -> None:
        """All has been said."""

    def _position(self, span: Span) -> Position:
        db = self._fx.db
        span = shown_at(span, self._fx.body.def_id.crate, db.options.collapsed_macros)
        name, folder = file_name(db, span.file)
        return Position(name, span.file.position(span.lo)[0], folder)
