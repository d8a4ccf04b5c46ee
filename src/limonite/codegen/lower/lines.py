"""What debuggers are told under `-g`: the name of a function, and the line of each instruction.

Invariant: only the user's crates are described, so cached code is the same with and without `-g`,
and a debugger steps over the standard library.
"""

from __future__ import annotations

import os

from limonite.base.source import NO_FILE, SourceFile
from limonite.base.span import Span
from limonite.codegen.builder import Position
from limonite.codegen.lower.context import FunctionContext
from limonite.codegen.profile import settings_of
from limonite.codegen.symbols import Symbols
from limonite.expand.files import Inputs
from limonite.query import Db, query
from limonite.ty.instance import Instance, InstanceKind


def describe(fx: FunctionContext, instance: Instance) -> None:
    db, definition = fx.db, instance.def_id
    is_written = instance.kind is InstanceKind.ITEM and definition.crate not in db.stored_crates
    if is_written and (db.options.debuginfo or settings_of(db, definition.crate).debuginfo):
        fx.has_lines = True
        fx.b.describe(db.state(Symbols).names(definition), _position(fx, fx.body.span))


def locate(fx: FunctionContext, span: Span) -> None:
    if span.file is not NO_FILE:
        fx.b.locate(_position(fx, span))


def _position(fx: FunctionContext, span: Span) -> Position:
    """As with rustc, what another crate's macro wrote is by default attributed to its call."""
    chosen, crate, collapsed = span, fx.body.def_id.crate, fx.db.options.collapsed_macros
    while (expansion := span.ctxt.expansion) is not None and expansion.name != "include":
        span = expansion.call_site
        is_external = expansion.macro is not None and expansion.macro.crate != crate
        if collapsed == "all" or (collapsed == "external" and is_external):
            chosen = span
    file = chosen.file
    return Position(_file_name(fx.db, file), *file.position(chosen.lo), working_folder(fx.db))


@query
def working_folder(db: Db) -> str:
    return db.options.remapping.apply(os.getcwd(), "debuginfo")


@query
def _file_name(db: Db, file: SourceFile) -> str:
    """Another crate's name for its file may be relative to another folder."""
    if file in db.state(Inputs).sources:
        return db.options.remapping.apply(file.written, "debuginfo")
    is_here = os.path.join(working_folder(db), file.name) == file.path
    return file.name if is_here or not file.path else file.path
