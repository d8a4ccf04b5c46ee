"""The description of one function, as it is lowered.

Invariant: it depends only on the function's instance, its MIR and the lines that its text stands
on. That is what `codegen.reuse` compares, so reused code has a description that still holds.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.base.source import NO_FILE
from limonite.base.span import Span
from limonite.codegen.debug import types
from limonite.codegen.debug.frames import NO_SIGNATURE, Frame, Frames, subprogram
from limonite.codegen.debug.module import module_info
from limonite.codegen.debug.positions import collapsed_macros, shown_at
from limonite.codegen.debug.variables import Variables
from limonite.codegen.llvm.function import LlvmFunction
from limonite.codegen.llvm.metadata import listed
from limonite.codegen.lower.context import FunctionContext
from limonite.hir.queries import body_owner, crate_summary
from limonite.query.engine import def_span
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.queries import generics_of

_WRITTEN = (InstanceKind.ITEM, InstanceKind.BY_MOVE_BODY)


class FunctionInfo:
    """A shim has no text, so all of it is on the line of the function that it stands for."""

    def __init__(
        self, fx: FunctionContext, b: LlvmFunction, instance: Instance, has_variables: bool
    ) -> None:
        db, definition = fx.db, instance.def_id
        self._fx, self._b, self._instance = fx, b, instance
        crate = definition.crate
        header = shown_at(def_span(db, definition), crate, collapsed_macros(db, crate))
        self._header = header
        self._cx = module_info(fx.unit, header.file)
        self._node = self._cx.metadata.reserve()
        self._is_written = instance.kind in _WRITTEN
        self._variables = Variables(self._cx, fx, b) if has_variables and self._is_written else None
        own = Frame(self._cx, crate, self._node, header.file)
        self._frames = Frames(self._cx, own, self._variables.decls() if self._variables else [])
        b.describe(self._node)

    def begin(self) -> None:
        """Once the arguments are bound. What comes before the first location is the prologue."""
        if self._variables is not None:
            self._variables.keep_addresses()
        if not self._is_written:
            self._b.locate(self._header)

    def locate(self, span: Span) -> None:
        if self._is_written and span.file is not NO_FILE:
            self._b.locate(span)

    def finish(self) -> None:
        cx, fx, header, definition = self._cx, self._fx, self._header, self._instance.def_id
        self._b.attach_locations(self._frames.location)
        line = cx.line(header)
        more = f"line: {line}, scopeLine: {line}, spFlags: DISPFlagDefinition"
        if definition is crate_summary(fx.db, fx.db.local_crate).entry and self._is_written:
            more += " | DISPFlagMainSubprogram"
        if self._variables is None:
            more += f", type: {cx.metadata.shared(NO_SIGNATURE)}"
        else:
            decls = fx.body.locals[: fx.body.arg_count + 1]
            output, *inputs = [fx.form_of[decl.ty].ty for decl in decls]
            more += f", type: {types.subroutine(cx, output, inputs)}"
            more += f", retainedNodes: {listed(self._variables.declare(self._frames))}"
        args = self._instance.args
        if definition.kind is DefKind.CLOSURE:  # whose own arguments are not for people
            args = args[: len(generics_of(fx.db, body_owner(definition)).params)]
        arguments = cx.names.arguments(args)
        text = subprogram(cx, definition, arguments, self._b.symbol, header.file, more)
        cx.metadata.fill(self._node, text)
