"""The description of one function, as it is lowered.

Invariant: it depends only on the function's instance, its MIR and the lines that its text stands
on. That is what `codegen.reuse` compares, so reused code has a description that still holds.
"""

from __future__ import annotations

from limonite.base.ids import DefKind, def_id
from limonite.base.source import NO_FILE
from limonite.base.span import Span
from limonite.codegen.debug import types, variables
from limonite.codegen.debug.frames import NO_SIGNATURE, Frame, subprogram
from limonite.codegen.debug.module import module_info
from limonite.codegen.debug.positions import collapsed_macros, shown_at
from limonite.codegen.llvm.function import LlvmFunction
from limonite.codegen.llvm.metadata import listed
from limonite.codegen.lower.context import FunctionContext
from limonite.hir.queries import body_owner, crate_summary
from limonite.mir import nodes as mir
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
        self._own = Frame(self._cx, crate, self._cx.metadata.reserve(), header.file)
        self._inlined: dict[tuple[str, Span], Frame] = {}
        self._locations: dict[Span, str] = {}
        self._is_written = instance.kind in _WRITTEN
        self._variables = None
        if has_variables and self._is_written:
            self._variables = variables.Variables(self._cx, fx, b, instance, self._own)
        b.describe(self._own.subprogram)

    def begin(self) -> None:
        """Once the arguments are bound. What comes before the first location is the prologue."""
        if self._variables is not None:
            self._variables.keep_addresses()
        if not self._is_written:
            self._b.locate(self._header)

    def locate(self, span: Span) -> None:
        if self._is_written and span.file is not NO_FILE:
            self._b.locate(span)

    def _location(self, span: Span) -> str:
        found = self._locations.get(span)
        if found is None:
            frame = self._frame(span) if type(span) is mir.InlinedSpan else self._own
            found = self._locations[span] = frame.location(span)
        return found

    def _frame(self, span: mir.InlinedSpan) -> Frame:
        frame = self._inlined.get((span.function, span.call))
        if frame is None:
            cx, function = self._cx, def_id(span.function)
            file = span.source_call_site().file
            node = cx.inlined.get((span.function, file))
            if node is None:
                more = f"type: {cx.metadata.shared(NO_SIGNATURE)}, spFlags: DISPFlagDefinition"
                text = subprogram(cx, function, "", cx.symbols.of_static(function), file, more)
                node = cx.inlined[span.function, file] = cx.metadata.add(text)
            frame = Frame(cx, function.crate, node, file, self._location(span.call))
            self._inlined[span.function, span.call] = frame
        return frame

    def finish(self) -> None:
        cx, fx, header, definition = self._cx, self._fx, self._header, self._instance.def_id
        self._b.attach_locations(self._location)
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
            more += f", retainedNodes: {listed(self._variables.declare())}"
        args = self._instance.args
        if definition.kind is DefKind.CLOSURE:  # whose own arguments are not for people
            args = args[: len(generics_of(fx.db, body_owner(definition)).params)]
        arguments = cx.names.arguments(args)
        text = subprogram(cx, definition, arguments, self._b.symbol, header.file, more)
        cx.metadata.fill(self._own.subprogram, text)
