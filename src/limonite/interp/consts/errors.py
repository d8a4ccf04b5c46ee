"""The diagnostics of constant evaluation."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefKind
from limonite.hir.queries import lang_item_name
from limonite.interp.consts.interning import Unrepresentable
from limonite.interp.consts.machine import STEP_LIMIT, STEP_LIMIT_LINT, NestedTooDeeply
from limonite.interp.faults import Fault, LimitReached, Panic, UndefinedBehaviour
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.instances import takes_caller_location
from limonite.ty.instance import Instance

_MOST_FRAMES = 8


def evaluation_failed(db: Db, subject: Instance, fault: Fault) -> Diagnostic:
    """Points at the constant's own line, and lists the calls that led on from there."""
    definition = subject.def_id
    span = fault.stack[-1][1] if fault.stack else def_span(db, definition)
    is_named = definition.name and definition.kind is not DefKind.FN
    what = f"`{definition.name}`" if is_named else "this constant"
    if isinstance(fault, LimitReached):
        message = f"evaluating {what} takes more than {STEP_LIMIT:,} calls and turns of loops"
        diagnostic = error(STEP_LIMIT_LINT, span, message)
        return diagnostic.help(f"if it does end, write `#[allow({STEP_LIMIT_LINT})]`")
    if isinstance(fault, NestedTooDeeply):
        return error(None, span, fault.message).help("`#![recursion_limit]` raises the limit")
    if isinstance(fault, Unrepresentable):
        return error(None, span, f"the final value of {what} holds {fault.message}")
    prefix = ""
    if isinstance(fault, Panic):
        prefix = "evaluation panicked: "
    elif isinstance(fault, UndefinedBehaviour):
        prefix = "undefined behaviour in a constant: "
    diagnostic = error("E0080", span, prefix + fault.message, f"evaluation of {what} failed here")
    inner = [frame for frame in fault.stack[:-1] if not takes_caller_location(db, frame[0])]
    if isinstance(fault, Panic):
        inner = [each for each in inner if lang_item_name(db, each[0].def_id) != "const_panic_fmt"]
    for instance, where in inner[::-1][:_MOST_FRAMES]:
        diagnostic.note(f"inside `{instance}`", where)
    if subject.args:
        diagnostic.note(f"while evaluating `{subject}`")
    return diagnostic
